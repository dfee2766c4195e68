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
    /// The most hashes a second: at most 96 advice columns, or eight lookups a row.
    Wide,
    /// The smallest verifier, for a contract: few columns, gates, rotations and fixed columns.
    Compact,
}

impl Layout {
    /// The layouts: those for a fast prover, narrowest first, and then that for a small verifier.
    pub const ALL: &[Self] = &[Self::Narrow, Self::Balanced, Self::Wide, Self::Compact];

    /// The layout's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Narrow => "narrow",
            Self::Balanced => "balanced",
            Self::Wide => "wide",
            Self::Compact => "compact",
        }
    }

    pub(super) fn digits_per_row(self) -> usize {
        match self {
            Self::Narrow | Self::Compact => 1,
            Self::Balanced => 4,
            Self::Wide => 8,
        }
    }

    /// The numbers of columns to try for this many cells. Rounds fold into the fewest gates when
    /// the number suits their period.
    pub(super) fn widths(self, cells: usize) -> RangeInclusive<usize> {
        match self {
            Self::Narrow => 4..=6,
            Self::Balanced => 10..=14,
            Self::Wide => {
                let width = cells.div_ceil(cells.div_ceil(96));
                width..=width
            }
            Self::Compact => 1..=cells.min(6),
        }
    }
}
