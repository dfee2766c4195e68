//! The ways in which a prover on Plonky3 may depart from the honest witness.

use hashloom_native::Error;
use p3_field::{PrimeCharacteristicRing, PrimeField64};

use super::builder::{TableBuilder, Wire};
use super::gates::Kind;
use super::layout::Layout;
use super::shape::{Hint, Op};
use super::{Plonky3Field, Table};
use crate::compile::forgery::{ForgeryKind, Omission};

/// Main columns of a row, each with its value.
type Cells<F> = Vec<(usize, <F as Plonky3Field>::Val)>;

/// What a prover changes. All that comes later follows from the changed values.
#[derive(Clone, Debug, Default)]
pub struct Cheat<F: Plonky3Field> {
    /// A constraint that the circuit lacks.
    pub omission: Option<Omission>,
    pub(super) wire: Option<(Wire, F)>,
    /// A row's position in the order, and some of its derived cells.
    pub(super) row: Option<(usize, Cells<F>)>,
}

impl<F: Plonky3Field> Cheat<F> {
    /// An honest prover, for a circuit that may lack a constraint.
    pub fn omitting(omission: Option<Omission>) -> Self {
        Self { omission, wire: None, row: None }
    }

    /// The outputs of the row at `position`, if it is the forged one.
    pub(super) fn outputs(
        &self,
        position: usize,
        kind: &Kind<F>,
        inputs: impl FnOnce() -> Vec<F>,
    ) -> Result<Option<Vec<F>>, Error> {
        let Some((_, cells)) = self.row.as_ref().filter(|row| row.0 == position) else {
            return Ok(None);
        };
        let gate = kind.gate(self.omission)?;
        let mut row = Vec::from_iter(inputs().into_iter().map(F::to_plonky3));
        row.resize(gate.shape.columns, F::Val::ZERO);
        let table = Table::<F>::new(gate.shape.clone()).expect("the honest run was laid out");
        table.fill(&mut row, gate.inputs, cells);
        Ok(Some(gate.outputs.iter().map(|&column| F::from_plonky3(row[column])).collect()))
    }
}

/// One way to cheat.
#[derive(Clone, Debug)]
pub struct Forgery<F: Plonky3Field> {
    /// Its kind.
    pub kind: ForgeryKind,
    /// What it changes.
    pub target: String,
    /// Whether that is inside a call of a permutation.
    pub is_in_call: bool,
    /// The prover that does it.
    pub cheat: Cheat<F>,
}

/// Each change to a hint, to a result or to a derived cell of the honest run `b`.
pub fn forgeries<F: Plonky3Field>(layout: &Layout<F>, b: &TableBuilder<F>) -> Vec<Forgery<F>> {
    let traces = layout.traces(b);
    let (mut all, honest) = (Vec::new(), Cheat::omitting(b.cheat.omission));
    let change_wire = |kind, wire: Wire, value: F| {
        let cheat = Cheat { wire: Some((wire, value)), ..honest.clone() };
        Forgery { kind, target: format!("word {wire}, to {value}"), is_in_call: false, cheat }
    };
    for &wire in &b.hints {
        let value = b.values[wire as usize];
        all.push(change_wire(ForgeryKind::Hint, wire, value + F::ONE));
        all.extend((value != F::ZERO).then(|| change_wire(ForgeryKind::Hint, wire, F::ZERO)));
    }
    let mut rows = vec![0; b.sections.len()];
    for (position, at) in b.order.iter().map(|&at| at as usize).enumerate() {
        let (section, row) = (&b.sections[at], rows[at]);
        rows[at] += 1;
        if let Kind::Arithmetic = section.kind {
            let (wire, is_constant) =
                (section.wires[4 * row + 3], section.coefficients[4 * row + 2] == F::ZERO);
            let kind = if is_constant { ForgeryKind::Constant } else { ForgeryKind::Commitment };
            all.push(change_wire(kind, wire, b.values[wire as usize] + F::ONE));
        }
        let cells = &traces[at].values[row * traces[at].width..][..traces[at].width];
        for (kind, cells) in
            layout.gates[at].shape.ops.iter().flat_map(|op| changes::<F>(op, cells))
        {
            let target = format!("{} row {row}, column {}", section.kind.name(), cells[0].0);
            let cheat = Cheat { row: Some((position, cells)), ..honest.clone() };
            all.push(Forgery {
                kind,
                target,
                is_in_call: matches!(section.kind, Kind::Call(_)),
                cheat,
            });
        }
    }
    all
}

/// The changes to the cell that `op` fills in an honest `row`.
fn changes<F: Plonky3Field>(op: &Op, row: &[F::Val]) -> Vec<(ForgeryKind, Cells<F>)> {
    let raise = |kind, column: usize| (kind, vec![(column, row[column] + F::Val::ONE)]);
    match *op {
        Op::Define(column, _) => vec![raise(ForgeryKind::Commitment, column)],
        Op::Hint(column, Hint::Root(_), _) => vec![raise(ForgeryKind::Root, column)],
        Op::Hint(column, Hint::Image(_), _) => vec![raise(ForgeryKind::Image, column)],
        // It is the last of the eight bytes of a word.
        Op::Hint(column, Hint::Byte(0), _) => {
            let (first, radix) = (column - 7, F::Val::from_u16(256));
            let word =
                row[first..=column].iter().fold(0, |high, it| high << 8 | it.as_canonical_u64());
            let borrowed =
                vec![(column, row[column] + radix), (column - 1, row[column - 1] - F::Val::ONE)];
            let wrapped = word.checked_add(F::MODULUS[0]).map(|wrapped| {
                let bytes = (first..).zip(wrapped.to_be_bytes().map(F::Val::from_u8));
                (ForgeryKind::WrappedDigits, bytes.collect())
            });
            let found = [raise(ForgeryKind::Digit, column), (ForgeryKind::BorrowedDigit, borrowed)];
            found.into_iter().chain(wrapped).collect()
        }
        Op::Hint(column, Hint::Byte(_), _) => vec![raise(ForgeryKind::Digit, column)],
        _ => Vec::new(),
    }
}
