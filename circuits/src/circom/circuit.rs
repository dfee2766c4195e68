//! A circom circuit with one witness, and the questions about it.

use hashloom_gadgets::soundness::Constraints;
use hashloom_gadgets::soundness::internal::{Parts, Question};
use hashloom_native::Field;

use super::r1cs::R1cs;
use super::symbols::{self, Symbol};
use super::wtns;
use crate::{Error, Verdict};

/// The signals of a circuit, by their wires.
pub struct Signals<'a> {
    r1cs: &'a R1cs<'a>,
    symbols: Vec<Symbol<'a>>,
    names: Vec<Option<&'a str>>,
}

impl<'a> Signals<'a> {
    /// Fails if `sym`, which is the content of a `.sym` file, is damaged or is of another circuit.
    pub fn new(r1cs: &'a R1cs<'a>, sym: Option<&'a [u8]>) -> Result<Self, Error> {
        let symbols = sym.map(|it| symbols::read(it, r1cs)).transpose()?.unwrap_or_default();
        let mut names = vec![None; r1cs.labels.len()];
        for symbol in &symbols {
            symbol.wire.into_iter().for_each(|wire| names[wire] = Some(symbol.name));
        }
        Ok(Self { r1cs, symbols, names })
    }

    /// The inputs that have a wire. The header also counts the others, so only the labels tell.
    pub fn inputs(&self) -> Vec<usize> {
        (0..self.names.len())
            .filter(|&it| self.r1cs.inputs.contains(&self.r1cs.labels[it]))
            .collect()
    }

    /// The outputs.
    pub fn outputs(&self) -> Vec<usize> {
        (1..self.r1cs.outputs.end as usize).collect()
    }

    /// How many inputs circom has optimised away, and the name of the first if there is a `.sym`.
    pub fn lost_inputs(&self) -> (u64, Option<&'a str>) {
        let labels = &self.r1cs.inputs;
        let first = self.symbols.iter().find(|it| it.wire.is_none() && labels.contains(&it.label));
        (labels.end - labels.start - self.inputs().len() as u64, first.map(|it| it.name))
    }

    /// The wires of these signals. A name may leave out `main.`, and an array's name stands for all
    /// its signals. A number is a wire.
    pub fn find(&self, names: &[String]) -> Result<Vec<usize>, Error> {
        let found: Result<Vec<_>, _> = names.iter().map(|name| self.find_one(name)).collect();
        let mut wires = found?.concat();
        wires.sort_unstable();
        wires.dedup();
        Ok(wires)
    }

    fn find_one(&self, name: &str) -> Result<Vec<usize>, Error> {
        let refuse = |cause: String| Error::BadInput(cause);
        if let Ok(wire) = name.parse() {
            let last = self.names.len() - 1;
            let beyond =
                || refuse(format!("the signals have the wires 1 to {last}, and not {wire}"));
            return (1..=last).contains(&wire).then(|| vec![wire]).ok_or_else(beyond);
        }
        let starts = |full: &str| {
            full.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with('['))
        };
        let fits =
            |it: &&Symbol<'_>| starts(it.name) || it.name.strip_prefix("main.").is_some_and(starts);
        let wire = |it: &Symbol<'_>| {
            it.wire.ok_or_else(|| {
                refuse(format!("circom has optimised {} away: compile with --O0", it.name))
            })
        };
        match self.symbols.iter().filter(fits).map(wire).collect::<Result<Vec<_>, _>>()? {
            wires if !wires.is_empty() => Ok(wires),
            _ if self.symbols.is_empty() => Err(refuse(format!("the name {name:?} needs --sym"))),
            _ => Err(refuse(format!("the circuit has no signal {name:?}"))),
        }
    }

    fn name(&self, wire: usize) -> String {
        self.names[wire].map_or_else(|| format!("wire {wire}"), Into::into)
    }
}

/// The constraints of an `.r1cs` file, with the witness of a `.wtns` file.
pub struct Circuit<'a, F> {
    signals: &'a Signals<'a>,
    constraints: Constraints<F>,
}

impl<'a, F: Field> Circuit<'a, F> {
    /// Fails if a file is damaged, if they do not belong together, and if `F` is not their field.
    pub fn new(signals: &'a Signals<'a>, wtns: &[u8]) -> Result<Self, Error> {
        let (r1cs, wires) = (signals.r1cs, signals.names.len());
        let witness = wtns::read(wtns, wires)?;
        let (fixed, assigned, public) =
            (vec![0], (1..wires).collect(), (1..=r1cs.public).collect());
        let parts = Parts {
            rows: r1cs.rows()?,
            witness,
            fixed,
            assigned,
            public,
            columns: 1,
            ..Parts::default()
        };
        Ok(Self { signals, constraints: parts.into() })
    }

    /// The constraints.
    pub fn constraints(&self) -> &Constraints<F> {
        &self.constraints
    }

    /// Whether the inputs leave the prover no choice. If `inputs` or `outputs` are given, they take
    /// the place of the circuit's own, and only the outputs count. It gives up once it `is_late`.
    pub fn verdict(
        &self,
        inputs: Option<Vec<usize>>,
        outputs: Option<Vec<usize>>,
        is_late: &dyn Fn() -> bool,
    ) -> Verdict {
        let is_about_outputs_only = inputs.is_some() || outputs.is_some();
        let inputs = inputs.unwrap_or_else(|| self.signals.inputs());
        let outputs = outputs.unwrap_or_else(|| self.signals.outputs());
        let name = &|wire| Some(self.signals.name(wire));
        let question =
            Question { is_about_outputs_only, name, is_late, ..Question::new(&inputs, &outputs) };
        question.ask(&self.constraints).into()
    }
}
