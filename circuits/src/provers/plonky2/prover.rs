//! Laying a netlist out, and sizing it.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use hashloom_gadgets::internal::Omission;
use hashloom_gadgets::internal::plonky2::Cheat;
use hashloom_gadgets::plonky2::Layout;
use hashloom_gadgets::plonky2::system::{Monolith, Poseidon};
use hashloom_native::Goldilocks;
use hashloom_native::builder::Netlist;
use plonky2::hash::hashing::PlonkyPermutation;
use plonky2::hash::poseidon::{PoseidonHash, PoseidonPermutation};
use plonky2::iop::target::Target;
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::circuit_data::CircuitConfig;

use super::built::{Built, F, SystemHash};
use super::keys::Keys;
use super::view::Wires;
use super::{commitment, verifier};
use crate::Error;
use crate::prover::{Compiled, Cost, Properties, Prover, Setup, Verifier, View, check_size, timed};
use crate::settings::Settings;

/// The prover needs several gigabytes for 2¹⁸ rows.
const BENCH_K: u32 = 18;
/// Its domain is 8 times larger than its rows, and Goldilocks has none beyond 2³².
pub(super) const MAX_K: u32 = 28;
/// About what a built circuit holds.
pub(super) const BYTES_PER_ROW: usize = 10_000;

pub(super) fn config(is_blinded: bool) -> CircuitConfig {
    CircuitConfig { zero_knowledge: is_blinded, ..CircuitConfig::standard_recursion_config() }
}

/// Plonky2 in one layout.
#[derive(Clone, Copy)]
pub(crate) struct Plonky2 {
    /// Without one, the calls of a netlist go to Plonky2's own Poseidon gate.
    layout: Option<Layout>,
    /// Whether Monolith takes the place of Poseidon in the Merkle trees and the transcript.
    has_monolith: bool,
    is_blinded: bool,
}

/// The layout `gate`, under Monolith.
const MONOLITH: &str = "gate-monolith";

impl Plonky2 {
    /// A layout that is not ours names the baseline.
    pub(crate) fn new(name: &str, _: &Settings) -> Self {
        let has_monolith = name == MONOLITH;
        let layout = Layout::ALL.iter().copied().find(|layout| layout.name() == name);
        Self {
            layout: has_monolith.then_some(Layout::Gate).or(layout),
            has_monolith,
            is_blinded: false,
        }
    }

    fn laid_out<H: SystemHash>(
        self,
        netlist: Netlist<Goldilocks>,
        omission: Option<Omission>,
    ) -> Result<Box<dyn Compiled<Goldilocks>>, Error> {
        let mut circuit =
            LaidOut::<H> { prover: self, netlist, omission, rows: 0, built: OnceLock::new() };
        circuit.rows = circuit.lay_out(&mut Cheat::default())?.0.num_gates();
        Ok(Box::new(circuit))
    }
}

impl Prover<Goldilocks> for Plonky2 {
    fn properties(&self) -> Properties {
        Properties {
            backend: "plonky2",
            layout: if self.has_monolith {
                MONOLITH
            } else {
                self.layout.unwrap_or_default().name()
            },
            zero_knowledge: false,
            insecure_setup: false,
            max_k: BENCH_K,
            chains_compressions: false,
            fuses_swaps: true,
        }
    }

    fn compile(
        &self,
        netlist: Netlist<Goldilocks>,
        omission: Option<Omission>,
    ) -> Result<Box<dyn Compiled<Goldilocks>>, Error> {
        match self.has_monolith {
            true => self.laid_out::<Monolith>(netlist, omission),
            false => self.laid_out::<Poseidon>(netlist, omission),
        }
    }

    fn verifier(&self, key: &[u8], outputs: usize) -> Result<Box<dyn Verifier<Goldilocks>>, Error> {
        verifier::read(key, outputs)
    }

    fn with_stock_blinding(&self) -> Option<Box<dyn Prover<Goldilocks>>> {
        Some(Box::new(Self { is_blinded: true, ..*self }))
    }
}

pub(super) struct LaidOut<H: SystemHash> {
    prover: Plonky2,
    netlist: Netlist<Goldilocks>,
    omission: Option<Omission>,
    rows: usize,
    built: OnceLock<Arc<Built<H>>>,
}

impl<H: SystemHash> LaidOut<H> {
    /// A builder that holds the circuit's own rows, and the targets of the inputs and of the wires.
    fn lay_out(
        &self,
        cheat: &mut Cheat,
    ) -> Result<(CircuitBuilder<F, 2>, [Vec<Target>; 2]), Error> {
        let mut builder = CircuitBuilder::new(config(self.prover.is_blinded));
        let (inputs, mut wires) = (builder.add_virtual_targets(self.netlist.inputs()), Vec::new());
        cheat.omission = self.omission;
        let outputs = match self.prover.layout {
            Some(layout) => {
                let b = &mut cheat.builder(&mut builder).with_layout(layout);
                wires = self.netlist.run_watching(b, &inputs, &mut |_, _, outcome| outcome)?;
                self.netlist.public(&wires)
            }
            None => {
                // The last operation is reserved.
                let (calls, first) =
                    (self.netlist.operations().skip(1), PoseidonPermutation::new(inputs.clone()));
                calls
                    .fold(first, |state, _| builder.permute::<PoseidonHash>(state))
                    .as_ref()
                    .to_vec()
            }
        };
        builder.register_public_inputs(&outputs);
        Ok((builder, [inputs, wires]))
    }

    /// With a `saved` commitment, it does not compute one.
    fn build(&self, saved: Option<&[u8]>) -> Result<Arc<Built<H>>, Error> {
        self.check_room(self.rows.next_power_of_two().ilog2())?;
        let mut cheat = Cheat::default();
        let (builder, [inputs, wires]) = self.lay_out(&mut cheat)?;
        let mut data = builder.build_with_options(saved.is_none());
        saved.map(|saved| commitment::restore(&mut data, saved)).transpose()?;
        Ok(Arc::new(Built { data, inputs, wires, calls: cheat.take_calls(), hints: cheat.hints }))
    }

    pub(super) fn built(&self) -> Result<&Arc<Built<H>>, Error> {
        if let Some(built) = self.built.get() {
            return Ok(built);
        }
        let built = self.build(None)?;
        Ok(self.built.get_or_init(|| built))
    }
}

impl<H: SystemHash> Compiled<Goldilocks> for LaidOut<H> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn cost(&self) -> Result<Cost, Error> {
        let built = self.built()?;
        let (gates, lookups) = (built.gates(), &built.data.prover_only.lut_to_lookups);
        let gates = gates[..self.rows].iter().map(|gate| &gate.0);
        Ok(Cost {
            constraints: gates.clone().map(|gate| gate.num_constraints()).sum(),
            lookups: lookups.iter().map(Vec::len).sum(),
            cells: 0,
            columns: gates.clone().map(|gate| gate.num_wires()).max().unwrap_or(0),
            degree: gates.map(|gate| gate.degree()).max().unwrap_or(0),
        })
    }

    fn spare_rows(&self, k: u32) -> Result<Option<usize>, Error> {
        Ok((1usize << k).checked_sub(self.built()?.used_rows()))
    }

    fn check_room(&self, k: u32) -> Result<(), Error> {
        check_size(k, MAX_K, BYTES_PER_ROW)
    }

    /// Each query opens every wire and sigma polynomial, with a Merkle path for each of 4 commitments.
    fn proof_bytes(&self, k: u32) -> RangeInclusive<usize> {
        let config = config(self.prover.is_blinded);
        let path = 32 * k.saturating_sub(2) as usize;
        let least = config.fri_config.num_query_rounds
            * (8 * (config.num_wires + config.num_routed_wires) + 4 * path);
        least..=4 * least
    }

    fn setup(&self, saved: Option<&[u8]>, _: bool) -> Result<Setup<Goldilocks>, Error> {
        // A benchmark has sized its chain on the cached circuit, and must time a new one.
        let circuit = Self { netlist: self.netlist.clone(), built: OnceLock::new(), ..*self };
        let saved = saved.filter(|saved| !saved.is_empty());
        let (proving, ms) = timed(|| self.build(saved));
        let proving = proving?;
        for cache in [&self.built, &circuit.built].into_iter().filter(|_| saved.is_none()) {
            cache.get_or_init(|| proving.clone());
        }
        let (rows, k) = (proving.used_rows(), proving.data.common.degree_bits() as u32);
        Ok(Setup { keys: Box::new(Keys { proving, circuit }), rows, k, ms })
    }

    fn view(&self, inputs: &[Goldilocks]) -> Result<Box<dyn View<Goldilocks> + '_>, Error> {
        let has_only_calls = self.netlist.operations().all(|it| it.instance().is_some());
        Ok(Box::new(Wires::new(self.built()?, inputs, self.rows, has_only_calls)?))
    }
}

impl From<hashloom_gadgets::plonky2::Error> for Error {
    fn from(error: hashloom_gadgets::plonky2::Error) -> Self {
        Self::BadInput(error.to_string())
    }
}
