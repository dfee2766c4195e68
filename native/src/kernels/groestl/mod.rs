//! Grøstl's compression, in the widest registers that the processor has.

cfg_select! {
    all(target_arch = "x86_64", target_feature = "sse2", target_pointer_width = "64") => {
        mod aes;
        mod gfni;
        pub(super) use self::aes::{has_aes, has_vaes};
        use self::aes::run as run_fastest;
    }
    _ => {
        pub(super) use self::has_aes as has_vaes;

        pub(super) fn has_aes() -> bool {
            false
        }

        fn run_fastest(state: &mut State, blocks: &[u8], q_mask: u64) {
            rounds::run::<u128>(state, blocks, q_mask);
        }
    }
}
mod portable;
mod rounds;

pub use self::portable::{mix_column, sbox};
pub(crate) use self::rounds::State;

impl State {
    /// Compresses whole blocks.
    pub(crate) fn absorb(&mut self, blocks: &[u8]) {
        if !blocks.is_empty() {
            run_fastest(self, blocks, u64::MAX);
        }
    }

    /// P(h) ⊕ h is the compression of a block of zeros, without Q.
    pub(crate) fn finish(&mut self) {
        run_fastest(self, if self.is_long { &[0; 128] } else { &[0; 64] }, 0);
    }
}
