//! Placing regions by hand.

use std::cell::Cell;
use std::rc::Rc;

/// The next free row. Clones share it.
///
/// halo2-axiom starts every region at row 0, and lets regions overwrite each other without a word.
/// So make one cursor at the start of `synthesize`, give it to every chip, and take from it the
/// rows of your own regions that use the chips' columns.
///
/// ```
/// let cursor = hashloom_gadgets::halo2_kzg::Cursor::new();
/// assert_eq!(cursor.reserve(3), 0);
/// assert_eq!(cursor.clone().reserve(1), 3);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cursor(Rc<[Cell<usize>; 3]>);

impl Cursor {
    /// A cursor at row 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes `rows` rows, and returns the first.
    pub fn reserve(&self, rows: usize) -> usize {
        self.reserve_in(0, rows)
    }

    /// The packed layout has two more lanes of columns, which no user's region touches.
    pub(super) fn reserve_in(&self, lane: usize, rows: usize) -> usize {
        self.0[lane].replace(self.0[lane].get().saturating_add(rows))
    }
}
