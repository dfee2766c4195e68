//! The choice between few columns and few rows.

use std::ops::RangeInclusive;

/// How a chip is arranged. All layouts compute the same function.
///
/// A prover pays a fixed price for each row, so wide layouts prove more hashes a second. It also
/// pays for each column on every row, used or not, so narrow ones suit a circuit with few hashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The fastest proof of one hash: at most 6 advice columns, or one lookup a row.
    Narrow,
    /// At most 14 advice columns, or four lookups a row.
    #[default]
    Balanced,
    /// Many hashes a second: at most 96 advice columns, or eight lookups a row.
    Wide,
    /// The smallest verifier, for a contract: few columns, gates, rotations and fixed columns.
    Compact,
    /// The most paths a second, in the largest proofs. It is as wide as [`Wide`](Self::Wide), but a
    /// path's swap is part of its hash, other arithmetic runs beside the hashes, and a whole Bar
    /// takes one row.
    Packed,
}

impl Layout {
    /// The layouts: the three general ones, narrowest first, and then the two special ones.
    pub const ALL: &[Self] =
        &[Self::Narrow, Self::Balanced, Self::Wide, Self::Compact, Self::Packed];

    /// The layout's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Narrow => "narrow",
            Self::Balanced => "balanced",
            Self::Wide => "wide",
            Self::Compact => "compact",
            Self::Packed => "packed",
        }
    }

    /// The digits of a Bar in one limb, which takes a row unless the layout is packed.
    pub(super) fn digits_per_limb(self) -> usize {
        match self {
            Self::Narrow | Self::Compact => 1,
            Self::Balanced | Self::Packed => 4,
            Self::Wide => 8,
        }
    }

    /// The layout of bytes, comparisons and Grøstl. A row for a whole word would make every row of
    /// the circuit pay for 36 lookups.
    pub(crate) fn for_bytes(self) -> Self {
        if self == Self::Packed { Self::Wide } else { self }
    }

    /// The numbers of columns to try for this many cells. Rounds fold into the fewest gates when
    /// the number suits their period.
    pub(super) fn widths(self, cells: usize) -> RangeInclusive<usize> {
        match self {
            Self::Narrow => 4..=6,
            Self::Balanced => 10..=14,
            Self::Wide | Self::Packed => {
                let width = cells.div_ceil(cells.div_ceil(96));
                width..=width
            }
            Self::Compact => 1..=cells.min(6),
        }
    }
}
