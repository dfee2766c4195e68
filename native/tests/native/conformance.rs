//! Every known answer, on every instance.

use hashloom_native::{Field, Instance, instances, with_instance};
use hashloom_vectors::{Case, cases};

fn check<F: Field>(instance: &Instance<F>) {
    let name = instance.name();
    let permutations = cases::<F>(name, "permute");
    assert!(!permutations.is_empty(), "{name} has no known answers");
    for Case { key, mut input, output } in permutations {
        let key = key.unwrap_or_default();
        let mut described = [&input[..], &key].concat();
        instance.permute_by_description(&mut described);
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
}

#[test]
fn every_instance_gives_its_known_answers() {
    for entry in instances::all() {
        with_instance!(entry.instance, instance => check(instance));
    }
}
