//! Proves that a circuit's inputs leave its prover no choice.

use std::fmt;
use std::ops::Range;

use super::element::Element;
use super::question::Question;
use super::{Constraints, Counterexample, ReadError, Violation};

/// The record that the checker has accepted a proof: no value that the prover chooses, other than the
/// [`inputs`](Self::inputs), can change an output or get past an assertion. Its text lists them.
///
/// One from [`determines`] says only that the inputs determine its [`outputs`](Self::outputs).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    pub(super) constraints: usize,
    pub(super) steps: usize,
    pub(super) inputs: Vec<String>,
    pub(super) outputs: Option<Vec<String>>,
    pub(super) is_equivalent: bool,
}

impl Certificate {
    /// How many constraints, lookups and copies the circuit has.
    pub fn constraints(&self) -> usize {
        self.constraints
    }

    /// How many steps the proof has.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The name of each value that the prover may choose, in the order in which they were given.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }

    /// The names of the outputs, if it is about those alone and not about the whole circuit.
    pub fn outputs(&self) -> Option<&[String]> {
        self.outputs.as_deref()
    }

    /// Whether the constraints were also proved to follow the circuit's definition on the builder: each
    /// hash has its native value, and each assertion holds. It is false for a circuit with Grøstl, and
    /// for one that is not written on the builder.
    pub fn is_equivalent(&self) -> bool {
        self.is_equivalent
    }

    /// The same certificate, for a caller who has tried that proof.
    #[doc(hidden)]
    #[must_use]
    pub fn with_equivalence(self, is_equivalent: bool) -> Self {
        Self { is_equivalent, ..self }
    }
}

impl fmt::Display for Certificate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(outputs) = &self.outputs {
            write!(
                out,
                "it is certified that {} constraints fix these outputs:",
                self.constraints
            )?;
            outputs.iter().try_for_each(|output| write!(out, "\n  {output}"))?;
            out.write_str(if self.inputs.is_empty() { "" } else { "\ngiven these inputs:" })?;
        } else {
            write!(out, "{} constraints are certified, and the prover chooses ", self.constraints)?;
            out.write_str(if self.inputs.is_empty() { "nothing" } else { "only these inputs:" })?;
        }
        self.inputs.iter().try_for_each(|input| write!(out, "\n  {input}"))
    }
}

/// Why a circuit was not certified. Only [`Refuted`](Self::Refuted) shows that it is unsound.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotProved {
    /// The rules did not determine an output, or a cell that a constraint reads.
    #[error("not proved: nothing was found that determines {name}")]
    Undetermined {
        /// The first undetermined cell that is tied to it.
        cell: usize,
        /// Where that cell is, with its region or gate.
        name: String,
    },
    /// Two witnesses satisfy the constraints, agree on the inputs and differ in an output.
    #[error("refuted: {counterexample}, and nothing was found that determines {name}")]
    Refuted {
        /// The first undetermined cell that is tied to that output.
        cell: usize,
        /// Where that cell is, with its region or gate.
        name: String,
        /// The two witnesses.
        counterexample: Box<Counterexample>,
    },
    /// The caller's limit of time was reached before a verdict.
    #[error("not proved: the time ran out")]
    OutOfTime,
    /// The witness that was read does not satisfy the constraints, so they may have no solution.
    #[error("not proved: the witness breaks {0}")]
    Unsatisfied(Violation),
    /// An input or an output is not in the circuit.
    #[error("not proved: the circuit has no {0}")]
    NotFound(String),
    /// A name fits another number of regions than the caller expects, so it may take in a hint.
    #[error(
        "not proved: the name \"{name}\" fits {found} regions, not {expected}: put a namespace before it, as in \"chip/{name}\", or give their number with `Cells::Regions`"
    )]
    RegionCount {
        /// The name.
        name: String,
        /// How many regions were asked for.
        expected: usize,
        /// How many have that name.
        found: usize,
    },
    /// The inputs determine nothing but themselves and their copies, so a certificate would be empty.
    #[error(
        "not proved: the circuit computes nothing from its inputs, so there is nothing to certify"
    )]
    NothingToProve,
    /// The constraints could not be read.
    #[error("not proved: {0}")]
    Unread(#[from] ReadError),
}

/// Some cells of a Halo2 circuit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cells<'a> {
    /// The advice cells that are assigned in the one region of this name. Namespaces may come before
    /// the name, as in `"chip/load"`.
    Region(&'a str),
    /// The same for several regions of one name, with their number.
    Regions(&'a str, usize),
    /// The public values in these rows of the first instance column.
    Public(Range<usize>),
    /// The public values in these rows of the instance column with this index.
    PublicIn(usize, Range<usize>),
}

impl Cells<'_> {
    /// Finds these cells in a circuit.
    ///
    /// # Errors
    ///
    /// Fails if the circuit lacks them, or has another number of such regions.
    pub fn find<F: Element>(&self, constraints: &Constraints<F>) -> Result<Vec<usize>, NotProved> {
        match self {
            Self::Region(name) => Self::Regions(name, 1).find(constraints),
            &Self::Regions(name, expected) => match constraints.regions(name).count() {
                0 => Err(NotProved::NotFound(format!("advice in a region \"{name}\""))),
                found if found == expected => Ok(constraints.cells_in_regions(name)),
                found => Err(NotProved::RegionCount { name: name.into(), expected, found }),
            },
            Self::Public(rows) => Self::PublicIn(0, rows.clone()).find(constraints),
            Self::PublicIn(column, rows) => {
                // By position, so that a value which nothing is tied to cannot pass for the next.
                let place = |row| (constraints.parts.advice_columns.saturating_add(*column), row);
                let find = |row| {
                    let mut cells = constraints.public().iter().copied();
                    cells.find(|&cell| constraints.position(cell) == place(row)).ok_or_else(|| {
                        NotProved::NotFound(format!(
                            "use for row {row} of instance column {column}"
                        ))
                    })
                };
                rows.clone().map(find).collect()
            }
        }
    }
}

/// Proves that no value that a prover chooses, other than the cells `inputs`, can change an output or
/// get past a constraint. The outputs are the public values and the cells `outputs`.
///
/// So any two witnesses that satisfy `constraints` and agree on the inputs agree on the outputs, and
/// on every other cell that matters. That does not show that the outputs are the right ones, so
/// compare those of [`Constraints::witness`] with a native result too.
///
/// # Errors
///
/// Fails if no proof is found, if the witness that was read breaks a constraint, if a cell is not
/// in the circuit, and if the circuit computes nothing from its inputs. Where there is no proof, it
/// looks for a [`Counterexample`], and gives [`NotProved::Refuted`] if it finds one.
pub fn certify<F: Element>(
    constraints: &Constraints<F>,
    inputs: &[usize],
    outputs: &[usize],
) -> Result<Certificate, NotProved> {
    Question::new(inputs, outputs).ask(constraints)
}

/// Proves that the cells `inputs` determine the cells `outputs`, whatever else a prover chooses.
///
/// Unlike [`certify`], it says nothing about other cells, not even about the public values. So it can
/// answer a question such as "do the secret and the path determine the nullifier?".
///
/// ```
/// # #[cfg(feature = "r1cs")] {
/// use ark_bn254::Fr;
/// use ark_r1cs_std::{alloc::AllocVar, fields::FieldVar, fields::fp::FpVar};
/// use ark_relations::gr1cs::{ConstraintSystem, ConstraintSystemRef};
/// use hashloom_gadgets::soundness::{NotProved, determines};
/// use hashloom_native::Bn254;
///
/// // Cell 1 is a root, and cell 2 is its square.
/// let write = |cs: ConstraintSystemRef<Fr>| {
///     FpVar::<Fr>::new_witness(cs, || Ok(Fr::from(3)))?.square().map(drop)
/// };
/// let cs = ConstraintSystem::new_ref();
/// write(cs.clone())?;
/// let constraints = hashloom_gadgets::r1cs::constraints(&cs, write)?;
///
/// determines(&constraints, &[1], &[2])?;
/// let Err(NotProved::Refuted { counterexample, .. }) = determines(&constraints, &[2], &[1]) else {
///     panic!("9 has two roots");
/// };
/// let three = Bn254::from(3u32);
/// assert_eq!(counterexample.outputs::<Bn254>().unwrap()[0].1, [three, -three]);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails as [`certify`] does, and if each output is an input.
pub fn determines<F: Element>(
    constraints: &Constraints<F>,
    inputs: &[usize],
    outputs: &[usize],
) -> Result<Certificate, NotProved> {
    Question { is_about_outputs_only: true, ..Question::new(inputs, outputs) }.ask(constraints)
}
