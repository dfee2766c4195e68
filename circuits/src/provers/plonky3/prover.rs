//! Laying a netlist out, and sizing it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use hashloom_gadgets::internal::Omission;
use hashloom_gadgets::internal::plonky3::{Cheat, DEGREE, Layout, Shape, TableBuilder};
use hashloom_gadgets::plonky3::{Plonky3Field, Table};
use hashloom_native::builder::{Builder, Netlist};

use super::keys::{Keys, VerifyingKey};
use super::stark::{self, SetUp, Stark, StarkField, expansion, max_k};
use super::view::Traced;
use crate::Error;
use crate::prover::{
    Compiled, Cost, Properties, Prover, Setup, Verifier, View, check_size, malformed_key, timed,
};
use crate::settings::Settings;

/// Plonky3 over one field.
#[derive(Clone)]
pub(crate) struct Plonky3<F: Plonky3Field> {
    layout: &'static str,
    pub(super) is_hiding: bool,
    pub(super) setup: SetUp<F::Val, Table<F>>,
}

impl<F: StarkField> Plonky3<F>
where
    stark::Keys<F::Plain>: Stark<F::Val, Table<F>>,
    stark::Keys<F::Hiding>: Stark<F::Val, Table<F>>,
{
    pub(crate) fn new(layout: &'static str, settings: &Settings) -> Self {
        Self { layout, is_hiding: settings.zero_knowledge, setup: stark::setup::<F, _> }
    }
}

impl<F: Plonky3Field> Prover<F> for Plonky3<F> {
    fn properties(&self) -> Properties {
        Properties {
            backend: "plonky3",
            layout: self.layout,
            zero_knowledge: self.is_hiding,
            insecure_setup: false,
            max_k: max_k(self.is_hiding),
            chains_compressions: false,
            fuses_swaps: false,
        }
    }

    fn compile(
        &self,
        netlist: Netlist<F>,
        omission: Option<Omission>,
    ) -> Result<Box<dyn Compiled<F>>, Error> {
        let (layout, ms) = timed(|| {
            let b = run(&netlist, Cheat::omitting(omission), &vec![F::ZERO; netlist.inputs()])?;
            Layout::new(&b, self.is_hiding)
        });
        Ok(Box::new(Arc::new(Circuit {
            prover: self.clone(),
            netlist,
            omission,
            layout: layout?,
            ms,
        })))
    }

    fn verifier(&self, key: &[u8], outputs: usize) -> Result<Box<dyn Verifier<F>>, Error> {
        Ok(Box::new(VerifyingKey::read(self, key, outputs)?))
    }
}

fn run<F: Plonky3Field>(
    netlist: &Netlist<F>,
    cheat: Cheat<F>,
    inputs: &[F],
) -> Result<TableBuilder<F>, hashloom_native::Error> {
    let mut b = TableBuilder::new(cheat);
    let inputs = b.private_words(inputs.len(), Some(inputs))?;
    let outputs = netlist.run(&mut b, &inputs)?;
    b.expose(&outputs).map(|()| b)
}

pub(super) struct Circuit<F: Plonky3Field> {
    pub(super) prover: Plonky3<F>,
    pub(super) netlist: Netlist<F>,
    pub(super) omission: Option<Omission>,
    pub(super) layout: Layout<F>,
    /// The time that the layout took.
    ms: f64,
}

impl<F: Plonky3Field> Circuit<F> {
    pub(super) fn run(&self, cheat: Cheat<F>, inputs: &[F]) -> Result<TableBuilder<F>, Error> {
        Ok(run(&self.netlist, cheat, inputs)?)
    }

    /// The tallest table has 2^k rows.
    fn k(&self) -> u32 {
        self.layout.heights.iter().map(|height| height.ilog2()).max().unwrap_or(0)
    }

    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.layout.tables.iter().map(Table::shape)
    }
}

/// About the bytes that a row commits to, with its share of the buses and of the quotient.
fn row_bytes<F: Plonky3Field>(shape: &Shape) -> usize {
    (shape.columns + shape.fixed) * F::BYTES + 8 * shape.messages.len() + 128
}

impl<F: Plonky3Field> Compiled<F> for Arc<Circuit<F>> {
    fn rows(&self) -> usize {
        self.layout.rows[self.layout.operations()].iter().sum()
    }

    fn cost(&self) -> Result<Cost, Error> {
        let total = |per_row: fn(&Shape) -> usize| {
            let of = |at: usize| self.layout.rows[at] * per_row(self.layout.tables[at].shape());
            self.layout.operations().map(of).sum()
        };
        Ok(Cost {
            constraints: total(Shape::constraints),
            lookups: total(Shape::lookups),
            cells: 0,
            columns: self.shapes().map(|shape| shape.columns).max().unwrap_or(0),
            degree: DEGREE,
        })
    }

    fn spare_rows(&self, k: u32) -> Result<Option<usize>, Error> {
        Ok((1usize << k).checked_sub(self.rows()).filter(|_| self.k() <= k))
    }

    /// Each table is taken to grow as the tallest does.
    fn check_room(&self, k: u32) -> Result<(), Error> {
        let bytes =
            self.shapes().zip(&self.layout.heights).map(|(it, rows)| rows * row_bytes::<F>(it));
        let (bytes, is_hiding) = (bytes.sum::<usize>() >> self.k(), self.prover.is_hiding);
        check_size(k, max_k(is_hiding), bytes * expansion(is_hiding))
    }

    /// Each column is opened at a random point. Each query opens a row of every table, and some paths.
    fn proof_bytes(&self, k: u32) -> RangeInclusive<usize> {
        let (rows, levels) = (self.shapes().map(row_bytes::<F>).sum::<usize>(), k as usize + 8);
        self.shapes().map(|shape| 16 * shape.columns).sum()
            ..=256 * (2 * rows + 32 * levels * levels)
    }

    fn setup(&self, saved: Option<&[u8]>, _: bool) -> Result<Setup<F>, Error> {
        saved.is_none_or(<[u8]>::is_empty).then_some(()).ok_or_else(malformed_key)?;
        self.check_room(self.k())?;
        let (keys, ms) = timed(|| Keys::new(self.clone()));
        Ok(Setup { keys: Box::new(keys?), rows: self.rows(), k: self.k(), ms: self.ms + ms })
    }

    fn view(&self, inputs: &[F]) -> Result<Box<dyn View<F> + '_>, Error> {
        Ok(Box::new(Traced::new(self, inputs)?))
    }
}
