//! The AIRs of one instance, for a user's own prover.

use std::ops::Range;

use hashloom_native::{Error, Instance};
use p3_air::{Air, AirBuilder, BaseAir};
use p3_field::PrimeCharacteristicRing;
use p3_matrix::dense::RowMajorMatrix;

use super::call::{Gate, lacks};
use super::shape::{Column, Count, Message, byte_maps};
use super::{Plonky3Field, Table};

/// An AIR in which each row is one call of a permutation.
///
/// It says nothing of which calls those are. An AIR of your own ties its [`inputs`](Self::inputs) and
/// [`outputs`](Self::outputs) to the rest of your statement.
///
/// ```
/// use hashloom_gadgets::plonky3::{HashAir, Plonky3Field};
/// use hashloom_native::{KoalaBear, instances::POSEIDON2_KOALABEAR_T16 as HASH};
///
/// let air = HashAir::new(&HASH)?;
/// let mut state = [KoalaBear::from(7u32); 16];
/// let trace = air.trace(&state.map(KoalaBear::to_plonky3))?;
/// p3_air::check_constraints(&air, &trace, &[]);
///
/// HASH.permute(&mut state)?;
/// assert_eq!(trace.values[air.outputs()[0]], state[0].to_plonky3());
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct HashAir<F: Plonky3Field> {
    table: Table<F>,
    inputs: usize,
    outputs: Vec<usize>,
}

impl<F: Plonky3Field> HashAir<F> {
    /// The AIR of `instance`.
    ///
    /// # Errors
    /// It refuses an instance with Bars, which needs the lookups of a [`HashBus`], and one that takes
    /// more than 16,384 columns.
    pub fn new(instance: &Instance<F>) -> Result<Self, Error> {
        let gate = Gate::call(instance, None)?;
        match byte_maps([&gate.shape])[..] {
            [] => Self::of(instance, gate),
            _ => Err(lacks(instance, "needs lookups: use `HashBus`")),
        }
    }

    fn of(
        instance: &Instance<F>,
        Gate { shape, inputs, outputs, .. }: Gate,
    ) -> Result<Self, Error> {
        let table = Table::new(shape).ok_or_else(|| lacks(instance, TOO_LARGE))?;
        Ok(Self { table, inputs, outputs })
    }

    /// The columns of the state, and then of the key if the instance has one.
    pub fn inputs(&self) -> Range<usize> {
        0..self.inputs
    }

    /// The columns of the permuted state.
    pub fn outputs(&self) -> &[usize] {
        &self.outputs
    }

    /// One row for each call, whose inputs `states` holds one after the other. Calls on zeros fill it
    /// up to a power of two.
    ///
    /// # Errors
    /// It fails unless `states` holds a whole number of inputs.
    pub fn trace(&self, states: &[F::Val]) -> Result<RowMajorMatrix<F::Val>, Error> {
        let calls = states.len().div_ceil(self.inputs);
        hashloom_native::internal::check_elements("the states", calls * self.inputs, states.len())?;
        let input = |row: usize, column: usize| {
            states.get(row * self.inputs + column).copied().unwrap_or(F::Val::ZERO)
        };
        Ok(self.table.trace((calls.next_power_of_two(), self.inputs), &input))
    }
}

pub(super) const TOO_LARGE: &str = "is too large for one row on Plonky3";

impl<F: Plonky3Field> BaseAir<F::Val> for HashAir<F> {
    fn width(&self) -> usize {
        self.table.width()
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        self.table.main_next_row_columns()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        self.table.max_constraint_degree()
    }
}

impl<F: Plonky3Field, AB: AirBuilder<F = F::Val>> Air<AB> for HashAir<F> {
    fn eval(&self, builder: &mut AB) {
        self.table.constrain(builder);
    }
}

/// The AIRs that answer calls of a permutation on a bus of `p3-batch-stark`.
///
/// Your own AIR makes a call with `push_interaction(bus, words, 1)`, where the words are the inputs
/// and then the permuted state. Prove it in one batch with all of the [`airs`](Self::airs).
///
/// A proof of a batch publishes each table's sum on the buses, so it does not hide the calls, even
/// under hiding commitments. `Backend::Plonky3` masks those sums.
///
/// ```
/// use hashloom_gadgets::plonky3::HashBus;
/// use hashloom_native::instances::MONOLITH_GOLDILOCKS_T12;
/// use p3_goldilocks::Goldilocks;
///
/// let bus = HashBus::new(&MONOLITH_GOLDILOCKS_T12, "monolith")?;
/// let traces = bus.traces(&[Goldilocks::new(7); 3 * 12])?;
/// // One table has the three calls, and the other the S-box of each byte.
/// assert_eq!((bus.airs().len(), traces.len()), (2, 2));
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct HashBus<F: Plonky3Field> {
    calls: HashAir<F>,
    airs: Vec<Table<F>>,
}

impl<F: Plonky3Field> HashBus<F> {
    /// The AIRs of `instance`, for the bus of this name. No other instance may answer on that bus.
    ///
    /// # Errors
    /// It refuses a name that starts with `hashloom/`, an instance that takes more than 16,384
    /// columns, and Bars other than those of Monolith and Tip5 on Goldilocks.
    pub fn new(instance: &Instance<F>, bus: &str) -> Result<Self, Error> {
        if bus.starts_with("hashloom/") {
            let cause = "the buses whose names start with `hashloom/` carry the lookups of Bars";
            return Err(Error::InvalidParameters(cause.into()));
        }
        let mut gate = Gate::call(instance, None)?;
        let fields =
            (0..gate.inputs).chain(gate.outputs.iter().copied()).map(Column::Main).collect();
        let count = Count::Answer(gate.shape.new_column());
        gate.shape.messages.push(Message { bus: bus.into(), fields, count });

        let (maps, calls) = (byte_maps([&gate.shape]), HashAir::of(instance, gate)?);
        let bytes = maps.iter().map(|&map| {
            let (shape, rows) = Table::<F>::bytes(map);
            Table::new(shape).expect("its shape is small").with_fixed(rows)
        });
        let airs = [calls.table.clone()].into_iter().chain(bytes).collect();
        Ok(Self { calls, airs })
    }

    /// The table of calls, and then any tables that it looks up.
    pub fn airs(&self) -> &[Table<F>] {
        &self.airs
    }

    /// A trace for each AIR. It answers each call in `states` once, and pads as
    /// [`HashAir::trace`] does.
    ///
    /// # Errors
    /// It fails unless `states` holds a whole number of inputs.
    pub fn traces(&self, states: &[F::Val]) -> Result<Vec<RowMajorMatrix<F::Val>>, Error> {
        let mut calls = self.calls.trace(states)?;
        let width = calls.width;
        let rows = calls.values.chunks_mut(width).take(states.len() / self.calls.inputs);
        rows.for_each(|row| row[width - 1] = F::Val::ONE);
        let counts = |bytes: &Table<F>| bytes.counts([(&self.calls.table, &calls)]);
        let bytes = Vec::from_iter(self.airs[1..].iter().map(counts));
        Ok([calls].into_iter().chain(bytes).collect())
    }
}
