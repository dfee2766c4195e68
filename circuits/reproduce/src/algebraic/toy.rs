//! A traced description with its constants moved to a small prime, so that no cipher is written twice.

use hashloom_native::Field;
use hashloom_native::internal::{Id, Op, Program, limbs};

/// What a toy runs on. Coefficients and constants are residues of its prime.
pub(crate) trait Algebra {
    type Value: Clone;

    fn linear(&mut self, terms: &[(u32, &Self::Value)], constant: u32) -> Self::Value;

    fn product(&mut self, left: &Self::Value, right: &Self::Value) -> Self::Value;
}

/// The integers modulo a prime.
pub(crate) struct Residues(pub(crate) u32);

impl Residues {
    /// An element as the integer nearest to zero, so that signs and small coefficients survive.
    pub(crate) fn of<F: Field>(&self, element: F) -> u32 {
        let residue = |it: F| limbs::div_rem_small(&mut it.to_limbs(), self.0.into()) as u32;
        if element <= -element { residue(element) } else { (self.0 - residue(-element)) % self.0 }
    }
}

impl Algebra for Residues {
    type Value = u32;

    fn linear(&mut self, terms: &[(u32, &u32)], constant: u32) -> u32 {
        terms.iter().fold(constant, |sum, (c, value)| (sum + self.product(c, value)) % self.0)
    }

    fn product(&mut self, &left: &u32, &right: &u32) -> u32 {
        (u64::from(left) * u64::from(right) % u64::from(self.0)) as u32
    }
}

enum Step {
    Input,
    Linear(Vec<(u32, Id)>, u32),
    Product(Vec<Id>),
    Bar(Id),
}

/// Its values have the numbers that they have in the program. Its prime is below 2³¹.
pub(crate) struct Toy(Vec<Step>);

impl Toy {
    /// The program may have sums, products, and Bars on one word. `constant` sees those that are not
    /// zero, in order.
    pub(crate) fn new<F: Field>(
        program: &Program<F>,
        coefficient: impl Fn(F) -> u32,
        mut constant: impl FnMut(F) -> u32,
    ) -> Self {
        let step = |op: &Op<F>| match *op {
            Op::Input => Step::Input,
            Op::Linear(ref terms, term) => Step::Linear(
                terms.iter().map(|&(c, id)| (coefficient(c), id)).collect(),
                if term == F::ZERO { 0 } else { constant(term) },
            ),
            Op::Mul(left, right) => Step::Product(vec![left, right]),
            Op::Pow(base, exponent) => Step::Product(vec![base; exponent as usize]),
            Op::MaterializeAbove(_, value) => Step::Product(vec![value]),
            Op::Bar(ref words, _) if words.len() == 1 => Step::Bar(words[0]),
            _ => unreachable!("Skyscraper of width 2 and Hydra have no other operation"),
        };
        Self(program.ops.iter().map(step).collect())
    }

    /// With every coefficient and constant reduced modulo `p`.
    pub(crate) fn modulo<F: Field>(program: &Program<F>, p: u32) -> Self {
        Self::new(program, |it| Residues(p).of(it), |it| Residues(p).of(it))
    }

    /// The `wanted` values of a toy without Bars. Those that are `known` need not be inputs, so this
    /// can run any stretch of rounds.
    pub(crate) fn run<A: Algebra>(
        &self,
        algebra: &mut A,
        known: impl IntoIterator<Item = (Id, A::Value)>,
        wanted: &[Id],
    ) -> Vec<A::Value> {
        self.run_with_bars(algebra, known, wanted, |_, _| unreachable!("the toy has no Bar"))
    }

    pub(crate) fn run_with_bars<A: Algebra>(
        &self,
        algebra: &mut A,
        known: impl IntoIterator<Item = (Id, A::Value)>,
        wanted: &[Id],
        mut bar: impl FnMut(&mut A, &A::Value) -> A::Value,
    ) -> Vec<A::Value> {
        let mut values = vec![None; self.0.len()];
        known.into_iter().for_each(|(id, value)| values[id] = Some(value));
        let (mut is_needed, mut pending) = (vec![false; self.0.len()], wanted.to_vec());
        while let Some(id) = pending.pop() {
            if values[id].is_none() && !std::mem::replace(&mut is_needed[id], true) {
                match &self.0[id] {
                    Step::Input => unreachable!("an input that is needed is known"),
                    Step::Linear(terms, _) => pending.extend(terms.iter().map(|term| term.1)),
                    Step::Product(factors) => pending.extend(factors),
                    Step::Bar(word) => pending.push(*word),
                }
            }
        }
        for (id, step) in self.0.iter().enumerate().filter(|&(id, _)| is_needed[id]) {
            let get = |id: Id| values[id].as_ref().expect("operands come first");
            values[id] = Some(match step {
                Step::Input => continue,
                Step::Linear(terms, constant) => {
                    let terms: Vec<_> = terms.iter().map(|&(c, id)| (c, get(id))).collect();
                    algebra.linear(&terms, *constant)
                }
                Step::Product(factors) => (factors[1..].iter())
                    .fold(get(factors[0]).clone(), |product, &id| {
                        algebra.product(&product, get(id))
                    }),
                Step::Bar(word) => bar(algebra, get(*word)),
            });
        }
        wanted.iter().map(|&id| values[id].clone().expect("it was needed")).collect()
    }
}
