//! The named instances of Hydra.

use super::Hydra;
use super::matrices::{self, Mixer};
use crate::{Bls12_381, Bn254, Goldilocks, P127, Pallas};

/// `hydra-p127-t4`: Hydra on the paper's prime, as in the designers' script.
pub static HYDRA_P127_T4: Hydra<P127> = Hydra::named("hydra-p127-t4", 128, matrices::derive);

/// `hydra-p127-t4-appc`: Hydra with the small matrices of the paper's Appendix C.
pub static HYDRA_P127_T4_APPC: Hydra<P127> = Hydra::named("hydra-p127-t4-appc", 128, || {
    let m_j = Mixer::small([3, 7, 4, 3, 7, 8, 5, 4], [3, 3, 4, 8, 7, 5, 2, 6]);
    (Mixer::small([1, 1, 3, 4], [1, 4, 3, 2]), m_j)
});

/// `hydra-bn254-t4`: Hydra, as in the designers' script.
pub static HYDRA_BN254_T4: Hydra<Bn254> = Hydra::named("hydra-bn254-t4", 128, matrices::derive);

/// `hydra-bn254-t4-taceo`: Hydra with the small matrices of TACEO's `noir-hydra`. That library
/// repeats its first rolling constants, so the two agree on the first 16 words only.
pub static HYDRA_BN254_T4_TACEO: Hydra<Bn254> = Hydra::named("hydra-bn254-t4-taceo", 128, || {
    let m_j = Mixer::small([1, 5, 1, 6, 2, 2, 3, 5], [1, 5, 8, 3, 2, 4, 7, 6]);
    (Mixer::small([4, 2, 4, 4], [4, 4, 2, 3]), m_j)
});

/// `hydra-bls12-381-t4`: Hydra, as in the designers' script.
pub static HYDRA_BLS12_381_T4: Hydra<Bls12_381> =
    Hydra::named("hydra-bls12-381-t4", 128, matrices::derive);

/// `hydra-pallas-t4`: Hydra, as in the designers' script.
pub static HYDRA_PALLAS_T4: Hydra<Pallas> = Hydra::named("hydra-pallas-t4", 128, matrices::derive);

/// `hydra-goldilocks-t4`: Hydra, as in the designers' script. It has 127 bits of security, since
/// p² is just below 2¹²⁸.
pub static HYDRA_GOLDILOCKS_T4: Hydra<Goldilocks> =
    Hydra::named("hydra-goldilocks-t4", 127, matrices::derive);
