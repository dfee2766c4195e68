//! Rows of limb products with `mulx`, and two carry chains side by side with `adcx` and `adox`.
//! The compiler never emits the last two, so they are written out.

use core::arch::asm;

use super::multiplier::Multiplier;
use crate::field::limbs::Limbs;

cpufeatures::new!(processor, "adx", "bmi2");

/// Proof that the processor has ADX and BMI2.
#[derive(Clone, Copy)]
pub(super) struct Adx(());

impl Adx {
    #[inline(always)]
    pub(super) fn get() -> Option<Self> {
        Self::present().filter(|_| super::allowed::ADX.get())
    }

    #[inline(always)]
    pub(super) fn present() -> Option<Self> {
        processor::get().then_some(Self(()))
    }
}

impl Multiplier for Adx {
    #[inline(always)]
    fn row(self, a: &Limbs, x: u64) -> (u64, Limbs) {
        let (t0, t1, t2, t3, t4);
        // SAFETY: `self` proves that the instructions exist, and they read only the limbs of `a`.
        unsafe {
            asm!(
                "mulx {t1}, {t0}, [{a}]",
                "mulx {t2}, {low}, [{a} + 8]",
                "add {t1}, {low}",
                "mulx {t3}, {low}, [{a} + 16]",
                "adc {t2}, {low}",
                "mulx {t4}, {low}, [{a} + 24]",
                "adc {t3}, {low}",
                "adc {t4}, 0",
                a = in(reg) a, in("rdx") x, low = out(reg) _,
                t0 = out(reg) t0, t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3,
                t4 = out(reg) t4,
                options(pure, readonly, nostack),
            );
        }
        (t0, [t1, t2, t3, t4])
    }

    #[inline(always)]
    fn add_row(self, sum: Limbs, a: &Limbs, x: u64) -> (u64, Limbs) {
        let [mut t0, mut t1, mut t2, mut t3] = sum;
        let t4;
        // SAFETY: as in `row`.
        unsafe {
            asm!(
                "xor {zero:e}, {zero:e}",
                "mulx {t4}, {low}, [{a}]",
                "adcx {t0}, {low}",
                "adox {t1}, {t4}",
                "mulx {t4}, {low}, [{a} + 8]",
                "adcx {t1}, {low}",
                "adox {t2}, {t4}",
                "mulx {t4}, {low}, [{a} + 16]",
                "adcx {t2}, {low}",
                "adox {t3}, {t4}",
                "mulx {t4}, {low}, [{a} + 24]",
                "adcx {t3}, {low}",
                "adox {t4}, {zero}",
                "adcx {t4}, {zero}",
                a = in(reg) a, in("rdx") x, low = out(reg) _, zero = out(reg) _,
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                t4 = out(reg) t4,
                options(pure, readonly, nostack),
            );
        }
        (t0, [t1, t2, t3, t4])
    }

    #[inline(always)]
    fn square(self, a: &Limbs) -> [Limbs; 2] {
        let (t0, t1, t2, t3, t4, t5, t6, t7);
        // SAFETY: `self` proves that the instructions exist, and they touch no memory.
        unsafe {
            asm!(
                // The products of different limbs.
                "mov rdx, {a0}",
                "mulx {t2}, {t1}, {a1}",
                "mulx {t3}, {low}, {a2}",
                "add {t2}, {low}",
                "mulx {t4}, {low}, {a3}",
                "adc {t3}, {low}",
                "mov rdx, {a3}",
                "mulx {t5}, {low}, {a1}",
                "adc {t4}, {low}",
                "mulx {t6}, {low}, {a2}",
                "adc {t5}, {low}",
                "adc {t6}, 0",
                "mov rdx, {a1}",
                "mulx {high}, {low}, {a2}",
                "add {t3}, {low}",
                "adc {t4}, {high}",
                "adc {t5}, 0",
                "adc {t6}, 0",
                // One chain doubles them, while the other adds the squares of the limbs.
                "xor {low:e}, {low:e}",
                "mov rdx, {a0}",
                "mulx {high}, {a0}, rdx",
                "adcx {t1}, {t1}",
                "adox {t1}, {high}",
                "mov rdx, {a1}",
                "mulx {high}, {a1}, rdx",
                "adcx {t2}, {t2}",
                "adox {t2}, {a1}",
                "adcx {t3}, {t3}",
                "adox {t3}, {high}",
                "mov rdx, {a2}",
                "mulx {high}, {a2}, rdx",
                "adcx {t4}, {t4}",
                "adox {t4}, {a2}",
                "adcx {t5}, {t5}",
                "adox {t5}, {high}",
                "mov rdx, {a3}",
                "mulx {a3}, {high}, rdx",
                "adcx {t6}, {t6}",
                "adox {t6}, {high}",
                "adcx {a3}, {low}",
                "adox {a3}, {low}",
                a0 = inout(reg) a[0] => t0, a1 = inout(reg) a[1] => _,
                a2 = inout(reg) a[2] => _, a3 = inout(reg) a[3] => t7,
                t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3, t4 = out(reg) t4,
                t5 = out(reg) t5, t6 = out(reg) t6,
                low = out(reg) _, high = out(reg) _, out("rdx") _,
                options(pure, nomem, nostack),
            );
        }
        [[t0, t1, t2, t3], [t4, t5, t6, t7]]
    }
}
