//! Poseidon (ePrint 2019/458).

use alloc::vec::Vec;
use core::iter::repeat_with;

use super::{add_constants, check_width, powers};
use crate::constants::{
    Grain, dusk_constants, plonky2_constants, resists_subspace_trails, starknet_constant,
};
use crate::error::require;
use crate::hash::{Parameter, Parameters, run_description};
use crate::kernels::Hades;
use crate::{
    Bls12_381, Bn254, Convention, Error, Field, Goldilocks, Matrix, Permutation, Stark252, Word,
};

/// The Poseidon permutation.
#[derive(Clone, Debug)]
pub struct Poseidon<F> {
    full_rounds: usize,
    partial_rounds: usize,
    /// The word that has the S-box of a partial round: the first or the last.
    partial_word: usize,
    /// One for each word of each round.
    constants: Vec<F>,
    mds: Matrix<F>,
    kernel: Option<Hades<F>>,
    convention: Option<Convention>,
}

impl<F: Field> Permutation for Poseidon<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.mds.size()
    }

    fn convention(&self) -> Option<Convention> {
        self.convention
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        let partial = self.full_rounds / 2..self.full_rounds / 2 + self.partial_rounds;
        for (round, constants) in self.constants.chunks_exact(x.len()).enumerate() {
            add_constants(x, constants);
            powers(if partial.contains(&round) { &mut x[self.partial_word..][..1] } else { x });
            self.mds.apply(x);
        }
    }

    fn permute(&self, states: &mut [F]) {
        match &self.kernel {
            Some(kernel) if self.partial_word == 0 => kernel.permute(states),
            Some(mirrored) => {
                let mirror =
                    |states: &mut [F]| states.chunks_mut(self.width()).for_each(<[F]>::reverse);
                mirror(states);
                mirrored.permute(states);
                mirror(states);
            }
            None => run_description(self, states),
        }
    }

    fn parameters(&self) -> Parameters<F> {
        let definition = "Each round adds its constants, raises words to the power alpha, and \
                 multiplies by the matrix. Half of the full rounds come first and half last, \
                 and raise every word. The partial rounds raise only the word at \
                 partial_word.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("alpha", Parameter::Number(F::ALPHA)),
            ("full_rounds", Parameter::count(self.full_rounds)),
            ("partial_rounds", Parameter::count(self.partial_rounds)),
            ("partial_word", Parameter::count(self.partial_word)),
            ("round_constants", Parameter::rows(&self.constants, self.width())),
            ("matrix", Parameter::matrix(&self.mds)),
        ]
    }
}

impl<F: Field> Poseidon<F> {
    /// Poseidon with the designers' constants and matrix for these parameters.
    ///
    /// # Errors
    /// It fails unless the width is 2 to 40, the full rounds are an even number from 2 to 1022, and
    /// the partial ones at most 1023.
    pub fn new(width: usize, full_rounds: usize, partial_rounds: usize) -> Result<Self, Error> {
        Self::generate(0, width, full_rounds, partial_rounds, resists_subspace_trails)
    }

    /// Poseidon with your own constants and matrix. `constants` has one for each word of each round,
    /// in the order of the rounds. [`constants`](crate::constants) has an example.
    ///
    /// # Errors
    /// It fails where [`new`](Self::new) does, on another number of constants, if two rounds have the
    /// same ones, and unless the matrix [is MDS](Matrix::check_mds) and
    /// [resists subspace trails](resists_subspace_trails).
    pub fn with_constants(
        full_rounds: usize,
        partial_rounds: usize,
        constants: Vec<F>,
        mds: Matrix<F>,
    ) -> Result<Self, Error> {
        let width = mds.size();
        check_width("Poseidon", 2, width)?;
        check_rounds(full_rounds, partial_rounds)?;
        let count = width * (full_rounds + partial_rounds);
        Error::check_elements("Poseidon's list of constants", count, constants.len())?;
        check_distinct(&constants, width)?;
        mds.check_mds()?;
        require!(
            resists_subspace_trails(&mds),
            "the matrix lets a subspace avoid the partial rounds' S-box"
        );
        Ok(Self::of(full_rounds, partial_rounds, constants, mds))
    }

    /// What [`new`](Self::new) gives, where the first matrix is known to pass the slow test. The
    /// designers seed Grain with the S-box tag 0, and `zkhash` with 1.
    pub(crate) fn with_first_matrix(
        tag: u8,
        width: usize,
        partial_rounds: usize,
    ) -> Result<Self, Error> {
        Self::generate(tag, width, 8, partial_rounds, |_| true)
    }

    fn generate(
        tag: u8,
        width: usize,
        full_rounds: usize,
        partial_rounds: usize,
        accept: fn(&Matrix<F>) -> bool,
    ) -> Result<Self, Error> {
        check_width("Poseidon", 2, width)?;
        check_rounds(full_rounds, partial_rounds)?;
        let mut grain = Grain::new(tag, width, full_rounds, partial_rounds)?;
        let count = width * (full_rounds + partial_rounds);
        let constants = repeat_with(|| grain.rejecting()).take(count).collect();
        let mds = loop {
            let matrix = grain.cauchy_matrix(width)?;
            if accept(&matrix) {
                break matrix;
            }
        };
        Ok(Self::of(full_rounds, partial_rounds, constants, mds))
    }

    fn of(full_rounds: usize, partial_rounds: usize, constants: Vec<F>, mds: Matrix<F>) -> Self {
        let kernel = Hades::new(&mds, full_rounds, &constants);
        Self {
            full_rounds,
            partial_rounds,
            partial_word: 0,
            constants,
            mds,
            kernel,
            convention: None,
        }
    }

    /// The same rounds, with the partial S-box on the last word.
    pub(crate) fn raising_last_word(self) -> Result<Self, Error> {
        // The kernel has its S-box on the first word, so it gets the words in reverse.
        let last = self.width() - 1;
        let mirrored = Matrix::from_fn(last + 1, |i, j| self.mds.entry(last - i, last - j))?;
        let reversed =
            self.constants.chunks(last + 1).flat_map(|round| round.iter().rev().copied());
        let kernel = Hades::new(&mirrored, self.full_rounds, &Vec::from_iter(reversed));
        Ok(Self { partial_word: last, kernel, ..self })
    }
}

impl Poseidon<Bn254> {
    /// circomlib's permutation for `width − 1` inputs. An instance of it has circomlib's convention.
    ///
    /// To hash as circomlib does, call [`circomlib_poseidon`](crate::instances::circomlib_poseidon),
    /// which takes the number of inputs and gives a whole instance.
    ///
    /// # Errors
    ///
    /// The width is not 2 to 17.
    pub fn circomlib(width: usize) -> Result<Self, Error> {
        require!((2..=17).contains(&width), "circomlib's Poseidon has width 2 to 17, not {width}");
        let (_, partial_rounds) = Self::recommended_rounds(width)?;
        let poseidon = Self::with_first_matrix(0, width, partial_rounds.next_multiple_of(width))?;
        Ok(Self { convention: Some(Convention::Circomlib), ..poseidon })
    }
}

impl Poseidon<Bls12_381> {
    /// dusk-poseidon's instance. It stores its constants and its matrix in Montgomery form and reads
    /// them as integers, so each is 2²⁵⁶ times what its generator gives.
    pub(crate) fn dusk() -> Result<Self, Error> {
        const WIDTH: usize = 5;
        let sigma = Bls12_381::from(2u32).pow(256);
        let constants: Vec<_> =
            dusk_constants::<Bls12_381>().take(WIDTH * 68).map(|it| it * sigma).collect();
        let entry = |i, j| sigma * Bls12_381::from((i + j + WIDTH) as u32).invert_or_zero();
        Self::of(8, 60, constants, Matrix::from_fn(WIDTH, entry)?).raising_last_word()
    }

    /// The neptune crate's instance: Grain's constants under the tag 1, and the matrix 1/(i + j + t).
    pub(crate) fn filecoin(width: usize, partial_rounds: usize) -> Result<Self, Error> {
        let mut grain = Grain::new(1, width, 8, partial_rounds)?;
        let constants = repeat_with(|| grain.rejecting()).take(width * (8 + partial_rounds));
        let entry = |i, j| Bls12_381::from((i + j + width) as u32).invert_or_zero();
        Ok(Self::of(8, partial_rounds, constants.collect(), Matrix::from_fn(width, entry)?))
    }
}

impl Poseidon<Stark252> {
    /// Starknet's instance, whose matrix is all ones with 2, −2 and −3 added on its diagonal.
    pub(crate) fn starknet() -> Result<Self, Error> {
        let [one, two, three] = [1u32, 2, 3].map(Stark252::from);
        let mds = Matrix::from_fn(3, |i, j| if i == j { [three, -one, -two][i] } else { one })?;
        Self::of(8, 83, (0..3 * (8 + 83)).map(starknet_constant).collect(), mds).raising_last_word()
    }
}

impl Poseidon<Goldilocks> {
    /// Plonky2's instance, whose matrix came from a search for a fast one.
    pub(crate) fn plonky2() -> Result<Self, Error> {
        let circulant = Matrix::circulant(&[17, 15, 41, 16, 2, 28, 13, 13, 39, 18, 34, 20])?;
        let corner = |i, j| Goldilocks::from(if (i, j) == (0, 0) { 8 } else { 0 });
        let mds = Matrix::from_fn(12, |i, j| corner(i, j) + circulant.entry(i, j))?;
        Ok(Self::of(8, 22, plonky2_constants(12 * 30), mds))
    }
}

/// The full rounds are split evenly around the partial ones. Grain's seed has ten bits for each.
pub(super) fn check_rounds(full: usize, partial: usize) -> Result<(), Error> {
    require!(
        full.is_multiple_of(2) && (2..1024).contains(&full) && partial < 1024,
        "the full rounds are an even number from 2 to 1022, and the partial ones at most 1023, \
         not {full} and {partial}"
    );
    Ok(())
}

/// Equal rounds would allow slide attacks, and mostly mean a list that was filled wrongly.
pub(super) fn check_distinct<F: Field>(constants: &[F], per_round: usize) -> Result<(), Error> {
    let rounds: Vec<_> = constants.chunks(per_round).collect();
    require!(
        (1..rounds.len()).all(|i| !rounds[..i].contains(&rounds[i])),
        "two rounds have the same constants"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The public constructor has another tag, so the other tests cannot make this comparison.
    #[test]
    fn the_first_matrix_of_zkhash_passes_the_test() {
        let poseidon = Poseidon::<Goldilocks>::with_first_matrix(1, 8, 22).unwrap();
        assert!(resists_subspace_trails(&poseidon.mds));
    }

    #[test]
    fn a_matrix_with_an_invariant_subspace_fails_the_test() {
        // (0, 1, −1) is a fixed point, and never reaches the S-box.
        assert!(!resists_subspace_trails(&Matrix::<Bn254>::circulant(&[2, 1, 1]).unwrap()));
    }
}
