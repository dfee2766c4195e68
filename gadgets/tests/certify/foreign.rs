//! Circuits that were written without our gadgets, through the calls that users have.

use ark_r1cs_std::alloc::AllocVar;
use ark_r1cs_std::eq::EqGadget;
use ark_r1cs_std::fields::FieldVar;
use ark_r1cs_std::fields::fp::FpVar;
use ark_relations::gr1cs::ConstraintSystemRef;
use dusk_plonk::prelude::{BlsScalar, Composer};
use halo2_gadgets::poseidon::primitives::{self, ConstantLength, P128Pow5T3};
use halo2_gadgets::poseidon::{Hash, Pow5Chip, Pow5Config};
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Advice, Circuit, Column, ConstraintSystem, Error, Expression, Instance};
use hashloom_gadgets::halo2::ChipField;
use hashloom_gadgets::soundness::{Cells, NotProved, ReadError};
use hashloom_gadgets::{dusk, halo2, plonky2 as on_plonky2, r1cs};
use hashloom_native::{Field as _, Pallas};
use plonky2::field::goldilocks_field::GoldilocksField as F;
use plonky2::hash::poseidon::PoseidonHash;
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::CircuitConfig;
use plonky2::plonk::config::PoseidonGoldilocksConfig;

/// halo2_gadgets' Poseidon on two words, which pass through a second region on their way.
#[derive(Clone, Copy)]
struct Poseidon {
    word: Value<Fp>,
    is_copied: bool,
}

impl Circuit<Fp> for Poseidon {
    type Config = (Pow5Config<Fp, 3, 2>, [Column<Advice>; 3], Column<Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self { word: Value::unknown(), ..*self }
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (state, partial) = ([(); 3].map(|()| meta.advice_column()), meta.advice_column());
        let [first, second] = [(); 2].map(|()| [(); 3].map(|()| meta.fixed_column()));
        let public = meta.instance_column();
        meta.enable_constant(second[0]);
        meta.enable_equality(public);
        (Pow5Chip::configure::<P128Pow5T3>(meta, state, partial, first, second), state, public)
    }

    fn synthesize(
        &self,
        (config, state, public): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        let word = layouter.assign_region(
            || "message",
            |mut it| it.assign_advice(|| "", state[0], 0, || self.word),
        )?;
        let again = layouter.assign_region(
            || "again",
            |mut region| {
                let again = region.assign_advice(|| "", state[0], 0, || self.word)?;
                if self.is_copied {
                    region.constrain_equal(word.cell(), again.cell())?;
                }
                Ok(again)
            },
        )?;
        let chip = Pow5Chip::construct(config);
        let hash = Hash::<_, _, P128Pow5T3, ConstantLength<2>, 3, 2>::init(
            chip,
            layouter.namespace(|| ""),
        )?;
        let digest = hash.hash(layouter.namespace(|| ""), [word, again])?;
        layouter.constrain_instance(digest.cell(), public, 0)
    }
}

fn poseidon(word: u64) -> Poseidon {
    Poseidon { word: Value::known(Fp::from(word)), is_copied: true }
}

fn certify_poseidon(circuit: Poseidon, region: &str) -> Result<(), NotProved> {
    halo2::certify(&circuit, &[Cells::Region(region)], &[Cells::Public(0..1)]).map(drop)
}

#[test]
fn the_poseidon_chip_of_halo2_gadgets_is_certified() {
    assert_eq!(certify_poseidon(poseidon(7), "message"), Ok(()));
    assert!(matches!(certify_poseidon(poseidon(7), "massage"), Err(NotProved::NotFound(_))));
    let unknown = certify_poseidon(poseidon(7).without_witnesses(), "message");
    assert!(matches!(unknown, Err(NotProved::Unread(ReadError::MissingValue(_)))));
}

/// It exposes a constant in row 1, and forgets row 0. Its gate may have a selector in a sum.
struct Careless<const HAS_SUM: bool>;

impl<const HAS_SUM: bool> Circuit<Fp> for Careless<HAS_SUM> {
    type Config = (Column<Advice>, Column<Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (advice, public, fixed) =
            (meta.advice_column(), meta.instance_column(), meta.fixed_column());
        meta.enable_equality(advice);
        meta.enable_equality(public);
        meta.enable_constant(fixed);
        if HAS_SUM {
            let selector = meta.selector();
            meta.create_gate("sum", |cells| {
                let term = Box::new(cells.query_selector(selector));
                [Expression::Sum(term.clone(), term)]
            });
        }
        (advice, public)
    }

    fn synthesize(
        &self,
        (advice, public): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        let cell = layouter.assign_region(
            || "",
            |mut region| region.assign_advice_from_constant(|| "", advice, 0, Fp::from(5)),
        )?;
        layouter.constrain_instance(cell.cell(), public, 1)
    }
}

#[test]
fn a_forgotten_public_value_and_a_selector_in_a_sum_are_not_certified() {
    let certify = |cells| halo2::certify(&Careless::<false>, &[], &[cells]);
    assert!(certify(Cells::Public(1..2)).is_ok());
    assert!(matches!(certify(Cells::Public(0..1)), Err(NotProved::NotFound(_))));
    assert!(matches!(certify(Cells::PublicIn(1, 1..2)), Err(NotProved::NotFound(_))));
    let error = halo2::certify(&Careless::<true>, &[], &[Cells::Public(1..2)]).unwrap_err();
    assert!(error.to_string().contains("a simple selector in a sum"), "{error}");
}

#[test]
fn a_cell_that_is_assigned_but_not_copied_is_named() {
    let error =
        certify_poseidon(Poseidon { is_copied: false, ..poseidon(7) }, "message").unwrap_err();
    assert!(error.to_string().ends_with("column 0, row 1 (in \"again\")"), "{error}");
}

#[test]
fn the_view_of_halo2_judges_other_witnesses() {
    let read = halo2::constraints(&poseidon(7)).unwrap();
    let other = halo2::witness(&poseidon(8), &read).unwrap();
    let expected =
        primitives::Hash::<_, P128Pow5T3, ConstantLength<2>, 3, 2>::init().hash([Fp::from(8); 2]);
    assert_eq!(other[read.public()[0]], expected.to_native());
    assert_eq!(read.violations(&other), []);
    for &cell in read.assigned() {
        let mut forged = read.witness().to_vec();
        forged[cell] += Pallas::ONE;
        assert!(
            read.is_constrained(cell) && !read.violations(&forged).is_empty(),
            "{}",
            read.cell_name(cell)
        );
    }

    let wrong = halo2::constraints_with_instances(&poseidon(7), &[vec![expected]]).unwrap();
    let result = hashloom_gadgets::soundness::certify(&wrong, wrong.assigned(), &[]);
    assert!(matches!(result, Err(NotProved::Unsatisfied(violation)) if violation.name == "copy"));
}

#[test]
fn the_poseidon_gate_of_plonky2_is_certified() {
    let mut builder = CircuitBuilder::<F, 2>::new(CircuitConfig::standard_recursion_config());
    let message = builder.add_virtual_targets(10);
    let digest = builder.hash_n_to_hash_no_pad::<PoseidonHash>(message.clone()).elements;
    let circuit = builder.build::<PoseidonGoldilocksConfig>();
    let inputs: Vec<_> = message.into_iter().zip((1..).map(F)).collect();
    on_plonky2::certify(&circuit, &inputs, &digest).unwrap();

    let read = on_plonky2::constraints(&circuit, &inputs).unwrap();
    let cell = |target| on_plonky2::cell_of(&circuit, target).unwrap();
    let fewer: Vec<_> = inputs[1..].iter().map(|input| cell(input.0)).collect();
    assert!(hashloom_gadgets::soundness::certify(&read, &fewer, &digest.map(cell)).is_err());
}

#[test]
fn the_gadgets_of_arkworks_are_certified() {
    let write = |cs: ConstraintSystemRef<ark_bn254::Fr>| {
        let words = Vec::<FpVar<_>>::new_witness(cs, || Ok([3, 4].map(ark_bn254::Fr::from)))?;
        let (sum, is_equal) = (&words[0] + &words[1], FpVar::from(words[0].is_eq(&words[1])?));
        Ok((vec![sum.inverse()? + &sum, is_equal], words, sum))
    };
    let cs = ark_relations::gr1cs::ConstraintSystem::new_ref();
    let (outputs, words, sum) = write(cs.clone()).unwrap();
    let certify = |inputs: &[_]| r1cs::certify(&cs, |cs| write(cs).map(drop), inputs, &outputs);
    assert!(certify(&words).unwrap().inputs()[1].starts_with("variable 2 "));
    certify(&[sum.clone(), words[0].clone()]).unwrap();
    let error = certify(&[sum]).unwrap_err();
    assert!(matches!(error, NotProved::Undetermined { .. } | NotProved::Refuted { .. }));
}

#[test]
fn the_gadgets_of_dusk_are_certified() {
    let write = |composer: &mut Composer, value| {
        let word = composer.append_witness(BlsScalar::from(value));
        (word, composer.component_decomposition::<8>(word))
    };
    let for_keys = |composer: &mut Composer| {
        write(composer, 0);
        Ok(())
    };
    let mut composer = Composer::initialized();
    let (word, bits) = write(&mut composer, 200);
    dusk::certify(&composer, for_keys, &[word], &bits).unwrap();
    assert!(dusk::certify(&composer, for_keys, &bits[1..], &[word]).is_err());

    composer.component_range::<4>(word);
    let for_keys =
        |composer: &mut Composer| for_keys(composer).map(|()| composer.component_range::<4>(word));
    assert!(matches!(dusk::constraints(&composer, for_keys), Err(ReadError::Unsupported(_))));
}
