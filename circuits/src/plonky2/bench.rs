//! Proves a chain of calls, and reads what it cost from the circuit.

use hashloom_gadgets::plonky2::{CircuitBuilderExt, Layout};
use hashloom_native::instances::POSEIDON_GOLDILOCKS_T12;
use hashloom_native::{Goldilocks, Instance, groestl};
use plonky2::hash::hashing::PlonkyPermutation;
use plonky2::hash::poseidon::{PoseidonHash, PoseidonPermutation};
use plonky2::iop::target::Target;
use plonky2::iop::witness::{PartialWitness, WitnessWrite};
use plonky2::plonk::circuit_data::CircuitConfig;

use super::{Builder, Circuit, failed, from_native, table};
use crate::Error;
use crate::harness::{Measurement, Runs, Size, time_proofs, timed};
use crate::statement::Statement;

/// The prover needs several gigabytes for 2¹⁸ rows.
const MAX_K: u32 = 18;

/// A row of the arithmetic gate holds 20 operations, so this many calls end with a full row.
const PROBE_CALLS: usize = 20;

/// What a chain repeats.
#[derive(Clone, Copy)]
pub(super) enum Call<'a> {
    /// Plonky2's own Poseidon gate.
    Stock,
    Gadget(&'a Instance<Goldilocks>, Layout),
    /// The compression of the first half of the state with the second.
    Groestl(groestl::Size),
}

impl<'a> Call<'a> {
    /// The hash's name, the operation and the layout.
    fn describe(self) -> (&'a str, &'static str, Layout) {
        match self {
            Self::Stock => Self::Gadget(&POSEIDON_GOLDILOCKS_T12, Layout::Gate).describe(),
            Self::Gadget(instance, layout) => {
                (instance.name(), Statement::chain_of_calls(instance, 1).operation(), layout)
            }
            Self::Groestl(_) => ("Grøstl", "compress", Layout::Gate),
        }
    }

    /// The words that a call takes. Its result replaces the first of them.
    fn width(self) -> Result<usize, Error> {
        Ok(match self {
            Self::Stock => POSEIDON_GOLDILOCKS_T12.width(),
            Self::Gadget(instance, _) => Statement::chain_of_calls(instance, 1).inputs(instance)?,
            Self::Groestl(size) => 2 * size.block_bytes(),
        })
    }

    /// Returns the length of the result.
    fn add(self, builder: &mut Builder, state: &mut [Target]) -> Result<usize, Error> {
        let result = match self {
            Self::Stock => {
                let input = PoseidonPermutation::new(state.iter().copied());
                builder.permute::<PoseidonHash>(input).as_ref().to_vec()
            }
            Self::Gadget(instance, layout) => Statement::chain_of_calls(instance, 1)
                .run(builder.gadget(instance).with_layout(layout).machine(), state)?,
            Self::Groestl(size) => {
                let (chaining, block) = state.split_at(size.block_bytes());
                builder.groestl().compress(chaining, block)?
            }
        };
        state[..result.len()].copy_from_slice(&result);
        Ok(result.len())
    }

    fn compute(self, state: &mut [Goldilocks]) -> Result<(), Error> {
        match self {
            Self::Stock => POSEIDON_GOLDILOCKS_T12.permute(state)?,
            Self::Gadget(instance, _) => {
                let result = Statement::chain_of_calls(instance, 1).evaluate(instance, state)?;
                state[..result.len()].copy_from_slice(&result);
            }
            Self::Groestl(_) => {
                let mut bytes: Vec<_> = state.iter().map(|&word| u64::from(word) as u8).collect();
                crate::groestl::compress_in_place(&mut bytes)?;
                state.iter_mut().zip(bytes).for_each(|(word, byte)| *word = u32::from(byte).into());
            }
        }
        Ok(())
    }
}

/// Calls whose last result is public. A measurement's `rows` leaves out the blinding rows of zero
/// knowledge, and its `columns` is the number of wires in the widest gate of a call.
#[derive(Clone, Copy)]
pub(super) struct Chain<'a> {
    pub(super) call: Call<'a>,
    pub(super) zero_knowledge: bool,
    pub(super) runs: Runs,
}

impl Chain<'_> {
    fn config(self) -> CircuitConfig {
        let standard = CircuitConfig::standard_recursion_config();
        CircuitConfig { zero_knowledge: self.zero_knowledge, ..standard }
    }

    /// A builder that holds the rows of `count` calls and no others, and the chain's input.
    fn lay_out(self, count: usize) -> Result<(Builder, Vec<Target>), Error> {
        let mut builder = Builder::new(self.config());
        let inputs = builder.add_virtual_targets(self.call.width()?);
        let mut state = inputs.clone();
        let result = (0..count).try_fold(0, |_, _| self.call.add(&mut builder, &mut state))?;
        builder.register_public_inputs(&state[..result]);
        Ok((builder, inputs))
    }

    /// The number of calls that `size` stands for.
    fn count(self, size: Size, probe_rows: usize) -> Result<usize, Error> {
        let (builder, _) = Self { zero_knowledge: false, ..self }.lay_out(1)?;
        let own_rows = builder.num_gates();
        let overhead = used_rows(&builder.build()) - own_rows;
        let capacity = |k: u32| {
            let free = (1usize << k).saturating_sub(overhead + blinding_rows(&self.config(), k));
            free * PROBE_CALLS / probe_rows.max(1)
        };
        let ((name, ..), most) = (self.call.describe(), capacity(MAX_K));
        let limit = format!("the limit is 2^{MAX_K} rows, which hold {most} calls of {name}");
        let problem = match size {
            Size::Count(0) => "a chain has at least one call".into(),
            Size::Count(count) if count > most => format!("{count} calls are too many: {limit}"),
            Size::Count(count) => return Ok(count),
            Size::Fill(k) if k > MAX_K => format!("2^{k} rows are too many: {limit}"),
            Size::Fill(k) => match (k..=MAX_K).find(|&k| capacity(k) > 0) {
                Some(least) if least == k => return Ok(capacity(k)),
                Some(least) => format!("one call of {name} needs 2^{least} rows, not 2^{k}"),
                None => limit,
            },
        };
        Err(Error::BadInput(problem))
    }

    pub(super) fn measure(self, size: Size) -> Result<Measurement, Error> {
        let probe_rows = self.lay_out(PROBE_CALLS)?.0.num_gates();
        let count = self.count(size, probe_rows)?;
        let (built, setup_ms) = timed(|| {
            let (builder, inputs) = self.lay_out(count)?;
            Ok::<_, Error>((builder.num_gates(), builder.build(), inputs))
        });
        let (own_rows, circuit, inputs): (_, Circuit, _) = built?;

        let mut state: Vec<_> = (0..inputs.len() as u32).map(Goldilocks::from).collect();
        let mut witness = PartialWitness::new();
        for (&target, &word) in inputs.iter().zip(&state) {
            witness.set_target(target, from_native(word)).map_err(failed)?;
        }
        let (timing, proof) = time_proofs(
            self.runs,
            || circuit.prove(witness.clone()).map_err(failed),
            |proof| circuit.verify(proof.clone()).is_ok(),
        )?;
        (0..count).try_for_each(|_| self.call.compute(&mut state))?;
        let result = state.into_iter().take(circuit.common.num_public_inputs).map(from_native);
        if !result.eq(proof.public_inputs.iter().copied()) {
            return Err(failed("the proved output differs from the native one"));
        }

        let rows = table::rows(&circuit);
        let gates = rows[..own_rows].iter().map(|row| &row.gate.0);
        let constraints: usize = gates.clone().map(|gate| gate.num_constraints()).sum();
        let (_, operation, layout) = self.call.describe();
        Ok(Measurement {
            operation,
            layout: layout.name(),
            count,
            rows: used_rows(&circuit),
            rows_per_hash: probe_rows as f64 / PROBE_CALLS as f64,
            columns: gates.clone().map(|gate| gate.num_wires()).max().unwrap_or(0),
            constraints: constraints * probe_rows / (own_rows * PROBE_CALLS).max(1),
            lookups: circuit.prover_only.lut_to_lookups.iter().map(Vec::len).sum::<usize>() / count,
            degree: gates.map(|gate| gate.degree()).max().unwrap_or(0),
            k: circuit.common.degree_bits() as u32,
            zero_knowledge: circuit.common.config.zero_knowledge,
            setup_ms,
            prove_ms: timing.prove_ms,
            verify_ms: timing.verify_ms,
            proof_bytes: proof.to_bytes().len(),
            verified: timing.verified,
        })
    }
}

fn used_rows(circuit: &Circuit) -> usize {
    table::rows(circuit).iter().filter(|row| !row.is_padding()).count()
}

/// The rows that Plonky2 keeps for blinding in a circuit of 2^k: one for each value that a proof
/// opens of a wire, and two for each that it opens of the permutation's product.
fn blinding_rows(config: &CircuitConfig, k: u32) -> usize {
    if !config.zero_knowledge {
        return 0;
    }
    let fri = config.fri_config.fri_params(k as usize, true);
    let folded: usize = fri.reduction_arity_bits.iter().map(|bits| (1 << bits) - 1).sum();
    let queried = config.fri_config.num_query_rounds * (1 + 2 * (folded + fri.final_poly_len()));
    (queried + 2) + 2 * (queried + 4)
}
