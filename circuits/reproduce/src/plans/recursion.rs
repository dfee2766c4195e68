//! What each hash costs a recursive verifier, which the thesis leaves to future work.

use hashloom_circuits::Backend;

use super::published;
use super::sources::THESIS;
use crate::plan::Plan;

pub(super) const PLAN: Plan = Plan {
    name: "thesis-recursion",
    title: "A proof that verifies a proof, on each hash",
    source: [THESIS, "section 7.2, which proposes this and has no table"],
    method: "The hash is Plonky2's own, for its Merkle trees, transcript and public inputs, in our \
        custom gates and the standard configuration. That has 100 conjectured bits of security, and \
        does not hide the witness. An inner circuit of 2^12 rows is a chain of the hash. The figures \
        are those of the outer circuit, which verifies a proof of it.",
    when_quick: "The inner circuit has 2^6 rows, and each time has 2 samples and not 5.",
    published: published!("thesis-recursion"),
    needs: Some(Backend::Plonky2),
    passes: [2, 5],
    seconds: [70.0, 260.0],
    #[cfg(feature = "plonky2")]
    measure: crate::recursion::measure,
    #[cfg(not(feature = "plonky2"))]
    measure: |_, _| {
        let why = "Build hashloom-reproduce with its feature plonky2.";
        Ok(vec![crate::reading::Reading::absent(why); 5])
    },
    ..Plan::USUAL
};
