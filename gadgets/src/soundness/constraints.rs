//! A circuit's constraints with one witness, whatever its proof system.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::element::Element;
use super::gate::{Check, Gate};

/// One use of a gate.
#[derive(Clone, Debug)]
pub struct Row<F> {
    /// The row's number in the prover's circuit.
    pub number: usize,
    /// What it checks.
    pub gate: Arc<Gate<F>>,
    /// The cell of each of the gate's queries.
    pub cells: Vec<usize>,
}

/// What a reader finds.
#[derive(Clone, Default)]
pub struct Parts<F> {
    /// The rows that check something.
    pub rows: Vec<Row<F>>,
    /// The rows of each lookup table.
    pub tables: Vec<Arc<HashSet<Vec<F>>>>,
    /// Pairs of cells that must be equal.
    pub copies: Vec<[usize; 2]>,
    /// The cells whose values belong to the circuit, so that no prover can change them.
    pub fixed: Vec<usize>,
    /// The value of each cell.
    pub witness: Vec<F>,
    /// The cells that the prover fills.
    pub assigned: Vec<usize>,
    /// The cells of the public values.
    pub public: Vec<usize>,
    /// How many cells a row has. They are numbered row by row.
    pub columns: usize,
    /// Named sets of cells. Namespaces come before a name, each with a slash.
    pub regions: Vec<(String, Vec<usize>)>,
    /// How many of the columns are Halo2's advice columns.
    pub advice_columns: usize,
    /// Halo2's columns for constants, which a second synthesis needs.
    pub constant_columns: Vec<usize>,
    /// Whether Halo2's circuit for keys holds the witness too, which may then have shaped both.
    pub keeps_witness: bool,
    /// Whether a row that was left out also checks these cells, so that no second witness can be judged.
    pub is_partial: bool,
}

/// It hides the values, which may be private.
impl<F> fmt::Debug for Parts<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Parts").field("cells", &self.witness.len()).finish_non_exhaustive()
    }
}

/// The gates, lookups and copy constraints of a circuit as its prover holds them, with one witness.
///
/// A cell is an index into the [`witness`](Self::witness). An item is a constraint, a lookup or a
/// copy, and has a number below [`len`](Self::len).
#[derive(Clone)]
pub struct Constraints<F> {
    pub(crate) parts: Parts<F>,
    index: OnceLock<Index>,
}

/// What makes it quick to look at a few cells.
#[derive(Clone)]
struct Index {
    /// Sorted pairs of a cell and a row that reads it.
    readers: Vec<(usize, usize)>,
    /// Sorted pairs of a cell and a copy constraint on it.
    copies: Vec<(usize, usize)>,
    /// The rows and the copy constraints that the witness itself breaks.
    broken: [Vec<usize>; 2],
}

/// A constraint, lookup or copy that a witness breaks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Violation {
    /// The name of the gate or of the constraint's purpose, or else `lookup`, `copy` or `constraint`.
    pub name: String,
    /// Its row. In R1CS that is the number of the constraint.
    pub row: usize,
    /// Its number among the gate's constraints, the lookups or the copies.
    pub index: usize,
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} #{} in row {}", self.name, self.index, self.row)
    }
}

impl<F> fmt::Debug for Constraints<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Constraints").field("cells", &self.parts.witness.len()).finish()
    }
}

#[doc(hidden)]
impl<F> From<Parts<F>> for Constraints<F> {
    fn from(parts: Parts<F>) -> Self {
        Self { parts, index: OnceLock::new() }
    }
}

impl<F: Element> Constraints<F> {
    /// The value of every cell, as it was read.
    pub fn witness(&self) -> &[F] {
        &self.parts.witness
    }

    /// What they consist of, for a test that damages them.
    #[doc(hidden)]
    pub fn parts(&self) -> &Parts<F> {
        &self.parts
    }

    /// The cells that the prover fills. Constants and padding are not among them.
    pub fn assigned(&self) -> &[usize] {
        &self.parts.assigned
    }

    /// The cells that hold the public values, in order.
    pub fn public(&self) -> &[usize] {
        &self.parts.public
    }

    /// The column and the row of a cell. Halo2's instance columns follow its advice columns, and
    /// R1CS and Dusk have a single column.
    pub fn position(&self, cell: usize) -> (usize, usize) {
        let columns = self.parts.columns.max(1);
        (cell % columns, cell / columns)
    }

    /// Where a cell is, with its region or gate.
    pub fn cell_name(&self, cell: usize) -> String {
        self.cell_names(&[cell]).concat()
    }

    pub(super) fn cell_names(&self, cells: &[usize]) -> Vec<String> {
        let mut regions: HashMap<_, _> = cells.iter().map(|&cell| (cell, None)).collect();
        for (name, cells) in &self.parts.regions {
            for cell in cells {
                regions.entry(*cell).and_modify(|region| *region = Some(name));
            }
        }
        let name = |&cell: &usize| {
            let place = match self.position(cell) {
                _ if self.parts.columns == 1 => format!("variable {cell}"),
                (column, row) => format!("column {column}, row {row}"),
            };
            match (regions[&cell], related(&self.index().readers, cell).next()) {
                (Some(name), _) => format!("{place} (in \"{name}\")"),
                (_, Some(row)) => format!("{place} (read in row {})", self.parts.rows[row].number),
                _ => place,
            }
        };
        cells.iter().map(name).collect()
    }

    /// The advice cells that were assigned in all Halo2 regions of this name, in the order of their
    /// assignment. Namespaces may come before the name, as in `"chip/load"`.
    #[doc(hidden)]
    pub fn cells_in_regions(&self, name: &str) -> Vec<usize> {
        self.regions(name).flatten().copied().collect()
    }

    /// The cells of each region of this name that has any.
    pub(super) fn regions(&self, name: &str) -> impl Iterator<Item = &[usize]> {
        let fits = move |path: &str| {
            path.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        let regions = self.parts.regions.iter().filter(move |it| fits(&it.0) && !it.1.is_empty());
        regions.map(|region| &region.1[..])
    }

    /// The cells that copy constraints make equal to this one, and itself, in ascending order.
    pub fn copies_of(&self, cell: usize) -> Vec<usize> {
        let (mut class, mut pending) = (BTreeSet::from([cell]), vec![cell]);
        while let Some(cell) = pending.pop() {
            let copies = related(&self.index().copies, cell);
            let others = copies.flat_map(|copy| self.parts.copies[copy]);
            pending.extend(others.filter(|&other| class.insert(other)));
        }
        class.into_iter().collect()
    }

    /// Whether an active gate or lookup reads this cell or a copy of it.
    pub fn is_constrained(&self, cell: usize) -> bool {
        self.copies_of(cell).iter().any(|&it| related(&self.index().readers, it).next().is_some())
    }

    /// The number of active constraints, lookups and copies.
    #[allow(clippy::len_without_is_empty, reason = "nobody asks that of a circuit")]
    pub fn len(&self) -> usize {
        self.checks().count() + self.parts.copies.len()
    }

    /// What `witness` breaks, in ascending order. This is quick if it differs from
    /// [`witness`](Self::witness) in few cells. A witness of another length breaks `length`.
    pub fn violations(&self, witness: &[F]) -> Vec<Violation> {
        let (parts, index) = (&self.parts, self.index());
        if witness.len() != parts.witness.len() {
            return vec![Violation { name: "length".into(), row: 0, index: witness.len() }];
        }
        let [mut rows, mut copies] = index.broken.clone().map(BTreeSet::from_iter);
        for cell in (0..witness.len()).filter(|&cell| witness[cell] != parts.witness[cell]) {
            rows.extend(related(&index.readers, cell));
            copies.extend(related(&index.copies, cell));
        }
        let mut found = Vec::new();
        rows.into_iter().for_each(|row| found.extend(self.broken_in(&parts.rows[row], witness)));
        copies.retain(|&copy| witness[parts.copies[copy][0]] != witness[parts.copies[copy][1]]);
        found.extend(copies.into_iter().map(|copy| self.copy_violation(copy)));
        // A changed constant is no longer a copy of the circuit's own.
        let changed = parts.fixed.iter().filter(|&&cell| witness[cell] != parts.witness[cell]);
        found.extend(changed.map(|&index| Violation { name: "copy".into(), row: 0, index }));
        found.sort();
        found
    }

    /// The same circuit without one item, or `None` if no item has that number.
    pub fn without(&self, item: usize) -> Option<Self> {
        let mut parts = self.parts.clone();
        match self.checks().nth(item) {
            Some((row, check)) => {
                drop(Arc::make_mut(&mut parts.rows[row].gate).checks.remove(check))
            }
            None => drop(parts.copies.remove(self.copy_of(item)?)),
        }
        Some(parts.into())
    }

    /// What an item is and where, or `None` if no item has that number.
    pub fn item_name(&self, item: usize) -> Option<String> {
        if let Some((row, check)) = self.checks().nth(item) {
            let row = &self.parts.rows[row];
            return Some(violation(row, &row.gate.checks[check]).to_string());
        }
        let [a, b] = self.parts.copies[self.copy_of(item)?].map(|cell| self.cell_name(cell));
        Some(format!("copy between {a} and {b}"))
    }

    /// The positions of each check's row, and of the check in that row.
    fn checks(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.parts.rows.iter().enumerate();
        rows.flat_map(|(at, row)| (0..row.gate.checks.len()).map(move |check| (at, check)))
    }

    fn copy_of(&self, item: usize) -> Option<usize> {
        item.checked_sub(self.checks().count()).filter(|&copy| copy < self.parts.copies.len())
    }

    fn copy_violation(&self, index: usize) -> Violation {
        let [a, b] = self.parts.copies[index];
        Violation { name: "copy".into(), row: self.position(a.min(b)).1, index }
    }

    fn broken_in(&self, row: &Row<F>, witness: &[F]) -> Vec<Violation> {
        let values = row.gate.evaluate(|query| witness[row.cells[query]]);
        let is_broken = |check: &&Check| {
            let mut values = check.nodes.iter().map(|&node| values[node]);
            match check.table {
                Some(table) => !self.parts.tables[table].contains(&Vec::from_iter(values)),
                None => values.any(|value| value != F::NIL),
            }
        };
        row.gate.checks.iter().filter(is_broken).map(|check| violation(row, check)).collect()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let Parts { rows, copies, witness, .. } = &self.parts;
            let breaks_row = |&row: &usize| !self.broken_in(&rows[row], witness).is_empty();
            let breaks_copy = |&copy: &usize| witness[copies[copy][0]] != witness[copies[copy][1]];
            Index {
                readers: by_cell(rows.iter().map(|row| &row.cells[..])),
                copies: by_cell(copies.iter().map(|copy| &copy[..])),
                broken: [
                    (0..rows.len()).filter(breaks_row).collect(),
                    (0..copies.len()).filter(breaks_copy).collect(),
                ],
            }
        })
    }
}

fn violation<F>(row: &Row<F>, check: &Check) -> Violation {
    Violation { name: check.name.to_string(), row: row.number, index: check.index }
}

/// Sorted pairs of a cell and the position of a list that has it.
fn by_cell<'a>(lists: impl Iterator<Item = &'a [usize]>) -> Vec<(usize, usize)> {
    let pairs = lists.enumerate().flat_map(|(at, cells)| cells.iter().map(move |&cell| (cell, at)));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs
}

fn related(pairs: &[(usize, usize)], cell: usize) -> impl Iterator<Item = usize> {
    let rest = &pairs[pairs.partition_point(|pair| pair.0 < cell)..];
    rest.iter().take_while(move |pair| pair.0 == cell).map(|pair| pair.1)
}
