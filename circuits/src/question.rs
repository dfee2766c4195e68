//! A user's own question about a circuit, and the three verdicts.

use std::collections::HashMap;
use std::fmt;

use hashloom_gadgets::soundness::Constraints;
use hashloom_gadgets::soundness::internal::Question;
use hashloom_native::Field;
use hashloom_native::builder::{Circuit, Netlist};

use crate::drivers::audit::check_honest;
use crate::drivers::case::Case;
use crate::drivers::certify::certify;
use crate::keys::run;
use crate::prover::View;
use crate::{Certificate, Counterexample, Error, NotProved, ProofSystem};

/// What the certifier says of a claim. Its text shows no value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "only `Certified` says that the claim holds"]
pub enum Verdict {
    /// The claim holds.
    Certified(Certificate),
    /// The claim is false, as these two witnesses show.
    Refuted(Counterexample),
    /// Neither was shown, for this reason.
    NotProved(NotProved),
}

impl Verdict {
    /// Whether the claim holds.
    pub fn is_certified(&self) -> bool {
        matches!(self, Self::Certified(_))
    }
}

impl From<Result<Certificate, NotProved>> for Verdict {
    fn from(outcome: Result<Certificate, NotProved>) -> Self {
        match outcome {
            Ok(certificate) => Self::Certified(certificate),
            Err(NotProved::Refuted { counterexample, .. }) => Self::Refuted(*counterexample),
            Err(cause) => Self::NotProved(cause),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Certified(certificate) => certificate.fmt(out),
            Self::Refuted(counterexample) => write!(out, "refuted: {counterexample}"),
            Self::NotProved(cause) => cause.fmt(out),
        }
    }
}

/// A word of a circuit, in a question to [`ProofSystem::determines`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signal<'a> {
    /// The word of this number among those that the circuit takes as private or public, from 0.
    Input(usize),
    /// The public value of this number, from 0.
    Public(usize),
    /// The public values that were exposed under this name.
    Named(&'a str),
}

impl<F: Field> ProofSystem<F> {
    /// Asks what [`certify`](Self::certify) does, and tells a circuit that is refuted from one that is
    /// only not proved. [`determines`](Self::determines) has an example.
    ///
    /// # Errors
    /// It fails if the circuit has no witness, if that breaks an assertion, and if the backend cannot
    /// build the circuit.
    pub fn verdict(&self, circuit: &impl Circuit<Field = F>) -> Result<Verdict, Error> {
        let (netlist, inputs, _) = run(circuit)?;
        Ok(certify(&*self.prover, &Case::new("the circuit", netlist, inputs), false)?
            .outcome
            .into())
    }

    /// Asks whether the words `inputs` determine the words `outputs`, whatever else a prover chooses.
    ///
    /// [`certify`](Self::certify) takes every private word for an input. So it certifies a nullifier
    /// over an index that nothing ties to the note, although that lets one note be spent twice.
    ///
    /// ```
    /// use hashloom_circuits::{Backend, Settings, Signal::*, Verdict};
    /// use hashloom_native::builder::{Builder, Circuit};
    /// use hashloom_native::{Pallas, instances::POSEIDON2_PALLAS_T3 as HASH};
    ///
    /// struct Spend;
    ///
    /// impl Circuit for Spend {
    ///     type Field = Pallas;
    ///
    ///     fn define<B: Builder<Field = Pallas>>(&self, b: &mut B) -> Result<(), B::Error> {
    ///         let secret = b.private(Some(42u32.into()))?;
    ///         let index = b.private(Some(5u32.into()))?;
    ///         let nullifier = b.gadget(&HASH).sponge_hash(b"example", &[secret, index])?;
    ///         b.expose_as("nullifier", &nullifier)
    ///     }
    /// }
    ///
    /// # if Backend::Halo2.is_built() {
    /// let halo2 = Backend::Halo2.open(&Settings::default())?;
    /// assert!(halo2.verdict(&Spend)?.is_certified());
    ///
    /// let Verdict::Refuted(found) = halo2.determines(&Spend, &[Input(0)], &[Named("nullifier")])? else {
    ///     panic!("one secret has a nullifier for each index");
    /// };
    /// assert_eq!(found.inputs(), Some(vec![("input 0 (private)", Pallas::from(42u32))]));
    /// # }
    /// # Ok::<(), hashloom_circuits::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails as [`verdict`](Self::verdict) does, and if the circuit lacks one of the words.
    pub fn determines(
        &self,
        circuit: &impl Circuit<Field = F>,
        inputs: &[Signal<'_>],
        outputs: &[Signal<'_>],
    ) -> Result<Verdict, Error> {
        let (netlist, values, public) = run(circuit)?;
        let compiled = self.prover.compile(netlist.clone(), None)?;
        let view = compiled.view(&values)?;
        let words = Words::new(&netlist, &*view, &public)?;
        let (inputs, outputs) = (words.cells(inputs, false)?, words.cells(outputs, true)?);
        let question = Question { is_about_outputs_only: true, ..Question::new(&inputs, &outputs) };
        Ok(words.ask(question, view.constraints()).into())
    }
}

/// The cells of a circuit's words.
pub(crate) struct Words<'a, F: Field> {
    netlist: &'a Netlist<F>,
    /// An input that nothing uses may have none.
    inputs: Vec<Option<usize>>,
    public: &'a [usize],
}

impl<'a, F: Field> Words<'a, F> {
    /// It fails unless the view's witness satisfies the constraints, and has these `public` values.
    pub(crate) fn new(
        netlist: &'a Netlist<F>,
        view: &'a dyn View<F>,
        public: &[F],
    ) -> Result<Self, Error> {
        check_honest(view.constraints(), public)?;
        // A row of inputs may end in cells that only pad it.
        let inputs = view.inputs().into_iter().take(netlist.inputs()).collect();
        Ok(Self { netlist, inputs, public: view.constraints().public() })
    }

    pub(crate) fn inputs_but(&self, derived: &[usize]) -> Vec<usize> {
        let given = self.inputs.iter().enumerate().filter(|it| !derived.contains(&it.0));
        given.filter_map(|it| *it.1).collect()
    }

    /// The answer, in which cells have the names of their words.
    pub(crate) fn ask(
        &self,
        question: Question<'_>,
        constraints: &Constraints<F>,
    ) -> Result<Certificate, NotProved> {
        // Some backends compute something merely to publish a value.
        if !question.is_about_outputs_only && self.netlist.operations().next().is_none() {
            return Err(NotProved::NothingToProve);
        }
        let names = self.names();
        Question { name: &|cell| names.get(&cell).cloned(), ..question }.ask(constraints)
    }

    fn cells(&self, signals: &[Signal<'_>], are_outputs: bool) -> Result<Vec<usize>, Error> {
        let find = |signal: &Signal<'_>| match *signal {
            Signal::Input(place) => {
                let cell = self.inputs.get(place).filter(|it| it.is_some() || !are_outputs);
                cell.map(|&it| Vec::from_iter(it))
            }
            Signal::Public(place) => self.public.get(place).map(|&cell| vec![cell]),
            Signal::Named(name) => {
                let named = self.netlist.names().iter().zip(self.public);
                let cells = named.filter(|it| it.0 == name && !name.is_empty()).map(|it| *it.1);
                Some(Vec::from_iter(cells)).filter(|it| !it.is_empty())
            }
        };
        let missing = |signal| Error::BadInput(format!("the circuit uses no word {signal:?}"));
        let cells = signals.iter().map(|signal| find(signal).ok_or_else(|| missing(signal)));
        Ok(cells.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn names(&self) -> HashMap<usize, String> {
        let public = self.public.iter().zip(self.netlist.names()).enumerate();
        let public = public.map(|(place, (&cell, name))| match name.is_empty() {
            true => (cell, format!("public value {place}")),
            false => (cell, format!("public value {place} ({})", name.escape_debug())),
        });
        let inputs = self.inputs.iter().enumerate().filter_map(|(place, &cell)| {
            let kind = if self.netlist.is_public(place) { "public" } else { "private" };
            Some((cell?, format!("input {place} ({kind})")))
        });
        public.chain(inputs).collect()
    }
}
