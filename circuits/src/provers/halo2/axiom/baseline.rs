//! The yardstick: a chain of halo2-base's Poseidon, in one advice column as it comes.

use halo2_axiom::circuit::{Layouter, Value};
use halo2_axiom::halo2curves::bn256::Fr;
use halo2_axiom::plonk::{Column, ConstraintSystem, Error, Instance};
use halo2_base::gates::GateChip;
use halo2_base::gates::flex_gate::threads::SinglePhaseCoreManager;
use halo2_base::gates::flex_gate::{FlexGateConfig, FlexGateConfigParams};
use halo2_base::poseidon::hasher::PoseidonHasher;
use halo2_base::poseidon::hasher::spec::OptimizedPoseidonSpec;
use halo2_base::virtual_region::manager::VirtualRegionManager;

pub(super) type Config = FlexGateConfig<Fr>;

/// Its k says only where a second column would start.
pub(super) fn configure(meta: &mut ConstraintSystem<Fr>) -> Config {
    FlexGateConfig::configure(
        meta,
        FlexGateConfigParams { k: 30, num_advice_per_phase: vec![1], num_fixed: 1 },
    )
}

pub(super) fn lay_out(
    config: Config,
    mut layouter: impl Layouter<Fr>,
    (inputs, count): (&[Value<Fr>], usize),
    public: Column<Instance>,
) -> Result<(), Error> {
    let (mut core, gate) =
        (SinglePhaseCoreManager::new(false, Default::default()), GateChip::new());
    let ctx = core.main();
    let mut hasher = PoseidonHasher::<Fr, 3, 2>::new(OptimizedPoseidonSpec::new::<8, 57, 0>());
    hasher.initialize_consts(ctx, &gate);
    let [first, sibling] = [0, 1].map(|index| {
        let mut known = Fr::zero();
        let _ = inputs[index].map(|value| known = value);
        ctx.load_witness(known)
    });
    let end =
        (0..count).fold(first, |node, _| hasher.hash_fix_len_array(ctx, &gate, &[node, sibling]));

    layouter.assign_region(
        || "halo2-base",
        |mut region| {
            core.assign_raw(&(config.basic_gates[0].clone(), config.max_rows), &mut region);
            core.copy_manager.assign_raw(&config.constants, &mut region);
            Ok(())
        },
    )?;
    let copies = core.copy_manager.lock().expect("nothing panicked under this lock");
    layouter.constrain_instance(
        copies.assigned_advices[&end.cell.expect("it has a cell")],
        public,
        0,
    );
    Ok(())
}
