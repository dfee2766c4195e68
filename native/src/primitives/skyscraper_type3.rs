//! The wide Skyscraper that its designers tried and rejected (ePrint 2025/058, Section 3.4).

use super::{Skyscraper, add_constants};
use crate::error::require;
use crate::{Error, Field, Permutation, Word};

/// Skyscraper with a Type-3 Feistel network and an MDS matrix in place of each squaring in the
/// extension field. **It is here for comparison only:** nobody has analysed it.
///
/// Such a round adds to each word the Montgomery square of the word before it, and multiplies by
/// circ(1, 1, 2, 3) or circ(1, 4, 2, 4, 3, 1). The paper gives it no constants, so it adds those of
/// [`Skyscraper`] to the left half. The Bars rounds are unchanged.
///
/// ```
/// use hashloom_native::{Bn254, Instance, primitives::SkyscraperType3};
///
/// let instance = Instance::new("type-3", SkyscraperType3::new(4, 10)?)?;
/// instance.permute(&mut [1u32, 2, 3, 4].map(Bn254::from))?;
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SkyscraperType3<F>(Skyscraper<F>);

const ROW_OF_4: [u32; 4] = [1, 1, 2, 3];
const ROW_OF_6: [u32; 6] = [1, 4, 2, 4, 3, 1];

impl<F: Field> Permutation for SkyscraperType3<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.0.width()
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        for (round, constants) in self.0.constants.chunks_exact(x.len() / 2).enumerate() {
            if self.0.is_bar_round(round) {
                self.0.feistel_round(x, round, constants);
                continue;
            }
            for i in (1..x.len()).rev() {
                x[i] += x[i - 1].square() * self.0.sigma_inverse;
            }
            W::materialize(&mut x[1..]);
            if x.len() == 4 {
                circulant(x, ROW_OF_4)
            } else {
                circulant(x, ROW_OF_6)
            }
            add_constants(x, constants);
        }
    }
}

/// Multiplies by a circulant matrix with entries from 1 to 4, by additions alone as in the paper.
#[inline(always)]
fn circulant<F: Field, W: Word<F>, const N: usize>(x: &mut [W], row: [u32; N]) {
    let sum = W::sum(x);
    // What each word adds beyond the sum, for the entries 2, 3 and 4.
    let multiples: [_; N] = core::array::from_fn(|i| {
        let double = x[i].double();
        [x[i], double, double + x[i]]
    });
    for (i, word) in x.iter_mut().enumerate() {
        *word = sum;
        for (j, entry) in row.into_iter().enumerate().filter(|&(_, entry)| entry > 1) {
            *word += multiples[(i + j) % N][entry as usize - 2];
        }
    }
}

impl<F: Field> SkyscraperType3<F> {
    /// The network of width 4 or 6. The paper times it with 10 rounds.
    ///
    /// # Errors
    /// It fails on any other width, and where [`Skyscraper::new`] does.
    pub fn new(width: usize, rounds: usize) -> Result<Self, Error> {
        require!(matches!(width, 4 | 6), "the Type-3 network has width 4 or 6, not {width}");
        Skyscraper::new(width, rounds).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bls12_381, Matrix};

    #[test]
    fn the_additions_multiply_by_the_papers_matrices_which_are_mds() {
        fn check<const N: usize>(row: [u32; N]) {
            let matrix = Matrix::<Bls12_381>::of_map(N, |x| circulant(x, row)).unwrap();
            assert!(matrix.is_mds() && Ok(matrix) == Matrix::circulant(&row));
        }
        check(ROW_OF_4);
        check(ROW_OF_6);
    }
}
