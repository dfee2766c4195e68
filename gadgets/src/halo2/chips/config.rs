//! The gates that a builder writes to.

use std::convert::Infallible;
use std::sync::Arc;

use hashloom_native::builder::{Fold, Netlist, Operation};
use hashloom_native::{Bar, Instance, internal};

use super::columns::Columns;
use super::field::ChipField;
use super::gates::Configured;
use super::shim::plonk::{Column, ConstraintSystem, Fixed};
use crate::compile::cache;
use crate::halo2::compile::bar::{self, Options};
use crate::halo2::compile::block::Block;
use crate::halo2::compile::groestl::Functions;
use crate::halo2::compile::linear::LinearCombination;
use crate::halo2::compile::lower::lower;
use crate::halo2::compile::system::System;
use crate::halo2::compile::{Layout, glue};

/// The columns that arithmetic takes where no permutation sets their number.
const ARITHMETIC_COLUMNS: usize = 5;
/// The fewest in which a swap takes two rows, and so adds no rotation to a compact circuit.
const COMPACT_ARITHMETIC_COLUMNS: usize = 3;

/// The columns and gates of a [`BuilderChip`](super::BuilderChip). Cloning it is cheap.
///
/// # Side effects
/// Configuring enables equality on the advice columns that hold inputs and outputs, adds to
/// `columns` what they lack, and takes new fixed columns as selectors. No gate has a degree above 6.
#[derive(Clone, Debug)]
pub struct BuilderConfig<F: ChipField> {
    layout: Layout,
    pub(super) cells: Option<Arc<Cells<F>>>,
    pub(super) arithmetic: Option<Arc<Arithmetic<F>>>,
    pub(super) permutations: Vec<Arc<Permutation<F>>>,
    pub(super) bytes: Option<Arc<Configured<F>>>,
    pub(super) groestl: Option<Arc<Groestl<F>>>,
    /// A block that holds several constants at once.
    pub(super) constants: Option<Arc<Constants<F>>>,
}

/// A block whose cells equal the fixed cells in these columns.
pub(super) type Constants<F> = (Configured<F>, Vec<Column<Fixed>>);

#[derive(Debug)]
pub(super) struct Cells<F: ChipField> {
    pub(super) witness: Configured<F>,
    pub(super) hint: Configured<F>,
    pub(super) constant: Constants<F>,
}

#[derive(Debug)]
pub(super) struct Arithmetic<F: ChipField> {
    pub(super) mul_add: Configured<F>,
    pub(super) swap: Configured<F>,
}

#[derive(Debug)]
pub(super) struct Permutation<F: ChipField> {
    pub(super) instance: Instance<F::Native>,
    /// The sums that the block also gives, after the permuted state.
    pub(super) fold: Option<Fold>,
    pub(super) block: Configured<F>,
}

#[derive(Debug)]
pub(super) struct Groestl<F: ChipField> {
    pub(super) round: Configured<F>,
    pub(super) last_round: Configured<F>,
    pub(super) spread: Configured<F>,
}

impl<F: ChipField> BuilderConfig<F> {
    /// Adds gates for arithmetic, and for each of `instances`.
    pub fn new(
        meta: &mut ConstraintSystem<F>,
        columns: &mut Columns,
        instances: &[&Instance<F::Native>],
        layout: Layout,
    ) -> Self {
        let add = |config: Self, instance: &&_| {
            config.with_instance(meta, columns, instance, "permutation")
        };
        instances.iter().fold(Self::empty(layout), add).with_arithmetic(
            meta,
            columns,
            ARITHMETIC_COLUMNS,
        )
    }

    /// Adds the gates that `netlist` needs, and no others.
    pub fn for_netlist(
        meta: &mut ConstraintSystem<F>,
        columns: &mut Columns,
        netlist: &Netlist<F::Native>,
        layout: Layout,
    ) -> Self {
        use Operation::{AssertRange, Groestl, GroestlCompress, SplitBytes};

        let is_groestl = |it: &Operation<_>| matches!(it, Groestl(_) | GroestlCompress);
        let has_groestl = netlist.operations().any(is_groestl);
        let mut config = Self::empty(layout);
        if !(has_groestl && netlist.operations().all(is_groestl)) {
            let instances: Vec<_> = netlist.operations().filter_map(Operation::instance).collect();
            config = Self::new(meta, columns, &instances, layout);
        }
        if netlist.operations().any(|it| matches!(it, AssertRange(8.., _) | SplitBytes)) {
            config = config.with_byte_table(meta, columns);
        }
        if has_groestl { config.with_groestl(meta, columns) } else { config }
    }

    /// Adds the table of a [`BytesChip`](super::BytesChip), which needs k ≥ 9. With it, a range
    /// check takes as many rows as one call of that chip. Without it, each bit takes two rows, and
    /// the builder has no `to_bytes` and no `is_less_than` of whole elements.
    #[must_use]
    pub fn with_byte_table(self, meta: &mut ConstraintSystem<F>, columns: &mut Columns) -> Self {
        if self.bytes.is_some() {
            return self;
        }
        let mut system = System::with_inputs(1);
        let options = Options { layout: self.layout, ..Options::default() };
        let word = LinearCombination::variable(0);
        let split =
            bar::split(&mut system, &word, &internal::shape(&Bar::<F::Native>::CHI), options);
        system.outputs = split.digits.into_iter().rev().collect();
        let block = Configured::new(meta, columns, "bytes", Block::new(system, self.layout));
        Self { bytes: Some(Arc::new(block)), ..self }
    }

    /// Adds the gates and tables of a [`GroestlChip`](super::GroestlChip), which need k ≥ 12.
    #[must_use]
    pub fn with_groestl(self, meta: &mut ConstraintSystem<F>, columns: &mut Columns) -> Self {
        if self.groestl.is_some() {
            return self;
        }
        let functions = Functions::new(self.layout, columns.omission);
        let mut add =
            |name, system| Configured::new(meta, columns, name, Block::new(system, self.layout));
        // This one comes first, as it needs both tables.
        let round = add("round", functions.round());
        let last_round = add("last round", functions.last_round());
        let spread = add("spread", functions.spread());
        let width = round.block.width;
        let groestl = Some(Arc::new(Groestl { round, last_round, spread }));
        Self { groestl, ..self }.with_cells(meta, columns, width)
    }

    pub(in super::super) fn empty(layout: Layout) -> Self {
        super::field::assert_fits::<F>();
        let (cells, arithmetic, permutations, bytes, groestl, constants) = Default::default();
        Self { layout, cells, arithmetic, permutations, bytes, groestl, constants }
    }

    /// The regions of its calls get this `name`.
    pub(super) fn with_instance(
        self,
        meta: &mut ConstraintSystem<F>,
        columns: &mut Columns,
        instance: &Instance<F::Native>,
        name: &'static str,
    ) -> Self {
        let config = self.with_permutation(meta, columns, instance, name);
        // Arithmetic stays within the columns that have equality enabled already.
        let block = &config.permutations[0].block.block;
        let ports = (block.system.inputs + block.system.outputs.len()).min(block.width);
        config.with_arithmetic(meta, columns, ports)
    }

    /// Like [`with_instance`](Self::with_instance), without gates for inputs or arithmetic.
    pub(in super::super) fn with_permutation(
        mut self,
        meta: &mut ConstraintSystem<F>,
        columns: &mut Columns,
        instance: &Instance<F::Native>,
        name: &'static str,
    ) -> Self {
        if self.permutations.iter().any(|known| known.instance.shares_permutation(instance)) {
            return self;
        }
        let fold = instance.compression(2).ok().and_then(|compression| compression.fold());
        // A feed-forward within the block would reach from its last row to its first.
        let fold = fold.filter(|_| self.layout != Layout::Compact);
        let Columns { pair_bytes, omission, .. } = *columns;
        let options = Options { layout: self.layout, pair_bytes, omission };
        let Ok(block) = cache::compiled(instance, (fold, options), || {
            let system = lower(&internal::trace(instance, fold), options);
            Ok::<_, Infallible>(Block::new(system, options.layout))
        });
        let block = Configured::new(meta, columns, name, block);
        self.permutations.push(Arc::new(Permutation { instance: instance.clone(), fold, block }));
        self
    }

    fn with_arithmetic(
        mut self,
        meta: &mut ConstraintSystem<F>,
        columns: &mut Columns,
        width: usize,
    ) -> Self {
        let layout = self.layout;
        let width = if layout == Layout::Compact { COMPACT_ARITHMETIC_COLUMNS } else { width };
        self.arithmetic.get_or_insert_with(|| {
            let mut add = |name, system| {
                Configured::new(meta, columns, name, Block::in_layout(system, width, layout))
            };
            Arc::new(Arithmetic {
                mul_add: add("a·b + c", glue::mul_add()),
                swap: add("swap", glue::swap()),
            })
        });
        self.with_cells(meta, columns, width)
    }

    fn with_cells(
        mut self,
        meta: &mut ConstraintSystem<F>,
        columns: &mut Columns,
        width: usize,
    ) -> Self {
        self.cells.get_or_insert_with(|| {
            let row = Block::with_width(glue::free_cells(width), width);
            let witness = Configured::new(meta, columns, "witness", row);
            let hint = Configured { name: "hint", ..witness.clone() };
            Arc::new(Cells { witness, hint, constant: constants(meta, columns, "constant", 1, 1) })
        });
        self
    }
}

/// A block of `count` constants in `width` columns.
pub(super) fn constants<F: ChipField>(
    meta: &mut ConstraintSystem<F>,
    columns: &mut Columns,
    name: &'static str,
    count: usize,
    width: usize,
) -> Constants<F> {
    let mut block =
        Configured::new(meta, columns, name, Block::with_width(glue::free_cells(count), width));
    let fixed = block.tie_to_fixed_cells(meta, columns);
    (block, fixed)
}
