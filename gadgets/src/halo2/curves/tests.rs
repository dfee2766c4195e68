use std::collections::HashSet;

use ff::{Field, FromUniformBytes, PrimeField, WithSmallOrderMulGroup};
use group::{Curve, CurveAffine as _, Group, GroupEncoding};
use halo2_proofs::arithmetic::{CurveAffine, CurveExt, VartimeField};
use halo2_proofs::poly::EvaluationDomain;
use halo2_proofs::poly::commitment::{Blind, Params};
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite, Challenge255};
use halo2_proofs::transcript::{TranscriptRead, TranscriptWrite};
use halo2curves::{bls12381, bn256};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::field::InnerField;
use super::points::Projective;
use super::{Affine, Bls12_381Affine, Bls12_381Scalar, Bn254Affine, Bn254Scalar};
use super::{Element, InnerCurve};

/// Edge cases, then seeded random elements.
fn elements<F: InnerField>(random: usize) -> Vec<Element<F>> {
    let mut rng = StdRng::seed_from_u64(1);
    let (one, zeta) = (Element::<F>::ONE, Element::<F>::ZETA);
    let word = Element::from_u128(u128::MAX);
    let edges = [Element::ZERO, one, zeta, zeta - one, zeta + one, Element::TWO_INV, word];
    let edges = edges.into_iter().flat_map(|edge| [edge, -edge]);
    edges.chain((0..random).map(|_| Element::random(&mut rng))).collect()
}

/// Every pair of these meets a case of addition: the identity, equal, opposite and unrelated points.
fn points<C: InnerCurve>() -> [Projective<C>; 5] {
    let random = Projective::<C>::random(&mut StdRng::seed_from_u64(2));
    [Projective::generator(), Projective::identity(), random, -random, random.double()]
}

fn check_field<F: InnerField>() {
    let elements = elements::<F>(10);
    for &a in &elements {
        assert_eq!([(-a).0, a.square().0, a.double().0], [-a.0, a.0 * a.0, a.0 + a.0]);
        assert_eq!(a.invert_vartime().map(|a| a.0), a.0.invert().into());
        assert_eq!(a.is_zero_vartime(), a.invert_vartime().is_none());
        assert_eq!(a.square().sqrt().unwrap().square(), a.square());
        assert_eq!(a.to_repr().as_ref(), a.0.to_repr().as_ref());
        assert_eq!(Element::from_repr(a.to_repr()).into_option(), Some(a));
        for &b in &elements {
            assert_eq!([(a + b).0, (a - b).0, (a * b).0], [a.0 + b.0, a.0 - b.0, a.0 * b.0]);
            assert_eq!(a.cmp(&b), a.0.cmp(&b.0));
            let mut c = a;
            c *= b;
            c += &a;
            c -= b;
            assert_eq!(c.0, a.0 * b.0 + a.0 - b.0);
            assert_eq!([a, b].iter().sum::<Element<F>>(), a + b);
            assert_eq!([a, b].iter().product::<Element<F>>(), a * b);
        }
    }
    assert_eq!(Element::<F>::from_uniform_bytes(&[0xfe; 64]).0, F::from_uniform_bytes(&[0xfe; 64]));

    let mut modulus = (-Element::<F>::ONE).to_repr();
    modulus.as_mut()[0] += 1;
    assert_eq!(Element::<F>::from_repr(modulus).into_option(), None);
}

#[test]
fn fields_agree_with_halo2curves() {
    check_field::<bn256::Fr>();
    check_field::<bn256::Fq>();
    check_field::<bls12381::Fr>();
    check_field::<bls12381::Fq>();
}

#[test]
fn scalars_are_little_endian_and_convert_both_ways() {
    let mut bytes = [0; 32];
    bytes[..2].copy_from_slice(&[2, 1]);
    assert_eq!(Bn254Scalar::from(bn256::Fr::from(0x102)).to_repr(), bytes);
    assert_eq!(Bls12_381Scalar::from(bls12381::Fr::from(0x102)).to_repr(), bytes);
    assert_eq!(bn256::Fr::from(Bn254Scalar::from(7)), bn256::Fr::from(7));
    assert_eq!(bls12381::Fr::from(Bls12_381Scalar::from(7)), bls12381::Fr::from(7));
}

fn check_group<C: InnerCurve>() {
    let points = points::<C>();
    let mut affine = [Affine::generator(); 5];
    Projective::batch_normalize_vartime(&points, &mut affine);
    for (p, p_affine) in points.into_iter().zip(affine) {
        assert_eq!(p_affine.0, p.0.into());
        assert_eq!([(-p).0, p.double().0], [-p.0, p.0 + p.0]);
        assert_eq!(Projective::from_bytes(&p.to_bytes()).into_option(), Some(p));
        let (x, y, z) = p.jacobian_coordinates();
        assert_eq!(Projective::new_jacobian(x, y, z).into_option(), Some(p));
        for (q, q_affine) in points.into_iter().zip(affine) {
            assert_eq!([p + q, p + q_affine, p_affine + q_affine], [Projective(p.0 + q.0); 3]);
            assert_eq!([p - q, p - q_affine, p_affine - q_affine], [Projective(p.0 - q.0); 3]);
            assert_eq!([p, q].iter().sum::<Projective<C>>(), p + q);
        }
    }
}

#[test]
fn groups_agree_with_halo2curves() {
    check_group::<bn256::G1>();
    check_group::<bls12381::G1>();
}

fn check_multiplication<C: InnerCurve>() {
    for point in points::<C>() {
        for scalar in elements::<C::ScalarExt>(50) {
            let expected = Projective(point.0 * scalar.0);
            assert_eq!([point * scalar, point.to_affine() * scalar], [expected; 2], "{scalar:?}");
        }
    }
}

#[test]
fn multiplication_agrees_with_halo2curves() {
    check_multiplication::<bn256::G1>();
    check_multiplication::<bls12381::G1>();
}

fn check_coordinates<C: InnerCurve>() {
    let (identity, generator) = (Affine::<C>::identity(), Affine::<C>::generator());
    assert!(bool::from(identity.coordinates().is_none()));
    let mut transcript = Blake2bWrite::<_, Affine<C>, Challenge255<_>>::init(Vec::new());
    assert!(transcript.write_point(generator).is_ok());
    assert!(transcript.write_point(identity).is_err());

    let xy = generator.coordinates().unwrap();
    assert_eq!(Affine::from_xy(*xy.x(), *xy.y()).into_option(), Some(generator));
    assert_eq!(Affine::<C>::from_xy(*xy.x(), xy.y().double()).into_option(), None);
}

#[test]
fn the_identity_has_no_coordinates() {
    check_coordinates::<bn256::G1>();
    check_coordinates::<bls12381::G1>();
}

#[test]
fn a_point_outside_the_subgroup_is_refused() {
    let outsiders: Vec<_> = (1..20)
        .map(Element::<bls12381::Fq>::from)
        .filter_map(|x| {
            let y = (x.cube() + Bls12_381Affine::b()).sqrt().into_option()?;
            Bls12_381Affine::from_xy(x, y).into_option()
        })
        .collect();
    assert!(!outsiders.is_empty());
    for point in outsiders {
        // By the plain ladder, (r - 1) P is not -P, so the point's order is not r.
        assert_ne!(point.0 * -bls12381::Fr::one(), (-point).to_curve().0);
        let bytes = point.to_bytes();
        assert_eq!(Bls12_381Affine::from_bytes_unchecked(&bytes).into_option(), Some(point));
        assert_eq!(Bls12_381Affine::from_bytes(&bytes).into_option(), None);
        assert_eq!(Projective::<bls12381::G1>::from_bytes(&bytes).into_option(), None);
        let mut proof = Blake2bRead::<_, Bls12_381Affine, Challenge255<_>>::init(bytes.as_ref());
        assert!(proof.read_point().is_err());
    }
}

#[test]
fn debug_text_is_that_of_halo2curves() {
    assert_eq!(format!("{:?}", Bn254Scalar::from(255)), format!("0x{:064x}", 255));
    assert_eq!(format!("{:?}", Bn254Affine::generator()), format!("(0x{:064x}, 0x{:064x})", 1, 2),);
    assert_eq!(
        format!("{:?}", Bls12_381Affine::generator()),
        format!("{:?}", bls12381::G1Affine::generator()),
    );
}

fn check_parameters<C: InnerCurve>() {
    let params = Params::<Affine<C>>::new(4);
    let generators: HashSet<_> = params.get_g().iter().map(|g| format!("{g:?}")).collect();
    assert_eq!(generators.len(), 16);

    let mut bytes = Vec::new();
    params.write(&mut bytes).unwrap();
    let read = Params::<Affine<C>>::read(&mut &bytes[..]).unwrap();
    assert_eq!(format!("{read:?}"), format!("{params:?}"));

    // Both bases give one commitment only if the FFT over points was right.
    let domain = EvaluationDomain::new(1, 4);
    let values = domain.lagrange_from_vec(elements::<C::ScalarExt>(2));
    assert_eq!(
        read.commit_lagrange(&values, Blind::default()),
        read.commit(&domain.lagrange_to_coeff(values), Blind::default()),
    );
}

#[test]
fn parameters_round_trip_and_commit() {
    check_parameters::<bn256::G1>();
    check_parameters::<bls12381::G1>();
}
