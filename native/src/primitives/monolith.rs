//! Monolith-64 and Monolith-31 (ePrint 2023/1025).

use alloc::vec::Vec;
use core::iter::{repeat_n, repeat_with};

use super::add_constants;
use super::linear::RPO_ROW;
use crate::constants::Sampler;
use crate::error::require;
use crate::field::digits::{BarShape, DigitMap};
use crate::hash::{Parameter, Parameters, run_description};
use crate::kernels::{Layers, try_monolith};
use crate::{Bar, Error, Field, Goldilocks, Matrix, Mersenne31, Permutation, Word};

/// The first row of Monolith-31's matrix at width 16.
const ROW_16: [u32; 16] = [
    61402, 17845, 26798, 59689, 12021, 40901, 41351, 27521, 56951, 12034, 53865, 43244, 7454,
    33823, 28750, 1108,
];

/// The Monolith permutation, on Goldilocks or on Mersenne31.
#[derive(Clone, Debug)]
pub struct Monolith<F = Goldilocks> {
    /// One for each word of each round. Those of the last round are zero.
    constants: Vec<F>,
    /// The layer that the paper calls Concrete.
    mds: Matrix<F>,
    bar: Bar<F>,
    /// The matrix and the constants, as the kernels for Goldilocks take them.
    layers: Option<Layers>,
}

impl<F: Field> Permutation for Monolith<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.mds.size()
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        self.mds.apply(x);
        for constants in self.constants.chunks_exact(x.len()) {
            W::bar(&mut x[..Self::BARS], &self.bar);
            W::materialize_above(4, &mut x[Self::BARS..]);
            bricks(x);
            self.mds.apply(x);
            add_constants(x, constants);
        }
    }

    fn permute(&self, states: &mut [F]) {
        if !self.layers.as_ref().is_some_and(|layers| try_monolith(layers, states)) {
            run_description(self, states);
        }
    }

    fn parameters(&self) -> Parameters<F> {
        let definition = "Multiply by the matrix. Each round then applies the Bar to each of the \
            first bar_words words, which gives y. It replaces word i by y[i] + y[i - 1]^2 for \
            each i from 1, multiplies by the matrix, and adds its constants.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("bar_words", Parameter::count(Self::BARS)),
            ("round_constants", Parameter::rows(&self.constants, self.width())),
            ("matrix", Parameter::matrix(&self.mds)),
        ]
    }
}

/// From the last word down, so that each square is of an input.
fn bricks<F: Field, W: Word<F>>(x: &mut [W]) {
    for i in (1..x.len()).rev() {
        x[i] += x[i - 1].square();
    }
}

impl<F: Field> Monolith<F> {
    /// How many words go through a Bar in each round: about 256 bits of them.
    const BARS: usize = F::DIGEST_WORDS;

    fn of(mds: Matrix<F>, bar: Bar<F>, rounds: usize) -> Result<Self, Error> {
        // The seed has one byte for the number.
        require!((1..256).contains(&rounds), "Monolith has 1 to 255 rounds, not {rounds}");
        let width = mds.size();
        let digit_bits = bar.shape().radices.iter().rev().map(|radix| radix.ilog2() as u8);
        let mut sampler = sampler::<F>(width, rounds, &Vec::from_iter(digit_bits));
        let drawn = repeat_with(|| sampler.unmasked()).take((rounds - 1) * width);
        Ok(Self {
            constants: drawn.chain(repeat_n(F::ZERO, width)).collect(),
            mds,
            bar,
            layers: None,
        })
    }
}

fn sampler<F: Field>(width: usize, rounds: usize, purpose: &[u8]) -> Sampler {
    let p = &F::MODULUS[0].to_le_bytes()[..F::BYTES];
    Sampler::shake128(&[b"Monolith", &[width as u8, rounds as u8], p, purpose])
}

impl Monolith {
    #[cfg(all(test, target_arch = "x86_64"))]
    pub(crate) fn layers(&self) -> &Layers {
        self.layers.as_ref().expect("Goldilocks has kernels")
    }

    /// Monolith-64 of width 8 or 12 with the designers' constants. They specify 6 rounds.
    ///
    /// ```
    /// use hashloom_native::{Instance, primitives::Monolith};
    ///
    /// let instance = Instance::new("monolith-8-rounds", Monolith::new(12, 8)?)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on any other width, and unless there are 1 to 255 rounds.
    pub fn new(width: usize, rounds: usize) -> Result<Self, Error> {
        require!(matches!(width, 8 | 12), "Monolith has width 8 or 12, not {width}");
        let row: &[u32] = if width == 8 { &[23, 8, 13, 10, 7, 6, 21, 8] } else { &RPO_ROW };
        let this = Self::of(Matrix::circulant(row)?, Bar::CHI, rounds)?;
        let constants = [&[Goldilocks::ZERO; 12][..width], &this.constants].concat();
        Ok(Self { layers: Some(Layers::of(&this.mds, &constants)), ..this })
    }
}

impl Monolith<Mersenne31> {
    /// Monolith-31 of width 16 or 24 with the designers' constants. They specify 6 rounds. Its digits
    /// have 8, 8, 8 and 7 bits, from the least significant.
    ///
    /// # Errors
    /// It fails on any other width, and unless there are 1 to 255 rounds.
    pub fn on_mersenne31(width: usize, rounds: usize) -> Result<Self, Error> {
        require!(matches!(width, 16 | 24), "Monolith-31 has width 16 or 24, not {width}");
        let mds = if width == 16 { Matrix::circulant(&ROW_16) } else { cauchy(width, rounds) };
        let shape = BarShape { radices: &[128, 256, 256, 256], map: DigitMap::Chi, rotation: 0 };
        Self::of(mds?, Bar::new(shape), rounds)
    }
}

/// The matrix 1/(xᵢ + yⱼ), where each y has 29 bits, and the x are their distinct lowest 22.
fn cauchy(width: usize, rounds: usize) -> Result<Matrix<Mersenne31>, Error> {
    let (mut sampler, mut y) = (sampler::<Mersenne31>(width, rounds, b"\x10\x0fMDS"), Vec::new());
    let x = |y: u32| y % (1 << 22);
    while y.len() < width {
        let drawn = u32::from_le_bytes(sampler.bytes()) % (1 << 29);
        if y.iter().all(|&earlier| x(earlier) != x(drawn)) {
            y.push(drawn);
        }
    }
    Matrix::from_fn(width, |i, j| Mersenne31::from(x(y[i]) + y[j]).invert_or_zero())
}
