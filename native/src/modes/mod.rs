//! Modes of operation. Each is written once, as methods of a [`Gadget`](crate::builder::Gadget).

pub(crate) mod batch;
mod compression;
mod convention;
mod convention_bytes;
mod convention_prefix;
mod duplex;
mod elc;
pub(crate) mod merkle;
mod native;
mod permute;
pub(crate) mod safe;
pub(crate) mod sponge;
