//! Circuits over fields so small that all their witnesses can be listed.

use std::collections::{HashMap, HashSet};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use hashloom_gadgets::soundness::Constraints;
use hashloom_gadgets::soundness::internal::{Check, Element, Graph, Parts, Row};

/// The integers mod `P`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tiny<const P: u32>(u32);

impl<const P: u32> From<u32> for Tiny<P> {
    fn from(integer: u32) -> Self {
        Self(integer % P)
    }
}

impl<const P: u32> Neg for Tiny<P> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::from(P - self.0)
    }
}

impl<const P: u32> Element for Tiny<P> {
    const P: [u64; 4] = [P as u64, 0, 0, 0];
    const NIL: Self = Self(0);
    const UNIT: Self = Self(1);

    fn limbs(self) -> [u64; 4] {
        [self.0.into(), 0, 0, 0]
    }

    fn inverse(self) -> Option<Self> {
        (0..P).map(Self).find(|&it| it * self == Self(1))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Polynomial {
    Constant(i32),
    Cell(usize),
    Sum(Box<[Polynomial; 2]>),
    Product(Box<[Polynomial; 2]>),
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $element:expr, $polynomial:expr) => {
        impl<const P: u32> $trait for Tiny<P> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self::from($element)
            }
        }

        impl $trait for Polynomial {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self, other);
                $polynomial
            }
        }
    };
}

operator!(Add, add, |a, b| a + b, Self::Sum([a, b].into()));
operator!(Mul, mul, |a, b| a * b, Self::Product([a, b].into()));
operator!(Sub, sub, |a, b| a + P - b, a + Self::Constant(-1) * b);

impl Polynomial {
    /// `None` if it has a cell beyond `cells`.
    fn value(&self, cells: &[i32], p: i32) -> Option<i32> {
        Some(match self {
            Self::Constant(value) => value.rem_euclid(p),
            Self::Cell(cell) => *cells.get(*cell)?,
            Self::Sum(it) => (it[0].value(cells, p)? + it[1].value(cells, p)?) % p,
            Self::Product(it) => it[0].value(cells, p)? * it[1].value(cells, p)? % p,
        })
    }

    fn node<const P: u32>(&self, graph: &mut Graph<Tiny<P>>) -> usize {
        match self {
            Self::Constant(value) => graph.constant(Tiny(value.rem_euclid(P as i32) as u32)),
            Self::Cell(cell) => graph.query(*cell),
            Self::Sum(it) | Self::Product(it) => {
                let (a, b) = (it[0].node(graph), it[1].node(graph));
                if matches!(self, Self::Sum(_)) { graph.sum(a, b) } else { graph.product(a, b) }
            }
        }
    }

    pub(crate) fn constants(&mut self) -> Vec<&mut i32> {
        match self {
            Self::Constant(value) => vec![value],
            Self::Cell(_) => Vec::new(),
            Self::Sum(it) | Self::Product(it) => it.iter_mut().flat_map(Self::constants).collect(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Circuit {
    pub(crate) cells: usize,
    pub(crate) inputs: Vec<usize>,
    pub(crate) zeros: Vec<Polynomial>,
    /// Pairs of cells that are looked up in the table.
    pub(crate) lookups: Vec<[usize; 2]>,
    pub(crate) table: Vec<[i32; 2]>,
}

impl Circuit {
    /// The circuit as the certifier takes it, which cells its inputs do determine, and whether each
    /// cell has one value or all values at each input. `None` if it has no witness.
    pub(crate) fn solve<const P: u32>(&self) -> Option<(Constraints<Tiny<P>>, Vec<bool>, bool)> {
        let witnesses = self.witnesses(P as i32);
        let mut values = HashMap::new();
        for witness in &witnesses {
            let inputs: Vec<_> = self.inputs.iter().map(|&cell| witness[cell]).collect();
            let sets = values.entry(inputs).or_insert_with(|| vec![0u32; self.cells]);
            sets.iter_mut().zip(witness).for_each(|(set, value)| *set |= 1 << value);
        }
        let counts = |cell: usize| values.values().map(move |sets| sets[cell].count_ones());
        let is_determined = (0..self.cells).map(|cell| counts(cell).all(|it| it == 1)).collect();
        let has_no_choice = (0..self.cells).flat_map(counts).all(|it| it == 1 || it == P);
        Some((self.constraints(witnesses.first()?), is_determined, has_no_choice))
    }

    /// Whether these values are a witness.
    pub(crate) fn holds_for<const P: u32>(&self, cells: &[Tiny<P>]) -> bool {
        self.can_hold(&Vec::from_iter(cells.iter().map(|it| it.0 as i32)), P as i32)
    }

    /// Whether the first cells of a witness can have these values.
    fn can_hold(&self, cells: &[i32], p: i32) -> bool {
        let is_in_table = |&[a, b]: &[usize; 2]| {
            a.max(b) >= cells.len() || self.table.contains(&[cells[a], cells[b]])
        };
        self.zeros.iter().all(|it| it.value(cells, p).unwrap_or(0) == 0)
            && self.lookups.iter().all(is_in_table)
    }

    fn witnesses(&self, p: i32) -> Vec<Vec<i32>> {
        (0..self.cells).fold(vec![Vec::new()], |starts, _| {
            let longer =
                starts.iter().flat_map(|start| (0..p).map(move |it| [start, &[it][..]].concat()));
            longer.filter(|cells| self.can_hold(cells, p)).collect()
        })
    }

    fn constraints<const P: u32>(&self, witness: &[i32]) -> Constraints<Tiny<P>> {
        let lift = |values: &[i32]| Vec::from_iter(values.iter().map(|&it| Tiny(it as u32)));
        let mut graph = Graph::default();
        let mut checks: Vec<_> =
            self.zeros.iter().map(|it| Check::zero("", 0, it.node(&mut graph))).collect();
        for cells in &self.lookups {
            let nodes = cells.map(|cell| graph.query(cell)).into();
            checks.push(Check { name: "".into(), index: 0, nodes, table: Some(0) });
        }
        let row = Row {
            number: 0,
            gate: Arc::new(graph.finish(checks)),
            cells: (0..self.cells).collect(),
        };
        let table: HashSet<_> = self.table.iter().map(|row| lift(row)).collect();
        Parts {
            rows: vec![row],
            tables: vec![table.into()],
            witness: lift(witness),
            assigned: (0..self.cells).collect(),
            ..Parts::default()
        }
        .into()
    }
}
