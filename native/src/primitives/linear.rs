//! Linear layers that several designs share.

use crate::{Field, Word};

/// The first row of the circulant matrix of RPO, which Monolith and Tip4' took over.
pub(super) const RPO_ROW: [u32; 12] = [7, 23, 8, 26, 13, 10, 9, 7, 6, 22, 21, 8];

/// Multiplies by circ(2, 1, …, 1).
#[inline(always)]
pub(super) fn add_sum<F: Field, W: Word<F>>(x: &mut [W]) {
    let sum = W::sum(x);
    x.iter_mut().for_each(|word| *word += sum);
}

/// Multiplies four words by M₄, and more by the block matrix circ(2·M₄, M₄, …, M₄).
#[inline(always)]
pub(super) fn blocks_of_m4<F: Field, W: Word<F>>(x: &mut [W]) {
    blocks_of(m4, x);
}

/// Like [`blocks_of_m4`], with `block` in place of M₄.
#[inline(always)]
pub(super) fn blocks_of<F: Field, W: Word<F>>(block: impl Fn(&mut [W; 4]), x: &mut [W]) {
    let blocks = x.as_chunks_mut().0;
    blocks.iter_mut().for_each(block);
    if let [first, rest @ ..] = &*blocks
        && !rest.is_empty()
    {
        let mut sums = *first;
        rest.iter().for_each(|block| add_words(&mut sums, block));
        blocks.iter_mut().for_each(|block| add_words(block, &sums));
    }
}

/// M₄ has the rows (5, 7, 1, 3), (4, 6, 1, 1), (1, 3, 5, 7) and (1, 1, 4, 6).
#[inline(always)]
fn m4<F: Field, W: Word<F>>(x: &mut [W; 4]) {
    let (front, back) = (x[0] + x[1], x[2] + x[3]);
    let (left, right) = (x[1].double() + back, x[3].double() + front);
    let (second, fourth) = (front.times(4) + left, back.times(4) + right);
    *x = [second + right, second, fourth + left, fourth];
}

/// Multiplies by circ(2, 3, 1, 1), which Plonky3 has in place of M₄.
#[inline(always)]
pub(super) fn plonky3_block<F: Field, W: Word<F>>(x: &mut [W; 4]) {
    let sum = W::sum(x);
    *x = core::array::from_fn(|i| sum + x[i] + x[(i + 1) % 4].double());
}

/// Adds `addends` to `x`, word by word.
#[inline(always)]
pub(crate) fn add_words<F: Field, W: Word<F>>(x: &mut [W], addends: &[W]) {
    x.iter_mut().zip(addends).for_each(|(word, &addend)| *word += addend);
}
