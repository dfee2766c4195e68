//! What the gadgets are asked to compute.

use hashloom_gadgets::soundness::internal::Question;
use hashloom_gadgets::soundness::{Certificate, Constraints, NotProved, certify};
use hashloom_native::builder::{Builder, Native, Netlist, Recorder, Wire};
use hashloom_native::groestl::Size;
use hashloom_native::hydra::Hydra;
use hashloom_native::{Error, Field, Instance, MerkleTree, TreeShape, Word};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Mode {
    Permute,
    Compress,
    Sponge,
    Prefix,
    Path { arity: usize, depth: usize },
}

/// A circuit with values for its inputs. Its public words are its outputs.
#[derive(Clone)]
pub(crate) struct Statement<F: Field> {
    pub(crate) name: String,
    pub(crate) netlist: Netlist<F>,
    pub(crate) inputs: Vec<F>,
}

/// Values that look random.
fn values<F: Field>(count: usize) -> Vec<F> {
    (3..).take(count).map(|seed: u32| Word::pow(F::from(seed), 1000)).collect()
}

pub(crate) fn words<F: Field>(b: &mut Recorder<F>, count: usize) -> Result<Vec<Wire>, Error> {
    b.private_words(count, Some(&values(count)))
}

impl<F: Field> Statement<F> {
    pub(crate) fn new(
        name: &str,
        outputs: impl FnOnce(&mut Recorder<F>) -> Result<Vec<Wire>, Error>,
    ) -> Result<Self, Error> {
        let (netlist, inputs) = Netlist::record(|b| outputs(b).and_then(|words| b.expose(&words)))?;
        Ok(Self { name: name.into(), netlist, inputs: inputs.unwrap() })
    }

    /// This fails if the instance lacks the mode.
    pub(crate) fn hash(instance: &Instance<F>, mode: Mode) -> Result<Self, Error> {
        let node = |arity| instance.compression(arity).map(|it| it.node_words());
        Self::new(&format!("{} {mode:?}", instance.name()), |b| {
            let mut inputs = match mode {
                Mode::Compress => words(b, 2 * node(2)?)?,
                Mode::Path { arity, .. } => words(b, node(arity)?)?,
                _ => words(b, instance.width())?,
            };
            let digest = match mode {
                Mode::Permute => {
                    let key = words(b, instance.key_words())?;
                    return b.gadget(instance).permute_keyed(&mut inputs, &key).map(|()| inputs);
                }
                Mode::Compress => b.gadget(instance).compress(&inputs),
                Mode::Sponge => b.gadget(instance).sponge_hash(b"", &inputs),
                Mode::Prefix => {
                    let length = b.private(Some(F::ONE))?;
                    b.gadget(instance).sponge_hash_prefix(b"", &inputs, &length)
                }
                Mode::Path { arity, depth } => {
                    let shape = TreeShape::new(arity, depth)?;
                    let tree = MerkleTree::with_shape(instance, shape, values(3 * inputs.len()))?;
                    let path = b.gadget(instance).private_path(shape, Some(&tree.open(1)?))?;
                    b.gadget(instance).merkle_root(&inputs, &path)
                }
            };
            Ok(digest?.to_vec())
        })
    }

    /// Nine words, which take two heads.
    pub(crate) fn hydra(hydra: &Hydra<F>) -> Self {
        let outputs = |b: &mut Recorder<F>| {
            let inputs = words(b, 8)?;
            hydra.keystream_in(b, &inputs[..4], &inputs[4], &inputs[5..], 9)
        };
        Self::new(hydra.name(), outputs).unwrap()
    }

    pub(crate) fn groestl() -> Self {
        let outputs = |b: &mut Recorder<F>| {
            let message = b.private_words(3, Some(&[97u32, 98, 99].map(F::from)))?;
            b.groestl(Size::BITS_256, &message)
        };
        Self::new("Grøstl", outputs).unwrap()
    }

    /// The circuit, once its public values have been compared with the native result.
    pub(crate) fn case(&self, constraints: Constraints<F>, inputs: Vec<usize>) -> Case<F> {
        let public: Vec<_> =
            constraints.public().iter().map(|&it| constraints.witness()[it]).collect();
        assert_eq!(Ok(public), self.netlist.run(&mut Native::new(), &self.inputs), "{}", self.name);
        Case { constraints, inputs }
    }
}

/// A circuit with its input cells.
pub(crate) struct Case<F> {
    pub(crate) constraints: Constraints<F>,
    pub(crate) inputs: Vec<usize>,
}

impl<F: Field> Case<F> {
    pub(crate) fn certify(&self) -> Result<Certificate, NotProved> {
        certify(&self.constraints, &self.inputs, self.constraints.public())
    }

    /// The names of the items that the proof can do without.
    pub(crate) fn needless(&self) -> Vec<String> {
        let Self { constraints, inputs } = self;
        let is_needless = |&item: &usize| {
            let question = Question { wants_counterexample: false, ..Question::new(inputs, &[]) };
            question.ask(&constraints.without(item).unwrap()).is_ok()
        };
        (0..constraints.len())
            .filter(is_needless)
            .map(|item| constraints.item_name(item).unwrap())
            .collect()
    }
}
