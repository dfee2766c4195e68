//! Circuits that lack a constraint are not certified.

use halo2_proofs::pasta::Fp;
use hashloom_gadgets::halo2::Layout;
use hashloom_gadgets::internal::Omission;
use hashloom_gadgets::plonky2;
use hashloom_gadgets::soundness::{NotProved, certify};
use hashloom_native::builder::{Builder, Hint, Recorder, Wire};
use hashloom_native::instances::*;
use hashloom_native::{Bls12_381, Error, Field, Goldilocks, Pallas};

use crate::certify::backends::{Backends, plonky2_case};
use crate::certify::statements::{Case, Mode, Statement, words};
use crate::certify::zcash::halo2::case;

fn assert_undetermined<F: Field>(case: &Case<F>) {
    let result = case.certify();
    assert!(
        matches!(result, Err(NotProved::Undetermined { .. } | NotProved::Refuted { .. })),
        "{result:?}"
    );
}

/// The gadget is certified if it is told to be sound, and otherwise not.
pub(crate) fn assert_noticed<F: Backends>(
    gadget: fn(&mut Recorder<F>, bool) -> Result<Vec<Wire>, Error>,
) {
    let [flawed, sound] =
        [false, true].map(|it| F::cases(&Statement::new("", |b| gadget(b, it)).unwrap()));
    flawed.iter().for_each(|(_, case)| assert_undetermined(case));
    sound.iter().for_each(|(backend, case)| assert_eq!(case.certify().err(), None, "{backend}"));
}

#[test]
fn a_chip_without_one_of_its_checks_is_not_certified() {
    let statements = [
        (Statement::hash(&ANEMOI_PALLAS_T2, Mode::Permute).unwrap(), Omission::RootCheck),
        (Statement::hash(&SKYSCRAPER2_PALLAS_T2, Mode::Permute).unwrap(), Omission::Canonicity),
    ];
    for (statement, omission) in statements {
        for &layout in Layout::ALL {
            assert_undetermined(&case::<Fp>(&statement, layout, Some(omission)));
        }
    }
    assert_undetermined(&case::<Fp>(&Statement::groestl(), Layout::Wide, Some(Omission::SBox)));
}

/// Bits that make a word. With as many as p has, they may make the word plus p.
fn decomposition<F: Field>(b: &mut Recorder<F>, is_sound: bool) -> Result<Vec<Wire>, Error> {
    let word = b.private(Some(F::from(5)))?;
    let bits = b.hint(Hint::Bits { start: 0, count: F::BITS as u8 - u8::from(is_sound) }, &word)?;
    let mut sum = b.constant(F::ZERO)?;
    for bit in &bits {
        b.assert_bit(bit, "")?;
        sum = b.add_multiple(F::from(2), &sum, bit)?;
    }
    b.assert_equal(&[sum], &[word], "").map(|()| bits)
}

/// Two levels of a path, whose bits are hints that must make the index.
fn path<F: Field>(b: &mut Recorder<F>, is_sound: bool) -> Result<Vec<Wire>, Error> {
    let (index, nodes) = (b.private(Some(F::from(2)))?, words(b, 3)?);
    let bits = b.hint(Hint::Bits { start: 0, count: 2 }, &index)?;
    bits[usize::from(!is_sound)..].iter().try_for_each(|bit| b.assert_bit(bit, ""))?;
    let sum = b.add_multiple(F::from(2), &bits[0], &bits[1])?;
    b.assert_equal(&[sum], &[index], "")?;
    let mut node = nodes[0];
    for (bit, sibling) in bits.iter().zip(&nodes[1..]) {
        let gap = b.sub(sibling, &node)?;
        node = b.mul_add(bit, &gap, &node)?;
    }
    Ok(vec![node])
}

/// The answer is 1 − word·inverse, which only its product with the word pins down.
fn zero_test<F: Field>(b: &mut Recorder<F>, is_sound: bool) -> Result<Vec<Wire>, Error> {
    let (word, zero, one) = (words(b, 1)?[0], b.constant(F::ZERO)?, b.constant(F::ONE)?);
    let inverse = b.hint(Hint::Inverse, &word)?[0];
    let product = b.mul(&word, &inverse)?;
    let answer = b.sub(&one, &product)?;
    let both = b.mul(&word, &answer)?;
    b.assert_equal(&[both], &[if is_sound { zero } else { both }], "").map(|()| vec![answer])
}

/// A word must be one of two others. The bit that chooses reaches that assertion and no output.
fn choice<F: Field>(b: &mut Recorder<F>, is_sound: bool) -> Result<Vec<Wire>, Error> {
    let [first, second, word] = [3u32, 5, 5].map(|it| b.private(Some(it.into())));
    let (first, second, word) = (first?, second?, word?);
    let mut bit = b.advice(&[first, word], |it| [u32::from(it[0] != it[1]).into()])?[0];
    if is_sound {
        bit = *b.is_equal(&first, &word)?.not(b)?.word();
    }
    let gap = b.sub(&second, &first)?;
    let chosen = b.mul_add(&bit, &gap, &first)?;
    b.assert_equal(&[chosen], &[word], "").map(|()| Vec::new())
}

/// A test for zero. Its inverse may also serve to check a quotient, and can then be anything at zero.
fn reused_inverse<F: Field>(b: &mut Recorder<F>, is_sound: bool) -> Result<Vec<Wire>, Error> {
    let inputs = b.private_words(3, Some(&[3u32, 6, 2].map(F::from)))?;
    let (zero, one) = (b.constant(F::ZERO)?, b.constant(F::ONE)?);
    let inverse = b.hint(Hint::Inverse, &inputs[0])?[0];
    let product = b.mul(&inputs[0], &inverse)?;
    let answer = b.sub(&one, &product)?;
    let both = b.mul(&inputs[0], &answer)?;
    b.assert_equal(&[both], &[zero], "")?;
    if !is_sound {
        let quotient = b.mul(&inputs[1], &inverse)?;
        b.assert_equal(&[quotient], &inputs[2..], "")?;
    }
    Ok(vec![answer])
}

#[test]
fn a_hint_that_only_gets_past_an_assertion_is_not_certified() {
    assert_noticed::<Bls12_381>(choice);
    assert_noticed::<Goldilocks>(choice);
    assert_noticed::<Bls12_381>(reused_inverse);
    assert_noticed::<Goldilocks>(reused_inverse);
}

#[test]
fn a_decomposition_that_may_overflow_is_not_certified() {
    assert_noticed::<Bls12_381>(decomposition);
    assert_noticed::<Goldilocks>(decomposition);
}

#[test]
fn a_path_bit_that_need_not_be_a_bit_is_not_certified() {
    assert_noticed::<Bls12_381>(path);
    assert_noticed::<Goldilocks>(path);
}

#[test]
fn half_a_test_for_zero_is_not_certified() {
    assert_noticed::<Bls12_381>(zero_test);
    assert_noticed::<Goldilocks>(zero_test);
}

#[test]
fn every_item_of_poseidon_is_needed() {
    let statement = Statement::hash(&POSEIDON_PALLAS_T3, Mode::Permute).unwrap();
    assert_eq!(case::<Fp>(&statement, Layout::Narrow, None).needless(), [""; 0]);
}

/// Each of these keeps the words of a Bar canonical.
#[test]
fn every_canonicity_check_of_monolith_is_needed() {
    let statement = Statement::hash(&MONOLITH_GOLDILOCKS_T8, Mode::Permute).unwrap();
    let Case { constraints, inputs } = plonky2_case(&statement, plonky2::Layout::Gate);
    let is_check = |&item: &usize| constraints.item_name(item).unwrap().starts_with("canonicity");
    let checks: Vec<_> = (0..constraints.len()).filter(is_check).collect();
    assert_eq!(checks.len(), 24, "six rounds have four Bars each");
    for item in checks.into_iter().step_by(5) {
        assert_undetermined(&Case {
            constraints: constraints.without(item).unwrap(),
            inputs: inputs.clone(),
        });
    }
}

#[test]
fn a_claim_about_nothing_is_refused() {
    let statement = Statement::<Pallas>::new("", |b| words(b, 1)).unwrap();
    let Case { constraints, inputs } = case::<Fp>(&statement, Layout::Narrow, None);
    let beyond = [constraints.witness().len()];
    assert_eq!(certify(&constraints, &inputs, &[]), Err(NotProved::NothingToProve));
    assert!(matches!(certify(&constraints, &inputs, &beyond), Err(NotProved::NotFound(_))));
    assert!(matches!(certify(&constraints, &beyond, &inputs), Err(NotProved::NotFound(_))));
    assert!(constraints.without(constraints.len()).is_none());
}
