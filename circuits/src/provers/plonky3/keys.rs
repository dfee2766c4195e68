//! The keys of a circuit, and a verifying key as bytes.

use std::collections::HashMap;
use std::sync::Arc;

use hashloom_gadgets::internal::plonky3::{Cells, Cheat, Shape, Traces};
use hashloom_gadgets::plonky3::{Plonky3Field, Table};
use hashloom_gadgets::soundness::Constraints;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::prover::{Circuit, Plonky3};
use super::stark::{Batch, MAX_K, Stark};
use crate::Error;
use crate::io::checksummed::{decode, encode};
use crate::prover::{KeyPair, Origin, Verifier, malformed_key};

/// Each instance of a circuit has a table, and so has each length of a node.
const MAX_TABLES: usize = 256;
/// It keeps the time to read a key near a second. Monolith, the largest named hash, takes 1.5 % of it.
const MAX_WORK: usize = 1 << 21;

/// All that a verifier needs. The first table holds the public values.
#[derive(Serialize, Deserialize)]
struct Stored {
    is_hiding: bool,
    shapes: Vec<Shape>,
    log_heights: Vec<u8>,
    /// The root of the preprocessed columns, which a whole key has.
    commitment: Option<[u8; 32]>,
}

pub(super) struct VerifyingKey<F: Plonky3Field> {
    stored: Stored,
    tables: Vec<Table<F>>,
    stark: Box<dyn Stark<F::Val, Table<F>>>,
}

impl<F: Plonky3Field> VerifyingKey<F> {
    /// With the preprocessed columns in `tables`, it can prove too.
    fn new(prover: &Plonky3<F>, mut stored: Stored, tables: Vec<Table<F>>) -> Result<Self, Error> {
        let Stored { is_hiding, ref shapes, ref log_heights, commitment } = stored;
        let label = Sha256::digest(encode(&("hashloom plonky3", is_hiding, shapes, log_heights)));
        let airs = &with_public(&tables, log_heights, &[]);
        let stark =
            (prover.setup)(Batch { airs, log_heights, label: &label, commitment }, is_hiding)?;
        stored.commitment = Some(stark.commitment().ok_or_else(malformed_key)?);
        Ok(Self { stored, tables, stark })
    }

    pub(super) fn read(prover: &Plonky3<F>, bytes: &[u8], outputs: usize) -> Result<Self, Error> {
        let stored: Stored = decode(bytes)?;
        let Stored { shapes, log_heights, .. } = &stored;
        let mut widths = HashMap::new();
        let mut messages = shapes.iter().flat_map(|shape| &shape.messages);
        // Plonky3 asserts some of these facts.
        let is_whole = are_within_limits(shapes)
            && log_heights.len() == shapes.len()
            && log_heights.iter().all(|&it| (2..=MAX_K).contains(&it.into()))
            && (outputs..=outputs.max(64).saturating_mul(2)).contains(&(1 << log_heights[0]))
            && shapes
                .iter()
                .enumerate()
                .all(|(at, it)| it.fixed > 0 && it.is_public() == (at == 0))
            && messages
                .all(|it| *widths.entry(&it.bus).or_insert(it.fields.len()) == it.fields.len());
        let tables = is_whole.then(|| shapes.iter().cloned().map(Table::new).collect()).flatten();
        Self::new(prover, stored, tables.ok_or_else(malformed_key)?).map_err(|_| malformed_key())
    }

    /// The AIRs for these public values, and the values of each.
    fn statement(&self, public: &[F]) -> (Vec<Table<F>>, Vec<Vec<F::Val>>) {
        let airs = with_public(&self.tables, &self.stored.log_heights, public);
        let values = airs.iter().map(Table::public_values).collect();
        (airs, values)
    }
}

/// Plonky3 expands each constraint anew in the table of public values, which ours keeps tiny.
fn are_within_limits(shapes: &[Shape]) -> bool {
    (1..=MAX_TABLES).contains(&shapes.len())
        && shapes[0].work() <= 256
        && shapes.iter().map(Shape::work).fold(0, usize::saturating_add) <= MAX_WORK
}

fn with_public<F: Plonky3Field>(
    tables: &[Table<F>],
    log_heights: &[u8],
    public: &[F],
) -> Vec<Table<F>> {
    tables.iter().zip(log_heights).map(|(table, k)| table.with_public(public, 1 << k)).collect()
}

impl<F: Plonky3Field> Verifier<F> for VerifyingKey<F> {
    fn verify(&self, public: &[F], proof: &[u8]) -> bool {
        let (airs, values) = self.statement(public);
        self.stark.verify(&airs, &values, proof)
    }

    fn origin(&self) -> Origin {
        Origin::NoSetup
    }

    fn conjectured_bits(&self) -> Option<u32> {
        Some(self.stark.bits())
    }
}

pub(super) struct Keys<F: Plonky3Field> {
    key: VerifyingKey<F>,
    circuit: Arc<Circuit<F>>,
}

impl<F: Plonky3Field> Keys<F> {
    pub(super) fn new(circuit: Arc<Circuit<F>>) -> Result<Self, Error> {
        let Circuit { prover, layout, .. } = &*circuit;
        let stored = Stored {
            is_hiding: prover.is_hiding,
            shapes: layout.tables.iter().map(|table| table.shape().clone()).collect(),
            log_heights: layout.heights.iter().map(|height| height.ilog2() as u8).collect(),
            commitment: None,
        };
        if !are_within_limits(&stored.shapes) {
            return Err(Error::BadInput(
                "the circuit has too many kinds of row for plonky3".into(),
            ));
        }
        Ok(Self { key: VerifyingKey::new(prover, stored, layout.tables.clone())?, circuit })
    }

    fn prove_traces(&self, mut traces: Traces<F>, public: &[F]) -> Result<Vec<u8>, Error> {
        let rng = &mut rand::rng();
        self.circuit.layout.complete(&mut traces, || F::random(rng));
        let (airs, values) = self.key.statement(public);
        self.key.stark.prove(&airs, &traces, &values)
    }
}

impl<F: Plonky3Field> Verifier<F> for Keys<F> {
    fn verify(&self, public: &[F], proof: &[u8]) -> bool {
        self.key.verify(public, proof)
    }

    fn origin(&self) -> Origin {
        self.key.origin()
    }

    fn conjectured_bits(&self) -> Option<u32> {
        self.key.conjectured_bits()
    }
}

impl<F: Plonky3Field> KeyPair<F> for Keys<F> {
    fn prove(&self, inputs: &[F], public: &[F]) -> Result<Vec<u8>, Error> {
        let honest = Cheat::omitting(self.circuit.omission);
        let traces = self.circuit.layout.traces(&self.circuit.run(honest, inputs)?);
        self.prove_traces(traces, public)
    }

    fn prove_witness(&self, constraints: &Constraints<F>, witness: &[F]) -> Result<Vec<u8>, Error> {
        let public = Vec::from_iter(constraints.public().iter().map(|&cell| witness[cell]));
        self.prove_traces(Cells::of(&self.circuit.layout).traces(witness), &public)
    }

    /// All of the keys follows from the circuit.
    fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(Vec::new())
    }

    fn verifying_key(&self) -> Result<Vec<u8>, Error> {
        Ok(encode(&self.key.stored))
    }
}
