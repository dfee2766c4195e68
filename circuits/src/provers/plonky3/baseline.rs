//! Plonky3's own AIRs on KoalaBear, under the backend's settings. Their calls are tied to nothing.

use hashloom_native::KoalaBear;
use p3_air::{Air, AirBuilder, BaseAir};
use p3_blake3_air::Blake3Air;
use p3_keccak_air::KeccakAir;
use p3_koala_bear::{
    GenericPoseidon2LinearLayersKoalaBear, KOALABEAR_POSEIDON2_RC_16_EXTERNAL_FINAL,
    KOALABEAR_POSEIDON2_RC_16_EXTERNAL_INITIAL, KOALABEAR_POSEIDON2_RC_16_INTERNAL,
};
use p3_matrix::dense::RowMajorMatrix;
use p3_poseidon2_air::{Poseidon2Air, RoundConstants};
use p3_sha256_air::Sha256Air;

use super::stark::{self, Batch, expansion, max_k};
use crate::drivers::bench::{Air as Baseline, DEFAULT_K, Measurement, Runs, Size, time};
use crate::prover::{check_size, timed};
use crate::{Error, Settings};

type Val = p3_koala_bear::KoalaBear;

const POSEIDON2: Poseidon2Air<Val, GenericPoseidon2LinearLayersKoalaBear, 16, 3, 0, 4, 20> =
    Poseidon2Air::new(RoundConstants::new(
        KOALABEAR_POSEIDON2_RC_16_EXTERNAL_INITIAL,
        KOALABEAR_POSEIDON2_RC_16_INTERNAL,
        KOALABEAR_POSEIDON2_RC_16_EXTERNAL_FINAL,
    ));

macro_rules! with_air {
    ($baseline:expr, $air:ident => $body:expr) => {
        match $baseline {
            Baseline::Poseidon2 => {
                let $air = &POSEIDON2;
                $body
            }
            Baseline::Blake3 => {
                let $air = &Blake3Air {};
                $body
            }
            Baseline::Sha256 => {
                let $air = &Sha256Air;
                $body
            }
            Baseline::Keccak => {
                let $air = &KeccakAir {};
                $body
            }
        }
    };
}

impl Baseline {
    fn rows_per_call(self) -> usize {
        if matches!(self, Self::Keccak) { p3_keccak_air::NUM_ROUNDS } else { 1 }
    }

    /// As many calls on seeded inputs as fit.
    fn trace(self, height: usize) -> RowMajorMatrix<Val> {
        match self {
            Self::Poseidon2 => POSEIDON2.generate_random_trace_rows(height, 0),
            Self::Blake3 => Blake3Air {}.generate_random_trace_rows(height, 0),
            Self::Sha256 => Sha256Air.generate_trace_rows(height, 0),
            Self::Keccak => {
                KeccakAir {}.generate_random_trace_rows(height / self.rows_per_call(), 0)
            }
        }
    }

    /// As for our circuits, the time to prove includes the trace.
    pub(crate) fn measure_on_plonky3(
        self,
        settings: &Settings,
        size: Option<Size>,
        runs: Runs,
    ) -> Result<Measurement, Error> {
        let (is_hiding, per_call) = (settings.zero_knowledge, self.rows_per_call());
        let count = match size.unwrap_or(Size::Fill(DEFAULT_K)) {
            Size::Count(count) => count,
            Size::Fill(k) => ((1 << k.min(31)) / per_call).max(1),
        };
        let rows = count.saturating_mul(per_call);
        // Fewer rows could not be hidden.
        let k = rows.clamp(128, 1 << 31).next_power_of_two().ilog2();
        check_size(k, max_k(is_hiding), size_of::<Val>() * self.width() * expansion(is_hiding))?;

        let (airs, public) = (&[self], &[Vec::new()]);
        let batch = Batch { airs, log_heights: &[k as u8], label: &[], commitment: None };
        let (keys, setup_ms) = timed(|| stark::setup::<KoalaBear, _>(batch, is_hiding));
        let keys = keys?;
        let prove = || keys.prove(airs, &[self.trace(1 << k)], public);
        Ok(Measurement {
            operation: "permute",
            layout: "stock",
            count,
            hashes: count,
            rows,
            rows_per_hash: per_call as f64,
            columns: self.width(),
            constraints: keys.constraints() * per_call,
            degree: 3,
            k,
            zero_knowledge: is_hiding,
            conjectured_bits: Some(keys.bits()),
            setup_ms,
            ..time(runs, &prove, &|proof| keys.verify(airs, public, proof))?
        })
    }
}

impl BaseAir<Val> for Baseline {
    fn width(&self) -> usize {
        with_air!(self, air => BaseAir::<Val>::width(air))
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        with_air!(self, air => BaseAir::<Val>::main_next_row_columns(air))
    }
}

impl<AB: AirBuilder<F = Val>> Air<AB> for Baseline {
    fn eval(&self, builder: &mut AB) {
        with_air!(self, air => air.eval(builder));
    }
}
