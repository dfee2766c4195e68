//! The queries and the proofs of work that give a proof its conjectured bits of security.

use p3_fri::FriParameters;
use p3_security::logup::{LogUpAir, security_term};
use p3_security::stark::conjectured_security_report;
use p3_security::{GrindingSites, InstanceShape, StarkAirParams};

/// The least that any proof has.
pub(super) const TARGET: u32 = 100;
/// How far BLAKE3's digests of 256 bits resist collisions.
const COLLISION_BITS: usize = 128;
const LOG_ARITY: usize = 3;
const QUERY_WORK: usize = 14;

/// What the errors grow with, taken over all the tables of a proof.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub(super) is_hiding: bool,
    /// The challenges' field has at least 2 to this power elements.
    pub(super) field_bits: usize,
    /// The tallest committed trace has 2 to this power rows.
    pub(super) log_height: usize,
    pub(super) constraints: usize,
    /// The pairs of a column and a point at which it is opened.
    pub(super) openings: usize,
    /// The messages of all rows, and the words in the longest.
    pub(super) messages: usize,
    pub(super) message_words: usize,
}

impl Size {
    /// Hiding doubles the degree of each column, and so needs a blowup of 4.
    fn log_blowup(self) -> usize {
        1 + usize::from(self.is_hiding)
    }

    /// Each table's quotient has at most so many parts.
    pub(super) fn chunks(self) -> usize {
        if self.is_hiding { 8 } else { 2 }
    }

    /// The proof of work before a challenge for which `bad` values let a false proof through.
    fn work(self, bad: u64) -> usize {
        (bad.next_power_of_two().ilog2() as usize + TARGET as usize + 1)
            .saturating_sub(self.field_bits)
    }

    pub(super) fn grinding(self) -> GrindingSites {
        let domain = 1 << (self.log_height + self.log_blowup());
        GrindingSites {
            out_of_domain: self.work((self.chunks() as u64 + 2) << self.log_height),
            batch_combination: self.work(self.openings as u64 * domain),
            lookup_challenge: self.work(self.messages as u64 * (self.message_words as u64 + 2)),
        }
    }

    pub(super) fn fri<M>(self, mmcs: M) -> FriParameters<M> {
        FriParameters {
            log_blowup: self.log_blowup(),
            log_final_poly_len: 0,
            max_log_arity: LOG_ARITY,
            num_queries: if self.is_hiding { 44 } else { 89 },
            batch_proof_of_work_bits: self.grinding().batch_combination,
            commit_proof_of_work_bits: self
                .work(1 << (self.log_height + self.log_blowup() + LOG_ARITY)),
            query_proof_of_work_bits: QUERY_WORK,
            mmcs,
        }
    }

    /// The bits of the weakest round, by Plonky3's own estimate.
    pub(super) fn conjectured_bits(self) -> u32 {
        let air = StarkAirParams {
            num_constraints: self.constraints.max(1),
            max_constraint_degree: self.chunks() + 1,
            num_quotient_chunks: self.chunks(),
            max_combo: 2,
        };
        let shape = InstanceShape {
            log_trace_length: self.log_height,
            modulus_bits: self.field_bits,
            collision_resistance: COLLISION_BITS,
            num_batched_functions: self.openings,
        };
        let num_interactions = self.messages.div_ceil(1 << self.log_height);
        let buses = LogUpAir { num_interactions, max_message_width: self.message_words };
        let (fri, grinding) = (self.fri(()).security_regime(), self.grinding());
        let buses = security_term(&buses, &shape, &grinding);
        conjectured_security_report(&fri, &air, &shape, buses.as_slice(), &grinding).security_bits()
            as u32
    }
}
