//! The claims of the Hydra paper.

use super::trial::{Claim, Test, as_published, at_least, below, claim, less};

const PRECOMPUTED: &str = "precomputed";
const ONLINE: &str = "online data (kilobytes)";
const SENT: &str = "sent (bytes)";
const TIME: &str = "time (ms)";

const HYDRA: &str = "*,Hydra";
const WITH_SCHEDULES: &str = "*|!*(No KS)";
const BARE_CIMINION: &str = "*,Ciminion (No KS)";
const FROM_32: &str = "*,Hydra|!8,*|!16,*";
const FITTED: &str = "The data come from our counts and fitted constants.";
const OWN_PARAMETERS: &str = "The paper's own tests may have other parameters.";
const OTHER_ENGINE: &str = "MPyC is not the paper's SPDZ, and runs in Python.";
const COSTLY_ROUNDS: &str = "This comes from our engine. A round of messages costs MPyC several times \
    what it costs MP-SPDZ, and the paper itself expects Hydra's greater depth to lose where rounds are \
    slow. The matrices, which the paper blames for its rivals' times, cost less here.";

const fn beats(quantity: &'static str, rows: &'static str, others: &'static str) -> Test {
    less(quantity, rows, others).at_equal(&[0])
}

const COUNTS: Claim = claim("the tables of section 8 and Appendices J and K", "The ciphers \
    have these rounds, precomputed elements and depths",
    &[as_published("rounds"), as_published(PRECOMPUTED), as_published("depth")],
)
.noting("Those are 3 of the table's 9 columns. The 3 of data are fitted, and the 3 of time are not measured.");

const LEAST_WORK: Claim = claim(
    "section 8 and Appendix J",
    "With key schedules counted, Hydra needs the least precomputation, and sends the least data",
    &[beats(PRECOMPUTED, HYDRA, WITH_SCHEDULES), beats(ONLINE, HYDRA, WITH_SCHEDULES)],
)
.noting(FITTED);

const BEATS_BARE_CIMINION: Claim = claim(
    "section 8",
    "From 32 words up, Hydra needs less of both even than Ciminion without its key schedule",
    &[beats(PRECOMPUTED, FROM_32, BARE_CIMINION), beats(ONLINE, FROM_32, BARE_CIMINION)],
)
.noting(FITTED);

const TIMES: Claim = claim(
    "sections 1.4 and 8",
    "In MP-SPDZ, with key schedules counted, Hydra takes the least time for both phases together, \
     and is 5 to 21 times as fast as Ciminion",
    &[],
)
.noting("We do not run MP-SPDZ. The table hydra-mpc has times from another engine.");

const TABLE_1: &[Claim] = &[COUNTS, LEAST_WORK, TIMES];

const TABLE_2: &[Claim] = &[
    COUNTS,
    claim(
        "section 8",
        "Without its key schedule, Ciminion needs less precomputation than Hydra for 8 words",
        &[beats(PRECOMPUTED, "8,Ciminion*", HYDRA)],
    ),
    BEATS_BARE_CIMINION,
];

const TABLES_5_AND_6: &[Claim] = &[COUNTS, LEAST_WORK, BEATS_BARE_CIMINION, TIMES];

const TABLE_7: &[Claim] = &[
    COUNTS,
    claim(
        "Appendix K",
        "Hydra needs less precomputation and data than HadesMiMC, whatever its linear layer",
        &[beats(PRECOMPUTED, HYDRA, "*"), beats(ONLINE, HYDRA, "*")],
    )
    .noting(
        "The linear layer needs no message, so all its variants share one count. The data come from \
         our counts and fitted constants.",
    ),
    claim("Appendix K", "With a cheap linear layer, HadesMiMC is faster than Hydra online", &[])
        .noting("We do not run MP-SPDZ, nor that insecure variant."),
];

const BETWEEN_PARTIES: &[Claim] = &[
    claim(
        "section 8",
        "A keystream takes as many rounds of messages as the paper's depth",
        &[as_published("rounds")],
    ),
    claim(
        "section 8 and Appendix J",
        "With key schedules counted, Hydra sends the least data",
        &[beats(SENT, HYDRA, WITH_SCHEDULES)],
    )
    .noting("MPyC is not the paper's SPDZ, and adds 12 bytes to each message."),
    claim("section 8", "Hydra is faster online than Ciminion", &[beats(TIME, HYDRA, "*,Ciminion")])
        .noting(OTHER_ENGINE),
    claim(
        "section 8",
        "On a fast network, Hydra is faster online than HadesMiMC and Rescue",
        &[beats(TIME, HYDRA, "*,HadesMiMC|*,Rescue")],
    )
    .if_reversed(COSTLY_ROUNDS)
    .noting(OTHER_ENGINE),
    claim(
        "Appendix J",
        "Its online time is comparable to MiMC's and GMiMC's, which we take to be at most twice theirs",
        &[beats(TIME, HYDRA, "*,MiMC*|*,GMiMC*").times(2.0)],
    )
    .if_reversed(COSTLY_ROUNDS)
    .noting(OTHER_ENGINE),
    claim(
        "section 8",
        "Without its key schedule, Ciminion is faster than Hydra online",
        &[beats(TIME, BARE_CIMINION, HYDRA)],
    )
    .noting(OTHER_ENGINE),
    claim(
        "section 8",
        "From 32 words up, Hydra sends less than Ciminion without its key schedule",
        &[beats(SENT, FROM_32, BARE_CIMINION)],
    ),
];

const WITH_DELAY: &[Claim] = &[
    claim(
        "section 8",
        "With a long delay, Hydra is slower online than HadesMiMC and Rescue",
        &[less(TIME, "*,HadesMiMC|*,Rescue", HYDRA).at_equal(&[0, 1])],
    )
    .noting(OTHER_ENGINE),
    claim(
        "section 8",
        "Ciminion then keeps up only without its key schedule, which we take to be within twice \
         Hydra's time",
        &[
            less(TIME, BARE_CIMINION, HYDRA).times(2.0).at_equal(&[0, 1]),
            less(TIME, HYDRA, "*,Ciminion").times(0.5).at_equal(&[0, 1]),
        ],
    )
    .noting(OTHER_ENGINE),
];

const TABLE_4: &[Claim] = &[
    claim(
        "Appendix I.2",
        "Two heads of r rounds give 2r + 2 quadratic equations in 2r - 2 variables",
        &[as_published("variables"), as_published("equations")],
    ),
    claim(
        "Appendix I.2",
        "They reach the degree of a semi-regular system, and the basis shows the one solution",
        &[as_published("degree"), as_published("secret words found")],
    )
    .noting("Our heads add their input to their output, as section 4 asks. The appendix does not say so."),
    claim(
        "section 7.4",
        "They take about as long as a random system, which we take to be within a factor of 3",
        &[
            below("time (s)", "random system (s)", "*").times(3.0),
            below("random system (s)", "time (s)", "*").times(3.0),
        ],
    )
    .noting("Singular's algorithm is not the paper's F4, and each time is one sample."),
];

const FIGURE_4: &[Claim] = &[
    claim(
        "Appendix G.2",
        "The external rounds fall short of the most monomials, and one more round makes up for that",
        &[
            below("monomials", "most possible", "external,*"),
            below("most a round earlier", "monomials", "external,*"),
        ],
    )
    .noting(OWN_PARAMETERS),
    claim(
        "Appendix G.2",
        "The internal rounds come closer to the most, and can reach it",
        &[less("share (%)", "external,*", "internal,*"), at_least("share (%)", "internal,1", 100.0)],
    )
    .noting(OWN_PARAMETERS),
];

pub(super) fn of(table: &str) -> &'static [Claim] {
    match table {
        "hydra-1" => TABLE_1,
        "hydra-2" => TABLE_2,
        "hydra-5" | "hydra-6" => TABLES_5_AND_6,
        "hydra-7" => TABLE_7,
        "hydra-4" => TABLE_4,
        "hydra-figure-4" => FIGURE_4,
        "hydra-delay" => WITH_DELAY,
        "hydra-mpc" => BETWEEN_PARTIES,
        _ => &[],
    }
}
