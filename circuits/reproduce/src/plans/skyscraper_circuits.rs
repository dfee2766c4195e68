//! The circuit costs of the Skyscraper paper.

use hashloom_catalogue::catalogue;
use hashloom_catalogue::erased::Listed;
use hashloom_circuits::internal::bench::{Counts, Measurement, Size};
use hashloom_circuits::internal::sample;
use hashloom_circuits::{Backend, Error};
use hashloom_native::instances::{POSEIDON_PALLAS_T3, SKYSCRAPER1_BN254_T2};
use hashloom_native::internal::{AnyInstance, Op, limbs};
use hashloom_native::{Bar, Bn254, Field, Instance, Permutation, Word};

use super::paper_circuit::{PaperCircuit, passes_appendix_b};
use super::{SKYSCRAPER, published};
use crate::plan::{Plan, Run, number, proving, verified, verifying};
use crate::reading::{Difference, Reading};

const OUR_CHIP: &str = "our sound chip";

pub(super) const PLANS: [Plan; 4] = [
    Plan {
        name: "skyscraper-11",
        title: "The circuit of one Bar",
        source: [SKYSCRAPER, "Table 11, which has 8 + 3m, 10 and 2m"],
        method: "The circuit of section 6.2 is built on BN254 with m chunks to an element, counted, \
            and tried on 10000 honest inputs. That section checks the low half always, and so \
            refuses most of them. Step 4 of Appendix B checks it only where the high half is that \
            of p. The false splits are those of x + p, for these inputs and for 0.",
        published: published!("skyscraper-11"),
        needs: Some(Backend::Halo2),
        measure: bar,
        ..Plan::USUAL
    },
    Plan {
        name: "skyscraper-12",
        title: "The circuit of one permutation",
        source: [SKYSCRAPER, "Table 12"],
        method: "Skyscraper is counted in the circuit of sections 6.1 and 6.2, with 16-bit lookups \
            unless m is 32, and then in our sound chip. The paper gives no circuit for the other \
            hashes, so theirs are our Halo2 chips, without \
            inputs and selectors. Its area-degree products are all 3 times witnesses times degree, \
            which it does not say, and ours follow it.",
        published: published!("skyscraper-12"),
        needs: Some(Backend::Halo2),
        seconds: [1.0; 2],
        measure: permutation,
        ..Plan::USUAL
    },
    Plan {
        name: "skyscraper-13",
        title: "One permutation in Halo2",
        source: [SKYSCRAPER, "Table 13, with the rows of section 6.4"],
        method: "One call on Pasta, in our narrow layout, with a table of 16 bits for m = 16 and of \
            8 bits for m = 32. Poseidon is that of halo2_gadgets. The paper's text exchanges its two \
            values of k, and they are put right here.",
        when_quick: "Each circuit is proved 2 or 3 times, and those of 2^17 rows are only counted.",
        published: published!("skyscraper-13"),
        keys: 2,
        reordered: "The paper's circuit is not public, and ours has other columns.",
        needs: Some(Backend::Halo2),
        seconds: [4.0, 45.0],
        measure: halo2,
        ..Plan::USUAL
    },
    Plan {
        name: "skyscraper-batch",
        title: "884 permutations in one Halo2 proof",
        source: [SKYSCRAPER, "section 6.4, which predicts this and does not time it"],
        method: "A chain of calls in the circuits of Table 13, whose proving time is divided by the \
            calls.",
        when_quick: "Each circuit is proved 2 or 3 times, and only one of those with 884 calls is.",
        published: published!("skyscraper-batch"),
        keys: 3,
        needs: Some(Backend::Halo2),
        seconds: [40.0, 70.0],
        measure: batch,
        ..Plan::USUAL
    },
];

struct OneBar;

impl Permutation for OneBar {
    type Field = Bn254;

    fn width(&self) -> usize {
        1
    }

    fn rounds<W: Word<Bn254>>(&self, x: &mut [W]) {
        W::bar(x, &Bar::ROTATED_CHI);
    }
}

fn chip(run: &Run, instance: &Instance<Bn254>, layout: &str) -> Result<Counts, Error> {
    Listed::erase(instance).counts(Backend::Halo2, &run.settings(Some(layout)))
}

fn bar(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    const INPUTS: usize = 10_000;
    let build = |input| {
        let mut circuit = PaperCircuit::default();
        circuit.bar(input, number(row[0]));
        circuit
    };
    let inputs: Vec<Bn254> = sample::elements(&mut sample::seeded(), INPUTS);
    let percent = |passes: &dyn Fn(Bn254) -> bool| {
        Reading::of((100 * inputs.iter().filter(|&&it| passes(it)).count() + INPUTS / 2) / INPUTS)
    };
    let plus_p = |input: &Bn254| limbs::add(&input.to_limbs(), &Bn254::MODULUS).0;
    let false_splits = inputs.iter().chain([&Bn254::ZERO]).map(plus_p);
    let [_, layout] = layouts(row[0]);
    let (paper, ours) = (build(Bn254::ZERO), chip(run, &Instance::new("bar", OneBar)?, layout)?);
    Ok(vec![
        Reading::of(paper.witnesses).best(ours.cells, OUR_CHIP),
        Reading::of(paper.constraints).best(ours.constraints, OUR_CHIP),
        Reading::of(paper.lookups).best(ours.lookups, OUR_CHIP),
        percent(&|input| build(input).broken == 0),
        percent(&|input| passes_appendix_b(input.to_limbs())),
        Reading::of(false_splits.filter(|&split| passes_appendix_b(split)).count()),
    ])
}

/// The number of an instance's squarings and Bars.
fn components(instance: &Instance<Bn254>) -> (usize, usize) {
    let ops = hashloom_native::internal::trace(instance, None).ops;
    let squarings = ops.iter().filter(|op| matches!(op, Op::Pow(_, 2))).count();
    (squarings, ops.iter().filter(|op| matches!(op, Op::Bar(..))).count())
}

fn paper_counts((squarings, bars): (usize, usize), m: usize) -> [usize; 4] {
    let mut circuit = PaperCircuit::default();
    let word = (0..squarings).fold(Bn254::ONE, |word, _| circuit.square(word, word));
    (0..bars).fold(word, |word, _| circuit.bar(word, m));
    [circuit.witnesses, circuit.constraints, circuit.degree, circuit.lookups]
}

fn readings(
    [witnesses, constraints, degree, lookups]: [usize; 4],
    why: (Difference, &str),
) -> Vec<Reading> {
    let counts = [witnesses, constraints, degree, lookups, 3 * witnesses * degree];
    counts.map(|count| Reading::of(count).differs(why)).into()
}

fn permutation(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let two_rounds = (
        Difference::AgainstOwnRule,
        "Section 6.1 has one new witness and one constraint for a square round, and section 6.3 \
         and the table count three for two rounds.",
    );
    let (squarings, bars) = components(&SKYSCRAPER1_BN254_T2);
    let in_our_chip = row[0].strip_prefix("our chip for ");
    let name = in_our_chip.unwrap_or(row[0]);
    let (name, m) = name.split_once(" with m = ").unwrap_or((name, "16"));
    let paper_counts = |components| paper_counts(components, number(m));
    let instance = match name {
        "double squaring" => return Ok(readings(paper_counts((2, 0)), two_rounds)),
        "all squarings" => return Ok(readings(paper_counts((squarings, 0)), two_rounds)),
        "Bars" => return Ok(readings(paper_counts((0, 1)), two_rounds)),
        "all Bars" => return Ok(readings(paper_counts((0, bars)), two_rounds)),
        name => match catalogue::find(name)?.instance()? {
            AnyInstance::Bn254(instance) => instance,
            _ => unreachable!("the table is on BN254"),
        },
    };
    let chip_counts = |layout| {
        let ours = chip(run, instance, layout)?;
        Ok::<_, Error>([
            ours.cells - instance.width(),
            ours.constraints,
            ours.degree - 1,
            ours.lookups,
        ])
    };
    if name.starts_with("skyscraper") {
        let counts = match in_our_chip {
            Some(_) => chip_counts(layouts(m)[1])?,
            None => paper_counts(components(instance)),
        };
        return Ok(readings(counts, two_rounds));
    }
    let why = match row[0] {
        "reinforced-concrete-bn254-t3" => (
            Difference::LeanerCircuit,
            "Our chip looks each digit up once, in a table that is tagged with its radix.",
        ),
        "poseidon-bn254-t3" => (
            Difference::OtherInstance,
            "This is circomlib's instance, with 57 partial rounds and not 56.",
        ),
        _ => (
            Difference::CountsMore,
            "The paper counts one witness for each word of each round. Our chip has a few more, \
             for its outputs and for the feed-forward of its compression function.",
        ),
    };
    let counts @ [_, constraints, _, lookups] = chip_counts("wide")?;
    let mut readings = readings(counts, why);
    if lookups > 0 {
        let why = "We also count the constraints that keep the digits below p.";
        readings[1] = Reading::of(constraints).differs((Difference::CountsMore, why));
    }
    Ok(readings)
}

/// A chain in the chip of halo2_gadgets.
fn poseidon(run: &Run, calls: usize) -> Result<Measurement, Error> {
    let (settings, size) = (run.settings(None), Some(Size::Count(calls)));
    verified(hashloom_catalogue::chain::baseline(Backend::Halo2, &settings, size, run.runs())?)
}

/// The narrow layout and the wide one, for m chunks to an element.
fn layouts(m: &str) -> [&'static str; 2] {
    if m == "16" { ["narrow-16", "wide-16"] } else { ["narrow", "wide"] }
}

fn batch(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let calls = number(row[2]);
    let cost = match row[0] {
        _ if run.quick && calls > 1 && row[1] != "16" => {
            return Ok(vec![Reading::absent("A quick run leaves this proof out."); 2]);
        }
        "Poseidon" => poseidon(run, calls)?,
        name => {
            let (subject, [narrow, _]) = (catalogue::find(name)?.subject(), layouts(row[1]));
            run.prove((name, subject), Backend::Halo2, Some(narrow), Some(Size::Count(calls)))?
        }
    };
    Ok(vec![Reading::of(cost.k as usize), proving(&cost)])
}

fn halo2(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let one = Some(Size::Count(1));
    if row[0] == "Poseidon" {
        let theirs = poseidon(run, 1)?;
        let ours = run.prove(
            (row[0], Listed::erase(&POSEIDON_PALLAS_T3)),
            Backend::Halo2,
            Some("narrow"),
            one,
        )?;
        return Ok(vec![
            Reading::of(theirs.rows_per_hash as usize)
                .best(ours.rows_per_hash as usize, "our chip"),
            Reading::of(theirs.k as usize).best(ours.k as usize, "our chip"),
            proving(&theirs).best(proving(&ours), "our chip"),
            verifying(&theirs).best(verifying(&ours), "our chip"),
        ]);
    }
    let AnyInstance::Pallas(instance) = catalogue::find(row[0])?.instance()? else {
        unreachable!("the table is on Pallas")
    };
    let [narrow, wide] = layouts(row[1]);
    let count =
        |layout| Listed::erase(instance).counts(Backend::Halo2, &run.settings(Some(layout)));
    let (counts, why) =
        (count(narrow)?, "Ours fits the square rounds beside the rows of the Bars.");
    let mut readings = vec![
        Reading::of(counts.rows)
            .best(count(wide)?.rows, "wide layout")
            .differs((Difference::LeanerCircuit, why)),
        Reading::of(counts.k as usize),
    ];
    if run.quick && row[1] == "16" {
        readings.resize(4, Reading::absent("A quick run leaves out proofs of 2^17 rows."));
    } else {
        let cost =
            run.prove((row[0], Listed::erase(instance)), Backend::Halo2, Some(narrow), one)?;
        readings.extend([proving(&cost), verifying(&cost)]);
    }
    Ok(readings)
}
