//! The native crate's tests, in one binary so that they build quickly.

mod allocation;
mod conformance;
mod constructors;
mod conversions;
mod fields;
mod kernels;
mod misuse;
mod peers;
mod samples;
