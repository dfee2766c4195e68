//! The builder on Dusk Plonk and R1CS.

use std::fmt;

use hashloom_native::builder::{Advice, Builder, Fold, Hint, check_bits};
use hashloom_native::{Field, Instance, internal};

use super::compile::call::{CompiledCall, Step};
use super::{Error, Expression, System, SystemBuilder};
use crate::compile::forgery::{ForgeryKind, Omission};

#[cfg(feature = "audit")]
impl<F> super::cheat::Cheat<F> {
    /// A builder in the hands of this prover.
    pub fn builder<'a, S: System<Field = F>>(
        &'a mut self,
        system: &'a mut S,
    ) -> SystemBuilder<'a, S> {
        SystemBuilder { system, cheat: Some(self) }
    }
}

#[cfg(feature = "audit")]
impl<S: System> SystemBuilder<'_, S> {
    /// The circuit so far.
    #[doc(hidden)]
    pub fn system(&self) -> &S {
        self.system
    }
}

impl<S: System> fmt::Debug for SystemBuilder<'_, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("SystemBuilder").finish_non_exhaustive()
    }
}

impl<F: Field, S: System<Field = F>> SystemBuilder<'_, S> {
    /// Every witness is made here.
    fn allocate(&mut self, kind: ForgeryKind, mut value: Option<F>) -> Result<S::Word, Error> {
        if let Some(cheat) = &mut self.cheat {
            value = cheat.values.get(&cheat.witnesses.len()).copied().or(value);
            cheat.witnesses.push((kind, value.unwrap_or(F::ZERO)));
        }
        self.system.witness(value)
    }

    /// Every constraint is made here.
    fn assert_zero(
        &mut self,
        name: &'static str,
        expression: &Expression<F, &S::Word>,
    ) -> Result<(), Error> {
        if let Some(cheat) = &mut self.cheat {
            cheat.constraints.push(name);
        }
        self.system.assert_zero(expression)
    }

    /// A word that is constrained to equal `expression`, which leaves a wire free for it.
    fn define(&mut self, expression: Expression<F, &S::Word>) -> Result<S::Word, Error> {
        if let Some(word) = self.system.for_free(&expression)? {
            return Ok(word);
        }
        let is_constant = expression.product.is_none() && expression.terms.is_empty();
        let (kind, name) = if is_constant {
            (ForgeryKind::Input, "constant")
        } else {
            (ForgeryKind::Commitment, "value")
        };
        let word = self.allocate(kind, expression.evaluate(|word| self.system.value(word)))?;
        let mut difference: Expression<F, &S::Word> = expression;
        difference.terms.push((-F::ONE, &word));
        self.assert_zero(name, &difference)?;
        Ok(word)
    }

    fn run(
        &mut self,
        instance: &Instance<F>,
        fold: Option<Fold>,
        inputs: &[S::Word],
    ) -> Result<Vec<S::Word>, Error> {
        internal::check_call(instance, inputs.len(), 0, fold)?;
        let compiled = CompiledCall::of(instance, fold, S::HAS_FOUR_WIRES)?;
        let omission = self.cheat.as_ref().and_then(|cheat| cheat.omission);
        let omits_root_check = cfg!(feature = "audit") && omission == Some(Omission::RootCheck);
        let mut words = inputs.to_vec();
        for step in &compiled.steps {
            match step {
                Step::Define(value) => words.push(self.define(value.map(|&cell| &words[cell]))?),
                Step::Root(radicand, root) => {
                    let mut value = radicand.evaluate(|&cell| self.system.value(&words[cell]));
                    F::roots(value.as_mut_slice(), root);
                    words.push(self.allocate(ForgeryKind::Root, value)?);
                }
                Step::CheckRoot(_) if omits_root_check => {}
                Step::CheckRoot(check) => {
                    self.assert_zero("root check", &check.map(|&cell| &words[cell]))?;
                }
            }
        }
        Ok(compiled.outputs.iter().map(|&cell| words[cell].clone()).collect())
    }
}

impl<F: Field, S: System<Field = F>> Builder for SystemBuilder<'_, S> {
    type Field = F;
    type Word = S::Word;
    type Error = Error;

    fn witness(&mut self, values: &[Option<F>]) -> Result<Vec<S::Word>, Error> {
        values.iter().map(|&value| self.system.witness(value)).collect()
    }

    fn expose(&mut self, words: &[S::Word]) -> Result<(), Error> {
        words.iter().try_for_each(|word| self.system.expose(word))
    }

    fn constant(&mut self, value: F) -> Result<S::Word, Error> {
        self.define(Expression::constant(value))
    }

    fn add(&mut self, left: &S::Word, right: &S::Word) -> Result<S::Word, Error> {
        self.define(Expression::sum([(F::ONE, left), (F::ONE, right)]))
    }

    fn add_multiple(
        &mut self,
        factor: F,
        word: &S::Word,
        addend: &S::Word,
    ) -> Result<S::Word, Error> {
        self.define(Expression::sum([(factor, word), (F::ONE, addend)]))
    }

    fn call(&mut self, instance: &Instance<F>, state: &mut [S::Word]) -> Result<(), Error> {
        let outputs = self.run(instance, None, state)?;
        state[..outputs.len()].clone_from_slice(&outputs);
        Ok(())
    }

    fn call_and_fold(
        &mut self,
        instance: &Instance<F>,
        state: &[S::Word],
        fold: Fold,
    ) -> Result<Option<Vec<S::Word>>, Error> {
        self.run(instance, Some(fold), state).map(Some)
    }

    fn mul_add(&mut self, a: &S::Word, b: &S::Word, c: &S::Word) -> Result<S::Word, Error> {
        self.define(Expression::mul_add(a, b, F::ONE, c))
    }

    fn swap(
        &mut self,
        bit: &S::Word,
        left: &mut [S::Word],
        right: &mut [S::Word],
    ) -> Result<(), Error> {
        internal::check_elements("a swap", left.len(), right.len())?;
        self.assert_bit(bit, "a path bit is neither 0 nor 1")?;
        for (left, right) in left.iter_mut().zip(right) {
            let gap = self.add_multiple(-F::ONE, left, right)?;
            let first = self.mul_add(bit, &gap, left)?;
            let rest = [(F::ONE, &*left), (F::ONE, &*right), (-F::ONE, &first)];
            *right = self.define(Expression::sum(rest))?;
            *left = first;
        }
        Ok(())
    }

    fn hint(&mut self, hint: Hint, word: &S::Word) -> Result<Vec<S::Word>, Error> {
        let values = hint.values(self.system.value(word)).into_iter();
        values.map(|value| self.allocate(ForgeryKind::Hint, value)).collect()
    }

    fn advise(&mut self, advice: &Advice<F>, words: &[S::Word]) -> Result<Vec<S::Word>, Error> {
        let values = advice.values(words.iter().map(|word| self.system.value(word))).into_iter();
        values.map(|value| self.allocate(ForgeryKind::Hint, value)).collect()
    }

    fn assert_bit(&mut self, word: &S::Word, name: &'static str) -> Result<(), Error> {
        self.assert_zero(name, &Expression::mul_add(word, word, -F::ONE, word))
    }

    fn assert_equal(
        &mut self,
        left: &[S::Word],
        right: &[S::Word],
        fault: &'static str,
    ) -> Result<(), Error> {
        internal::check_elements("a comparison", left.len(), right.len())?;
        left.iter().zip(right).try_for_each(|(left, right)| {
            self.assert_zero(fault, &Expression::sum([(F::ONE, left), (-F::ONE, right)]))
        })
    }

    /// The sum of the bits stays below p, so a word has one decomposition or none.
    fn assert_bits(&mut self, word: &S::Word, bits: u32, fault: &'static str) -> Result<(), Error> {
        if check_bits::<F>(bits)? == 1 {
            return self.assert_bit(word, fault);
        }
        let limbs = self.system.value(word).map(F::to_limbs);
        let mut sum = self.constant(F::ZERO)?;
        for place in (0..bits as usize).rev() {
            let value = limbs.map(|limbs| F::from((limbs[place / 64] >> (place % 64) & 1) as u32));
            let bit = self.allocate(ForgeryKind::Digit, value)?;
            self.assert_bit(&bit, fault)?;
            sum = self.add_multiple(F::from(2), &sum, &bit)?;
        }
        self.assert_zero(fault, &Expression::sum([(F::ONE, &sum), (-F::ONE, word)]))
    }
}
