//! A verifying key as bytes, and the verifier that has nothing else.
//!
//! Plonky2's own reader believes every length and every setting in its input. So a key holds only
//! what differs between our circuits, and the rest is worked out as Plonky2's builder does.

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hashloom_gadgets::plonky2::Serializer;
use hashloom_gadgets::plonky2::system::{Monolith, Poseidon};
use hashloom_native::Goldilocks;
use plonky2::field::cosets::get_unique_coset_shifts;
use plonky2::field::types::PrimeField64;
use plonky2::gates::arithmetic_base::ArithmeticGate;
use plonky2::gates::base_sum::BaseSumGate;
use plonky2::gates::constant::ConstantGate;
use plonky2::gates::gate::GateRef;
use plonky2::gates::noop::NoopGate;
use plonky2::gates::poseidon::PoseidonGate;
use plonky2::gates::public_input::PublicInputGate;
use plonky2::hash::merkle_tree::MerkleCap;
use plonky2::plonk::circuit_data::{CommonCircuitData, VerifierCircuitData};
use plonky2::plonk::proof::ProofWithPublicInputs;
use plonky2::util::serialization::{Buffer, GateSerializer, IoError, IoResult, Read, Write};
use serde::{Deserialize, Serialize};

use super::built::{C, F, SystemHash, from_native};
use super::commitment::{hashes, read_elements, verifier_only};
use super::prover::{MAX_K, config};
use crate::Error;
use crate::io::checksummed::{decode, encode};
use crate::prover::{Origin, Verifier, malformed_key};

const MAX_GATES: usize = 1 << 12;

const BLINDED: u8 = 1;
const MONOLITH: u8 = 2;

type Common = CommonCircuitData<F, 2>;

#[derive(Serialize, Deserialize)]
struct Stored {
    degree_bits: u8,
    /// A set of [`BLINDED`] and [`MONOLITH`].
    options: u8,
    /// The selector of each gate.
    selectors: Vec<usize>,
    gates: Vec<u8>,
    cap: Vec<u8>,
}

/// Stores each of Plonky2's gates that our circuits can have as its place in a list.
struct StockGates(Vec<GateRef<F, 2>>);

impl StockGates {
    fn serializer() -> Serializer<Self> {
        let config = config(false);
        let mut gates = vec![
            GateRef::new(NoopGate),
            GateRef::new(ConstantGate::new(config.num_constants)),
            GateRef::new(PublicInputGate),
            GateRef::new(PoseidonGate::new()),
            GateRef::new(ArithmeticGate::new_from_config(&config)),
        ];
        gates.extend((1..=64).map(|bits| GateRef::new(BaseSumGate::<2>::new(bits))));
        Serializer(Self(gates))
    }
}

impl GateSerializer<F, 2> for StockGates {
    fn read_gate(&self, bytes: &mut Buffer, _: &Common) -> IoResult<GateRef<F, 2>> {
        self.0.get(usize::from(bytes.read_u8()?)).cloned().ok_or(IoError)
    }

    fn write_gate(&self, bytes: &mut Vec<u8>, gate: &GateRef<F, 2>, _: &Common) -> IoResult<()> {
        bytes.write_u8(self.0.iter().position(|known| known == gate).ok_or(IoError)? as u8)
    }
}

/// The key is read back, to see that nothing in it was lost.
pub(super) fn write<H: SystemHash>(
    key: &VerifierCircuitData<F, C<H>, 2>,
) -> Result<Vec<u8>, Error> {
    let (common, serializer) = (&key.common, StockGates::serializer());
    let is_monolith = TypeId::of::<H>() == TypeId::of::<Monolith>();
    let write = || {
        let (mut selectors, mut gates) = (Vec::new(), Vec::new());
        selectors.write_selectors_info(&common.selectors_info)?;
        common.gates.iter().try_for_each(|gate| serializer.write_gate(&mut gates, gate, common))?;
        let cap = key.verifier_only.constants_sigmas_cap.flatten();
        IoResult::Ok(encode(&Stored {
            degree_bits: common.degree_bits() as u8,
            options: BLINDED * u8::from(common.config.zero_knowledge)
                + MONOLITH * u8::from(is_monolith),
            selectors: Buffer::new(&selectors).read_usize_vec()?,
            gates,
            cap: cap.iter().flat_map(|element| element.to_canonical_u64().to_le_bytes()).collect(),
        }))
    };
    let is_whole = |bytes: &Vec<u8>| {
        let read = decode(bytes).and_then(|it| under::<H>(it, common.num_public_inputs));
        read.is_ok_and(|it| it == *key)
    };
    write()
        .ok()
        .filter(is_whole)
        .ok_or_else(|| Error::failed("no verifying key can hold this circuit"))
}

pub(super) fn read(bytes: &[u8], outputs: usize) -> Result<Box<dyn Verifier<Goldilocks>>, Error> {
    let stored: Stored = decode(bytes)?;
    Ok(match stored.options & !BLINDED {
        0 => Box::new(under::<Poseidon>(stored, outputs)?),
        MONOLITH => Box::new(under::<Monolith>(stored, outputs)?),
        _ => return Err(malformed_key()),
    })
}

fn under<H: SystemHash>(
    stored: Stored,
    outputs: usize,
) -> Result<VerifierCircuitData<F, C<H>, 2>, Error> {
    let common = common(&stored, outputs).map_err(|_| malformed_key())?;
    let cap = read_elements(&stored.cap, 4 * common.config.fri_config.num_cap_elements())?;
    let verifier_only = verifier_only(MerkleCap(hashes(&cap)), common.degree_bits());
    Ok(VerifierCircuitData { verifier_only, common })
}

fn common(stored: &Stored, outputs: usize) -> IoResult<Common> {
    let is_blinded = stored.options & BLINDED != 0;
    let (config, degree_bits) = (config(is_blinded), usize::from(stored.degree_bits));
    // The gates of one selector stand together, and the selectors in order.
    let groups = Vec::from_iter(stored.selectors.chunk_by(usize::eq));
    let is_valid = (1..=MAX_K as usize).contains(&degree_bits)
        && (1..=MAX_GATES).contains(&stored.selectors.len())
        && groups.iter().enumerate().all(|(selector, group)| group[0] == selector);
    is_valid.then_some(()).ok_or(IoError)?;
    let (mut selectors, mut start) = (Vec::new(), 0);
    selectors.write_usize_vec(&stored.selectors)?;
    selectors.write_usize(groups.len())?;
    for group in &groups {
        selectors.write_usize(start)?;
        start += group.len();
        selectors.write_usize(start)?;
    }

    let quotient_degree_factor = config.max_quotient_degree_factor;
    let mut common = Common {
        fri_params: config.fri_config.fri_params(degree_bits, is_blinded),
        gates: Vec::new(),
        selectors_info: Buffer::new(&selectors).read_selectors_info()?,
        quotient_degree_factor,
        num_gate_constraints: usize::MAX,
        num_constants: 0,
        num_public_inputs: outputs,
        k_is: get_unique_coset_shifts(1 << degree_bits, config.num_routed_wires),
        num_partial_products: config.num_routed_wires.div_ceil(quotient_degree_factor) - 1,
        num_lookup_polys: 0,
        num_lookup_selectors: 0,
        luts: Vec::new(),
        config,
    };
    let (mut bytes, serializer) = (Buffer::new(&stored.gates), StockGates::serializer());
    let gates = stored.selectors.iter().map(|_| serializer.read_gate(&mut bytes, &common));
    common.gates = gates.collect::<IoResult<_>>()?;
    let gates = || common.gates.iter().map(|gate| &gate.0);
    common.num_gate_constraints = gates().map(|it| it.num_constraints()).max().unwrap_or(0);
    common.num_constants = groups.len() + gates().map(|it| it.num_constants()).max().unwrap_or(0);
    bytes.unread_bytes().is_empty().then_some(common).ok_or(IoError)
}

impl<H: SystemHash> Verifier<Goldilocks> for VerifierCircuitData<F, C<H>, 2> {
    fn verify(&self, public: &[Goldilocks], bytes: &[u8]) -> bool {
        let check = || {
            let Ok(proof) = ProofWithPublicInputs::from_bytes(bytes.to_vec(), &self.common) else {
                return false;
            };
            // The reader ignores surplus bytes and takes x + p for x. Writing the proof back shows both.
            proof.to_bytes() == bytes
                && public
                    .iter()
                    .map(|&word| from_native(word))
                    .eq(proof.public_inputs.iter().copied())
                && Self::verify(self, proof).is_ok()
        };
        // Plonky2 asserts some facts about a proof's shape.
        catch_unwind(AssertUnwindSafe(check)).unwrap_or(false)
    }

    fn origin(&self) -> Origin {
        Origin::NoSetup
    }

    fn conjectured_bits(&self) -> Option<u32> {
        Some(self.common.config.security_bits as u32)
    }
}
