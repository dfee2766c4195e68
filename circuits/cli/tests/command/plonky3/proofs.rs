//! Keys, proofs and their masks.

use std::collections::BTreeSet;

use hashloom_catalogue::statement::Statement;
use hashloom_circuits::Backend::Plonky3;
use hashloom_circuits::internal::bench::Size;
use hashloom_circuits::internal::plonky3::StarkField;
use hashloom_circuits::{ProverField, Settings, VerifyingKey};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::instances::*;
use hashloom_native::internal::{AnyInstance, entries};
use hashloom_native::{Field, Instance, KoalaBear, TreeShape};
use p3_batch_stark::BatchProof;
use sha2::{Digest, Sha256};

use crate::support::{assert_fails, bench, prover};

/// A secret's digest under each hash, which is public this many times.
struct Digests<F: Field>(Vec<&'static Instance<F>>, u32, usize);

impl<F: Field> Circuit for Digests<F> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let secret = [b.private(Some(self.1.into()))?];
        for hash in &self.0 {
            let digest = b.gadget(hash).sponge_hash(b"test", &secret)?;
            (0..self.2).try_for_each(|_| b.expose(&digest))?;
        }
        Ok(())
    }
}

#[test]
fn a_key_takes_only_its_own_proofs_and_values() {
    fn check<F: ProverField>(hashes: &[&'static Instance<F>], repeats: usize) {
        let circuit = |secret| Digests(hashes.to_vec(), secret, repeats);
        let keys = [false, true].map(|is_hiding| {
            let system = Plonky3.open(&Settings::default().with_zero_knowledge(is_hiding)).unwrap();
            system.setup(&circuit(0)).unwrap()
        });
        for (own, other) in [(&keys[0], &keys[1]), (&keys[1], &keys[0])] {
            let key =
                VerifyingKey::<F>::from_bytes(&own.verifying_key().unwrap().to_bytes()).unwrap();
            let mut proof = own.prove(&circuit(7)).unwrap();
            key.verify(&proof.public, &proof).unwrap();
            assert_fails(other.verify(&proof.public, &proof), "does not verify");
            if let Some(last) = proof.public.last_mut() {
                *last += F::ONE;
                assert_fails(key.verify(&proof.public, &proof), "does not verify");
            }
        }
    }
    check(&[&MONOLITH_GOLDILOCKS_T8, &TIP4P_GOLDILOCKS_T12, &RPO_GOLDILOCKS_T12], 1);
    check(&[&POSEIDON2_KOALABEAR_T16], 40);
    check(&[&POSEIDON2_BABYBEAR_T24], 0);
    check::<KoalaBear>(&[], 0);
}

/// Each of these would be a valid key, but for the time or the memory that it takes to read.
#[test]
fn a_key_beyond_the_limits_of_size_is_refused() {
    use hashloom_gadgets::internal::plonky3::{Op, Shape};
    type Stored = (bool, Vec<Shape>, Vec<u8>, Option<[u8; 32]>);

    let (prover, path) = (prover(Plonky3, "standard"), TreeShape::new(2, 1).unwrap());
    let netlist = Statement::Membership(path).netlist(&MONOLITH_GOLDILOCKS_T12).unwrap();
    let keys = prover.compile(netlist, None).unwrap().setup(None, false).unwrap().keys;
    let key: Stored = postcard::from_bytes(&keys.verifying_key().unwrap()).unwrap();
    let read = |key: &Stored| prover.verifier(&postcard::to_allocvec(key).unwrap(), 4);
    let with_copies = |at: usize, copies: usize| {
        let mut more = key.clone();
        more.1.extend(vec![key.1[at].clone(); copies]);
        more.2.extend(vec![key.2[at]; copies]);
        more
    };
    let work = |&at: &usize| key.1[at].work();
    let (least, most) = ((1..key.1.len()).min_by_key(work), (1..key.1.len()).max_by_key(work));
    let (least, most, room) = (least.unwrap(), most.unwrap(), 256 - key.1.len());
    assert!(read(&with_copies(least, room)).is_ok() && read(&with_copies(most, 2)).is_ok());
    assert_fails(read(&with_copies(least, room + 1)), "malformed");
    assert_fails(read(&with_copies(most, 100)), "malformed");

    let with_public_ops = |count: usize| {
        let mut more = key.clone();
        more.1[0].ops.extend(vec![Op::AssertEqual(0, 0); count]);
        more
    };
    assert!(read(&with_public_ops(8)).is_ok());
    assert_fails(read(&with_public_ops(256)), "malformed");
}

#[test]
fn a_chain_stays_on_the_bus_of_blocks_and_fills_its_table() {
    let cost = bench(&POSEIDON2_KOALABEAR_T16, Plonky3, "standard", Size::Fill(8));
    assert_eq!((cost.count, cost.k, cost.rows_per_hash), (256, 8, 1.0));
    assert_eq!((cost.columns, cost.constraints, cost.lookups, cost.degree), (164, 148, 0, 3));
    assert!(cost.verified && cost.conjectured_bits >= Some(100));
    let cost = bench(&MONOLITH_GOLDILOCKS_T12, Plonky3, "standard", Size::Count(3));
    assert_eq!((cost.lookups, cost.k), (6 * 4 * 8, 8));
}

/// The sum of a table on the buses is public. With the same challenges it would test a guess of the
/// witness, so it must depend on the masks, and not only the commitments must.
#[test]
fn each_table_has_a_fresh_mask_that_another_table_takes_back() {
    use hashloom_gadgets::internal::plonky3::{Cheat, Column, Layout, TableBuilder};
    use hashloom_gadgets::plonky3::Plonky3Field;
    use hashloom_native::Goldilocks;
    use p3_air::BaseAir;

    let mut b = TableBuilder::new(Cheat::default());
    Digests(vec![&MONOLITH_GOLDILOCKS_T12], 7, 1).define(&mut b).unwrap();
    let (layout, mut drawn) = (Layout::new(&b, true).unwrap(), 1000u32);
    let mut traces = layout.traces(&b);
    layout.complete(&mut traces, || {
        drawn += 1;
        Goldilocks::from(drawn)
    });
    let (mut masks, mut unmasked) = (BTreeSet::new(), 0);
    for (table, trace) in layout.tables.iter().zip(&traces) {
        let (port, fixed) =
            (table.shape().messages.last().unwrap(), table.preprocessed_trace().unwrap());
        let word = |field: &Column| match *field {
            Column::Main(column) => Some(u64::from(Goldilocks::from_plonky3(trace.values[column]))),
            _ => None,
        };
        let words = Vec::from_iter(port.fields.iter().filter_map(word));
        let counts = fixed.values[fixed.width - 1] == Goldilocks::ONE.to_plonky3();
        match counts
            && words.len() == 4
            && words.iter().all(|it| (1001..=drawn.into()).contains(it))
        {
            true => masks.extend(words),
            false => unmasked += 1,
        }
    }
    assert_eq!((masks.len(), unmasked), (4 * (traces.len() - 1), 1));
}

#[test]
fn two_proofs_of_one_witness_share_nothing_unless_they_do_not_hide() {
    let circuit = Digests(vec![&POSEIDON2_KOALABEAR_T16], 7, 1);
    let proofs = |is_hiding| {
        let system = Plonky3.open(&Settings::default().with_zero_knowledge(is_hiding)).unwrap();
        let keys = system.setup(&circuit).unwrap();
        [(); 2].map(|()| keys.prove(&circuit).unwrap().bytes)
    };
    type Hiding = BatchProof<<KoalaBear as StarkField>::Hiding>;
    let [one, two] = proofs(true).map(|it| postcard::from_bytes::<Hiding>(&it).unwrap());
    assert_ne!(one.commitments.main, two.commitments.main);
    assert!(one.opened_values.instances.iter().all(|it| it.base_opened_values.random.is_some()));
    type Plain = BatchProof<<KoalaBear as StarkField>::Plain>;
    let [one, two] = proofs(false).map(|it| postcard::from_bytes::<Plain>(&it).unwrap());
    assert_eq!(one.commitments.main, two.commitments.main);
}

/// Plonky3's hiding commitments can deadlock where several threads extend the tables' quotients.
#[test]
fn many_threads_prove_many_tables() {
    let circuit = Digests(vec![&POSEIDON2_KOALABEAR_T16, &POSEIDON2_KOALABEAR_T24], 7, 64);
    let keys = Plonky3.open(&Settings::default()).unwrap().setup(&circuit).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap();
    for _ in 0..4 {
        let proof = pool.install(|| keys.prove(&circuit)).unwrap();
        keys.verify(&proof.public, &proof).unwrap();
    }
}

/// A stored proof is of these very tables, so they never change.
#[test]
fn the_circuits_are_pinned() {
    fn pin<F: ProverField>(hash: &Instance<F>) -> String {
        let path = Statement::Membership(TreeShape::new(2, 2).unwrap());
        let netlist = path.netlist(&hash.allowing_invertible_compression()).unwrap();
        let keys = prover(Plonky3, "standard").compile(netlist, None).unwrap().setup(None, false);
        let digest = Sha256::digest(keys.unwrap().keys.verifying_key().unwrap());
        format!("{} {}\n", hash.name(), hex::encode(&digest[..8]))
    }
    let found = entries().filter_map(|entry| match entry.instance {
        AnyInstance::Goldilocks(hash) => Some(pin(hash)),
        AnyInstance::KoalaBear(hash) => Some(pin(hash)),
        AnyInstance::BabyBear(hash) => Some(pin(hash)),
        _ => None,
    });
    assert_eq!(String::from_iter(found), include_str!("pins.txt"));
}
