//! Finding the fastest of several kernels by timing them.
//!
//! Wider is not always faster. Some processors run wide vectors in halves or lower their clock for
//! them, and some multiply four limbs faster than a vector of short digits.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::allowed;
use super::choice::{Kernel, unobserved};

/// Each kernel keeps its least time, so a cold start or an interrupt does not count.
const HEATS: usize = 7;

/// The winner of a race that is run once.
pub(super) struct Race(AtomicU8);

impl Race {
    pub(super) const fn new() -> Self {
        Self(AtomicU8::new(u8::MAX))
    }

    /// The fastest at `work` of the `entrants` that can run. They come oldest first, the first of them
    /// can always run, and the last that can wins if a user has forced the choice.
    #[inline]
    pub(super) fn winner<const N: usize>(
        &self,
        entrants: [(Kernel, bool); N],
        work: &mut dyn FnMut(Kernel),
    ) -> Kernel {
        if !allowed::RACES.get() {
            return entrants.iter().rfind(|it| it.1).unwrap_or(&entrants[0]).0;
        }
        match Kernel::ALL.get(usize::from(self.0.load(Relaxed))) {
            Some(&known) => known,
            None => self.run(&entrants, work),
        }
    }

    #[cold]
    fn run(&self, entrants: &[(Kernel, bool)], work: &mut dyn FnMut(Kernel)) -> Kernel {
        let mut best = (u64::MAX, entrants[0].0);
        if entrants[1..].iter().any(|it| it.1) {
            for &(kernel, _) in
                entrants.iter().filter(|it| it.1).cycle().take(HEATS * entrants.len())
            {
                let start = clock();
                unobserved(|| work(kernel));
                best = best.min((clock().wrapping_sub(start), kernel));
            }
        }
        self.0.store(best.1 as u8, Relaxed);
        best.1
    }
}

fn clock() -> u64 {
    cfg_select! {
        // SAFETY: every x86-64 has the instruction, and it touches no memory.
        all(target_arch = "x86_64", not(target_env = "sgx")) => { unsafe { core::arch::x86_64::_rdtsc() } }
        _ => { 0 }
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    fn the_kernel_with_the_least_work_wins_among_those_that_can_run() {
        let entrants = [
            (Kernel::Adx, true),
            (Kernel::Avx2, true),
            (Kernel::Avx512, true),
            (Kernel::Ifma, false),
        ];
        let mut work = |kernel| {
            assert_ne!(kernel, Kernel::Ifma);
            (0..if kernel == Kernel::Avx2 { 0 } else { 100_000 })
                .for_each(|step| _ = core::hint::black_box(step));
        };
        let race = Race::new();
        assert_eq!(race.winner(entrants, &mut work), Kernel::Avx2);
        assert_eq!(race.winner(entrants, &mut |_| unreachable!()), Kernel::Avx2);
    }
}
