//! The extensions of the processor, and the choice among them.

use super::allowed;
use super::choice::Kernel;
use crate::Error;

/// A set of the processor's extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extensions {
    /// ADX and BMI2, for products in the big fields.
    pub adx: bool,
    /// AVX2, BMI2 and FMA, for the small fields and for batches.
    pub avx2: bool,
    /// AVX-512F, BW and DQ, for the small fields.
    pub avx512: bool,
    /// AVX-512 IFMA, for batches. With GFNI, VBMI and `vaes` it also serves Grøstl.
    pub ifma: bool,
    /// AES-NI and SSSE3, for Grøstl.
    pub aes: bool,
    /// VAES and AVX2, for Grøstl.
    pub vaes: bool,
}

impl Extensions {
    /// None of them: the portable path.
    pub const NONE: Self =
        Self { adx: false, avx2: false, avx512: false, ifma: false, aes: false, vaes: false };
    /// All that the kernels know.
    pub const ALL: Self =
        Self { adx: true, avx2: true, avx512: true, ifma: true, aes: true, vaes: true };

    /// Those in use: what the processor has, as far as it is [allowed](Self::allow).
    pub fn active() -> Self {
        Self {
            adx: super::Adx::get().is_some(),
            avx2: super::Avx2::get().is_some(),
            avx512: super::Avx512::get().is_some(),
            ifma: super::Ifma::get().is_some(),
            aes: super::groestl::has_aes(),
            vaes: super::groestl::has_vaes(),
        }
    }

    /// Makes the whole process use the widest of these. Every choice gives the same results, so
    /// hashes that are running on other threads come to no harm.
    pub fn allow(self) {
        allowed::ADX.set(self.adx);
        allowed::AVX2.set(self.avx2);
        allowed::AVX512.set(self.avx512);
        allowed::IFMA.set(self.ifma);
        allowed::RACES.set(false);
        allowed::AES.set(self.aes);
        allowed::VAES.set(self.vaes);
    }
}

impl Kernel {
    /// Whether this processor has its instructions.
    pub fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            Self::Adx => super::Adx::present().is_some(),
            Self::Avx2 => super::Avx2::present().is_some(),
            Self::Avx512 => super::Avx512::present().is_some(),
            Self::Ifma => super::Ifma::present().is_some(),
        }
    }

    /// Makes the whole process use this family for every hash that has such a kernel, and the newest
    /// older one for the rest.
    ///
    /// # Errors
    /// It fails unless the family [is available](Self::is_available).
    pub fn force(self) -> Result<(), Error> {
        if !self.is_available() {
            let reason = alloc::format!("lacks the instructions of the {self} kernels");
            return Err(Error::Unsupported { instance: "this processor".into(), reason });
        }
        let [adx, avx2, avx512, ifma] =
            [Self::Adx, Self::Avx2, Self::Avx512, Self::Ifma].map(|it| it <= self);
        Extensions { adx, avx2, avx512, ifma, aes: adx, vaes: avx2 }.allow();
        Ok(())
    }

    /// Undoes [`force`](Self::force). Where several vector kernels could serve a call, the first
    /// such call then times each of them, which takes under a millisecond.
    pub fn choose_automatically() {
        Extensions::ALL.allow();
        allowed::RACES.set(true);
    }
}
