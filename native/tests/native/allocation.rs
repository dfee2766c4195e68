//! Once an instance has its constants, no call allocates.

use std::hint::black_box;

use hashloom_native::internal::entries;
use hashloom_native::{Convention, Field, Instance, with_instance};

fn check<F: Field>(instance: &Instance<F>) {
    let instance = &instance.with_published_convention().allowing_invertible_compression();
    let (mut state, key) = (vec![F::ONE; instance.width()], vec![F::ONE; instance.key_words()]);
    let nodes = instance.compression(2).ok().map(|rule| vec![F::ONE; 2 * rule.node_words()]);
    let message = instance.convention().map(|convention| match convention {
        Convention::Circomlib | Convention::Filecoin => vec![F::ONE; instance.width() - 1],
        _ => vec![F::ONE; 2 * instance.width() + 1],
    });
    let counted = allocation_counter::measure(|| {
        instance.permute(&mut state).unwrap();
        instance.permute_keyed(&mut state, &key).unwrap();
        black_box(nodes.as_ref().map(|nodes| instance.compress(nodes).unwrap()));
        black_box(message.as_ref().map(|message| instance.hash(message).unwrap()));
    });
    assert_eq!(counted.count_total, 0, "{} allocates", instance.name());
}

#[test]
fn single_calls_allocate_nothing() {
    let control = allocation_counter::measure(|| drop(black_box(Box::new(1))));
    assert_eq!(control.count_total, 1, "the counter is not at work");
    for entry in entries() {
        with_instance!(entry.instance, instance => check(instance));
    }
}
