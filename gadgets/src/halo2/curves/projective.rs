//! Points in projective form, which is the form that Halo2 computes with.

use std::borrow::Borrow;
use std::iter::Sum;

use group::prime::{PrimeCurve, PrimeGroup};
use group::{Curve, Group, GroupEncoding};
use halo2curves::group::prime::PrimeCurveAffine;
use rand_core::TryRng;
use subtle::{Choice, CtOption};

use super::field::Element;
use super::forward::{forward_common_traits, operator};
use super::multiply::multiply;
use super::points::{Affine, InnerCurve, Projective};

forward_common_traits!(Projective<C: InnerCurve>);

operator! {
    <C: InnerCurve> Add::add, AddAssign::add_assign;
    |p: Projective<C>, q: Projective<C>| -> Projective<C> { Projective(p.0 + q.0) }
}
operator! {
    <C: InnerCurve> Sub::sub, SubAssign::sub_assign;
    |p: Projective<C>, q: Projective<C>| -> Projective<C> { Projective(p.0 - q.0) }
}
operator! {
    <C: InnerCurve> Add::add, AddAssign::add_assign;
    |p: Projective<C>, q: Affine<C>| -> Projective<C> { Projective(p.0.add_mixed_vartime(&q.0)) }
}
operator! {
    <C: InnerCurve> Sub::sub, SubAssign::sub_assign;
    |p: Projective<C>, q: Affine<C>| -> Projective<C> { Projective(p.0.add_mixed_vartime(&-q.0)) }
}
operator! {
    <C: InnerCurve> Mul::mul, MulAssign::mul_assign;
    |p: Projective<C>, k: Element<C::ScalarExt>| -> Projective<C> { Projective(multiply(&p.0, k)) }
}

impl<C: InnerCurve, T: Borrow<Self>> Sum<T> for Projective<C> {
    #[inline]
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        Self(terms.map(|term| term.borrow().0).sum())
    }
}

impl<C: InnerCurve> From<Affine<C>> for Projective<C> {
    #[inline(always)]
    fn from(point: Affine<C>) -> Self {
        Self(point.0.into())
    }
}

impl<C: InnerCurve> Group for Projective<C> {
    type Scalar = Element<C::ScalarExt>;

    // Hashing gives a point whose logarithm nobody knows.
    fn try_random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut seed = [0; 64];
        rng.try_fill_bytes(&mut seed)?;
        Ok(Self(C::hash_to_curve("hashloom-random-point")(&seed)))
    }

    #[inline(always)]
    fn identity() -> Self {
        Self(C::identity())
    }

    #[inline(always)]
    fn generator() -> Self {
        Self(C::generator())
    }

    #[inline(always)]
    fn is_identity(&self) -> Choice {
        self.0.is_identity()
    }

    #[inline(always)]
    fn double(&self) -> Self {
        Self(self.0.double())
    }
}

impl<C: InnerCurve> Curve for Projective<C> {
    type Affine = Affine<C>;

    fn batch_normalize(points: &[Self], results: &mut [Affine<C>]) {
        let points: Vec<C> = points.iter().map(|point| point.0).collect();
        let mut normalized = vec![PrimeCurveAffine::identity(); results.len()];
        C::batch_normalize(&points, &mut normalized);
        for (result, point) in results.iter_mut().zip(normalized) {
            *result = Affine(point);
        }
    }

    #[inline]
    fn to_affine(&self) -> Affine<C> {
        Affine::from(*self)
    }
}

impl<C: InnerCurve> GroupEncoding for Projective<C> {
    type Repr = <Affine<C> as GroupEncoding>::Repr;

    fn from_bytes(bytes: &Self::Repr) -> CtOption<Self> {
        Affine::from_bytes(bytes).map(Self::from)
    }

    fn from_bytes_unchecked(bytes: &Self::Repr) -> CtOption<Self> {
        Affine::from_bytes_unchecked(bytes).map(Self::from)
    }

    fn to_bytes(&self) -> Self::Repr {
        self.to_affine().to_bytes()
    }
}

impl<C: InnerCurve> PrimeGroup for Projective<C> {}

impl<C: InnerCurve> PrimeCurve for Projective<C> {}
