//! Which instructions the kernels may use, where the processor has them.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(super) static ADX: Switch = Switch(AtomicBool::new(true));
pub(super) static AVX2: Switch = Switch(AtomicBool::new(true));
pub(super) static AVX512: Switch = Switch(AtomicBool::new(true));
pub(super) static IFMA: Switch = Switch(AtomicBool::new(true));
pub(super) static AES: Switch = Switch(AtomicBool::new(true));
pub(super) static VAES: Switch = Switch(AtomicBool::new(true));
/// Whether the choice among kernels is by their times. Otherwise the widest is taken.
pub(super) static RACES: Switch = Switch(AtomicBool::new(true));

pub(super) struct Switch(AtomicBool);

impl Switch {
    #[inline(always)]
    pub(super) fn get(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub(super) fn set(&self, is_allowed: bool) {
        self.0.store(is_allowed, Relaxed);
    }
}
