//! What the other hashloom crates build on. **This module may change in any release.**

pub use crate::drivers::case::{Case, evaluate};
pub use crate::drivers::{audit, bench, certify, sample};
#[cfg(not(target_family = "wasm"))]
pub use crate::io::interrupt;
pub use crate::io::{files, memory};

/// The files of circom, for `hashloom certify --r1cs`.
pub mod circom {
    pub use crate::circom::*;
}

/// What a backend supplies.
pub mod prover {
    pub use crate::prover::*;
}

/// What the command's proof files share with the library's proofs.
pub mod proof {
    pub use crate::proof::{Encoded, FORMAT, MAX_FILE_BYTES, VERSION, calldata, parse};
    pub use crate::public::{check_public, order};
}

/// What the command needs to read and write keys.
pub mod keys {
    pub use crate::keys::MAX_FILE_BYTES;
    pub use crate::snarkjs::ZKEY_MAGIC;
    pub use crate::verifying_key::{MAX_KEY_BYTES, field_of, is_verifying_key};
}

/// Proofs of any AIRs under the settings of the backend on Plonky3.
#[cfg(feature = "plonky3")]
pub mod plonky3 {
    pub use crate::provers::plonky3::stark::*;
}
