//! A JSON array of numbers, of arrays or of objects. Numbers stay text, and so keep every digit.

use std::fmt;

use hashloom_circuits::Error;
use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Reader;
use super::row::{self, MAX_CELLS, Shape};

/// No tree has more.
const MAX_LEVELS: usize = 65;

impl<'a> Reader<'a> {
    pub(super) fn read_json(&mut self) -> Result<(), Error> {
        if let Some(levels) = self.exported_levels() {
            return self.read_levels(&levels);
        }
        let (mut names, mut cells, mut refusal) = (Vec::new(), Vec::new(), Ok(()));
        let read = each_element(self.text, |row| {
            if refusal.is_ok() {
                refusal = self.read_element(row, &mut names, &mut cells);
            }
        });
        read.map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let line = error.line();
            Error::BadInput(format!("line {line}: not a JSON array of numbers: {cause:.200}"))
        })?;
        refusal
    }

    /// The first element sets the `names` of the columns, which are empty unless it is an object.
    fn read_element(
        &mut self,
        row: &'a str,
        names: &mut Vec<&'a str>,
        cells: &mut Vec<&'a str>,
    ) -> Result<(), Error> {
        let is_object = row.starts_with('{');
        cells.clear();
        extend(cells, row, self.most_cells());
        if let (0, Some(tree)) = (self.rows, self.tree) {
            match is_object {
                true => each_field(row, |name, _| {
                    names.extend((names.len() < MAX_CELLS).then_some(name))
                }),
                false => names.resize(cells.len().min(MAX_CELLS), ""),
            }
            if tree.columns.wanted().next().is_some() {
                let choice = tree.columns.choose(names, self.shape);
                self.choice = Some(choice.map_err(|cause| self.error(row, cause))?);
            }
        }
        if let Some(choice) = &self.choice {
            if is_object != names.iter().any(|name| !name.is_empty()) {
                return Err(self.error(row, "objects and other values are mixed in one array"));
            }
            if is_object {
                // The fields may come in any order, and those that are not needed may be absent.
                let (mut is_twice, mut place) = (false, 0);
                cells.clear();
                cells.resize(names.len(), "");
                each_field(row, |name, value| {
                    let usual = Some(place).filter(|&it| names.get(it) == Some(&name));
                    let column = usual.or_else(|| names.iter().position(|&it| it == name));
                    if let Some(column) = column.filter(|&it| choice.needs(it)) {
                        is_twice |= !std::mem::replace(&mut cells[column], value).is_empty();
                    }
                    place += 1;
                });
                let lacks = |column: usize| cells[column].is_empty() && choice.needs(column);
                if is_twice || (0..names.len()).any(lacks) {
                    return Err(
                        self.error(row, "the object lacks a chosen field, or has one twice")
                    );
                }
            }
        }
        self.push_chosen(row, cells)
            .map_err(|error| if is_object { self.offer(error, names) } else { error })
    }

    /// The insides of the arrays, if they have the lengths of the levels of a lean tree. That is what
    /// Semaphore and zk-kit export, and no list of leaves has such rows.
    fn exported_levels(&self) -> Option<Vec<&'a str>> {
        let has_flags = self.tree?.columns.wanted().next().is_some();
        let start = self.text.trim_start().strip_prefix('[')?.trim_start().strip_prefix('[')?;
        if has_flags
            || self.shape != Shape::Leaf(1)
            || !row::parts(start, ']').next()?.contains(',')
        {
            return None;
        }
        let mut levels = Vec::new();
        each_element(self.text, |it| {
            levels.extend((levels.len() <= MAX_LEVELS).then(|| inside(it)))
        })
        .ok()?;
        let levels: Vec<_> = levels.into_iter().collect::<Option<_>>()?;
        let lengths = levels.iter().map(|level| row::parts(level, ',').count());
        let halved = |&length: &usize| (length > 1).then(|| length.div_ceil(2));
        std::iter::successors(lengths.clone().next(), halved).eq(lengths).then_some(levels)
    }

    fn read_levels(&mut self, levels: &[&'a str]) -> Result<(), Error> {
        for level in levels {
            row::parts(level, ',').map(str::trim).try_for_each(|node| self.push(node, &[node]))?;
            self.levels.push(std::mem::take(&mut self.words));
        }
        self.words = self.levels.remove(0);
        Ok(())
    }
}

/// Adds `value` to `cells`, or its elements if it is an array. Of those past the `most`, it adds one.
pub(super) fn extend<'a>(cells: &mut Vec<&'a str>, value: &'a str, most: usize) {
    match inside(value) {
        Some(inner) => cells.extend(row::parts(inner, ',').take(most + 1).map(str::trim)),
        None => cells.push(value),
    }
}

fn inside(array: &str) -> Option<&str> {
    array.strip_prefix('[')?.strip_suffix(']')
}

/// Passes on the text of each element of an array, and keeps none.
fn each_element<'a>(array: &'a str, mut take: impl FnMut(&'a str)) -> serde_json::Result<()> {
    let mut json = serde_json::Deserializer::from_str(array);
    json.deserialize_seq(Each(|_, element| take(element))).and_then(|()| json.end())
}

/// The same for the name and the value of each field of an object that is known to be valid.
fn each_field<'a>(object: &'a str, take: impl FnMut(&'a str, &'a str)) {
    let _ = serde_json::Deserializer::from_str(object).deserialize_map(Each(take));
}

struct Each<C>(C);

impl<'a, C: FnMut(&'a str, &'a str)> Visitor<'a> for Each<C> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element::<&RawValue>()? {
            (self.0)("", element.get());
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut fields: A) -> Result<(), A::Error> {
        while let Some((name, value)) = fields.next_entry::<&RawValue, &RawValue>()? {
            (self.0)(row::unquote(name.get()), value.get());
        }
        Ok(())
    }
}
