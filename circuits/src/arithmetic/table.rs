//! Constraints as they were read back from a proof system.

use hashloom_native::Field;

/// a·b = c, where each is a sum of multiples of variables.
#[derive(Clone, Debug)]
pub(crate) struct Row<F>(pub(crate) [Vec<(F, usize)>; 3]);

/// A circuit's constraints, and the values of its variables. Variable 0 is the constant 1.
#[derive(Clone, Debug)]
pub(crate) struct Table<F> {
    /// The constraints, in the order in which they were added.
    pub(crate) rows: Vec<Row<F>>,
    /// The witness, in the order in which it was made.
    pub(crate) values: Vec<F>,
}

impl<F: Field> Table<F> {
    /// The rows that fail when the last variables take the values of `tail`.
    pub(crate) fn broken_rows(&self, tail: &[F]) -> Vec<usize> {
        let values = [&self.values[..self.values.len() - tail.len()], tail].concat();
        let sum = |terms: &Vec<(F, usize)>| {
            terms.iter().fold(F::ZERO, |sum, &(factor, variable)| sum + factor * values[variable])
        };
        let is_broken = |&row: &usize| {
            let [a, b, c] = self.rows[row].0.each_ref().map(sum);
            a * b != c
        };
        (0..self.rows.len()).filter(is_broken).collect()
    }
}
