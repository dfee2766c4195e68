//! A private payment, written once and proved in five proof systems: "I own a note in this tree,
//! this is its nullifier, and these two new notes share out its amount".

use hashloom_circuits::{Backend, Error, ProverField, Settings};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::{Field, Instance, MerkleTree, Opening, Sponge, TreeShape, instances::*};

/// A note's secret has as many words as a digest. Its amount follows, and has `BITS` bits.
struct Payment<F: Field, const BITS: u32> {
    hash: &'static Instance<F>,
    /// The note that is spent, and the two new ones.
    notes: Option<[Vec<F>; 3]>,
    opening: Option<Opening<F>>,
}

impl<F: Field, const BITS: u32> Circuit for Payment<F, BITS> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let mut open_note = |index: usize| {
            let note = self.notes.as_ref().map(|notes| &notes[index][..]);
            let note = b.private_words(F::DIGEST_WORDS + 1, note)?;
            let amount = b.range::<BITS>(&note[F::DIGEST_WORDS], "an amount is out of range")?;
            let commitment = b.gadget(self.hash).sponge_hash(b"note", &note)?;
            Ok::<_, B::Error>((note, amount, commitment))
        };
        let (mut spent, amount, leaf) = open_note(0)?;
        let ((_, paid, payment), (_, kept, change)) = (open_note(1)?, open_note(2)?);
        let total = paid.checked_add(b, &kept, "the new notes hold too much")?;
        b.assert_equal(&[total.word().clone()], &[amount.word().clone()], "the amounts differ")?;

        let mut hash = b.gadget(self.hash);
        let path = hash.private_path(TreeShape::new(2, 20)?, self.opening.as_ref())?;
        let root = hash.merkle_root(&leaf, &path)?;
        spent.push(path.index().clone());
        let nullifier = hash.sponge_hash(b"nullifier", &spent)?;
        [root, nullifier, payment, change].iter().try_for_each(|digest| b.expose(digest))
    }
}

fn pay<F: ProverField, const BITS: u32>(
    backend: Backend,
    hash: &'static Instance<F>,
) -> Result<(), Error> {
    let note = |amount: u32| {
        let secret = (0..F::DIGEST_WORDS).map(|_| F::random(&mut rand::rng()));
        secret.chain([amount.into()]).collect::<Vec<_>>()
    };
    let notes = [note(100), note(30), note(70)];
    let mut tree = MerkleTree::with_shape(hash, TreeShape::new(2, 20)?, Vec::new())?;
    tree.append(&Sponge::hash(hash, b"note", &notes[0])?)?;
    let payment = Payment::<F, BITS> { hash, notes: Some(notes), opening: Some(tree.open(0)?) };

    // A deployment takes its setup from a ceremony, with `with_srs`.
    let system = backend.open(&Settings::default().with_insecure_setup())?;
    let keys = system.setup(&Payment::<F, BITS> { hash, notes: None, opening: None })?;
    let proof = keys.prove(&payment)?;
    // The verifier brings its own root. The payer announces the nullifier and the new notes.
    keys.verify(&[tree.root(), &proof.public[F::DIGEST_WORDS..]].concat(), &proof)?;

    let (forgeries, certificate) = (system.audit(&payment)?, system.certify(&payment)?);
    println!("{}: verified {} bytes, at {} rows", backend.name(), proof.bytes.len(), keys.rows());
    println!(
        "  rejected {forgeries} forgeries, certified {} constraints",
        certificate.constraints()
    );
    Ok(())
}

fn main() -> Result<(), Error> {
    for backend in [Backend::Halo2, Backend::Halo2Kzg, Backend::Groth16] {
        if backend.is_built() {
            pay::<_, 60>(backend, &POSEIDON2_BN254_T3)?;
        }
    }
    if Backend::Dusk.is_built() {
        pay::<_, 60>(Backend::Dusk, &POSEIDON2_BLS12_381_T3)?;
    }
    if Backend::Plonky3.is_built() {
        pay::<_, 60>(Backend::Plonky3, &POSEIDON2_GOLDILOCKS_T12)?;
        // An amount must fit a word.
        pay::<_, 29>(Backend::Plonky3, &POSEIDON2_KOALABEAR_T24)?;
    }
    Ok(())
}
