//! The digests that the clients of deployed systems give, in `data/hashes/`.

use std::fmt::Debug;
use std::str::FromStr;

use serde_json::Value;

use crate::{elements, file};

/// One answer of a client. What its case does not have is empty.
#[derive(Clone, Debug)]
pub struct Answer<F> {
    /// The message, if it is of words.
    pub input: Vec<F>,
    /// The message, if it is of bytes.
    pub bytes: Vec<u8>,
    /// The key, or the domain.
    pub key: Vec<F>,
    /// The digest.
    pub output: Vec<F>,
    case: Value,
}

impl<F> Answer<F> {
    /// Another field of the case, such as `frame` or `length`.
    pub fn number(&self, name: &str) -> usize {
        self.case[name].as_u64().unwrap_or_else(|| panic!("no {name} in {}", self.case)) as usize
    }
}

/// The answers in a file, of which there is at least one.
pub fn answers<F: FromStr<Err: Debug>>(name: &str) -> Vec<Answer<F>> {
    let answer = |case: &Value| {
        let (input, bytes) = match case.get("bytes") {
            Some(_) => (Vec::new(), bytes(case["input"][0].as_str().expect("bytes are a string"))),
            None => (elements(&case["input"]), Vec::new()),
        };
        let key = case.get("key").or(case.get("domain")).map(elements).unwrap_or_default();
        Answer { input, bytes, key, output: elements(&case["output"]), case: case.clone() }
    };
    let file = file(&format!("hashes/{name}"));
    let cases = file["cases"].as_array().filter(|cases| !cases.is_empty());
    cases.expect("the file has cases").iter().map(answer).collect()
}

fn bytes(hex: &str) -> Vec<u8> {
    let byte = |start| u8::from_str_radix(&hex[start..start + 2], 16).expect("two hex digits");
    ("0x".len()..hex.len()).step_by(2).map(byte).collect()
}
