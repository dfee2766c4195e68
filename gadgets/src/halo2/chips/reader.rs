//! Reads the constraints of any circuit.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::ChipField;
use super::recorder::Recorder;
use super::shim::plonk::{Circuit, Column, ConstraintSystem, Fixed};
use super::shim::{configure, record};
use crate::soundness::plonkish::{self, Meta};
use crate::soundness::{self, Cells, Certificate, Constraints, NotProved, ReadError};

/// The constraints of `circuit`, with its witness. Each instance cell gets the value of the cell
/// that it is copied to.
///
/// # Errors
///
/// Fails if synthesis fails or leaves a value unknown, and if the circuit has challenges or a lookup
/// table that is not fixed. It also fails unless `circuit.without_witnesses()`, from which keys are
/// made, has the same constraints. If that keeps the witness, [`soundness::certify`] refuses them.
pub fn constraints<F: ChipField>(
    circuit: &impl Circuit<F>,
) -> Result<Constraints<F::Native>, ReadError> {
    constraints_with_instances(circuit, &[])
}

/// Like [`constraints`], with the values of the instance columns, for a circuit that reads them.
///
/// # Errors
///
/// Fails as [`constraints`] does, and if there are more lists of values than instance columns.
pub fn constraints_with_instances<F: ChipField>(
    circuit: &impl Circuit<F>,
    instances: &[Vec<F>],
) -> Result<Constraints<F::Native>, ReadError> {
    // Many circuits leave this method unimplemented.
    let blank = catch_unwind(AssertUnwindSafe(|| circuit.without_witnesses()))
        .map_err(|_| ReadError::synthesis("`without_witnesses` must return a circuit"))?;
    let ((meta, config), (blank_meta, blank_config)) = (configure(circuit), configure(&blank));
    if format!("{:?}", meta.pinned()) != format!("{:?}", blank_meta.pinned()) {
        return Err(ReadError::OtherKeys("columns or gates"));
    }
    let meta = Meta::parse(&format!("{meta:?}"))?;
    let (constants, mut for_keys) = (fixed_columns::<F>(&meta.constant_columns), Recorder::blind());
    record(&mut for_keys, &blank, blank_config, constants.clone())?;

    let native = |column: &Vec<F>| column.iter().map(|value| value.to_native()).collect();
    let mut recorder = Recorder::new(&Vec::from_iter(instances.iter().map(native)));
    record(&mut recorder, circuit, config, constants)?;
    // A copy of the circuit says nothing of the keys. One with no fields has no witness to drop.
    let keeps_witness = for_keys.advice.as_ref().is_some_and(|kept| !kept.is_empty())
        && for_keys.advice == recorder.advice;
    let recording = recorder.finish()?;
    recording.check_keys(&for_keys.finish()?)?;
    let mut constraints = meta.constraints(&recording)?;
    constraints.parts.keeps_witness = keeps_witness && size_of_val(circuit) > 0;
    Ok(constraints)
}

/// The witness of a circuit that has the shape of `first` and other values, in the same numbering.
///
/// # Errors
///
/// Fails if synthesis fails or leaves a value unknown, and if the cells do not fit those of `first`.
pub fn witness<F: ChipField>(
    circuit: &impl Circuit<F>,
    first: &Constraints<F::Native>,
) -> Result<Vec<F::Native>, ReadError> {
    let mut recorder = Recorder::new(&plonkish::instances(first));
    let constants = fixed_columns::<F>(&first.parts.constant_columns);
    record(&mut recorder, circuit, configure(circuit).1, constants)?;
    recorder.finish()?.witness(first)
}

/// The cells that a circuit of the shape of `first` copies to themselves, in order. That is how a
/// circuit tells where its words are, which only its floor planner knows.
///
/// # Errors
///
/// Fails if synthesis fails.
#[cfg(feature = "audit")]
pub fn marked_cells<F: ChipField>(
    circuit: &impl Circuit<F>,
    first: &Constraints<F::Native>,
) -> Result<Vec<usize>, ReadError> {
    let mut recorder = Recorder::blind();
    record(
        &mut recorder,
        circuit,
        configure(circuit).1,
        fixed_columns::<F>(&first.parts.constant_columns),
    )?;
    Ok(recorder.finish()?.marked(first))
}

/// A column is nothing but its index, so those of another constraint system will do.
fn fixed_columns<F: ChipField>(indices: &[usize]) -> Vec<Column<Fixed>> {
    let mut meta = ConstraintSystem::<F>::default();
    let count = indices.iter().max().map_or(0, |last| last + 1);
    let columns: Vec<_> = (0..count).map(|_| meta.fixed_column()).collect();
    indices.iter().map(|&index| columns[index]).collect()
}

/// Proves that the cells `inputs` of `circuit` determine its cells `outputs`, its public values and
/// its hints. See [`soundness::certify`], and use that with [`constraints_with_instances`] for a
/// circuit that reads its instance columns.
///
/// # Errors
///
/// Fails if the constraints cannot be read, if a name does not [fit](Cells::find), and if no proof is
/// found.
pub fn certify<F: ChipField>(
    circuit: &impl Circuit<F>,
    inputs: &[Cells],
    outputs: &[Cells],
) -> Result<Certificate, NotProved> {
    let constraints = constraints(circuit)?;
    let find = |names: &[Cells]| -> Result<Vec<_>, _> {
        names.iter().map(|cells| cells.find(&constraints)).collect()
    };
    soundness::certify(&constraints, &find(inputs)?.concat(), &find(outputs)?.concat())
}
