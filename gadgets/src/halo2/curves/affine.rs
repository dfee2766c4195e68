//! Points in affine form, which is the form that Halo2 stores, sends and hashes.

use group::{CurveAffine as _, GroupEncoding};
use halo2curves::group::GroupEncoding as InnerEncoding;
use halo2curves::group::prime::PrimeCurveAffine;
use subtle::{Choice, CtOption};

use super::field::Element;
use super::forward::{forward_common_traits, operator};
use super::points::{Affine, InnerCurve, Projective};

forward_common_traits!(Affine<C: InnerCurve>);

operator! {
    <C: InnerCurve> Add::add;
    |p: Affine<C>, q: Affine<C>| -> Projective<C> { p.to_curve() + q }
}
operator! {
    <C: InnerCurve> Sub::sub;
    |p: Affine<C>, q: Affine<C>| -> Projective<C> { p.to_curve() - q }
}
operator! {
    <C: InnerCurve> Mul::mul;
    |p: Affine<C>, k: Element<C::ScalarExt>| -> Projective<C> { p.to_curve() * k }
}

impl<C: InnerCurve> From<Projective<C>> for Affine<C> {
    #[inline]
    fn from(point: Projective<C>) -> Self {
        Self(point.0.into())
    }
}

impl<C: InnerCurve> GroupEncoding for Affine<C> {
    type Repr = <C::AffineExt as InnerEncoding>::Repr;

    // `halo2curves` accepts any point of the curve, but proofs are sound only in the subgroup.
    fn from_bytes(bytes: &Self::Repr) -> CtOption<Self> {
        Self::from_bytes_unchecked(bytes)
            .and_then(|point| CtOption::new(point, point.to_curve().0.is_torsion_free()))
    }

    #[inline]
    fn from_bytes_unchecked(bytes: &Self::Repr) -> CtOption<Self> {
        C::AffineExt::from_bytes(bytes).map(Self)
    }

    #[inline]
    fn to_bytes(&self) -> Self::Repr {
        self.0.to_bytes()
    }
}

impl<C: InnerCurve> group::CurveAffine for Affine<C> {
    type Curve = Projective<C>;
    type Scalar = Element<C::ScalarExt>;

    #[inline(always)]
    fn identity() -> Self {
        Self(PrimeCurveAffine::identity())
    }

    #[inline(always)]
    fn generator() -> Self {
        Self(PrimeCurveAffine::generator())
    }

    #[inline(always)]
    fn is_identity(&self) -> Choice {
        self.0.is_identity()
    }

    #[inline(always)]
    fn to_curve(&self) -> Projective<C> {
        Projective(self.0.into())
    }
}
