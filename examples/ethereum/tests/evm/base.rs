//! The chip beside halo2-base.

use halo2_base::gates::circuit::builder::BaseCircuitBuilder;
use halo2_base::gates::{GateChip, GateInstructions};
use halo2_base::halo2_proofs::dev::MockProver;
use halo2_base::halo2_proofs::halo2curves::bn256::Fr;
use halo2_base::halo2_proofs::halo2curves::ff::{Field as _, PrimeField};
use halo2_base::halo2_proofs::plonk::{Circuit, ConstraintSystem};
use halo2_base::poseidon::hasher::PoseidonHasher;
use halo2_base::poseidon::hasher::spec::OptimizedPoseidonSpec;
use halo2_base::{AssignedValue, Context};
use hashloom_ethereum::{JointKeys, Srs};
use hashloom_gadgets::halo2_base::{BaseChip, JointCircuit};
use hashloom_gadgets::halo2_kzg::{self, ChipField, Layout};
use hashloom_gadgets::soundness::{self, NotProved};
use hashloom_native::builder::{Builder, Netlist};
use hashloom_native::groestl::{self, Size};
use hashloom_native::instances::*;
use hashloom_native::{Bn254, Convention, Error, Instance, MerkleTree, Sponge, TreeShape};
use rand_core_06::OsRng;

type Base = BaseCircuitBuilder<Fr>;

fn start(layout: Layout) -> (Base, BaseChip) {
    (Base::new(false).use_instance_columns(1), BaseChip::new(layout))
}

fn finish(mut base: Base, chip: &BaseChip) -> JointCircuit {
    base.set_k(chip.smallest_k().unwrap().max(9) as usize);
    base.calculate_params(Some(20));
    chip.finish(base).unwrap()
}

fn holds(circuit: &JointCircuit) -> bool {
    let k = circuit.base().config_params.k as u32;
    MockProver::run(k, circuit, circuit.public()).unwrap().verify().is_ok()
}

fn arbitrary(ctx: &mut Context<Fr>, count: u64) -> Vec<AssignedValue<Fr>> {
    ctx.assign_witnesses((1..=count).map(|n| Fr::DELTA.pow([n])))
}

fn natives(words: &[AssignedValue<Fr>]) -> Vec<Bn254> {
    words.iter().map(|word| word.value().to_native()).collect()
}

#[test]
fn a_user_who_swaps_the_hasher_keeps_their_digests() {
    let (mut base, chip) = start(Layout::Compact);
    base.set_lookup_bits(8);
    let range = base.range_chip();
    let ours = POSEIDON_BN254_T3.with_convention(Convention::Halo2Base).unwrap();
    let mut theirs = PoseidonHasher::<Fr, 3, 2>::new(OptimizedPoseidonSpec::new::<8, 57, 0>());
    // Their hasher takes thousands of cells, which need not be part of the circuit.
    let mut aside = Base::new(true).use_lookup_bits(8);
    let (their_range, aside, ctx) = (aside.range_chip(), aside.main(0), base.main(0));
    theirs.initialize_consts(aside, &their_range.gate);

    let buffer = arbitrary(ctx, 5);
    for count in 0..=buffer.len() {
        let length = ctx.load_witness(Fr::from(count as u64));
        let b = &mut chip.builder(ctx).with_range(&range);
        let fixed = theirs.hash_fix_len_array(aside, &their_range.gate, &buffer[..count]);
        assert_eq!(b.gadget(&ours).hash(&buffer[..count]).unwrap()[0].value(), fixed.value());
        let varying = theirs.hash_var_len_array(aside, &their_range, &buffer, length);
        assert_eq!(
            b.gadget(&ours).hash_prefix(&buffer, &length).unwrap()[0].value(),
            varying.value()
        );
    }
    assert!(holds(&finish(base, &chip)));
}

#[test]
fn each_design_gives_its_native_result_and_is_certified_in_each_layout() {
    let instances = [
        &POSEIDON_BN254_T3,
        &POSEIDON2_BN254_T4,
        &SKYSCRAPER2_BN254_T2,
        &REINFORCED_CONCRETE_BN254_T3,
        &ANEMOI_BN254_T2,
        &MIMC_FEISTEL_BN254_T2,
    ];
    for (instance, &layout) in
        instances.into_iter().flat_map(|it| Layout::ALL.iter().map(move |layout| (it, layout)))
    {
        let (mut base, chip) = start(layout);
        let nodes = arbitrary(base.main(0), 2);
        let parent = chip.builder(base.main(0)).gadget(instance).compress(&nodes).unwrap();
        assert_eq!(natives(&parent), *instance.compress(&natives(&nodes)).unwrap());
        let circuit = finish(base, &chip);
        circuit
            .certify(&nodes, &parent)
            .unwrap_or_else(|error| panic!("{instance:?}, {layout:?}: {error}"));
        let without_an_input = circuit.certify(&nodes[1..], &parent);
        assert!(matches!(
            without_an_input,
            Err(NotProved::Undetermined { .. } | NotProved::Refuted { .. })
        ));
    }
}

/// A whole circuit on the builder, with two hashes, a tree, a range and a comparison.
fn spend<B: Builder<Field = Bn254>>(b: &mut B, amount: u32) -> Result<(), B::Error> {
    let (hash, shape) = (&POSEIDON2_BN254_T3, TreeShape::new(2, 4)?);
    let note = [7, amount].map(Bn254::from);
    let leaves =
        [&[1u32.into()], &Sponge::hash(&SKYSCRAPER2_BN254_T2, b"note", &note)?[..]].concat();
    let opening = MerkleTree::with_shape(hash, shape, leaves)?.open(1)?;

    let note = b.private_words(2, Some(&note))?;
    b.range::<20>(&note[1], "the amount is too large")?;
    let leaf = b.gadget(&SKYSCRAPER2_BN254_T2).sponge_hash(b"note", &note)?;
    let path = b.gadget(hash).private_path(shape, Some(&opening))?;
    let root = b.gadget(hash).merkle_root(&leaf, &path)?;
    let is_less = b.is_less_than(&note[0], &note[1])?;
    b.expose(&[root[0].clone(), is_less.word().clone()])
}

#[test]
fn a_circuit_on_the_builder_runs_in_a_context_and_is_certified() {
    let (netlist, inputs) = Netlist::record(|b| spend(b, 1000)).unwrap();
    let inputs = inputs.unwrap();
    let expected = netlist.run(&mut hashloom_native::builder::Native::new(), &inputs).unwrap();
    for uses_table in [false, true] {
        let run = |amount: Option<u32>| {
            let (mut base, chip) = start(Layout::Compact);
            base.set_lookup_bits(8);
            let (range, mut words) = (base.range_chip(), (Vec::new(), Vec::new()));
            let b = chip.builder(base.main(0));
            let b = &mut if uses_table { b.with_range(&range) } else { b };
            if let Some(amount) = amount {
                spend(b, amount).unwrap();
            } else {
                words.0 = b.private_words(inputs.len(), Some(&inputs)).unwrap();
                words.1 = netlist.run(b, &words.0).unwrap();
            }
            (finish(base, &chip), words)
        };
        let (circuit, _) = run(Some(1000));
        assert_eq!(
            circuit.public(),
            [Vec::from_iter(expected.iter().copied().map(Fr::from_native))]
        );
        assert!(holds(&circuit));
        assert!(holds(&run(Some((1 << 20) - 1)).0) && !holds(&run(Some(1 << 20)).0));
        let (circuit, (inputs, outputs)) = run(None);
        circuit.certify(&inputs, &outputs).unwrap();
    }
}

#[test]
fn groestl_runs_in_a_context() {
    let (mut base, chip) = start(Layout::Wide);
    let message = base.main(0).assign_witnesses(b"abc".map(|byte| Fr::from(u64::from(byte))));
    let digest = chip.builder(base.main(0)).groestl(Size::BITS_256, &message).unwrap();
    let expected = groestl::Hasher::digest(Size::BITS_256, b"abc");
    assert_eq!(
        natives(&digest),
        Vec::from_iter(expected.iter().map(|&it| Bn254::from(u32::from(it))))
    );
    assert!(holds(&finish(base, &chip)));
}

fn permutation(instance: &Instance<Bn254>) -> (Base, BaseChip, [Vec<AssignedValue<Fr>>; 2]) {
    let (mut base, chip) = start(Layout::Compact);
    let inputs = arbitrary(base.main(0), instance.width() as u64);
    let mut outputs = inputs.clone();
    chip.builder(base.main(0)).gadget(instance).permute(&mut outputs).unwrap();
    (base, chip, [inputs, outputs])
}

/// The chip's part stays a true permutation, so only a tie can notice.
#[test]
fn a_value_that_differs_from_the_chips_is_rejected() {
    let (base, chip, _) = permutation(&POSEIDON_BN254_T3);
    assert!(holds(&finish(base, &chip)));
    for forged in 0..6 {
        let (mut base, chip, words) = permutation(&POSEIDON_BN254_T3);
        words.concat()[forged].debug_prank(base.main(0), Fr::ONE);
        assert!(!holds(&finish(base, &chip)), "word {forged}");
    }
}

#[test]
fn each_cell_is_constrained_and_each_tie_is_needed_for_the_certificate() {
    for instance in [&POSEIDON2_BN254_T3, &SKYSCRAPER2_BN254_T2] {
        let (mut base, chip, words) = permutation(instance);
        base.assigned_instances[0] = words.concat();
        let constraints = halo2_kzg::constraints(&finish(base, &chip)).unwrap();
        for &cell in constraints.assigned() {
            let mut forged = constraints.witness().to_vec();
            forged[cell] += Bn254::from(1u32);
            assert!(!constraints.violations(&forged).is_empty(), "{}", constraints.cell_name(cell));
        }

        let (inputs, outputs) = constraints.public().split_at(instance.width());
        soundness::certify(&constraints, inputs, outputs).unwrap();
        let is_copy = |&item: &usize| constraints.item_name(item).unwrap().contains("copy");
        let copies = Vec::from_iter((0..constraints.len()).filter(is_copy));
        assert!(copies.len() >= 5 * instance.width());
        for item in copies {
            let weakened = constraints.without(item).unwrap();
            assert!(
                soundness::certify(&weakened, inputs, outputs).is_err(),
                "{:?}",
                constraints.item_name(item)
            );
        }
    }
}

#[test]
#[should_panic(expected = "virtual cell not assigned")]
fn the_part_of_halo2_base_cannot_be_proved_without_the_chip() {
    let (mut base, ..) = permutation(&POSEIDON_BN254_T3);
    base.set_k(9);
    base.calculate_params(Some(20));
    let _ = MockProver::run(9, &base, vec![Vec::new()]);
}

#[test]
fn the_smallest_k_proves_and_a_smaller_one_is_refused() {
    // With its inputs, a call takes 29 rows, so this has the fewest spare rows.
    let define = |base: &mut Base, chip: &BaseChip| {
        let mut state = arbitrary(base.main(0), 3);
        let b = &mut chip.builder(base.main(0));
        (0..4).try_for_each(|_| b.gadget(&POSEIDON_BN254_T3).permute(&mut state))?;
        Ok(b.expose(&state)?)
    };
    let (mut base, chip) = start(Layout::Compact);
    define(&mut base, &chip).unwrap();
    assert_eq!(chip.smallest_k().unwrap(), 7);
    let error = chip.finish(base.use_k(6)).unwrap_err();
    assert!(matches!(error, halo2_kzg::Error::TooFewRows { k: 6, needed: 7 }));

    let srs = Srs::setup(7, OsRng);
    let keys = JointKeys::new(&srs, Layout::Compact, &define).unwrap();
    keys.calldata(&keys.prove(&define).unwrap()).unwrap();
}

#[test]
fn the_key_does_not_depend_on_which_thread_comes_first() {
    let define = |order: [usize; 2]| {
        move |base: &mut Base, chip: &BaseChip| {
            let nodes = arbitrary(base.main(0), 2);
            base.new_thread(0);
            for thread in order {
                let (ctx, chip) = (&mut base.pool(0).threads[thread], chip.clone());
                let instance = [&POSEIDON_BN254_T3, &ANEMOI_BN254_T2][thread];
                let work = || {
                    let b = &mut chip.builder(ctx);
                    b.gadget(instance).compress(&nodes).and_then(|parent| b.expose(&parent))
                };
                std::thread::scope(|scope| scope.spawn(work).join().unwrap())?;
            }
            Ok(())
        }
    };
    let srs = Srs::setup(7, OsRng);
    let keys = JointKeys::new(&srs, Layout::Compact, &define([0, 1])).unwrap();
    keys.calldata(&keys.prove(&define([1, 0])).unwrap()).unwrap();
}

/// So the benchmark's rows for halo2-base's own hasher are those of a plain circuit.
#[test]
fn a_chip_without_calls_adds_nothing() {
    let (mut base, chip) = start(Layout::Compact);
    let words = arbitrary(base.main(0), 2);
    GateChip::new().mul(base.main(0), words[0], words[1]);
    let circuit = finish(base, &chip);
    let [joint, plain] = &mut [(); 2].map(|()| ConstraintSystem::<Fr>::default());
    JointCircuit::configure_with_params(joint, circuit.params());
    Base::configure_with_params(plain, circuit.base().params());
    assert_eq!(format!("{:?}", joint.pinned()), format!("{:?}", plain.pinned()));
}

#[test]
fn misuse_gives_an_error() {
    let (mut base, chip) = start(Layout::Compact);
    let mut state = arbitrary(base.main(1), 3);
    let error = chip.builder(base.main(1)).gadget(&POSEIDON_BN254_T3).permute(&mut state);
    assert!(error.unwrap_err().to_string().contains("first phase"));
    assert!(chip.builder(base.main(0)).call(&POSEIDON_BN254_T3, &mut state[1..]).is_err());
    let missing = chip.builder(Base::new(true).main(0)).private(None);
    assert_eq!(missing.unwrap_err(), Error::MissingValue);
}
