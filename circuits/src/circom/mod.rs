//! Reads the files of circom, and asks the certifier about them. Nothing in a file is trusted.

mod circuit;
mod r1cs;
mod symbols;
mod wtns;

pub use self::circuit::{Circuit, Signals};
pub use self::r1cs::{MAX_CONSTRAINTS, MAX_FILE_BYTES, MAX_TERMS, MAX_WIRES, R1cs};
pub use self::wtns::write_wtns;
