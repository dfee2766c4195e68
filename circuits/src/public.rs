//! Comparing public values, and finding them by name.

use std::fmt::Display;

use crate::Error;

/// Fails unless a proof's public values are the `expected` ones. Those with a name are called by it.
pub fn check_public<T: PartialEq + Display>(
    names: &[String],
    found: &[T],
    expected: &[T],
) -> Result<(), Error> {
    let difference = match found.iter().zip(expected).position(|(found, meant)| found != meant) {
        Some(i) => {
            let name = names.get(i).filter(|name| !name.is_empty()).cloned();
            let name = name.unwrap_or_else(|| format!("number {}", i + 1));
            format!("{name} is {}, not {}", found[i], expected[i])
        }
        None if found.len() == expected.len() => return Ok(()),
        None => format!("it has {}, not {}", found.len(), expected.len()),
    };
    Err(Error::Failed(format!("the proof is about other values: {difference}")))
}

/// The values of `named` in the order of `names`, with `None` under each name that it lacks.
pub fn order<T: Copy>(names: &[String], named: &[(&str, &[T])]) -> Result<Vec<Option<T>>, Error> {
    let mut ordered = vec![None; names.len()];
    for &(name, values) in named {
        let places = places(names, name)?;
        if places.len() != values.len() || ordered[places[0]].is_some() {
            let all = named.iter().filter(|other| other.0 == name).map(|other| other.1.len());
            return Err(Error::BadInput(format!(
                "{name:?} names {} of the public values, and is given {}",
                places.len(),
                all.sum::<usize>()
            )));
        }
        places.into_iter().zip(values).for_each(|(place, &value)| ordered[place] = Some(value));
    }
    Ok(ordered)
}

/// Where the values of this name are. There is at least one.
pub(crate) fn places(names: &[String], name: &str) -> Result<Vec<usize>, Error> {
    let places = Vec::from_iter((0..names.len()).filter(|&place| names[place] == name));
    if !places.is_empty() {
        return Ok(places);
    }
    let mut known = Vec::from_iter(names.iter().map(String::as_str).filter(|it| !it.is_empty()));
    known.dedup();
    Err(Error::BadInput(match known[..] {
        [] => "the public values have no names, so give them in order".into(),
        _ => {
            format!("no public value is named {name:.64?}; the names are {:.400}", known.join(", "))
        }
    }))
}
