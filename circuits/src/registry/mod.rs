//! All that the commands can name: the backends, and the catalogue of hashes.

pub(crate) mod backend;
pub(crate) mod catalogue;
pub(crate) mod deployments;
pub(crate) mod groestl;
pub(crate) mod hydra;
pub(crate) mod modes;
pub(crate) mod subject;
pub(crate) mod trees;
