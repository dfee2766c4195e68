//! Every known answer, on every instance and every kernel.

use std::collections::BTreeSet;

use hashloom_native::internal::{entries, native_entries};
use hashloom_native::primitives::Griffin;
use hashloom_native::{Convention, Field, Instance, internal, with_instance, with_native_instance};
use hashloom_vectors::{Case, cases};

use crate::kernels::{BATCH_SIZES, on_each_kernel};

fn check<F: Field>(instance: &Instance<F>) {
    let instance = &instance.with_published_convention().allowing_invertible_compression();
    let name = instance.name();
    let permutations = cases::<F>(name, "permute");
    assert!(!permutations.is_empty(), "{name} has no known answers");
    for Case { key, mut input, output } in permutations {
        let key = key.unwrap_or_default();
        let mut described = [&input[..], &key].concat();
        internal::permute_by_description(instance, &mut described);
        assert_eq!(described[..input.len()], output, "{name}: description");
        instance.permute_keyed(&mut input, &key).unwrap();
        assert_eq!(input, output, "{name}: permute");
    }
    for Case { input, output, .. } in cases::<F>(name, "compress") {
        assert_eq!(*instance.compress(&input).unwrap(), output, "{name}: compress");
    }
    for Case { key, input, output } in cases::<F>(name, "hash") {
        let digest = instance.hash_keyed(&input, &key.unwrap_or_default()).unwrap();
        assert_eq!(*digest, output, "{name}: hash of {} words", input.len());
    }
    check_variants(instance);
}

/// The known answers that only some families have.
fn check_variants<F: Field>(instance: &Instance<F>) {
    let name = instance.name();
    for Case { input, output, .. } in cases::<F>(name, "hash_reference") {
        let reference = instance.with_convention(Convention::AnemoiReference).unwrap();
        assert_eq!(*reference.hash(&input).unwrap(), output, "{name}: the reference's hash");
    }
    for Case { mut input, output, .. } in cases::<F>(name, "permute_12_rounds") {
        let older = Instance::new(name, Griffin::new(3, 12).unwrap()).unwrap();
        older.permute(&mut input).unwrap();
        assert_eq!(input, output, "{name}: 12 rounds");
    }
    for Case { key, input, output } in cases::<F>(name, "squeeze") {
        let mut squeezed = vec![F::ZERO; output.len()];
        instance.hash_into(&input, &key.unwrap_or_default(), &mut squeezed).unwrap();
        assert_eq!(squeezed, output, "{name}: squeeze");
    }
}

/// The inputs and the outputs of batches that cycle through the cases under the zero key. The last
/// holds every case in a full group of lanes.
fn batches<F: Field>(name: &str, operation: &str) -> Vec<(Vec<F>, Vec<F>)> {
    let mut cases = cases::<F>(name, operation);
    cases.retain(|case| case.key.iter().flatten().all(|&word| word == F::ZERO));
    let batch = |size: usize| {
        let cases = || cases.iter().cycle().skip(size).take(size);
        let inputs = cases().flat_map(|case| case.input.clone()).collect();
        (inputs, cases().flat_map(|case| case.output.clone()).collect())
    };
    BATCH_SIZES.into_iter().chain([cases.len().next_multiple_of(8)]).map(batch).collect()
}

fn check_batches<F: Field>(instance: &Instance<F>) {
    let instance = &instance.allowing_invertible_compression();
    let name = instance.name();
    for (mut states, expected) in batches::<F>(name, "permute") {
        instance.permute_batch(&mut states).unwrap();
        assert_eq!(states, expected, "{name}: permute_batch");
    }
    for (nodes, expected) in batches::<F>(name, "compress") {
        if !nodes.is_empty() {
            let mut parents = vec![F::ZERO; expected.len()];
            instance.compress_batch(2, &nodes, &mut parents).unwrap();
            assert_eq!(parents, expected, "{name}: compress_batch");
        }
    }
}

#[test]
fn every_instance_gives_its_known_answers() {
    on_each_kernel(|| {
        for entry in entries() {
            with_instance!(entry.instance, instance => check(instance));
        }
        for entry in native_entries() {
            with_native_instance!(entry.instance, instance => check(instance));
        }
    });
}

#[test]
fn batches_give_the_known_answers() {
    on_each_kernel(|| {
        for entry in entries() {
            with_instance!(entry.instance, instance => check_batches(instance));
        }
        for entry in native_entries() {
            with_native_instance!(entry.instance, instance => check_batches(instance));
        }
    });
}

#[test]
fn every_file_has_one_instance_and_no_case_is_left_unread() {
    const READ: [&str; 6] =
        ["permute", "compress", "hash", "hash_reference", "permute_12_rounds", "squeeze"];
    let all = || entries().map(|it| it.name).chain(native_entries().map(|it| it.name));
    let names: BTreeSet<_> = all().map(str::to_owned).collect();
    assert_eq!(names.len(), all().count(), "two instances share a name");
    assert_eq!(names, hashloom_vectors::names());
    for name in names {
        for (key, value) in hashloom_vectors::file(&name).as_object().unwrap() {
            assert!(!value.is_array() || READ.contains(&key.as_str()), "{name}: {key} is not run");
        }
    }
}

#[test]
fn no_instance_claims_more_provenance_than_its_file() {
    use hashloom_native::internal::Provenance;

    for entry in entries() {
        let claimed = match entry.provenance {
            Provenance::Authors | Provenance::RoundFunctionOnly => "authors",
            Provenance::Deployment => "deployment",
            Provenance::ModelOnly => "model-only",
            Provenance::Unchecked => "nothing, which no named instance may rest on",
        };
        assert_eq!(hashloom_vectors::file(entry.name)["provenance"], claimed, "{}", entry.name);
    }
}
