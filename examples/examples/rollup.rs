//! A small rollup. Its operator keeps balances in a sparse tree and spent nullifiers in an indexed
//! one, both on disk. A proof says: "one transfer takes the chain's state from this one to that one".

use hashloom_circuits::{Backend, ProverField, Settings};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::trees::*;
use hashloom_native::{Field, Instance, Sponge, instances::*};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// An account's key is the hash of its owner's secret, and both are as long as a digest. Each nonce of
/// a secret can be used once.
struct Order<F> {
    secret: Vec<F>,
    nonce: F,
    recipient: Vec<F>,
    amount: F,
}

struct Witness<F: Field> {
    order: Order<F>,
    root: Vec<F>,
    spent: Head<F>,
    /// The balance and the opening of the sender, and then of the recipient.
    accounts: [(Vec<F>, SparseOpening<F>); 2],
    nullifier: IndexedInsertion<F>,
}

/// A balance has `BITS` bits.
struct Transfer<'a, F: Field, const BITS: u32> {
    hash: &'a Instance<F>,
    balances: &'a Sparse<F>,
    nullifiers: &'a Indexed<F>,
    witness: Option<Witness<F>>,
}

impl<F: Field, const BITS: u32> Circuit for Transfer<'_, F, BITS> {
    type Field = F;

    fn define<B: Builder<Field = F>>(&self, b: &mut B) -> Result<(), B::Error> {
        let witness = self.witness.as_ref();
        let mut root = b.private_words(F::DIGEST_WORDS, witness.map(|it| &it.root[..]))?;
        b.expose(&root)?;
        let spent = Head::public(b, self.nullifiers, witness.map(|it| &it.spent))?;
        let order = witness.map(|it| &it.order);
        let secret = b.private_words(F::DIGEST_WORDS, order.map(|it| &it.secret[..]))?;
        let nonce = b.private(order.map(|it| it.nonce))?;
        let recipient = b.private_words(F::DIGEST_WORDS, order.map(|it| &it.recipient[..]))?;
        let amount = b.private(order.map(|it| it.amount))?;
        let amount = b.range::<BITS>(&amount, "the amount is too large")?;
        let sender = b.gadget(self.hash).sponge_hash(b"account", &secret)?;

        for (side, key) in [&sender[..], &recipient].into_iter().enumerate() {
            let account = witness.map(|it| &it.accounts[side]);
            let old = b.private_words(1, account.map(|it| &it.0[..]))?;
            let balance = b.range::<BITS>(&old[0], "a balance is too large")?;
            let new = match side {
                0 => balance.checked_sub(b, &amount, "the sender has too little")?,
                _ => balance.checked_add(b, &amount, "the recipient would have too much")?,
            };
            let values = [&old[..], &[new.word().clone()]];
            root = self.balances.update(b, &root, key, values, account.map(|it| &it.1))?;
        }

        let once = [secret, vec![nonce]].concat();
        let nullifier = b.gadget(self.hash).sponge_hash(b"nullifier", &once)?;
        let spent =
            self.nullifiers.insert(b, &spent, &nullifier, witness.map(|it| &it.nullifier))?;
        b.expose(&root)?;
        spent.expose(b)
    }
}

struct Operator<'a, F: Field> {
    hash: &'a Instance<F>,
    balances: Tree<Sparse<F>, FileStore>,
    nullifiers: Tree<Indexed<F>, FileStore>,
}

impl<F: Field> Operator<'_, F> {
    /// What the chain stores.
    fn state(&self) -> Vec<F> {
        [self.balances.root(), self.nullifiers.root(), &[self.nullifiers.head().size]].concat()
    }

    fn account(&self, secret: &[F]) -> Result<Vec<F>> {
        Ok(Sponge::hash(self.hash, b"account", secret)?.to_vec())
    }

    /// Changes the trees, without a commit.
    fn apply(&mut self, order: Order<F>) -> Result<Witness<F>> {
        let (root, spent) = (self.balances.root().to_vec(), self.nullifiers.head());
        let sender = self.account(&order.secret)?;
        let mut add = |key: &[F], amount: F| -> Result<_> {
            let old = self.balances.get(key)?.ok_or("there is no such account")?;
            let opening = self.balances.update(key, &[old[0] + amount])?;
            Ok((old, opening))
        };
        let accounts = [add(&sender, -order.amount)?, add(&order.recipient, order.amount)?];
        let once = [&order.secret[..], &[order.nonce]].concat();
        let nullifier = self.nullifiers.insert(&Sponge::hash(self.hash, b"nullifier", &once)?)?;
        Ok(Witness { order, root, spent, accounts, nullifier })
    }
}

fn run<F: ProverField, const BITS: u32>(backend: Backend, hash: &Instance<F>) -> Result<()> {
    let (balances, nullifiers) = (&Sparse::new(hash, hash, 40)?, &Indexed::new(hash, hash, 28, 1)?);
    let folder = tempfile::tempdir()?;
    let files = ["balances.tree", "nullifiers.tree"].map(|name| folder.path().join(name));
    let mut operator = Operator {
        hash,
        balances: Tree::create(balances, FileStore::create(&files[0])?)?,
        nullifiers: Tree::create(nullifiers, FileStore::create(&files[1])?)?,
    };
    let secret = || Vec::from_iter((0..F::DIGEST_WORDS).map(|_| F::random(&mut rand::rng())));
    let (alice, bob) = (secret(), operator.account(&secret())?);
    let entries = [operator.account(&alice)?, vec![100u32.into()], bob.clone(), vec![F::ZERO]];
    operator.balances.insert_all(&entries.concat())?;
    operator.balances.commit()?;
    let mut chain = operator.state();

    let system = backend.open(&Settings::default())?;
    let transfer = |witness| Transfer::<F, BITS> { hash, balances, nullifiers, witness };
    let keys = system.setup(&transfer(None))?;
    // The second order repeats the first one's nonce, and the third spends more than is left.
    for (nonce, amount) in [(1u32, 70u32), (1, 10), (2, 70)] {
        let (secret, recipient) = (alice.clone(), bob.clone());
        let order = Order { secret, nonce: nonce.into(), recipient, amount: amount.into() };
        let proved = operator.apply(order).and_then(|witness| {
            let transfer = transfer(Some(witness));
            Ok((keys.prove(&transfer)?, system.certify(&transfer)?))
        });
        match proved {
            Ok((proof, certificate)) => {
                // The chain brings its own state, and the operator announces the next one.
                let next = &proof.public[chain.len()..];
                keys.verify(&[&chain[..], next].concat(), &proof)?;
                chain = next.to_vec();
                // After a crash between the two, `at_root` finds the commit that the chain has.
                operator.balances.commit().and(operator.nullifiers.commit())?;
                println!(
                    "{}: paid {amount} in {} rows, and certified {} constraints",
                    backend.name(),
                    keys.rows(),
                    certificate.constraints()
                );
            }
            Err(cause) => {
                operator.balances.discard();
                operator.nullifiers.discard();
                println!("  refused {amount}: {cause}");
            }
        }
        assert_eq!(operator.state(), chain);
    }

    drop(operator);
    let reopened = Tree::load(balances, FileStore::open(&files[0])?)?;
    assert_eq!(reopened.get(&bob)?, Some(vec![70u32.into()]));
    Ok(())
}

fn main() -> Result<()> {
    if Backend::Halo2.is_built() {
        run::<_, 64>(Backend::Halo2, &POSEIDON2_PALLAS_T3)?;
    }
    if Backend::Plonky3.is_built() {
        // A balance must fit a word.
        run::<_, 62>(Backend::Plonky3, &POSEIDON2_GOLDILOCKS_T12)?;
        run::<_, 29>(Backend::Plonky3, &POSEIDON2_KOALABEAR_T24)?;
    }
    Ok(())
}
