//! The ways in which a prover may cheat, and in which tests weaken a circuit.

/// A way to depart from the honest witness. In all but [`Cell`](Self::Cell), everything after the
/// change is recomputed, so that only the constraints on the hint itself can object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ForgeryKind {
    /// One cell is changed, and nothing else.
    Cell,
    /// A call starts from another input, constant or capacity than the one that it was given.
    Input,
    /// A constant, such as an initial value or a byte of padding, is changed.
    Constant,
    /// An input that should be a byte is not.
    OversizedByte,
    /// A value that has a cell of its own is changed.
    Commitment,
    /// A root is changed.
    Root,
    /// A word is split into the digits of x + k·p.
    WrappedDigits,
    /// The same, with flags or helpers chosen to make the canonicity check pass.
    WrappedFlags,
    /// One digit is changed.
    Digit,
    /// A digit borrows from its neighbour, and so reaches its radix.
    BorrowedDigit,
    /// A digit gets the wrong image under the S-box.
    Image,
    /// The S-box maps zero to zero, as the idle rows of a table do.
    ZeroImage,
    /// A digit gets the image that it has under another tag of its table.
    ForeignImage,
    /// A flag or a helper of the canonicity check is changed.
    Flag,
    /// A hint of the builder is changed.
    Hint,
    /// A bit of a Merkle path is neither 0 nor 1.
    PathBit,
}

/// A constraint to leave out, so that tests can see the audit notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Omission {
    /// yᵈ = x, for every root.
    RootCheck,
    /// That a word's digits make an integer below p.
    Canonicity,
    /// That Grøstl's S-box does not map zero to zero.
    SBox,
}

/// What a violation of a constraint with this rule is called.
#[cfg(all(
    feature = "soundness",
    any(feature = "plonky2", all(feature = "plonky3", feature = "audit"))
))]
pub(crate) fn rule_name(rule: hashloom_native::internal::Rule) -> &'static str {
    use hashloom_native::internal::Rule;
    match rule {
        Rule::Value => "commitment",
        Rule::Root => "root",
        Rule::SwapBit => "swap bit",
        Rule::Range => "range",
        Rule::Split => "split",
        Rule::Image => "image",
        Rule::Canonicity => "canonicity",
    }
}
