//! The programs are in `examples/`. This library only has the tests compile the README's code.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
