//! The round numbers that the designers' rules give for 128 bits of security.

use super::rules::{self, Target};
use super::{
    Anemoi, Arion, Gmimc, Griffin, Mimc, MimcFeistel, Neptune, Poseidon, Poseidon2, RescuePrime,
};
use crate::{Error, Field, Root};

impl<F: Field> Poseidon<F> {
    /// The designers' numbers of full and of partial rounds for 128 bits of security: of the pairs
    /// that pass their bounds, the one with the fewest S-boxes once the margin is added.
    ///
    /// Deployments often take more. The numbers seed the constants, so they must match exactly.
    ///
    /// ```
    /// use hashloom_native::{Pallas, primitives::Poseidon};
    ///
    /// let (full, partial) = Poseidon::<Pallas>::recommended_rounds(9)?;
    /// assert_eq!((full, partial), (8, 57));
    /// let permutation = Poseidon::<Pallas>::new(9, full, partial)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on a width that [`new`](Self::new) refuses.
    pub fn recommended_rounds(width: usize) -> Result<(usize, usize), Error> {
        Ok(rules::poseidon(&Target::of::<F>(), width)?.rounds.pair())
    }
}

impl<F: Field> Poseidon2<F> {
    /// The numbers of external and of internal rounds, by
    /// [Poseidon's rule](Poseidon::recommended_rounds).
    ///
    /// ```
    /// use hashloom_native::{Goldilocks, primitives::Poseidon2};
    ///
    /// let (full, partial) = Poseidon2::<Goldilocks>::recommended_rounds(20)?;
    /// let permutation = Poseidon2::<Goldilocks>::new(20, full, partial)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on a width that [`new`](Self::new) refuses.
    pub fn recommended_rounds(width: usize) -> Result<(usize, usize), Error> {
        Ok(rules::poseidon2(&Target::of::<F>(), width)?.rounds.pair())
    }
}

impl<F: Field> RescuePrime<F> {
    /// The designers' number of rounds for 128 bits of security.
    ///
    /// ```
    /// use hashloom_native::{Vesta, primitives::RescuePrime};
    ///
    /// let rounds = RescuePrime::<Vesta>::recommended_rounds(4)?;
    /// assert_eq!(rounds, 11);
    /// let permutation = RescuePrime::<Vesta>::new(4, rounds)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on a width that [`new`](Self::new) refuses.
    pub fn recommended_rounds(width: usize) -> Result<usize, Error> {
        Ok(rules::rescue_prime(&Target::of::<F>(), width)?.rounds.total())
    }
}

impl<F: Field> Griffin<F> {
    /// The designers' number of rounds for 128 bits of security. Later attacks undercut it.
    ///
    /// ```
    /// use hashloom_native::{Bn254, primitives::Griffin};
    ///
    /// let rounds = Griffin::<Bn254>::recommended_rounds(8)?;
    /// assert_eq!(rounds, 9);
    /// let permutation = Griffin::<Bn254>::new(8, rounds)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on a width that [`new`](Self::new) refuses.
    pub fn recommended_rounds(width: usize) -> Result<usize, Error> {
        Ok(rules::griffin(&Target::of::<F>(), width)?.rounds.total())
    }
}

impl<F: Field> Anemoi<F> {
    /// The designers' number of rounds for 128 bits of security. Later attacks undercut it.
    ///
    /// ```
    /// use hashloom_native::{Vesta, primitives::Anemoi};
    ///
    /// let rounds = Anemoi::<Vesta>::recommended_rounds(2)?;
    /// assert_eq!(rounds, 21);
    /// let permutation = Anemoi::<Vesta>::new(2, rounds)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on a width that [`new`](Self::new) refuses.
    pub fn recommended_rounds(width: usize) -> Result<usize, Error> {
        Ok(rules::anemoi(&Target::of::<F>(), width)?.rounds.total())
    }
}

impl<F: Field> Arion<F> {
    /// The standard column of the paper's Table 3, which has the widths 3, 4, 5, 6 and 8 on fields
    /// of more than 250 bits. There is no formula, and later attacks undercut the table.
    ///
    /// ```
    /// use hashloom_native::{Bn254, Goldilocks, primitives::Arion};
    ///
    /// let permutation = Arion::<Bn254>::new(4, Arion::<Bn254>::recommended_rounds(4)?)?;
    /// assert!(Arion::<Goldilocks>::recommended_rounds(12).is_err());
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails where the table has no entry.
    pub fn recommended_rounds(width: usize) -> Result<usize, Error> {
        match (F::BITS, width) {
            (251.., 3) => Ok(6),
            (251.., 4..=6) => Ok(5),
            (251.., 8) => Ok(4),
            _ => Err(Error::InvalidParameters(alloc::format!(
                "Arion's designers give no number of rounds for width {width} on {}",
                F::NAME
            ))),
        }
    }
}

impl<F: Field> Neptune<F> {
    /// The numbers of external and of internal rounds for 128 bits of security, as in `zkhash`. On
    /// BLS12-381 at width 4 that is one more than the named instance has.
    ///
    /// ```
    /// use hashloom_native::{Bn254, primitives::Neptune};
    ///
    /// let (external, internal) = Neptune::<Bn254>::recommended_rounds(4)?;
    /// let permutation = Neptune::<Bn254>::new(4, external, internal)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on a width that [`new`](Self::new) refuses.
    pub fn recommended_rounds(width: usize) -> Result<(usize, usize), Error> {
        Ok(rules::neptune(&Target::of::<F>(), width)?.rounds.pair())
    }
}

impl<F: Field> Gmimc<F> {
    /// zkfriendlyhashzoo's number of rounds, which is above the paper's because of later attacks.
    ///
    /// ```
    /// use hashloom_native::{Bn254, primitives::Gmimc};
    ///
    /// let permutation = Gmimc::<Bn254>::new(4, Gmimc::<Bn254>::recommended_rounds(4)?)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails on a width that [`new`](Self::new) refuses.
    pub fn recommended_rounds(width: usize) -> Result<usize, Error> {
        Ok(rules::gmimc(&Target::of::<F>(), width)?.rounds.total())
    }
}

impl<F: Field> Mimc<F> {
    /// The rounds that take the degree to p. That is the interpolation bound, with no margin.
    ///
    /// ```
    /// use hashloom_native::{Bn254, primitives::Mimc};
    ///
    /// let cipher = Mimc::<Bn254>::new(5, Mimc::<Bn254>::recommended_rounds(5)?)?;
    /// // Cubing does not permute this field.
    /// assert!(Mimc::<Bn254>::new(3, 161).is_err());
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails unless the exponent is at least 3 and coprime to p − 1.
    pub fn recommended_rounds(exponent: u64) -> Result<usize, Error> {
        mimc_rounds::<F>(exponent, 1)
    }
}

impl<F: Field> MimcFeistel<F> {
    /// Twice the [rounds of MiMC-p/p](Mimc::recommended_rounds).
    ///
    /// ```
    /// use hashloom_native::{Pallas, primitives::MimcFeistel};
    ///
    /// let rounds = MimcFeistel::<Pallas>::recommended_rounds(5)?;
    /// let network = MimcFeistel::<Pallas>::new(5, rounds)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails unless the exponent is at least 3 and coprime to p − 1.
    pub fn recommended_rounds(exponent: u64) -> Result<usize, Error> {
        mimc_rounds::<F>(exponent, 2)
    }
}

fn mimc_rounds<F: Field>(exponent: u64, width: usize) -> Result<usize, Error> {
    Root::<F>::new(exponent)?;
    Ok(rules::mimc(&Target::of::<F>().of_degree(exponent), width)?.rounds.total())
}
