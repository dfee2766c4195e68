//! The small functions that modes need between permutations.

use hashloom_native::Field;

use super::linear::LinearCombination;
use super::system::System;

/// (a, b, c) ↦ a·b + c.
pub(crate) fn mul_add<F: Field>() -> System<F> {
    let mut system = System::with_inputs(3);
    let [a, b, c] = [0, 1, 2].map(LinearCombination::variable);
    let product = system.product(&a, &b);
    system.outputs = vec![system.materialize("a·b + c", &product + &c, None)];
    system
}

/// (bit, left, right) ↦ (left, right) if the bit is 0, and (right, left) if it is 1.
pub(crate) fn swap<F: Field>() -> System<F> {
    let mut system = System::with_inputs(3);
    let [bit, left, right] = [0, 1, 2].map(LinearCombination::variable);
    let (mut left, mut right) = ([left], [right]);
    exchange(&mut system, &bit, &mut left, &mut right);
    let second = system.materialize("swap", right[0].clone(), None);
    system.outputs = left[0].as_variable().into_iter().chain([second]).collect();
    system
}

/// Exchanges two nodes if `bit` is 1, and asserts that it is 0 or 1. Only the left one takes cells.
pub(super) fn exchange<F: Field>(
    system: &mut System<F>,
    bit: &LinearCombination<F>,
    left: &mut [LinearCombination<F>],
    right: &mut [LinearCombination<F>],
) {
    let is_no_bit = system.product(bit, &(bit - &LinearCombination::constant(F::ONE)));
    system.assert_zero("the swap's bit is 0 or 1", is_no_bit);
    for (left, right) in left.iter_mut().zip(right) {
        let shift = system.product(bit, &(&*right - left));
        let first = LinearCombination::variable(system.materialize("swap", &*left + &shift, None));
        *right = &(&*left + right) - &first;
        *left = first;
    }
}

/// `count` cells that hold whatever the prover puts there.
pub(crate) fn free_cells<F: Field>(count: usize) -> System<F> {
    System { outputs: (0..count).collect(), ..System::with_inputs(count) }
}
