//! A hash of width 12 as the proof system's own: for its Merkle trees, its transcript and its
//! public inputs.
//!
//! ```
//! use hashloom_gadgets::plonky2::system::{Config, Poseidon2};
//! use plonky2::iop::witness::PartialWitness;
//! use plonky2::plonk::circuit_builder::CircuitBuilder;
//! use plonky2::plonk::circuit_data::CircuitConfig;
//!
//! let mut builder = CircuitBuilder::new(CircuitConfig::standard_recursion_config());
//! let one = builder.one();
//! builder.register_public_input(one);
//! let circuit = builder.build::<Config<Poseidon2>>();
//! circuit.verify(circuit.prove(PartialWitness::new())?)?;
//! # Ok::<(), anyhow::Error>(())
//! ```
//!
//! The permutation runs in Plonky2's sponge, where blocks overwrite words 0 to 7 and nothing is
//! padded. So a digest may differ from that of the instance's published convention.

use std::fmt::Debug;
use std::marker::PhantomData;

use hashloom_native::{Goldilocks, Instance, instances};
use plonky2::field::extension::Extendable;
use plonky2::field::extension::quadratic::QuadraticExtension;
use plonky2::hash::hash_types::HashOut;
use plonky2::hash::hashing::{PlonkyPermutation, compress, hash_n_to_hash_no_pad};
use plonky2::hash::poseidon::{PoseidonHash, PoseidonPermutation};
use plonky2::iop::target::{BoolTarget, Target};
use plonky2::plonk::circuit_builder::CircuitBuilder;
use plonky2::plonk::config::{self, AlgebraicHasher, GenericConfig};

use super::{CircuitBuilderExt, F, GadgetExt, from_native, to_native};

const WIDTH: usize = 12;

/// A type that names an instance. Implement it on a unit struct to use an instance of your own.
pub trait SystemHash: Copy + Debug + Default + Eq + Send + Sync + 'static {
    /// The instance. Its width must be 12.
    fn instance() -> &'static Instance<Goldilocks>;
}

macro_rules! system_hashes {
    ($($marker:ident: $instance:ident,)+) => {$(
        #[doc = concat!("Names [`instances::", stringify!($instance), "`]. See there for its security.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $marker;

        impl SystemHash for $marker {
            fn instance() -> &'static Instance<Goldilocks> {
                &instances::$instance
            }
        }
    )+};
}

system_hashes! {
    Poseidon: POSEIDON_GOLDILOCKS_T12,
    Poseidon2: POSEIDON2_GOLDILOCKS_T12,
    RescuePrime: RESCUE_PRIME_GOLDILOCKS_T12,
    Rpo: RPO_GOLDILOCKS_T12,
    Griffin: GRIFFIN_GOLDILOCKS_T12,
    Monolith: MONOLITH_GOLDILOCKS_T12,
    Anemoi: ANEMOI_GOLDILOCKS_T12,
}

/// What `PoseidonGoldilocksConfig` is, with `H` in the place of Poseidon. The circuit hashes its
/// public inputs with `P`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config<H, P = Hasher<H>>(PhantomData<(H, P)>);

impl<H, P> Default for Config<H, P> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// `H` in the Merkle trees and the transcript, with the circuit that `PoseidonGoldilocksConfig`
/// builds. With [`Poseidon`] the keys and proofs are those of that configuration too, and come sooner.
///
/// ```
/// use hashloom_gadgets::plonky2::system::{Outer, Poseidon};
/// use plonky2::iop::witness::PartialWitness;
/// use plonky2::plonk::{circuit_builder::CircuitBuilder, circuit_data::CircuitConfig};
/// use plonky2::plonk::{config::PoseidonGoldilocksConfig, proof::ProofWithPublicInputs};
///
/// let builder = || {
///     let mut builder = CircuitBuilder::new(CircuitConfig::standard_recursion_config());
///     let one = builder.one();
///     builder.register_public_input(one);
///     builder
/// };
/// let proof = builder().build::<Outer<Poseidon>>().prove(PartialWitness::new())?;
/// let stock = builder().build::<PoseidonGoldilocksConfig>();
/// stock.verify(ProofWithPublicInputs::from_bytes(proof.to_bytes(), &stock.common)?)?;
/// # Ok::<(), anyhow::Error>(())
/// ```
pub type Outer<H> = Config<H, PoseidonHash>;

impl<H: SystemHash, P: AlgebraicHasher<F> + Send + Sync> GenericConfig<2> for Config<H, P> {
    type F = F;
    type FE = QuadraticExtension<F>;
    type Hasher = Hasher<H>;
    type InnerHasher = P;
}

/// What `PoseidonHash` is, with `H` in the place of Poseidon.
///
/// # Panics
/// Plonky2's traits return no errors, so their methods panic if the width of `H` is not 12, and
/// where a [gadget](CircuitBuilderExt::gadget) would refuse the circuit's configuration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hasher<H>(PhantomData<H>);

impl<H: SystemHash> config::Hasher<F> for Hasher<H> {
    const HASH_SIZE: usize = 32;
    type Hash = HashOut<F>;
    type Permutation = State<H>;

    fn hash_no_pad(input: &[F]) -> HashOut<F> {
        hash_n_to_hash_no_pad::<F, State<H>>(input)
    }

    fn two_to_one(left: HashOut<F>, right: HashOut<F>) -> HashOut<F> {
        compress::<F, State<H>>(left, right)
    }
}

impl<H: SystemHash> AlgebraicHasher<F> for Hasher<H> {
    /// On targets this type only holds twelve words, whatever its name says.
    type AlgebraicPermutation = PoseidonPermutation<Target>;

    fn permute_swapped<const D: usize>(
        inputs: Self::AlgebraicPermutation,
        swap: BoolTarget,
        builder: &mut CircuitBuilder<F, D>,
    ) -> Self::AlgebraicPermutation
    where
        F: Extendable<D>,
    {
        let mut state = inputs.as_ref().to_vec();
        let result = builder.gadget(H::instance()).permute_swapped(&mut state, swap);
        result.unwrap_or_else(|error| panic!("{:?} as the system's hash: {error}", H::default()));
        PlonkyPermutation::new(state)
    }
}

/// The state of the sponge of a [`Hasher`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State<H>([F; WIDTH], PhantomData<H>);

impl<H> AsRef<[F]> for State<H> {
    fn as_ref(&self) -> &[F] {
        &self.0
    }
}

impl<H: SystemHash> PlonkyPermutation<F> for State<H> {
    const RATE: usize = 8;
    const WIDTH: usize = WIDTH;

    fn new<I: IntoIterator<Item = F>>(words: I) -> Self {
        let mut state = Self::default();
        state.set_from_iter(words, 0);
        state
    }

    fn set_elt(&mut self, word: F, index: usize) {
        self.0[index] = word;
    }

    fn set_from_iter<I: IntoIterator<Item = F>>(&mut self, words: I, start: usize) {
        self.0[start..].iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
    }

    fn set_from_slice(&mut self, words: &[F], start: usize) {
        self.set_from_iter(words.iter().copied(), start);
    }

    fn permute(&mut self) {
        let mut state = self.0.map(to_native);
        let result = H::instance().permute(&mut state);
        result.unwrap_or_else(|error| panic!("{:?} as the system's hash: {error}", H::default()));
        self.0 = state.map(from_native);
    }

    fn squeeze(&self) -> &[F] {
        &self.0[..Self::RATE]
    }
}
