//! The trees that change.

mod clients;
mod file;
mod flips;
mod history;
mod lists;
mod maps;
mod members;
mod readers;
mod search;
mod serde;

use hashloom_native::builder::Native;
use hashloom_native::{Error, Field};

fn native<F: Field>() -> Native<F> {
    Native::new()
}

fn words<F: Field>(values: impl IntoIterator<Item = u32>) -> Vec<F> {
    values.into_iter().map(F::from).collect()
}

/// Whether a gadget accepts. It may only fail by an assertion.
#[track_caller]
fn accepts<T>(outcome: Result<T, Error>) -> bool {
    match outcome {
        Err(Error::Rejected(_)) => false,
        outcome => outcome.map(|_| true).unwrap(),
    }
}
