//! The claims of Mitjans Llorach's thesis.

use super::trial::{Claim, Test, as_published, at_least, claim, less};

const TIME: &str = "time (µs)";
const SETUP: &str = "setup (ms)";
const PROVE: &str = "prove (ms)";
const GATES: &str = "constraints";

const PADDED: &str = "Circuits that are padded to the same power of two take about the same time.";

const fn at_each_width(quantity: &'static str, rows: &'static str, others: &'static str) -> Test {
    less(quantity, rows, others).at_equal(&[0])
}

const TABLE_5_1: &[Claim] = &[claim(
    "section 5.1, which refers to chapter 4",
    "The round numbers follow the designers' rules in that chapter",
    &[as_published("rounds").in_rows("*|!*Rescue*")],
)
.noting("Rescue is left out: the thesis means RPO, whose designers do give 7 rounds.")];

const TABLE_5_2: &[Claim] = &[claim(
    "section 5.2, which refers to chapter 4",
    "The round numbers follow the designers' rules in that chapter",
    &[as_published("rounds").in_rows("*|!5,Poseidon")],
)
.if_reversed("Anemoi's numbers are from an older table, and the thesis' own equation 4.29 gives ours.")
.noting("Poseidon at width 5 is left out: the thesis took Dusk's, which has more than the rule asks for.")];

const TABLE_6_1: &[Claim] = &[
    claim(
        "section 6.2",
        "Arion, Griffin and Poseidon are faster than Rescue and Anemoi",
        &[less(TIME, "*Arion*|*Griffin*|*Poseidon*", "*RPO*|*Anemoi*")],
    )
    .if_reversed("RPO has a tuned kernel here, and Arion and Griffin run their plain rounds.")
    .noting("Arion is judged with the 4 rounds of the thesis' text, and with the 8 of its code."),
    claim(
        "section 7.1",
        "Poseidon is about as fast as Arion and Griffin, which we take to be within a factor of 3",
        &[
            less(TIME, "*Poseidon*", "*Arion*|*Griffin*").times(3.0),
            less(TIME, "*Arion*|*Griffin*", "*Poseidon*").times(3.0),
        ],
    )
    .if_reversed(
        "This comes from our faster code: Poseidon has a vector kernel, and the other two wait for \
         one root in each round.",
    ),
];

const TABLE_6_2: &[Claim] = &[
    claim(
        "section 6.2",
        "Poseidon takes the longest to prove",
        &[less(PROVE, "*|!*Poseidon*|!*Arion,8", "*Poseidon*")],
    )
    .noting(PADDED),
    claim(
        "section 7.1",
        "Rescue, Griffin and Anemoi prove faster than Arion",
        &[less(PROVE, "*RPO*|*Griffin*|*Anemoi*", "*Arion,4")],
    )
    .noting(PADDED),
    claim(
        "section 6.2",
        "Anemoi, Griffin and Arion have the shortest setup",
        &[less(SETUP, "*Anemoi*|*Griffin*|*Arion,4", "*Poseidon*|*RPO*")],
    ),
];

const TABLE_6_3: &[Claim] = &[
    claim(
        "section 6.3",
        "Poseidon and Arion are the fastest",
        &[at_each_width(TIME, "*Poseidon*|*Arion*", "*")],
    ),
    claim(
        "section 6.3",
        "Rescue and Anemoi are the slowest",
        &[at_each_width(TIME, "*|!*Rescue*|!*Anemoi*", "*")],
    ),
    claim(
        "section 7.1",
        "Poseidon is the fastest on small states",
        &[at_each_width(TIME, "4,Poseidon*|5,Poseidon*", "*")],
    ),
    claim(
        "section 7.1",
        "Arion is the fastest on large states",
        &[at_each_width(TIME, "8,Arion*", "*")],
    )
    .if_reversed(
        "This comes from our faster code: our Poseidon has sparse matrices in its partial rounds, so \
         its time grows slowly with the width. Most of Arion's time is its roots. The thesis' closing \
         advice for large fields is Poseidon, which our figures support.",
    ),
    claim(
        "section 6.3",
        "Griffin takes about as long at each width, which we take to be within a factor of 1.5",
        &[
            less(TIME, "4,Griffin*", "8,Griffin*").times(1.5),
            less(TIME, "8,Griffin*", "4,Griffin*").times(1.5),
        ],
    ),
    claim(
        "section 6.3",
        "The others are slower on a wider state, even where it has fewer rounds",
        &[less(TIME, "4,*|!*Griffin*", "8,*").at_equal(&[1])],
    )
    .if_reversed(
        "Most of our Arion's time is its one root in each round, and width 8 has 4 rounds and not 5. \
         Our scan lost the thesis' own time for it at that width.",
    ),
];

const TABLE_6_4: &[Claim] = &[
    claim(
        "section 6.3",
        "Arion needs the fewest constraints at every width",
        &[at_each_width(GATES, "*Arion*", "*").by_a_margin(1.1)],
    )
    .noting(
        "Counts within 10 % decide nothing: one compiler makes our circuits, and none is minimal. By \
         hand, Arion could save a gate on most words of each round. It also has 6 gates a round for \
         its root that the thesis' gadget lacks.",
    ),
    claim(
        "section 6.3",
        "Poseidon needs the most on a wide state",
        &[at_each_width(GATES, "8,*|!*Poseidon*", "*")],
    ),
    claim(
        "section 6.3",
        "Every hash needs more on a wider state",
        &[less(GATES, "4,*", "8,*").at_equal(&[1])],
    ),
];

const TABLE_6_5: &[Claim] = &[
    claim(
        "section 6.3",
        "Arion is the fastest to set up and to prove",
        &[at_each_width(SETUP, "*Arion*", "*"), at_each_width(PROVE, "*Arion*", "*")],
    )
    .noting(PADDED),
    claim(
        "section 6.3",
        "Poseidon takes longer to set up and to prove on a wider state",
        &[less(SETUP, "4,Poseidon*", "8,Poseidon*"), less(PROVE, "4,Poseidon*", "8,Poseidon*")],
    ),
];

const RECURSION: &[Claim] = &[claim(
    "our own check of what section 7.2 proposes",
    "Each of these hashes serves a proof that verifies another proof",
    &[at_least("public words passed on", "*", 4.0)],
)
.noting("The thesis only proposes this, so it predicts none of the costs.")];

/// No document has this table, but the thesis ends on its subject.
const CHOOSER: &[Claim] = &[
    claim(
        "the thesis, section 7.1",
        "The designs that take roots prove faster in Plonk than Poseidon",
        &[less("prove per call (ms)", "dusk,*|!*poseidon*", "dusk,poseidon-*")],
    ),
    claim(
        "the thesis, section 7.1",
        "On a small state over a big field, they are slower than Poseidon natively",
        &[less("native (ns)", "dusk,poseidon-*", "dusk,*|!*poseidon*")],
    ),
];

pub(super) fn of(table: &str) -> &'static [Claim] {
    match table {
        "thesis-5.1" => TABLE_5_1,
        "thesis-5.2" => TABLE_5_2,
        "thesis-6.1" => TABLE_6_1,
        "thesis-6.2" => TABLE_6_2,
        "thesis-6.3" => TABLE_6_3,
        "thesis-6.4" => TABLE_6_4,
        "thesis-6.5" => TABLE_6_5,
        "thesis-recursion" => RECURSION,
        "chooser" => CHOOSER,
        _ => &[],
    }
}
