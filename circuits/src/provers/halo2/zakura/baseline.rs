//! The yardstick: a chain of halo2_gadgets' Poseidon, from its fork for this prover.

use std::array::from_fn;

use halo2_zakura::circuit::{Layouter, Value};
use halo2_zakura::pasta::Fp;
use halo2_zakura::plonk::{Advice, Column, ConstraintSystem, Error, Instance};
use halo2_zakura_gadgets::poseidon::primitives::{ConstantLength, P128Pow5T3};
use halo2_zakura_gadgets::poseidon::{Hash, Pow5Chip, Pow5Config};

pub(super) type Config = (Pow5Config<Fp, 3, 2>, [Column<Advice>; 3]);

pub(super) fn configure(meta: &mut ConstraintSystem<Fp>) -> Config {
    let (state, partial_sbox) = (from_fn(|_| meta.advice_column()), meta.advice_column());
    let [first, second]: [[_; 3]; 2] = from_fn(|_| from_fn(|_| meta.fixed_column()));
    meta.enable_constant(second[0]);
    (Pow5Chip::configure::<P128Pow5T3>(meta, state, partial_sbox, first, second), state)
}

pub(super) fn lay_out(
    (config, state): Config,
    mut layouter: impl Layouter<Fp>,
    (inputs, count): (&[Value<Fp>], usize),
    public: Column<Instance>,
) -> Result<(), Error> {
    let (mut node, sibling) = layouter.assign_region(
        || "witness",
        |mut region| {
            let mut assign = |i: usize| region.assign_advice(|| "input", state[i], 0, || inputs[i]);
            Ok((assign(0)?, assign(1)?))
        },
    )?;
    for _ in 0..count {
        let chip = Pow5Chip::construct(config.clone());
        let hasher = Hash::<_, _, P128Pow5T3, ConstantLength<2>, 3, 2>::init(
            chip,
            layouter.namespace(|| "init"),
        )?;
        node = hasher.hash(layouter.namespace(|| "hash"), [node, sibling.clone()])?;
    }
    layouter.constrain_instance(node.cell(), public, 0)
}
