//! A shape as an AIR, and its trace.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_field::{Dup, FieldArray, PrimeCharacteristicRing, PrimeField64};
use p3_lookup::InteractionBuilder;
use p3_matrix::dense::RowMajorMatrix;
use p3_maybe_rayon::prelude::*;

use super::Plonky3Field;
use super::shape::{ByteMap, Column, Count, DEGREE, Message, Shape};
use super::tape::Tape;

/// How many rows share one pass over the tape.
const LANES: usize = 32;

/// One of the AIRs of a [`HashBus`](super::HashBus). Its constraints read only the current row.
#[derive(Clone)]
pub struct Table<F: Plonky3Field> {
    shape: Arc<Shape>,
    tape: Arc<Tape<F>>,
    fixed: Option<Arc<RowMajorMatrix<F::Val>>>,
    /// One periodic column with a value for each row, if the shape reads the public values.
    public: Vec<Vec<F::Val>>,
}

impl<F: Plonky3Field> Table<F> {
    /// The table, unless the shape is malformed or too large.
    #[doc(hidden)]
    pub fn new(shape: Shape) -> Option<Self> {
        let tape = Tape::of(&shape)?;
        Some(Self { shape: shape.into(), tape: tape.into(), fixed: None, public: Vec::new() })
    }

    /// Each byte with its image, and a main column for how often rows look it up.
    pub(super) fn bytes(map: ByteMap) -> (Shape, Vec<F::Val>) {
        let (bus, fields) = (map.bus().into(), vec![Column::Fixed(0), Column::Fixed(1)]);
        let messages = vec![Message { bus, fields, count: Count::Answer(0) }];
        let rows = (0..=u8::MAX).flat_map(|byte| [byte, map.apply(byte)].map(F::Val::from_u8));
        (Shape { columns: 1, fixed: 2, ops: Vec::new(), messages }, rows.collect())
    }

    /// The same, with the values of its preprocessed columns, which a verifier does not need.
    pub(super) fn with_fixed(self, values: Vec<F::Val>) -> Self {
        Self { fixed: Some(RowMajorMatrix::new(values, self.shape.fixed).into()), ..self }
    }

    /// The same for a proof with these public values, if it has room for them in `height` rows.
    #[doc(hidden)]
    #[must_use]
    pub fn with_public(&self, values: &[F], height: usize) -> Self {
        let column = || {
            let values = values.iter().map(|value| value.to_plonky3());
            values.chain(std::iter::repeat(F::Val::ZERO)).take(height).collect()
        };
        Self { public: Vec::from_iter(self.shape.is_public().then(column)), ..self.clone() }
    }

    /// What the transcript must take in, since it does not take in periodic columns.
    #[doc(hidden)]
    pub fn public_values(&self) -> Vec<F::Val> {
        self.public.concat()
    }

    #[doc(hidden)]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// A trace whose rows start with `inputs` columns that `input` gives by row and column.
    pub(super) fn trace(
        &self,
        (height, inputs): (usize, usize),
        input: &(dyn Fn(usize, usize) -> F::Val + Sync),
    ) -> RowMajorMatrix<F::Val> {
        let (width, fills) = (self.shape.columns, self.tape.fills_columns());
        let mut values = F::Val::zero_vec(height * width);
        values.par_chunks_mut(LANES * width).enumerate().for_each(|(chunk, rows)| {
            for (row, cells) in (chunk * LANES..).zip(rows.chunks_mut(width)) {
                (0..inputs).for_each(|column| cells[column] = input(row, column));
            }
            if fills {
                self.fill(rows, inputs, &[]);
            }
        });
        RowMajorMatrix::new(values, width)
    }

    /// Derives the rest of some rows from their first `inputs` columns. A `forged` column gets that
    /// value, and all after it follows from there.
    pub(super) fn fill(&self, rows: &mut [F::Val], inputs: usize, forged: &[(usize, F::Val)]) {
        let width = self.shape.columns;
        let mut registers = vec![FieldArray::<F::Val, LANES>::ZERO; self.tape.registers];
        for (lane, row) in rows.chunks(width).enumerate() {
            registers.iter_mut().zip(&row[..inputs]).for_each(|(all, &cell)| all.0[lane] = cell);
        }
        self.tape.run(&mut registers, |registers, column, value, hint| {
            registers[column] = match (forged.iter().find(|it| it.0 == column), hint) {
                (Some(forged), _) => forged.1.into(),
                (None, Some(hint)) => hint.apply(registers[value].0).into(),
                (None, None) => registers[value],
            };
        });
        for (lane, row) in rows.chunks_mut(width).enumerate() {
            row.iter_mut().zip(&registers).for_each(|(cell, all)| *cell = all.0[lane]);
        }
    }

    /// The trace of this table of bytes: how often the rows of `others` look up each.
    pub(super) fn counts<'a>(
        &self,
        others: impl IntoIterator<Item = (&'a Self, &'a RowMajorMatrix<F::Val>)>,
    ) -> RowMajorMatrix<F::Val> {
        let (bus, mut counts) = (&self.shape.messages[0].bus, [0; 256]);
        for (table, trace) in others {
            let requests = table.shape.messages.iter().filter(|message| message.bus == *bus);
            let columns = Vec::from_iter(requests.filter_map(|message| match message.fields[0] {
                Column::Main(column) => Some(column),
                _ => None,
            }));
            for row in trace.values.chunks(trace.width).filter(|_| !columns.is_empty()) {
                columns
                    .iter()
                    .for_each(|&at| counts[row[at].as_canonical_u64() as usize % 256] += 1);
            }
        }
        let mut trace =
            RowMajorMatrix::new(F::Val::zero_vec(256 * self.shape.columns), self.shape.columns);
        trace.rows_mut().zip(counts).for_each(|(row, count)| row[0] = F::Val::from_u32(count));
        trace
    }

    /// The constraints alone, without the messages.
    pub(super) fn constrain<AB: AirBuilder<F = F::Val>>(&self, builder: &mut AB) {
        let mut registers: Vec<AB::Expr> = Vec::with_capacity(self.tape.registers);
        registers.extend(builder.main().current_slice().iter().map(|&cell| cell.into()));
        if self.shape.fixed > 0 {
            registers
                .extend(builder.preprocessed().current_slice().iter().map(|&cell| cell.into()));
        }
        assert_eq!(
            registers.len(),
            self.shape.columns + self.shape.fixed,
            "a row has another width"
        );
        registers.extend(builder.periodic_values().first().map(|&cell| cell.into()));
        registers.resize(self.tape.registers, AB::Expr::ZERO);
        self.tape.run(&mut registers, |_, _, _, _| ());
        for &[left, right] in &self.tape.equal {
            builder.assert_eq(registers[left].dup(), registers[right].dup());
        }
    }
}

impl<F: Plonky3Field> BaseAir<F::Val> for Table<F> {
    fn width(&self) -> usize {
        self.shape.columns
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F::Val>> {
        self.fixed.as_deref().cloned()
    }

    fn preprocessed_width(&self) -> usize {
        self.shape.fixed
    }

    fn num_periodic_columns(&self) -> usize {
        self.public.len()
    }

    fn periodic_columns(&self) -> Cow<'_, [Vec<F::Val>]> {
        Cow::Borrowed(&self.public)
    }

    fn num_public_values(&self) -> usize {
        self.public.iter().map(Vec::len).sum()
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        Vec::new()
    }

    fn preprocessed_next_row_columns(&self) -> Vec<usize> {
        Vec::new()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        Some(DEGREE)
    }
}

impl<F: Plonky3Field, AB: InteractionBuilder<F = F::Val>> Air<AB> for Table<F> {
    fn eval(&self, builder: &mut AB) {
        self.constrain(builder);
        let (main, fixed) = (builder.main(), builder.preprocessed().clone());
        let cell = |column: &Column| match *column {
            Column::Main(at) => main.current_slice()[at],
            Column::Fixed(at) => fixed.current_slice()[at],
            Column::Public => unreachable!("a valid shape has it in no message"),
        };
        for Message { bus, fields, count } in &self.shape.messages {
            let count = match *count {
                Count::Request => 1.into(),
                Count::Answer(at) => p3_lookup::Count::provided(-cell(&Column::Main(at)).into()),
                Count::Fixed(at) => p3_lookup::Count::bounded(cell(&Column::Fixed(at)).into(), 1),
            };
            builder.push_interaction(bus, fields.iter().map(cell), count);
        }
    }
}

impl<F: Plonky3Field> fmt::Debug for Table<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Table").field("columns", &self.shape.columns).finish_non_exhaustive()
    }
}
