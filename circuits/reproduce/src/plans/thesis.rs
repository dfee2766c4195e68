//! The tables of Mitjans Llorach's thesis.

use hashloom_catalogue::catalogue;
use hashloom_catalogue::erased::Listed;
use hashloom_catalogue::subject::Subject;
use hashloom_circuits::internal::bench::Measurement;
use hashloom_circuits::{Backend, Error};
use hashloom_native::primitives::{Anemoi, Arion, Griffin, Poseidon, RescuePrime};
use hashloom_native::{Bls12_381, Goldilocks, Instance};

use super::published;
use super::sources::THESIS;
use crate::plan::{Plan, Run, number};
use crate::reading::{Difference, Reading};

const BY_RULE: &str = "The designers' rule for 128 bits of security.";
const NO_RULE: &str = "Arion's designers give no number for this field. The thesis' code runs 8.";
const TUNED: &str = "Our code is tuned to another degree for each hash than the thesis' code, \
    most of all in its roots and its partial rounds.";

const PROVED: Plan = Plan { keys: 3, ranked_within: 1, ..Plan::TIMED };

pub(super) const PLANS: [Plan; 7] = [
    Plan {
        name: "thesis-5.1",
        title: "Round numbers on Goldilocks",
        source: [THESIS, "Table 5.1"],
        method: BY_RULE,
        published: published!("thesis-5.1"),
        keys: 2,
        measure: rounds::<Goldilocks>,
        ..Plan::USUAL
    },
    Plan {
        name: "thesis-5.2",
        title: "Round numbers on BLS12-381",
        source: [THESIS, "Table 5.2"],
        method: BY_RULE,
        published: published!("thesis-5.2"),
        keys: 2,
        measure: rounds::<Bls12_381>,
        ..Plan::USUAL
    },
    Plan {
        name: "thesis-6.1",
        title: "Native time on Goldilocks",
        source: [THESIS, "Table 6.1"],
        method: "One permutation. What the thesis calls Rescue-Prime here is RPO. Its text gives \
            Arion 4 rounds and its code runs 8, so both are shown. It has a 1.4 GHz Core i5.",
        published: published!("thesis-6.1"),
        keys: 3,
        reordered: TUNED,
        seconds: [4.0, 7.0],
        measure: native::<Goldilocks>,
        ..Plan::TIMED
    },
    Plan {
        name: "thesis-6.2",
        title: "One permutation in Plonky2",
        source: [THESIS, "Table 6.2"],
        method: "Stock arithmetic gates in the standard configuration, with zero knowledge off. \
            The rows are those of the whole circuit, and setup is building it.",
        published: published!("thesis-6.2"),
        reordered: "Times follow the power of two that the rows are padded to, and a random search \
            for 16 bits of proof of work is much of each proof.",
        needs: Some(Backend::Plonky2),
        seconds: [6.0, 10.0],
        measure: plonky2,
        ..PROVED
    },
    Plan {
        name: "thesis-6.3",
        title: "Native time on BLS12-381",
        source: [THESIS, "Table 6.3"],
        method: "One permutation, at the thesis' round numbers. It has a 1.4 GHz Core i5.",
        published: published!("thesis-6.3"),
        keys: 3,
        ranked_within: 1,
        reordered: TUNED,
        seconds: [12.0, 20.0],
        measure: native::<Bls12_381>,
        ..Plan::TIMED
    },
    Plan {
        name: "thesis-6.4",
        title: "Constraints in Dusk Plonk",
        source: [THESIS, "Table 6.4"],
        method: "All the gates of a circuit with one permutation, at the thesis' round numbers. \
            Ours makes all t outputs public, where the thesis has one, and constrains every root.",
        published: published!("thesis-6.4"),
        needs: Some(Backend::Dusk),
        when_quick: Plan::USUAL.when_quick,
        passes: Plan::USUAL.passes,
        seconds: [25.0; 2],
        measure: dusk_constraints,
        ..PROVED
    },
    Plan {
        name: "thesis-6.5",
        title: "One permutation in Dusk Plonk",
        source: [THESIS, "Table 6.5"],
        method: "The circuits of Table 6.4. Setup is compiling one, without making the reference \
            string, which is insecure here.",
        published: published!("thesis-6.5"),
        reordered: "Times follow the power of two that the gates are padded to, and our gate counts \
            are not the thesis'.",
        needs: Some(Backend::Dusk),
        when_quick: "Each time has 2 samples and not 5.",
        passes: [2, 5],
        seconds: [25.0, 100.0],
        measure: dusk_times,
        ..PROVED
    },
];

fn rounds<F: Listed>(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let t = number(row[0]);
    let one = |rounds: Result<usize, _>| rounds.map(|rounds| vec![rounds]);
    let (rounds, why) = match row[1] {
        "Poseidon" => (
            Poseidon::<F>::recommended_rounds(t).map(|(full, partial)| vec![full, partial]),
            "The thesis takes the 60 of Dusk's code, which is more than the rule asks for.",
        ),
        "Rescue-Prime" => (
            one(RescuePrime::<F>::recommended_rounds(t)),
            "The thesis runs Rescue-Prime Optimized, which has 7 rounds, under this name.",
        ),
        "Griffin" => (one(Griffin::<F>::recommended_rounds(t)), ""),
        "Anemoi" => (
            one(Anemoi::<F>::recommended_rounds(t)),
            "The thesis copies an older table. Its own equation 4.29 gives these numbers.",
        ),
        _ => match Arion::<F>::recommended_rounds(t) {
            Ok(rounds) => (Ok(vec![rounds]), ""),
            Err(_) => return Ok(vec![Reading::absent(NO_RULE)]),
        },
    };
    let kind =
        if row[1] == "Anemoi" { Difference::AgainstOwnRule } else { Difference::OtherInstance };
    Ok(vec![Reading::of_rounds(&rounds?).differs((kind, why))])
}

/// Runs `work` on the permutation that a row names by its width, hash and rounds.
fn with_row<F: Listed, T>(
    row: &[&str],
    work: impl FnOnce((&str, &dyn Subject)) -> Result<T, Error>,
) -> Result<T, Error> {
    let name = format!("{}-{}-t{}", row[1].to_lowercase(), F::NAME, row[0]);
    let (t, rounds) = (number(row[0]), || number(row[2]));
    let instance: Instance<F> = match row[1] {
        "Rescue-Prime" => Instance::new(&name, RescuePrime::new(t, rounds())?)?,
        "Griffin" => Instance::new(&name, Griffin::new(t, rounds())?)?,
        "Anemoi" => Instance::new(&name, Anemoi::new(t, rounds())?)?,
        "Arion" => Instance::new(&name, Arion::new(t, rounds())?)?,
        // The named Poseidon and RPO have the thesis' rounds.
        _ => return work((&name, catalogue::find(&name)?.subject())),
    };
    work((&format!("{name}, {} rounds", row[2]), F::erase(&instance)))
}

fn native<F: Listed>(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let timing = with_row::<F, _>(row, |(_, subject)| subject.time_natively())?;
    let why = match (row[0], row[1]) {
        ("12", "Anemoi") => "The thesis' benchmark of Anemoi runs two permutations.",
        ("12", "Arion") => "The thesis' time fits the 8 rounds of its code.",
        _ => "",
    };
    let time = Reading::of(timing.ns_per_call / 1e3);
    Ok(vec![time.best(timing.ns_per_call_batch / 1e3, "in a batch").because(why)])
}

fn prove<F: Listed>(
    run: &Run,
    row: &[&str],
    backend: Backend,
    layout: Option<&str>,
) -> Result<Measurement, Error> {
    with_row::<F, _>(row, |subject| run.set_up_and_prove(subject, backend, layout))
}

fn plonky2(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let basic = prove::<Goldilocks>(run, row, Backend::Plonky2, Some("basic"))?;
    let gate = prove::<Goldilocks>(run, row, Backend::Plonky2, Some("gate"))?;
    Ok(vec![
        Reading::of(basic.rows).best(gate.rows, "custom gate"),
        Reading::of(basic.setup_ms).best(gate.setup_ms, "custom gate"),
        Reading::of(basic.prove_ms).best(gate.prove_ms, "custom gate"),
    ])
}

fn dusk_constraints(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let why = match row[1] {
        "Arion" => {
            "The thesis' gadget takes the 5th power of a root where Arion needs the 257th, and so \
             lacks 6 gates a round. Ours has them, and saves gates on sums and constants."
        }
        _ => "Our gadget folds constants and sums into the gates of the products beside them.",
    };
    let cost = prove::<Bls12_381>(run, row, Backend::Dusk, None)?;
    Ok(vec![Reading::of(cost.rows).differs((Difference::LeanerCircuit, why))])
}

fn dusk_times(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let cost = prove::<Bls12_381>(run, row, Backend::Dusk, None)?;
    Ok(vec![Reading::of(cost.setup_ms), Reading::of(cost.prove_ms)])
}
