//! Every forgery against the bare constraints and tables. With no proof system in between, that is
//! quick enough to take them all, and to run on each mutant.

use std::collections::{BTreeSet, HashMap, HashSet};

use hashloom_native::builder::Swap;
use hashloom_native::instances::*;
use hashloom_native::internal::groestl::{mix_column, sbox};
use hashloom_native::internal::{self, Op, Program};
use hashloom_native::primitives::Skyscraper;
use hashloom_native::{Bar, Bn254 as F, Field, FieldOf, Permutation, Prime, Word};

use crate::compile::forgery::{ForgeryKind, Omission};
use crate::halo2::compile::bar::Options;
use crate::halo2::compile::block::Block;
use crate::halo2::compile::forge::Cheat;
use crate::halo2::compile::groestl::{Functions, spread};
use crate::halo2::compile::linear::LinearCombination;
use crate::halo2::compile::lower::{lower, lower_after_swap};
use crate::halo2::compile::system::{LocalColumn, Lookup, Position, System, Variable};
use crate::halo2::compile::table::{Entry, Table};
use crate::halo2::compile::{Layout, comparison, glue};

struct Judge<F: Field> {
    block: Block<F>,
    cells: HashMap<Position, usize>,
    tables: Vec<HashSet<Entry>>,
}

/// What a lookup in `table` reads of an entry.
fn as_read(table: &Table, (tag, digit, image): Entry) -> Entry {
    (
        if table.is_tagged() { tag } else { 0 },
        digit,
        if table.has_images() { image } else { [0; 4] },
    )
}

impl<F: Field> Judge<F> {
    fn new(system: System<F>, layout: Layout) -> Self {
        let block = Block::new(system, layout);
        let cells: HashMap<_, _> = block.cells().map(|(cell, position)| (position, cell)).collect();
        assert_eq!(cells.len(), block.cells().count(), "two cells share a place");
        let rows =
            |table: &Table| table.rows().into_iter().map(|row| as_read(table, row)).collect();
        let tables: Vec<HashSet<_>> = block.system.tables.iter().map(rows).collect();
        assert!(tables.iter().all(|rows| rows.contains(&Entry::default())), "idle rows fail");
        Self { block, cells, tables }
    }

    fn finds(&self, lookup: &Lookup, values: &[F]) -> bool {
        let &Lookup { table, lookup: n, row, tag } = lookup;
        let at =
            |position| self.cells.get(&position).map_or([0; 4], |&cell| values[cell].to_limbs());
        let image = at(Position { column: LocalColumn::Image { table, lookup: n }, row });
        let [digit @ ..=0xffff_ffff, 0, 0, 0] = at(lookup.digit_position()) else { return false };
        let entry = as_read(&self.block.system.tables[table], (tag, digit as u32, image));
        self.tables[table].contains(&entry)
    }

    fn accepts(&self, values: &[F]) -> bool {
        let System { constraints, lookups, duplicates, .. } = &self.block.system;
        constraints.iter().all(|it| it.combination.evaluate(values) == F::ZERO)
            && duplicates.iter().all(|it| values[it.cell] == values[it.source])
            && lookups.iter().all(|lookup| self.finds(lookup, values))
    }

    /// Checks that `inputs` give `outputs` and nothing else. Returns the kinds of forgery tried.
    #[track_caller]
    fn check(&self, inputs: &[F], outputs: &[F]) -> BTreeSet<ForgeryKind> {
        let mut cheat = Cheat { survey: Some(Vec::new()), ..Cheat::default() };
        let honest = cheat.witness("", &self.block, inputs, Some(0));
        assert!(self.accepts(&honest), "the honest witness of {inputs:?} fails");
        assert!(self.block.system.outputs.iter().map(|&cell| &honest[cell]).eq(outputs));
        let forgeries =
            cheat.survey.into_iter().flatten().filter(|it| it.kind != ForgeryKind::Cell);
        forgeries
            .map(|forgery| {
                let mut cheat = Cheat { forgery: Some(forgery.clone()), ..Cheat::default() };
                assert!(
                    !self.accepts(&cheat.witness("", &self.block, inputs, Some(0))),
                    "{forgery:?}"
                );
                forgery.kind
            })
            .collect()
    }
}

fn degree(system: &System<F>) -> u64 {
    let mut degrees = Vec::new();
    let of = |combination: &LinearCombination<F>, degrees: &[u64]| {
        combination.terms.iter().map(|(&variable, _)| degrees[variable]).max().unwrap_or(0)
    };
    for variable in &system.variables {
        degrees.push(match variable {
            Variable::Cell(..) => 1,
            Variable::Product(left, right) => of(left, &degrees) + of(right, &degrees),
            Variable::Power(base, exponent) => of(base, &degrees) * exponent,
        });
    }
    system.constraints.iter().map(|it| of(&it.combination, &degrees)).max().unwrap_or(0)
}

fn arbitrary(count: usize) -> Vec<F> {
    (0..count as u64).map(|n| F::from(7u32).pow(1000 + n)).collect()
}

#[test]
fn each_permutation_gives_its_native_result_and_no_other() {
    let instances =
        [&SKYSCRAPER1_BN254_T2, &RESCUE_PRIME_BN254_T3, &GRIFFIN_BN254_T3, &ARION_BN254_T3];
    for instance in instances.into_iter().chain([&ANEMOI_BN254_T2, &POSEIDON2_BN254_T2]) {
        let system = lower(&internal::trace(instance, None), Options::default());
        assert!(degree(&system) <= 5, "{instance:?}");
        let inputs = arbitrary(instance.width());
        let mut outputs = inputs.clone();
        instance.permute(&mut outputs).unwrap();
        Judge::new(system, Layout::Balanced).check(&inputs, &outputs);
    }
}

#[test]
fn each_bar_has_one_split_of_the_words_that_come_closest_to_a_second() {
    let ops = internal::trace(&REINFORCED_CONCRETE_BN254_T3, None).ops;
    let concrete =
        ops.iter().find_map(|op| if let Op::Bar(_, bar) = op { Some(*bar) } else { None });
    let mut cases =
        vec![(Bar::ROTATED_CHI, 1, Layout::Wide, true), (Bar::CUBE, 1, Layout::Wide, false)];
    for &layout in Layout::ALL {
        cases.extend([(Bar::ROTATED_CHI, 1, layout, false), (concrete.unwrap(), 1, layout, false)]);
    }
    cases.push((Bar::ROTATED_CHI, 3, Layout::Wide, false));

    let carries = F::from_limbs([F::MODULUS[0].wrapping_neg(), 0, 0, 0]).unwrap();
    for (bar, words, layout, pair_bytes) in cases {
        let program = Program::trace(words, |words| Word::bar(words, &bar));
        let judge =
            Judge::new(lower(&program, Options { layout, pair_bytes, omission: None }), layout);
        let digits = internal::shape(&bar).radices.len() / if pair_bytes { 2 } else { 1 };
        assert!(
            judge
                .block
                .system
                .splits
                .iter()
                .map(|split| split.digits.len())
                .eq(vec![digits; words])
        );
        let mut tried = BTreeSet::new();
        for first in [F::ZERO, F::ONE, carries, -F::ONE, arbitrary(4)[3]] {
            let inputs = [vec![first], arbitrary(words - 1)].concat();
            let mut outputs = inputs.clone();
            F::bar(&mut outputs, &bar);
            tried.extend(judge.check(&inputs, &outputs));
        }
        use ForgeryKind::*;
        assert!(tried.is_superset(&[WrappedDigits, WrappedFlags, BorrowedDigit, Image].into()));
    }
}

/// Below 2²⁵⁶, a word has up to 255 false splits on the first prime, and almost never one on the second.
#[test]
fn skyscraper_has_one_witness_on_the_least_and_the_greatest_primes_that_it_takes() {
    struct Least;
    struct Greatest;

    impl Prime for Least {
        const NAME: &str = "2^248 + 81";
        const MODULUS: &str = "0x100000000000000000000000000000000000000000000000000000000000051";
    }

    impl Prime for Greatest {
        const NAME: &str = "2^256 - 189";
        const MODULUS: &str = "0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff43";
    }

    fn check<F: Field>(layout: Layout, pair_bytes: bool) {
        // The first round is a Bar, so the inputs choose the word that it splits.
        let design = Skyscraper::<F>::reduced(2, "BS").unwrap();
        let program = Program::trace(2, |state| design.rounds(state));
        let judge = |omission| {
            Judge::new(lower(&program, Options { layout, pair_bytes, omission }), layout)
        };
        let (sound, mut tried) = (judge(None), BTreeSet::new());
        for first in [F::ZERO, -F::ONE, F::from(7).pow(1000)] {
            let mut outputs = [first, F::ONE];
            design.rounds(&mut outputs);
            tried.extend(sound.check(&[first, F::ONE], &outputs));
        }
        use ForgeryKind::*;
        assert!(tried.is_superset(&[WrappedDigits, WrappedFlags, BorrowedDigit, Image].into()));

        // It is the check of the digits against p that stops the cheat.
        let (unsound, inputs) = (judge(Some(Omission::Canonicity)), [F::ZERO, F::ONE]);
        let mut surveyor = Cheat { survey: Some(Vec::new()), ..Cheat::default() };
        surveyor.witness("", &unsound.block, &inputs, Some(0));
        let forgery = surveyor.survey.unwrap().into_iter().find(|it| it.kind == WrappedDigits);
        assert!(forgery.is_some());
        let mut cheat = Cheat { forgery, ..Cheat::default() };
        assert!(unsound.accepts(&cheat.witness("", &unsound.block, &inputs, Some(0))));
    }
    // The widest limbs come closest to wrapping round p.
    for (layout, pair_bytes) in [(Layout::Packed, false), (Layout::Wide, true)] {
        check::<FieldOf<Least>>(layout, pair_bytes);
        check::<FieldOf<Greatest>>(layout, pair_bytes);
    }
}

#[test]
fn the_swap_takes_a_bit_and_nothing_else() {
    let [a, b, c] = arbitrary(3)[..] else { unreachable!() };
    Judge::new(glue::mul_add(), Layout::Narrow).check(&[a, b, c], &[a * b + c]);
    let swap = Judge::new(glue::swap(), Layout::Narrow);
    swap.check(&[F::ZERO, a, b], &[a, b]);
    swap.check(&[F::ONE, a, b], &[b, a]);
    for no_bit in [F::from(2u32), -F::ONE] {
        assert!(!swap.accepts(&swap.block.system.witness(&[no_bit, a, b], &[])));
    }
    Judge::new(glue::free_cells(3), Layout::Narrow).check(&[a, b, c], &[a, b, c]);
}

#[test]
fn a_swap_inside_a_permutation_takes_a_bit_and_nothing_else() {
    for (instance, start) in [(&POSEIDON_BN254_T3, 1), (&SKYSCRAPER2_BN254_T2, 0)] {
        let options = Options { layout: Layout::Packed, ..Options::default() };
        let (program, swap) = (internal::trace(instance, None), Swap { start, words: 1 });
        let judge = Judge::new(lower_after_swap(&program, Some(swap), options), Layout::Packed);
        let with_bit = |bit| [arbitrary(instance.width()), vec![bit]].concat();
        for bit in [0, 1] {
            let mut outputs = arbitrary(instance.width());
            outputs.swap(start, start + bit as usize);
            instance.permute(&mut outputs).unwrap();
            judge.check(&with_bit(F::from(bit as u32)), &outputs);
        }
        for no_bit in [F::from(2u32), -F::ONE] {
            assert!(!judge.accepts(&judge.block.system.witness(&with_bit(no_bit), &[])));
        }
    }
}

#[test]
fn a_comparison_gives_the_order_of_the_integers_and_no_other() {
    let half = F::from_limbs([0, 0, 1, 0]).unwrap();
    let ascending =
        [F::ZERO, F::ONE, half - F::ONE, half, half + F::ONE, half + half, -half, -F::ONE];
    for (layout, rows) in [(Layout::Narrow, 82), (Layout::Balanced, 22), (Layout::Wide, 12)] {
        let system = comparison::less_than(Options { layout, ..Options::default() });
        let judge = Judge::new(system, layout);
        assert_eq!(judge.block.rows, rows, "{layout:?}");
        for (i, &left) in ascending.iter().enumerate() {
            for (j, &right) in ascending.iter().enumerate() {
                judge.check(&[left, right], &[F::from(u32::from(i < j))]);
                let system = &judge.block.system;
                let lie = (system.outputs[0], F::from(u32::from(i >= j)));
                assert!(!judge.accepts(&system.witness(&[left, right], &[lie])), "{i} < {j}");
            }
        }
    }
}

#[test]
fn each_function_of_groestl_gives_its_definition_and_no_other() {
    let element = |column: u64| F::from_limbs(spread(column)).unwrap();
    assert_eq!(element(0b1101), F::from(1101u32));
    let mixed = (1..=9u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15)).collect();
    for &layout in Layout::ALL.iter().filter(|it| it.for_bytes() == **it) {
        let functions = Functions::new(layout, None);
        let [to_column, round, last_round] =
            [functions.spread(), functions.round(), functions.last_round()]
                .map(|it| Judge::new(it, layout));
        // Zeros meet S(0), and ones make the largest carries.
        for summands in [vec![0; 9], vec![u64::MAX; 9], Vec::clone(&mixed)] {
            let xor = summands.iter().fold(0, |xor, column| xor ^ column);
            let summands: Vec<_> = summands.into_iter().map(element).collect();
            let bytes = xor.to_le_bytes().map(|byte| F::from(u32::from(byte)));
            let share = |(row, byte)| element(mix_column(u64::from(sbox(byte)) << (8 * row)));
            let shares: Vec<_> = (0..8).zip(xor.to_le_bytes()).map(share).collect();
            to_column.check(&bytes, &[element(xor)]);
            round.check(&summands, &shares);
            last_round.check(&summands, &[&bytes[..], &[element(xor)]].concat());
        }
        let oversized = to_column.block.system.witness(&[F::from(256u32); 8], &[]);
        assert!(!to_column.accepts(&oversized));

        let is_carries = |chunk: &u32| chunk.to_string().bytes().all(|digit| digit <= b'4');
        let carries = (0..10_000).filter(is_carries).map(|chunk| (0, chunk, [0; 4]));
        assert_eq!(round.tables[1], carries.collect());
        assert_eq!(round.tables[0].len(), 1 + 9 * 256);
    }
}
