//! What the library takes from the machine: files, its cache and the free memory.

pub(crate) mod cache;
pub(crate) mod checksummed;
pub mod files;
pub(crate) mod iden3;
#[cfg(not(target_family = "wasm"))]
pub mod interrupt;
pub mod memory;
