//! The three verdicts on a builder circuit, and questions in which the user names the words.

use hashloom_circuits::Signal::{Input, Named, Public};
use hashloom_circuits::{NotProved, ProverField, Verdict};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::instances::{
    GRIFFIN_BLS12_381_T3, POSEIDON2_BLS12_381_T3, POSEIDON2_GOLDILOCKS_T12,
};
use hashloom_native::{Field, Instance};

use crate::support::{assert_fails, backends, settings};

/// The inputs are a secret, two bits of a path, and an index that may be tied to those bits.
struct Spend<F: Field> {
    hash: &'static Instance<F>,
    is_tied: bool,
}

impl<F: Field> Circuit for Spend<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let words = b.private_words(4, Some(&[42u32, 0, 1, 2].map(F::from)))?;
        words[1..3].iter().try_for_each(|bit| b.assert_bit(bit, "no bit"))?;
        if self.is_tied {
            let position = b.add_multiple(2u32.into(), &words[2], &words[1])?;
            b.assert_equal(&[position], &words[3..], "another index")?;
        }
        let nullifier =
            b.gadget(self.hash).sponge_hash(b"spend", &[words[0].clone(), words[3].clone()])?;
        b.expose_as("nullifier", &nullifier)
    }
}

#[test]
fn a_nullifier_over_an_untied_index_is_refuted() {
    fn check<F: ProverField>(hash: &'static Instance<F>) {
        for backend in backends::<F>() {
            let system = backend.open(&settings(backend.layouts()[0])).unwrap();
            let [untied, tied] = [false, true].map(|is_tied| Spend { hash, is_tied });
            let (note, nullifier) = ([Input(0), Input(1), Input(2)], [Named("nullifier")]);
            assert!(system.verdict(&untied).unwrap().is_certified(), "{backend:?}");

            let verdict = system.determines(&tied, &note, &nullifier).unwrap();
            let Verdict::Certified(certificate) = verdict else { panic!("{backend:?}: {verdict}") };
            assert_eq!(certificate.outputs().unwrap()[0], "public value 0 (nullifier)");

            let verdict = system.determines(&untied, &note, &nullifier).unwrap();
            let Verdict::Refuted(found) = verdict else { panic!("{backend:?}: {verdict}") };
            assert_eq!(found.inputs().unwrap()[0], ("input 0 (private)", F::from(42)));

            let nothing = system.determines(&tied, &note, &note).unwrap();
            assert_eq!(nothing, Verdict::NotProved(NotProved::NothingToProve));
            for missing in [Input(4), Public(F::DIGEST_WORDS), Named("root"), Named("")] {
                assert_fails(system.determines(&tied, &note, &[missing]), "uses no word");
            }
        }
    }
    check(&POSEIDON2_BLS12_381_T3);
    check(&POSEIDON2_GOLDILOCKS_T12);
    // A second witness takes roots here.
    check(&GRIFFIN_BLS12_381_T3);
}

/// A division of words of 16 bits, whose remainder may be compared with the divisor.
struct Division<F>([F; 2], bool);

impl<F: Field> Circuit for Division<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let words = b.private_words(2, Some(&self.0))?;
        let parts = b.advice(&words, |values| {
            let [number, divisor] = [0, 1].map(|at| values[at].to_limbs()[0] as u32);
            // Dusk and Groth16 make their keys on zeros.
            [number / divisor.max(1), number % divisor.max(1)].map(F::from)
        })?;
        b.range::<16>(&parts[0], "too large")?;
        let (remainder, divisor) =
            (b.range::<16>(&parts[1], "too large")?, b.range::<16>(&words[1], "too large")?);
        if self.1 {
            let (is_less, one) = (remainder.is_less_than(b, &divisor)?, b.constant(F::ONE)?);
            b.assert_equal(std::slice::from_ref(is_less.word()), &[one], "too large")?;
        }
        let sum = b.mul_add(&parts[0], &words[1], &parts[1])?;
        b.assert_equal(&[sum], &words[..1], "another number")?;
        b.expose(&parts[..1])
    }
}

#[test]
fn a_division_is_certified_with_its_comparison_and_refuted_without() {
    fn check<F: ProverField>() {
        for backend in backends::<F>() {
            let system = backend.open(&settings(backend.layouts()[0])).unwrap();
            let verdict =
                |is_sound| system.verdict(&Division([200u32, 7].map(F::from), is_sound)).unwrap();
            assert!(verdict(true).is_certified(), "{backend:?}: {}", verdict(true));
            assert!(
                matches!(verdict(false), Verdict::Refuted(_)),
                "{backend:?}: {}",
                verdict(false)
            );
        }
    }
    check::<hashloom_native::Bls12_381>();
    check::<hashloom_native::Goldilocks>();
}
