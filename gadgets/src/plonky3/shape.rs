//! What each row of a table must satisfy, as plain data. Verifying keys store it in this form.

use hashloom_native::Field;
use hashloom_native::internal::{DigitMap, Id};
use serde::{Deserialize, Serialize};

/// The highest degree of a constraint, which lets a prover commit with a blowup of 2.
pub const DEGREE: usize = 3;
const MOST_COLUMNS: usize = 1 << 14;
/// Operations and the terms of their sums.
const MOST_TERMS: usize = 1 << 18;
const MOST_MESSAGES: usize = 1 << 12;
const MOST_FIELDS: usize = 1 << 7;

/// The columns, constraints and messages of a table. No constraint reads the next row.
///
/// A prover can fill a trace only if each derived column is written once, from main columns before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The columns that the prover fills.
    pub columns: usize,
    /// The preprocessed columns.
    pub fixed: usize,
    /// Each gives one value, and refers to earlier values by position.
    pub ops: Vec<Op>,
    /// What each row puts on the buses.
    pub messages: Vec<Message>,
}

/// A cell of the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Column {
    /// One that the prover fills.
    Main(usize),
    /// A preprocessed one.
    Fixed(usize),
    /// The public value with the row's number.
    Public,
}

/// One value of a row. Constants are their integers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Op {
    /// A cell that is given.
    Read(Column),
    /// `Σ coefficient·value + constant`.
    Linear(Vec<(u64, Id)>, u64),
    /// A product.
    Mul(Id, Id),
    /// A main column that must equal a value.
    Define(usize, Id),
    /// A main column that the prover fills from a value. Only later constraints tie it down.
    Hint(usize, Hint, Id),
    /// The constraint that two values are equal. It gives no value.
    AssertEqual(Id, Id),
}

/// What an honest prover makes of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hint {
    /// Its root of this degree.
    Root(u64),
    /// Its byte at this place, from the least significant.
    Byte(u8),
    /// The image of its lowest byte.
    Image(ByteMap),
    /// Its inverse, or zero for zero.
    Inverse,
}

/// The S-box of a Bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ByteMap {
    /// Monolith's.
    Chi,
    /// Tip5's.
    Cube,
}

impl ByteMap {
    pub(super) fn apply(self, byte: u8) -> u8 {
        let map = if self == Self::Chi { DigitMap::Chi } else { DigitMap::Cube };
        map.apply(byte.into()) as u8
    }

    /// The bus on which rows look up a byte and its image.
    pub(super) fn bus(self) -> &'static str {
        if self == Self::Chi { "hashloom/chi" } else { "hashloom/cube" }
    }
}

/// The tables of bytes that these shapes look up, in the order of their first use.
pub(super) fn byte_maps<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Vec<ByteMap> {
    let mut maps = Vec::new();
    for op in shapes.into_iter().flat_map(|shape| &shape.ops) {
        if let Op::Hint(_, Hint::Image(map), _) = *op
            && !maps.contains(&map)
        {
            maps.push(map);
        }
    }
    maps
}

/// A tuple that each row adds to a bus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// The bus's name.
    pub bus: String,
    /// The tuple.
    pub fields: Vec<Column>,
    /// How often it counts.
    pub count: Count,
}

/// The multiplicity of a message. On each bus, those of each tuple add up to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Count {
    /// One, as in a lookup.
    Request,
    /// Minus this main column, which holds the number of requests.
    Answer(usize),
    /// This preprocessed column. It holds 1 for a request, and minus their number for the answer.
    Fixed(usize),
}

impl Shape {
    pub(super) fn push(&mut self, op: Op) -> Id {
        self.ops.push(op);
        self.ops.len() - 1
    }

    pub(super) fn new_column(&mut self) -> usize {
        self.columns += 1;
        self.columns - 1
    }

    pub(super) fn new_fixed(&mut self) -> usize {
        self.fixed += 1;
        self.fixed - 1
    }

    pub(super) fn input(&mut self) -> Id {
        let column = self.new_column();
        self.push(Op::Read(Column::Main(column)))
    }

    pub(super) fn define(&mut self, value: Id) -> Id {
        let column = self.new_column();
        self.push(Op::Define(column, value))
    }

    pub(super) fn hint(&mut self, hint: Hint, value: Id) -> Id {
        let column = self.new_column();
        self.push(Op::Hint(column, hint, value))
    }

    pub(super) fn linear<F: Field>(&mut self, terms: &[(F, Id)], constant: F) -> Id {
        let integer = |element: F| element.to_limbs()[0];
        let terms = terms.iter().map(|&(factor, value)| (integer(factor), value));
        self.push(Op::Linear(terms.collect(), integer(constant)))
    }

    /// The main column that holds a value, if one does.
    pub(super) fn column_of(&self, value: Id) -> Option<usize> {
        match self.ops[value] {
            Op::Read(Column::Main(column)) | Op::Define(column, _) | Op::Hint(column, ..) => {
                Some(column)
            }
            _ => None,
        }
    }

    /// The constraints of a row.
    pub fn constraints(&self) -> usize {
        self.ops.iter().filter(|op| matches!(op, Op::Define(..) | Op::AssertEqual(..))).count()
    }

    /// The lookups of a row.
    pub fn lookups(&self) -> usize {
        self.messages.iter().filter(|message| message.count == Count::Request).count()
    }

    fn terms(&self) -> usize {
        let terms = |op: &Op| if let Op::Linear(terms, _) = op { terms.len() } else { 0 };
        self.ops.iter().map(|op| 1 + terms(op)).sum()
    }

    /// About the steps that it takes to set a table up. Plonky3 copies a row for each word of a message,
    /// and a root needs a division of large integers.
    pub fn work(&self) -> usize {
        let roots =
            self.ops.iter().filter(|op| matches!(op, Op::Hint(_, Hint::Root(_), _))).count();
        let words: usize = self.messages.iter().map(|message| 1 + message.fields.len()).sum();
        let copied = self.columns.saturating_add(self.fixed).saturating_mul(16 + words) / 16;
        (self.terms() + 16 * words + 64 * roots).saturating_add(copied)
    }

    /// Whether its rows read the public values.
    pub fn is_public(&self) -> bool {
        self.ops.contains(&Op::Read(Column::Public))
    }

    /// Whether it refers only to what it has, and keeps to the limits of degree and size.
    pub(super) fn is_valid<F: Field>(&self) -> bool {
        let has = |column: Column| match column {
            Column::Main(at) => at < self.columns,
            Column::Fixed(at) => at < self.fixed,
            Column::Public => true,
        };
        let is_whole = |Message { fields, count, .. }: &Message| {
            (1..=MOST_FIELDS).contains(&fields.len())
                && fields.iter().all(|&field| field != Column::Public && has(field))
                && match *count {
                    Count::Request => true,
                    Count::Answer(at) => has(Column::Main(at)),
                    Count::Fixed(at) => has(Column::Fixed(at)),
                }
        };
        let mut degrees = Vec::<Option<usize>>::new();
        let mut is_bounded = |op: &Op| {
            let of = |value: Id| degrees.get(value).copied().flatten();
            let degree = match *op {
                Op::Read(column) => has(column).then_some(1)?,
                Op::Define(at, value) | Op::Hint(at, _, value) => {
                    of(value).and(has(Column::Main(at)).then_some(1))?
                }
                Op::Linear(ref terms, constant) => {
                    let mut integers = terms.iter().map(|term| term.0).chain([constant]);
                    integers.all(|it| it < F::MODULUS[0]).then_some(())?;
                    terms.iter().try_fold(0, |most, term| Some(of(term.1)?.max(most)))?
                }
                Op::Mul(left, right) => of(left)? + of(right)?,
                Op::AssertEqual(left, right) => of(right).and(of(left))?,
            };
            degrees.push((!matches!(op, Op::AssertEqual(..))).then_some(degree));
            (degree <= DEGREE).then_some(())
        };
        (1..=MOST_COLUMNS).contains(&self.columns)
            && self.fixed <= MOST_COLUMNS
            && self.terms() <= MOST_TERMS
            && self.messages.len() <= MOST_MESSAGES
            && self.messages.iter().all(is_whole)
            && self.ops.iter().all(|op| is_bounded(op).is_some())
    }
}
