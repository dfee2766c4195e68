//! The claims of the Skyscraper paper. They are about version 1.

use super::trial::{Claim, as_published, at_least, at_most, below, claim, less};

const NS: &str = "time (ns)";
const MICROS: &str = "time (µs)";
const MS: &str = "time (ms)";

const AREA_DEGREE: &str = "area-degree product";
const PER_CALL: &str = "prove per call (ms)";

const OTHERS_ON_BLS: &str = "*bls12-381*|!*skyscraper*";
const BYTES: &str = "The time of SHA-256 depends on the processor's instructions for it.";
const CONVERTS: &str = "Our Skyscraper converts its words on each call, which the paper avoids.";
const OTHER_CODE: &str =
    "Each hash runs our fastest code for one call, and the paper has the designers' code.";

const TABLE_3: &[Claim] = &[claim(
    "section 2.3",
    "The examples follow from the definition of a Bar",
    &[as_published("*")],
)];

const TABLE_4: &[Claim] = &[claim(
    "section 3.4",
    "Squaring in the extension field is faster than a Type-3 Feistel network with an MDS matrix",
    &[less("without a kernel (ns)", "1,4|1,6", "Type-3,*").at_equal(&[1])],
)
.noting("Both run their plain rounds, in which the Bars cost more than in the paper.")];

const TABLE_6: &[Claim] = &[
    claim("section 4.1.3", "Lemma 7 counts the fixed points exactly", &[as_published("*")]),
    claim(
        "section 4.1.3",
        "It improves on Monolith's estimate",
        &[below("by enumeration", "(7/4)^t", "*")],
    ),
];

const TABLE_7: &[Claim] = &[claim(
    "section 4.3.2",
    "Equation 25 puts a Gröbner-basis attack on 10 rounds at 2^(355.9 w + 7), far above 2^124",
    &[as_published("*")],
)
.noting("This checks the arithmetic, and not the conjecture on which the equation rests.")];

const TABLE_8: &[Claim] = &[
    claim(
        "section 5.1",
        "Skyscraper is the fastest hash on the big prime",
        &[less(NS, "skyscraper1-*", OTHERS_ON_BLS)],
    ),
    claim(
        "section 1.2",
        "It is within a small factor of SHA-3, which we take to be 3",
        &[less(NS, "skyscraper1-*", "SHA3-256").times(3.0)],
    )
    .noting(CONVERTS),
    claim(
        "section 1.2",
        "It is on a par with the best hashes on the small prime, which we take to be within a \
         factor of 2",
        &[less(NS, "skyscraper1-*", "*goldilocks*").times(2.0)],
    )
    .if_reversed(OTHER_CODE)
    .noting(CONVERTS),
];

const TABLE_9: &[Claim] = &[
    claim(
        "section 5.2",
        "On long messages, Skyscraper is still the fastest hash on the big prime",
        &[less(MICROS, "skyscraper1-*", OTHERS_ON_BLS)],
    ),
    claim(
        "section 5.2",
        "Its state over F_p² is the fastest of the three",
        &[less(MICROS, "skyscraper1-*-t4", "skyscraper1-*")],
    )
    .if_reversed(
        "This comes from our faster code: our kernels reduce once for each coefficient of a square, \
         and F_p³ costs far less than in the paper. The three states are then close.",
    )
    .noting("The paper reads the same from Table 4, and we count it once."),
    claim(
        "section 5.2",
        "Monolith and SHA-256 are faster than Skyscraper",
        &[less(MICROS, "monolith-*|SHA-256", "skyscraper1-*")],
    )
    .noting(BYTES),
];

const TABLE_10: &[Claim] = &[
    claim(
        "section 5.3",
        "Skyscraper builds a tree fastest on the big prime, at both arities",
        &[less(MS, "?,skyscraper1-*", OTHERS_ON_BLS).at_equal(&[0])],
    ),
    claim(
        "section 5.3",
        "Of the hashes on the small prime, only Monolith may be faster",
        &[less(MS, "2,skyscraper1-*", "*goldilocks*|!*monolith*")],
    )
    .if_reversed(OTHER_CODE),
    claim(
        "section 5.3",
        "At arity 2, it is faster than SHA-3, and slower than BLAKE2s and SHA-256",
        &[
            less(MS, "2,skyscraper1-*", "2,SHA3-256"),
            less(MS, "2,BLAKE2s|2,SHA-256", "2,skyscraper1-*"),
        ],
    )
    .noting(
        "The time of SHA-256 depends on the processor's instructions for it. Our Skyscraper converts \
         its words on each call, which the paper avoids.",
    ),
    claim(
        "section 5.3",
        "It is faster at arity 4 than at arity 2",
        &[less(MS, "4,skyscraper1-*", "2,skyscraper1-*")],
    )
    .if_reversed(
        "The paper's margin is 5 %.",
    ),
];

const TABLE_11: &[Claim] = &[
    claim(
        "section 6.2",
        "A Bar takes 8 + 3m witnesses, 10 constraints and 2m lookups",
        &[as_published("*")],
    )
    .noting(
        "That is the circuit of section 6.2, which lacks the condition of Appendix B's step 4.",
    ),
    claim(
        "Appendix B",
        "The check of Appendix B accepts every canonical split, and no other",
        &[
            at_least("accepted with step 4 (%)", "*", 100.0),
            at_most("false splits accepted with step 4", "*", 0.0),
        ],
    ),
];

const TABLE_12: &[Claim] = &[
    claim(
        "section 6.3",
        "With 16-bit tables, Skyscraper needs fewer witnesses and lookups than Reinforced Concrete, \
         and has a smaller area-degree product",
        &[
            less("witnesses", "*skyscraper1-*-t2", "reinforced-*"),
            less("lookups", "our chip for skyscraper1-*-t2", "reinforced-*"),
            less(AREA_DEGREE, "*skyscraper1-*-t2", "reinforced-*"),
        ],
    )
    .noting(
        "Our chip for Reinforced Concrete is much leaner than the paper's count, so the margins are \
         smaller. It has fewer lookups than the paper's Skyscraper, so those are compared chip to chip.",
    ),
    claim(
        "section 6.3",
        "With 8-bit tables it is still the more efficient, which we take to mean that product",
        &[less(AREA_DEGREE, "*skyscraper1-*32", "reinforced-*")],
    )
    .noting("Our chip for Reinforced Concrete then has the fewer witnesses and lookups."),
];

const TABLE_13: &[Claim] = &[
    claim(
        "section 6.4",
        "With the 8-bit table, one call proves at about half of Poseidon's speed, which we take to \
         be at least a third",
        &[less("prove (ms)", "skyscraper1-*,32", "Poseidon,").times(3.0)],
    )
    .if_reversed(
        "The table needs 2^9 rows and Poseidon 2^6, so the ratio depends on the prover's fixed costs \
         and on its threads. Section 6.4 does not give its threads, and section 5 has one.",
    )
    .noting("The paper's circuit is not public, so this is our narrow chip against that of halo2_gadgets."),
    claim(
        "section 6.4",
        "The 16-bit table saves rows, but needs a far larger circuit for one call",
        &[
            less("rows", "skyscraper1-*,16", "skyscraper1-*,32"),
            less("k", "skyscraper1-*,32", "skyscraper1-*,16"),
        ],
    ),
];

const BATCH: &[Claim] = &[
    claim(
        "section 6.4",
        "884 calls fit in the 2^17 rows that the 16-bit table needs for one",
        &[at_most("k", "skyscraper1-*,16,884", 17.0)],
    ),
    claim(
        "section 6.4",
        "A large batch amortises that table, which we take to mean that a call then costs less than \
         a lone one with the 8-bit table",
        &[less(PER_CALL, "skyscraper1-*,16,884", "skyscraper1-*,1")],
    )
    .noting("Poseidon gains from a batch too, and the paper does not say that Skyscraper overtakes it."),
];

const TABLE_14: &[Claim] = &[
    claim(
        "section 4.3.2",
        "With N Bars, the model has (m + 1)N + 1 variables, (m + 2)N + 1 equations, and degree 16",
        &[as_published("variables"), as_published("equations"), as_published("highest degree")],
    ),
    claim(
        "Appendix A",
        "The small problems have these numbers of solutions",
        &[as_published("solutions by trial"), as_published("solutions")],
    )
    .noting(
        "They do without the factor 1/σ, and with little-endian constants. The function of the text \
         has other counts, in a model of the same size.",
    ),
    claim("Conjecture 2 in section 4.3.2", "The degree of regularity is at least 2^s", &[])
        .noting("That is the degree that F4 reaches, and Singular has another algorithm."),
];

const FIGURE_6: &[Claim] = &[
    claim(
        "section 4.1.3",
        "Without its rotation, a Bar doubles its input with a probability of at least p^-0.364",
        &[below("lower bound", "without rotation", "*").or_equal()],
    ),
    claim(
        "section 4.1.3",
        "That probability is at most about three times the bound",
        &[below("without rotation", "upper bound", "*").or_equal()],
    ),
    claim(
        "section 4.1.3",
        "The rotation destroys this approximation",
        &[below("with rotation", "lower bound", "*|!*,1")],
    ),
];

const FIGURE_8: &[Claim] = &[
    claim(
        "section 4.1.3",
        "The S-box spoils the approximation 2^8 x of the rotation alone",
        &[below("2^8 x", "2^8 x without the S-box", "*")],
    ),
    claim(
        "section 4.1.3",
        "From p = 2^10 up, none of these approximations has a probability above p^-0.5",
        &[
            below("2^8 x", "square root of p", "*|!9|!10").or_equal(),
            below("2^9 x", "square root of p", "*|!9|!10").or_equal(),
            below("2 x", "square root of p", "*|!9|!10").or_equal(),
        ],
    )
    .if_reversed(
        "The paper reads this from a chart, and we try every prime. Only a few small ones exceed the \
         bound, and not by much. That does not touch Conjecture 1, which is about p from 2^248 up.",
    ),
];

const FIGURE_9: &[Claim] = &[
    claim(
        "section 4.3.1",
        "On every prime tried, the polynomial of a Bar has the maximum degree",
        &[as_published("of maximum degree")],
    )
    .noting("The paper does not list its primes, so ours may be others."),
    claim(
        "section 4.3.1",
        "The polynomials are dense, which we take to be at least 90 % of all monomials",
        &[at_least("least density (%)", "*", 90.0)],
    ),
];

pub(super) fn of(table: &str) -> &'static [Claim] {
    match table {
        "skyscraper-3" => TABLE_3,
        "skyscraper-4" => TABLE_4,
        "skyscraper-6" => TABLE_6,
        "skyscraper-7" => TABLE_7,
        "skyscraper-8" => TABLE_8,
        "skyscraper-9" => TABLE_9,
        "skyscraper-10" => TABLE_10,
        "skyscraper-11" => TABLE_11,
        "skyscraper-12" => TABLE_12,
        "skyscraper-13" => TABLE_13,
        "skyscraper-batch" => BATCH,
        "skyscraper-14" => TABLE_14,
        "skyscraper-figure-6" => FIGURE_6,
        "skyscraper-figure-8" => FIGURE_8,
        "skyscraper-figure-9" => FIGURE_9,
        _ => &[],
    }
}
