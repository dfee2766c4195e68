//! From a description to rows, columns and gates, with no Halo2 type in sight.
//!
//! 1. [`lower`] turns a program into a [`system`] of cells and constraints, which are [`linear`] combinations.
//!    [`simplify`] shortens them, and [`bar`] and [`groestl`] are the hand-built parts.
//! 2. [`block`] lays the cells out row by row, in as many columns as the [`Layout`] allows.
//!    [`compact`] does that for a small verifier.
//! 3. [`fold`] merges the constraints that repeat from row to row into gates.

pub(crate) mod bar;
pub(crate) mod block;
mod compact;
pub(crate) mod comparison;
pub(crate) mod fold;
#[cfg(feature = "audit")]
pub(crate) mod forge;
pub(crate) mod glue;
pub(crate) mod groestl;
mod layout;
pub(crate) mod linear;
pub(crate) mod lower;
mod simplify;
pub(crate) mod system;
pub(crate) mod table;
#[cfg(test)]
mod tests;

pub use self::layout::Layout;
