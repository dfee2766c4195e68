//! `hashloom certify`.

use hashloom_circuits::internal::certify::NotEquivalent;
use hashloom_circuits::{Backend, Error};
use rayon::prelude::*;
use serde_json::json;

use super::circom::Circom;
use super::output::{self, Format, Heading, Progress, row};
use super::selection::{Selection, Task};

const HEADINGS: &[Heading] = &[
    ("instance", "instance"),
    ("backend", "backend"),
    ("layout", "layout"),
    ("statement", "statement"),
    ("constraints", "constraints"),
    ("inputs", "inputs"),
    ("certified", "certified"),
    ("equivalent", "equivalent"),
    ("ms", "ms"),
    ("dropped", "dropped"),
    ("noticed", "noticed"),
];

#[derive(Debug, clap::Args)]
pub(super) struct Certify {
    #[command(flatten)]
    selection: Selection,
    /// Test the certifier: remove each constraint, copy and lookup in turn, or 200 of them in a
    /// larger circuit, and count how often the certificate is then refused
    #[arg(long)]
    drop_each: bool,
    /// How to print the results
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
    #[command(flatten)]
    circom: Circom,
}

impl Certify {
    pub(super) fn run(self) -> Result<(), Error> {
        if self.circom.is_wanted() {
            return self.circom.run(self.format);
        }
        let layouts = |backend: Backend| backend.layouts().to_vec();
        let tasks = self.selection.tasks(layouts)?;
        let progress = Progress::new(tasks.len());
        let run = |task: &Task| progress.step(task.to_string(), || task.certify(self.drop_each));
        let outcomes: Vec<_> = tasks.par_iter().with_max_len(1).map(run).collect();
        drop(progress);

        let (mut rows, mut faults) = (Vec::new(), Vec::new());
        for (task, outcome) in tasks.iter().zip(outcomes) {
            let verdicts = match outcome {
                Err(Error::Failed(cause)) => {
                    faults.push(format!("{task}: {cause}"));
                    continue;
                }
                outcome => outcome?,
            };
            for verdict in verdicts {
                if let Err(cause) = &verdict.outcome {
                    faults.push(format!("{task}: {}: {cause}", verdict.statement));
                }
                let equivalent = match &verdict.equivalence {
                    Ok(()) => json!(true),
                    Err(NotEquivalent::Groestl) => json!("not reached"),
                    Err(cause) => {
                        let is_new = verdict.outcome.is_ok();
                        faults.extend(
                            is_new.then(|| format!("{task}: {}: {cause}", verdict.statement)),
                        );
                        json!(false)
                    }
                };
                let fields = json!({
                    "instance": task.entry.name,
                    "backend": task.backend.name(),
                    "layout": task.layout,
                    "statement": verdict.statement,
                    "constraints": verdict.constraints,
                    "inputs": verdict.outcome.as_ref().ok().map(|it| it.inputs().len()),
                    "certified": verdict.outcome.is_ok(),
                    "equivalent": equivalent,
                    "ms": verdict.ms,
                });
                let drops = json!({
                    "dropped": verdict.dropped,
                    "noticed": verdict.dropped - verdict.unnoticed.len(),
                    "unnoticed": verdict.unnoticed,
                });
                rows.push(row(fields, self.drop_each.then_some(drops)));
            }
        }
        faults.iter().for_each(output::note);
        let headings = if self.drop_each { HEADINGS } else { &HEADINGS[..HEADINGS.len() - 2] };
        self.format.print(&rows, &[headings], json!({ "drop_each": self.drop_each }))?;
        match faults.len() {
            0 => Ok(()),
            count => Err(Error::Failed(format!("{count} circuits are not certified"))),
        }
    }
}
