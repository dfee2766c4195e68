//! Assertions about constructors. The oracles' tests of fields use them too.

use hashloom_native::{Error, Permutation};
use hashloom_vectors::cases;

#[track_caller]
pub(crate) fn assert_gives<P: Permutation>(name: &str, permutation: Result<P, Error>) {
    let (permutation, cases) = (permutation.unwrap(), cases::<P::Field>(name, "permute"));
    assert!(!cases.is_empty());
    for mut case in cases {
        permutation.rounds(&mut case.input);
        assert_eq!(case.input, case.output, "{name}");
    }
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, Error>, cause: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(cause), "{message}");
}
