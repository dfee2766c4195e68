//! Forged witnesses against the constraint system that Halo2 holds.
//!
//! Many forgeries share one circuit, each in regions of its own, so that the mock prover goes
//! through a large table once and not once for each.

use std::collections::{BTreeMap, BTreeSet};

use hashloom_gadgets::cheat::{Cheat, Forgery, Trick};
use hashloom_native::internal::Op;
use hashloom_native::{Bar, Field, Instance, Permutation, Word};
use rand::seq::SliceRandom;

use super::Halo2;
use super::job::{Chip, Job, Run};
use super::shim::chips::{Usage, smallest_k};
use super::shim::{FailureLocation, MockProver, Parameters, Scalar, VerifyFailure};
use crate::harness::{Attempt, Scope};
use crate::statement::Statement;
use crate::{Error, sample};

/// How many forgeries of each kind an audit that is not exhaustive tries.
const SAMPLE: usize = 4;
/// The least number of rows that one batch of forgeries may fill.
const BATCH_ROWS: usize = 1 << 12;

impl<F: Scalar> Halo2<F> {
    /// Audits one call of the instance on random inputs, and each of its Bars on the inputs that have
    /// a second split.
    pub(super) fn audit_instance(
        &self,
        instance: &Instance<F::Native>,
        scope: Scope,
    ) -> Result<Vec<Attempt>, Error> {
        let rng = &mut sample::seeded();
        let statement = Statement::chain(instance, 1);
        let inputs = sample::elements(rng, statement.inputs(instance)?);
        let mut attempts = self.audit_on(instance, scope, &statement, &[inputs])?;

        let mut bars = Vec::new();
        for op in instance.trace(None).ops {
            let Op::Bar(words, bar) = op else { continue };
            let lone = LoneBar { bar, words: words.len() };
            if !bars.contains(&lone) {
                bars.push(lone);
            }
        }
        for lone in bars {
            let (zero, one) = (F::Native::ZERO, F::Native::ONE);
            let inputs = [zero, one, u32::MAX.into(), -one].map(|word| vec![word; lone.words]);
            let instance = Instance::new("bar", lone)?;
            let found = self.audit_on(&instance, scope, &Statement::Permutations(1), &inputs)?;
            attempts.extend(
                found
                    .into_iter()
                    .map(|it| Attempt { target: format!("a lone Bar, {}", it.target), ..it }),
            );
        }
        Ok(attempts)
    }

    /// Audits a statement on each of these inputs.
    pub fn audit_on(
        &self,
        instance: &Instance<F::Native>,
        scope: Scope,
        statement: &Statement,
        inputs: &[Vec<F::Native>],
    ) -> Result<Vec<Attempt>, Error> {
        Chip { omission: scope.omission, ..self.chip(instance) }.scope(|| {
            let honest: Vec<_> = inputs.iter().map(|inputs| Run::<F>::honest(inputs)).collect();
            let runs = choose(survey(statement, &honest)?, scope);
            let usage = Usage::of(&Job::private(statement.clone(), honest[..1].to_vec()))?;
            let rows = BATCH_ROWS.max(1 << usage.k()) - usage.reserved_rows;

            let mut attempts = Vec::new();
            for batch in runs.chunks((rows / usage.advice_rows).max(1)) {
                let objections = objections(&Job::private(statement.clone(), batch.to_vec()))?.0;
                for (run, objections) in batch.iter().zip(objections) {
                    let Forgery { trick, target, .. } = forgery(run).clone();
                    attempts.push(Attempt {
                        trick,
                        target,
                        objections: objections.into_iter().collect(),
                    });
                }
            }
            if scope.real_proofs {
                try_real_proofs(statement, &honest[0], &runs)?;
            }
            Ok(attempts)
        })
    }
}

/// A Bar with no rounds before it, so that the audit can choose what it splits.
#[derive(Clone, Copy, PartialEq)]
struct LoneBar<F> {
    bar: Bar<F>,
    words: usize,
}

impl<F: Field> Permutation for LoneBar<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.words
    }

    fn rounds<W: Word<F>>(&self, state: &mut [W]) {
        W::bar(state, &self.bar);
    }
}

fn forgery<F: Scalar>(run: &Run<F>) -> &Forgery<F::Native> {
    run.cheat.forgery.as_ref().expect("the survey gave the run a forgery")
}

/// Checks that the honest runs pass, and returns a run for every forgery of them.
fn survey<F: Scalar>(statement: &Statement, honest: &[Run<F>]) -> Result<Vec<Run<F>>, Error> {
    let cheat = Cheat { survey: Some(Vec::new()), ..Cheat::default() };
    let watched = honest.iter().map(|run| Run { cheat: cheat.clone(), ..run.clone() });
    let (objections, seen) = objections(&Job::private(statement.clone(), watched.collect()))?;
    if let Some(objection) = objections.iter().flatten().next() {
        return Err(Error::Failed(format!(
            "an honest witness breaks the constraint \"{objection}\""
        )));
    }
    let mut runs = Vec::new();
    for (index, (run, seen)) in honest.iter().zip(seen).enumerate() {
        for mut forgery in seen.survey.into_iter().flatten() {
            forgery.target = format!("input {index}, {}", forgery.target);
            runs.push(Run {
                cheat: Cheat { forgery: Some(forgery), ..Cheat::default() },
                ..run.clone()
            });
        }
    }
    Ok(runs)
}

fn choose<F: Scalar>(mut runs: Vec<Run<F>>, scope: Scope) -> Vec<Run<F>> {
    if !scope.exhaustive {
        runs.shuffle(&mut sample::seeded());
        let mut taken = BTreeMap::<Trick, usize>::new();
        runs.retain(|run| {
            *taken.entry(forgery(run).trick).and_modify(|count| *count += 1).or_default() < SAMPLE
        });
    }
    runs
}

type Findings<F> = (Vec<BTreeSet<String>>, Vec<Cheat<F>>);

/// For each run, the names of the constraints that it breaks, and what its chip saw.
fn objections<F: Scalar>(job: &Job<F>) -> Result<Findings<F::Native>, Error> {
    let failures = MockProver::run(smallest_k(job)?, job, vec![Vec::new()])?
        .verify()
        .err()
        .unwrap_or_default();
    let seen = job.take_seen();
    let mut objections = vec![BTreeSet::new(); job.runs.len()];
    for failure in &failures {
        let (name, region) = blame(failure)
            .ok_or_else(|| Error::Failed(format!("the chip is malformed: {failure}")))?;
        objections[region / seen[0].regions].insert(name);
    }
    Ok((objections, seen))
}

/// The constraint that failed, and its region's number. Halo2 gives both only as text.
fn blame(failure: &VerifyFailure) -> Option<(String, usize)> {
    let (name, location) = match failure {
        VerifyFailure::ConstraintNotSatisfied { constraint, location, .. } => {
            (constraint.to_string().rsplit_once("('")?.1.strip_suffix("')")?.to_string(), location)
        }
        VerifyFailure::Lookup { location, .. } => ("lookup".into(), location),
        VerifyFailure::Permutation { location, .. } => ("copy".into(), location),
        _ => return None,
    };
    let FailureLocation::InRegion { region, .. } = location else { return None };
    Some((name, region.to_string().split(' ').nth(1)?.parse().ok()?))
}

/// Sends the honest run, and one forgery of each kind, through the real prover and verifier.
fn try_real_proofs<F: Scalar>(
    statement: &Statement,
    honest: &Run<F>,
    forged: &[Run<F>],
) -> Result<(), Error> {
    let job = |run: &Run<F>| Job::private(statement.clone(), vec![run.clone()]);
    let parameters = Parameters::<F>::get(smallest_k(&job(honest))?, None)?;
    let key = parameters.proving_key(&job(honest))?;
    // The prover itself gives up on a failed lookup.
    let verifies = |run| {
        parameters
            .prove(&key, &job(run), &[])
            .is_ok_and(|proof| parameters.verify(key.get_vk(), &proof, &[]))
    };
    if !verifies(honest) {
        return Err(Error::Failed("a real proof of the honest witness does not verify".into()));
    }
    let mut tried = BTreeSet::new();
    match forged.iter().find(|run| tried.insert(forgery(run).trick) && verifies(run)).map(forgery) {
        Some(Forgery { trick, target, .. }) => {
            Err(Error::Failed(format!("a real proof of a forgery verifies: {trick:?} at {target}")))
        }
        None => Ok(()),
    }
}
