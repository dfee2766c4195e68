//! The fields of R1CS.

use ark_ff::PrimeField;
use hashloom_native::{Bls12_381, Bn254, Field};

use crate::arithmetic::Sealed;

/// The scalar field of BN254 or of BLS12-381, as arkworks holds it. This trait is sealed.
pub trait Scalar: Sealed + PrimeField {
    /// The same field in `hashloom-native`.
    type Native: Field + From<Self> + Into<Self>;
}

impl Sealed for ark_bn254::Fr {}

impl Scalar for ark_bn254::Fr {
    type Native = Bn254;
}

impl Sealed for ark_bls12_381::Fr {}

impl Scalar for ark_bls12_381::Fr {
    type Native = Bls12_381;
}

/// Our type for the field that arkworks holds as `A`.
pub trait Twin<A>: Field + From<A> + Into<A> {}

impl<A, F: Field + From<A> + Into<A>> Twin<A> for F {}
