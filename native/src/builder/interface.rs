//! The interface between a circuit and the place where it runs.

use alloc::vec::Vec;
use core::fmt;
use core::ops::DerefMut;
use core::slice::from_ref;

use super::values::{Advice, Bit, Hint, Swap, Uint};
use crate::error::require;
use crate::field::limbs;
use crate::groestl::Size;
use crate::hash::{Fold, Instance};
use crate::{Error, Field, Word as _};

/// Native code, or a circuit that is being built.
///
/// A circuit turns each assertion into constraints. [Native](super::Native) code checks it, and
/// fails with [`Error::Rejected`] and the `fault`, which says in words what is wrong.
/// [`diagnose`](super::diagnose) also names the line that made the assertion.
///
/// A backend implements the first eight methods. It overrides a later one only to make it cheaper,
/// and never one that takes or returns a [`Bit`] or a [`Uint`].
///
/// # Errors
/// Every method fails if the backend does, such as when a Halo2 circuit has no rows left. Those that
/// take slices fail with [`Error::WrongLength`] if the lengths do not fit.
pub trait Builder: Sized {
    /// The field of the words.
    type Field: Field;
    /// An element, or the cell that holds one.
    type Word: Clone;
    /// What can go wrong.
    type Error: From<Error>;

    /// New inputs, which the prover chooses freely. While keys are made, they have no values.
    fn witness(&mut self, values: &[Option<Self::Field>]) -> Result<Vec<Self::Word>, Self::Error>;

    /// Makes `words` the next public values of the proof.
    fn expose(&mut self, words: &[Self::Word]) -> Result<(), Self::Error>;

    /// A word that is constrained to be `value`.
    fn constant(&mut self, value: Self::Field) -> Result<Self::Word, Self::Error>;

    /// `a·b + c`.
    fn mul_add(
        &mut self,
        a: &Self::Word,
        b: &Self::Word,
        c: &Self::Word,
    ) -> Result<Self::Word, Self::Error>;

    /// Asserts that two slices of one length are equal.
    #[track_caller]
    fn assert_equal(
        &mut self,
        left: &[Self::Word],
        right: &[Self::Word],
        fault: &'static str,
    ) -> Result<(), Self::Error>;

    /// Words that an honest prover derives from `word`. **Nothing constrains them**, so the caller
    /// must, or the circuit is not certified. The methods below do that for each of their hints.
    fn hint(&mut self, hint: Hint, word: &Self::Word) -> Result<Vec<Self::Word>, Self::Error>;

    /// Permutes `state`, which is as long as the instance's width and key together. The key stays.
    /// Circuits call [`Gadget::permute`], which checks the length.
    fn call(
        &mut self,
        instance: &Instance<Self::Field>,
        state: &mut [Self::Word],
    ) -> Result<(), Self::Error>;

    /// The words of [`advice`](Self::advice), which circuits call. A builder that does not implement
    /// this fails with [`Error::Unsupported`].
    fn advise(
        &mut self,
        advice: &Advice<Self::Field>,
        words: &[Self::Word],
    ) -> Result<Vec<Self::Word>, Self::Error> {
        let _ = (advice, words);
        Err(lacks("advice").into())
    }

    /// Puts the assertions that follow down to the caller's line, unless that is in this crate. A
    /// public gadget that asserts has `#[track_caller]` and starts with this, since the attribute
    /// alone does not pass through closures.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    fn note_caller(&mut self) {}

    /// The permutation and the modes of `instance`, on this builder's words.
    #[inline]
    fn gadget<'a>(&'a mut self, instance: &'a Instance<Self::Field>) -> Gadget<'a, Self> {
        Gadget { builder: self, instance }
    }

    /// A private input. Its value is `None` while keys are made.
    fn private(&mut self, value: Option<Self::Field>) -> Result<Self::Word, Self::Error> {
        Ok(self.witness(&[value])?.remove(0))
    }

    /// `count` private inputs. Their values are `None` while keys are made.
    fn private_words(
        &mut self,
        count: usize,
        values: Option<&[Self::Field]>,
    ) -> Result<Vec<Self::Word>, Self::Error> {
        Error::check_elements("the input", count, values.map_or(count, <[_]>::len))?;
        self.witness(&Vec::from_iter((0..count).map(|index| values.map(|values| values[index]))))
    }

    /// An input that is also the next public value of the proof.
    fn public(&mut self, value: Option<Self::Field>) -> Result<Self::Word, Self::Error> {
        let word = self.private(value)?;
        self.expose(from_ref(&word)).map(|()| word)
    }

    /// Like [`expose`](Self::expose), under a name by which a verifier can give these values. Values
    /// under one name form a list. Names change no constraint.
    ///
    /// ```
    /// use hashloom_native::Bn254;
    /// use hashloom_native::builder::{Builder, Netlist};
    ///
    /// let (netlist, _) = Netlist::<Bn254>::record(|b| {
    ///     let side = b.public_as("side", None)?;
    ///     let area = b.mul(&side, &side)?;
    ///     b.expose_as("area", &[area])
    /// })?;
    /// assert_eq!(netlist.names(), ["side", "area"]);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails unless the name has at most 64 ASCII letters, digits and underscores, and starts with
    /// a letter.
    fn expose_as(&mut self, name: &str, words: &[Self::Word]) -> Result<(), Self::Error> {
        check_name(name)?;
        self.expose(words)
    }

    /// Like [`public`](Self::public), under a name as [`expose_as`](Self::expose_as) takes it.
    fn public_as(
        &mut self,
        name: &str,
        value: Option<Self::Field>,
    ) -> Result<Self::Word, Self::Error> {
        let word = self.private(value)?;
        self.expose_as(name, from_ref(&word)).map(|()| word)
    }

    /// Words that an honest prover computes from the values of `words`, and that are no inputs.
    /// **Nothing constrains them**, so the caller must, or the circuit is not certified.
    ///
    /// `compute` cannot capture anything, since keys keep it for all their proofs. It should give a
    /// result for any values: some backends make keys by running it on values that follow from zeros.
    ///
    /// ```
    /// use hashloom_native::builder::{Builder, Native};
    /// use hashloom_native::{Bn254, Field};
    ///
    /// let b = &mut Native::<Bn254>::new();
    /// let number = b.private(Some(47u32.into()))?;
    /// let [quotient, remainder] = b.advice(&[number], |values| {
    ///     let number = values[0].to_limbs()[0] as u32;
    ///     [number / 8, number % 8].map(Bn254::from)
    /// })?;
    /// b.range::<29>(&quotient, "the number has more than 32 bits")?;
    /// b.range::<3>(&remainder, "the remainder is above 7")?;
    /// let sum = b.add_multiple(8u32.into(), &quotient, &remainder)?;
    /// b.assert_equal(&[sum], &[number], "the division is wrong")?;
    /// assert_eq!(quotient, 5u32.into());
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    fn advice<const N: usize>(
        &mut self,
        words: &[Self::Word],
        compute: fn(&[Self::Field]) -> [Self::Field; N],
    ) -> Result<[Self::Word; N], Self::Error> {
        let words = self.advise(&Advice::new(N, move |values| compute(values).into()), words)?;
        Error::check_elements("the advice", N, words.len())?;
        Ok(core::array::from_fn(|index| words[index].clone()))
    }

    /// A [`constant`](Self::constant) for each value.
    fn constants(&mut self, values: &[Self::Field]) -> Result<Vec<Self::Word>, Self::Error> {
        values.iter().map(|&value| self.constant(value)).collect()
    }

    /// `left + right`.
    fn add(&mut self, left: &Self::Word, right: &Self::Word) -> Result<Self::Word, Self::Error> {
        let one = self.constant(Self::Field::ONE)?;
        self.mul_add(left, &one, right)
    }

    /// `factor·word + addend`.
    fn add_multiple(
        &mut self,
        factor: Self::Field,
        word: &Self::Word,
        addend: &Self::Word,
    ) -> Result<Self::Word, Self::Error> {
        let factor = self.constant(factor)?;
        self.mul_add(&factor, word, addend)
    }

    /// `left − right`.
    fn sub(&mut self, left: &Self::Word, right: &Self::Word) -> Result<Self::Word, Self::Error> {
        self.add_multiple(-Self::Field::ONE, right, left)
    }

    /// `left·right`.
    fn mul(&mut self, left: &Self::Word, right: &Self::Word) -> Result<Self::Word, Self::Error> {
        let zero = self.constant(Self::Field::ZERO)?;
        self.mul_add(left, right, &zero)
    }

    /// Asserts that `word` is 0 or 1. [`bit`](Self::bit) does the same, and returns a typed word.
    #[track_caller]
    fn assert_bit(&mut self, word: &Self::Word, fault: &'static str) -> Result<(), Self::Error> {
        let square = self.mul(word, word)?;
        self.assert_equal(&[square], from_ref(word), fault)
    }

    /// Asserts that `word` is below 2^`bits`, without a lookup table. It fails unless `bits` passes
    /// [`check_bits`].
    #[track_caller]
    fn assert_bits(
        &mut self,
        word: &Self::Word,
        bits: u32,
        fault: &'static str,
    ) -> Result<(), Self::Error> {
        let count = check_bits::<Self::Field>(bits)?;
        if count == 1 {
            return self.assert_bit(word, fault);
        }
        // The sum of so few bits stays below p, so a word has one decomposition or none.
        let digits = self.hint(Hint::Bits { start: 0, count }, word)?;
        digits.iter().try_for_each(|digit| self.assert_bit(digit, fault))?;
        let sum = join(self, 2, digits.iter())?;
        self.assert_equal(&[sum], from_ref(word), fault)
    }

    /// Like [`assert_bits`](Self::assert_bits), with a lookup table if the backend has one.
    /// [`range`](Self::range) does the same, and returns a typed word.
    #[track_caller]
    fn assert_range(
        &mut self,
        word: &Self::Word,
        bits: u32,
        fault: &'static str,
    ) -> Result<(), Self::Error> {
        self.assert_bits(word, bits, fault)
    }

    /// Exchanges two nodes of one length if `bit` is 1, and asserts that it is 0 or 1.
    #[track_caller]
    fn swap(
        &mut self,
        bit: &Self::Word,
        left: &mut [Self::Word],
        right: &mut [Self::Word],
    ) -> Result<(), Self::Error> {
        Error::check_elements("a swap", left.len(), right.len())?;
        self.assert_bit(bit, "a path bit is neither 0 nor 1")?;
        for (left, right) in left.iter_mut().zip(right) {
            let gap = self.sub(right, left)?;
            let first = self.mul_add(bit, &gap, left)?;
            let sum = self.add(left, right)?;
            (*right, *left) = (self.sub(&sum, &first)?, first);
        }
        Ok(())
    }

    /// The bytes of [`to_bytes`](Self::to_bytes), without their type.
    fn split_bytes(&mut self, word: &Self::Word) -> Result<Vec<Self::Word>, Self::Error> {
        let bits = self.to_bits(word)?;
        bits.chunks(8).map(|byte| join(self, 2, byte.iter().rev().map(Bit::word))).collect()
    }

    /// The digest that `fold` takes from a [`call`](Self::call), if the backend has gates that give
    /// it for less than the call and the sums would cost apart.
    #[inline]
    fn call_and_fold(
        &mut self,
        instance: &Instance<Self::Field>,
        state: &[Self::Word],
        fold: Fold,
    ) -> Result<Option<Vec<Self::Word>>, Self::Error> {
        let _ = (instance, state, fold);
        Ok(None)
    }

    /// A [`swap`](Self::swap) within `state` and then a [`call`](Self::call), if the backend has
    /// gates that do both. It returns the permuted words, or the digest that `fold` takes.
    #[inline]
    #[track_caller]
    fn swap_and_call(
        &mut self,
        instance: &Instance<Self::Field>,
        state: &[Self::Word],
        (swap, bit): (Swap, &Self::Word),
        fold: Option<Fold>,
    ) -> Result<Option<Vec<Self::Word>>, Self::Error> {
        let _ = (instance, state, swap, bit, fold);
        Ok(None)
    }

    /// The word of [`is_less_than`](Self::is_less_than), if the backend has gates that give it for
    /// less than two splits into bytes and their sums would cost.
    fn compare(
        &mut self,
        left: &Self::Word,
        right: &Self::Word,
    ) -> Result<Option<Self::Word>, Self::Error> {
        let _ = (left, right);
        Ok(None)
    }

    /// The Grøstl digest of `message`, with one byte in each word. It asserts that they are bytes,
    /// and fails with [`Error::Unsupported`] on Dusk Plonk and R1CS.
    #[track_caller]
    fn groestl(
        &mut self,
        size: Size,
        message: &[Self::Word],
    ) -> Result<Vec<Self::Word>, Self::Error> {
        let _ = (size, message);
        Err(lacks("Grøstl").into())
    }

    /// Grøstl's [compression function](crate::groestl::compress), on the terms of
    /// [`groestl`](Self::groestl).
    #[track_caller]
    fn groestl_compress(
        &mut self,
        chaining: &[Self::Word],
        block: &[Self::Word],
    ) -> Result<Vec<Self::Word>, Self::Error> {
        let _ = (chaining, block);
        Err(lacks("Grøstl").into())
    }

    /// Asserts that `word` is 0 or 1.
    #[track_caller]
    fn bit(
        &mut self,
        word: &Self::Word,
        fault: &'static str,
    ) -> Result<Bit<Self::Word>, Self::Error> {
        self.assert_bit(word, fault).map(|()| Bit(word.clone()))
    }

    /// Asserts that `word` is below 2^`BITS`.
    #[track_caller]
    fn range<const BITS: u32>(
        &mut self,
        word: &Self::Word,
        fault: &'static str,
    ) -> Result<Uint<Self::Word, BITS>, Self::Error> {
        const { assert_width::<Self::Field>(BITS) };
        self.assert_range(word, BITS, fault).map(|()| Uint(word.clone()))
    }

    /// An integer that is constrained to be `value`. It fails unless that is below 2^`BITS`.
    fn constant_uint<const BITS: u32>(
        &mut self,
        value: u64,
    ) -> Result<Uint<Self::Word, BITS>, Self::Error> {
        const { assert_width::<Self::Field>(BITS) };
        if value.checked_shr(BITS).is_some_and(|rest| rest > 0) {
            let cause = alloc::format!("{value} does not fit in {BITS} bits");
            return Err(Error::InvalidParameters(cause).into());
        }
        self.constant(Self::Field::from_limbs([value, 0, 0, 0])?).map(Uint)
    }

    /// Asserts that `bit` is 1.
    #[track_caller]
    fn assert(&mut self, bit: &Bit<Self::Word>, fault: &'static str) -> Result<(), Self::Error> {
        let one = self.constant(Self::Field::ONE)?;
        self.assert_equal(from_ref(&bit.0), &[one], fault)
    }

    /// `if_set` where `bit` is 1, and `if_clear` where it is 0.
    fn select(
        &mut self,
        bit: &Bit<Self::Word>,
        if_set: &Self::Word,
        if_clear: &Self::Word,
    ) -> Result<Self::Word, Self::Error> {
        let gap = self.sub(if_set, if_clear)?;
        self.mul_add(&bit.0, &gap, if_clear)
    }

    /// Whether `word` is zero.
    fn is_zero(&mut self, word: &Self::Word) -> Result<Bit<Self::Word>, Self::Error> {
        // The answer is 1 − word·inverse. So zero gives 1, and any other word must give 0.
        let inverse = self.hint(Hint::Inverse, word)?.remove(0);
        let (zero, one) = (self.constant(Self::Field::ZERO)?, self.constant(Self::Field::ONE)?);
        let product = self.mul(word, &inverse)?;
        let answer = self.sub(&one, &product)?;
        let both = self.mul(word, &answer)?;
        self.assert_equal(&[both], &[zero], "a word that is not zero passes for zero")?;
        Ok(Bit(answer))
    }

    /// Whether two words are equal.
    fn is_equal(
        &mut self,
        left: &Self::Word,
        right: &Self::Word,
    ) -> Result<Bit<Self::Word>, Self::Error> {
        let gap = self.sub(left, right)?;
        self.is_zero(&gap)
    }

    /// Whether `left` is less than `right`, as integers from 0 to p − 1. For words that are known
    /// to be small, [`Uint::is_less_than`] costs less.
    fn is_less_than(
        &mut self,
        left: &Self::Word,
        right: &Self::Word,
    ) -> Result<Bit<Self::Word>, Self::Error> {
        if let Some(is_less) = self.compare(left, right)? {
            return Ok(Bit(is_less));
        }
        let half = Self::Field::BYTES / 2;
        let (left, right) = (self.split_bytes(left)?, self.split_bytes(right)?);
        // A subtraction in two halves. The answer is what the high half must borrow.
        let mut borrow = Bit(self.constant(Self::Field::ZERO)?);
        for (left, right) in left.chunks(half).zip(right.chunks(half)) {
            let left = join(self, 256, left.iter().rev())?;
            let right = join(self, 256, right.iter().rev())?;
            let right = self.add(&right, &borrow.0)?;
            borrow = is_below(self, &left, &right, 8 * half as u32)?;
        }
        Ok(borrow)
    }

    /// The [`Field::BITS`] bits of the word's integer value, least significant first. They are
    /// canonical: a prover cannot give those of that value plus p.
    fn to_bits(&mut self, word: &Self::Word) -> Result<Vec<Bit<Self::Word>>, Self::Error> {
        let (count, largest) = (Self::Field::BITS, (-Self::Field::ONE).to_limbs());
        // One hint has at most 255 bits.
        let mut digits = match count {
            256 => self.hint(Hint::Bits { start: 255, count: 1 }, word)?,
            _ => Vec::new(),
        };
        digits.extend(self.hint(Hint::Bits { start: 0, count: count.min(255) as u8 }, word)?);
        let zero = self.constant(Self::Field::ZERO)?;
        // Whether the digits so far are those of p − 1. If so, the next may not be larger.
        let mut is_level = self.constant(Self::Field::ONE)?;
        for (place, digit) in (0..count).rev().zip(&digits) {
            self.assert_bit(digit, "a binary digit is neither 0 nor 1")?;
            let both = self.mul(&is_level, digit)?;
            if limbs::bit(&largest, place) {
                is_level = both;
            } else {
                self.assert_equal(&[both], from_ref(&zero), "the bits make p or more")?;
            }
        }
        let sum = join(self, 2, digits.iter())?;
        self.assert_equal(&[sum], from_ref(word), "the bits make another word")?;
        Ok(digits.into_iter().rev().map(Bit).collect())
    }

    /// The [`Field::BYTES`] bytes of the word's integer value, least significant first. Like those
    /// of [`to_bits`](Self::to_bits), they are canonical.
    fn to_bytes(&mut self, word: &Self::Word) -> Result<Vec<Uint<Self::Word, 8>>, Self::Error> {
        Ok(self.split_bytes(word)?.into_iter().map(Uint).collect())
    }
}

/// An [`Instance`] on the words of a builder, from [`Builder::gadget`].
///
/// Each method constrains what the native method of the same name computes. A gadget costs nothing
/// to make, so take a new one wherever you need it.
///
/// `H` holds the builder. It is a reference, or a `Box` where the gadget comes straight from a proof
/// system's own circuit and so has a builder to itself.
///
/// # Errors
/// Every method fails where its native twin would, and where the builder does.
#[must_use = "a gadget adds nothing until one of its methods is called"]
pub struct Gadget<'a, B: Builder, H = &'a mut B> {
    pub(crate) builder: H,
    pub(crate) instance: &'a Instance<B::Field>,
}

impl<'a, B: Builder, H: DerefMut<Target = B>> Gadget<'a, B, H> {
    /// The gadget of `instance` on the builder that `builder` holds.
    pub fn new(builder: H, instance: &'a Instance<B::Field>) -> Self {
        Self { builder, instance }
    }

    /// The instance that the gadget calls.
    pub fn instance(&self) -> &'a Instance<B::Field> {
        self.instance
    }

    /// The builder that the gadget adds to, which a streaming sponge takes at each call.
    ///
    /// ```
    /// use hashloom_native::builder::{Builder, Native};
    /// use hashloom_native::{Bn254, instances::POSEIDON2_BN254_T3 as HASH};
    ///
    /// let mut b = Native::<Bn254>::new();
    /// let mut gadget = b.gadget(&HASH);
    /// let mut sponge = gadget.sponge(b"example")?;
    /// sponge.absorb(gadget.builder(), &[7u32.into()])?;
    /// assert_eq!(sponge.squeeze(gadget.builder(), 3)?.len(), 3);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    pub fn builder(&mut self) -> &mut B {
        &mut self.builder
    }
}

impl<B: Builder, H> fmt::Debug for Gadget<'_, B, H> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Gadget").field(self.instance).finish()
    }
}

/// The width of a range check, for backends that override [`Builder::assert_bits`].
///
/// # Errors
/// It fails unless `bits` is at least 1, and less than the field has.
pub fn check_bits<F: Field>(bits: u32) -> Result<u8, Error> {
    require!((1..F::BITS).contains(&bits), "a range has 1 to {} bits, not {bits}", F::BITS - 1);
    Ok(bits as u8)
}

/// Fails unless a public value may have this name, which is then safe in a terminal and a command.
pub fn check_name(name: &str) -> Result<(), Error> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    require!(
        is_plain && name.len() <= 64 && name.starts_with(char::is_alphabetic),
        "a public value's name has at most 64 letters, digits and underscores, and starts with a letter"
    );
    Ok(())
}

const fn assert_width<F: Field>(bits: u32) {
    assert!(bits > 0 && bits <= F::BITS - 2, "a Uint has from 1 bit to 2 less than its field");
}

fn lacks(what: &str) -> Error {
    let reason = "has no gadget on this builder".into();
    Error::Unsupported { instance: what.into(), reason }
}

/// The number with these digits, most significant first.
pub(crate) fn join<'a, B: Builder<Word: 'a>>(
    b: &mut B,
    radix: u32,
    mut digits: impl Iterator<Item = &'a B::Word>,
) -> Result<B::Word, B::Error> {
    let Some(top) = digits.next() else {
        return b.constant(B::Field::ZERO);
    };
    digits.try_fold(top.clone(), |high, low| b.add_multiple(radix.into(), &high, low))
}

/// Whether `left` < `right`, given `left` < 2^`bits`, `right` ≤ 2^`bits` and 2^(`bits` + 1) < p.
pub(super) fn is_below<B: Builder>(
    b: &mut B,
    left: &B::Word,
    right: &B::Word,
    bits: u32,
) -> Result<Bit<B::Word>, B::Error> {
    // 2^bits + left − right has one more bit, which is set unless the subtraction borrows it.
    let power = B::Field::from(2).pow(bits.into());
    let (offset, difference) = (b.constant(power)?, b.sub(left, right)?);
    let shifted = b.add(&difference, &offset)?;
    let top = b.hint(Hint::Bits { start: bits as u8, count: 1 }, &shifted)?.remove(0);
    b.assert_bit(&top, "the result of a comparison is neither 0 nor 1")?;
    let rest = b.add_multiple(-power, &top, &shifted)?;
    b.assert_range(&rest, bits, "the result of a comparison is wrong")?;
    let one = b.constant(B::Field::ONE)?;
    b.sub(&one, &top).map(Bit)
}
