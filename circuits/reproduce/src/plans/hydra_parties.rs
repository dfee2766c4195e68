//! The ciphers of the Hydra paper between three real parties.

use std::time::Duration;

use hashloom_circuits::Error;

use super::published;
use super::sources::HYDRA;
use crate::mpc::Cipher;
use crate::mpyc::{self, Cost, Schedule};
use crate::plan::{Plan, Run, number};
use crate::reading::Reading;

pub(super) const PLANS: [Plan; 2] = [
    Plan {
        name: "hydra-mpc",
        title: "Hydra and its rivals between three parties",
        source: [HYDRA, "the online columns of Tables 5 and 6"],
        method: "Three processes compute t words of keystream with MPyC over the loopback address, on \
        a key that is already shared, and open them. MPyC is Shamir sharing with an honest \
        majority, in Python, and the paper has two parties in SPDZ, so only the ranks of the bytes \
        and the times compare. Independent products share a round. Cubes and roots follow the \
        paper's Algorithms 4 and 6, and the making of their masks is included. The figures are \
        those of the party with the most. KS is the key schedule.",
        when_quick: "Each time has 3 samples and not 5, and there are at most 32 words.",
        published: published!("hydra-mpc"),
        keys: 2,
        ranked_within: 1,
        reordered: "In MPyC a round of messages costs more than in MP-SPDZ, a matrix costs less, and a \
        product is a new sharing and not two openings.",
        gaps: &[["GMiMC from 64 words up", "Its schedule has up to four million operations."]],
        seconds: [20.0, 90.0],
        measure: directly,
        ..Plan::TIMED
    },
    Plan {
        name: "hydra-delay",
        title: "Hydra and its rivals on a slow network",
        source: [HYDRA, "section 8, which predicts this and does not time it"],
        method: "The parties of the table hydra-mpc, where each holds every message back for half of the \
        round trip. The bandwidth is not limited. The parties send at once, so a round of messages \
        is on the way for half of a round trip, where the paper counts a whole one. KS is the key schedule.",
        when_quick: "Only the first five rows are run, with 2 samples and not 3.",
        published: published!("hydra-delay"),
        keys: 3,
        passes: [2, 3],
        seconds: [35.0, 330.0],
        measure: with_delay,
        ..Plan::USUAL
    },
];

/// What the cipher of a row costs for its words, or else why it was not run.
fn cost(
    run: &Run,
    row: &[&str],
    delay: Duration,
    is_quick: bool,
) -> Result<Result<Cost, String>, Error> {
    if let Err(how) = run.mpyc.get_or_init(mpyc::check_installed) {
        return Ok(Err(how.clone()));
    }
    if run.quick && !is_quick {
        return Ok(Err("A quick run leaves this row out.".into()));
    }
    let cipher = Cipher::ALL.into_iter().find(|cipher| cipher.name() == row[1]);
    let (cipher, length) =
        (cipher.expect("the table names only ciphers that we have"), number(row[0]));
    let schedule = Schedule::of(&cipher.program(length)?)?;
    mpyc::run(&schedule, [&cipher.secrets(length)?, &cipher.keystream(length)?], delay).map(Ok)
}

fn directly(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    Ok(match cost(run, row, Duration::ZERO, number::<usize>(row[0]) <= 32)? {
        Ok(cost) => vec![
            Reading::of("native".to_string()),
            Reading::of(cost.rounds),
            Reading::of(cost.bytes).ranked(),
            Reading::of(cost.milliseconds),
        ],
        Err(why) => vec![Reading::absent(why); 4],
    })
}

fn with_delay(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let one_way = Duration::from_millis(number(row[0])) / 2;
    Ok(match cost(run, &row[1..], one_way, row[..2] == ["20", "8"])? {
        Ok(cost) => vec![cost.rounds.into(), cost.milliseconds.into()],
        Err(why) => vec![Reading::absent(why); 2],
    })
}
