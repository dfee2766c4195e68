//! The claims of Trevisani's talk. Its slides on circuits have tables and few words, so those claims
//! state what the tables show.

use super::trial::{Claim, Test, below, claim, less};

const TIME: &str = "time (µs)";
const PROVE: &str = "prove (ms)";
const COLLISION: &str = "collision (bits)";
const PREIMAGE: &str = "preimage (bits)";
const INDIFFERENTIABLE: &str = "indifferentiability (bits)";
const SAVED: &str = "saved on selections (%)";
const INFERRED: &str = "The talk gives no widths or round numbers, and ours are inferred.";
const FITTED: &str = "Our widths and round numbers are inferred from the talk's own counts.";
const FORMULAS: &str = "This evaluates the talk's bounds, and does not check their proofs.";

/// Among the modes of one primitive at one arity.
const fn beats(quantity: &'static str, rows: &'static str, others: &'static str) -> Test {
    less(quantity, rows, others).at_equal(&[0, 1])
}

/// Among the modes of one size.
const fn weaker(quantity: &'static str, rows: &'static str, others: &'static str) -> Test {
    less(quantity, rows, others).at_equal(&[0, 1, 2])
}

const BOUNDS: &[Claim] = &[
    claim(
        "the slide that compares the bounds",
        "ELC-P and PGV-ELC resist collisions and preimages as well as their digests allow",
        &[
            below("digest (bits)", PREIMAGE, "*ELC*").or_equal(),
            below("digest (bits)", COLLISION, "*ELC*").times(2.0).or_equal(),
        ],
    )
    .noting(FORMULAS),
    claim(
        "the slide that compares the bounds",
        "A sponge resists them less well, if its capacity is smaller than its digest",
        &[
            weaker(COLLISION, "*,16,14,sponge", "*ELC*"),
            weaker(PREIMAGE, "*,16,14,sponge", "*ELC*"),
        ],
    )
    .noting(FORMULAS),
    claim(
        "the slide that compares the bounds",
        "With expansion, ELC-P is closer to a random oracle than PGV-ELC on as many words",
        &[weaker(INDIFFERENTIABLE, "*PGV-ELC|!*,4,4,*|!*,16,16,*", "*ELC-P")],
    )
    .noting(
        "This evaluates the talk's bounds, and does not check their proofs. We split the cipher's \
         words and its expansion evenly between key and block.",
    ),
];

const NATIVE: &[Claim] = &[
    claim(
        "the slide on plain performance",
        "With a light key schedule, as HADES has, PGV is the fastest mode",
        &[beats(TIME, "hades*,pgv|!*bls12-381,2,*", "*")],
    )
    .noting("Arity 2 on the big field is left out, since the slide's own table has LC-P ahead there."),
    claim(
        "the slide on plain performance",
        "On a long state, which in its table is 16 words or more, PGV is the fastest even with \
         Rescue's heavy schedule",
        &[beats(TIME, "rescue*goldilocks,?,pgv|!*,2,*", "*")],
    )
    .if_reversed(
        "This comes from our faster code. Both modes take as many roots, but LC-P takes twice as many \
         at once, which our code does more cheaply. At 16 words that outweighs its larger matrix.",
    )
    .noting(INFERRED),
    claim(
        "the slide on plain performance",
        "With a heavy schedule and a short state, LC-P is faster than PGV",
        &[beats(TIME, "rescue*bls12-381,?,lc-p|rescue*,2,lc-p", "*pgv")],
    )
    .noting(INFERRED),
    claim(
        "the table on plain performance",
        "LC-P is faster than a sponge",
        &[beats(TIME, "*lc-p", "*sponge")],
    ),
];

const GROTH16: &[Claim] = &[
    claim(
        "the table on Groth16",
        "LC-P needs fewer constraints than a sponge",
        &[beats("constraints", "*lc-p", "*sponge")],
    )
    .noting(FITTED),
    claim(
        "the table on Groth16",
        "PGV needs the fewest constraints for HADES from arity 4 up, and the most for Rescue",
        &[
            beats("constraints", "hades*,4,pgv|hades*,8,pgv", "*"),
            beats("constraints", "rescue*|!*pgv", "*pgv"),
        ],
    )
    .noting(FITTED),
    claim(
        "the table on Groth16",
        "The proving times follow: PGV is the fastest for HADES there, and the slowest for Rescue",
        &[beats(PROVE, "hades*,4,pgv|hades*,8,pgv", "*"), beats(PROVE, "rescue*|!*pgv", "*pgv")],
    ),
];

const PLONKY2: &[Claim] = &[
    claim(
        "the table on Plonky2",
        "PGV needs the fewest gates, and a sponge the most",
        &[beats("gates", "*pgv", "*"), beats("gates", "*lc-p", "*sponge")],
    )
    .noting(FITTED),
    claim("the table on Plonky2", "PGV proves the fastest", &[beats(PROVE, "*pgv", "*")]).noting(
        "Circuits that are padded to the same power of two differ by little more \
            than their proof of work.",
    ),
];

const MERKLE: &[Claim] = &[
    claim(
        "the slide on arities",
        "The full opening saves up to 15 %",
        &[],
    )
    .noting(
        "The talk names no baseline, and the saving depends on it. The table gives it against t² \
         selections on each level, where it is near that figure, and against swaps, where it is small.",
    ),
    claim(
        "the slide on arities",
        "The saving grows with the arity, and is larger for a more compact compression function",
        &[
            less(SAVED, "*,2,*", "*,4,*").at_equal(&[0]),
            less(SAVED, "*,4,*", "*,8,*").at_equal(&[0]),
            less(SAVED, "rescue*|!*,2,*", "hades*").at_equal(&[1]),
        ],
    )
    .noting("At arity 2 both functions save 1 %, so they are compared from arity 4 up."),
];

pub(super) fn of(table: &str) -> &'static [Claim] {
    match table {
        "modes-bounds" => BOUNDS,
        "modes-native" => NATIVE,
        "modes-groth16" => GROTH16,
        "modes-plonky2" => PLONKY2,
        "modes-merkle" => MERKLE,
        _ => &[],
    }
}
