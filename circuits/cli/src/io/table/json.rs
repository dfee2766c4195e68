//! A JSON array of numbers, of arrays or of objects. Numbers stay text, and so keep every digit.

use std::fmt;

use hashloom_circuits::Error;
use serde::Deserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Reader;
use super::columns::Choice;
use super::row::{self, MAX_CELLS, Shape};

/// No tree has more.
const MAX_LEVELS: usize = 65;
const MIXED: &str = "objects and other values are mixed in one array";

/// The name and the value of each field of an object, up to a limit.
type Fields<'a> = Vec<(&'a str, &'a str)>;

impl<'a> Reader<'a> {
    pub(super) fn read_json(&mut self) -> Result<(), Error> {
        if let Some(levels) = self.exported_levels() {
            return self.read_levels(&levels);
        }
        let has_objects =
            self.is_choosing() && self.elements().is_some_and(|it| it.starts_with('{'));
        let (mut names, mut cells, mut refusal) = (Vec::new(), Vec::new(), Ok(()));
        let read = match has_objects {
            true => each_object(self.text, |fields| {
                if refusal.is_ok() {
                    refusal = self.read_object(fields, &mut names, &mut cells);
                }
            }),
            false => each_element(self.text, |row| {
                if refusal.is_ok() {
                    refusal = self.read_element(row, &mut cells);
                }
            }),
        };
        read.map_err(|error| {
            // The text of a wrong type would quote the value.
            let cause =
                if has_objects && error.is_data() { MIXED.into() } else { error.to_string() };
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let line = error.line();
            Error::BadInput(format!("line {line}: not a JSON array of numbers: {cause:.200}"))
        })?;
        refusal
    }

    /// The text from the first element of the array on.
    fn elements(&self) -> Option<&'a str> {
        Some(self.text.trim_start().strip_prefix('[')?.trim_start())
    }

    fn read_element(&mut self, row: &'a str, cells: &mut Vec<&'a str>) -> Result<(), Error> {
        cells.clear();
        extend(cells, row, self.most_cells());
        if self.rows == 0 && self.is_choosing() {
            self.choose(row, &vec![""; cells.len()])?;
        }
        self.push_chosen(row, cells).map_err(|error| {
            let (mut json, mut fields) = (serde_json::Deserializer::from_str(row), Vec::new());
            match Object(&mut fields).deserialize(&mut json) {
                Ok(()) => self.offer(error, &Vec::from_iter(fields.iter().map(|field| field.0))),
                Err(_) => error,
            }
        })
    }

    /// The first object sets the `names` of the columns. In the others, the fields may come in any
    /// order, and those that are not needed may be absent.
    fn read_object(
        &mut self,
        fields: &Fields<'a>,
        names: &mut Vec<&'a str>,
        cells: &mut Vec<&'a str>,
    ) -> Result<(), Error> {
        let Some(&(row, _)) = fields.first() else {
            return Err(Error::BadInput(format!("object {} has no fields", self.rows + 1)));
        };
        if self.rows == 0 {
            names.extend(fields.iter().map(|field| field.0));
            self.choose(row, names)?;
        }
        cells.resize(names.len(), "");
        for column in self.choice.iter().flat_map(Choice::needed) {
            let mut found = fields.iter().filter(|field| field.0 == names[column]);
            match [found.next(), found.next()] {
                [Some(field), None] => cells[column] = field.1,
                _ => {
                    return Err(
                        self.error(row, "the object lacks a chosen field, or has one twice")
                    );
                }
            }
        }
        self.push_chosen(row, cells)
    }

    fn choose(&mut self, row: &str, names: &[&str]) -> Result<(), Error> {
        let choice = self.tree.map(|tree| tree.columns.choose(names, self.shape)).transpose();
        self.choice = choice.map_err(|cause| self.error(row, cause))?;
        Ok(())
    }

    /// The insides of the arrays, if they have the lengths of the levels of a lean tree. That is what
    /// Semaphore and zk-kit export, and no list of leaves has such rows.
    fn exported_levels(&self) -> Option<Vec<&'a str>> {
        let first = row::parts(self.tree.and(self.elements())?.strip_prefix('[')?, ']').next()?;
        if self.is_choosing() || self.shape != Shape::Leaf(1) || !first.contains(',') {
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
    matches!(array.as_bytes(), [b'[', .., b']']).then(|| &array[1..array.len() - 1])
}

/// Passes on the text of each element of an array, and keeps none.
fn each_element<'a>(array: &'a str, take: impl FnMut(&'a str)) -> serde_json::Result<()> {
    let mut json = serde_json::Deserializer::from_str(array);
    json.deserialize_seq(EachElement(take)).and_then(|()| json.end())
}

/// The same for the fields of each object, which spares a second pass over its text.
fn each_object<'a>(array: &'a str, take: impl FnMut(&Fields<'a>)) -> serde_json::Result<()> {
    let mut json = serde_json::Deserializer::from_str(array);
    json.deserialize_seq(EachObject(take)).and_then(|()| json.end())
}

struct EachElement<C>(C);

impl<'a, C: FnMut(&'a str)> Visitor<'a> for EachElement<C> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element::<&RawValue>()? {
            (self.0)(element.get());
        }
        Ok(())
    }
}

struct EachObject<C>(C);

impl<'a, C: FnMut(&Fields<'a>)> Visitor<'a> for EachObject<C> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<(), A::Error> {
        let mut fields = Vec::new();
        while elements.next_element_seed(Object(&mut fields))?.is_some() {
            (self.0)(&fields);
        }
        Ok(())
    }
}

/// Reads one object into a list that is used again for the next.
struct Object<'a, 'b>(&'b mut Fields<'a>);

impl<'a> DeserializeSeed<'a> for Object<'a, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for Object<'a, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut fields: A) -> Result<(), A::Error> {
        self.0.clear();
        while let Some((name, value)) = fields.next_entry::<&RawValue, &RawValue>()? {
            if self.0.len() < MAX_CELLS {
                self.0.push((row::unquote(name.get()), value.get()));
            }
        }
        Ok(())
    }
}
