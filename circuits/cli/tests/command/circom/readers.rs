//! Damaged files. `HASHLOOM_FUZZ_ROUNDS` sets the number of seeded changes to each.

use std::collections::BTreeMap;
use std::{env, panic};

use hashloom_circuits::internal::circom::{
    Circuit, MAX_CONSTRAINTS, MAX_WIRES, R1cs, Signals, write_wtns,
};
use hashloom_circuits::{Error, NotProved, Verdict};
use hashloom_native::{Bn254, Field, Goldilocks};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{KINDS, files};

fn verdict<F: Field>([r1cs, wtns, sym]: &[Vec<u8>; 3]) -> Result<Verdict, Error> {
    let r1cs = R1cs::new(r1cs)?;
    let signals = Signals::new(&r1cs, Some(sym))?;
    Ok(Circuit::<F>::new(&signals, wtns)?.verdict(None, None, &|| false))
}

/// Where the data of the section of this type starts.
fn section(file: &[u8], kind: u8) -> usize {
    let mut at = 12;
    while file[at] != kind {
        at += 12 + usize::from(u16::from_le_bytes([file[at + 4], file[at + 5]]));
    }
    at + 12
}

#[test]
fn each_kind_of_damage_is_named() {
    let prime = Bn254::MODULUS.map(u64::to_le_bytes).concat();
    let count = |count: usize| (count as u32).to_le_bytes().to_vec();
    for (file, kind, offset, bytes, cause) in [
        (0, 1, 36, count(MAX_WIRES + 1), "wires, and the limit is"),
        (0, 1, 60, count(MAX_CONSTRAINTS + 1), "constraints, and the limit is"),
        (0, 1, 60, count(1), "damaged"),
        (0, 1, 40, count(5), "damaged"),
        (0, 2, 4, count(5), "damaged"),
        (0, 2, 8, prime.clone(), "damaged"),
        (0, 3, 8, count(2), "damaged"),
        (1, 2, 0, count(2), "the constant 1"),
        (1, 2, 32, prime, "not below the prime, in wire 1"),
    ] {
        let mut contents = files("one-hot");
        let start = section(&contents[file], kind) + offset;
        contents[file][start..][..bytes.len()].copy_from_slice(&bytes);
        let error = verdict::<Bn254>(&contents).unwrap_err().to_string();
        assert!(error.contains(cause), "section {kind} at {offset}: {error}");
    }

    let mut contents = files("one-hot");
    contents[0][8] += 1;
    contents[0].extend([4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert!(verdict::<Bn254>(&contents).unwrap_err().to_string().contains("custom gates"));
}

#[test]
fn a_false_witness_gets_no_certificate() {
    let mut contents = files("one-hot");
    contents[1] = write_wtns(&[1u32, 1, 1, 0, 1].map(Bn254::from));
    let verdict = verdict::<Bn254>(&contents).unwrap();
    assert!(matches!(verdict, Verdict::NotProved(NotProved::Unsatisfied(_))), "{verdict}");
}

#[test]
fn a_witness_is_written_as_circom_writes_it() {
    assert_eq!(write_wtns(&[1u32, 0, 1, 0, 1].map(Bn254::from)), files("one-hot")[1]);
    assert_eq!(
        write_wtns(&[1u32, 0, 1, 0, 1].map(Goldilocks::from)),
        files("one-hot-goldilocks")[1]
    );
}

#[test]
fn no_text_shows_a_value_of_a_counterexample() {
    const SECRET: u32 = 0x1bad_cafe;
    let mut contents = files("unused");
    contents[1] = write_wtns(&[1, SECRET, SECRET, 1].map(Bn254::from));
    let verdict = verdict::<Bn254>(&contents).unwrap();
    let text = format!("{verdict} {verdict:?}").to_lowercase();
    assert!(
        !text.contains(&SECRET.to_string()) && !text.contains(&format!("{SECRET:x}")),
        "{text}"
    );

    let Verdict::Refuted(found) = verdict else { panic!("{verdict}") };
    assert_eq!(found.inputs(), Some(vec![("main.a", Bn254::from(SECRET))]));
    assert_eq!(found.inputs::<Goldilocks>(), None);
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut StdRng) {
    let Some(last) = bytes.len().checked_sub(1) else { return };
    let [place, other] = [(); 2].map(|()| rng.random_range(0..=last));
    let run = place..bytes.len().min(place + (1 << rng.random_range(0..6)));
    match rng.random_range(0..10) {
        0 | 1 => bytes[place] ^= 1 << rng.random_range(0..8),
        2 => bytes[place] = rng.random(),
        // Counts, wires and the low ends of elements lie at multiples of four.
        3 | 4 => bytes[place & !3] = rng.random_range(0..6),
        5 => bytes[run].fill(0),
        6 => bytes[run].fill(0xff),
        7 => drop(bytes.drain(run)),
        8 => drop(bytes.splice(other..other, bytes[run].to_vec())),
        _ => bytes.truncate(place),
    }
}

#[test]
fn no_change_to_a_file_causes_a_panic() {
    let rounds = env::var("HASHLOOM_FUZZ_ROUNDS").map_or(500, |it| it.parse().unwrap());
    let mut counts = BTreeMap::new();
    for name in ["one-hot", "one-hot-goldilocks", "quotient", "unused"] {
        let intact = files(name);
        let read =
            if name.ends_with("goldilocks") { verdict::<Goldilocks> } else { verdict::<Bn254> };
        for (file, seed) in (0..3).flat_map(|file| (0..rounds).map(move |seed| (file, seed))) {
            let (mut contents, mut rng) = (intact.clone(), StdRng::seed_from_u64(seed));
            (0..=seed % 3).for_each(|_| mutate(&mut contents[file], &mut rng));
            let outcome = panic::catch_unwind(|| read(&contents))
                .unwrap_or_else(|_| panic!("{name}.{} with the seed {seed}", KINDS[file]));
            let text = outcome.as_ref().map_or_else(Error::to_string, Verdict::to_string);
            assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{text:?}");
            // The flaws are in the constraints, so no other file can mend them.
            let is_certified = outcome.as_ref().is_ok_and(Verdict::is_certified);
            assert!(!is_certified || file == 0 || name.starts_with("one-hot"), "{name}, {seed}");
            *counts.entry((KINDS[file], outcome.is_ok())).or_insert(0) += 1;
        }
    }
    println!("files by their kind and whether they got a verdict: {counts:?}");
    assert_eq!(counts.len(), 6, "some of each kind must be refused, and some not");
}
