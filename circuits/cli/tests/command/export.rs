//! `hashloom export`: a port that reads nothing but its output gives the known answers.

use hashloom_native::{Bls12_381, Bn254, Field, Goldilocks, P127, Root};
use hashloom_vectors::{Case, Keystream, case, cases, compressions, elements, keystreams};
use serde_json::Value;

use crate::hashloom;

/// From the parameters, a state and a key to the next state.
type Port<F> = fn(&Value, Vec<F>, &[F]) -> Vec<F>;

fn export(arguments: &str) -> Value {
    hashloom(&format!("export {arguments}")).results().remove(0)
}

fn rows<F: Field>(table: &Value) -> Vec<Vec<F>> {
    table.as_array().unwrap().iter().map(elements).collect()
}

fn multiply<F: Field>(matrix: &Value, x: &[F]) -> Vec<F> {
    rows(matrix).iter().map(|row| F::dot(row, x)).collect()
}

/// The sum, as long as `x`. A shorter `y` ends in zeros.
fn add<F: Field>(x: &[F], y: &[F]) -> Vec<F> {
    x.iter().enumerate().map(|(i, &word)| word + y.get(i).copied().unwrap_or(F::ZERO)).collect()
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

fn hades<F: Field>(it: &Value, x: Vec<F>, key: &[F]) -> Vec<F> {
    let (half, mut x, mut k) = (number(it, "full_rounds") / 2, add(&x, key), key.to_vec());
    for (round, constants) in rows::<F>(&it["round_constants"]).iter().enumerate() {
        match key {
            [] => x = add(&x, constants),
            _ => k = add(&multiply(&it["matrix"], &k), constants),
        }
        let is_partial = (half..half + number(it, "partial_rounds")).contains(&round);
        let raised = if is_partial { 1 } else { x.len() };
        x[..raised].iter_mut().for_each(|word| *word = word.pow(number(it, "alpha") as u64));
        x = add(&multiply(&it["matrix"], &x), &k);
    }
    x
}

fn rescue<F: Field>(it: &Value, mut x: Vec<F>, key: &[F]) -> Vec<F> {
    let (alpha, mut k) = (number(it, "alpha") as u64, key.to_vec());
    for (row, constants) in rows::<F>(&it["round_constants"]).iter().enumerate() {
        let step = |mut words: Vec<F>| {
            match row {
                0 => return words,
                _ if row % 2 == 1 => F::roots(&mut words, &Root::new(alpha).unwrap()),
                _ => words.iter_mut().for_each(|word| *word = word.pow(alpha)),
            }
            multiply(&it["matrix"], &words)
        };
        k = if key.is_empty() { constants.clone() } else { add(&step(k), constants) };
        x = add(&step(x), &k);
    }
    x
}

fn hydra<F: Field>(it: &Value, input: &[F], key: &[F]) -> Vec<F> {
    let (a, b) = (|x: &[F]| x[0] - x[1] + x[2] - x[3], |x: &[F]| x[0] + x[1] - x[2] - x[3]);
    let mix = |matrix: &str, x: &[F], by: F| multiply(&it[matrix], &add(x, &[by; 8]));
    let (mut x, mut z) = (multiply(&it["m_e"], &add(input, key)), vec![F::ZERO; 4]);
    let body = rows::<F>(&it["body_constants"]);
    for (round, constants) in body.iter().enumerate() {
        if round > 0 {
            z = add(&z, &x);
        }
        let mixed = if (2..body.len() - 4).contains(&round) {
            mix("m_i", &x, (a(&x).square() + b(&x)).square())
        } else {
            let raised = x.iter().map(|word| word.pow(number(it, "alpha") as u64));
            multiply(&it["m_e"], &Vec::from_iter(raised))
        };
        x = add(&mixed, constants);
    }
    let round_key = [key.to_vec(), multiply(&it["m_e"], key)].concat();
    let head_round = |u: Vec<F>, constants: &Vec<F>| {
        let g = F::sum(&u[..4]) - F::sum(&u[4..]);
        add(&add(&mix("m_j", &u, g.square()), constants), &round_key)
    };
    let (head, mut state) = (rows(&it["head_constants"]), [add(&x, key), z].concat());
    let mut keystream = Vec::new();
    for constants in rows::<F>(&it["rolling_constants"]) {
        keystream.extend(add(&head.iter().fold(state.clone(), head_round), &state));
        let (y, z) = state.split_at(4);
        state = add(&[mix("m_i", y, a(y) * b(z)), mix("m_i", z, a(z) * b(y))].concat(), &constants);
    }
    keystream
}

/// The cases of an operation that the export itself gives, of which there are three.
fn own_cases<F: Field>(export: &Value, operation: &str) -> Vec<Case<F>> {
    let cases = export["known_answers"][operation].as_array().unwrap();
    assert_eq!(cases.len(), 3);
    cases.iter().map(case).collect()
}

fn check<F: Field>(name: &str, port: Port<F>) {
    let export = export(&format!("{name} --format json"));
    assert_eq!(export["modulus"].as_str().unwrap().len(), 2 + 2 * F::BYTES);
    let own = own_cases(&export, "permute").into_iter();
    for Case { key, input, output } in own.chain(cases(name, "permute").into_iter().take(2)) {
        assert_eq!(port(&export["parameters"], input, &key.unwrap_or_default()), output, "{name}");
    }
}

#[test]
fn a_port_from_an_export_gives_the_known_answers() {
    check::<Bn254>("poseidon-bn254-t3", poseidon);
    check::<Bls12_381>("poseidon-dusk-bls12-381-t5", poseidon);
    check::<Bls12_381>("poseidon-midnight-bls12-381-t3", poseidon);
    check::<Bn254>("poseidon2-bn254-t4", poseidon2);
    check::<Bn254>("poseidon2-gnark-bn254-t2", poseidon2);
    check::<Goldilocks>("poseidon2-plonky3-goldilocks-t12", poseidon2);
    check::<Bn254>("mimc-gnark-bn254-t1", mimc);
}

/// Checks a compression function that is given by its matrices.
fn check_matrices<F: Field>(arguments: &str, port: Port<F>, known: Vec<Case<F>>) {
    let export = export(arguments);
    let (matrices, width) = (&export["compression"]["matrices"], number(&export, "width"));
    for Case { input, output, .. } in own_cases(&export, "compress").into_iter().chain(known) {
        let mut state = multiply(&matrices["expansion"], &input);
        let key = state.split_off(width);
        let reduced = multiply(&matrices["reduction"], &port(&export["parameters"], state, &key));
        let fed_forward = multiply(&matrices["feed_forward"], &input);
        assert_eq!(add(&reduced, &fed_forward), output, "{arguments}");
    }
}

#[test]
fn a_port_of_a_compression_with_matrices_gives_the_known_answers() {
    fn check_family<F: Field>(family: &str, port: Port<F>) {
        for (mode, arity) in [("lc-p", 2), ("pgv", 2), ("pgv", 4), ("sponge", 4)] {
            let arguments = format!("{family} --mode {mode} --arity {arity}");
            check_matrices(&arguments, port, compressions(family, mode, arity));
        }
    }
    check_family::<Bls12_381>("hades-modes-bls12-381", hades);
    check_family::<Goldilocks>("rescue-modes-goldilocks", rescue);
    let gnark = "poseidon2-gnark-bn254-t2";
    check_matrices::<Bn254>(gnark, poseidon2, cases(gnark, "compress"));
}

#[test]
fn a_port_of_hydra_gives_the_known_keystreams() {
    fn check_cipher<F: Field>(name: &str) {
        let export = export(name);
        let known = keystreams(name).into_iter().map(|Keystream { key, nonce, iv, output }| Case {
            key: Some(key),
            input: [&[nonce], &iv[..]].concat(),
            output,
        });
        for it in own_cases::<F>(&export, "keystream").into_iter().chain(known.take(3)) {
            let keystream = hydra(&export["parameters"], &it.input, &it.key.unwrap());
            assert_eq!(keystream[..it.output.len()], it.output, "{name}");
        }
    }
    check_cipher::<Bn254>("hydra-bn254-t4");
    check_cipher::<P127>("hydra-p127-t4-appc");
}

#[test]
fn a_hash_is_defined_in_words_and_has_an_answer_for_each_short_length() {
    let noir = export("poseidon2-bn254-t4");
    assert_eq!(
        noir["hash"],
        "The message has n words, and a block has 3. Zeros fill the last block, and the empty \
         message is one block. The state starts as zeros, except that word 3 is n*2^64. Each block \
         is added to words 0 to 2, and then P is applied, under the key if it has one. The digest \
         is word 0."
    );
    let answers = noir["known_answers"]["hash"].as_array().unwrap();
    assert!(answers.iter().map(|it| it["input"].as_array().unwrap().len()).eq(0..=9));
}

#[test]
fn every_design_exports_its_definition() {
    let mut designs = hashloom_native::internal::entries().map(|it| it.name).collect::<Vec<_>>();
    designs.dedup_by_key(|name| name.split('-').next());
    for name in designs {
        let export = export(name);
        assert_eq!(export["hash"].is_string(), export["convention"].is_string(), "{name}");
        let definition = export["parameters"]["definition"].as_str().unwrap();
        assert_eq!(definition.contains("Bar"), export["bar"].is_object(), "{name}");
    }
}
