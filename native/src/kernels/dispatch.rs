//! Picks the fastest kernel that the processor has, at run time.

use core::hint::black_box;

use super::choice::{Kernel, note};
use super::lanes::{Lanes, in_groups};
use super::leaps::WIDTH;
use super::montgomery::with_multiplier;
use super::race::Race;
use super::{
    Adx, Avx2, Avx512, Hades, Ifma, Layers, Poseidon2, Rounds, Skyscraper, SmallPoseidon2,
};
use super::{as_goldilocks, is_big, residues_mut, small_residues};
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
    states.chunks_exact_mut(width).for_each(|state| rounds.run_one(state));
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

/// Permutes the states with AVX-512 if that is faster than AVX2. The first race is for single calls,
/// and the second for batches that fill the lanes.
#[inline(always)]
fn with_faster_vectors(
    races: &[Race; 2],
    width: usize,
    states: &mut [Goldilocks],
    permute: impl Fn(Option<Avx512>, &mut [Goldilocks]),
) {
    let is_batch = states.len() >= 8 * width;
    let avx512 = Avx512::get().filter(|&avx512| {
        let mut heat = |kernel| {
            let (calls, count) = if is_batch { (1, HEAT) } else { (2 * HEAT, 1) };
            let states = &mut [Goldilocks::ONE; 16 * HEAT][..width * count];
            for _ in 0..calls {
                permute((kernel == Kernel::Avx512).then_some(avx512), black_box(states));
            }
        };
        let entrants = [(Kernel::Avx2, true), (Kernel::Avx512, true)];
        races[usize::from(is_batch)].winner(entrants, &mut heat) == Kernel::Avx512
    });
    permute(avx512, states);
}

impl<F: Field> Hades<F> {
    pub(crate) fn permute(&self, states: &mut [F]) {
        static RACES: [Race; 2] = [const { Race::new() }; 2];
        if let Some((small, avx2)) = self.small.as_ref().zip(Avx2::get())
            && let Some(states) = as_goldilocks(states)
        {
            return with_faster_vectors(&RACES, WIDTH, states, |avx512, states| match avx512 {
                Some(avx512) => avx512.hades(small, states),
                None => avx2.hades(small, states),
            });
        }
        run(self, self.first.len(), states);
    }
}

/// Permutes the states and returns true, unless the processor lacks the instructions.
#[inline]
pub(crate) fn try_monolith<F: Field>(layers: &Layers, states: &mut [F]) -> bool {
    static RACES: [Race; 2] = [const { Race::new() }; 2];
    let Some((avx2, states)) = Avx2::get().zip(as_goldilocks(states)) else { return false };
    with_faster_vectors(&RACES, layers.size, states, |avx512, states| match avx512 {
        Some(avx512) => avx512.monolith(layers, states),
        None => avx2.monolith(layers, states),
    });
    true
}

impl Poseidon2 {
    /// Permutes the states and returns true, unless the processor lacks the instructions.
    #[inline]
    pub(crate) fn try_permute<F: Field>(&self, states: &mut [F]) -> bool {
        static RACE: Race = Race::new();
        let Some((avx2, states)) = Avx2::get().zip(as_goldilocks(states)) else { return false };
        let width = self.layers.size;
        if states.len() < 8 * width {
            avx2.poseidon2(self, states);
            return true;
        }
        let (avx512, ifma) = (Avx512::get(), Ifma::get());
        let permute = |kernel, states: &mut [Goldilocks]| {
            let rest = match (kernel, avx512, ifma) {
                (Kernel::Ifma, _, Some(ifma)) => ifma.poseidon2(self, states),
                (Kernel::Avx512, Some(avx512), _) => avx512.poseidon2(self, states),
                _ => states,
            };
            avx2.poseidon2(self, rest);
        };
        let entrants = [
            (Kernel::Avx2, true),
            (Kernel::Avx512, avx512.is_some()),
            (Kernel::Ifma, ifma.is_some()),
        ];
        let mut heat =
            |kernel| permute(kernel, black_box(&mut [Goldilocks::ONE; 16 * HEAT][..width * HEAT]));
        permute(RACE.winner(entrants, &mut heat), states);
        true
    }
}

impl SmallPoseidon2 {
    /// Permutes the states and returns true, unless the processor lacks the instructions.
    #[inline]
    pub(crate) fn try_permute<F: Field>(&self, states: &mut [F]) -> bool {
        let Some(avx2) = Avx2::get().filter(|_| F::IS_SMALL) else { return false };
        let mut states = small_residues(states);
        // There is no race: one would be over before a processor that has been idle runs 512 bits at
        // full speed.
        if let Some(avx512) = Avx512::get().filter(|_| states.len() >= 8 * self.width) {
            states = avx512.small_poseidon2(self, states);
        }
        avx2.small_poseidon2(self, states);
        true
    }
}

impl<F: Field> Skyscraper<F> {
    pub(crate) fn permute(&self, states: &mut [F]) {
        static RACES: [Race; 3] = [const { Race::new() }; 3];
        let (states, mut kernel) = (residues_mut(states), Kernel::Adx);
        if states.len() >= 8 * self.degree {
            let mut heat = |kernel| {
                self.permute_with(
                    kernel,
                    black_box(&mut [[1; 4]; 6 * HEAT][..2 * self.degree * HEAT]),
                );
            };
            kernel = RACES[self.degree - 1].winner(big_entrants(), &mut heat);
        }
        self.permute_with(kernel, states);
    }

    fn permute_with(&self, kernel: Kernel, mut states: &mut [Limbs]) {
        if let Some(ifma) = (kernel == Kernel::Ifma && states.len() >= 32).then(Ifma::get).flatten()
        {
            states = ifma.skyscraper(self, states);
        }
        note_adx();
        if self.degree > 1 {
            let states = states.chunks_exact_mut(2 * self.degree);
            return with_multiplier!(multiplier => states.for_each(|it| self.in_extension(multiplier, it)));
        }
        let mut states = states.as_chunks_mut().0;
        if let Some(avx2) = (kernel >= Kernel::Avx2).then(Avx2::get).flatten() {
            let groups;
            (groups, states) = states.as_chunks_mut();
            avx2.skyscraper::<F>(&self.rounds, groups);
        }
        with_multiplier!(multiplier => {
            let (pairs, rest) = states.as_chunks_mut::<2>();
            pairs.iter_mut().for_each(|pair| self.interleave(multiplier, pair));
            rest.as_chunks_mut::<1>().0.iter_mut().for_each(|one| self.interleave(multiplier, one));
        })
    }
}
