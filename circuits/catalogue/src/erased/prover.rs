//! Proving and verifying the claim of a proof file, on any backend.
//!
//! A file names its own circuit, so it could make a verifier work for a long time. The size of that
//! circuit is therefore estimated from two short ones, before anything large is built.

use hashloom_circuits::internal::evaluate;
use hashloom_circuits::internal::proof::calldata;
use hashloom_circuits::internal::prover::{Compiled, Properties, Prover, Snarkjs};
use hashloom_circuits::{Backend, Error, ProverField, Settings, VerifyingKey};
use hashloom_native::builder::{Netlist, Operation};
use hashloom_native::internal::limbs::Limbs;
use hashloom_native::{Field, Instance, groestl, internal};

use super::field::{DynField, lift, lower};
use super::key::DynKey;
use crate::claim::Claim;
use crate::groestl::{check_layout, with_groestl_field};
use crate::statement;
use crate::subject::prover;
use crate::trees::AnyKind;

/// The most rows that a proof file's statement may take.
const MAX_ROWS: usize = 1 << 17;
/// A short circuit has enough rows for an estimate once it has this many.
const SAMPLE_ROWS: usize = 1 << 11;

/// What a claim is about: a hash or a kind of tree.
pub trait Topic {
    /// A backend for such claims.
    fn prover(&self, backend: Backend, settings: &Settings) -> Result<Box<dyn DynProver>, Error>;
}

/// A backend for the claims about one [`Topic`].
pub trait DynProver {
    /// See [`Prover::properties`].
    fn properties(&self) -> Properties;
    /// Takes up Plonky2's own blinding, which stored proofs may have.
    fn use_stock_blinding(&mut self);
    /// The name of each of the claim's public values.
    fn names(&self, claim: &Claim) -> Result<Vec<String>, Error>;
    /// The public values and a proof of them. Groth16 takes the content of a `.zkey` file.
    fn prove(&self, claim: &Claim, inputs: &[Limbs], zkey: Option<&[u8]>) -> Result<Proved, Error>;
    /// The content of the claim's `.r1cs` file.
    fn r1cs(&self, claim: &Claim) -> Result<Vec<u8>, Error>;
    /// The content of its `.wtns` file.
    fn wtns(&self, claim: &Claim, inputs: &[Limbs]) -> Result<Vec<u8>, Error>;
    /// Fails unless `proof` holds for `public`, which has the circuit's length.
    fn verify(&self, claim: &Claim, public: &[Limbs], proof: &[u8]) -> Result<Verified, Error>;
}

/// A new proof of a claim.
pub struct Proved {
    /// Its public values.
    pub public: Vec<Limbs>,
    /// The proof system's own bytes.
    pub bytes: Vec<u8>,
    /// The public ceremony that its reference string is from.
    pub ceremony: Option<&'static str>,
    /// Its verifying key.
    pub key: MakeKey,
}

/// Makes a verifying key that holds these words for its statement.
pub type MakeKey = Box<dyn Fn(String) -> Result<Box<dyn DynKey>, Error>>;

/// A proof that has verified.
pub struct Verified {
    /// The form in which a contract takes it.
    pub calldata: Vec<u8>,
    /// The public ceremony that its reference string is from.
    pub ceremony: Option<&'static str>,
    /// Writes the contract, if the proof is one for a contract.
    pub solidity_verifier: Box<dyn FnOnce() -> Result<String, Error>>,
}

enum About<F: Field> {
    Instance(Instance<F>),
    Groestl(groestl::Size),
    Tree(AnyKind<F>),
}

impl<F: ProverField> Topic for Instance<F> {
    fn prover(&self, backend: Backend, settings: &Settings) -> Result<Box<dyn DynProver>, Error> {
        Ok(Box::new((prover!(F, backend, settings), About::Instance(self.clone()))))
    }
}

impl<F: ProverField> Topic for AnyKind<F> {
    fn prover(&self, backend: Backend, settings: &Settings) -> Result<Box<dyn DynProver>, Error> {
        Ok(Box::new((prover!(F, backend, settings), About::Tree(self.clone()))))
    }
}

impl Topic for groestl::Size {
    fn prover(&self, backend: Backend, settings: &Settings) -> Result<Box<dyn DynProver>, Error> {
        check_layout(backend, settings)?;
        with_groestl_field!(backend, F => {
            Ok(Box::new((backend.prover(settings)?, About::<F>::Groestl(*self))))
        })
    }
}

impl<F: ProverField> DynProver for (Box<dyn Prover<F>>, About<F>) {
    fn properties(&self) -> Properties {
        self.0.properties()
    }

    fn use_stock_blinding(&mut self) {
        if let Some(blinded) = self.0.with_stock_blinding() {
            self.0 = blinded;
        }
    }

    fn names(&self, claim: &Claim) -> Result<Vec<String>, Error> {
        Ok(self.1.netlist(claim)?.names().into())
    }

    fn prove(&self, claim: &Claim, inputs: &[Limbs], zkey: Option<&[u8]>) -> Result<Proved, Error> {
        let (prover, netlist, inputs) = (&*self.0, self.1.netlist(claim)?, lift(inputs)?);
        let (public, names) = (evaluate(&netlist, &inputs)?, netlist.names().to_vec());
        // Nobody builds the circuit again to verify a proof from a `.zkey`, so it needs no limit.
        let circuit = match zkey {
            Some(_) => prover.compile(netlist, None)?,
            None => self
                .1
                .estimate(prover, claim.clone(), &netlist)
                .and_then(|_| compile(prover, netlist))?,
        };
        let keys = circuit.setup(zkey, true)?.keys;
        let (bytes, ceremony) = (keys.prove(&inputs, &public)?, keys.origin().ceremony());
        let backend = prover.properties().backend;
        let key: MakeKey = Box::new(move |statement| {
            let key = keys.verifying_key()?;
            Ok(Box::new(VerifyingKey::<F>::from_parts(backend, key, names.clone(), statement)?))
        });
        Ok(Proved { bytes, public: lower(&public), ceremony, key })
    }

    fn r1cs(&self, claim: &Claim) -> Result<Vec<u8>, Error> {
        snarkjs(&*self.0)?.r1cs(self.1.netlist(claim)?)
    }

    fn wtns(&self, claim: &Claim, inputs: &[Limbs]) -> Result<Vec<u8>, Error> {
        let (netlist, inputs) = (self.1.netlist(claim)?, lift(inputs)?);
        evaluate(&netlist, &inputs)?;
        snarkjs(&*self.0)?.wtns(netlist, &inputs)
    }

    fn verify(&self, claim: &Claim, public: &[Limbs], proof: &[u8]) -> Result<Verified, Error> {
        let (prover, netlist, public) = (&*self.0, self.1.netlist(claim)?, lift(public)?);
        let (short, rows) = self.1.estimate(prover, claim.clone(), &netlist)?;
        let (k, found) = (rows.next_power_of_two().ilog2(), proof.len());
        let check_length = |may_be: bool| {
            let cause = format!("no proof of this statement has {found} bytes");
            may_be.then_some(()).ok_or(Error::Failed(cause).about("the proof does not verify"))
        };
        check_length(short.proof_bytes(k).contains(&found))?;
        short.check_room(k)?;
        let circuit = compile(prover, netlist)?;
        check_length(circuit.may_have_proof_of(found))?;
        let keys = circuit.setup(None, false)?.keys;
        if !keys.verify(&public, proof) {
            return Err(Error::Failed("the proof does not verify".into()));
        }
        let ceremony = keys.origin().ceremony();
        let solidity_verifier = Box::new(move || keys.solidity_verifier());
        Ok(Verified { calldata: calldata(&public, proof), ceremony, solidity_verifier })
    }
}

impl<F: Field> About<F> {
    /// The claim's circuit, unless the claim is about something else or is too long.
    fn netlist(&self, claim: &Claim) -> Result<Netlist<F>, Error> {
        Ok(match (self, claim) {
            (Self::Instance(hash), &Claim::Membership { arity, .. })
                if hash.compression(arity).is_ok_and(|it| it.is_invertible()) =>
            {
                return Err(Error::BadInput(format!(
                    "anyone can find children for a node of {}, so a proof of membership would show nothing",
                    hash.name()
                )));
            }
            (Self::Instance(hash), Claim::Membership { empty_leaf: Some(leaf), .. }) => {
                let path = claim.statement()?.netlist(hash)?;
                statement::refusing_leaf(&path, &lift(&DynField::of::<F>().parse_list(leaf)?)?)?
            }
            (Self::Instance(hash), _) => claim.statement()?.netlist(hash)?,
            (&Self::Groestl(size), _) => statement::groestl_preimage(size, claim.groestl_bytes()?)?,
            (Self::Tree(kind), &Claim::Tree { step, count, version }) => {
                kind.netlist_of_version(step, count, version.unwrap_or(1))?
            }
            (Self::Tree(_), _) => {
                return Err(Error::BadInput("this statement is not about a stored tree".into()));
            }
        })
    }

    /// A short circuit with the gates of the claim's `whole` one, and about how many rows that has.
    /// It fails if those are clearly too many.
    fn estimate(
        &self,
        prover: &dyn Prover<F>,
        mut claim: Claim,
        whole: &Netlist<F>,
    ) -> Result<(Box<dyn Compiled<F>>, usize), Error> {
        let full_length = claim.length().map_or(0, |it| *it);
        let (mut first, mut length) = (None, 1);
        loop {
            claim.length().into_iter().for_each(|it| *it = length.min(full_length));
            // A convention that fixes the length has a small circuit.
            let netlist = self.netlist(&claim).unwrap_or_else(|_| whole.clone());
            let calls = count_calls(&netlist);
            let short = prover.compile(netlist, None)?;
            let ((first_calls, first_rows), rows) =
                (*first.get_or_insert((calls, short.rows())), short.rows());
            if length >= full_length {
                return Ok((short, rows));
            }
            if rows >= SAMPLE_ROWS && calls >= first_calls + 2 {
                let rows = rows
                    + (count_calls(whole) - calls) * (rows - first_rows) / (calls - first_calls);
                // An estimate can be a little high, so the exact count decides near the limit.
                return if rows > MAX_ROWS / 8 * 9 {
                    Err(too_large(rows))
                } else {
                    Ok((short, rows))
                };
            }
            length *= 2;
        }
    }
}

fn snarkjs<F: Field>(prover: &dyn Prover<F>) -> Result<&'static dyn Snarkjs<F>, Error> {
    prover.snarkjs().ok_or_else(|| Error::BadInput("the files of snarkjs are for groth16".into()))
}

/// The calls of a permutation or of Grøstl's compression function.
fn count_calls<F: Field>(netlist: &Netlist<F>) -> usize {
    let calls = |operation: &Operation<F>| match *operation {
        Operation::Groestl(size) => {
            let padding = internal::groestl::padding(size, netlist.inputs() as u64);
            (netlist.inputs() + padding.len()) / size.block_bytes()
        }
        _ => operation.instance().into_iter().count(),
    };
    netlist.operations().map(calls).sum()
}

fn compile<F: Field>(
    prover: &dyn Prover<F>,
    netlist: Netlist<F>,
) -> Result<Box<dyn Compiled<F>>, Error> {
    let circuit = prover.compile(netlist, None)?;
    if circuit.rows() > MAX_ROWS { Err(too_large(circuit.rows())) } else { Ok(circuit) }
}

fn too_large(rows: usize) -> Error {
    Error::BadInput(format!(
        "the statement takes about {rows} rows, and the limit for proof files is {MAX_ROWS}; another layout may take fewer"
    ))
}
