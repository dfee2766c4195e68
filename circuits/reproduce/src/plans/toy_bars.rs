//! Skyscraper's Bar on primes that are small enough to try every input.

use hashloom_native::{Field, Goldilocks, Word};

/// A Bar on one element.
pub(super) struct ToyBar {
    p: u32,
    chunk_bits: u32,
    chunks: u32,
    /// In chunks.
    rotation: u32,
    sbox: Vec<u32>,
}

/// Rotates a word of `bits` bits to the left.
fn rotate(word: u32, by: u32, bits: u32) -> u32 {
    (word << by | word >> (bits - by)) & ((1 << bits) - 1)
}

/// The map of equation 8 on `bits` bits, without its last rotation.
pub(super) fn chi(v: u32, bits: u32) -> u32 {
    v ^ (!rotate(v, 1, bits) & rotate(v, 2, bits) & rotate(v, 3, bits))
}

impl ToyBar {
    /// It rotates by half of the chunks, rounded down.
    pub(super) fn new(p: u32, chunk_bits: u32) -> Self {
        let chunks = (p.ilog2() + 1).div_ceil(chunk_bits);
        let sbox =
            (0..1 << chunk_bits).map(|v| rotate(chi(v, chunk_bits), 1, chunk_bits)).collect();
        Self { p, chunk_bits, chunks, rotation: chunks / 2, sbox }
    }

    pub(super) fn rounding_up(self) -> Self {
        Self { rotation: self.chunks.div_ceil(2), ..self }
    }

    pub(super) fn without_rotation(self) -> Self {
        Self { rotation: 0, ..self }
    }

    pub(super) fn without_sbox(self) -> Self {
        Self { sbox: (0..1 << self.chunk_bits).collect(), ..self }
    }

    pub(super) fn chunks(&self) -> u32 {
        self.chunks
    }

    pub(super) fn top_chunk(&self, x: u32) -> u32 {
        x >> ((self.chunks - 1) * self.chunk_bits)
    }

    pub(super) fn apply(&self, x: u32) -> u32 {
        let bits = self.chunk_bits;
        let x = rotate(x, self.rotation * bits, self.chunks * bits);
        let image =
            |i: u32| self.sbox[(x >> (i * bits)) as usize & (self.sbox.len() - 1)] << (i * bits);
        (0..self.chunks).map(image).sum::<u32>() % self.p
    }

    /// How many inputs it multiplies by `factor`.
    pub(super) fn multiples(&self, factor: u32) -> usize {
        let (step, mut multiple) = (factor % self.p, 0);
        let is_multiple = |&x: &u32| {
            let is_equal = self.apply(x) == multiple;
            multiple += step;
            multiple -= if multiple >= self.p { self.p } else { 0 };
            is_equal
        };
        (0..self.p).filter(is_multiple).count()
    }

    /// Whether each of x, x², …, x^(p − 1) is in its polynomial. The constant term is always zero.
    ///
    /// The coefficient of xᵏ is −Σᵢ f(gⁱ)·g^(−ik) for a generator g. Since ik is T(i + k) − T(i) −
    /// T(k) with T(n) = n(n − 1)/2, those sums are one correlation, times factors that are not zero.
    pub(super) fn monomials(&self) -> Vec<bool> {
        let (p, order) = (u64::from(self.p), self.p as usize - 1);
        let powers_of = |g: u64| {
            let next = |power: &u64| Some(power * g % p).filter(|&it| it != 1);
            std::iter::successors(Some(1), next).collect::<Vec<_>>()
        };
        let powers =
            (2..).map(powers_of).find(|it| it.len() == order).expect("there is a generator");
        let triangle = |n: usize| n * n.saturating_sub(1) / 2 % order;
        let weighted = |i: usize| u64::from(self.apply(powers[i] as u32)) * powers[triangle(i)] % p;
        let chirp = (0..2 * order).map(|n| powers[(order - triangle(n)) % order]);
        let sums = convolve((0..order).rev().map(weighted), chirp, 2 * order);
        sums[order..2 * order].iter().map(|sum| sum.to_limbs()[0] % p != 0).collect()
    }
}

/// A cyclic convolution of at least this length. It is exact while its sums stay below 2⁶³.
fn convolve(
    left: impl Iterator<Item = u64>,
    right: impl Iterator<Item = u64>,
    length: usize,
) -> Vec<Goldilocks> {
    let length = length.next_power_of_two();
    let root = Goldilocks::from(Goldilocks::GENERATOR).pow(Goldilocks::MODULUS[0] / length as u64);
    let roots: Vec<_> =
        std::iter::successors(Some(Goldilocks::ONE), |&it| Some(it * root)).take(length).collect();
    let transform = |integers: &mut dyn Iterator<Item = u64>| {
        let element = |it| Goldilocks::from_limbs([it, 0, 0, 0]).expect("it is small");
        let mut words: Vec<_> = integers.map(element).collect();
        words.resize(length, Goldilocks::ZERO);
        fourier(&mut words, &roots);
        words
    };
    let (left, right) = (transform(&mut { left }), transform(&mut { right }));
    let scale = Goldilocks::from(length as u32).invert_or_zero();
    let mut product: Vec<_> = left.into_iter().zip(right).map(|(x, y)| x * y * scale).collect();
    fourier(&mut product, &roots);
    product[1..].reverse();
    product
}

/// The discrete Fourier transform, given all powers of a root of unity of that order.
fn fourier(words: &mut [Goldilocks], roots: &[Goldilocks]) {
    let bits = words.len().ilog2();
    for i in 0..words.len() {
        let j = i.reverse_bits() >> (usize::BITS - bits);
        if i < j {
            words.swap(i, j);
        }
    }
    for level in 0..bits {
        for block in words.chunks_exact_mut(2 << level) {
            let (low, high) = block.split_at_mut(1 << level);
            for (i, (x, y)) in low.iter_mut().zip(high).enumerate() {
                let turned = *y * roots[i << (bits - 1 - level)];
                (*x, *y) = (*x + turned, *x - turned);
            }
        }
    }
}

/// The primes of `bits` bits, in order.
pub(super) fn primes(bits: u32) -> impl DoubleEndedIterator<Item = u32> {
    (1 << (bits - 1)..1u32 << bits).filter(|&n| (2..=n.isqrt()).all(|factor| n % factor != 0))
}

#[cfg(test)]
mod tests {
    use hashloom_native::internal::DigitMap;

    use super::*;

    #[test]
    fn a_toy_bar_has_the_real_sbox_and_the_papers_example() {
        let bar = ToyBar::new(28657, 8);
        assert!((0..256).all(|v| bar.sbox[v as usize] == u32::from(DigitMap::Chi.apply(v))));
        assert_eq!(bar.apply(0x17cd), 0x631d);
    }

    #[test]
    fn the_monomials_are_those_of_lagranges_formula() {
        let mut missing = 0;
        for p in primes(7).chain([257]) {
            let bar = ToyBar::new(p, 4);
            let power = |x, exponent| (0..exponent).fold(1, |power, _| power * x % p);
            let sum = |k| (1..p).map(|x| bar.apply(x) * power(x, p - 1 - k)).sum::<u32>();
            let expected: Vec<_> = (1..p).map(|k| sum(k) % p != 0).collect();
            missing += expected.iter().filter(|&&is_there| !is_there).count();
            assert_eq!(bar.monomials(), expected, "p = {p}");
        }
        assert!(missing > 0);
    }
}
