//! The chips beside a circuit on halo2-base.

mod builder;
mod calls;
mod chip;
mod circuit;

pub use self::builder::ContextBuilder;
pub use self::chip::BaseChip;
pub use self::circuit::{JointCircuit, JointConfig, JointParams};
