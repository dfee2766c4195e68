//! What a backend supplies. The benchmark, the audit, the certifier and proof files need no more.

use std::ops::RangeInclusive;

use hashloom_gadgets::internal::{ForgeryKind, Omission};
use hashloom_gadgets::soundness::internal::Trace;
use hashloom_gadgets::soundness::{Constraints, Violation};
use hashloom_native::Field;
use hashloom_native::builder::Netlist;
use rayon::prelude::*;
use web_time::Instant;

use crate::Error;
use crate::io::memory;

/// A backend over one field, in one layout.
pub trait Prover<F: Field>: Send + Sync {
    /// What the drivers need to know of it.
    fn properties(&self) -> Properties;

    /// Lays a circuit out, which takes no keys. With an `omission`, it is unsound on purpose.
    fn compile(
        &self,
        netlist: Netlist<F>,
        omission: Option<Omission>,
    ) -> Result<Box<dyn Compiled<F>>, Error>;

    /// Reads what [`KeyPair::verifying_key`] gave in any layout, for so many public values. No bytes
    /// may make it, or the verifier that it returns, panic.
    fn verifier(&self, key: &[u8], outputs: usize) -> Result<Box<dyn Verifier<F>>, Error>;

    /// Its files in the formats of snarkjs, if that has the same proof system.
    fn snarkjs(&self) -> Option<&'static dyn Snarkjs<F>> {
        None
    }

    /// The same with Plonky2's own blinding, which stored keys and proofs may have. It changes the
    /// circuit, and does not hide the witness.
    fn with_stock_blinding(&self) -> Option<Box<dyn Prover<F>>> {
        None
    }
}

/// Facts about a [`Prover`].
#[derive(Clone, Copy, Debug)]
pub struct Properties {
    /// The backend's name.
    pub backend: &'static str,
    /// The layout's name.
    pub layout: &'static str,
    /// Whether its proofs hide the witness.
    pub zero_knowledge: bool,
    /// Whether it makes its own setup, and could forge proofs with what it then learns.
    pub insecure_setup: bool,
    /// A benchmark makes no chain of more than 2^`max_k` rows.
    pub max_k: u32,
    /// Whether its benchmark chains compressions, and not bare permutations.
    pub chains_compressions: bool,
    /// Whether it has other gates for a call with a swap, which the audit must then try.
    pub fuses_swaps: bool,
}

/// A circuit that has been laid out.
pub trait Compiled<F: Field>: Send + Sync {
    /// The rows that its operations take, without tables, padding or what the prover adds.
    fn rows(&self) -> usize;

    /// What those rows hold.
    fn cost(&self) -> Result<Cost, Error>;

    /// How many more such rows fit in 2^`k`, unless the circuit itself does not fit.
    fn spare_rows(&self, k: u32) -> Result<Option<usize>, Error>;

    /// Fails if a circuit with these gates and 2^`k` rows would not fit in the free memory.
    fn check_room(&self, k: u32) -> Result<(), Error>;

    /// Bounds on the length of a proof for a circuit with these gates and about 2^`k` rows.
    fn proof_bytes(&self, k: u32) -> RangeInclusive<usize>;

    /// Whether a proof of this very circuit can have so many bytes, as far as that shows without keys.
    fn may_have_proof_of(&self, _bytes: usize) -> bool {
        true
    }

    /// Makes the keys, or restores them from what [`KeyPair::save`] gave or from a ceremony's file.
    /// Unless `will_prove`, the proving key may wait until it is needed.
    fn setup(&self, saved: Option<&[u8]>, will_prove: bool) -> Result<Setup<F>, Error>;

    /// The constraints that the real prover holds, with the witness for `inputs`.
    fn view(&self, inputs: &[F]) -> Result<Box<dyn View<F> + '_>, Error>;
}

/// What the rows of a circuit hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// The constraints.
    pub constraints: usize,
    /// The table lookups.
    pub lookups: usize,
    /// The advice cells, on Halo2.
    pub cells: usize,
    /// The advice columns, or the wires of the widest gate.
    pub columns: usize,
    /// The highest degree of a constraint.
    pub degree: usize,
}

/// The result of [`Compiled::setup`].
pub struct Setup<F> {
    /// The keys.
    pub keys: Box<dyn KeyPair<F>>,
    /// The rows of the whole circuit, before padding.
    pub rows: usize,
    /// The circuit is padded to 2^k rows.
    pub k: u32,
    /// The milliseconds that it took, without parameters that other circuits can share.
    pub ms: f64,
}

/// The proving and verifying keys of one circuit.
pub trait KeyPair<F: Field>: Verifier<F> {
    /// A proof that `inputs` give `public`.
    fn prove(&self, inputs: &[F], public: &[F]) -> Result<Vec<u8>, Error>;

    /// A proof of any witness in the numbering of `constraints`, whether or not it is right.
    fn prove_witness(&self, constraints: &Constraints<F>, witness: &[F]) -> Result<Vec<u8>, Error>;

    /// What does not follow from the circuit, and then what is slow to work out from it. A verifier
    /// must not rely on that second part, since anyone may have written the file.
    fn save(&self) -> Result<Vec<u8>, Error>;

    /// All that [`Prover::verifier`] needs.
    fn verifying_key(&self) -> Result<Vec<u8>, Error>;
}

/// A proof with its public values, which have the circuit's length.
pub type Claimed<'a, F> = (&'a [F], &'a [u8]);

/// The verifying key of one circuit.
pub trait Verifier<F: Field>: Send + Sync {
    /// Whether `proof` holds for `public`, which has the circuit's length.
    fn verify(&self, public: &[F], proof: &[u8]) -> bool;

    /// Whether all the proofs hold.
    fn verify_all(&self, proofs: &[Claimed<'_, F>]) -> bool {
        proofs.par_iter().all(|(public, proof)| self.verify(public, proof))
    }

    /// Where its setup is from.
    fn origin(&self) -> Origin;

    /// The bits of security that a hash-based proof is conjectured to have.
    fn conjectured_bits(&self) -> Option<u32> {
        None
    }

    /// The source of a contract that accepts the proofs that [`verify`](Self::verify) does.
    fn solidity_verifier(&self) -> Result<String, Error> {
        Err(no_contract())
    }
}

/// Where the secret behind some keys is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The proof system has none.
    NoSetup,
    /// From the public ceremony of this name.
    Ceremony(&'static str),
    /// From a ceremony for this circuit, which the user brought.
    Snarkjs,
    /// From one process, or from a reference string that nobody vouches for.
    Insecure,
}

impl Origin {
    /// The name of the public ceremony.
    pub fn ceremony(self) -> Option<&'static str> {
        if let Self::Ceremony(name) = self { Some(name) } else { None }
    }
}

/// Conversions to and from the files of snarkjs. Keys and proofs are in the backend's own bytes.
pub trait Snarkjs<F: Field>: Sync {
    /// The `.r1cs` file.
    fn r1cs(&self, netlist: Netlist<F>) -> Result<Vec<u8>, Error>;
    /// The `.wtns` file.
    fn wtns(&self, netlist: Netlist<F>, inputs: &[F]) -> Result<Vec<u8>, Error>;
    /// `verification_key.json`.
    fn write_key(&self, key: &[u8]) -> Result<String, Error>;
    /// The key in that file, and the number of its public values.
    fn read_key(&self, json: &[u8]) -> Result<(Vec<u8>, usize), Error>;
    /// `proof.json`.
    fn write_proof(&self, proof: &[u8]) -> Result<String, Error>;
    /// The proof in that file.
    fn read_proof(&self, json: &[u8]) -> Result<Vec<u8>, Error>;
}

/// A circuit's real constraints with an honest witness, and the means to depart from it.
pub trait View<F> {
    /// The constraints, with that witness.
    fn constraints(&self) -> &Constraints<F>;

    /// The cell of each of the prover's inputs. One that nothing uses may have none.
    fn inputs(&self) -> Vec<Option<usize>>;

    /// Where the wires of the netlist are.
    fn trace(&self) -> Result<Trace<F>, Error>;

    /// The cells that the circuit's operations fill.
    fn cells(&self) -> Vec<usize>;

    /// The witness that follows from other inputs.
    fn witness(&self, inputs: &[F]) -> Result<Vec<F>, Error>;

    /// Each way to change a hint and recompute all that follows it.
    fn forgeries(&self) -> Result<Vec<Forgery<'_, F>>, Error>;

    /// What a constraint is there for, if the backend knows more than its name says.
    fn purpose(&self, _: &Violation) -> Option<&'static str> {
        None
    }
}

/// Works a forged witness out, which only the forgeries of a sample need.
pub(crate) type Forge<'a, F> = Box<dyn Fn() -> Result<Vec<F>, Error> + 'a>;

/// A departure from the honest witness.
pub struct Forgery<'a, F> {
    /// Its kind.
    pub kind: ForgeryKind,
    /// What it changes.
    pub target: String,
    /// Where it is within its gate. The other uses of that gate have the same places.
    pub place: String,
    /// Whether it is known to lie inside a call of a permutation.
    pub is_in_call: bool,
    /// The forged witness.
    pub witness: Forge<'a, F>,
    /// A witness with the false value that the forgery starts from, where no input leads to that
    /// value. The constraints that this one breaks do not count.
    pub premise: Option<Forge<'a, F>>,
}

impl<'a, F> Forgery<'a, F> {
    /// A forgery outside the calls, with a place of its own and no premise.
    pub fn new(
        kind: ForgeryKind,
        target: String,
        witness: impl Fn() -> Result<Vec<F>, Error> + 'a,
    ) -> Self {
        let (place, witness) = (target.clone(), Box::new(witness));
        Self { kind, target, place, is_in_call: false, witness, premise: None }
    }
}

pub(crate) fn no_contract() -> Error {
    Error::BadInput("only halo2-kzg has a contract, and only with `Settings::with_evm`".into())
}

/// For bytes that have the right checksum, and that hashloom cannot have written.
pub(crate) fn malformed_key() -> Error {
    Error::BadInput("the key is malformed".into())
}

/// The result of `work`, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

/// Fails if a circuit of 2^`k` rows is beyond the prover's `limit`, or would not fit in memory.
pub(crate) fn check_size(k: u32, limit: u32, bytes_per_row: usize) -> Result<(), Error> {
    if k > limit {
        let cause = format!("the circuit needs 2^{k} rows, and the limit is 2^{limit}");
        return Err(Error::BadInput(cause));
    }
    memory::check(&format!("a circuit of 2^{k} rows"), bytes_per_row as f64 * f64::from(k).exp2())
}
