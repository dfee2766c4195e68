//! Proves a chain of calls, and reads what it cost from the circuit.

use hashloom_native::Instance;

use super::{FieldOf, Job, Snark, Task};
use crate::harness::{Measurement, Runs, Size, time_proofs};
use crate::statement::Statement;
use crate::{Error, sample};

pub(super) fn measure<P: Snark>(
    instance: &Instance<FieldOf<P>>,
    size: Option<Size>,
    runs: Runs,
) -> Result<Measurement, Error> {
    let chain = |count| -> Result<_, Error> {
        let task = Task::Statement(Statement::chain_of_calls(instance, count));
        let inputs = sample::elements(&mut sample::seeded(), task.inputs(instance)?);
        Ok(Job::new(instance, task, inputs))
    };
    let rows_of = |count| -> Result<_, Error> {
        let mut system = P::empty();
        chain(count)?.write_public::<P>(&mut system)?;
        Ok(P::rows(&system))
    };
    let first = rows_of(1)?;
    let further = rows_of(2)? - first;
    let count = count(size, first, further.max(1), P::MAX_K)?;

    let (job, rows) = (chain(count)?, rows_of(count)?);
    let (public, (keys, setup_ms)) = (job.evaluate()?, P::setup(&job)?);
    let (timing, proof) =
        time_proofs(runs, || P::prove(&keys, &job), |proof| P::verify(&keys, proof, &public))?;
    Ok(Measurement {
        operation: Statement::chain_of_calls(instance, count).operation(),
        layout: P::BACKEND.layout(None)?,
        count,
        rows,
        rows_per_hash: further as f64,
        columns: P::COLUMNS,
        constraints: further,
        lookups: 0,
        degree: 2,
        k: rows.next_power_of_two().ilog2(),
        zero_knowledge: true,
        setup_ms,
        prove_ms: timing.prove_ms,
        verify_ms: timing.verify_ms,
        proof_bytes: P::proof_bytes(&proof),
        verified: timing.verified,
    })
}

/// The number of calls that `size` stands for, if one takes `first` rows and each next `further`.
fn count(size: Option<Size>, first: usize, further: usize, max_k: u32) -> Result<usize, Error> {
    let capacity = |k: u32| (1usize << k).checked_sub(first).map_or(0, |rest| 1 + rest / further);
    let (least_k, most) = (first.next_power_of_two().ilog2(), capacity(max_k));
    match size.unwrap_or(Size::Fill(least_k.max(10))) {
        Size::Count(count) if (1..=most).contains(&count) => Ok(count),
        Size::Fill(k) if (least_k..=max_k).contains(&k) => Ok(capacity(k)),
        Size::Count(count) => Err(Error::BadInput(format!(
            "a circuit has at most 2^{max_k} rows, which hold 1 to {most} calls, not {count}"
        ))),
        Size::Fill(k) => Err(Error::BadInput(format!(
            "one call needs k = {least_k}, and the most is k = {max_k}; {k} is outside that"
        ))),
    }
}
