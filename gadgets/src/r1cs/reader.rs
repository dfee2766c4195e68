//! Reads the matrices of a constraint system.

use std::sync::Arc;

use ark_ff::PrimeField;
use ark_r1cs_std::fields::fp::FpVar;
use ark_relations::gr1cs::predicate::{Predicate, PredicateConstraintSystem};
use ark_relations::gr1cs::{
    ConstraintSystem, ConstraintSystemRef, Matrix, OptimizationGoal, R1CS_PREDICATE_LABEL,
    SynthesisError, SynthesisMode,
};

use super::scalar::{Scalar, Twin};
use super::system::Over;
use crate::soundness::internal::{Check, Element, Graph, Parts, Row};
use crate::soundness::{self, Certificate, Constraints, NotProved, ReadError};

/// The constraints of `cs`, with its witness. This finalizes `cs`.
///
/// `for_keys` writes the circuit from which the keys are made, as in
/// `|cs| blank.generate_constraints(cs)`. It gets a system in setup mode.
///
/// Cell 0 is the constant 1. The instance variables follow, and then the witness variables.
///
/// # Errors
///
/// Fails if `cs` keeps no values or no matrices, if it has constraints other than those of R1CS, and
/// if `for_keys` fails or writes other constraints.
pub fn constraints<A: Scalar>(
    cs: &ConstraintSystemRef<A>,
    for_keys: impl FnOnce(ConstraintSystemRef<A>) -> Result<(), SynthesisError>,
) -> Result<Constraints<A::Native>, ReadError> {
    read(cs, &blank(cs, for_keys)?)
}

fn blank<A: PrimeField>(
    cs: &ConstraintSystemRef<A>,
    for_keys: impl FnOnce(ConstraintSystemRef<A>) -> Result<(), SynthesisError>,
) -> Result<ConstraintSystemRef<A>, ReadError> {
    if cs.is_in_setup_mode() || !cs.should_construct_matrices() {
        return Err(ReadError::synthesis(
            "the constraint system must keep its values and matrices",
        ));
    }
    // These are the settings of Groth16's setup.
    let blank = ConstraintSystem::new_ref();
    blank.set_optimization_goal(OptimizationGoal::Constraints);
    blank.set_mode(SynthesisMode::Setup);
    for_keys(blank.clone()).map_err(ReadError::synthesis).map(|()| blank)
}

/// A label proves nothing, since any predicate can be registered under it.
fn matrices<A: PrimeField>(cs: &ConstraintSystemRef<A>) -> Result<[Matrix<A>; 3], ReadError> {
    cs.finalize();
    let r1cs = PredicateConstraintSystem::<A>::new_r1cs().map_err(ReadError::synthesis)?;
    let is_r1cs = matches!(
        (cs.get_predicate_type(R1CS_PREDICATE_LABEL), r1cs.get_predicate()),
        (Some(Predicate::Polynomial(found)), Predicate::Polynomial(wanted))
            if found.polynomial == wanted.polynomial
    );
    let matrices = cs.to_matrices().map_err(ReadError::synthesis)?.remove(R1CS_PREDICATE_LABEL);
    let matrices = matrices.filter(|_| is_r1cs).and_then(|it| <[_; 3]>::try_from(it).ok());
    let matrices = matrices.filter(|it| it.iter().all(|rows| rows.len() == cs.num_constraints()));
    matrices.ok_or_else(|| ReadError::unsupported("constraints that are not R1CS"))
}

fn read<F: Twin<A>, A: PrimeField>(
    cs: &ConstraintSystemRef<A>,
    blank: &ConstraintSystemRef<A>,
) -> Result<Constraints<F>, ReadError> {
    let shape = |cs: &ConstraintSystemRef<A>| {
        matrices(cs).map(|it| (it, cs.num_instance_variables(), cs.num_witness_variables()))
    };
    let found = shape(cs)?;
    if found != shape(blank)? {
        return Err(ReadError::OtherKeys("constraints"));
    }
    let ([a, b, c], witness) = (found.0, assignment(cs)?);
    let rows = (0..a.len()).map(|number| row::<F, A>(number, [&a[number], &b[number], &c[number]]));
    let parts = Parts {
        rows: rows.collect(),
        fixed: vec![0],
        assigned: (1..witness.len()).collect(),
        public: (1..cs.num_instance_variables()).collect(),
        witness,
        columns: 1,
        ..Parts::default()
    };
    Ok(parts.into())
}

/// The witness of a system that has the shape of `first` and other values.
///
/// # Errors
///
/// Fails if `cs` keeps no values, or has another number of variables.
pub fn witness<A: Scalar>(
    cs: &ConstraintSystemRef<A>,
    first: &Constraints<A::Native>,
) -> Result<Vec<A::Native>, ReadError> {
    let values = assignment(cs)?;
    (values.len() == first.witness().len()).then_some(values).ok_or(ReadError::OtherShape)
}

fn assignment<F: Twin<A>, A: PrimeField>(cs: &ConstraintSystemRef<A>) -> Result<Vec<F>, ReadError> {
    let instance = cs.instance_assignment().map_err(ReadError::synthesis)?;
    let witness = cs.witness_assignment().map_err(ReadError::synthesis)?;
    Ok(instance.into_iter().chain(witness).map(Into::into).collect())
}

/// a·b − c = 0.
fn row<F: Twin<A>, A: PrimeField>(number: usize, sums: [&[(A, usize)]; 3]) -> Row<F> {
    let mut cells: Vec<_> = sums.iter().flat_map(|sum| sum.iter().map(|term| term.1)).collect();
    cells.sort_unstable();
    cells.dedup();
    let mut graph = Graph::default();
    let [a, b, c] = sums.map(|sum| {
        let term = |&(factor, cell): &(A, usize)| {
            (factor.into(), graph.query(cells.partition_point(|&it| it < cell)))
        };
        let terms: Vec<_> = sum.iter().map(term).collect();
        graph.linear(&terms)
    });
    let terms = [(F::UNIT, graph.product(a, b)), (-F::UNIT, c)];
    let checks = vec![Check::zero("constraint", 0, graph.linear(&terms))];
    Row { number, gate: Arc::new(graph.finish(checks)), cells }
}

/// Proves that the words `inputs` of `cs` determine the words `outputs`, its public inputs and its
/// hints. Those words may be any linear combinations of its variables. This finalizes `cs`. See
/// [`soundness::certify`], and [`constraints`] for `for_keys`.
///
/// # Errors
///
/// Fails if the constraints cannot be read, if a word is of another system, and if no proof is found.
pub fn certify<A: Scalar>(
    cs: &ConstraintSystemRef<A>,
    for_keys: impl FnOnce(ConstraintSystemRef<A>) -> Result<(), SynthesisError>,
    inputs: &[FpVar<A>],
    outputs: &[FpVar<A>],
) -> Result<Certificate, NotProved> {
    Over::<A::Native, A>::new(cs).certify(for_keys, inputs, outputs)
}

impl<F: Twin<A>, A: PrimeField> Over<F, A> {
    /// What [`certify`] proves, over this field.
    ///
    /// # Errors
    ///
    /// Fails where [`certify`] does.
    pub fn certify(
        &self,
        for_keys: impl FnOnce(ConstraintSystemRef<A>) -> Result<(), SynthesisError>,
        inputs: &[FpVar<A>],
        outputs: &[FpVar<A>],
    ) -> Result<Certificate, NotProved> {
        let cs = &self.cs;
        let mut parts = read::<F, A>(cs, &blank(cs, for_keys)?)?.parts;
        // A word that is no variable gets a new cell, and a constraint that defines it.
        let mut cells = Vec::new();
        for word in inputs.iter().chain(outputs) {
            let sum = terms(cs, word).ok_or_else(|| NotProved::NotFound("such word".into()))?;
            if let [(factor, cell)] = sum[..]
                && factor == A::ONE
            {
                cells.push(cell);
                continue;
            }
            let value =
                |total, &(factor, cell): &(A, usize)| total + parts.witness[cell] * F::from(factor);
            let (value, cell) = (sum.iter().fold(F::NIL, value), parts.witness.len());
            parts.rows.push(row(parts.rows.len(), [&sum, &[(A::ONE, 0)], &[(A::ONE, cell)]]));
            parts.witness.push(value);
            cells.push(cell);
        }
        let (inputs, outputs) = cells.split_at(inputs.len());
        soundness::certify(&parts.into(), inputs, outputs)
    }
}

/// A word as a sum of multiples of cells.
#[cfg_attr(not(feature = "audit"), allow(unreachable_pub))]
pub fn terms<A: PrimeField>(
    cs: &ConstraintSystemRef<A>,
    word: &FpVar<A>,
) -> Option<Vec<(A, usize)>> {
    let (mut pending, mut terms) = match word {
        FpVar::Constant(value) => return Some(vec![(*value, 0)]),
        FpVar::Var(word) => {
            let is_own = std::ptr::eq(&*word.cs.borrow()?, &*cs.borrow()?);
            is_own.then(|| (vec![(A::ONE, word.variable)], Vec::new()))?
        }
    };
    while let Some((factor, variable)) = pending.pop() {
        if variable.is_lc() {
            pending.extend(cs.get_lc(variable)?.iter().map(|&(it, part)| (factor * it, part)));
        } else if !variable.is_zero() {
            terms.push((factor, variable.get_variable_index(cs.num_instance_variables())?));
        }
    }
    Some(terms)
}
