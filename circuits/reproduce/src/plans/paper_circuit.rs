//! The circuit of section 6 of the Skyscraper paper, built only to be counted. **Without step 4 of
//! Appendix B it is neither sound nor complete**, and no proof system runs it.

use hashloom_native::internal::DigitMap;
use hashloom_native::{Bn254, Field, Word};

/// The witnesses, constraints and lookups so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PaperCircuit {
    pub(super) witnesses: usize,
    pub(super) constraints: usize,
    pub(super) lookups: usize,
    pub(super) degree: usize,
    /// The constraints that the honest witness breaks.
    pub(super) broken: usize,
}

impl PaperCircuit {
    fn witness(&mut self, value: impl Into<Bn254>) -> Bn254 {
        self.witnesses += 1;
        value.into()
    }

    fn constrain(&mut self, degree: usize, left: Bn254, right: Bn254) {
        self.constraints += 1;
        self.degree = self.degree.max(degree);
        self.broken += usize::from(left != right);
    }

    /// Section 6.1: the new branch of a square round.
    pub(super) fn square(&mut self, left: Bn254, right: Bn254) -> Bn254 {
        let branch = self.witness(right + left.square());
        self.constrain(2, branch, right + left.square());
        branch
    }

    /// Section 6.2: a Bar with `m` chunks to an element.
    pub(super) fn bar(&mut self, input: Bn254, m: usize) -> Bn254 {
        let x = self.witness(input);
        let (halves, of_p) = (halves(x.to_limbs()), halves(Bn254::MODULUS));
        let [low, high] = halves.map(|half| self.witness(element(half)));
        self.constrain(1, x, low + high * shift());

        let mut images = Vec::new();
        for ((half, word), of_p) in halves.into_iter().zip([low, high]).zip(of_p) {
            let gap = self.witness(element(of_p) - word);
            self.constrain(1, gap, element(of_p) - word);
            self.lookups += self.split(gap, of_p.wrapping_sub(half), m / 2);

            let image = half.to_le_bytes().map(|byte| DigitMap::Chi.apply(byte.into()) as u8);
            let image = u128::from_le_bytes(image);
            images.push(self.witness(element(image)));
            // One lookup takes a chunk of the half together with its image.
            self.lookups += self.split(word, half, m / 2);
            self.split(element(image), image, m / 2);
        }
        let y = self.witness(images[1] + images[0] * shift());
        self.constrain(1, y, images[1] + images[0] * shift());
        y
    }

    /// Witnesses the chunks of `integer`, ties them to `word`, and returns their number.
    fn split(&mut self, word: Bn254, integer: u128, chunks: usize) -> usize {
        let bits = 128 / chunks;
        let chunk = |i: usize| (integer >> (i * bits)) as u32 % (1 << bits);
        let sum = (0..chunks)
            .rev()
            .fold(Bn254::ZERO, |sum, i| sum.times(1 << bits) + self.witness(chunk(i)));
        self.constrain(1, word, sum);
        chunks
    }
}

/// Appendix B's check that an integer is below p, by differences in the field that must fit 128 bits.
/// Its step 4 compares the low halves, strictly, and only if the high ones are equal.
pub(super) fn passes_appendix_b(integer: [u64; 4]) -> bool {
    let [[low, high], [low_of_p, high_of_p]] =
        [integer, Bn254::MODULUS].map(|it| halves(it).map(element));
    let fits = |gap: Bn254| halves(gap.to_limbs())[1] == 0;
    fits(high_of_p - high) && (high != high_of_p || fits(low_of_p - Bn254::ONE - low))
}

fn halves([a, b, c, d]: [u64; 4]) -> [u128; 2] {
    [[a, b], [c, d]].map(|[low, high]| u128::from(high) << 64 | u128::from(low))
}

fn element(half: u128) -> Bn254 {
    Bn254::from_limbs([half as u64, (half >> 64) as u64, 0, 0]).expect("128 bits are below p")
}

fn shift() -> Bn254 {
    Bn254::from(2u32).pow(128)
}

#[cfg(test)]
mod tests {
    use hashloom_native::Bar;

    use super::*;
    use hashloom_circuits::internal::sample;

    #[test]
    fn appendix_b_accepts_the_integers_below_p() {
        let changed = |limb: usize, by: i64| {
            let mut integer = Bn254::MODULUS;
            integer[limb] = integer[limb].wrapping_add_signed(by);
            passes_appendix_b(integer)
        };
        for limb in 0..4 {
            assert_eq!([-1, 0, 1].map(|by| changed(limb, by)), [true, false, false]);
        }
    }

    #[test]
    fn it_computes_the_bar_and_refuses_a_low_half_above_that_of_p() {
        for input in sample::elements::<Bn254>(&mut sample::seeded(), 50) {
            let (mut circuit, mut expected) = (PaperCircuit::default(), [input]);
            Bn254::bar(&mut expected, &Bar::ROTATED_CHI);
            assert_eq!([circuit.bar(input, 16)], expected);
            assert_eq!(circuit.broken > 0, halves(input.to_limbs())[0] > halves(Bn254::MODULUS)[0]);
        }
    }
}
