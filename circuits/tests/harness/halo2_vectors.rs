//! Every known answer under the mock prover, and what each family costs.

use std::collections::BTreeMap;
use std::fmt::Write;

use halo2_proofs::pasta::{Fp, Fq};
use hashloom_circuits::backend::Settings;
use hashloom_circuits::halo2::{Cost, Halo2, Scalar};
use hashloom_circuits::statement::Statement;
use hashloom_gadgets::halo2::curves::{Bls12_381Scalar, Bn254Scalar};
use hashloom_native::instances::{self, AnyInstance};
use hashloom_native::{Field, Instance};
use hashloom_vectors::{Case, cases};
use rayon::prelude::*;

use crate::assert_doc_block;

/// Evaluates `$body` with the instance and its harness, unless the instance is over Goldilocks.
macro_rules! on_halo2 {
    ($entry:expr, $layout:expr, |$system:ident, $instance:ident| $body:expr) => {
        match $entry.instance {
            AnyInstance::Pallas($instance) => on_halo2!(Fp, $layout, $system, $body),
            AnyInstance::Vesta($instance) => on_halo2!(Fq, $layout, $system, $body),
            AnyInstance::Bn254($instance) => on_halo2!(Bn254Scalar, $layout, $system, $body),
            AnyInstance::Bls12_381($instance) => {
                on_halo2!(Bls12_381Scalar, $layout, $system, $body)
            }
            _ => None,
        }
    };
    ($field:ty, $layout:expr, $system:ident, $body:expr) => {{
        let $system = system::<$field>($layout);
        Some($body)
    }};
}

fn system<F: Scalar>(layout: &'static str) -> Halo2<F> {
    Halo2::new(layout, &Settings::default()).unwrap()
}

type Mock<'a, F> = &'a dyn Fn(&Statement, &[Vec<F>], &[F]) -> bool;

fn check_vectors<F: Field>(instance: &Instance<F>, operations: &[&str], mock: Mock<'_, F>) {
    for &operation in operations {
        // Cases of one length share a circuit.
        let mut groups = BTreeMap::<usize, (Vec<Vec<F>>, Vec<F>)>::new();
        for Case { key, input, output } in cases::<F>(instance.name(), operation) {
            let key = key.filter(|_| operation != "compress").unwrap_or_default();
            let (inputs, outputs) = groups.entry(input.len()).or_default();
            inputs.push([input, key].concat());
            outputs.extend(output);
        }
        for (length, (inputs, mut outputs)) in groups {
            let statement = match operation {
                "permute" => Statement::KeyedPermutation,
                "compress" => Statement::Compressions(1),
                _ => Statement::KeyedHash(length),
            };
            assert!(mock(&statement, &inputs, &outputs), "{instance:?}: {statement:?}");
            if operation == "permute" {
                outputs[0] += F::ONE;
                assert!(
                    !mock(&statement, &inputs, &outputs),
                    "{instance:?}: a wrong output passes"
                );
            }
        }
    }
}

#[test]
fn every_known_answer_holds_in_every_layout() {
    let all = ["permute", "compress", "hash"];
    let layouts = [("narrow", &all[..2]), ("balanced", &all[..]), ("wide", &all[..2])];
    let tasks: Vec<_> =
        instances::all().flat_map(|entry| layouts.map(|layout| (entry, layout))).collect();
    tasks.par_iter().for_each(|(entry, (layout, operations))| {
        on_halo2!(entry, layout, |system, instance| {
            check_vectors(instance, operations, &|statement, inputs, public| {
                system.mock(instance, statement, inputs, public).unwrap()
            })
        });
        #[cfg(feature = "halo2-kzg")]
        if let AnyInstance::Bn254(instance) = entry.instance {
            use halo2_axiom::halo2curves::bn256::Fr;
            let system =
                hashloom_circuits::halo2_kzg::Halo2::<Fr>::new(layout, &Settings::default())
                    .unwrap();
            check_vectors(instance, operations, &|statement, inputs, public| {
                system.mock(instance, statement, inputs, public).unwrap()
            });
        }
    });
}

#[test]
fn skyscrapers_known_answers_hold_with_the_16_bit_table() {
    for (name, layout) in
        [("skyscraper2-bn254-t2", "narrow-16"), ("skyscraper1-pallas-t6", "wide-16")]
    {
        let entry = instances::all().find(|entry| entry.name == name).unwrap();
        on_halo2!(entry, layout, |system, instance| {
            check_vectors(instance, &["permute"], &|statement, inputs, public| {
                system.mock(instance, statement, inputs, public).unwrap()
            })
        });
    }
}

fn cost(name: &str, layout: &'static str) -> Cost {
    let entry = instances::all().find(|entry| entry.name == name).unwrap();
    on_halo2!(entry, layout, |system, instance| system.cost(instance).unwrap()).unwrap()
}

#[test]
fn the_chips_beat_the_skyscraper_papers_counts() {
    for name in ["skyscraper1-bls12-381-t2", "skyscraper2-pallas-t2"] {
        assert!(cost(name, "narrow").first.advice_rows <= 138);
        assert!(cost(name, "narrow-16").first.advice_rows <= 74);
    }
    for layout in ["narrow", "balanced", "wide"] {
        assert!(cost("reinforced-concrete-bn254-t3", layout).lookups < 267);
    }
}

/// The table in the docs is the pin.
#[test]
fn rows_columns_degree_and_lookups_are_those_in_the_docs() {
    let mut table = String::from(
        "| Instance | Narrow | Balanced | Wide | Constraints | Lookups | Degree | k for one call |\n|---|---|---|---|---|---|---|---|\n",
    );
    let mut add = |name: &str, suffix: &str, layouts: [&'static str; 3]| {
        let costs = layouts.map(|layout| cost(name, layout));
        let each = |count: &dyn Fn(&Cost) -> usize| match costs.each_ref().map(count) {
            [a, b, c] if a == b && b == c => a.to_string(),
            [a, b, c] => format!("{a} / {b} / {c}"),
        };
        let [narrow, balanced, wide] =
            costs.each_ref().map(|cost| format!("{} × {}", cost.rows, cost.shape.advice));
        let (constraints, lookups) = (each(&|cost| cost.constraints), each(&|cost| cost.lookups));
        let (degree, k) = (each(&|cost| cost.shape.degree), each(&|cost| cost.first.k() as usize));
        writeln!(table, "| `{name}`{suffix} | {narrow} | {balanced} | {wide} | {constraints} | {lookups} | {degree} | {k} |").unwrap();
    };
    add("skyscraper2-bn254-t2", ", 16-bit table", ["narrow-16", "balanced-16", "wide-16"]);
    for name in [
        "skyscraper2-bn254-t2",
        "skyscraper2-bn254-t4",
        "skyscraper2-bn254-t6",
        "skyscraper1-bn254-t2",
        "reinforced-concrete-bn254-t3",
        "poseidon-pallas-t3",
        "poseidon-bn254-t3",
        "poseidon-bn254-t17",
        "poseidon2-bn254-t3",
        "poseidon2-bn254-t4",
        "rescue-prime-bn254-t3",
        "griffin-bn254-t3",
        "anemoi-bn254-t2",
        "arion-bn254-t3",
        "neptune-bls12-381-t4",
        "gmimc-bls12-381-t3",
        "mimc7-bn254-t1",
        "mimc-feistel-bn254-t2",
    ] {
        add(name, "", ["narrow", "balanced", "wide"]);
    }
    assert_doc_block("docs/halo2.md", "costs", &table);
}
