//! A portable model of the 512-bit instructions, so that their kernels are tested on any x86-64.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::goldilocks::{EPSILON, Factors};
use super::radix52::goldilocks::{Short, join, scale};
use super::radix52::{self, GROUP, Madd, Wide};
use super::simd::goldilocks::Split;
use super::simd::state::Shuffle;
use super::simd::{self, Simd};
use super::{Avx2, Hades, Poseidon2, Rounds, Skyscraper, lanes, residues_mut};
use crate::{Bls12_381, Bn254, Field, Goldilocks, Matrix, Pallas, Root, Word};

#[derive(Clone, Copy, Default)]
struct Model([u64; 8]);

impl Model {
    fn zip(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }

    fn product(self, other: Self, shift: u32) -> Self {
        const MASK: u64 = (1 << 52) - 1;
        self.zip(other, |a, b| {
            ((u128::from(a & MASK) * u128::from(b & MASK)) >> shift) as u64 & MASK
        })
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident($right:ident: $type:ty) = $operation:expr, $operand:expr;)*) => {$(
        impl $trait<$type> for Model {
            type Output = Self;

            fn $method(self, $right: $type) -> Self {
                self.zip($operand, $operation)
            }
        }
    )*};
}

operators! {
    Add add(right: Self) = u64::wrapping_add, right;
    Sub sub(right: Self) = u64::wrapping_sub, right;
    BitAnd bitand(right: Self) = u64::bitand, right;
    BitOr bitor(right: Self) = u64::bitor, right;
    BitXor bitxor(right: Self) = u64::bitxor, right;
    Shl shl(bits: u32) = u64::shl, Self::splat(bits.into());
    Shr shr(bits: u32) = u64::shr, Self::splat(bits.into());
}

impl Simd for Model {
    const LANES: usize = 8;
    const ZERO: Self = Self([0; 8]);
    const EPSILON: Self = Self([EPSILON; 8]);
    const BIAS: Self = Self::ZERO;

    fn from_fn(lane: impl FnMut(usize) -> u64) -> Self {
        Self(from_fn(lane))
    }

    fn lane(self, index: usize) -> u64 {
        self.0[index]
    }

    #[inline(never)]
    fn mul_low(self, other: Self) -> Self {
        self.zip(other, |a, b| (a & EPSILON) * (b & EPSILON))
    }

    fn high_as_factor(self) -> Self {
        self.zip(self, |a, _| a >> 32 | a & !EPSILON)
    }

    fn under(self, other: Self) -> Self {
        self.zip(other, |a, b| a & EPSILON | b << 32)
    }

    fn and_not(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    fn select(self, set: Self, clear: Self) -> Self {
        Self(from_fn(|lane| if self.0[lane] >> 63 == 1 { set.0[lane] } else { clear.0[lane] }))
    }

    fn epsilon_if_greater(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { EPSILON } else { 0 })
    }
}

impl Shuffle for Model {
    fn shifted_after(self, before: Self) -> Self {
        Self(from_fn(|lane| if lane == 0 { before.0[7] } else { self.0[lane - 1] }))
    }

    fn spread_half(half: u32) -> Self {
        Self::splat(u64::from(half) << 32 | u64::from(half))
    }

    fn spread_pair(self, index: usize) -> Self {
        Self(from_fn(|lane| self.0[2 * index + lane % 2]))
    }

    fn zip_pieces(self) -> Self {
        let pieces = |from: usize, lane: usize| self.0[from] >> (lane % 2 * 16) & 0xffff_0000_ffff;
        Self(from_fn(|lane| pieces(lane & !1, lane) | pieces(lane | 1, lane) << 16))
    }

    #[inline(never)]
    fn add_piece_products(self, a: Self, b: Self) -> Self {
        Self(from_fn(|lane| {
            let product =
                |at: u32| i32::from((a.0[lane] >> at) as i16) * i32::from((b.0[lane] >> at) as i16);
            let half = |at: u32| {
                ((self.0[lane] >> at) as u32).wrapping_add_signed(product(at) + product(at + 16))
            };
            u64::from(half(32)) << 32 | u64::from(half(0))
        }))
    }

    fn unzip(self, next: Self) -> [Self; 2] {
        from_fn(|side| {
            Self(from_fn(|word| [self, next][word / 4].0[[0, 4, 2, 6][word % 4] + side]))
        })
    }

    fn pinned(self) -> Self {
        self
    }
}

impl Madd for Model {
    #[inline(never)]
    fn add_low(self, a: Self, b: Self) -> Self {
        self + a.product(b, 0)
    }

    #[inline(never)]
    fn add_high(self, a: Self, b: Self) -> Self {
        self + a.product(b, 52)
    }

    #[inline(never)]
    fn compiled<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
}

/// Small and large elements, as integers and as residues, and then a walk that looks random.
fn elements<F: Field>(count: usize) -> Vec<F> {
    let scales = [0, 256, 260].map(|bits| F::from(2).pow(bits).invert_or_zero());
    let edges = scales.into_iter().flat_map(|it| [F::ZERO, it, -it, it.double(), -it.double()]);
    let walk = core::iter::successors(Some(F::from(7)), |x| Some(x.pow(5) + F::ONE));
    edges.chain(walk.skip(3)).take(count).collect()
}

/// Every operation of a word, at the lengths where a sum starts anew.
struct Everything<F>(Vec<F>);

impl<F: Field> Rounds<F> for Everything<F> {
    fn run<W: Word<F>>(&self, x: &mut [W]) {
        let long: Vec<W> = x.iter().copied().cycle().take(self.0.len()).collect();
        x[0] = W::dot(&self.0, &long) - W::sum(&long) * x[1].pow(5) + W::from(self.0[2]);
        x[1] = (-x[1].times(16) + x[2].times(17)) * self.0[7] + self.0[7];
        W::roots(&mut x[2..], &Root::new(5).unwrap());
    }
}

#[test]
fn the_ifma_kernels_agree_with_scalar_code() {
    fn check<F: Field>() {
        let (rounds, mut expected) = (Everything(elements::<F>(63)), elements::<F>(3 * 39));
        let mut found = expected.clone();
        assert!(lanes::in_groups::<F, Wide<F, Model>, GROUP>(&rounds, 3, &mut found, 5).is_empty());
        expected.chunks_mut(3).for_each(|state| rounds.run(state));
        assert_eq!(found, expected);

        for degree in 1..=3 {
            let is_bar = |round| matches!(round, 12 | 13 | 16 | 17);
            let kernel = Skyscraper::new(degree, 5, &elements::<F>(30 * degree), is_bar);
            let mut expected = elements::<F>(64 * GROUP * degree);
            let mut found = expected.clone();
            assert!(
                radix52::skyscraper::in_groups::<F, Model>(&kernel, residues_mut(&mut found))
                    .is_empty()
            );
            expected.chunks_mut(2 * degree).for_each(|state| kernel.permute(state));
            assert_eq!(found, expected);
        }
    }
    check::<Bn254>();
    check::<Bls12_381>();
    check::<Pallas>();
}

#[test]
fn the_wide_goldilocks_kernels_agree_with_those_for_one_state() {
    let (constants, start) = (elements::<Goldilocks>(12 * 30), elements::<Goldilocks>(12 * 16));
    // Rows that sum to 255 make the largest leaps that are admitted.
    let matrix = Matrix::circulant(&[1, 15, 41, 16, 2, 28, 13, 13, 39, 18, 34, 35]).unwrap();
    let hades = Hades::new(&matrix, 8, &constants).unwrap();
    let (small, mut found, mut expected) =
        (hades.small.as_ref().unwrap(), start.clone(), start.clone());
    assert!(simd::hades_lanes::in_lanes::<Model>(small, &mut found).is_empty());
    expected.chunks_mut(12).for_each(|state| hades.run(state));
    assert_eq!(found, expected);
    // Its scalar part needs BMI2, which this proves.
    if Avx2::present().is_some() {
        simd::hades::singly::<Model, 1, 2, 2>(small, &mut found);
        expected.chunks_mut(12).for_each(|state| hades.run(state));
        assert_eq!(found, expected);
    }

    let monolith = crate::primitives::Monolith::new(12, 6).unwrap();
    simd::monolith::singly::<Model, 12, 2>(monolith.layers(), &mut found);
    expected.chunks_mut(12).for_each(|state| crate::Permutation::rounds(&monolith, state));
    assert_eq!(found, expected);

    let described = crate::primitives::Poseidon2::<Goldilocks>::new(12, 8, 22).unwrap();
    let kernel: &Poseidon2 = described.kernel().unwrap();
    for in_lanes in [simd::poseidon2::in_lanes::<Model>, radix52::poseidon2::in_lanes::<Model>] {
        let (mut found, mut expected) = (start.clone(), start.clone());
        assert!(in_lanes(kernel, &mut found).is_empty());
        expected.chunks_mut(12).for_each(|state| crate::Permutation::rounds(&described, state));
        assert_eq!(found, expected);
    }
}

#[test]
fn products_in_two_digits_hold_at_their_bounds() {
    let lows = [
        0,
        1,
        (1 << 40) - 1,
        (1 << 52) - 1,
        1 << 52,
        0x9e_3779_b97f_4a7c >> 1,
        3 << 53,
        (1 << 55) - 1,
    ];
    let words = [0, 1, 0xfff, 0x1000, (1 << 22) - (1 << 12) - 1]
        .map(|high| Split { low: Model(lows), high: Model::splat(high) });
    let value = |x: Split<Model>| -> [Goldilocks; 8] {
        let residue = Goldilocks::from_lazy;
        from_fn(|i| residue(x.low.0[i]) + residue(x.high.0[i]) * residue(1 << 52))
    };
    let others =
        words.into_iter().flat_map(|it| lows.map(|low| Split { low: Model::splat(low), ..it }));
    for (a, b) in others.flat_map(|b| words.map(|a| (a, b))) {
        let (x, y) = (value(a), value(b)[0]);
        assert_eq!(join(a).0, x.map(u64::from));
        assert_eq!(value(Short([a]).product(Short([b])).0[0]), x.map(|x| x * y));
        assert_eq!(value(Short([a]).seventh_power().0[0]), x.map(|x| x.pow(7)));
        let digits = [y, y * Goldilocks::from_lazy(1 << 40)]
            .map(u64::from)
            .map(|it| [it % (1 << 52), it >> 52]);
        assert_eq!(value(scale(a, &digits, b)), x.map(|x| x * y + y));
    }
}
