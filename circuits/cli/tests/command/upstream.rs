//! The stock verifiers of halo2_proofs and Plonky2 accept what our faster provers make, with keys that
//! they make themselves.

use std::cell::RefCell;

use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{self, Circuit, Column, ConstraintSystem, SingleVerifier};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::Blake2bRead;
use hashloom_catalogue::statement::Statement;
use hashloom_circuits::Backend;
use hashloom_circuits::internal::evaluate;
use hashloom_gadgets::halo2::{BuilderChip, BuilderConfig, ChipField, Columns, Layout};
use hashloom_gadgets::plonky2::TargetBuilder;
use hashloom_native::builder::{Builder, Netlist};
use hashloom_native::instances::{POSEIDON_PALLAS_T3, RPO_GOLDILOCKS_T12, SKYSCRAPER2_PALLAS_T2};
use hashloom_native::{Field, Instance, Pallas};
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::CircuitConfig;
use plonky2::plonk::config::PoseidonGoldilocksConfig;
use plonky2::plonk::proof::ProofWithPublicInputs;

use crate::hashloom_in;
use crate::support::prover;

/// A proof of one permutation, with its public values and its k.
fn prove<F: hashloom_circuits::ProverField>(
    backend: Backend,
    layout: &str,
    netlist: &Netlist<F>,
) -> (Vec<u8>, Vec<F>, u32) {
    let inputs = Vec::from_iter((1..=netlist.inputs() as u32).map(F::from));
    let public = evaluate(netlist, &inputs).unwrap();
    let circuit = prover(backend, layout).compile(netlist.clone(), None).unwrap();
    let setup = circuit.setup(None, true).unwrap();
    let proof = setup.keys.prove(&inputs, &public).unwrap();
    assert!(setup.keys.verify(&public, &proof), "{layout}");
    (proof, public, setup.k)
}

thread_local! {
    static DESIGN: RefCell<Option<(Netlist<Pallas>, &'static str)>> = const { RefCell::new(None) };
}

/// The netlist in `DESIGN`, on the chips for halo2_proofs.
struct Stock;

impl Circuit<Fp> for Stock {
    type Config = (BuilderConfig<Fp>, Column<plonk::Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let ((netlist, name), public) =
            (DESIGN.with_borrow(Clone::clone).unwrap(), meta.instance_column());
        meta.enable_equality(public);
        let layout = *Layout::ALL.iter().find(|it| name.starts_with(it.name())).unwrap();
        let mut columns = if name.ends_with("-16") {
            Columns::new().with_16_bit_tables()
        } else {
            Columns::new()
        };
        (BuilderConfig::for_netlist(meta, &mut columns, &netlist, layout), public)
    }

    fn synthesize(
        &self,
        (config, public): Self::Config,
        mut at: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let (netlist, chip) =
            (DESIGN.with_borrow(Clone::clone).unwrap().0, BuilderChip::construct(config));
        let mut b = chip.builder(at.namespace(|| "circuit")).with_public(public, 0);
        let inputs = b.assign(&vec![Value::unknown(); netlist.inputs()])?;
        let outputs = netlist.run(&mut b, &inputs)?;
        b.expose(&outputs)?;
        drop(b);
        Ok(chip.load_tables(at)?)
    }
}

fn assert_halo2_proofs_accepts(
    hash: &Instance<Pallas>,
    layouts: impl Iterator<Item = &'static str>,
) {
    let (netlist, mut parameters) = (Statement::Permutation.netlist(hash).unwrap(), None);
    for layout in layouts {
        let (proof, public, k) = prove(Backend::Halo2, layout, &netlist);
        parameters.take_if(|it: &mut Params<EqAffine>| it.k() != k);
        let parameters = &*parameters.get_or_insert_with(|| Params::new(k));
        DESIGN.set(Some((netlist.clone(), layout)));
        let key = plonk::keygen_vk(parameters, &Stock).unwrap();
        let accepts = |shift: Pallas| {
            let public = Vec::from_iter(public.iter().map(|&it| Fp::from_native(it + shift)));
            let (verifier, mut proof) =
                (SingleVerifier::new(parameters), Blake2bRead::init(&proof[..]));
            plonk::verify_proof(parameters, &key, verifier, &[&[&public]], &mut proof).is_ok()
        };
        assert!(accepts(Pallas::ZERO) && !accepts(Pallas::ONE), "{layout}");
    }
}

#[test]
fn halo2_proofs_accepts_a_proof_in_every_layout() {
    assert_halo2_proofs_accepts(&POSEIDON_PALLAS_T3, Backend::Halo2.layouts().iter().copied());
    assert_halo2_proofs_accepts(&SKYSCRAPER2_PALLAS_T2, Backend::Halo2.usual_layouts());
}

#[test]
#[ignore = "it has 2^17 rows"]
fn halo2_proofs_accepts_a_proof_with_a_16_bit_table() {
    assert_halo2_proofs_accepts(&SKYSCRAPER2_PALLAS_T2, ["narrow-16"].into_iter());
}

#[test]
fn plonky2_accepts_a_proof_unless_it_is_under_monolith() {
    let netlist = Statement::Permutation.netlist(&RPO_GOLDILOCKS_T12).unwrap();
    let mut builder = CircuitBuilder::new(CircuitConfig::standard_recursion_config());
    let inputs = builder.add_virtual_targets(netlist.inputs());
    let outputs = netlist.run(&mut TargetBuilder::new(&mut builder), &inputs).unwrap();
    builder.register_public_inputs(&outputs);
    let stock = builder.build::<PoseidonGoldilocksConfig>();
    let accepts = |layout| {
        let proof = prove(Backend::Plonky2, layout, &netlist).0;
        stock.verify(ProofWithPublicInputs::from_bytes(proof, &stock.common).unwrap()).is_ok()
    };
    assert!(accepts("gate") && !accepts("gate-monolith"));
}

#[test]
fn a_verifier_must_name_monolith_as_the_systems_hash() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| hashloom_in(&folder, arguments);
    let state = ["1"; 12].join(",");
    let prove =
        format!("prove permutation rpo-goldilocks-t12 {state} --layout gate-monolith --out proof");
    let public = run(&prove).lines().join(",");
    let verify = format!(
        "verify proof --public {public} --expect instance=rpo-goldilocks-t12,kind=permutation"
    );
    run(&verify).assert_fails(1, "layout=gate-monolith is not the default");
    run(&format!("{verify},layout=gate-monolith")).lines();
}
