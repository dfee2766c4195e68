//! How a Bar splits a word into digits, and maps them.

/// What a backend needs to know of a [`Bar`](crate::Bar).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BarShape {
    /// The radix of each digit of a word, most significant first. Their product is at least p.
    pub radices: &'static [u16],
    /// The map on digits. It keeps each digit below its radix.
    pub map: DigitMap,
    /// How many digits move from the front of the first word to the back of the last. It is zero
    /// unless all radices are equal.
    pub rotation: usize,
}

impl BarShape {
    /// The image of a word's digit at `place`, from the most significant. Unlike
    /// [`DigitMap::apply`], this knows the shorter map of the 7 bits at the top of Mersenne31.
    #[inline]
    pub fn image(&self, place: usize, digit: u16) -> u16 {
        if (self.map, self.radices[place]) != (DigitMap::Chi, 128) {
            return self.map.apply(digit);
        }
        let rotate = |v: u16, by: u32| (v << by | v >> (7 - by)) & 0x7f;
        rotate(digit ^ (!rotate(digit, 1) & rotate(digit, 2)), 1)
    }
}

/// A permutation of digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DigitMap {
    /// v ↦ (v ⊕ (¬v ⋘ 1 ∧ v ⋘ 2 ∧ v ⋘ 3)) ⋘ 1 on bytes. On 7 bits it lacks the last factor: see
    /// [`BarShape::image`].
    Chi,
    /// v ↦ (v + 1)³ − 1 mod 257 on bytes.
    Cube,
    /// A table. Digits beyond its end stay as they are.
    Table(&'static [u16]),
}

impl DigitMap {
    /// The image of `digit`, which must be below its radix.
    #[inline]
    pub fn apply(self, digit: u16) -> u16 {
        match self {
            Self::Chi => {
                let v = digit as u8;
                let chi = v ^ ((!v).rotate_left(1) & v.rotate_left(2) & v.rotate_left(3));
                chi.rotate_left(1).into()
            }
            Self::Cube => (((u32::from(digit) + 1).pow(3) - 1) % 257) as u16,
            Self::Table(table) => table.get(usize::from(digit)).copied().unwrap_or(digit),
        }
    }
}
