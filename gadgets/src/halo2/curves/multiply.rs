//! Scalar multiplication by the method of Gallant, Lambert and Vanstone, with signed windows.
//!
//! Making parameters is almost all scalar multiplication, and so is folding the generators in a
//! proof. Those scalars are public. This takes about 128 doublings and 50 additions, where the
//! constant-time ladder of `halo2curves` takes 256 of each.

use ff::{Field, PrimeField, WithSmallOrderMulGroup};
use num_bigint::BigUint;

use super::InnerCurve;
use super::field::{Element, InnerField};

/// Digits are zero, or odd and less than `2^(WINDOW - 1)` in size.
const WINDOW: u32 = 5;
const ODD_MULTIPLES: usize = 1 << (WINDOW - 2);
/// One more than a half scalar has bits, for the last carry.
const DIGITS: usize = 129;

/// `scalar * point`, for a point in the subgroup of prime order.
pub(super) fn multiply<C: InnerCurve>(point: &C, scalar: &Element<C::ScalarExt>) -> C {
    let twice = point.double();
    let mut multiples = [*point; ODD_MULTIPLES];
    for i in 1..ODD_MULTIPLES {
        multiples[i] = multiples[i - 1] + twice;
    }
    // The endomorphism multiplies a point by ζ for the price of one field multiplication.
    let tables = [multiples, multiples.map(|multiple| multiple.endo())];
    let halves = split::<C>(scalar).map(signed_digits);

    let mut sum = C::identity();
    for position in (0..DIGITS).rev() {
        sum = sum.double();
        for (digits, table) in halves.iter().zip(&tables) {
            let digit = digits[position];
            let multiple = &table[usize::from(digit.unsigned_abs() / 2)];
            match digit {
                0 => {}
                1.. => sum += multiple,
                _ => sum -= multiple,
            }
        }
    }
    sum
}

/// `[k1, k2]` with `k = k1 + k2 ζ`.
///
/// `(k1, k2)` is `(k, 0)` less a lattice point, and lies in the cell that the two basis vectors
/// span. On both curves that keeps each half below `0.7 * 2^128` in size.
fn split<C: InnerCurve>(k: &Element<C::ScalarExt>) -> [Element<C::ScalarExt>; 2] {
    let integer = |element: &Element<C::ScalarExt>| BigUint::from_bytes_le(&element.to_repr());
    let order = integer(&-Element::ONE) + 1u8;
    let term = |inside: u128, outside: u128| {
        let quotient = u128::try_from(integer(k) * inside / &order).expect("k is below the order");
        Element::<C::ScalarExt>::from_u128(quotient) * Element::from_u128(outside)
    };
    let [minus_b1, b2] = C::LATTICE;
    let k2 = term(b2, minus_b1) - term(minus_b1, b2);
    [*k - k2 * Element::ZETA, k2]
}

/// The windowed non-adjacent form of one result of [`split`], lowest digit first.
fn signed_digits<F: InnerField<Bytes = [u8; 32]>>(half: Element<F>) -> [i8; DIGITS] {
    let short = |element: Element<F>| {
        let bytes = element.to_repr();
        let low = std::array::from_fn(|i| bytes[i]);
        (bytes[16..] == [0; 16]).then_some(u128::from_le_bytes(low))
    };
    let (sign, mut rest) = match short(half) {
        Some(size) => (1, size),
        None => (-1, short(-half).expect("half a scalar fits 128 bits")),
    };
    std::array::from_fn(|_| {
        let mut digit = 0;
        if rest % 2 == 1 {
            // The lowest window, read as a signed number.
            digit = ((rest as i8) << (8 - WINDOW)) >> (8 - WINDOW);
            rest = rest.strict_add_signed(-i128::from(digit));
        }
        rest /= 2;
        sign * digit
    })
}
