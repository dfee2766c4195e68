//! Benchmarks and the soundness audit on Plonky2, in `standard_recursion_config`.

mod audit;
mod bench;
mod groestl;
mod system;
mod table;

pub use hashloom_gadgets::plonky2::Layout;
use hashloom_native::Goldilocks;
use plonky2::field::goldilocks_field::GoldilocksField as F;
use plonky2::field::types::Field;
use plonky2::plonk::config::PoseidonGoldilocksConfig;

pub use self::audit::audit;
pub(crate) use self::system::Plonky2;
use crate::Error;

type Builder = plonky2::plonk::circuit_builder::CircuitBuilder<F, 2>;
type Circuit = plonky2::plonk::circuit_data::CircuitData<F, PoseidonGoldilocksConfig, 2>;

impl From<hashloom_gadgets::plonky2::Error> for Error {
    fn from(error: hashloom_gadgets::plonky2::Error) -> Self {
        Self::BadInput(error.to_string())
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::Failed(format!("Plonky2: {error}"))
}

fn from_native(element: Goldilocks) -> F {
    F::from_canonical_u64(element.into())
}
