//! Reads the gates that a `Composer` holds. Its `Debug` form is the only view of them that Dusk
//! gives, and our pin on its version keeps that form fixed.

use dusk_plonk::prelude::Composer;
use hashloom_native::{Bls12_381, Field};

use crate::arithmetic::{Row, Table};

/// Wires that name one witness are tied by the copy constraints, so a witness is a variable.
pub(super) fn read(composer: &Composer) -> Option<Table<Bls12_381>> {
    let text = format!("{composer:?}");
    let gates = between(&text, "constraints: [", "]")?.split("Gate {").skip(1);
    let rows: Vec<_> = gates.map(row).collect::<Option<_>>()?;
    let witnesses = between(&text, "witnesses: [", "]")?.split(", ").map(|it| it.parse().ok());
    let values = [Some(Bls12_381::ONE)].into_iter().chain(witnesses).collect::<Option<_>>()?;
    (rows.len() == composer.constraints()).then_some(Table { rows, values })
}

/// (−q_m·a)·b = q_l·a + q_r·b + q_o·c + q_f·d + q_c, if only the arithmetic gate is switched on.
fn row(gate: &str) -> Option<Row<Bls12_381>> {
    let q = |name| between(gate, &format!(" q_{name}: "), ",")?.parse::<Bls12_381>().ok();
    let wire = |name| {
        let index = between(gate, &format!(" {name}: Witness {{ index: "), " ")?;
        index.parse::<usize>().ok().map(|index| index + 1)
    };
    let others = ["range", "logic", "fixed_group_add", "variable_group_add"];
    if q("arith")? != Bls12_381::ONE || others.iter().any(|name| q(name) != Some(Bls12_381::ZERO)) {
        return None;
    }
    let (a, b, c, d) = (wire("a")?, wire("b")?, wire("c")?, wire("d")?);
    let rest = vec![(q("l")?, a), (q("r")?, b), (q("o")?, c), (q("f")?, d), (q("c")?, 0)];
    Some(Row([vec![(-q("m")?, a)], vec![(Bls12_381::ONE, b)], rest]))
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}
