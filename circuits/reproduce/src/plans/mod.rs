//! The plans, document by document. Their published figures are in the folder `published`.

mod bounds;
mod chooser;
mod groestl;
mod hydra;
mod hydra_algebra;
mod hydra_parties;
mod modes;
mod openings;
mod paper_circuit;
mod recursion;
mod skyscraper_attack;
mod skyscraper_circuits;
mod skyscraper_figures;
mod skyscraper_formulas;
mod skyscraper_speed;
mod sources;
mod thesis;
mod toy_bars;
mod unscaled;

use hashloom_circuits::Error;
use wildmatch::WildMatch;

use self::sources::SKYSCRAPER;
use super::Plan;

macro_rules! published {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/published/", $name, ".csv"))
    };
}
use published;

/// In the order of the report. As statics, the plans would have the unit tests compile every prover.
pub(super) fn all() -> impl Iterator<Item = &'static Plan> {
    let [table_3, table_6, table_7] = &skyscraper_formulas::PLANS;
    let [table_4, tables_8_to_10 @ ..] = &skyscraper_speed::PLANS;
    [&chooser::PLAN, table_3, table_4, table_6, table_7]
        .into_iter()
        .chain(tables_8_to_10)
        .chain(&skyscraper_circuits::PLANS)
        .chain([&skyscraper_attack::PLAN])
        .chain(&skyscraper_figures::PLANS)
        .chain(&thesis::PLANS)
        .chain([&recursion::PLAN, &bounds::PLAN])
        .chain(&modes::PLANS)
        .chain([&groestl::PLAN])
        .chain(&hydra::PLANS)
        .chain(&hydra_algebra::PLANS)
        .chain(&hydra_parties::PLANS)
}

/// The plans that the names or globs match, or all of them if there are none.
pub fn select(patterns: &[String]) -> Result<Vec<&'static Plan>, Error> {
    let globs: Vec<_> = patterns.iter().map(|it| WildMatch::new(&it.to_lowercase())).collect();
    if let Some(glob) = globs.iter().find(|glob| !all().any(|plan| glob.matches(plan.name))) {
        let shown: String = glob.to_string().chars().take(64).collect();
        let names: Vec<_> = all().map(|plan| plan.name).collect();
        return Err(Error::BadInput(format!(
            "no table matches {shown:?}; the tables are {}",
            names.join(", ")
        )));
    }
    let is_meant = |plan: &&Plan| globs.is_empty() || globs.iter().any(|it| it.matches(plan.name));
    Ok(all().filter(is_meant).collect())
}
