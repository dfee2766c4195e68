//! What users call.

use std::fmt;

use hashloom_native::hydra::Hydra;
use hashloom_native::internal::{self, Constrain, Fold, Machine, Swap};
use hashloom_native::{Digest, Field, Goldilocks, Instance};
use plonky2::field::extension::Extendable;
use plonky2::iop::target::{BoolTarget, Target};
use plonky2::plonk::circuit_builder::CircuitBuilder;

use super::lower::Call;
use super::plan::Placed;
use super::{Error, F, GroestlGadget, HydraGadget, from_native};

/// The first two digests of a state.
pub(super) const LEADING_NODES: Swap = Swap { start: 0, words: Goldilocks::DIGEST_WORDS };

/// Which gates a gadget is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Custom gates. Most permutations take one row.
    #[default]
    Gate,
    /// Stock arithmetic gates only, so that a verifier needs nothing of this crate. A permutation
    /// takes tens to hundreds of rows.
    Basic,
}

impl Layout {
    /// Every layout, the default first.
    pub const ALL: &[Self] = &[Self::Gate, Self::Basic];

    /// The layout's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gate => "gate",
            Self::Basic => "basic",
        }
    }
}

mod sealed {
    pub trait Sealed {}
}

/// Adds [`gadget`](Self::gadget) to Plonky2's `CircuitBuilder`. This trait is sealed.
pub trait CircuitBuilderExt<const D: usize>: sealed::Sealed
where
    F: Extendable<D>,
{
    /// The calls of `instance` on this circuit's targets, in the default [`Layout`].
    fn gadget<'a>(&'a mut self, instance: &'a Instance<Goldilocks>) -> Gadget<'a, D>;

    /// Grøstl on this circuit's targets.
    fn groestl(&mut self) -> GroestlGadget<'_, D>;

    /// The calls of `hydra` on this circuit's targets, in the default [`Layout`].
    fn hydra<'a>(&'a mut self, hydra: &'a Hydra<Goldilocks>) -> HydraGadget<'a, D>;
}

impl<const D: usize> sealed::Sealed for CircuitBuilder<F, D> where F: Extendable<D> {}

impl<const D: usize> CircuitBuilderExt<D> for CircuitBuilder<F, D>
where
    F: Extendable<D>,
{
    fn gadget<'a>(&'a mut self, instance: &'a Instance<Goldilocks>) -> Gadget<'a, D> {
        Gadget(Circuit { builder: self, instance, layout: Layout::default() })
    }

    fn groestl(&mut self) -> GroestlGadget<'_, D> {
        GroestlGadget::new(self)
    }

    fn hydra<'a>(&'a mut self, hydra: &'a Hydra<Goldilocks>) -> HydraGadget<'a, D> {
        HydraGadget::new(self, hydra)
    }
}

/// An [`Instance`] inside a circuit. Each method constrains what the instance's method of the same
/// name computes. A gadget costs nothing to make, so take a new one wherever you need it.
///
/// ```
/// use hashloom_gadgets::native::instances::MONOLITH_GOLDILOCKS_T12 as MONOLITH;
/// use hashloom_gadgets::plonky2::{CircuitBuilderExt, Layout};
/// use plonky2::plonk::circuit_builder::CircuitBuilder;
/// use plonky2::plonk::circuit_data::CircuitConfig;
///
/// let mut builder = CircuitBuilder::<_, 2>::new(CircuitConfig::standard_recursion_config());
/// let mut state = builder.add_virtual_targets(12);
/// builder.gadget(&MONOLITH).permute(&mut state)?;
/// assert_eq!(builder.num_gates(), 7);
///
/// let parent = builder.gadget(&MONOLITH).with_layout(Layout::Basic).compress(&state[..8])?;
/// assert_eq!(parent.len(), 4);
/// # Ok::<(), anyhow::Error>(())
/// ```
#[must_use = "a gadget adds nothing until one of its methods is called"]
pub struct Gadget<'a, const D: usize>(pub(super) Circuit<'a, D>)
where
    F: Extendable<D>;

impl<const D: usize> Gadget<'_, D>
where
    F: Extendable<D>,
{
    /// The same gadget in another layout.
    pub fn with_layout(self, layout: Layout) -> Self {
        Self(Circuit { layout, ..self.0 })
    }

    /// Replaces `state` by its permutation, under the zero key if the instance takes one.
    pub fn permute(&mut self, state: &mut [Target]) -> Result<(), Error> {
        internal::permute(&mut self.0, state, None)
    }

    /// Exchanges words 0 to 3 of `state` with words 4 to 7 if `swap` is set, and then permutes it.
    /// This also constrains `swap` to be 0 or 1.
    pub fn permute_swapped(&mut self, state: &mut [Target], swap: BoolTarget) -> Result<(), Error> {
        let (instance, found) = (self.0.instance, state.len());
        let (what, unit, expected) = ("the permutation", "elements", instance.width());
        if found != expected {
            return Err(hashloom_native::Error::WrongLength { what, unit, expected, found }.into());
        }
        if found < 2 * LEADING_NODES.words {
            let reason = format!("has width {found} and cannot hold two nodes to swap");
            let instance = instance.name().into();
            return Err(hashloom_native::Error::Unsupported { instance, reason }.into());
        }
        let mut keyed = state.to_vec();
        keyed.extend((0..instance.key_words()).map(|_| self.0.builder.zero()));
        let outputs = self.0.swap_and_permute(&keyed, LEADING_NODES, &swap.target, None)?;
        state.copy_from_slice(&outputs.expect("both layouts take the swap"));
        Ok(())
    }

    /// Compresses two nodes, given one after the other, to one.
    pub fn compress(&mut self, nodes: &[Target]) -> Result<Digest<Target>, Error> {
        self.compress_n(2, nodes)
    }

    /// Compresses `arity` nodes, given one after the other, to one.
    pub fn compress_n(&mut self, arity: usize, nodes: &[Target]) -> Result<Digest<Target>, Error> {
        internal::compress(&mut self.0, arity, nodes)
    }

    /// Hashes `message` by the instance's published convention.
    pub fn hash(&mut self, message: &[Target]) -> Result<Digest<Target>, Error> {
        internal::hash(&mut self.0, message, None)
    }

    /// The gadget, as the modes see it.
    #[doc(hidden)]
    pub fn machine(
        &mut self,
    ) -> &mut impl Constrain<Field = Goldilocks, Word = Target, Error = Error> {
        &mut self.0
    }
}

impl<const D: usize> fmt::Debug for Gadget<'_, D>
where
    F: Extendable<D>,
{
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Gadget").field(self.0.instance).field(&self.0.layout).finish()
    }
}

/// The machine on which the native crate's modes build circuits.
pub(super) struct Circuit<'a, const D: usize>
where
    F: Extendable<D>,
{
    pub(super) builder: &'a mut CircuitBuilder<F, D>,
    pub(super) instance: &'a Instance<Goldilocks>,
    pub(super) layout: Layout,
}

impl<const D: usize> Circuit<'_, D>
where
    F: Extendable<D>,
{
    fn call(&mut self, call: Call, inputs: &[Target]) -> Result<Vec<Target>, Error> {
        Ok(Placed::new(self.builder, self.instance, self.layout, call, inputs)?.outputs())
    }
}

impl<const D: usize> Machine for Circuit<'_, D>
where
    F: Extendable<D>,
{
    type Field = Goldilocks;
    type Word = Target;
    type Error = Error;

    fn instance(&self) -> &Instance<Goldilocks> {
        self.instance
    }

    fn constant(&mut self, value: Goldilocks) -> Result<Target, Error> {
        Ok(self.builder.constant(from_native(value)))
    }

    fn add(&mut self, left: &Target, right: &Target) -> Result<Target, Error> {
        Ok(self.builder.add(*left, *right))
    }

    fn add_multiple(
        &mut self,
        factor: Goldilocks,
        word: &Target,
        addend: &Target,
    ) -> Result<Target, Error> {
        let factor = self.constant(factor)?;
        self.mul_add(&factor, word, addend)
    }

    fn permute(&mut self, state: &mut [Target]) -> Result<(), Error> {
        let outputs = self.call(Call::default(), state)?;
        state[..outputs.len()].copy_from_slice(&outputs);
        Ok(())
    }

    fn permute_and_fold(
        &mut self,
        state: &[Target],
        fold: Fold,
    ) -> Result<Option<Vec<Target>>, Error> {
        self.call(Call { fold: Some(fold), ..Call::default() }, state).map(Some)
    }

    fn swap_and_permute(
        &mut self,
        state: &[Target],
        swap: Swap,
        bit: &Target,
        fold: Option<Fold>,
    ) -> Result<Option<Vec<Target>>, Error> {
        let call = Call { swap: Some(swap), fold, omission: None };
        self.call(call, &[state, &[*bit]].concat()).map(Some)
    }
}
