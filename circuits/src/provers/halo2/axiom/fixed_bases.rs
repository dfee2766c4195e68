//! Sums of multiples of points that never change, from a table of their shifts.
//!
//! A scalar is cut into signed windows, and the table has each point times the weight of each window.
//! So all windows share one set of buckets. The buckets stay affine, and a batch of additions shares
//! one inversion. It takes variable time, as halo2-axiom's own sum does.

use std::iter::successors;

use halo2_axiom::halo2curves::bn256::{Fq, Fr, G1, G1Affine};
use halo2_axiom::halo2curves::ff::{Field, PrimeField};
use halo2_axiom::halo2curves::group::prime::PrimeCurveAffine;
use halo2_axiom::halo2curves::group::{Curve, Group};
use rayon::prelude::*;

/// A batch has this share of the buckets, so that few additions meet a bucket that is in it.
const BUCKETS_PER_ADDITION: usize = 16;

#[derive(Clone)]
pub(crate) struct FixedBases {
    window_bits: usize,
    /// A row for each point, with one shift of it for each window.
    shifts: Vec<G1Affine>,
}

impl FixedBases {
    pub(super) fn new(points: &[G1Affine]) -> Self {
        // Each thread has its own buckets, about as many as it has points.
        let share = points.len().div_ceil(rayon::current_num_threads()).max(1);
        let window_bits = (share.ilog2() as usize + 1).clamp(8, 15);
        let shift = |point: &G1| Some((0..window_bits).fold(*point, |point, _| point.double()));
        let row =
            |point: &G1Affine| successors(Some(point.to_curve()), shift).take(windows(window_bits));
        let rows = points.par_chunks(64).flat_map_iter(|points| {
            let shifts = Vec::from_iter(points.iter().flat_map(row));
            let mut affine = vec![G1Affine::identity(); shifts.len()];
            G1::batch_normalize(&shifts, &mut affine);
            affine
        });
        Self { window_bits, shifts: rows.collect() }
    }

    /// Σ scalarᵢ·pointᵢ. There may be fewer scalars than points, and not more.
    pub(super) fn sum(&self, scalars: &[Fr]) -> G1 {
        let row = windows(self.window_bits);
        let share = scalars.len().div_ceil(rayon::current_num_threads()).max(1);
        let shifts = self.shifts[..scalars.len() * row].par_chunks(share * row);
        let part = |(scalars, shifts): (&[Fr], &[G1Affine])| {
            let mut buckets = Buckets::new(1 << (self.window_bits - 1));
            let digits = scalars.iter().flat_map(|scalar| signed_digits(scalar, self.window_bits));
            for (digit, point) in digits.zip(shifts).filter(|it| it.0 != 0) {
                buckets.add(
                    digit.unsigned_abs() as usize - 1,
                    if digit < 0 { -*point } else { *point },
                );
            }
            buckets.weighted_sum()
        };
        scalars.par_chunks(share).zip(shifts).map(part).sum()
    }
}

/// The last window has a spare bit for the carry.
fn windows(bits: usize) -> usize {
    (Fr::NUM_BITS as usize + 1).div_ceil(bits)
}

/// Digits above −2^(bits − 1) and up to 2^(bits − 1), the lowest first.
fn signed_digits(scalar: &Fr, bits: usize) -> impl Iterator<Item = i32> {
    let mut bytes = [0; 40];
    bytes[..32].copy_from_slice(&scalar.to_repr());
    (0..windows(bits)).scan(0, move |carry, window| {
        let start = window * bits;
        let word = i32::from_le_bytes(*bytes[start / 8..].first_chunk()?) >> (start % 8);
        let digit = (word & ((1 << bits) - 1)) + *carry;
        *carry = i32::from(digit > 1 << (bits - 1));
        Some(digit - (*carry << bits))
    })
}

/// No point of the curve has y = 0, so that marks the identity.
fn is_identity(point: &G1Affine) -> bool {
    point.y == Fq::ZERO
}

struct Buckets {
    affine: Vec<G1Affine>,
    /// What a bucket could not take: a point with its own x, or one that came while it was waiting.
    overflow: Vec<G1>,
    is_waiting: Vec<bool>,
    /// Each addition's bucket and point, and the product of the denominators before it.
    batch: Vec<(usize, G1Affine, Fq)>,
    denominators: Fq,
}

impl Buckets {
    fn new(count: usize) -> Self {
        Self {
            affine: vec![G1Affine::identity(); count],
            overflow: vec![G1::identity(); count],
            is_waiting: vec![false; count],
            batch: Vec::new(),
            denominators: Fq::ONE,
        }
    }

    fn add(&mut self, at: usize, point: G1Affine) {
        let bucket = &mut self.affine[at];
        if is_identity(bucket) {
            *bucket = point;
        } else if self.is_waiting[at] || bucket.x == point.x || is_identity(&point) {
            self.overflow[at] += point;
        } else {
            self.is_waiting[at] = true;
            self.batch.push((at, point, self.denominators));
            self.denominators *= point.x - bucket.x;
            if self.batch.len() * BUCKETS_PER_ADDITION >= self.affine.len() {
                self.finish_batch();
            }
        }
    }

    fn finish_batch(&mut self) {
        let product = std::mem::replace(&mut self.denominators, Fq::ONE);
        let mut inverse = product.invert().expect("each pair differs in x");
        for (at, point, before) in self.batch.drain(..).rev() {
            let bucket = &mut self.affine[at];
            let slope = (point.y - bucket.y) * (inverse * before);
            inverse *= point.x - bucket.x;
            let x = slope.square() - bucket.x - point.x;
            *bucket = G1Affine { x, y: slope * (bucket.x - x) - bucket.y };
            self.is_waiting[at] = false;
        }
    }

    /// The sum in which bucket i counts i + 1 times.
    fn weighted_sum(mut self) -> G1 {
        self.finish_batch();
        let (mut above, mut sum) = (G1::identity(), G1::identity());
        let buckets = self.affine.iter().zip(&self.overflow).rev();
        for (point, overflow) in buckets.skip_while(|it| is_identity(it.0) && it.1.z == Fq::ZERO) {
            above += point;
            if overflow.z != Fq::ZERO {
                above += overflow;
            }
            sum += above;
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use halo2_axiom::halo2curves::msm::msm_parallel;

    use super::*;

    #[test]
    fn a_sum_is_that_of_halo2curves_also_where_points_repeat_cancel_or_vanish() {
        let scattered = || successors(Some(Fr::DELTA), |it| Some(it.square() + Fr::ONE));
        let distinct = successors(Some(G1::generator() * Fr::DELTA), |it| Some(it.double() + it));
        let distinct = Vec::from_iter(distinct.take(1100).map(|it| it.to_affine()));
        let alike = [distinct[0], -distinct[0], distinct[0], distinct[0], G1Affine::identity()];
        let edges = [0, 1, 127, 128, 129, 255, 256, u64::MAX].map(Fr::from);
        let edges = [edges, edges.map(|it| -it)].concat();
        for points in [&distinct[..], &distinct[..1], &alike.repeat(40)] {
            let (table, count) = (FixedBases::new(points), points.len());
            for scalars in [
                Vec::from_iter(scattered().take(count)),
                Vec::from_iter(scattered().take(count / 3)),
                Vec::from_iter(edges.iter().copied().cycle().take(count)),
                vec![-Fr::ONE; count],
                vec![Fr::ZERO; count],
            ] {
                assert_eq!(table.sum(&scalars), msm_parallel(&scalars, &points[..scalars.len()]));
            }
        }
    }
}
