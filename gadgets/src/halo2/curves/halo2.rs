//! The traits that each Halo2 crate defines for itself.

use group::{Curve, CurveAffine as _};
use halo2curves::CurveAffine as InnerAffine;
use subtle::{Choice, CtOption};

use super::field::{Element, InnerField};
use super::points::{Affine, InnerCurve, Projective};

/// Implements the curve traits of the crate `$halo2`, whose `CurveExt` may have `$more` methods.
macro_rules! curve_traits {
    ($halo2:ident { $($more:tt)* }) => {
        impl<C: InnerCurve> $halo2::arithmetic::CurveAffine for Affine<C> {
            type ScalarExt = Element<C::ScalarExt>;
            type Base = Element<C::Base>;
            type CurveExt = Projective<C>;

            // Halo2's transcript refuses the identity by its lack of coordinates. `halo2curves` would
            // answer (0, 0).
            #[inline]
            fn coordinates(&self) -> CtOption<$halo2::arithmetic::Coordinates<Self>> {
                self.0
                    .coordinates()
                    .and_then(|xy| $halo2::arithmetic::Coordinates::from_xy(Element(*xy.x()), Element(*xy.y())))
                    .and_then(|xy| CtOption::new(xy, !self.is_identity()))
            }

            // No subgroup check: Halo2 calls this several times for each point that it has already decoded.
            #[inline]
            fn from_xy(x: Self::Base, y: Self::Base) -> CtOption<Self> {
                InnerAffine::from_xy(x.0, y.0).map(Self)
            }

            #[inline]
            fn is_on_curve(&self) -> Choice {
                self.0.is_on_curve()
            }

            #[inline]
            fn a() -> Self::Base {
                Element(C::a())
            }

            #[inline]
            fn b() -> Self::Base {
                Element(C::b())
            }
        }

        impl<C: InnerCurve> $halo2::arithmetic::CurveExt for Projective<C> {
            type ScalarExt = Element<C::ScalarExt>;
            type Base = Element<C::Base>;
            type AffineExt = Affine<C>;

            const CURVE_ID: &'static str = C::CURVE_ID;

            // The maps of RFC 9380, so nobody knows a relation between the generators in Halo2's parameters.
            fn hash_to_curve<'a>(domain: &'a str) -> Box<dyn Fn(&[u8]) -> Self + 'a> {
                let hash = C::hash_to_curve(domain);
                Box::new(move |message| Self(hash(message)))
            }

            #[inline]
            fn endo(&self) -> Self {
                Self(self.0.endo())
            }

            #[inline]
            fn jacobian_coordinates(&self) -> (Self::Base, Self::Base, Self::Base) {
                let (x, y, z) = self.0.jacobian_coordinates();
                (Element(x), Element(y), Element(z))
            }

            #[inline]
            fn new_jacobian(x: Self::Base, y: Self::Base, z: Self::Base) -> CtOption<Self> {
                C::new_jacobian(x.0, y.0, z.0).map(Self)
            }

            #[inline]
            fn is_on_curve(&self) -> Choice {
                self.0.is_on_curve()
            }

            #[inline]
            fn a() -> Self::Base {
                Element(C::a())
            }

            #[inline]
            fn b() -> Self::Base {
                Element(C::b())
            }

            $($more)*
        }
    };
}

curve_traits!(halo2_proofs {
    #[inline]
    fn to_affine_vartime(&self) -> Affine<C> {
        self.to_affine()
    }

    // One inversion in all, where the default takes one for each point.
    #[inline]
    fn batch_normalize_vartime(points: &[Self], results: &mut [Affine<C>]) {
        Self::batch_normalize(points, results);
    }
});

#[cfg(feature = "halo2-zakura")]
curve_traits!(halo2_zakura {});

// The default calls `invert`, which in `halo2curves` is the quick, variable-time kind already.
impl<F: InnerField> halo2_proofs::arithmetic::VartimeField for Element<F> {}
