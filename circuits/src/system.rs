//! What a user does with a circuit of their own.

use std::fmt;
use std::path::Path;

use hashloom_gadgets::soundness::Certificate;
use hashloom_native::Field;
use hashloom_native::builder::{Circuit, Netlist};

use crate::Error;
use crate::drivers::audit::{Scope, audit};
use crate::drivers::bench::{Measurement, Runs, measure};
use crate::drivers::case::Case;
use crate::drivers::certify::certify;
use crate::io::files;
use crate::keys::{Keys, MAX_FILE_BYTES, run};
use crate::prover::{Properties, Prover};
use crate::settings::Settings;

/// A backend over the field `F`, from [`Backend::open`](crate::Backend::open). The
/// [crate](crate) has an example.
pub struct ProofSystem<F> {
    pub(crate) prover: Box<dyn Prover<F>>,
    pub(crate) settings: Settings,
}

impl<F: Field> ProofSystem<F> {
    /// Makes the keys of `circuit`, which needs no witness. It finds the number of rows itself.
    ///
    /// # Errors
    /// It fails if the backend cannot build the circuit, if the circuit is too large, or if the
    /// setup would be insecure and the [`Settings`] do not allow that. Plonky2's proofs do not
    /// hide the witness, so it fails unless they turn zero knowledge off.
    pub fn setup(&self, circuit: &impl Circuit<Field = F>) -> Result<Keys<F>, Error> {
        self.check_setup(true)?;
        self.check_hiding()?;
        Keys::new(&*self.prover, Netlist::of(circuit)?.0, None)
    }

    /// Reads the keys of `circuit`, which needs no witness, from what [`Keys::save`] wrote, or on
    /// Groth16 from the `.zkey` of [a ceremony](crate::snarkjs). Whoever wrote a file of keys from an
    /// insecure setup can forge proofs. With [`Settings::with_srs`], KZG takes that string and no other.
    ///
    /// # Errors
    /// It fails where [`setup`](Self::setup) does, and if the file is damaged or is for another
    /// circuit, backend or layout.
    pub fn load(
        &self,
        circuit: &impl Circuit<Field = F>,
        path: impl AsRef<Path>,
    ) -> Result<Keys<F>, Error> {
        self.check_hiding()?;
        let path = path.as_ref();
        self.load_bytes(circuit, &files::read(path, MAX_FILE_BYTES)?)
            .map_err(|it| it.about(path.display()))
    }

    /// Like [`load`](Self::load), from the content of the file, as a browser has it.
    ///
    /// # Errors
    /// It fails as [`load`](Self::load) does.
    pub fn load_bytes(
        &self,
        circuit: &impl Circuit<Field = F>,
        bytes: &[u8],
    ) -> Result<Keys<F>, Error> {
        self.check_hiding()?;
        let keys = Keys::new(&*self.prover, Netlist::of(circuit)?.0, Some(bytes))?;
        self.check_setup(keys.has_insecure_setup()).map(|()| keys)
    }

    /// Fails for keys that `may_be_insecure`, unless the settings have said where a setup comes from.
    fn check_setup(&self, may_be_insecure: bool) -> Result<(), Error> {
        let Properties { backend, insecure_setup, .. } = self.prover.properties();
        if may_be_insecure && insecure_setup && !self.settings.insecure_setup {
            return Err(Error::BadInput(format!(
                "{backend} needs a trusted setup: give KZG a ceremony's string with `Settings::with_srs`, `load` a ceremony's .zkey on Groth16, or accept an insecure one with `Settings::with_insecure_setup`"
            )));
        }
        Ok(())
    }

    fn check_hiding(&self) -> Result<(), Error> {
        let Properties { backend, zero_knowledge, .. } = self.prover.properties();
        if self.settings.zero_knowledge && !zero_knowledge {
            return Err(Error::BadInput(format!(
                "{backend}'s proofs do not hide the witness: accept that with `Settings::with_zero_knowledge(false)`"
            )));
        }
        Ok(())
    }

    /// Proves and verifies `circuit` up to five times, and reports what that cost.
    ///
    /// # Errors
    /// It fails where [`setup`](Self::setup) and [`Keys::prove`] do. But no proof leaves it, so it takes
    /// an insecure setup, and a backend that does not hide the witness.
    pub fn bench(&self, circuit: &impl Circuit<Field = F>) -> Result<Measurement, Error> {
        let (netlist, inputs, public) = run(circuit)?;
        let compiled = self.prover.compile(netlist, None)?;
        measure(&*self.prover, &*compiled, (&inputs, &public), Runs::Several)
    }

    /// Plays a cheating prover against the real constraints of `circuit`, starting from its honest
    /// witness. Returns the number of forgeries that were tried and rejected.
    ///
    /// It changes a seeded sample of the cells, and of each kind of hint with all that follows from
    /// it. After a change to one of the circuit's own hints or to its advice, it also looks for other
    /// hints and inputs that make the assertions hold again. Only [`certify`](Self::certify) rules
    /// out every forgery.
    ///
    /// # Errors
    /// It gives [`Error::Failed`] with the place of the first forgery that is accepted.
    pub fn audit(&self, circuit: &impl Circuit<Field = F>) -> Result<usize, Error> {
        self.audit_in(circuit, Scope::default())
    }

    /// Like [`audit`](Self::audit), with every cell and every hint.
    ///
    /// # Errors
    /// It fails as [`audit`](Self::audit) does.
    pub fn audit_exhaustively(&self, circuit: &impl Circuit<Field = F>) -> Result<usize, Error> {
        self.audit_in(circuit, Scope { exhaustive: true, ..Scope::default() })
    }

    /// Proves, from the real constraints of `circuit`, that no value that a prover chooses, other than
    /// the inputs, can change a public value or get past an assertion. The circuit's witness must
    /// satisfy those constraints.
    ///
    /// The inputs are all that the circuit takes as private or public, and the certificate lists
    /// them. Hints and [advice](hashloom_native::builder::Builder::advice) are no inputs. A
    /// certificate does not show that the circuit refuses the inputs that you mean it to: test that
    /// with [`check`](hashloom_native::builder::check). If the certificate
    /// [`is_equivalent`](Certificate::is_equivalent), the constraints enforce all that `check` does.
    ///
    /// # Errors
    /// It gives [`Error::Failed`] with the first cell that it could not show to be determined, or if
    /// the circuit computes nothing from its inputs. [`verdict`](Self::verdict) also hands over a
    /// counterexample, and [`determines`](Self::determines) takes the inputs that you name.
    pub fn certify(&self, circuit: &impl Circuit<Field = F>) -> Result<Certificate, Error> {
        let (netlist, inputs, _) = run(circuit)?;
        let verdict = certify(&*self.prover, &Case::new("the circuit", netlist, inputs), false)?;
        verdict.outcome.map_err(Error::failed)
    }

    fn audit_in(&self, circuit: &impl Circuit<Field = F>, scope: Scope) -> Result<usize, Error> {
        let (netlist, inputs, _) = run(circuit)?;
        let attempts = audit(&*self.prover, &[Case::new("the circuit", netlist, inputs)], scope)?;
        match attempts.iter().find(|attempt| attempt.violations.is_empty()) {
            Some(it) => {
                Err(Error::Failed(format!("accepted a forgery: {:?} in {}", it.kind, it.target)))
            }
            None => Ok(attempts.len()),
        }
    }
}

impl<F: Field> fmt::Debug for ProofSystem<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Properties { backend, layout, .. } = self.prover.properties();
        out.debug_tuple("ProofSystem").field(&backend).field(&layout).finish()
    }
}
