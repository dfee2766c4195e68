//! The witness generators: one for a whole row of the gate, one for a hint among stock gates.

use plonky2::field::extension::Extendable;
use plonky2::gates::gate::GateRef;
use plonky2::iop::generator::{GeneratedValues, SimpleGenerator};
use plonky2::iop::target::Target;
use plonky2::iop::witness::{PartitionWitness, Witness, WitnessWrite};
use plonky2::plonk::circuit_data::CommonCircuitData;
use plonky2::util::serialization::{Buffer, IoError, IoResult, Read, Write};

use super::gate::TapeGate;
use super::tape::Hint;
use super::{F, encoding};

/// Fills a row from its inputs.
#[derive(Debug)]
pub(super) struct RowGenerator {
    pub(super) gate: TapeGate,
    pub(super) row: usize,
}

impl RowGenerator {
    pub(super) const ID: &str = "HashloomRowGenerator";

    fn inputs(&self) -> Vec<Target> {
        Target::wires_from_range(self.row, 0..self.gate.0.inputs)
    }
}

impl<const D: usize> SimpleGenerator<F, D> for RowGenerator
where
    F: Extendable<D>,
{
    fn id(&self) -> String {
        Self::ID.into()
    }

    fn dependencies(&self) -> Vec<Target> {
        self.inputs()
    }

    fn run_once(
        &self,
        witness: &PartitionWitness<F>,
        out: &mut GeneratedValues<F>,
    ) -> anyhow::Result<()> {
        let gate = &self.gate.0;
        let values = gate.tape.run(&witness.get_targets(&self.inputs()));
        for (wire, value) in gate.wires.iter().zip(values) {
            if let Some(wire) = wire.filter(|&wire| wire >= gate.inputs) {
                out.set_target(Target::wire(self.row, wire), value)?;
            }
        }
        Ok(())
    }

    /// The circuit's common data holds the tape, so its hash is enough here.
    fn serialize(&self, dst: &mut Vec<u8>, _: &CommonCircuitData<F, D>) -> IoResult<()> {
        dst.write_all(self.gate.0.digest.as_bytes())?;
        dst.write_usize(self.row)
    }

    fn deserialize(src: &mut Buffer, common: &CommonCircuitData<F, D>) -> IoResult<Self> {
        let mut digest = [0; blake3::OUT_LEN];
        src.read_exact(&mut digest)?;
        let row = src.read_usize()?;
        let gate = common.gates.iter().filter_map(as_tape_gate).find(|g| g.0.digest == digest);
        let is_a_row = (usize::BITS - row.leading_zeros()) as usize <= common.degree_bits();
        gate.filter(|_| is_a_row).map(|gate| Self { gate: gate.clone(), row }).ok_or(IoError)
    }
}

pub(super) fn as_tape_gate<const D: usize>(gate: &GateRef<F, D>) -> Option<&TapeGate>
where
    F: Extendable<D>,
{
    gate.0.as_any().downcast_ref()
}

/// Fills `cell` from `value`.
#[derive(Debug)]
pub(super) struct HintGenerator {
    pub(super) hint: Hint,
    pub(super) value: Target,
    pub(super) cell: Target,
}

impl HintGenerator {
    pub(super) const ID: &str = "HashloomHintGenerator";
}

impl<const D: usize> SimpleGenerator<F, D> for HintGenerator
where
    F: Extendable<D>,
{
    fn id(&self) -> String {
        Self::ID.into()
    }

    fn dependencies(&self) -> Vec<Target> {
        vec![self.value]
    }

    fn run_once(
        &self,
        witness: &PartitionWitness<F>,
        out: &mut GeneratedValues<F>,
    ) -> anyhow::Result<()> {
        out.set_target(self.cell, self.hint.of(witness.get_target(self.value)))
    }

    fn serialize(&self, dst: &mut Vec<u8>, _: &CommonCircuitData<F, D>) -> IoResult<()> {
        encoding::write_hint(dst, self.hint);
        dst.write_target(self.value)?;
        dst.write_target(self.cell)
    }

    fn deserialize(src: &mut Buffer, _: &CommonCircuitData<F, D>) -> IoResult<Self> {
        let hint = encoding::read_hint(src)?;
        Ok(Self { hint, value: src.read_target()?, cell: src.read_target()? })
    }
}
