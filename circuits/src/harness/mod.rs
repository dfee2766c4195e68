//! Statements, the interface of a prover, and the drivers. Nothing here names a backend.

pub(crate) mod audit;
pub(crate) mod bench;
pub(crate) mod cases;
pub(crate) mod certify;
pub(crate) mod claim;
pub(crate) mod conventions;
pub(crate) mod host;
pub(crate) mod keys;
pub(crate) mod modes;
pub(crate) mod native;
pub(crate) mod prover;
pub(crate) mod sample;
pub(crate) mod settings;
pub(crate) mod statement;
pub(crate) mod system;
pub(crate) mod trees;
pub(crate) mod verified;
pub(crate) mod workload;
