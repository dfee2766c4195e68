//! The tables of the source documents, measured anew.
//!
//! A [`Plan`] says how to measure one. Running it gives a [`Table`], which a [`Folder`] saves in
//! each form that `render` makes. `claims` judges the document's conclusions by its cells.

mod claims;
mod folder;
mod mpc;
mod plan;
mod plans;
mod reading;
mod render;
mod table;

pub(crate) use self::folder::Folder;
pub(crate) use self::plan::{Plan, Run};
pub(crate) use self::plans::select;
pub(crate) use self::render::terminal;
