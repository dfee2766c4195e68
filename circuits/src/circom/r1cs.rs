//! Reading an `.r1cs` file.
//!
//! | Section | Data |
//! |---|---|
//! | 1 | The field, and the numbers of wires, outputs, public and private inputs, labels and constraints |
//! | 2 | For each constraint a·b = c, the terms of a, b and c, each list after its length |
//! | 3 | The label of each wire |
//!
//! A label numbers a signal of the source: the constant 1, the outputs, the public inputs, the
//! private inputs and then the rest. A signal that circom has optimised away has no wire.

use std::ops::Range;
use std::sync::Arc;

use hashloom_gadgets::soundness::internal::{Check, Gate, Node, Row};
use hashloom_native::Field;

use super::wtns::{element, modulus};
use crate::Error;
use crate::io::iden3::Reader;
use crate::io::memory;

/// The most constraints that a circuit may have.
pub const MAX_CONSTRAINTS: usize = 1 << 21;
/// The most wires that it may have.
pub const MAX_WIRES: usize = 1 << 21;
/// The most terms that its constraints may have in all.
pub const MAX_TERMS: usize = 1 << 24;
/// The most bytes that any of its files may have.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// About how much memory the certifier takes for a constraint or a wire, and for a term.
const BYTES_PER_ROW: usize = 1500;
const BYTES_PER_TERM: usize = 400;

/// An `.r1cs` file whose header and labels have been checked.
pub struct R1cs<'a> {
    modulus: &'a [u8],
    rows: Reader<'a>,
    constraints: usize,
    pub(super) labels: Vec<u64>,
    /// The labels of the outputs and of the inputs.
    pub(super) outputs: Range<u64>,
    pub(super) inputs: Range<u64>,
    /// How many wires are public, after that of the constant.
    pub(super) public: usize,
}

fn damaged() -> Error {
    Error::BadInput("the .r1cs is damaged or cut short".into())
}

impl<'a> R1cs<'a> {
    /// Fails if the file is damaged, has custom gates, or is beyond a limit.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        if !bytes.starts_with(b"r1cs") {
            return Err(Error::BadInput("the circuit is no .r1cs file".into()));
        }
        let ([mut header, rows, mut map], has_others) =
            Reader(bytes).sections_in(1).ok_or_else(damaged)?;
        if has_others {
            return Err(Error::BadInput(
                "the .r1cs has custom gates or other sections that the certifier cannot read"
                    .into(),
            ));
        }
        let mut read = || {
            let modulus = header.u32().and_then(|size| header.bytes(size))?;
            let counts = [header.u32()?, header.u32()?, header.u32()?, header.u32()?];
            let constraints = header.u64().and_then(|_| header.u32())?;
            header.0.is_empty().then_some((modulus, counts, constraints))
        };
        let (modulus, [wires, outputs, public, private], constraints) =
            read().ok_or_else(damaged)?;
        let terms =
            rows.0.len().saturating_sub(constraints.saturating_mul(12)) / (4 + modulus.len());
        for (what, found, limit) in [
            ("constraints", constraints, MAX_CONSTRAINTS),
            ("wires", wires, MAX_WIRES),
            ("terms", terms, MAX_TERMS),
        ] {
            if found > limit {
                let cause = format!("the circuit has {found} {what}, and the limit is {limit}");
                return Err(Error::BadInput(cause));
            }
        }
        let bytes = (constraints + wires) as f64 * BYTES_PER_ROW as f64;
        memory::check("the circuit", bytes + terms as f64 * BYTES_PER_TERM as f64)?;

        // A verifier takes the first wires for the public values, so their labels must agree.
        (map.0.len() == 8 * wires).then_some(()).ok_or_else(damaged)?;
        let labels = Vec::from_iter(std::iter::from_fn(|| map.u64()));
        let [outputs, public, private] = [outputs, public, private].map(|it| it as u64);
        let mut sorted = labels.clone();
        sorted.sort_unstable();
        let is_sound = outputs + public < wires as u64
            && (0..=outputs + public).zip(&labels).all(|(meant, &label)| label == meant)
            && sorted.windows(2).all(|pair| pair[0] < pair[1]);
        is_sound.then_some(()).ok_or_else(damaged)?;
        let (inputs, public) =
            (1 + outputs..1 + outputs + public + private, (outputs + public) as usize);
        Ok(Self { modulus, rows, constraints, labels, outputs: 1..1 + outputs, inputs, public })
    }

    /// Whether its prime is that of `F`.
    pub fn is_over<F: Field>(&self) -> bool {
        self.modulus == modulus::<F>()
    }

    pub(super) fn rows<F: Field>(&self) -> Result<Vec<Row<F>>, Error> {
        if !self.is_over::<F>() {
            return Err(Error::BadInput(format!("the .r1cs is not over {}", F::NAME)));
        }
        let (mut reader, name) = (self.rows, Arc::from("constraint"));
        let mut next = |number| {
            let sums = [self.sum(&mut reader)?, self.sum(&mut reader)?, self.sum(&mut reader)?];
            Some(row(number, sums, &name))
        };
        let rows: Option<Vec<_>> = (0..self.constraints).map(&mut next).collect();
        rows.filter(|_| reader.0.is_empty()).ok_or_else(damaged)
    }

    fn sum<F: Field>(&self, reader: &mut Reader<'_>) -> Option<Vec<(usize, F)>> {
        let count = reader.u32()?;
        let mut term =
            || Some((reader.u32().filter(|&it| it < self.labels.len())?, element(reader)?));
        (0..count).map(|_| term()).collect()
    }
}

/// a·b − c = 0. Sums are added in pairs, since the certifier writes out each partial sum.
fn row<F: Field>(number: usize, [a, b, c]: [Vec<(usize, F)>; 3], name: &Arc<str>) -> Row<F> {
    let (mut nodes, mut cells) = (Vec::new(), Vec::new());
    let mut push = |node| {
        nodes.push(node);
        nodes.len() - 1
    };
    let [a, b, c] = [(a, F::ONE), (b, F::ONE), (c, -F::ONE)].map(|(terms, sign)| {
        let mut level = Vec::new();
        for (cell, factor) in terms {
            let query = push(Node::Query(cells.len()));
            cells.push(cell);
            let factor =
                Some(factor * sign).filter(|&it| it != F::ONE).map(|it| push(Node::Constant(it)));
            level.push(factor.map_or(query, |it| push(Node::Product(it, query))));
        }
        while level.len() > 1 {
            let add =
                |pair: &[usize]| if let [a, b] = *pair { push(Node::Sum(a, b)) } else { pair[0] };
            level = level.chunks(2).map(add).collect();
        }
        level.pop().unwrap_or_else(|| push(Node::Constant(F::ZERO)))
    });
    let product = push(Node::Product(a, b));
    let check = Check {
        name: name.clone(),
        index: 0,
        nodes: vec![push(Node::Sum(product, c))],
        table: None,
    };
    nodes.shrink_to_fit();
    Row { number, gate: Arc::new(Gate { nodes, checks: vec![check] }), cells }
}
