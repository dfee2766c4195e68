//! The part of a circuit that its verifying key commits to.

use halo2_zakura::plonk::{Circuit, Column, Fixed};

use super::chips::{ChipField, Recorder};
use super::record::{configure, record};
use crate::soundness::ReadError;
use crate::soundness::plonkish::Place;

/// The values of each fixed column, and the copies in the order in which they are made.
pub type FixedPart<F> = (Vec<Vec<F>>, Vec<[(Place, usize); 2]>);

/// What key generation commits to, in so many columns and rows, for a circuit without selectors.
pub fn fixed_part<F: ChipField>(
    circuit: &impl Circuit<F>,
    constants: Vec<Column<Fixed>>,
    (columns, rows): (usize, usize),
) -> Result<FixedPart<F::Native>, ReadError> {
    let mut recorder = Recorder::blind();
    record(&mut recorder, circuit, configure(circuit).1, constants)?;
    let recording = recorder.finish()?;
    let column = |index| (0..rows).map(|row| recording.value(Place::Fixed(index), row)).collect();
    Ok(((0..columns).map(column).collect(), recording.copies))
}
