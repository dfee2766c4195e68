//! The tables of the source documents, measured anew.
//!
//! A [`Plan`] says how to measure one. Running it gives a [`Table`], which a [`Folder`] saves in
//! each form that `render` makes. `claims` judges the document's conclusions by its cells.
//!
//! This crate serves `hashloom reproduce`, and **may change in any release.**

mod algebraic;
mod claims;
mod folder;
pub mod mpc;
mod mpyc;
mod plan;
mod plans;
mod reading;
#[cfg(feature = "plonky2")]
mod recursion;
mod render;
mod table;

pub use self::folder::Folder;
pub use self::plan::{Plan, Run};
pub use self::plans::select;
pub use self::render::terminal;
pub use self::table::Table;
