//! The tables of Trevisani's talk.

use hashloom_catalogue::erased::erase;
use hashloom_catalogue::subject::Subject;
use hashloom_circuits::internal::bench::Measurement;
use hashloom_circuits::{Backend, Error};

use super::published;
use super::sources::TALK;
use crate::plan::{Plan, Run, instance};
use crate::reading::{Difference, Reading};

const BY_MODE: Plan = Plan { keys: 3, ranked_within: 2, ..Plan::TIMED };

pub(super) const PLANS: [Plan; 4] = [
    Plan {
        name: "modes-native",
        title: "Native time of the compression modes",
        source: [TALK, "the slide on plain performance"],
        method: "One compression, with the modes ranked at each arity. The talk gives no widths or \
            round numbers, and ours are inferred from its counts. It has C++ on a Core i9-13900KF.",
        published: published!("modes-native"),
        reordered: "A narrow cipher with a key schedule and a wide permutation trade roots against \
            matrix products, whose relative cost differs between the two implementations.",
        seconds: [27.0, 45.0],
        measure: native,
        ..BY_MODE
    },
    Plan {
        name: "modes-groth16",
        title: "The compression modes in Groth16",
        source: [TALK, "the slide on Groth16"],
        method: "The constraints of one compression, and a proof of it on BLS12-381 with arkworks \
            and an insecure setup. The talk has libsnark on a Core i9-13900KF.",
        published: published!("modes-groth16"),
        reordered: "Times follow the power of two that the constraints are padded to, and the \
            density of the linear layers, which the count leaves out.",
        needs: Some(Backend::Groth16),
        seconds: [8.0, 13.0],
        measure: groth16,
        ..BY_MODE
    },
    Plan {
        name: "modes-plonky2",
        title: "The compression modes in Plonky2",
        source: [TALK, "the slide on Plonky2"],
        method: "The rows of one compression on stock arithmetic gates, and a proof of it in the \
            standard configuration, with zero knowledge off.",
        published: published!("modes-plonky2"),
        reordered: "Times follow the power of two that the rows are padded to, and a random search \
            for 16 bits of proof of work is much of a small proof.",
        needs: Some(Backend::Plonky2),
        seconds: [70.0, 115.0],
        measure: plonky2,
        ..BY_MODE
    },
    Plan {
        name: "modes-merkle",
        title: "R1CS constraints for one level of a Merkle opening",
        source: [TALK, "the slide on arities, which claims a saving of up to 15 %"],
        method: "The full opening holds every child in its place. The talk names no baseline, so \
            two classical openings are built: one that selects each child for each position, and \
            ours, which swaps the node past its siblings and also binds the index.",
        when_quick: Plan::USUAL.when_quick,
        passes: Plan::USUAL.passes,
        published: published!("modes-merkle"),
        needs: Some(Backend::Groth16),
        measure: super::openings::measure,
        ..BY_MODE
    },
];

fn subject(row: &[&str]) -> Result<(&'static str, &'static dyn Subject), Error> {
    let hash = erase(instance(row)?);
    Ok((hash.name(), hash))
}

fn prove(
    run: &Run,
    row: &[&str],
    backend: Backend,
    layout: Option<&str>,
) -> Result<Measurement, Error> {
    run.set_up_and_prove(subject(row)?, backend, layout)
}

fn native(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    Ok(vec![Reading::of(subject(row)?.1.time_natively()?.ns_per_call / 1e3)])
}

fn groth16(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let cost = prove(run, row, Backend::Groth16, None)?;
    let why = "The talk's counts for HADES fit one more constraint for each word of the last state. \
        Where a word starts as zero, we also save the three of its first S-box.";
    let constraints = Reading::of(cost.constraints).differs((Difference::LeanerCircuit, why));
    Ok(vec![constraints, Reading::of(cost.prove_ms)])
}

fn plonky2(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let basic = prove(run, row, Backend::Plonky2, Some("basic"))?;
    let gate = prove(run, row, Backend::Plonky2, Some("gate"))?;
    let rows = |cost: &Measurement| cost.rows_per_hash.ceil() as usize;
    let why = "The talk's circuit is not public. Its counts fit one operation for each entry of a \
        matrix and each constant, 20 to a row, and ours arranges the same sums otherwise.";
    Ok(vec![
        Reading::of(rows(&basic))
            .best(rows(&gate), "custom gates")
            .differs((Difference::LeanerCircuit, why)),
        Reading::of(basic.prove_ms).best(gate.prove_ms, "custom gates"),
    ])
}
