//! `hashloom export`: a port that reads nothing but its output gives the known answers.

use hashloom_native::{Bls12_381, Bn254, Field, Goldilocks};
use hashloom_vectors::{Case, cases, elements};
use serde_json::Value;

use crate::hashloom;

fn rows<F: Field>(table: &Value) -> Vec<Vec<F>> {
    table.as_array().unwrap().iter().map(elements).collect()
}

fn multiply<F: Field>(matrix: &Value, x: &[F]) -> Vec<F> {
    rows(matrix).iter().map(|row| F::dot(row, x)).collect()
}

fn number(parameters: &Value, name: &str) -> usize {
    parameters[name].as_u64().unwrap() as usize
}

fn poseidon<F: Field>(it: &Value, mut x: Vec<F>, _: &[F]) -> Vec<F> {
    let half = number(it, "full_rounds") / 2;
    for (round, constants) in rows::<F>(&it["round_constants"]).iter().enumerate() {
        let is_full = round < half || round >= half + number(it, "partial_rounds");
        for (i, word) in x.iter_mut().enumerate() {
            let is_raised = is_full || i == number(it, "partial_word");
            *word =
                (*word + constants[i]).pow(if is_raised { number(it, "alpha") as u64 } else { 1 });
        }
        x = multiply(&it["matrix"], &x);
    }
    x
}

fn poseidon2<F: Field>(it: &Value, mut x: Vec<F>, _: &[F]) -> Vec<F> {
    let (alpha, diagonal) = (number(it, "alpha") as u64, elements::<F>(&it["diagonal"]));
    x = multiply(&it["external_matrix"], &x);
    for (round, constants) in rows::<F>(&it["external_constants"]).iter().enumerate() {
        if round == number(it, "full_rounds") / 2 {
            for constant in elements::<F>(&it["internal_constants"]) {
                x[0] = (x[0] + constant).pow(alpha);
                x = x.iter().zip(&diagonal).map(|(&word, &d)| word * d + F::sum(&x)).collect();
            }
        }
        x = x.iter().zip(constants).map(|(&word, &c)| (word + c).pow(alpha)).collect();
        x = multiply(&it["external_matrix"], &x);
    }
    x
}

fn mimc<F: Field>(it: &Value, x: Vec<F>, key: &[F]) -> Vec<F> {
    let round = |x: F, constant: F| (x + key[0] + constant).pow(number(it, "alpha") as u64);
    vec![elements(&it["round_constants"]).into_iter().fold(x[0], round) + key[0]]
}

fn check<F: Field>(name: &str, port: fn(&Value, Vec<F>, &[F]) -> Vec<F>) {
    let export = hashloom(&format!("export {name} --format json")).results().remove(0);
    assert_eq!(export["modulus"].as_str().unwrap().len(), 2 + 2 * F::BYTES);
    let own = export["known_answers"]["permute"].as_array().unwrap().iter().map(|it| Case {
        key: Some(elements(&it["key"])),
        input: elements(&it["input"]),
        output: elements(&it["output"]),
    });
    assert_eq!(own.len(), 3);
    for Case { key, input, output } in own.chain(cases(name, "permute").into_iter().take(2)) {
        assert_eq!(port(&export["parameters"], input, &key.unwrap_or_default()), output, "{name}");
    }
}

#[test]
fn a_port_from_an_export_gives_the_known_answers() {
    check::<Bn254>("poseidon-bn254-t3", poseidon);
    check::<Bls12_381>("poseidon-dusk-bls12-381-t5", poseidon);
    check::<Bn254>("poseidon2-bn254-t4", poseidon2);
    check::<Bn254>("poseidon2-gnark-bn254-t2", poseidon2);
    check::<Goldilocks>("poseidon2-plonky3-goldilocks-t12", poseidon2);
    check::<Bn254>("mimc-gnark-bn254-t1", mimc);
}

#[test]
fn every_design_exports_its_definition() {
    let mut designs = hashloom_native::internal::entries().map(|it| it.name).collect::<Vec<_>>();
    designs.dedup_by_key(|name| name.split('-').next());
    for name in designs {
        let export = hashloom(&format!("export {name}")).results().remove(0);
        let definition = export["parameters"]["definition"].as_str().unwrap();
        assert_eq!(definition.contains("Bar"), export["bar"].is_object(), "{name}");
    }
}
