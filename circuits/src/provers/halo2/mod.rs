//! Halo2. The source in `common` is compiled once for each Halo2 crate, against that crate's shim.

#[cfg(feature = "halo2-kzg")]
pub(crate) mod axiom;
#[cfg(any(feature = "halo2", feature = "halo2-kzg"))]
mod gates;
#[cfg(feature = "halo2")]
pub(crate) mod zakura;
