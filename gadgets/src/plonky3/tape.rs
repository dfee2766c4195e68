//! A shape's steps, in runs of one kind on few registers. They run on every row of a proof, for its
//! trace and again for its constraints.

use std::array;

use hashloom_native::Root;
use p3_field::{Algebra, PrimeCharacteristicRing, PrimeField64};

use super::Plonky3Field;
use super::shape::{Hint, Shape};
use super::steps::{DOT, Kind, Steps};

/// Plonky3 walks its expressions by recursion, so a deeper one could overflow the stack.
const MOST_DEPTH: usize = 1 << 11;

/// The first ones hold the cells of the row, as [`Steps`] numbers them.
type Register = u16;

/// Steps of one kind, none of which waits for another.
#[derive(Debug)]
struct Run<F: Plonky3Field> {
    kind: Kind,
    /// The result of each, and its operands.
    steps: Vec<(Register, [Register; DOT])>,
    constants: Vec<F::Val>,
    fillers: Vec<Filler<F>>,
}

/// A [`Hint`], ready to run.
#[derive(Debug)]
pub(super) struct Filler<F>(Hint, Option<Root<F>>);

impl<F: Plonky3Field> Filler<F> {
    pub(super) fn apply<const N: usize>(&self, values: [F::Val; N]) -> [F::Val; N] {
        let byte =
            |value: F::Val, place: u8| value.as_canonical_u64().to_le_bytes()[place as usize];
        match *self {
            Self(Hint::Byte(place), _) => values.map(|it| F::Val::from_u8(byte(it, place % 8))),
            Self(Hint::Image(map), _) => values.map(|it| F::Val::from_u8(map.apply(byte(it, 0)))),
            Self(Hint::Root(_), Some(ref root)) => {
                let mut words = values.map(F::from_plonky3);
                F::roots(&mut words, root);
                words.map(F::to_plonky3)
            }
            _ => {
                let not_zero = values.map(|it| if it == F::Val::ZERO { F::Val::ONE } else { it });
                let inverses = p3_field::batch_multiplicative_inverse(&not_zero);
                array::from_fn(
                    |at| if values[at] == F::Val::ZERO { values[at] } else { inverses[at] },
                )
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Tape<F: Plonky3Field> {
    runs: Vec<Run<F>>,
    pub(super) registers: usize,
    /// The registers that hold the two sides of each constraint in the end.
    pub(super) equal: Vec<[usize; 2]>,
}

impl<F: Plonky3Field> Tape<F> {
    /// The tape, unless the shape is invalid or too large, or has a root that the field lacks.
    pub(super) fn of(shape: &Shape) -> Option<Self> {
        let Steps { steps, cells, values, equal } =
            shape.is_valid::<F>().then(|| Steps::<F::Val>::of(shape))?;
        // A step comes as soon as its operands are there. A column ends the depth of an expression.
        let (mut levels, mut depths, mut uses) =
            (vec![0; values], vec![0; values], vec![0; values]);
        let mut steps = Vec::from_iter(steps.into_iter().map(|step| {
            let next = |of: &[usize]| 1 + step.operands.iter().map(|&it| of[it]).max().unwrap_or(0);
            levels[step.result] = next(&levels);
            depths[step.result] = if step.result < cells { 0 } else { next(&depths) };
            step.operands.iter().for_each(|&it| uses[it] += 1usize);
            ((levels[step.result], step.kind), step)
        }));
        depths.iter().all(|&depth| depth <= MOST_DEPTH).then_some(())?;
        steps.sort_by_key(|step| step.0);
        equal.as_flattened().iter().for_each(|&it| uses[it] += 1);

        let (mut homes, mut free, mut registers) = (Vec::from_iter(0..values), Vec::new(), cells);
        let (mut runs, mut root) = (Vec::new(), None::<Root<F>>);
        for all in steps.chunk_by(|a, b| a.0 == b.0) {
            let mut run =
                Run { kind: all[0].1.kind, steps: vec![], constants: vec![], fillers: vec![] };
            for (_, step) in all {
                let operands = array::from_fn(|at| {
                    step.operands.get(at).map_or(0, |&it| homes[it] as Register)
                });
                for &value in &step.operands {
                    uses[value] -= 1;
                    free.extend((uses[value] == 0 && value >= cells).then_some(homes[value]));
                }
                if step.result >= cells {
                    homes[step.result] = free.pop().unwrap_or(registers);
                    registers = registers.max(homes[step.result] + 1);
                }
                // Finding a root's exponent takes a division of large integers, so it is done once.
                if let Some(Hint::Root(degree)) = step.hint {
                    root = Some(
                        root.filter(|it| it.degree() == degree)
                            .or_else(|| Root::new(degree).ok())?,
                    );
                }
                run.steps.push((homes[step.result].try_into().ok()?, operands));
                run.constants.extend(&step.constants);
                run.fillers.extend(step.hint.map(|hint| Filler(hint, root)));
            }
            runs.push(run);
        }
        Some(Self {
            runs,
            registers,
            equal: equal.iter().map(|it| it.map(|it| homes[it])).collect(),
        })
    }

    /// Whether the prover derives some columns from the others.
    pub(super) fn fills_columns(&self) -> bool {
        self.runs.iter().any(|run| matches!(run.kind, Kind::Define | Kind::Hint))
    }

    /// `fill` is shown each derived column, the register of its value, and any hint.
    #[inline]
    pub(super) fn run<T: Algebra<F::Val>>(
        &self,
        registers: &mut [T],
        mut fill: impl FnMut(&mut [T], usize, usize, Option<&Filler<F>>),
    ) {
        for Run { kind, steps, constants, fillers } in &self.runs {
            macro_rules! each {
                ($($k:ident in $constants:expr,)? [$($operand:ident),*] => $value:expr) => {
                    for (&(result, [$($operand,)* ..]), $($k)?) in each!(@steps $($constants)?) {
                        $(let $operand = registers[usize::from($operand)].dup();)*
                        registers[usize::from(result)] = $value;
                    }
                };
                (@steps) => { steps.iter().map(|step| (step,)) };
                (@steps $constants:expr) => { steps.iter().zip($constants) };
            }
            match kind {
                Kind::Constant => each!(k in constants, [] => T::from(*k)),
                Kind::Add => each!([a, b] => a + b),
                Kind::AddThree => each!([a, b, c] => a + b + c),
                Kind::Sub => each!([a, b] => a - b),
                Kind::Offset => each!(k in constants, [a] => a + *k),
                Kind::Scale => each!(k in constants, [a] => a * *k),
                Kind::AddMultiple => each!(k in constants, [a, b] => a * *k + b),
                Kind::Dot => {
                    each!(k in constants.as_chunks::<DOT>().0, [a, b, c, d] => T::mixed_dot_product(&[a, b, c, d], k));
                }
                Kind::Mul => each!([a, b] => a * b),
                Kind::Cube => each!([a] => a.cube()),
                Kind::Define | Kind::Hint => {
                    for (at, &(column, [value, ..])) in steps.iter().enumerate() {
                        fill(registers, column.into(), value.into(), fillers.get(at));
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use hashloom_native::internal::Id;
    use hashloom_native::{Field, Goldilocks as F};
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::plonky3::Table;
    use crate::plonky3::shape::Op;

    /// Random sums and products, many of which nothing reads, and the value of each column.
    fn random_shape(rng: &mut StdRng) -> (Shape, Vec<F>) {
        let (mut shape, mut row) = (Shape::default(), Vec::new());
        // Each value, with its degree.
        let mut values = Vec::<(F, usize)>::new();
        let element = |rng: &mut StdRng| {
            let all =
                [F::ZERO, F::ONE, F::ONE, F::ONE, 2u32.into(), -F::ONE, rng.random::<u32>().into()];
            all[rng.random_range(0..all.len())]
        };
        for _ in 0..3 {
            shape.input();
            values.push((rng.random::<u32>().into(), 1));
            row.push(values[values.len() - 1].0);
        }
        for _ in 0..60 {
            let count = values.len();
            let pick = |rng: &mut StdRng| rng.random_range(count.saturating_sub(6)..count);
            let (a, b) = (pick(rng), pick(rng));
            values.push(match rng.random_range(0..6) {
                0 => {
                    shape.define(a);
                    row.push(values[a].0);
                    (values[a].0, 1)
                }
                1 | 2 if values[a].1 + values[b].1 <= 3 => {
                    shape.push(Op::Mul(a, b));
                    (values[a].0 * values[b].0, values[a].1 + values[b].1)
                }
                _ => {
                    let length = [0, 1, 2, 2, 3, 12][rng.random_range(0..6)];
                    let terms = Vec::from_iter((0..length).map(|_| (element(rng), pick(rng))));
                    let constant = element(rng);
                    shape.linear(&terms, constant);
                    let add = |(sum, degree): (F, usize), &(factor, at): &(F, Id)| {
                        (sum + factor * values[at].0, degree.max(values[at].1))
                    };
                    terms.iter().fold((constant, 0), add)
                }
            });
        }
        (shape, row)
    }

    #[test]
    fn a_tape_computes_what_its_shape_says() {
        for seed in 0..2000 {
            let (shape, row) = random_shape(&mut StdRng::seed_from_u64(seed));
            let table = Table::<F>::new(shape).unwrap();
            let trace = table.trace((1, 3), &|_, column| row[column].to_plonky3());
            assert_eq!(
                Vec::from_iter(trace.values.into_iter().map(F::from_plonky3)),
                row,
                "{seed}"
            );
        }
    }
}
