//! Montgomery arithmetic with σ = 2²⁵⁶, for any odd modulus of up to 256 bits. It has no branch on
//! its operands, and the compiler can run it.

use super::limbs::{self, Limbs};

const ONE: Limbs = [1, 0, 0, 0];

/// A modulus p, and the constants that follow from it.
pub(super) struct Arithmetic {
    pub(super) modulus: Limbs,
    /// −p⁻¹ mod 2⁶⁴.
    minus_inverse: u64,
    /// σ mod p, the residue of one.
    pub(super) sigma: Limbs,
    sigma_squared: Limbs,
}

impl Arithmetic {
    pub(super) const fn new(modulus: Limbs) -> Self {
        let minus_inverse = limbs::minus_inverse(modulus[0]);
        let mut this = Self { modulus, minus_inverse, sigma: ONE, sigma_squared: ONE };
        let mut doublings = 0;
        while doublings < 512 {
            if doublings == 256 {
                this.sigma = this.sigma_squared;
            }
            this.sigma_squared = this.add(&this.sigma_squared, &this.sigma_squared);
            doublings += 1;
        }
        this
    }

    /// `value`, plus p if `condition` holds, mod σ.
    #[inline(always)]
    const fn add_modulus_if(&self, condition: bool, value: &Limbs) -> Limbs {
        // The barrier keeps the optimiser from turning the mask into a branch.
        let (mask, p) = (core::hint::black_box((condition as u64).wrapping_neg()), &self.modulus);
        limbs::add(value, &[p[0] & mask, p[1] & mask, p[2] & mask, p[3] & mask]).0
    }

    /// Brings `low` + `carry`·σ, which is below 2p, into [0, p).
    #[inline(always)]
    const fn reduce_once(&self, low: &Limbs, carry: bool) -> Limbs {
        let (rest, borrow) = limbs::sub(low, &self.modulus);
        self.add_modulus_if(borrow & !carry, &rest)
    }

    pub(super) const fn add(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let (sum, carry) = limbs::add(a, b);
        self.reduce_once(&sum, carry)
    }

    pub(super) const fn sub(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let (difference, borrow) = limbs::sub(a, b);
        self.add_modulus_if(borrow, &difference)
    }

    /// `a·b`/σ mod p, for any `a` and a `b` below p.
    pub(super) const fn mul(&self, a: &Limbs, b: &Limbs) -> Limbs {
        // The sum stays below 2p. Each pass adds a limb's product, and divides by 2⁶⁴.
        let (mut sum, mut top, mut i) = ([0; 4], 0, 0);
        while i < 4 {
            let first = add_row(&mut sum, b, a[i]);
            let quotient = sum[0].wrapping_mul(self.minus_inverse);
            let high = top + first + add_row(&mut sum, &self.modulus, quotient);
            (sum, top) = ([sum[1], sum[2], sum[3], high as u64], high >> 64);
            i += 1;
        }
        self.reduce_once(&sum, top != 0)
    }

    /// The residue of any integer.
    pub(super) const fn residue(&self, integer: &Limbs) -> Limbs {
        self.mul(integer, &self.sigma_squared)
    }

    /// The integer that a residue stands for.
    pub(super) const fn integer(&self, residue: &Limbs) -> Limbs {
        self.mul(residue, &ONE)
    }

    /// Whether 2ᵖ = 2 mod p. A mistyped prime all but never passes.
    pub(super) const fn passes_fermat(&self) -> bool {
        let (mut power, mut bit) = (self.sigma, limbs::bits(&self.modulus));
        while bit > 0 {
            bit -= 1;
            power = self.mul(&power, &power);
            if limbs::bit(&self.modulus, bit) {
                power = self.add(&power, &power);
            }
        }
        matches!(self.integer(&power), [2, 0, 0, 0])
    }
}

/// Adds `a·factor` to `sum`, and returns what passes 256 bits.
#[inline(always)]
const fn add_row(sum: &mut Limbs, a: &Limbs, factor: u64) -> u128 {
    let (mut carry, mut i) = (0, 0);
    while i < 4 {
        let wide = a[i] as u128 * factor as u128 + sum[i] as u128 + carry;
        (sum[i], carry) = (wide as u64, wide >> 64);
        i += 1;
    }
    carry
}
