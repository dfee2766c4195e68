//! The partial rounds of a Poseidon of width 12 with a small matrix, four at a time.
//!
//! If the outputs of the S-box count as inputs, a few rounds are one affine map, which is a *leap*.
//! While its entries stay small, it costs little more than a single round's matrix.

use alloc::vec::Vec;

use super::goldilocks::EPSILON;
use super::layers::Line;
use crate::{Field, Goldilocks, Matrix};

pub(super) const WIDTH: usize = 12;
/// The most matrices in a leap.
pub(super) const STEPS: usize = 4;

/// The state after a leap. Then, for each step, what its first word gets from all but the S-boxes.
pub(super) type Column = [Line; 2];

/// Leaps of one length. A step multiplies by the matrix and adds constants, and the S-box of the
/// first word lies between two steps.
#[derive(Clone, Debug)]
pub(super) struct Leaps {
    pub(super) steps: usize,
    /// The share of each word of the state but the first.
    pub(super) words: [Column; WIDTH - 1],
    /// The share of the first word, as it enters each step.
    pub(super) firsts: [Column; STEPS],
    /// How much of a first word is in the first word 1, 2, 3 and 4 steps later.
    pub(super) echoes: [u64; STEPS],
    /// For each leap, the low and the high halves of the constants' share.
    pub(super) offsets: Vec<[Column; 2]>,
}

impl Leaps {
    /// `constants` has one for each word of each step. It fails if a sum of halves could pass 64 bits.
    pub(super) fn new(
        matrix: &Matrix<Goldilocks>,
        steps: usize,
        constants: &[Goldilocks],
    ) -> Option<Self> {
        // The outputs when only this input is one: a word from 1 to 11, or 12 + a step for its first.
        let respond = |input: usize, constants: &[Goldilocks]| {
            let unit = |i: usize| Goldilocks::from(u32::from(i == input));
            let (mut x, mut outputs) = (core::array::from_fn::<_, WIDTH, _>(unit), [0; 16]);
            for (step, constants) in constants.chunks_exact(WIDTH).enumerate() {
                x[0] = unit(WIDTH + step);
                matrix.apply(&mut x);
                x.iter_mut().zip(constants).for_each(|(word, &constant)| *word += constant);
                outputs[WIDTH + step] = x[0].into();
            }
            outputs[..WIDTH].copy_from_slice(&x.map(u64::from));
            outputs
        };
        let zeros = &[Goldilocks::ZERO; WIDTH * STEPS][..WIDTH * steps];
        let shares: [_; 15] = core::array::from_fn(|input| respond(input + 1, zeros));
        let weight =
            |output: usize| shares.iter().map(|it| it[output]).fold(0, u64::saturating_add);
        if (0..16).any(|output| weight(output) > EPSILON) {
            return None;
        }
        let column = |lanes: [u64; 16]| [0, 1].map(|half| Line(lanes.as_chunks().0[half]));
        let offsets = constants.chunks_exact(WIDTH * steps).map(|constants| {
            let offsets = respond(0, constants);
            [offsets.map(|it| it & EPSILON), offsets.map(|it| it >> 32)].map(column)
        });
        Some(Self {
            steps,
            words: core::array::from_fn(|word| column(shares[word])),
            firsts: core::array::from_fn(|step| column(shares[WIDTH - 1 + step])),
            echoes: core::array::from_fn(|step| shares[WIDTH - 1][WIDTH + step]),
            offsets: offsets.collect(),
        })
    }
}
