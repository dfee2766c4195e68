//! Poseidon2 at width 3. Its matrices are a few sums, which cost less as one step than one by one.

use super::lanes::{Lanes, Rounds};
use super::montgomery::{add, fifth_power_with, with_multiplier};
use super::multiplier::Multiplier;
use super::{is_big, residue, residues_mut};
use crate::field::limbs::Limbs;
use crate::{Field, Word};

/// A word that kernels run on.
pub(crate) trait Mix<F: Field>: Word<F> {
    /// Multiplies by the external or the internal matrix, and adds `constants` to the first words.
    #[inline]
    fn mix(x: &mut [Self; 3], is_internal: bool, constants: &[F]) {
        let sum = Self::sum(x);
        if is_internal {
            x[2] = x[2].double();
        }
        x.iter_mut().for_each(|word| *word += sum);
        x.iter_mut().zip(constants).for_each(|(word, &constant)| *word += constant);
    }
}

impl<F: Field> Mix<F> for F {}

impl<F: Field> Mix<F> for Lanes<F> {}

/// The constants of the external rounds and of the internal ones.
pub(crate) struct Triples<'a, F>(pub(crate) &'a [F], pub(crate) &'a [F]);

impl<F: Field> Triples<'_, F> {
    /// One state of a big field, with the S-boxes inlined.
    #[inline(always)]
    fn on_residues(&self, multiplier: impl Multiplier, x: &mut [Limbs; 3]) {
        let (before, after) = self.0.split_at(self.0.len() / 2);
        let mix = |x: &mut [Limbs; 3]| {
            let sum = add::<F>(&add::<F>(&x[0], &x[1]), &x[2]);
            for word in x {
                *word = add::<F>(word, &sum);
            }
        };
        mix(x);
        for (half, constants) in [before, after].into_iter().enumerate() {
            for (i, constant) in constants.iter().enumerate() {
                x[i % 3] =
                    fifth_power_with::<F>(multiplier, &add::<F>(&x[i % 3], residue(constant)));
                if i % 3 == 2 {
                    mix(x);
                }
            }
            if half == 0
                && let [first, later @ ..] = self.1
            {
                let mut a = add::<F>(&x[0], residue(first));
                for constant in later.iter().chain([&F::ZERO]) {
                    // Only two sums lie between one S-box and the next.
                    let others = add::<F>(&x[1], &x[2]);
                    let rest = add::<F>(&others, residue(constant));
                    x[2] = add::<F>(&x[2], &x[2]);
                    let image = fifth_power_with::<F>(multiplier, &a);
                    a = add::<F>(&add::<F>(&image, &image), &rest);
                    let sum = add::<F>(&image, &others);
                    x[1] = add::<F>(&x[1], &sum);
                    x[2] = add::<F>(&x[2], &sum);
                }
                x[0] = a;
            }
        }
    }
}

impl<F: Field> Rounds<F> for Triples<'_, F> {
    fn run<W: Mix<F>>(&self, state: &mut [W]) {
        let x: &mut [W; 3] = state.try_into().expect("the width is 3");
        let (before, after) = self.0.split_at(self.0.len() / 2);
        let mut is_internal = false;
        // Each matrix is followed by the constants and the S-boxes of the next round.
        for (constants, count) in [(before, 3), (self.1, 1), (after, 3)] {
            for constants in constants.chunks_exact(count) {
                W::mix(x, is_internal, constants);
                x[..count].iter_mut().for_each(|word| *word = word.pow(F::ALPHA));
                is_internal = count == 1;
            }
        }
        W::mix(x, false, &[]);
    }

    fn run_one(&self, state: &mut [F]) {
        if const { is_big::<F>() && F::ALPHA == 5 } {
            let x = residues_mut(state).try_into().expect("the width is 3");
            return with_multiplier!(multiplier => self.on_residues(multiplier, x));
        }
        self.run(state);
    }
}
