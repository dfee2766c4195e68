//! Two witnesses that refute a claim.

use std::fmt;

use num_bigint::BigUint;

use super::Constraints;
use super::check::form::element;
use super::element::Element;

/// Two witnesses that satisfy a circuit's constraints, agree on its inputs and differ in an output.
///
/// They may hold the private values of the witness that was read, so its text and its `Debug` text
/// show only names. Each method that gives values returns `None` if `F` is not the circuit's field.
/// [`determines`](super::determines) has an example.
#[derive(Clone, PartialEq, Eq)]
pub struct Counterexample {
    modulus: [u64; 4],
    witnesses: [Vec<[u64; 4]>; 2],
    /// Names and cells. Only the outputs that differ are kept, and there is at least one.
    inputs: Vec<(String, usize)>,
    outputs: Vec<(String, usize)>,
}

impl Counterexample {
    /// Checks the witnesses against the real constraints, since the search is not trusted.
    pub(super) fn checked<F: Element>(
        constraints: &Constraints<F>,
        witnesses: [Vec<F>; 2],
        [inputs, outputs]: [&[usize]; 2],
        names: impl Fn(&[usize]) -> Vec<String>,
    ) -> Option<Self> {
        witnesses.iter().all(|it| constraints.violations(it).is_empty()).then_some(())?;
        let differs = |cell: &usize| witnesses[0][*cell] != witnesses[1][*cell];
        let outputs: Vec<_> = outputs.iter().copied().filter(differs).collect();
        (!outputs.is_empty() && !inputs.iter().any(differs)).then_some(())?;
        let named = |cells: &[usize]| names(cells).into_iter().zip(cells.to_vec()).collect();
        Some(Self {
            modulus: F::P,
            witnesses: witnesses.map(|it| it.into_iter().map(F::limbs).collect()),
            inputs: named(inputs),
            outputs: named(&outputs),
        })
    }

    /// The name of each input, with the value that it has in both witnesses.
    pub fn inputs<F: Element>(&self) -> Option<Vec<(&str, F)>> {
        let named = self.inputs.iter().map(|(name, cell)| (&name[..], self.value(0, *cell)));
        (F::P == self.modulus).then(|| named.collect())
    }

    /// The name of each output that differs, with its two values.
    pub fn outputs<F: Element>(&self) -> Option<Vec<(&str, [F; 2])>> {
        let values = |cell| [0, 1].map(|witness| self.value(witness, cell));
        let named = self.outputs.iter().map(|(name, cell)| (&name[..], values(*cell)));
        (F::P == self.modulus).then(|| named.collect())
    }

    /// The value of every cell in each witness, numbered as in [`Constraints::witness`].
    pub fn witnesses<F: Element>(&self) -> Option<[Vec<F>; 2]> {
        let cells = 0..self.witnesses[0].len();
        let witness = |witness| cells.clone().map(|cell| self.value(witness, cell)).collect();
        (F::P == self.modulus).then(|| [0, 1].map(witness))
    }

    fn value<F: Element>(&self, witness: usize, cell: usize) -> F {
        let bytes = self.witnesses[witness][cell].map(u64::to_le_bytes);
        element(&BigUint::from_bytes_le(bytes.as_flattened()).into())
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "two witnesses agree on the inputs and differ in {}", self.outputs[0].0)
    }
}

impl fmt::Debug for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outputs = Vec::from_iter(self.outputs.iter().map(|output| &output.0));
        out.debug_struct("Counterexample").field("outputs", &outputs).finish_non_exhaustive()
    }
}
