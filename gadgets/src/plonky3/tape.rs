//! A shape's operations, as short steps on few registers. They run on every row of a proof, for its
//! trace and again for its constraints.

use std::array;

use hashloom_native::Root;
use hashloom_native::internal::Id;
use p3_field::{Algebra, PrimeCharacteristicRing, PrimeField64};

use super::Plonky3Field;
use super::shape::{Column, Hint, Op, Shape};

/// The main columns come first, then the preprocessed ones and the public value.
pub(super) type Register = u16;

/// How many products share one reduction.
const DOT: usize = 4;

/// The result comes first.
#[derive(Clone, Copy, Debug)]
enum Step<V> {
    Constant(Register, V),
    Add(Register, Register, Register),
    AddThree(Register, Register, Register, Register),
    Sub(Register, Register, Register),
    Offset(Register, Register, V),
    Scale(Register, Register, V),
    /// The first operand times the constant, plus the second.
    AddMultiple(Register, Register, Register, V),
    /// The sum of products with this number.
    Dot(Register, u32),
    Mul(Register, Register, Register),
    Cube(Register, Register),
    Define(Register, Register),
    /// The hint with this number.
    Hint(Register, Register, u32),
    AssertEqual(Register, Register),
}

/// What becomes of the steps that are no arithmetic.
pub(super) trait Sink<F, T> {
    fn define(&mut self, registers: &mut [T], column: usize, value: usize);
    fn hint(&mut self, registers: &mut [T], column: usize, hint: &Filler<F>, value: usize);
    fn assert_equal(&mut self, left: &T, right: &T);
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
            Self(_, Some(ref root)) => {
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
    steps: Vec<Step<F::Val>>,
    dots: Vec<([Register; DOT], [F::Val; DOT])>,
    fillers: Vec<Filler<F>>,
    pub(super) registers: usize,
}

impl<F: Plonky3Field> Tape<F> {
    /// The tape, unless the shape is invalid or needs too many registers or a root that the field lacks.
    pub(super) fn of(shape: &Shape) -> Option<Self> {
        let ops = shape.is_valid::<F>().then(|| merge_sums::<F::Val>(&shape.ops))?;
        // Merged sums can be deeper.
        let Shape { ops, .. } =
            Some(Shape { ops, ..shape.clone() }).filter(Shape::is_valid::<F>)?;
        let first = shape.columns + shape.fixed + 1;
        let (steps, dots, fillers) = Default::default();
        let tape = Self { steps, dots, fillers, registers: first };
        let (homes, free) = (Vec::new(), Vec::new());
        let mut writer = Writer { tape, uses: uses(&ops), homes, free, first };
        for (at, op) in ops.iter().enumerate() {
            let home = match *op {
                Op::Read(Column::Main(column)) => column as Register,
                Op::Read(Column::Fixed(column)) => (shape.columns + column) as Register,
                Op::Read(Column::Public) => (first - 1) as Register,
                _ => writer.write(&ops, at)?,
            };
            writer.homes.push(home);
        }
        Some(writer.tape)
    }

    /// Whether the prover derives some columns from the others.
    pub(super) fn fills_columns(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Define(..) | Step::Hint(..)))
    }

    #[inline]
    pub(super) fn run<T: Algebra<F::Val>>(&self, registers: &mut [T], sink: &mut impl Sink<F, T>) {
        for step in &self.steps {
            let get = |register: Register| registers[usize::from(register)].dup();
            let (result, value) = match *step {
                Step::Constant(result, constant) => (result, constant.into()),
                Step::Add(result, a, b) => (result, get(a) + get(b)),
                Step::AddThree(result, a, b, c) => (result, get(a) + get(b) + get(c)),
                Step::Sub(result, a, b) => (result, get(a) - get(b)),
                Step::Offset(result, a, constant) => (result, get(a) + constant),
                Step::Scale(result, a, factor) => (result, get(a) * factor),
                Step::AddMultiple(result, a, b, factor) => (result, get(a) * factor + get(b)),
                Step::Dot(result, number) => {
                    let (words, factors) = &self.dots[number as usize];
                    (result, T::mixed_dot_product(&words.map(get), factors))
                }
                Step::Mul(result, a, b) => (result, get(a) * get(b)),
                Step::Cube(result, a) => (result, get(a).cube()),
                Step::Define(column, value) => {
                    sink.define(registers, column.into(), value.into());
                    continue;
                }
                Step::Hint(column, value, number) => {
                    sink.hint(
                        registers,
                        column.into(),
                        &self.fillers[number as usize],
                        value.into(),
                    );
                    continue;
                }
                Step::AssertEqual(a, b) => {
                    sink.assert_equal(&registers[usize::from(a)], &registers[usize::from(b)]);
                    continue;
                }
            };
            registers[usize::from(result)] = value;
        }
    }
}

fn operands(op: &Op) -> Vec<Id> {
    match *op {
        Op::Read(_) => Vec::new(),
        Op::Linear(ref terms, _) => terms.iter().map(|term| term.1).collect(),
        Op::Mul(left, right) | Op::AssertEqual(left, right) => vec![left, right],
        Op::Define(_, value) | Op::Hint(_, _, value) => vec![value],
    }
}

/// How often each value is read, by what has an effect.
fn uses(ops: &[Op]) -> Vec<usize> {
    let mut uses = vec![0; ops.len()];
    for (at, op) in ops.iter().enumerate().rev() {
        if uses[at] > 0 || !matches!(op, Op::Linear(..) | Op::Mul(..)) {
            operands(op).into_iter().for_each(|value| uses[value] += 1);
        }
    }
    uses
}

/// Puts each sum that only one other sum adds into that one, since a step costs more than its work.
fn merge_sums<V: PrimeField64>(ops: &[Op]) -> Vec<Op> {
    let (uses, mut merged) = (uses(ops), Vec::<Op>::new());
    for op in ops {
        let Op::Linear(ref terms, constant) = *op else {
            merged.push(op.clone());
            continue;
        };
        let (mut all, mut constant) = (Vec::new(), V::from_u64(constant));
        for &(factor, value) in terms {
            match merged[value] {
                Op::Linear(ref mut inner, offset) if factor == 1 && uses[value] == 1 => {
                    all.append(inner);
                    constant += V::from_u64(offset);
                }
                _ => all.push((factor, value)),
            }
        }
        merged.push(Op::Linear(all, constant.as_canonical_u64()));
    }
    merged
}

/// Gives each value a register, which is free again after the value's last use.
struct Writer<F: Plonky3Field> {
    tape: Tape<F>,
    uses: Vec<usize>,
    homes: Vec<Register>,
    free: Vec<Register>,
    /// The first register that holds no cell.
    first: usize,
}

impl<F: Plonky3Field> Writer<F> {
    /// The register of the operation's value.
    fn write(&mut self, ops: &[Op], at: Id) -> Option<Register> {
        let is_arithmetic = matches!(ops[at], Op::Linear(..) | Op::Mul(..));
        if is_arithmetic && self.uses[at] == 0 {
            return Some(0);
        }
        let result = match ops[at] {
            Op::Define(column, _) | Op::Hint(column, ..) => column as Register,
            _ => self.take()?,
        };
        let step = match ops[at] {
            Op::Linear(ref terms, constant) => self.sum(result, terms, constant)?,
            Op::Mul(left, right) => self.product(result, left, right),
            Op::Define(_, value) => Step::Define(result, self.homes[value]),
            Op::Hint(_, hint, value) => {
                let root =
                    if let Hint::Root(degree) = hint { Some(self.root(degree)?) } else { None };
                self.tape.fillers.push(Filler(hint, root));
                Step::Hint(result, self.homes[value], self.tape.fillers.len() as u32 - 1)
            }
            Op::AssertEqual(left, right) => Step::AssertEqual(self.homes[left], self.homes[right]),
            Op::Read(_) => unreachable!("a cell takes no step"),
        };
        self.tape.steps.push(step);
        for value in operands(&ops[at]) {
            self.uses[value] -= 1;
            if self.uses[value] == 0 && usize::from(self.homes[value]) >= self.first {
                self.free.push(self.homes[value]);
            }
        }
        self.free
            .extend((self.uses[at] == 0 && usize::from(result) >= self.first).then_some(result));
        Some(result)
    }

    fn take(&mut self) -> Option<Register> {
        self.free.pop().or_else(|| {
            self.tape.registers += 1;
            (self.tape.registers - 1).try_into().ok()
        })
    }

    /// Finding a root's exponent takes a division of large integers, so it is done once.
    fn root(&self, degree: u64) -> Option<Root<F>> {
        let known = self.tape.fillers.iter().rev().find_map(|filler| filler.1);
        known.filter(|root| root.degree() == degree).or_else(|| Root::new(degree).ok())
    }

    /// A square that is only multiplied by its base becomes part of one step.
    fn product(&mut self, result: Register, left: Id, right: Id) -> Step<F::Val> {
        let (square, base) = (self.homes[left], self.homes[right]);
        match self.tape.steps.last() {
            Some(&Step::Mul(to, a, b))
                if (to, a, b) == (square, base, base) && self.uses[left] == 1 =>
            {
                self.tape.steps.pop();
                Step::Cube(result, base)
            }
            _ => Step::Mul(result, square, base),
        }
    }

    /// Writes all steps of a sum but the last, which it returns.
    fn sum(
        &mut self,
        result: Register,
        terms: &[(u64, Id)],
        constant: u64,
    ) -> Option<Step<F::Val>> {
        let (mut added, mut taken, mut scaled) = (Vec::new(), Vec::new(), Vec::new());
        for &(factor, value) in terms {
            match (F::Val::from_u64(factor), self.homes[value]) {
                (_, home) if factor == 1 || factor == 2 => {
                    added.extend(vec![home; factor as usize])
                }
                (factor, home) if factor == F::Val::NEG_ONE => taken.push(home),
                term => scaled.push(term),
            }
        }
        // `sum` is the register of the sum so far.
        let (mut steps, mut sum, (dots, rest)) = (Vec::new(), None, scaled.as_chunks::<DOT>());
        let spare = self.take()?;
        for dot in dots {
            self.tape.dots.push((dot.map(|term| term.1), dot.map(|term| term.0)));
            let number = self.tape.dots.len() as u32 - 1;
            match sum.replace(result) {
                Some(sum) => {
                    steps.extend([Step::Dot(spare, number), Step::Add(result, sum, spare)])
                }
                None => steps.push(Step::Dot(result, number)),
            }
        }
        self.free.push(spare);
        sum = sum.or_else(|| added.pop());
        for &(factor, word) in rest {
            steps.push(match sum.replace(result) {
                Some(sum) => Step::AddMultiple(result, word, sum, factor),
                None => Step::Scale(result, word, factor),
            });
        }
        let mut constant = F::Val::from_u64(constant);
        let mut sum = sum.unwrap_or_else(|| {
            steps.push(Step::Constant(result, std::mem::take(&mut constant)));
            result
        });
        let mut so_far = || std::mem::replace(&mut sum, result);
        steps.extend(added.chunks(2).map(|words| match *words {
            [a, b] => Step::AddThree(result, so_far(), a, b),
            _ => Step::Add(result, so_far(), words[0]),
        }));
        steps.extend(taken.iter().map(|&word| Step::Sub(result, so_far(), word)));
        if constant != F::Val::ZERO || steps.is_empty() {
            steps.push(Step::Offset(result, so_far(), constant));
        }
        let last = steps.pop();
        self.tape.steps.extend(steps);
        last
    }
}
