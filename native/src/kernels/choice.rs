//! The families of kernels, for users who force one or ask which one ran.

use core::fmt;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// A family of tuned native code, named after the newest instructions that it needs.
///
/// hashloom picks the fastest by itself. Every family gives the same results.
///
/// ```
/// use hashloom_native::{Bn254, Kernel, instances::POSEIDON2_BN254_T3};
///
/// let mut states = [Bn254::from(1u32); 3 * 64];
/// Kernel::Portable.force()?;
/// let (_, kernel) = Kernel::observe(|| POSEIDON2_BN254_T3.permute_batch(&mut states));
/// assert_eq!(kernel, Kernel::Portable);
/// Kernel::choose_automatically();
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// No special instructions.
    Portable,
    /// ADX and BMI2 for products in the big fields, and AES-NI for Grøstl.
    Adx,
    /// AVX2 and FMA for the small fields and for batches in the big ones, and VAES for Grøstl.
    Avx2,
    /// AVX-512F, BW and DQ, for Poseidon and Monolith on Goldilocks, and for batches of Poseidon2 on
    /// the small fields.
    Avx512,
    /// AVX-512 IFMA for batches in the big fields and of Poseidon2 on Goldilocks, and GFNI for Grøstl.
    Ifma,
}

/// One more than the newest family that has run under [`Kernel::observe`], and zero outside it.
static OBSERVED: AtomicU8 = AtomicU8::new(0);

/// Reports that a kernel is running.
#[inline(always)]
pub(super) fn note(kernel: Kernel) {
    if (1..=kernel as u8).contains(&OBSERVED.load(Relaxed)) {
        OBSERVED.store(kernel as u8 + 1, Relaxed);
    }
}

impl Kernel {
    /// The families, oldest first.
    pub const ALL: &[Self] = &[Self::Portable, Self::Adx, Self::Avx2, Self::Avx512, Self::Ifma];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["portable", "adx", "avx2", "avx512", "ifma"][self as usize]
    }

    /// The result of `work`, and the newest family that ran on any thread meanwhile.
    pub fn observe<T>(work: impl FnOnce() -> T) -> (T, Self) {
        OBSERVED.store(1, Relaxed);
        let result = work();
        (result, Self::ALL[usize::from(OBSERVED.swap(0, Relaxed).max(1) - 1)])
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// Runs `work` where [`Kernel::observe`] does not see it.
pub(super) fn unobserved<T>(work: impl FnOnce() -> T) -> T {
    let before = OBSERVED.swap(0, Relaxed);
    let result = work();
    OBSERVED.fetch_max(before, Relaxed);
    result
}
