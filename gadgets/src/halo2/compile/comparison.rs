//! Whether one element is less than another, as integers from 0 to p − 1.
//!
//! Both are split into canonical bytes, which gives each a high and a low half. The high halves
//! decide unless they are equal. So only one difference of 128 bits needs digits of its own.
//!
//! | constraint | so that |
//! |---|---|
//! | e = 1 − g·i and e·g = 0, for the gap g of the high halves | e says whether they are equal |
//! | e·i = 0 | the witness is unique, so that an audit finds no free cell |
//! | 2¹²⁸ + g + e·(the gap of the low halves) = 2¹²⁸·(1 − l) + 16 bytes, and l·(l − 1) = 0 | l says whether the gap that decides is negative |

use hashloom_native::internal::{self, limbs};
use hashloom_native::{Bar, Field, Word};

use super::bar::{self, Options};
use super::linear::LinearCombination;
use super::system::{Generator, System};

const HALF_BYTES: usize = 16;

/// (left, right) ↦ 1 if left < right, and 0 otherwise.
pub(crate) fn less_than<F: Field>(options: Options) -> System<F> {
    let mut system = System::with_inputs(2);
    let (one, half) =
        (LinearCombination::constant(F::ONE), Word::pow(F::from(256), HALF_BYTES as u64));
    let radices = [256; HALF_BYTES];
    let [left, right] = [0, 1].map(LinearCombination::variable);
    let [left_high, right_high] = [&left, &right].map(|word| {
        let split = bar::split(&mut system, word, &internal::shape(&Bar::<F>::CHI), options);
        let high = bar::join(&split.digits[..split.digits.len() - HALF_BYTES], &radices);
        LinearCombination::variable(system.materialize("the high half", high, None))
    });
    let high_gap = &left_high - &right_high;
    let low_gap = &(&left - &right) - &(&high_gap * half);

    let inverse = system.cell(Generator::Inverse(high_gap.clone()), None);
    let differ = system.product(&high_gap, &LinearCombination::variable(inverse));
    let is_equal = system.materialize("the high halves are equal or not", &one - &differ, None);
    let is_equal = LinearCombination::variable(is_equal);
    let both = system.product(&is_equal, &high_gap);
    system.assert_zero("unequal high halves do not pass for equal", both);
    let idle = system.product(&is_equal, &LinearCombination::variable(inverse));
    system.assert_zero("the hint is 0 where there is no inverse", idle);

    let gap = &high_gap + &system.product(&is_equal, &low_gap);
    let gap = LinearCombination::variable(system.materialize("the gap that decides", gap, None));
    let borrows = |shifted, place| u32::from(!limbs::bit(&shifted, place as u32));
    let is_less =
        system.cell(Generator::Hint(&gap + &(&one * half), borrows, 8 * HALF_BYTES), None);
    system.outputs = vec![is_less];
    let is_less = LinearCombination::variable(is_less);
    let is_no_bit = system.product(&is_less, &(&is_less - &one));
    system.assert_zero("the result is 0 or 1", is_no_bit);

    let rest = &gap + &(&is_less * half);
    let digits = bar::digits_of(&mut system, &rest, &radices, options);
    system.assert_zero("the result is the gap's sign", &bar::join(&digits, &radices) - &rest);
    system
}
