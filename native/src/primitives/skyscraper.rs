//! Skyscraper (ePrint 2025/058).

use alloc::string::String;
use alloc::vec::Vec;

use num_bigint::BigUint;
use sha2::{Digest, Sha256};

use super::{add_constants, check_rounds};
use crate::error::require;
use crate::field::{limbs, power, reduce};
use crate::hash::{Parameter, Parameters, run_description};
use crate::{Bar, Error, Field, Permutation, Word, kernels};

/// The rounds between the outer squarings.
const MIDDLE: &str = "BBSSBB";

/// The Skyscraper permutation: a Feistel network over the extension F\[X\]/(Xⁿ + β), for n = 1, 2
/// or 3. The state is the left branch and then the right, each with its constant coefficient first.
#[derive(Clone, Debug)]
pub struct Skyscraper<F> {
    /// The degree n of the extension.
    degree: usize,
    beta: u32,
    /// Whether each round has a Bar, and not a squaring.
    bars: Vec<bool>,
    /// n for each round.
    pub(super) constants: Vec<F>,
    /// 2⁻²⁵⁶, which makes a round's square one Montgomery product of the plain integer.
    pub(super) sigma_inverse: F,
    kernel: Option<kernels::Skyscraper<F>>,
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
        match &self.kernel {
            Some(kernel) if const { !F::IS_PORTABLE } => kernel.permute(states),
            _ => run_description(self, states),
        }
    }

    fn parameters(&self) -> Parameters<F> {
        macro_rules! definition {
            ($bar_rounds:literal) => {
                concat!(
                    "The halves l and r of the state are polynomials modulo X^(width/2) + beta, \
                     with their constant coefficients first. Row i of the constants, c, makes round \
                     i, in which (l, r) becomes (r + f(l) + c, l). If ",
                    $bar_rounds,
                    ", f is one Bar on all words of l together. Otherwise it is l^2*sigma_inverse."
                )
            };
        }
        let outer = self.bars.len().saturating_sub(MIDDLE.len()) / 2;
        let (definition, order) = if self.bars.iter().copied().eq(bars(&usual_order(outer))) {
            let definition = definition!("i - outer_squarings is 0, 1, 4 or 5");
            (definition, ("outer_squarings", Parameter::count(outer)))
        } else {
            let flags = self.bars.iter().map(|&is_bar| F::from(u32::from(is_bar))).collect();
            (definition!("entry i of is_bar is 1"), ("is_bar", Parameter::List(flags)))
        };
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("beta", Parameter::Number(self.beta.into())),
            order,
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
        self.bars[round]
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

    /// Skyscraper of width 2, 4 or 6, on any field of 249 to 256 bits. Version 1 has 10 rounds and
    /// version 2 has 18; any even number from 10 up adds or removes outer squarings.
    ///
    /// β is the least that makes Xⁿ + β irreducible, which is the paper's on its four fields.
    ///
    /// ```
    /// use hashloom_native::{Compression, Grumpkin, Instance, primitives::Skyscraper};
    ///
    /// let hash = Instance::new("skyscraper2-grumpkin-t2", Skyscraper::new(2, 18)?)?
    ///     .with_compression(Compression::feed_forward(1))?;
    /// assert_eq!(hash.compress(&[1u32, 2].map(Grumpkin::from))?.len(), 1);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on any other width or field, and unless the rounds are an even number from 10 to
    /// 1022. Width 6 also needs 3 to divide p − 1, since no X³ + β is irreducible otherwise.
    pub fn new(width: usize, rounds: usize) -> Result<Self, Error> {
        require!(
            rounds.is_multiple_of(2) && (10..1024).contains(&rounds),
            "Skyscraper has an even number of rounds from 10 to 1022, not {rounds}; \
             `Skyscraper::reduced` takes others, for study"
        );
        let mut this = Self::reduced(width, &usual_order((rounds - MIDDLE.len()) / 2))?;
        if !F::IS_PORTABLE {
            let (degree, is_bar) = (this.degree, |round| this.bars[round]);
            this.kernel =
                Some(kernels::Skyscraper::new(degree, this.beta, &this.constants, is_bar));
        }
        Ok(this)
    }

    /// Skyscraper with the rounds that `order` spells, **for study: it claims no security.** `S` is
    /// a squaring and `B` is a Bar, so version 1 is `SSBBSSBBSS`. The first round and the last have
    /// no constant.
    ///
    /// ```
    /// use hashloom_native::{Bn254, Instance, primitives::Skyscraper};
    ///
    /// // The smallest version that the paper's section 4.3.2 attacks.
    /// let weak = Instance::new("five-rounds", Skyscraper::reduced(2, "SSBSS")?)?;
    /// weak.permute(&mut [0u32, 1].map(Bn254::from))?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on a width or field that [`new`](Self::new) refuses, and unless `order` has 1 to
    /// 1023 of those two letters and nothing else.
    pub fn reduced(width: usize, order: &str) -> Result<Self, Error> {
        require!(matches!(width, 2 | 4 | 6), "Skyscraper has width 2, 4 or 6, not {width}");
        // The paper asks for p ≥ 2²⁴⁸ and an even number of bytes.
        require!(
            F::BYTES == 32,
            "Skyscraper is not defined on {}: it needs a prime of 249 to 256 bits",
            F::NAME
        );
        require!(
            order.chars().all(|round| matches!(round, 'S' | 'B')),
            "each of Skyscraper's rounds is S for a squaring or B for a Bar"
        );
        check_rounds("Skyscraper", order.len())?;
        let degree = width / 2;
        let inner = degree..(order.len() - 1) * degree;
        let constant = |index: usize| match inner.contains(&index) {
            true => round_constant((index - degree) as u32),
            false => F::ZERO,
        };
        Ok(Self {
            degree,
            beta: beta::<F>(degree)?,
            bars: bars(order).collect(),
            constants: (0..order.len() * degree).map(constant).collect(),
            sigma_inverse: F::from(2).pow(256).invert().expect("p is odd"),
            kernel: None,
        })
    }
}

fn usual_order(outer_squarings: usize) -> String {
    let outer = "S".repeat(outer_squarings);
    [&outer, MIDDLE, &outer].concat()
}

fn bars(order: &str) -> impl Iterator<Item = bool> {
    order.chars().map(|round| round == 'B')
}

/// For n = 2 or 3, Xⁿ + β is irreducible exactly if −β is no n-th power, which is Euler's criterion.
fn beta<F: Field>(degree: usize) -> Result<u32, Error> {
    if degree == 1 {
        // No round reads it, but the exported parameters have it.
        return Ok(5);
    }
    let mut exponent = (-F::ONE).to_limbs();
    let has_non_powers = limbs::div_rem_small(&mut exponent, degree as u64) == 0;
    let is_irreducible = |&beta: &u32| has_non_powers && power(-F::from(beta), &exponent) != F::ONE;
    (1..1 << 16).find(is_irreducible).ok_or_else(|| {
        Error::InvalidParameters(alloc::format!(
            "Skyscraper of width {} is not defined on {}: no X^{degree} + beta is irreducible",
            2 * degree,
            F::NAME
        ))
    })
}

fn round_constant<F: Field>(counter: u32) -> F {
    let seed = Sha256::new_with_prefix(counter.to_be_bytes()).chain_update("Skyscraper");
    reduce(&BigUint::from_bytes_be(&seed.chain_update([0; 18]).finalize()))
}
