//! BN254 and BLS12-381 for [`halo2_proofs`], which itself comes with the Pasta curves only. With the
//! feature `halo2-zakura`, they also serve that fork.
//!
//! The arithmetic is that of [`halo2curves`]. The two crates share no trait, so the types here wrap
//! the one's fields and points in the other's traits. Write the circuit over a scalar type, and
//! make the parameters over the matching affine type. Proofs use the inner product argument, with
//! no pairing and no trusted setup.
//!
//! ```
//! use halo2_proofs::poly::commitment::Params;
//! use halo2curves::bn256::Fr;
//! use hashloom_gadgets::halo2::curves::{Bn254Affine, Bn254Scalar};
//!
//! let params = Params::<Bn254Affine>::new(4);
//! assert_eq!(params.get_g().len(), 16);
//!
//! let product = Bn254Scalar::from(Fr::from(6)) * Bn254Scalar::from(7);
//! assert_eq!(Fr::from(product), Fr::from(42));
//! ```
//!
//! Point arithmetic takes variable time, as Halo2's commitments do on every curve. Do not use these
//! points for signing or key exchange.

mod affine;
mod field;
mod forward;
mod halo2;
mod multiply;
mod points;
mod projective;
#[cfg(test)]
mod tests;

use halo2curves::{bls12381, bn256};

use self::field::Element;
use self::points::Affine;
pub use self::points::InnerCurve;

/// An element of BN254's scalar field. Its `Repr` is a little-endian `[u8; 32]`, and `From`
/// converts it to and from [`bn256::Fr`].
pub type Bn254Scalar = Element<bn256::Fr>;

/// A point of BN254's group G1. It is encoded in 32 bytes.
pub type Bn254Affine = Affine<bn256::G1>;

/// An element of BLS12-381's scalar field. Its `Repr` is a little-endian `[u8; 32]`, and `From`
/// converts it to and from [`bls12381::Fr`].
pub type Bls12_381Scalar = Element<bls12381::Fr>;

/// A point of BLS12-381's group G1. It is encoded in 48 bytes.
///
/// Read untrusted points with `from_bytes`, as Halo2 does: it refuses those outside the subgroup of
/// prime order. `from_xy` and `from_bytes_unchecked` check only the curve's equation.
pub type Bls12_381Affine = Affine<bls12381::G1>;
