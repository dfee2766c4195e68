//! From a recorded Halo2 synthesis to constraints. Both Halo2 crates share this.

mod grid;
mod meta;
mod place;
mod recording;
mod rows;

pub(crate) use self::grid::instances;
pub(crate) use self::meta::Meta;
pub use self::place::Place;
pub(crate) use self::recording::Recording;
