//! A field as plain data, and the way from its elements to limbs and back.

use std::fmt;

use hashloom_native::internal::limbs::{self, Limbs};
use hashloom_native::internal::{Parameter, Parameters};
use hashloom_native::{Error, Field};
use serde_json::{Map, Value};

/// The constants of a [`Field`].
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each has its constant's name")]
pub struct DynField {
    pub name: &'static str,
    pub modulus: Limbs,
    pub bytes: usize,
    pub digest_words: usize,
}

impl DynField {
    /// Those of `F`.
    pub const fn of<F: Field>() -> Self {
        Self { name: F::NAME, modulus: F::MODULUS, bytes: F::BYTES, digest_words: F::DIGEST_WORDS }
    }

    /// The integer, if it is below the modulus.
    pub fn check(&self, integer: Limbs) -> Result<Limbs, Error> {
        let (_, is_below) = limbs::sub(&integer, &self.modulus);
        if is_below { Ok(integer) } else { Err(Error::NotInField { field: self.name }) }
    }

    /// The element that `text` spells in decimal or 0x-hex.
    pub fn parse(&self, text: &str) -> Result<Limbs, Error> {
        self.check(limbs::parse_element(text, self.name)?)
    }

    /// The elements of a list with commas between them.
    pub fn parse_list(&self, text: &str) -> Result<Vec<Limbs>, Error> {
        text.split(',').map(|word| self.parse(word)).collect()
    }

    /// An element in 0x-hex, at the field's full length.
    pub fn show(self, word: Limbs) -> impl fmt::Display {
        fmt::from_fn(move |out| limbs::print(&word, self.bytes, out))
    }

    /// The same for each word.
    pub fn hex(&self, words: &[Limbs]) -> Vec<String> {
        words.iter().map(|&word| self.show(word).to_string()).collect()
    }
}

#[inline(never)]
pub(crate) fn lift<F: Field>(words: &[Limbs]) -> Result<Vec<F>, Error> {
    lift_owned(words.to_vec())
}

/// The words may fill the memory, and this reuses their room.
#[inline(never)]
pub(crate) fn lift_owned<F: Field>(words: Vec<Limbs>) -> Result<Vec<F>, Error> {
    words.into_iter().map(F::from_limbs).collect()
}

#[inline(never)]
pub(crate) fn lower<F: Field>(words: &[F]) -> Vec<Limbs> {
    words.iter().map(|word| word.to_limbs()).collect()
}

/// Parameters as a JSON object.
pub(crate) fn object<F: Field>(parameters: Parameters<F>) -> Value {
    let hex = |words: &[F]| Value::from(DynField::of::<F>().hex(&lower(words)));
    let value = |parameter: Parameter<F>| match parameter {
        Parameter::Text(text) => text.into(),
        Parameter::Number(number) => number.into(),
        Parameter::Element(element) => element.to_string().into(),
        Parameter::List(list) => hex(&list),
        Parameter::Table(rows) => rows.iter().map(|row| hex(row)).collect(),
    };
    Map::from_iter(parameters.into_iter().map(|(name, it)| (name.into(), value(it)))).into()
}
