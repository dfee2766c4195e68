//! The yardstick: a chain of halo2_gadgets' Poseidon, on Pasta.

use std::array::from_fn;

use halo2_gadgets::poseidon::primitives::{self, ConstantLength, P128Pow5T3};
use halo2_gadgets::poseidon::{Hash, Pow5Chip, Pow5Config};
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::dev::CircuitGates;
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{self, Advice, Circuit, Column, ConstraintSystem, Instance};
use hashloom_gadgets::halo2::{ChipField, Usage};

use super::plonkish::bench::{Chain, measure};
use crate::harness::{Measurement, Runs, Size};
use crate::{Error, sample};

/// Proves and verifies a chain of two-to-one calls of `Pow5Chip`.
pub(crate) fn baseline(size: Option<Size>, runs: Runs) -> Result<Measurement, Error> {
    let inputs = sample::elements(&mut sample::seeded(), 2);
    measure(&Inputs(from_fn(|i| Fp::from_native(inputs[i]))), "compress", "pow5", size, runs, None)
}

struct Inputs([Fp; 2]);

impl Chain<Fp> for Inputs {
    type Circuit = Pow5Chain;

    fn circuit(&self, count: usize) -> Pow5Chain {
        Pow5Chain { inputs: self.0.map(Value::known), count }
    }

    fn public(&self, count: usize) -> Result<Vec<Fp>, Error> {
        let hash = |node, _| {
            primitives::Hash::<_, P128Pow5T3, ConstantLength<2>, 3, 2>::init()
                .hash([node, self.0[1]])
        };
        Ok(vec![(0..count).fold(self.0[0], hash)])
    }

    /// Each time that a selector is on, so are the constraints that Halo2 lists under it.
    /// Nothing reports the baseline's cells.
    fn tally(&self, _: &Pow5Chain, usage: &Usage) -> [usize; 3] {
        let listing = CircuitGates::collect::<Fp, Pow5Chain>().to_string();
        let (mut fresh, mut constraints) = (ConstraintSystem::<Fp>::default(), 0);
        for index in 0..listing.lines().count() {
            let selector = fresh.selector();
            let uses = usage.selectors.iter().filter(|&&used| used == selector).count();
            constraints += uses * listing.matches(&format!("S{index} * ")).count();
        }
        [constraints, 0, 0]
    }
}

struct Pow5Chain {
    inputs: [Value<Fp>; 2],
    count: usize,
}

impl Circuit<Fp> for Pow5Chain {
    type Config = (Pow5Config<Fp, 3, 2>, [Column<Advice>; 3], Column<Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self { inputs: [Value::unknown(); 2], count: self.count }
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (state, partial_sbox) = (from_fn(|_| meta.advice_column()), meta.advice_column());
        let [first, second]: [[_; 3]; 2] = from_fn(|_| from_fn(|_| meta.fixed_column()));
        let public = meta.instance_column();
        meta.enable_equality(public);
        meta.enable_constant(second[0]);
        (Pow5Chip::configure::<P128Pow5T3>(meta, state, partial_sbox, first, second), state, public)
    }

    fn synthesize(
        &self,
        (config, state, public): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let (mut node, sibling) = layouter.assign_region(
            || "inputs",
            |mut region| {
                let mut assign =
                    |i: usize| region.assign_advice(|| "input", state[i], 0, || self.inputs[i]);
                Ok((assign(0)?, assign(1)?))
            },
        )?;
        for _ in 0..self.count {
            let chip = Pow5Chip::construct(config.clone());
            let hasher = Hash::<_, _, P128Pow5T3, ConstantLength<2>, 3, 2>::init(
                chip,
                layouter.namespace(|| "init"),
            )?;
            node = hasher.hash(layouter.namespace(|| "hash"), [node, sibling.clone()])?;
        }
        layouter.constrain_instance(node.cell(), public, 0)
    }
}
