//! A statement on each backend that its field has, in each layout.

use std::time::Instant;

use ark_relations::gr1cs::{ConstraintSystem, ConstraintSystemRef};
use dusk_plonk::prelude::Composer;
use halo2_axiom::halo2curves::bn256::Fr;
use halo2_proofs::pasta::{Fp, Fq};
use hashloom_gadgets::halo2::Layout;
use hashloom_gadgets::halo2::curves::Bls12_381Scalar;
use hashloom_gadgets::plonky2::{self as on_plonky2, TargetBuilder};
use hashloom_gadgets::r1cs::{Scalar, System};
use hashloom_gadgets::{dusk, r1cs};
use hashloom_native::builder::Builder;
use hashloom_native::{BabyBear, Bls12_381, Bn254, Field, Goldilocks, KoalaBear, Pallas, Vesta};
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::CircuitConfig;
use plonky2::plonk::config::PoseidonGoldilocksConfig;

use crate::certify::statements::{Case, Statement};
use crate::certify::{axiom, zcash};

type Cases<F> = Vec<(String, Case<F>)>;

pub(crate) trait Backends: Field {
    fn cases(statement: &Statement<Self>) -> Cases<Self>;
}

impl Backends for Pallas {
    fn cases(statement: &Statement<Self>) -> Cases<Self> {
        halo2(|layout| zcash::halo2::case::<Fp>(statement, layout, None))
    }
}

impl Backends for Vesta {
    fn cases(statement: &Statement<Self>) -> Cases<Self> {
        halo2(|layout| zcash::halo2::case::<Fq>(statement, layout, None))
    }
}

impl Backends for Bn254 {
    fn cases(statement: &Statement<Self>) -> Cases<Self> {
        let mut cases = halo2(|layout| axiom::halo2::case::<Fr>(statement, layout, None));
        cases.extend(r1cs_case::<ark_bn254::Fr>(statement));
        cases
    }
}

impl Backends for Bls12_381 {
    fn cases(statement: &Statement<Self>) -> Cases<Self> {
        let mut cases =
            halo2(|layout| zcash::halo2::case::<Bls12_381Scalar>(statement, layout, None));
        cases.extend(
            r1cs_case::<ark_bls12_381::Fr>(statement).into_iter().chain(dusk_case(statement)),
        );
        cases
    }
}

impl Backends for Goldilocks {
    fn cases(statement: &Statement<Self>) -> Cases<Self> {
        let case = |&layout| (format!("Plonky2 {layout:?}"), plonky2_case(statement, layout));
        on_plonky2::Layout::ALL.iter().map(case).collect()
    }
}

/// Only Plonky3 has this field, and it is not among these backends.
impl Backends for KoalaBear {
    fn cases(_: &Statement<Self>) -> Cases<Self> {
        Vec::new()
    }
}

/// The same.
impl Backends for BabyBear {
    fn cases(_: &Statement<Self>) -> Cases<Self> {
        Vec::new()
    }
}

/// A line for each circuit of the statement that is not certified.
pub(crate) fn failures<F: Backends>(statement: &Statement<F>) -> Vec<String> {
    let failure = |(backend, case): (String, Case<F>)| {
        let (start, result) = (Instant::now(), case.certify());
        println!(
            "{} on {backend}: {:?} in {} ms",
            statement.name,
            result.as_ref().map(|it| it.steps()),
            start.elapsed().as_millis()
        );
        result.err().map(|error| format!("{} on {backend}: {error}", statement.name))
    };
    F::cases(statement).into_iter().filter_map(failure).collect()
}

fn halo2<F>(case: impl Fn(Layout) -> Case<F>) -> Cases<F> {
    // The command's tests certify the compact layout.
    let layouts = [Layout::Narrow, Layout::Balanced, Layout::Wide];
    layouts.map(|layout| (format!("Halo2 {layout:?}"), case(layout))).into()
}

/// Writes the statement, and returns its input words.
fn write<B: Builder>(b: &mut B, statement: &Statement<B::Field>) -> Result<Vec<B::Word>, B::Error> {
    let inputs = b.private_words(statement.inputs.len(), Some(&statement.inputs))?;
    let outputs = statement.netlist.run(b, &inputs)?;
    b.expose(&outputs).map(|()| inputs)
}

/// Writes the statement as it is when keys are made.
fn write_blank<B: Builder>(b: &mut B, statement: &Statement<B::Field>) -> Result<(), B::Error> {
    let inputs = b.private_words(statement.inputs.len(), None)?;
    statement.netlist.run(b, &inputs).and_then(|outputs| b.expose(&outputs))
}

pub(crate) fn plonky2_case(
    statement: &Statement<Goldilocks>,
    layout: on_plonky2::Layout,
) -> Case<Goldilocks> {
    let mut circuit = CircuitBuilder::new(CircuitConfig::standard_recursion_config());
    let mut b = TargetBuilder::<2>::new(&mut circuit).with_layout(layout);
    let inputs = write(&mut b, statement).unwrap();
    let values = Vec::from_iter(b.into_witness().target_values);
    let circuit = circuit.build::<PoseidonGoldilocksConfig>();
    let cells = inputs.into_iter().filter_map(|input| on_plonky2::cell_of(&circuit, input));
    statement.case(on_plonky2::constraints(&circuit, &values).unwrap(), cells.collect())
}

/// The input words, or `None` if the statement needs lookups.
fn write_without_lookups<S: System>(
    system: &mut S,
    statement: &Statement<S::Field>,
) -> Option<Vec<S::Word>> {
    match write(&mut system.builder(), statement) {
        Err(r1cs::Error::NeedsLookups { .. }) => None,
        inputs => Some(inputs.unwrap()),
    }
}

fn r1cs_case<A: Scalar>(statement: &Statement<A::Native>) -> Option<(String, Case<A::Native>)> {
    let mut cs = ConstraintSystem::<A>::new_ref();
    let count = write_without_lookups(&mut cs, statement)?.len();
    let inputs = (cs.num_instance_variables()..).take(count).collect();
    let for_keys = |mut cs: ConstraintSystemRef<A>| Ok(write_blank(&mut cs.builder(), statement)?);
    Some(("R1CS".into(), statement.case(r1cs::constraints(&cs, for_keys).unwrap(), inputs)))
}

fn dusk_case(statement: &Statement<Bls12_381>) -> Option<(String, Case<Bls12_381>)> {
    let mut composer = Composer::initialized();
    let inputs = write_without_lookups(&mut composer, statement)?;
    let inputs = inputs.iter().map(|input| input.index() + 1).collect();
    let constraints = dusk::constraints(&composer, |blank| {
        write_blank(&mut blank.builder(), statement).unwrap();
        Ok(())
    });
    Some(("Dusk".into(), statement.case(constraints.unwrap(), inputs)))
}
