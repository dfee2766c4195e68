//! Lookup tables of digits and their images.

use hashloom_native::internal::{BarShape, DigitMap};

/// A table of rows (tag, digit, image). Its first row is all zeros, which is what the empty cells
/// of a lookup's columns hit, so lookups need no selector.
///
/// The tag is the digit's radix, and holds each digit to its own. A table has no tags if they
/// would all be equal and zero's image is zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table {
    /// Distinct, in rising order.
    radices: Vec<u32>,
    map: DigitMap,
    /// How many of the Bar's digits make one of the table's: 1, or 2 bytes.
    span: usize,
}

impl Table {
    /// The table for a Bar. With `pair_bytes`, a Bar on bytes looks up two at a time.
    pub(crate) fn new(bar: &BarShape, pair_bytes: bool) -> Self {
        let mut radices: Vec<u32> = bar.radices.iter().map(|&radix| radix.into()).collect();
        radices.sort_unstable();
        radices.dedup();
        if pair_bytes && radices == [256] {
            return Self { radices: vec![1 << 16], map: bar.map, span: 2 };
        }
        Self { radices, map: bar.map, span: 1 }
    }

    /// The radices of one word of `bar`, and its rotation, in this table's digits.
    pub(crate) fn regroup(&self, bar: &BarShape) -> (Vec<u32>, usize) {
        let join = |group: &[u16]| group.iter().map(|&radix| u32::from(radix)).product();
        (bar.radices.chunks(self.span).map(join).collect(), bar.rotation / self.span)
    }

    pub(crate) fn largest_radix(&self) -> u32 {
        self.radices[self.radices.len() - 1]
    }

    pub(crate) fn is_tagged(&self) -> bool {
        self.radices.len() > 1 || self.image(0) != 0
    }

    /// The image of a digit. That of a forged digit, beyond the table, is arbitrary.
    pub(crate) fn image(&self, digit: u32) -> u32 {
        let map = |digit: u32| u32::from(self.map.apply(digit as u16));
        match self.span {
            2 => map(digit >> 8 & 0xff) << 8 | map(digit & 0xff),
            _ => map(digit % self.largest_radix()),
        }
    }

    /// The rows, as (tag, digit, image).
    pub(crate) fn rows(&self) -> impl Iterator<Item = [u32; 3]> {
        let of_radix = move |&radix| (0..radix).map(move |digit| [radix, digit, self.image(digit)]);
        self.is_tagged().then_some([0; 3]).into_iter().chain(self.radices.iter().flat_map(of_radix))
    }
}
