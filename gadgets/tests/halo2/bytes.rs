//! The chip for canonical bytes, against every forgery that its region is open to.

use std::cell::RefCell;
use std::collections::BTreeSet;

use ff::{Field, PrimeField};
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::dev::MockProver;
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Advice, Circuit, Column, ConstraintSystem, Error, Instance};
use hashloom_gadgets::cheat::{Cheat, Trick};
use hashloom_gadgets::halo2::{BytesChip, BytesConfig, Layout};
use hashloom_native::Pallas;

struct Split<const LAYOUT: usize> {
    word: Fp,
    /// A forger claims whatever bytes the forgery gives, so they are not public.
    is_public: bool,
    cheat: RefCell<Cheat<Pallas>>,
}

impl<const LAYOUT: usize> Circuit<Fp> for Split<LAYOUT> {
    type Config = (BytesConfig<Fp>, Column<Advice>, Column<Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self { cheat: RefCell::default(), ..*self }
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (own, public) = (meta.advice_column(), meta.instance_column());
        meta.enable_equality(own);
        meta.enable_equality(public);
        (BytesChip::configure(meta, Layout::ALL[LAYOUT]), own, public)
    }

    fn synthesize(&self, config: Self::Config, mut at: impl Layouter<Fp>) -> Result<(), Error> {
        let (chip, value) = (BytesChip::construct(config.0), Value::known(self.word));
        chip.load_tables(at.namespace(|| "tables"))?;
        let word =
            at.assign_region(|| "", |mut it| it.assign_advice(|| "", config.1, 0, || value))?;
        chip.cheat().swap(&self.cheat);
        let bytes = chip.to_le_bytes(at.namespace(|| "bytes"), &word)?;
        chip.cheat().swap(&self.cheat);
        let mut public = bytes.iter().enumerate().filter(|_| self.is_public);
        public.try_for_each(|(row, byte)| at.constrain_instance(byte.cell(), config.2, row))
    }
}

fn check<const LAYOUT: usize>() {
    let mut tried = BTreeSet::new();
    // Zero has the digits of p as another split, and p − 1 differs from p in its last digit alone.
    for word in [Fp::ZERO, -Fp::ONE, Fp::TWO_INV] {
        let passes = |is_public, cheat| {
            let circuit = Split::<LAYOUT> { word, is_public, cheat: RefCell::new(cheat) };
            let bytes = word.to_repr().map(|byte| Fp::from(u64::from(byte))).into();
            (
                MockProver::run(9, &circuit, vec![bytes]).unwrap().verify().is_ok(),
                circuit.cheat.take(),
            )
        };
        let (is_complete, seen) = passes(true, Cheat { survey: Some(vec![]), ..Cheat::default() });
        assert!(is_complete, "{word:?}");
        for forgery in seen.survey.unwrap().into_iter().filter(|it| it.trick != Trick::Cell) {
            tried.insert(forgery.trick);
            let cheat = Cheat { forgery: Some(forgery.clone()), ..Cheat::default() };
            assert!(!passes(false, cheat).0, "{word:?}: {forgery:?}");
        }
    }
    use Trick::*;
    assert!(tried.is_superset(&[Input, WrappedDigits, WrappedFlags, BorrowedDigit, Flag].into()));
}

#[test]
fn the_bytes_are_canonical_and_every_forgery_fails() {
    check::<0>();
    check::<1>();
    check::<2>();
}
