//! BN254 and BLS12-381 for [`halo2_proofs`], which itself comes with the Pasta curves only.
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
mod multiply;
mod projective;
#[cfg(test)]
mod tests;

use halo2curves::group::cofactor::CofactorGroup;
use halo2curves::{CurveExt, bls12381, bn256};

use affine::Affine;
use field::{Element, InnerField};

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

/// A curve of `halo2curves` that can be wrapped. Other crates cannot name this trait.
pub trait InnerCurve:
    CurveExt<
        Base: InnerField,
        ScalarExt: InnerField<Bytes = [u8; 32]>,
        AffineExt: halo2curves::CurveAffine<Base = <Self as CurveExt>::Base>,
    > + CofactorGroup
{
    /// `[-b1, b2]`, where `(a1, b1)` and `(a2, b2)` are short solutions of `a + b ζ = 0` in the
    /// scalar field, and `a1 b2 - a2 b1` is the field's order.
    const LATTICE: [u128; 2];
}

impl InnerCurve for bn256::G1 {
    const LATTICE: [u128; 2] = [0x89d3_2568_94d2_13e3, 0x6f4d_8248_eeb8_59fd_0be4_e154_1221_250b];
}

impl InnerCurve for bls12381::G1 {
    // The order is ζ² + ζ + 1, so the solutions are (ζ, -1) and (1, ζ + 1).
    const LATTICE: [u128; 2] = [1, 0xac45_a401_0001_a402_0000_0001_0000_0000];
}
