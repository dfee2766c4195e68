//! Calls of Grøstl, with what native code answers.

use hashloom_native::Field;
use hashloom_native::groestl::{Hasher, Size, compress};

pub(crate) struct Case<F> {
    /// Without one, the input is a chaining value and a block to compress.
    pub(crate) size: Option<Size>,
    pub(crate) input: Vec<F>,
    pub(crate) output: Vec<F>,
}

/// A compression, and a digest that is not half of its state.
pub(crate) fn cases<F: Field>() -> [Case<F>; 2] {
    let elements = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte).into()).collect();
    let bytes: Vec<u8> = (100..228).collect();
    let mut chaining = bytes[..64].to_vec();
    compress(&mut chaining, &bytes[64..]).unwrap();
    let digest = Hasher::digest(Size::BITS_224, b"abc");
    [
        Case { size: None, input: elements(&bytes), output: elements(&chaining) },
        Case { size: Some(Size::BITS_224), input: elements(b"abc"), output: elements(&digest) },
    ]
}
