//! The module that `benches/js/wasm.mjs` times under Node. Elsewhere it does nothing.
#![cfg_attr(target_family = "wasm", no_main)]

#[cfg(not(target_family = "wasm"))]
fn main() {
    eprintln!("build this for wasm32-unknown-unknown, and run it with benches/js/wasm.mjs");
}

/// Exports functions that chain so many compressions, and return the end's lowest 64 bits.
macro_rules! chains {
    ($($name:ident => $instance:ident),+) => {$(
        #[cfg(target_family = "wasm")]
        #[allow(unsafe_code, reason = "an export needs its name")]
        #[unsafe(no_mangle)]
        extern "C" fn $name(calls: u32) -> u64 {
            const FITS: &str = "the instance compresses two nodes";
            let instance = &hashloom_native::instances::$instance;
            let words = instance.compression(2).expect(FITS).node_words();
            let mut nodes = hashloom_benches::counting(2 * words);
            for _ in 0..calls {
                nodes[0] = instance.compress(&nodes).expect(FITS)[0];
            }
            hashloom_native::Field::to_limbs(nodes[0])[0]
        }
    )+};
}

chains!(
    poseidon_bn254_t3 => POSEIDON_BN254_T3,
    poseidon2_bn254_t3 => POSEIDON2_BN254_T3,
    skyscraper2_bn254_t2 => SKYSCRAPER2_BN254_T2,
    poseidon_goldilocks_t12 => POSEIDON_GOLDILOCKS_T12,
    poseidon2_goldilocks_t12 => POSEIDON2_GOLDILOCKS_T12,
    monolith_goldilocks_t12 => MONOLITH_GOLDILOCKS_T12
);
