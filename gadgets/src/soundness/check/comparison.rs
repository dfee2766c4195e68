//! Whether a polynomial in small groups of digits keeps some bits from making p or more.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_integer::Integer;

use super::contradiction::{Interval, Sum, add, has_no_multiple};
use super::form::{Form, element, modulus, signed};
use super::multivariate::Unknown;
use super::rules::Checker;
use super::system::Column;
use crate::soundness::element::Element;

/// How many values one group may have.
const MOST_VALUES: usize = 256;

/// A variable that is 0 or 1, and whether the bit is 1 less that variable.
pub type Bit = (Column, bool);

/// A polynomial that is zero, and that shows modulo a number how some bits compare with p.
#[derive(Clone, Debug)]
pub struct Comparison<F> {
    /// The polynomial.
    pub sum: Sum<F>,
    /// Its variables. Those of any one term are in the same group.
    pub groups: Vec<Vec<Column>>,
    /// The number.
    pub modulus: BigInt,
}

/// Values of a group's variables, and the integer that its terms then add up to.
type Row = (HashMap<usize, i64>, BigInt);
/// The group of each variable.
type Owners = HashMap<usize, usize>;

impl<F: Element> Checker<F> {
    /// The variables of `bits`, if `scale` times the `equation` gives Σ 2ⁱ·bitᵢ, and that is below p.
    pub(super) fn strict_bits(
        &self,
        (equation, scale): (usize, F),
        bits: &[Bit],
        comparison: &Comparison<F>,
    ) -> Option<Vec<usize>> {
        let (system, mut terms, mut weight) = (&self.system, Vec::new(), F::UNIT);
        for &(column, is_flipped) in bits {
            (system.integers(column)? == [0, 1]).then_some(())?;
            terms.push((system.variable(column), if is_flipped { -weight } else { weight }));
            weight = weight + weight;
        }
        let variables = terms.iter().map(|term| term.0).collect();
        let rest = Form::new(terms, F::NIL).plus(-scale, &system.equations[equation]);
        rest.variables().all(|it| self.is_determined[it]).then_some(())?;
        self.is_below_p(bits, comparison).map(|()| variables)
    }

    /// A number above p − 1 has a first bit that is 1 where that has a 0. Each place is ruled out.
    fn is_below_p(&self, bits: &[Bit], comparison: &Comparison<F>) -> Option<()> {
        let (largest, m): (BigInt, _) = (modulus::<F>() - 1, &comparison.modulus);
        (bits.len() as u64 >= largest.bits() && *m > BigInt::ZERO).then_some(())?;
        let (mut groups, owners) = self.tabulate(comparison)?;
        let mut spans: Vec<_> = groups.iter().map(|rows| span(rows, m)).collect::<Option<_>>()?;
        for (place, &(column, is_flipped)) in bits.iter().enumerate().rev() {
            let variable = self.system.variable(column);
            let group = *owners.get(&variable)?;
            let rows_with = |bit: bool| {
                let fits = |row: &&Row| row.0[&variable] == i64::from(bit != is_flipped);
                Vec::from_iter(groups[group].iter().filter(fits).cloned())
            };
            let bit = largest.bit(place as u64);
            if !bit {
                spans[group] = span(&rows_with(true), m)?;
                is_impossible::<F>(&spans, m).then_some(())?;
            }
            groups[group] = rows_with(bit);
            spans[group] = span(&groups[group], m)?;
        }
        Some(())
    }

    /// The rows of each group, and then one row for the constant.
    fn tabulate(&self, it: &Comparison<F>) -> Option<(Vec<Vec<Row>>, Owners)> {
        let (mut groups, mut owners) = (Vec::new(), HashMap::new());
        for columns in it.groups.iter().chain([&Vec::new()]) {
            let mut rows = vec![(HashMap::new(), F::NIL)];
            for &column in columns {
                let values = self.system.integers(column)?;
                let variable = self.system.variable(column);
                (rows.len() * values.len() <= MOST_VALUES).then_some(())?;
                owners.insert(variable, groups.len());
                let extend = |(row, _): (HashMap<_, _>, F)| {
                    values.iter().map(move |&value| {
                        (row.clone().into_iter().chain([(variable, value)]).collect(), F::NIL)
                    })
                };
                rows = rows.into_iter().flat_map(extend).collect();
            }
            groups.push(rows);
        }
        for (monomial, factor) in self.total(&it.sum, &[]).0 {
            let variable =
                |it: &Unknown| if let Unknown::First(it) = *it { Some(it) } else { None };
            let variables: Vec<_> = monomial.iter().map(variable).collect::<Option<_>>()?;
            let group =
                variables.first().map_or(Some(&it.groups.len()), |it| owners.get(it)).copied()?;
            for (row, sum) in &mut groups[group] {
                let mut values = variables.iter().map(|it| row.get(it));
                *sum =
                    *sum + values.try_fold(factor, |by, it| Some(by * element(&(*it?).into())))?;
            }
        }
        let lift = |rows: Vec<(_, F)>| rows.into_iter().map(|it| (it.0, signed(it.1))).collect();
        Some((groups.into_iter().map(lift).collect(), owners))
    }
}

/// The bounds of the rows' integers, and of their least residues in magnitude.
fn span(rows: &[Row], modulus: &BigInt) -> Option<[Interval; 2]> {
    let half: BigInt = modulus / 2;
    let bounds = |lift: &dyn Fn(&BigInt) -> BigInt| {
        let values = || rows.iter().map(|row| lift(&row.1));
        Some([values().min()?, values().max()?])
    };
    Some([bounds(&BigInt::clone)?, bounds(&|it| (it + &half).mod_floor(modulus) - &half)?])
}

/// A sum between −p and p that is zero mod p is the integer zero, and so is zero mod `m` too.
fn is_impossible<F: Element>(spans: &[[Interval; 2]], m: &BigInt) -> bool {
    let [mut sum, mut residue] = <[Interval; 2]>::default();
    for span in spans {
        add(&mut sum, &span[0]);
        add(&mut residue, &span[1]);
    }
    let p = modulus::<F>();
    sum.iter().all(|it| it.magnitude() < p.magnitude()) && has_no_multiple(&residue, m)
}
