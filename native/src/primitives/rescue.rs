//! Rescue-Prime (ePrint 2020/1143) and Rescue-Prime Optimized (ePrint 2022/1577).

use alloc::format;
use alloc::vec::Vec;
use core::iter::repeat_with;

use super::linear::RPO_ROW;
use super::{add_constants, check_rounds, check_width, powers};
use crate::constants::Sampler;
use crate::field::limbs;
use crate::hash::{Parameter, Parameters, run_description};
use crate::kernels::{self, Avx2};
use crate::{Error, Field, Goldilocks, Matrix, Permutation, Root, Word};

/// The Rescue-Prime permutation. **Published attacks put its margin in doubt** where a digest is one
/// word.
#[derive(Clone, Debug)]
pub struct RescuePrime<F>(Layers<F>);

/// The Rescue-Prime Optimized permutation, on 12 words of Goldilocks.
#[derive(Clone, Debug)]
pub struct Rpo(Layers<Goldilocks>, kernels::Layers);

impl<F: Field> Permutation for RescuePrime<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.0.mds.size()
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        for step in 0..self.0.steps() {
            self.0.sbox(x, step);
            self.0.affine(x, step);
        }
    }

    fn parameters(&self) -> Parameters<F> {
        let definition = "Each row of constants makes a step: raise every word to a power, \
            multiply by the matrix, and add the row. The power is alpha in steps 0, 2, 4 and so \
            on, and 1/alpha in the others.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("alpha", Parameter::Number(F::ALPHA)),
            ("round_constants", Parameter::rows(&self.0.constants, self.width())),
            ("matrix", Parameter::matrix(&self.0.mds)),
        ]
    }
}

impl Permutation for Rpo {
    type Field = Goldilocks;

    fn width(&self) -> usize {
        self.0.mds.size()
    }

    fn rounds<W: Word<Goldilocks>>(&self, x: &mut [W]) {
        for step in 0..self.0.steps() {
            self.0.affine(x, step);
            self.0.sbox(x, step);
        }
    }

    fn permute(&self, states: &mut [Goldilocks]) {
        match Avx2::get() {
            Some(avx2) => avx2.rpo(&self.1, states),
            None => run_description(self, states),
        }
    }

    fn parameters(&self) -> Parameters<Goldilocks> {
        let definition = "Each row of constants makes a step: multiply by the matrix, add the \
            row, and raise every word to a power. The power is alpha in steps 0, 2, 4 and so on, \
            and 1/alpha in the others.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("alpha", Parameter::Number(Goldilocks::ALPHA)),
            ("round_constants", Parameter::rows(&self.0.constants, self.width())),
            ("matrix", Parameter::matrix(&self.0.mds)),
        ]
    }
}

/// The two layers of a step, which is half a round. The designs differ in their order.
#[derive(Clone, Debug)]
struct Layers<F> {
    mds: Matrix<F>,
    /// One for each word of each step.
    constants: Vec<F>,
    root: Root<F>,
}

impl<F: Field> Layers<F> {
    fn sbox<W: Word<F>>(&self, x: &mut [W], step: usize) {
        if step.is_multiple_of(2) { powers(x) } else { W::roots(x, &self.root) }
    }

    fn affine<W: Word<F>>(&self, x: &mut [W], step: usize) {
        self.mds.apply(x);
        add_constants(x, &self.constants[step * x.len()..]);
    }

    fn steps(&self) -> usize {
        self.constants.len() / self.mds.size()
    }

    fn new(label: &str, mds: Matrix<F>, rounds: usize) -> Result<Self, Error> {
        let (p, width) = (limbs::to_biguint(&F::MODULUS), mds.size());
        let seed = format!("{label}({p},{width},{},128)", F::DIGEST_WORDS);
        let mut sampler = Sampler::shake256(&[seed.as_bytes()]);
        let constants = repeat_with(|| sampler.wide()).take(2 * rounds * width).collect();
        Ok(Self { mds, constants, root: Root::new(F::ALPHA)? })
    }
}

impl<F: Field> RescuePrime<F> {
    /// Rescue-Prime with the designers' constants, for a capacity of [`Field::DIGEST_WORDS`].
    ///
    /// # Errors
    /// It fails unless the width is above the capacity and at most 40, and there are 1 to 1023
    /// rounds.
    pub fn new(width: usize, rounds: usize) -> Result<Self, Error> {
        check_width("Rescue-Prime", F::DIGEST_WORDS + 1, width)?;
        check_rounds("Rescue-Prime", rounds)?;
        // Reducing the Vandermonde matrix (A | B) gives (I | A⁻¹·B).
        let generator = super::generator::<F>("Rescue-Prime")?;
        let half = |start| Matrix::from_fn(width, |i, j| generator.pow((i * (start + j)) as u64));
        let inverse = half(0)?
            .inverse()
            .ok_or_else(|| Error::InvalidParameters("the generator's powers repeat".into()))?;
        Layers::new("Rescue-XLIX", inverse.times(&half(width)?).transpose(), rounds).map(Self)
    }
}

impl Rpo {
    /// RPO with the designers' constants. They specify 7 rounds.
    ///
    /// ```
    /// use hashloom_native::{Instance, primitives::Rpo};
    ///
    /// let instance = Instance::new("rpo-8-rounds", Rpo::new(8)?)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails unless there are 1 to 1023 rounds.
    pub fn new(rounds: usize) -> Result<Self, Error> {
        check_rounds("RPO", rounds)?;
        let layers = Layers::new("RPO", Matrix::circulant(&RPO_ROW)?, rounds)?;
        let kernel = kernels::Layers::of(&layers.mds, &layers.constants);
        Ok(Self(layers, kernel))
    }
}
