//! The native crate's tests, in one binary so that they build quickly.

mod conformance;
