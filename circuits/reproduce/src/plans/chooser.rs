//! Native time against proving time, which no document has for all the hashes.

use hashloom_catalogue::catalogue;
use hashloom_circuits::internal::bench::Size;
use hashloom_circuits::{Backend, Error};

use super::published;
use crate::plan::{Plan, Run, proving};
use crate::reading::Reading;

pub(super) const PLAN: Plan = Plan {
    name: "chooser",
    title: "Native time against proving time",
    source: ["hashloom", "no document has this table"],
    method: "Native time is the latency of one permutation on one thread. Proving time is that of \
        a chain of calls that fills 2^12 rows in the default layout, or the rows that its tables \
        need, divided by the calls. A call is one permutation, or one compression of Grøstl. \
        The proofs of Plonky2, Plonky3 and Dusk do not hide the witness, and the others do.",
    when_quick: "A chain fills 2^10 rows or its tables', and a time has 2 or 3 samples.",
    published: published!("chooser"),
    keys: 2,
    seconds: [110.0, 270.0],
    measure,
    ..Plan::TIMED
};

fn measure(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let backend = Backend::ALL.iter().copied().find(|backend| backend.name() == row[0]);
    let backend = backend.ok_or_else(|| Error::failed("the row names no backend"))?;
    let entry = catalogue::find(row[1])?;
    let security = Reading::of(entry.security.label().to_string());
    let native = Reading::of(entry.subject().time_natively()?.ns_per_call);
    if let Err(error) = backend.check_built() {
        return Ok(vec![security, Reading::absent(&error), native, Reading::absent(&error)]);
    }
    // Reinforced Concrete's table alone needs more rows.
    let is_filled = !run.quick && !entry.name.starts_with("reinforced-concrete");
    let size = is_filled.then_some(Size::Fill(12));
    let cost = run.prove((entry.name, entry.subject()), backend, None, size)?;
    Ok(vec![security, Reading::of(cost.count), native, proving(&cost)])
}
