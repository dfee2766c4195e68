//! Picks the fastest kernel that the processor has, at run time.

use core::hint::black_box;

use super::choice::{Kernel, note};
use super::lanes::{Lanes, in_groups};
use super::montgomery::with_multiplier;
use super::race::Race;
use super::{Adx, Avx2, Avx512, Hades, Ifma, Poseidon2, Rounds, Skyscraper};
use super::{as_goldilocks, downcast, is_big, residues_mut};
use crate::field::limbs::Limbs;
use crate::{Bn254, Field, Goldilocks, Word};

/// The states of one heat of a race, which fill every kernel's vectors.
const HEAT: usize = 16;

/// Runs `rounds` on groups of states while there are enough, then on the rest singly.
pub(crate) fn run<F: Field>(rounds: &impl Rounds<F>, width: usize, mut states: &mut [F]) {
    let mut kernel = Kernel::Adx;
    if const { size_of::<F>() == size_of::<Goldilocks>() } && states.len() > width {
        states = in_groups::<F, Lanes<F>, 8>(rounds, width, states, 8);
    } else if const { is_big::<F>() } && states.len() >= 4 * width {
        kernel = fastest_for_descriptions();
    }
    run_with(kernel, rounds, width, states);
}

fn run_with<F: Field>(kernel: Kernel, rounds: &impl Rounds<F>, width: usize, mut states: &mut [F]) {
    if const { is_big::<F>() } {
        if let Some(ifma) =
            Ifma::get().filter(|_| kernel == Kernel::Ifma && states.len() > 4 * width)
        {
            states = ifma.in_groups(rounds, width, states);
        } else if let Some(avx2) = Avx2::get().filter(|_| kernel >= Kernel::Avx2) {
            states = avx2.in_groups(rounds, width, states);
        }
        note_adx();
    }
    states.chunks_exact_mut(width).for_each(|state| rounds.run(state));
}

/// The mix of products and sums that most descriptions have. With fewer rounds, moving the states
/// into vectors would count for much more than it does in a hash.
struct Typical;

impl Rounds<Bn254> for Typical {
    fn run<W: Word<Bn254>>(&self, x: &mut [W]) {
        for _ in 0..32 {
            x[0] = (x[0] + black_box(Bn254::ONE)).pow(5);
            let sum = W::sum(x);
            x.iter_mut().for_each(|word| *word += sum);
        }
    }
}

fn fastest_for_descriptions() -> Kernel {
    static RACE: Race = Race::new();
    RACE.winner(big_entrants(), &mut |kernel| {
        run_with(kernel, &Typical, 2, black_box(&mut [Bn254::ONE; 2 * HEAT]));
    })
}

#[inline]
fn big_entrants() -> [(Kernel, bool); 3] {
    [
        (Kernel::Adx, true),
        (Kernel::Avx2, Avx2::get().is_some()),
        (Kernel::Ifma, Ifma::get().is_some()),
    ]
}

#[inline(always)]
fn note_adx() {
    if Adx::get().is_some() {
        note(Kernel::Adx);
    }
}

/// AVX-512F, if there are enough states of this width for it, and it is faster at `permute` than AVX2.
#[inline]
fn wide_if_faster(
    race: &Race,
    (width, words): (usize, usize),
    permute: impl Fn(Option<Avx512>, &mut [Goldilocks]),
) -> Option<Avx512> {
    let avx512 = (words >= 8 * width).then(Avx512::get).flatten()?;
    let wide = |kernel| (kernel == Kernel::Avx512).then_some(avx512);
    wide(race.winner([(Kernel::Avx2, true), (Kernel::Avx512, true)], &mut |kernel| {
        permute(wide(kernel), black_box(&mut [Goldilocks::ONE; 16 * HEAT][..width * HEAT]));
    }))
}

impl<F: Field> Hades<F> {
    pub(crate) fn permute(&self, states: &mut [F]) {
        static RACE: Race = Race::new();
        if let Some((matrix, avx2)) = self.small_matrix.as_ref().zip(Avx2::get())
            && let Some((this, states)) = downcast(self).zip(as_goldilocks(states))
        {
            let permute = |avx512: Option<Avx512>, states: &mut [Goldilocks]| match avx512 {
                Some(avx512) => avx2.hades(this, matrix, avx512.hades(this, matrix, states)),
                None => avx2.hades(this, matrix, states),
            };
            // Only width 12 has the wide kernel.
            let words = if matrix.size == 12 { states.len() } else { 0 };
            return permute(wide_if_faster(&RACE, (matrix.size, words), permute), states);
        }
        run(self, self.first.len(), states);
    }
}

impl Poseidon2 {
    /// Permutes the states and returns true, unless the processor lacks the instructions.
    #[inline]
    pub(crate) fn try_permute<F: Field>(&self, states: &mut [F]) -> bool {
        static RACE: Race = Race::new();
        let Some((avx2, states)) = Avx2::get().zip(as_goldilocks(states)) else { return false };
        let permute = |avx512: Option<Avx512>, states: &mut [Goldilocks]| match avx512 {
            Some(avx512) => avx2.poseidon2(self, avx512.poseidon2(self, states)),
            None => avx2.poseidon2(self, states),
        };
        permute(wide_if_faster(&RACE, (self.diagonal.len(), states.len()), permute), states);
        true
    }
}

impl<F: Field> Skyscraper<F> {
    pub(crate) fn permute(&self, states: &mut [F]) {
        static RACE: Race = Race::new();
        let (states, mut kernel) = (residues_mut(states).as_chunks_mut().0, Kernel::Adx);
        if states.len() >= 4 {
            let mut heat = |kernel| self.permute_with(kernel, black_box(&mut [[[1; 4]; 2]; HEAT]));
            kernel = RACE.winner(big_entrants(), &mut heat);
        }
        self.permute_with(kernel, states);
    }

    fn permute_with(&self, kernel: Kernel, mut states: &mut [[Limbs; 2]]) {
        if let Some(ifma) = (kernel == Kernel::Ifma && states.len() >= 16).then(Ifma::get).flatten()
        {
            states = ifma.skyscraper::<F>(&self.rounds, states);
        }
        if let Some(avx2) = (kernel >= Kernel::Avx2).then(Avx2::get).flatten() {
            let groups;
            (groups, states) = states.as_chunks_mut();
            avx2.skyscraper::<F>(&self.rounds, groups);
        }
        note_adx();
        with_multiplier!(multiplier => {
            let (pairs, rest) = states.as_chunks_mut::<2>();
            pairs.iter_mut().for_each(|pair| self.interleave(multiplier, pair));
            rest.as_chunks_mut::<1>().0.iter_mut().for_each(|one| self.interleave(multiplier, one));
        })
    }
}
