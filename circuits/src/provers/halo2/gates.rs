//! A `ConstraintSystem` as plain data. Neither Halo2 crate can write one, and each hashes its `Debug`
//! text into the key, so this is read from that text and keeps all that it shows.

use std::collections::{HashMap, HashSet};

use hashloom_gadgets::internal::{Place, Tree};
use hashloom_gadgets::soundness::ReadError;
use hashloom_native::internal::limbs;
use serde::{Deserialize, Serialize};

/// Limits that keep a key from exhausting the stack, the memory or the time of its reader.
const MAX_COLUMNS: u16 = 1024;
const MAX_LOOKUPS: usize = 512;
/// A verifier's time grows with the cube of their number.
const MAX_ROTATIONS: usize = 256;
const MAX_QUERIES: usize = 1 << 13;
const MAX_TERMS: usize = 1 << 20;
const MAX_DEPTH: usize = 1 << 10;

/// A circuit's columns, gates and lookups. It has one instance column, and no selectors.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Gates {
    pub(super) advice: u16,
    pub(super) fixed: u16,
    /// Columns with their rotations, in the order in which a proof opens those of each kind.
    pub(super) queries: Vec<(Column, i32)>,
    /// Little-endian integers.
    pub(super) scalars: Vec<[u8; 32]>,
    pub(super) constraints: Vec<Formula>,
    /// The columns with equality.
    pub(super) permutation: Vec<Column>,
    /// Each input with the fixed column of its table.
    pub(super) lookups: Vec<Vec<(Formula, u16)>>,
    /// The fixed columns for constants.
    pub(super) constants: Vec<u16>,
    pub(super) minimum_degree: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Column {
    Advice(u16),
    Fixed(u16),
    Instance,
}

/// An expression, with each operation after its operands.
pub(super) type Formula = Vec<Term>;

/// The numbers are places among the scalars or the queries.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Term {
    Constant(u32),
    Query(u32),
    Negated,
    Sum,
    Product,
    Scaled(u32),
}

impl Column {
    pub(super) fn of(place: Place) -> Result<Self, ReadError> {
        let index = |index| u16::try_from(index).map_err(|_| unsupported());
        match place {
            Place::Advice(it) => index(it).map(Self::Advice),
            Place::Fixed(it) => index(it).map(Self::Fixed),
            Place::Instance(0) => Ok(Self::Instance),
            _ => Err(unsupported()),
        }
    }
}

impl Gates {
    /// Reads the `Debug` text of a pinned `ConstraintSystem`.
    pub(super) fn parse(system: &Tree) -> Result<Self, ReadError> {
        let list = |key| system.field(key).map(|list| list.children.iter());
        let column = |tree| Column::of(Place::parse(tree)?);
        let mut parser = Parser::default();
        for key in ["advice_queries", "fixed_queries", "instance_queries"] {
            for query in list(key)? {
                let query = (column(query.child(0)?)?, query.child(1)?.child(0)?.number()?);
                parser.queries.insert(query, parser.gates.queries.len() as u32);
                parser.gates.queries.push(query);
            }
        }
        let constraints = list("gates")?.map(|it| parser.formula(it)).collect::<Result<_, _>>()?;
        let mut lookups = Vec::new();
        for lookup in list("lookups")? {
            let inputs = lookup.field("input_expressions")?.children.iter();
            let pairs =
                inputs.zip(&lookup.field("table_expressions")?.children).map(|(input, table)| {
                    Ok::<_, ReadError>((
                        parser.formula(input)?,
                        table.field("column_index")?.number()?,
                    ))
                });
            lookups.push(pairs.collect::<Result<_, _>>()?);
        }
        let permutation = system.field("permutation")?.field("columns")?.children.iter();
        Ok(Self {
            advice: system.field("num_advice_columns")?.number()?,
            fixed: system.field("num_fixed_columns")?.number()?,
            constraints,
            permutation: permutation.map(column).collect::<Result<_, _>>()?,
            lookups,
            constants: list("constants")?
                .map(|it| it.child(0)?.number())
                .collect::<Result<_, _>>()?,
            minimum_degree: list("minimum_degree")?.next().map(Tree::number).transpose()?,
            ..parser.gates
        })
    }

    /// Whether every number in it refers to something, and it is within the limits for 2^`k` rows.
    pub(super) fn is_well_formed(&self, k: u32) -> bool {
        let inputs = || self.lookups.iter().flatten();
        let formulas = || self.constraints.iter().chain(inputs().map(|pair| &pair.0));
        let is_query = |&(column, rotation): &(Column, i32)| {
            let may_rotate = rotation == 0 || !matches!(column, Column::Fixed(_));
            self.has(column) && may_rotate && rotation.unsigned_abs() < 1 << k
        };
        let is_unique = |(place, column)| !self.permutation[..place].contains(column);
        (1..=MAX_COLUMNS).contains(&self.advice)
            && self.fixed <= MAX_COLUMNS
            && self.lookups.len() <= MAX_LOOKUPS
            && [self.queries.len(), self.permutation.len(), self.constants.len()]
                .iter()
                .all(|&length| length <= MAX_QUERIES)
            && HashSet::<i32>::from_iter(self.queries.iter().map(|it| it.1)).len() <= MAX_ROTATIONS
            && self.queries.iter().all(is_query)
            && self.permutation.iter().all(|&column| self.has(column))
            && self.permutation.iter().enumerate().all(is_unique)
            && self.constants.iter().all(|&it| self.permutation.contains(&Column::Fixed(it)))
            && inputs().all(|pair| pair.1 < self.fixed)
            && !self.constraints.is_empty()
            && formulas().map(Vec::len).sum::<usize>() <= MAX_TERMS
            && formulas().all(|formula| self.depth(formula).is_some())
    }

    pub(super) fn has(&self, column: Column) -> bool {
        match column {
            Column::Advice(index) => index < self.advice,
            Column::Fixed(index) => index < self.fixed,
            Column::Instance => true,
        }
    }

    /// The number of commitments in a verifying key.
    pub(super) fn commitments(&self) -> usize {
        usize::from(self.fixed) + self.permutation.len()
    }

    fn depth(&self, formula: &Formula) -> Option<usize> {
        let (scalars, mut stack) = (self.scalars.len() as u32, Vec::new());
        for term in formula {
            let below = match *term {
                Term::Constant(scalar) if scalar < scalars => 0,
                Term::Query(query) if query < self.queries.len() as u32 => 0,
                Term::Scaled(scalar) if scalar < scalars => stack.pop()?,
                Term::Negated => stack.pop()?,
                Term::Sum | Term::Product => usize::max(stack.pop()?, stack.pop()?),
                _ => return None,
            };
            stack.push((below < MAX_DEPTH).then_some(below + 1)?);
        }
        stack.pop().filter(|_| stack.is_empty())
    }
}

#[derive(Default)]
struct Parser<'a> {
    gates: Gates,
    queries: HashMap<(Column, i32), u32>,
    scalars: HashMap<&'a str, u32>,
}

impl<'a> Parser<'a> {
    fn formula(&mut self, tree: &Tree<'a>) -> Result<Formula, ReadError> {
        let mut formula = Vec::new();
        self.push(tree, &mut formula).map(|()| formula)
    }

    fn push(&mut self, tree: &Tree<'a>, formula: &mut Formula) -> Result<(), ReadError> {
        let (operands, term) = match tree.word {
            "Constant" => (0, Term::Constant(self.scalar(tree.child(0)?)?)),
            "Negated" => (1, Term::Negated),
            "Scaled" => (1, Term::Scaled(self.scalar(tree.child(1)?)?)),
            "Sum" => (2, Term::Sum),
            "Product" => (2, Term::Product),
            kind => {
                let column = Column::of(Place::new(kind, tree.field("column_index")?.number()?)?)?;
                let query =
                    self.queries.get(&(column, tree.field("rotation")?.child(0)?.number()?));
                (0, Term::Query(*query.ok_or_else(unsupported)?))
            }
        };
        (0..operands).try_for_each(|index| self.push(tree.child(index)?, formula))?;
        formula.push(term);
        Ok(())
    }

    fn scalar(&mut self, tree: &Tree<'a>) -> Result<u32, ReadError> {
        let (scalars, next) = (&mut self.gates.scalars, self.scalars.len() as u32);
        let place = *self.scalars.entry(tree.word).or_insert(next);
        if place == next {
            let integer = limbs::parse_element(tree.word, "a gate").map_err(|_| unsupported())?;
            scalars.push(limbs::to_le_bytes(&integer));
        }
        Ok(place)
    }
}

pub(super) fn unsupported() -> ReadError {
    ReadError::Unsupported("a circuit that no verifying key can hold".into())
}
