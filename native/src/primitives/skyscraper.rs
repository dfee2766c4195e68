//! Skyscraper (ePrint 2025/058).

use alloc::vec::Vec;

use num_bigint::BigUint;
use sha2::{Digest, Sha256};

use super::add_constants;
use crate::error::require;
use crate::field::reduce;
use crate::hash::{Parameter, Parameters};
use crate::{Bar, Bls12_381, Bn254, Error, Field, Pallas, Permutation, Vesta, Word, kernels};

/// The Skyscraper permutation: a Feistel network over the extension F\[X\]/(Xⁿ + β), for n = 1, 2
/// or 3. The state is the left branch and then the right, each with its constant coefficient first.
#[derive(Clone, Debug)]
pub struct Skyscraper<F> {
    /// The degree n of the extension.
    degree: usize,
    beta: u32,
    /// The squaring rounds before the first Bar, and after the last.
    outer_squarings: usize,
    /// n for each round.
    pub(super) constants: Vec<F>,
    /// 2⁻²⁵⁶, which makes a round's square one Montgomery product of the plain integer.
    pub(super) sigma_inverse: F,
    kernel: kernels::Skyscraper<F>,
}

impl<F: Field> Permutation for Skyscraper<F> {
    type Field = F;

    fn width(&self) -> usize {
        2 * self.degree
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        for (round, constants) in self.constants.chunks_exact(self.degree).enumerate() {
            self.feistel_round(x, round, constants);
        }
    }

    fn permute(&self, states: &mut [F]) {
        self.kernel.permute(states);
    }

    fn parameters(&self) -> Parameters<F> {
        let definition = "The halves l and r of the state are polynomials modulo X^(width/2) + \
            beta, with their constant coefficients first. Row i of the constants, c, makes round \
            i, in which (l, r) becomes (r + f(l) + c, l). If i - outer_squarings is 0, 1, 4 or 5, \
            f is one Bar on all words of l together. Otherwise it is l^2*sigma_inverse.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("beta", Parameter::Number(self.beta.into())),
            ("outer_squarings", Parameter::count(self.outer_squarings)),
            ("sigma_inverse", Parameter::Element(self.sigma_inverse)),
            ("round_constants", Parameter::rows(&self.constants, self.degree)),
        ]
    }
}

impl<F: Field> Skyscraper<F> {
    #[inline(always)]
    pub(super) fn feistel_round<W: Word<F>>(&self, x: &mut [W], round: usize, constants: &[F]) {
        let (left, right) = x.split_at_mut(self.degree);
        let f = &mut [left[0]; 3][..self.degree];
        f.copy_from_slice(left);
        if self.is_bar_round(round) {
            W::bar(f, &Bar::ROTATED_CHI);
        } else {
            self.square(f);
            f.iter_mut().for_each(|word| *word = *word * self.sigma_inverse);
        }
        right.iter_mut().zip(&*f).for_each(|(word, &f)| *word += f);
        add_constants(right, constants);
        W::materialize(right);
        left.swap_with_slice(right);
    }

    pub(super) fn is_bar_round(&self, round: usize) -> bool {
        is_bar_round(self.outer_squarings, round)
    }

    /// Squares an element of the extension, where Xⁿ = −β.
    fn square<W: Word<F>>(&self, x: &mut [W]) {
        let beta = self.beta;
        match x {
            [a] => *a = a.square(),
            [a, b] => (*a, *b) = (a.square() - b.square().times(beta), (*a * *b).double()),
            [a, b, c] => {
                (*a, *b, *c) = (
                    a.square() - (*b * *c).times(2 * beta),
                    (*a * *b).double() - c.square().times(beta),
                    b.square() + (*a * *c).double(),
                );
            }
            _ => unreachable!("the constructor admits degrees 1 to 3"),
        }
    }

    /// Skyscraper of width 2, 4 or 6 on one of the four big fields. Version 1 has 10 rounds and
    /// version 2 has 18; any even number from 10 up adds or removes outer squarings.
    ///
    /// # Errors
    /// It fails on any other width or field, and unless the rounds are an even number from 10 to
    /// 1022.
    pub fn new(width: usize, rounds: usize) -> Result<Self, Error> {
        require!(matches!(width, 2 | 4 | 6), "Skyscraper has width 2, 4 or 6, not {width}");
        require!(
            rounds.is_multiple_of(2) && (10..1024).contains(&rounds),
            "Skyscraper has an even number of rounds from 10 to 1022, not {rounds}"
        );
        require!(
            !F::IS_PORTABLE
                && [Bn254::NAME, Bls12_381::NAME, Pallas::NAME, Vesta::NAME].contains(&F::NAME),
            "Skyscraper is not defined on {}",
            F::NAME
        );
        let degree = width / 2;
        let beta = match degree {
            3 if F::NAME == Bn254::NAME => 3,
            3 => 2,
            _ => 5,
        };
        let zeros = || core::iter::repeat_n(F::ZERO, degree);
        let inner = (0..(rounds - 2) * degree).map(|counter| round_constant(counter as u32));
        let sigma = F::from(2).pow(256);
        let (constants, outer_squarings) =
            (zeros().chain(inner).chain(zeros()).collect::<Vec<_>>(), (rounds - 6) / 2);
        let is_bar = |round| is_bar_round(outer_squarings, round);
        Ok(Self {
            degree,
            beta,
            outer_squarings,
            kernel: kernels::Skyscraper::new(degree, beta, &constants, is_bar),
            constants,
            sigma_inverse: sigma.invert().expect("p is odd"),
        })
    }
}

/// Between the outer squarings come two Bars, two squarings and two Bars.
fn is_bar_round(outer_squarings: usize, round: usize) -> bool {
    matches!(round.checked_sub(outer_squarings), Some(0 | 1 | 4 | 5))
}

fn round_constant<F: Field>(counter: u32) -> F {
    let seed = Sha256::new_with_prefix(counter.to_be_bytes()).chain_update("Skyscraper");
    reduce(&BigUint::from_bytes_be(&seed.chain_update([0; 18]).finalize()))
}
