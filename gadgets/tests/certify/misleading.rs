//! Circuits in which the outputs seem determined, and a cheating prover still wins. Each is refused,
//! and its mended twin is certified.

use ark_bn254::Fr;
use ark_r1cs_std::alloc::AllocVar;
use ark_r1cs_std::fields::FieldVar;
use ark_r1cs_std::fields::fp::FpVar;
use ark_relations::gr1cs::predicate::PredicateConstraintSystem;
use ark_relations::gr1cs::{self, ConstraintSystemRef, R1CS_PREDICATE_LABEL, SynthesisError};
use dusk_plonk::prelude::{Composer, Constraint};
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{self, Advice, Circuit, Column, ConstraintSystem, Selector};
use halo2_proofs::poly::Rotation;
use hashloom_gadgets::soundness::{Cells, Certificate, NotProved, ReadError};
use hashloom_gadgets::{dusk, halo2, r1cs};
use hashloom_native::builder::{Builder, Hint, Native, Recorder, Wire};
use hashloom_native::instances::{POSEIDON2_BLS12_381_T3, POSEIDON2_GOLDILOCKS_T12};
use hashloom_native::{Bls12_381, Error, Field, Goldilocks, Instance};

use crate::certify::flaws::assert_noticed;

/// The root of two levels, from an index, a leaf and two siblings. The path's bits are hints.
fn root<B: Builder>(
    b: &mut B,
    hash: &Instance<B::Field>,
    words: &[B::Word],
    is_sound: bool,
) -> Result<Vec<B::Word>, B::Error> {
    let bits = b.hint(Hint::Bits { start: 0, count: 2 }, &words[0])?;
    if is_sound {
        bits.iter().try_for_each(|bit| b.assert_bit(bit, ""))?;
        let sum = b.add_multiple(2.into(), &bits[0], &bits[1])?;
        b.assert_equal(&[sum], &words[..1], "")?;
    }
    let (leaf, siblings) = words[1..].split_at(B::Field::DIGEST_WORDS);
    let mut node = leaf.to_vec();
    for (bit, sibling) in bits.iter().rev().zip(siblings.chunks(leaf.len())) {
        let mut sibling = sibling.to_vec();
        for (left, right) in node.iter_mut().zip(&mut sibling) {
            let gap = b.sub(right, left)?;
            let shift = b.mul(bit, &gap)?;
            (*left, *right) = (b.add(left, &shift)?, b.sub(right, &shift)?);
        }
        node = b.gadget(hash).compress(&[node, sibling].concat())?.to_vec();
    }
    Ok(node)
}

fn member<F: Field>(
    b: &mut Recorder<F>,
    hash: &Instance<F>,
    is_sound: bool,
) -> Result<Vec<Wire>, Error> {
    let values = Vec::from_iter((2..).map(F::from).take(1 + 3 * F::DIGEST_WORDS));
    let public = root(&mut Native::new(), hash, &values, true)?.into_iter();
    let public = public.map(|word| b.public(Some(word))).collect::<Result<Vec<_>, _>>()?;
    let words = b.private_words(values.len(), Some(&values))?;
    let found = root(b, hash, &words, is_sound)?;
    b.assert_equal(&found, &public, "").map(|()| Vec::new())
}

#[test]
fn a_path_with_free_bits_and_a_public_root_is_not_certified() {
    assert_noticed(|b, is_sound| member(b, &POSEIDON2_BLS12_381_T3, is_sound));
    assert_noticed(|b, is_sound| member(b, &POSEIDON2_GOLDILOCKS_T12, is_sound));
}

/// 47 = D·q + r. The sound twin bounds q, and lists the values of r unless D is a power of two.
fn division<F: Field, const D: u32>(
    b: &mut Recorder<F>,
    is_sound: bool,
) -> Result<Vec<Wire>, Error> {
    let number = b.private(Some(47.into()))?;
    let [quotient, remainder] = b.advice(&[number], |values| {
        let number = values[0].to_limbs()[0] as u32;
        [number / D, number % D].map(F::from)
    })?;
    if is_sound {
        b.range::<32>(&quotient, "")?;
    }
    if is_sound && D.is_power_of_two() {
        b.assert_range(&remainder, D.ilog2(), "")?;
    } else if is_sound {
        let (mut product, zero) = (remainder, b.constant(F::ZERO)?);
        for digit in b.constants(&Vec::from_iter((1..D).map(F::from)))? {
            let gap = b.sub(&remainder, &digit)?;
            product = b.mul(&product, &gap)?;
        }
        b.assert_equal(&[product], &[zero], "")?;
    }
    let sum = b.add_multiple(D.into(), &quotient, &remainder)?;
    b.assert_equal(&[sum], &[number], "").map(|()| vec![quotient])
}

#[test]
fn a_division_without_ranges_is_not_certified() {
    fn check<F: crate::certify::backends::Backends>() {
        assert_noticed::<F>(division::<F, 8>);
        assert_noticed::<F>(division::<F, 10>);
        assert_noticed::<F>(|b, is_sound| division::<F, 10>(b, is_sound).map(|_| Vec::new()));
    }
    check::<Bls12_381>();
    check::<Goldilocks>();
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    SelectorInMap,
    CopyInMap,
    NoGate,
    NoBlank,
    /// The selector is enabled in `map`, and `without_witnesses` is a copy.
    Copied,
}

/// A root and its square, which two chips load into regions of one name. The square is public.
#[derive(Clone, Copy)]
struct Square(Value<Fp>, Flaw);

impl Circuit<Fp> for Square {
    type Config = ([Column<Advice>; 2], Selector, Column<plonk::Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        assert!(self.1 != Flaw::NoBlank, "it is not implemented");
        if self.1 == Flaw::Copied { *self } else { Self(Value::unknown(), self.1) }
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let advice = [(); 2].map(|()| meta.advice_column());
        let (selector, public) = (meta.selector(), meta.instance_column());
        advice.into_iter().for_each(|column| meta.enable_equality(column));
        meta.enable_equality(public);
        meta.create_gate("square", |cells| {
            let [root, square] = advice.map(|column| cells.query_advice(column, Rotation::cur()));
            [cells.query_selector(selector) * (root.clone() * root - square)]
        });
        (advice, selector, public)
    }

    fn synthesize(
        &self,
        (advice, selector, public): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let mut load = |chip: &str, value: Value<Fp>| {
            layouter.namespace(|| chip).assign_region(
                || "load private",
                |mut region| region.assign_advice(|| "", advice[0], 0, || value),
            )
        };
        let (root, square) = (load("root", self.0)?, load("square", self.0 * self.0)?);
        layouter.assign_region(
            || "check",
            |mut region| {
                root.copy_advice(|| "", &mut region, advice[0], 0)?;
                let copy = region.assign_advice(|| "", advice[1], 0, || square.value().copied())?;
                match self.1 {
                    Flaw::SelectorInMap | Flaw::Copied => {
                        _ = self.0.map(|_| selector.enable(&mut region, 0))
                    }
                    Flaw::NoGate => {}
                    _ => selector.enable(&mut region, 0)?,
                }
                let mut tie = || region.constrain_equal(copy.cell(), square.cell());
                match self.1 {
                    Flaw::CopyInMap => _ = root.value().map(|_| tie()),
                    _ => tie()?,
                }
                Ok(())
            },
        )?;
        layouter.constrain_instance(square.cell(), public, 0)
    }
}

fn certify_square(flaw: Flaw, input: Cells) -> Result<Certificate, NotProved> {
    halo2::certify(&Square(Value::known(Fp::from(3)), flaw), &[input], &[Cells::Public(0..1)])
}

fn other_keys(parts: &'static str) -> Option<NotProved> {
    Some(ReadError::OtherKeys(parts).into())
}

#[test]
fn a_halo2_circuit_whose_keys_lack_a_constraint_is_not_certified() {
    let error = |flaw| certify_square(flaw, Cells::Region("root/load private")).err();
    assert_eq!(error(Flaw::None), None);
    assert_eq!(error(Flaw::SelectorInMap), other_keys("selectors or fixed cells"));
    assert_eq!(error(Flaw::CopyInMap), other_keys("copies"));
    assert!(error(Flaw::Copied).unwrap().to_string().contains("must drop the witness"));
    assert!(matches!(error(Flaw::NoBlank), Some(NotProved::Unread(ReadError::Synthesis(_)))));
}

#[test]
fn a_hint_in_a_region_with_the_name_of_an_input_is_not_certified() {
    let error = |input| certify_square(Flaw::NoGate, input).unwrap_err();
    let ambiguous = error(Cells::Region("load private"));
    assert!(matches!(ambiguous, NotProved::RegionCount { expected: 1, found: 2, .. }));
    assert_eq!(error(Cells::Regions("load private", 2)), NotProved::NothingToProve);
    let loose = error(Cells::Region("root/load private")).to_string();
    assert!(loose.ends_with("(in \"square/load private\")"), "{loose}");

    let certificate = certify_square(Flaw::None, Cells::Region("root/load private")).unwrap();
    assert_eq!(
        certificate.to_string(),
        "4 constraints are certified, and the prover chooses only these inputs:\n  \
         column 0, row 0 (in \"root/load private\")"
    );
}

#[test]
fn a_public_value_is_an_output_even_if_it_is_not_named() {
    let circuit = Square(Value::known(Fp::from(3)), Flaw::NoGate);
    let result = halo2::certify(&circuit, &[Cells::Region("root/load private")], &[]);
    assert!(matches!(result, Err(NotProved::Refuted { .. })));
}

type Write = fn(ConstraintSystemRef<Fr>) -> Result<[FpVar<Fr>; 2], SynthesisError>;

/// Certifies that the first word determines the second.
fn certify_r1cs(write: Write) -> Option<NotProved> {
    let cs = gr1cs::ConstraintSystem::new_ref();
    let [input, output] = write(cs.clone()).unwrap();
    r1cs::certify(&cs, |cs| write(cs).map(drop), &[input], &[output]).err()
}

/// 1·1 = 1, or whatever else the system's predicate says of those words.
fn square_of_one(cs: ConstraintSystemRef<Fr>) -> Result<[FpVar<Fr>; 2], SynthesisError> {
    let root = FpVar::new_witness(cs, || Ok(Fr::from(1)))?;
    root.square().map(|square| [root, square])
}

#[test]
fn a_system_that_lacks_a_constraint_in_setup_mode_is_not_certified() {
    assert_eq!(certify_r1cs(square_of_one), None);
    let error = certify_r1cs(|cs| {
        let [root, square] = [3, 9].map(|it| FpVar::new_witness(cs.clone(), || Ok(Fr::from(it))));
        let (root, square) = (root?, square?);
        if ark_r1cs_std::GR1CSVar::value(&root).is_ok() {
            root.square_equals(&square)?;
        }
        Ok([root, square])
    });
    assert_eq!(error, other_keys("constraints"));
}

#[test]
fn another_predicate_under_the_label_of_r1cs_is_not_certified() {
    let error = certify_r1cs(|cs| {
        let terms = vec![(Fr::from(1), vec![(0, 1), (1, 1)]), (Fr::from(-1), vec![(2, 2)])];
        let predicate = PredicateConstraintSystem::new_polynomial_predicate_cs(3, terms);
        cs.register_predicate(R1CS_PREDICATE_LABEL, predicate)?;
        square_of_one(cs)
    });
    assert!(matches!(error, Some(NotProved::Unread(ReadError::Unsupported(_)))), "{error:?}");
}

#[test]
fn a_composer_whose_keys_have_another_constant_is_not_certified() {
    let write = |composer: &mut Composer, factor: u64| {
        let word = composer.append_witness(3);
        [word, composer.gate_add(Constraint::new().left(factor).a(word))]
    };
    let mut composer = Composer::initialized();
    let [input, output] = write(&mut composer, 5);
    let error = |factor| {
        let for_keys = |blank: &mut Composer| {
            write(blank, factor);
            Ok(())
        };
        dusk::certify(&composer, for_keys, &[input], &[output]).err()
    };
    assert_eq!([error(5), error(0)], [None, other_keys("gates")]);
}

/// Its one gate has no selector, and ties two cells from the row below them.
struct FromBelow(Value<Fp>);

impl Circuit<Fp> for FromBelow {
    type Config = [Column<Advice>; 2];
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self(Value::unknown())
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let advice = [(); 2].map(|()| meta.advice_column());
        meta.create_gate("equal", |cells| {
            let [left, right] = advice.map(|column| cells.query_advice(column, Rotation::prev()));
            [left - right]
        });
        advice
    }

    fn synthesize(
        &self,
        advice: Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        ["input", "output"].into_iter().zip(advice).try_for_each(|(name, column)| {
            layouter.assign_region(
                || name,
                |mut region| region.assign_advice(|| "", column, 0, || self.0).map(drop),
            )
        })
    }
}

#[test]
fn a_circuit_is_not_refuted_by_witnesses_that_an_unread_row_forbids() {
    let circuit = FromBelow(Value::known(Fp::from(3)));
    let outcome = halo2::certify(&circuit, &[Cells::Region("input")], &[Cells::Region("output")]);
    assert!(matches!(outcome, Err(NotProved::Undetermined { .. })), "{outcome:?}");
}
