//! A parser of `Debug` text, the only view that Halo2 and Dusk give of their gates.

use std::str::FromStr;

use super::ReadError;

/// A value as `Debug` prints it: a word or a quoted string, and what follows it in brackets.
#[allow(missing_docs, reason = "it is no stable interface")]
pub struct Tree<'a> {
    /// The name of the field, or the key in a map, under which the value stands.
    pub key: &'a str,
    pub word: &'a str,
    pub children: Vec<Tree<'a>>,
}

#[allow(missing_docs, reason = "it is no stable interface")]
impl<'a> Tree<'a> {
    pub fn parse(mut text: &'a str) -> Result<Self, ReadError> {
        Self::take(&mut text).filter(|_| text.is_empty()).ok_or_else(unreadable)
    }

    pub fn field(&self, key: &str) -> Result<&Self, ReadError> {
        self.children.iter().find(|child| child.key == key).ok_or_else(unreadable)
    }

    /// The value itself, unless it has a field that is not among the `known` words. That might hold
    /// constraints.
    pub fn only(&self, known: &str) -> Result<&Self, ReadError> {
        match self.children.iter().find(|child| !known.split(' ').any(|key| key == child.key)) {
            Some(child) => {
                Err(ReadError::Unsupported(format!("the unknown field `{}`", child.key)))
            }
            None => Ok(self),
        }
    }

    pub fn child(&self, index: usize) -> Result<&Self, ReadError> {
        self.children.get(index).ok_or_else(unreadable)
    }

    pub fn number<T: FromStr>(&self) -> Result<T, ReadError> {
        self.word.parse().map_err(|_| unreadable())
    }

    /// A field element. `ff`'s derive prints the name of its type around the number.
    pub fn element<T: FromStr>(&self) -> Result<T, ReadError> {
        match &self.children[..] {
            [number] => number.number(),
            _ => self.number(),
        }
    }

    fn take(text: &mut &'a str) -> Option<Self> {
        let word;
        (word, *text) = text.split_at(word_length(text)?);
        *text = text.trim_ascii_start();
        let mut children = Vec::new();
        if let Some(inside) = text.strip_prefix(['(', '[', '{']) {
            *text = inside.trim_ascii_start();
            while !text.starts_with([')', ']', '}']) {
                let (before, mut child) = (text.len(), Self::take(text)?);
                if let Some(value) = text.strip_prefix(": ") {
                    *text = value;
                    child = Self { key: child.word, ..Self::take(text)? };
                }
                children.push(child);
                *text = text.strip_prefix(", ").unwrap_or(text);
                (text.len() < before).then_some(())?;
            }
            *text = text[1..].trim_ascii_start();
        }
        Some(Self { key: "", word, children })
    }
}

fn word_length(text: &str) -> Option<usize> {
    let Some(quoted) = text.strip_prefix('"') else {
        let is_end = |byte| b" ,:()[]{}".contains(&byte);
        return Some(text.bytes().position(is_end).unwrap_or(text.len()));
    };
    let mut is_escaped = false;
    let is_end = |byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    Some(quoted.bytes().position(is_end)? + 2)
}

pub(crate) fn unreadable() -> ReadError {
    ReadError::unsupported("a description in an unknown format")
}
