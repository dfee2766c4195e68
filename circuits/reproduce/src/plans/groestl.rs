//! The table of the Grøstl specification.

use std::hint::black_box;

use hashloom_catalogue::catalogue;
use hashloom_catalogue::timing::nanoseconds;
use hashloom_circuits::Error;
use hashloom_native::Kernel;
use hashloom_native::internal::Extensions;

use super::published;
use crate::plan::{Plan, Run};
use crate::reading::Reading;

pub(super) const PLAN: Plan = Plan {
    name: "groestl-1",
    title: "Speed of Grøstl with AES-NI",
    source: ["Grøstl, a SHA-3 candidate, version 2.0.1, 2011", "Table 1"],
    method: "The time for each block of a long message, on our kernel for AES-NI and registers \
        of 128 bits, as in the document. The length of a cycle is timed on a chain of \
        additions and rotations. The document has an Intel Core i7 M620.",
    published: published!("groestl-1"),
    reordered: "The document times assembly on a processor of 2010.",
    seconds: [6.0, 10.0],
    measure,
    ..Plan::TIMED
};

fn measure(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let hash = catalogue::find(row[0])?.subject();
    let cycles = || -> Result<_, Error> {
        Ok(hash.time_natively()?.ns_per_call_batch / hash.width() as f64 / cycle_nanoseconds()?)
    };
    Extensions { aes: true, ..Extensions::NONE }.allow();
    let with_aes = Extensions::active().aes.then(cycles);
    Kernel::choose_automatically();
    Ok(vec![match with_aes {
        Some(time) if Extensions::active().vaes => {
            Reading::of(time?).best(cycles()?, "wider registers")
        }
        Some(time) => Reading::of(time?),
        None => Reading::absent("This processor has no AES-NI."),
    }])
}

/// Each step of the chain is two instructions of one cycle, and waits for the step before.
fn cycle_nanoseconds() -> Result<f64, Error> {
    const STEPS: u32 = 1 << 14;
    let chain = || {
        let [start, addend] = black_box([1u64, 3]);
        black_box((0..STEPS).fold(start, |word, _| word.wrapping_add(addend).rotate_left(7)));
        Ok::<_, Error>(())
    };
    Ok(nanoseconds(chain)? / f64::from(2 * STEPS))
}
