//! Poseidon2 (ePrint 2023/323).

use alloc::vec::Vec;
use core::iter::repeat_with;

use super::linear::{add_sum, blocks_of, blocks_of_m4, plonky3_block};
use super::{add_constants, poseidon, powers};
use crate::constants::diagonals::{self, Fraction};
use crate::constants::{Grain, is_secure_diagonal, keccak_chain};
use crate::error::require;
use crate::hash::{Parameter, Parameters, run_description};
use crate::{Bn254, Error, Field, Matrix, Permutation, Word, kernels};

/// The Poseidon2 permutation.
#[derive(Clone, Debug)]
pub struct Poseidon2<F> {
    /// One for each word of each external round.
    external_constants: Vec<F>,
    /// One for each internal round.
    internal_constants: Vec<F>,
    /// μᵢ − 1, where the internal matrix has μ on its diagonal and ones elsewhere.
    diagonal: Vec<F>,
    has_plonky3_block: bool,
    kernel: Option<kernels::Poseidon2>,
    small_kernel: Option<kernels::SmallPoseidon2>,
}

impl<F: Field> Permutation for Poseidon2<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.diagonal.len()
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        let (first, last) = self.external_constants.split_at(self.external_constants.len() / 2);
        self.external_matrix(x);
        self.external_rounds(x, first);
        for &constant in &self.internal_constants {
            x[0] = (x[0] + constant).pow(F::ALPHA);
            self.internal_matrix(x);
        }
        self.external_rounds(x, last);
    }

    fn permute(&self, states: &mut [F]) {
        if const { !F::IS_SMALL } && self.width() == 3 {
            let triples = kernels::Triples(&self.external_constants, &self.internal_constants);
            kernels::run(&triples, 3, states);
        } else if !(self.kernel.as_ref().is_some_and(|kernel| kernel.try_permute(states))
            || self.small_kernel.as_ref().is_some_and(|kernel| kernel.try_permute(states)))
        {
            run_description(self, states);
        }
    }

    fn parameters(&self) -> Parameters<F> {
        let definition = "Multiply by the external matrix. Then run half of the full rounds, the \
            partial rounds, and the other half. A full round adds its row of the external \
            constants, raises every word to the power alpha, and multiplies by the external \
            matrix. A partial round adds its internal constant to word 0, raises that word, and \
            then replaces each word by itself times its entry of the diagonal, plus the sum that \
            all words had just after that power.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("alpha", Parameter::Number(F::ALPHA)),
            ("full_rounds", Parameter::count(self.external_constants.len() / self.width())),
            ("partial_rounds", Parameter::count(self.internal_constants.len())),
            ("external_constants", Parameter::rows(&self.external_constants, self.width())),
            ("internal_constants", Parameter::List(self.internal_constants.clone())),
            ("external_matrix", Parameter::map(self.width(), |x| self.external_matrix(x))),
            ("diagonal", Parameter::List(self.diagonal.clone())),
        ]
    }
}

impl<F: Field> Poseidon2<F> {
    #[cfg(all(test, target_arch = "x86_64"))]
    pub(crate) fn kernel(&self) -> Option<&kernels::Poseidon2> {
        self.kernel.as_ref()
    }

    fn external_rounds<W: Word<F>>(&self, x: &mut [W], constants: &[F]) {
        for constants in constants.chunks_exact(x.len()) {
            add_constants(x, constants);
            powers(x);
            self.external_matrix(x);
        }
    }

    fn external_matrix<W: Word<F>>(&self, x: &mut [W]) {
        match x.len() {
            ..4 => add_sum(x),
            _ if self.has_plonky3_block => blocks_of(plonky3_block, x),
            _ => blocks_of_m4(x),
        }
    }

    fn internal_matrix<W: Word<F>>(&self, x: &mut [W]) {
        let sum = W::sum(x);
        match x {
            [a, b] => (*a, *b) = (*a + sum, b.double() + sum),
            [a, b, c] => (*a, *b, *c) = (*a + sum, *b + sum, c.double() + sum),
            _ => x.iter_mut().zip(&self.diagonal).for_each(|(word, &d)| *word = *word * d + sum),
        }
    }

    /// Poseidon2 with the designers' constants and internal matrix for these parameters. The width
    /// is 2, 3 or a multiple of 4 up to 24.
    ///
    /// # Errors
    /// It fails on any other width, and unless the full rounds are an even number from 2 to 1022,
    /// and the partial ones at most 1023.
    pub fn new(width: usize, full_rounds: usize, partial_rounds: usize) -> Result<Self, Error> {
        Self::generate(width, full_rounds, partial_rounds, |_, diagonal| {
            is_secure_diagonal(diagonal)
        })
    }

    /// Poseidon2 with your own constants. `external_constants` has one for each word of each external
    /// round, and `internal_constants` one for each internal round. The internal matrix is the
    /// all-ones matrix plus `diagonal`, whose length is the width.
    ///
    /// ```
    /// use hashloom_native::{Bn254, Instance, constants::keccak_chain, primitives::Poseidon2};
    ///
    /// let mut constants = keccak_chain::<Bn254>(b"my seed");
    /// let external = constants.by_ref().take(8 * 3).collect();
    /// let diagonal = [1u32, 1, 2].map(Bn254::from).into();
    /// let own = Poseidon2::with_constants(external, constants.take(56).collect(), diagonal)?;
    /// assert_eq!(Instance::new("own", own)?.width(), 3);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails where [`new`](Self::new) does, unless the constants fill whole rounds, if two rounds
    /// have the same ones, and unless the diagonal [is secure](is_secure_diagonal). At widths 2 and 3
    /// it must be the designers' (1, 2) or (1, 1, 2).
    pub fn with_constants(
        external_constants: Vec<F>,
        internal_constants: Vec<F>,
        diagonal: Vec<F>,
    ) -> Result<Self, Error> {
        let (width, count) = (diagonal.len(), external_constants.len());
        check_width(width)?;
        require!(
            count.is_multiple_of(width),
            "{count} external constants are no whole number of rounds of width {width}"
        );
        poseidon::check_rounds(count / width, internal_constants.len())?;
        poseidon::check_distinct(&external_constants, width)?;
        poseidon::check_distinct(&internal_constants, 1)?;
        if width < 4 {
            require!(
                diagonal == short_diagonal(width),
                "at widths 2 and 3, the diagonal is (1, 2) or (1, 1, 2)"
            );
        } else {
            require!(
                is_secure_diagonal(&diagonal),
                "the diagonal fails the designers' test for subspace trails"
            );
        }
        Self::of([external_constants, internal_constants], diagonal, false)
    }

    /// The same permutation with Plonky3's external matrix, whose blocks are circ(2, 3, 1, 1) and not
    /// the paper's M₄.
    ///
    /// # Errors
    /// It fails below width 8, where the matrix has no blocks or Plonky3 doubles it.
    pub fn with_plonky3_matrix(self) -> Result<Self, Error> {
        require!(self.width() >= 8, "Plonky3's matrix needs width 8 or more, not {}", self.width());
        Self::of([self.external_constants, self.internal_constants], self.diagonal, true)
    }

    /// What [`new`](Self::new) gives, where it is known how many diagonals fail the slow test.
    pub(crate) fn skipping(
        rejected: usize,
        width: usize,
        partial_rounds: usize,
    ) -> Result<Self, Error> {
        Self::generate(width, 8, partial_rounds, |index, _| index == rejected)
    }

    /// The designers' constants with Plonky3's matrices. It does not test the diagonal.
    pub(crate) fn plonky3(diagonal: &[Fraction], partial_rounds: usize) -> Result<Self, Error> {
        let mut grain = Grain::new(0, diagonal.len(), 8, partial_rounds)?;
        let constants = deal(repeat_with(|| grain.rejecting()), 8 * diagonal.len(), partial_rounds);
        Self::of(constants, diagonal.iter().map(diagonals::element).collect(), true)
    }

    fn generate(
        width: usize,
        full_rounds: usize,
        partial_rounds: usize,
        accept: impl Fn(usize, &[F]) -> bool,
    ) -> Result<Self, Error> {
        check_width(width)?;
        poseidon::check_rounds(full_rounds, partial_rounds)?;
        let mut grain = Grain::<F>::new(0, width, full_rounds, partial_rounds)?;
        let constants =
            deal(repeat_with(|| grain.rejecting()), width * full_rounds, partial_rounds);
        let diagonal = if width < 4 {
            short_diagonal(width)
        } else {
            let draw = || (0..width).map(|_| grain.reducing() - F::ONE).collect::<Vec<F>>();
            let mut candidates = repeat_with(draw).enumerate();
            candidates.find(|(index, d)| accept(*index, d)).expect("the stream is endless").1
        };
        Self::of(constants, diagonal, false)
    }

    fn of(
        [external_constants, internal_constants]: [Vec<F>; 2],
        diagonal: Vec<F>,
        has_plonky3_block: bool,
    ) -> Result<Self, Error> {
        let this = Self {
            external_constants,
            internal_constants,
            diagonal,
            has_plonky3_block,
            kernel: None,
            small_kernel: None,
        };
        let matrix = Matrix::of_map(this.width(), |x| this.external_matrix(x))?;
        let constants = [&this.external_constants, &this.internal_constants, &this.diagonal];
        let kernel = kernels::Poseidon2::new(&matrix, constants, !has_plonky3_block);
        let small = has_plonky3_block.then(|| kernels::SmallPoseidon2::new(constants));
        Ok(Self { kernel, small_kernel: small.flatten(), ..this })
    }
}

impl Poseidon2<Bn254> {
    /// gnark's default instance, whose seed names its parameters.
    pub(crate) fn gnark() -> Result<Self, Error> {
        let constants = keccak_chain(b"Poseidon2-BN254[t=2,rF=6,rP=50,d=5]");
        Self::of(deal(constants, 2 * 6, 50), short_diagonal(2), false)
    }
}

/// The external and the internal constants, from a stream that has them in the order of the rounds.
fn deal<F>(mut stream: impl Iterator<Item = F>, external: usize, internal: usize) -> [Vec<F>; 2] {
    let mut first: Vec<F> = stream.by_ref().take(external / 2).collect();
    let middle = stream.by_ref().take(internal).collect();
    first.extend(stream.take(external / 2));
    [first, middle]
}

fn short_diagonal<F: Field>(width: usize) -> Vec<F> {
    [1, 1, 2][3 - width..].iter().map(|&d| F::from(d)).collect()
}

pub(super) fn check_width(width: usize) -> Result<(), Error> {
    require!(
        matches!(width, 2 | 3 | 4 | 8 | 12 | 16 | 20 | 24),
        "Poseidon2 has width 2, 3 or a multiple of 4 up to 24, not {width}"
    );
    Ok(())
}
