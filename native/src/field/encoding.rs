//! Elements in serde's formats: 0x-hex where people read them, and little-endian bytes elsewhere.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, Deserializer, Visitor};
use serde::ser::Serializer;

use super::traits::Field;

pub(super) fn serialize<F: Field, S: Serializer>(element: F, out: S) -> Result<S::Ok, S::Error> {
    match out.is_human_readable() {
        true => out.collect_str(&element),
        false => out.serialize_bytes(element.to_le_bytes().as_ref()),
    }
}

pub(super) fn deserialize<'de, F: Field, D: Deserializer<'de>>(input: D) -> Result<F, D::Error> {
    match input.is_human_readable() {
        true => input.deserialize_str(Element(PhantomData)),
        false => input.deserialize_bytes(Element(PhantomData)),
    }
}

struct Element<F>(PhantomData<F>);

impl<F: Field> Visitor<'_> for Element<F> {
    type Value = F;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "an element of {}, as a string or as bytes", F::NAME)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<F, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<F, E> {
        F::from_le_bytes(bytes).map_err(E::custom)
    }
}
