//! Monolith-64 (ePrint 2023/1025).

use alloc::vec::Vec;
use core::iter::{repeat_n, repeat_with};

use super::add_constants;
use super::linear::RPO_ROW;
use crate::constants::Sampler;
use crate::error::require;
use crate::hash::{Parameter, Parameters, run_description};
use crate::kernels::{Layers, try_monolith};
use crate::{Bar, Error, Field, Goldilocks, Matrix, Permutation, Word};

/// How many words go through a Bar in each round.
const BARS: usize = 4;

/// The Monolith permutation on Goldilocks.
#[derive(Clone, Debug)]
pub struct Monolith {
    /// One for each word of each round. Those of the last round are zero.
    constants: Vec<Goldilocks>,
    /// The layer that the paper calls Concrete.
    mds: Matrix<Goldilocks>,
    /// The matrix and the constants, as the kernels take them.
    layers: Layers,
}

impl Permutation for Monolith {
    type Field = Goldilocks;

    fn width(&self) -> usize {
        self.mds.size()
    }

    fn rounds<W: Word<Goldilocks>>(&self, x: &mut [W]) {
        self.mds.apply(x);
        for constants in self.constants.chunks_exact(x.len()) {
            W::bar(&mut x[..BARS], &Bar::CHI);
            W::materialize_above(4, &mut x[BARS..]);
            bricks(x);
            self.mds.apply(x);
            add_constants(x, constants);
        }
    }

    fn permute(&self, states: &mut [Goldilocks]) {
        if !try_monolith(&self.layers, states) {
            run_description(self, states);
        }
    }

    fn parameters(&self) -> Parameters<Goldilocks> {
        let definition = "Multiply by the matrix. Each round then applies the Bar to each of the \
            first bar_words words, which gives y. It replaces word i by y[i] + y[i - 1]^2 for \
            each i from 1, multiplies by the matrix, and adds its constants.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("bar_words", Parameter::count(BARS)),
            ("round_constants", Parameter::rows(&self.constants, self.width())),
            ("matrix", Parameter::matrix(&self.mds)),
        ]
    }
}

/// From the last word down, so that each square is of an input.
fn bricks<W: Word<Goldilocks>>(x: &mut [W]) {
    for i in (1..x.len()).rev() {
        x[i] += x[i - 1].square();
    }
}

impl Monolith {
    #[cfg(all(test, target_arch = "x86_64"))]
    pub(crate) fn layers(&self) -> &Layers {
        &self.layers
    }

    /// Monolith of width 8 or 12 with the designers' constants. They specify 6 rounds.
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
        // The seed has one byte for the number.
        require!((1..256).contains(&rounds), "Monolith has 1 to 255 rounds, not {rounds}");
        let row: &[u32] = if width == 8 { &[23, 8, 13, 10, 7, 6, 21, 8] } else { &RPO_ROW };
        let (p, digit_bits) = (Goldilocks::MODULUS[0].to_le_bytes(), [8; 8]);
        let mut sampler =
            Sampler::shake128(&[b"Monolith", &[width as u8, rounds as u8], &p, &digit_bits]);
        let drawn = repeat_with(|| sampler.rejecting()).take((rounds - 1) * width);
        let constants: Vec<_> = drawn.chain(repeat_n(Goldilocks::ZERO, width)).collect();
        let mds = Matrix::circulant(row)?;
        let layers = Layers::of(&mds, &[&[Goldilocks::ZERO; 12][..width], &constants].concat());
        Ok(Self { constants, mds, layers })
    }
}
