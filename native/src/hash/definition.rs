//! A permutation with a name and its conventions.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::fmt;

use once_cell::race::OnceBox;

use super::{Compression, Convention, Elc, Fold, Parameters};
use crate::error::require;
use crate::ir::{Program, Wire};
use crate::{Error, Field, MAX_WIDTH, Permutation, Word};

/// A hash over the field `F`: a permutation, and the conventions that turn it into a compression
/// function and a hash of messages. Cloning one is cheap.
///
/// The named ones are in [`instances`](crate::instances), and derive their constants on first use.
/// After that, no call allocates.
///
/// ```
/// use hashloom_native::{Bn254, instances::SKYSCRAPER2_BN254_T2};
///
/// let [left, right] = [1u32, 2].map(Bn254::from);
/// let parent = SKYSCRAPER2_BN254_T2.compress(&[left, right])?;
///
/// let mut state = [left, right];
/// SKYSCRAPER2_BN254_T2.permute(&mut state)?;
/// assert_eq!(parent[0], state[0] + left);
/// # Ok::<(), hashloom_native::Error>(())
/// ```
#[derive(Clone)]
pub struct Instance<F: Field>(Source<F>);

#[derive(Clone)]
enum Source<F: Field> {
    Named(&'static Named<F>),
    Custom(Arc<str>, Definition<F>),
}

/// The storage behind a named instance.
pub(crate) struct Named<F: Field> {
    pub(crate) name: &'static str,
    pub(crate) build: fn(&str) -> Result<Instance<F>, Error>,
    pub(crate) built: OnceBox<Instance<F>>,
}

#[derive(Clone)]
struct Definition<F> {
    permutation: Arc<dyn Erased<F>>,
    width: usize,
    key_words: usize,
    convention: Option<Convention>,
    /// Whether the user asked for `convention`, which may then be unsafe for varying lengths.
    convention_is_chosen: bool,
    /// The two-to-one function, if the instance has one.
    compression: Option<Compression>,
    /// Whether `compression` was chosen, and so outlasts a change of convention.
    compression_is_chosen: bool,
    /// Whether the user accepts a `compression` that can be run backwards.
    allows_invertible: bool,
    /// If there is one, it is the only compression function.
    elc: Option<Arc<Elc<F>>>,
}

/// A [`Permutation`] at the two word types that instances need, so that it fits behind a pointer.
trait Erased<F>: Send + Sync {
    fn native(&self, states: &mut [F]);
    fn describe(&self, state: &mut [F]);
    fn record(&self, state: &mut [Wire<'_, F>]);
    fn export(&self) -> Parameters<F>;
}

impl<P: Permutation> Erased<P::Field> for P {
    fn native(&self, states: &mut [P::Field]) {
        self.permute(states);
    }

    fn describe(&self, state: &mut [P::Field]) {
        self.rounds(state);
    }

    fn record(&self, state: &mut [Wire<'_, P::Field>]) {
        self.rounds(state);
    }

    fn export(&self) -> Parameters<P::Field> {
        self.parameters()
    }
}

impl<F: Field> Instance<F> {
    /// An instance of any permutation.
    ///
    /// It has the permutation's [`convention`](Permutation::convention), which most lack, and
    /// compresses as [`compress_n`](Self::compress_n) describes.
    ///
    /// # Errors
    /// It fails if the width is zero, or if the width and the key together pass [`MAX_WIDTH`].
    pub fn new(name: &str, permutation: impl Permutation<Field = F>) -> Result<Self, Error> {
        let (width, key_words) = (permutation.width(), permutation.key_words());
        require!(
            width > 0 && width.saturating_add(key_words) <= MAX_WIDTH,
            "a state has 1 to {MAX_WIDTH} words, key included, not {width} and {key_words}"
        );
        let convention = permutation.convention();
        if let Some(convention) = convention {
            convention.check::<F>(width, key_words)?;
        }
        let definition = Definition {
            permutation: Arc::new(permutation),
            width,
            key_words,
            convention,
            convention_is_chosen: false,
            compression: Compression::standard::<F>(width, convention, 2),
            compression_is_chosen: false,
            allows_invertible: false,
            elc: None,
        };
        Ok(Self(Source::Custom(name.into(), definition)))
    }

    /// The same permutation, with `convention` as its [`hash`](Self::hash). That asks for it by name,
    /// so it hashes even if it does not [separate lengths](Convention::separates_lengths).
    ///
    /// # Errors
    /// It fails if the convention does not fit the field and the state, or a compression function
    /// that was chosen before.
    pub fn with_convention(&self, convention: Convention) -> Result<Self, Error> {
        convention.check::<F>(self.width(), self.key_words())?;
        let mut definition = self.definition().clone();
        definition.convention = Some(convention);
        definition.convention_is_chosen = true;
        if !definition.compression_is_chosen {
            definition.compression = Compression::standard::<F>(self.width(), Some(convention), 2);
        } else if let Some(compression) = definition.compression {
            compression.check::<F>(self.width(), Some(convention))?;
        }
        Ok(self.redefined(definition))
    }

    /// The same instance, which hashes by its own [`convention`](Self::convention) even if that is
    /// unsafe for messages of varying length. The application must then fix the length.
    ///
    /// ```
    /// use hashloom_native::{Goldilocks, instances::POSEIDON_GOLDILOCKS_T12 as PLONKY2};
    ///
    /// let message = [1u32, 0].map(Goldilocks::from);
    /// assert!(PLONKY2.hash(&message).is_err());
    ///
    /// let hash_no_pad = PLONKY2.with_published_convention();
    /// assert_eq!(hash_no_pad.hash(&message)?, hash_no_pad.hash(&message[..1])?);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    #[must_use]
    pub fn with_published_convention(&self) -> Self {
        self.redefined(Definition { convention_is_chosen: true, ..self.definition().clone() })
    }

    /// The same instance, which compresses even if that [is invertible](Compression::is_invertible).
    ///
    /// This is for reproducing the nodes and roots of another system. Every root then has a path
    /// from some leaf, so a path proves nothing unless its leaf is shown to be a hash. The
    /// [trees that change](crate::trees) still refuse such an instance.
    ///
    /// ```
    /// use hashloom_native::instances::POSEIDON2_PLONKY3_GOLDILOCKS_T8 as PLONKY3;
    /// use hashloom_native::{Field, Goldilocks, MerkleTree, TreeShape};
    ///
    /// let (shape, leaves) = (TreeShape::new(2, 1)?.plain(), [Goldilocks::ONE; 8]);
    /// assert!(MerkleTree::with_shape(&PLONKY3, shape, leaves).is_err());
    /// MerkleTree::with_shape(&PLONKY3.allowing_invertible_compression(), shape, leaves)?;
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    #[must_use]
    pub fn allowing_invertible_compression(&self) -> Self {
        self.redefined(Definition { allows_invertible: true, ..self.definition().clone() })
    }

    /// Fails if a hash is not safe for varying lengths, and its convention was not asked for.
    #[inline]
    pub(crate) fn check_convention(&self, separates_lengths: bool) -> Result<(), Error> {
        if separates_lengths || self.definition().convention_is_chosen {
            return Ok(());
        }
        Err(Error::UnsafeConvention { instance: self.name().into() })
    }

    /// Fails unless a compression that can be run backwards was allowed.
    #[inline]
    pub(crate) fn check_allows_invertible(&self) -> Result<(), Error> {
        if self.definition().allows_invertible {
            return Ok(());
        }
        Err(Error::InvertibleCompression { instance: self.name().into() })
    }

    /// The same permutation, with `compression` as its [`compress`](Self::compress).
    ///
    /// # Errors
    /// It fails if the compression function does not fit the instance's field, state or convention, or if
    /// it came from an [`Elc`].
    pub fn with_compression(&self, compression: Compression) -> Result<Self, Error> {
        require!(!compression.is_elc(), "this compression is an `Elc`: give that to `with_elc`");
        compression.check::<F>(self.width(), self.convention())?;
        let mut definition = self.definition().clone();
        definition.compression = Some(compression);
        definition.compression_is_chosen = true;
        definition.elc = None;
        Ok(self.redefined(definition))
    }

    /// The same permutation, with no two-to-one function for a circuit to provide for.
    pub(crate) fn without_compression(&self) -> Self {
        self.redefined(Definition { compression: None, ..self.definition().clone() })
    }

    fn redefined(&self, definition: Definition<F>) -> Self {
        Self(Source::Custom(self.name().into(), definition))
    }

    /// The same permutation or cipher, with `elc` as its [`compress_n`](Self::compress_n). It then
    /// refuses every arity but [`Elc::arity`].
    ///
    /// # Errors
    /// It fails unless the matrices fit the width and the key.
    pub fn with_elc(&self, elc: Elc<F>) -> Result<Self, Error> {
        elc.check(self.width(), self.key_words())?;
        let mut definition = self.definition().clone();
        definition.compression = (elc.arity() == 2).then(|| elc.compression());
        definition.compression_is_chosen = true;
        definition.elc = Some(Arc::new(elc));
        Ok(self.redefined(definition))
    }

    /// The matrices that [`with_elc`](Self::with_elc) was given, if it made this instance.
    pub fn elc(&self) -> Option<&Arc<Elc<F>>> {
        self.definition().elc.as_ref()
    }

    pub(crate) const fn named(named: &'static Named<F>) -> Self {
        Self(Source::Named(named))
    }

    #[inline]
    fn definition(&self) -> &Definition<F> {
        match &self.0 {
            Source::Custom(_, definition) => definition,
            Source::Named(named) => match named.built.get() {
                Some(Self(Source::Custom(_, definition))) => definition,
                _ => Self::build(named),
            },
        }
    }

    /// Out of line, because its recursion would keep every call of a hash from inlining the above.
    #[cold]
    fn build(Named { name, build, built }: &Named<F>) -> &Definition<F> {
        let build = || {
            let it = build(name).expect("named instances have valid parameters");
            // The catalogue chose its convention, and the user did not.
            it.redefined(Definition { convention_is_chosen: false, ..it.definition().clone() })
        };
        built.get_or_init(|| Box::new(build())).definition()
    }

    /// The instance's name.
    pub fn name(&self) -> &str {
        match &self.0 {
            Source::Named(named) => named.name,
            Source::Custom(name, _) => name,
        }
    }

    /// The number of words in a state.
    pub fn width(&self) -> usize {
        self.definition().width
    }

    /// The number of words in a key. Most instances take none.
    pub fn key_words(&self) -> usize {
        self.definition().key_words
    }

    /// The published way to hash a message with this instance, if there is one.
    pub fn convention(&self) -> Option<Convention> {
        self.definition().convention
    }

    /// The compression function that takes `arity` nodes.
    ///
    /// # Errors
    /// It fails with [`Error::Unsupported`] if the instance has none, such as when its state is too
    /// narrow.
    #[inline]
    pub fn compression(&self, arity: usize) -> Result<Compression, Error> {
        let definition = self.definition();
        let compression = match (arity, &definition.elc) {
            (0 | 1, _) => None,
            (2, _) => definition.compression,
            (_, Some(elc)) => (arity == elc.arity()).then(|| elc.compression()),
            (_, None) => Compression::standard::<F>(definition.width, definition.convention, arity),
        };
        compression.ok_or_else(|| self.lacks_arity(arity))
    }

    #[cold]
    fn lacks_arity(&self, arity: usize) -> Error {
        let width = self.width();
        self.lacks(match self.elc() {
            Some(elc) => alloc::format!("compresses {} nodes to one, not {arity}", elc.arity()),
            None => alloc::format!("has width {width} and cannot compress {arity} nodes to one"),
        })
    }

    /// The words of a state and its key.
    #[inline]
    pub(crate) fn call_words(&self) -> usize {
        self.width() + self.key_words()
    }

    /// Fails unless a state and its key have this many words.
    #[inline]
    pub(crate) fn check_call(&self, words: usize) -> Result<(), Error> {
        Error::check_elements("the permutation", self.call_words(), words)
    }

    /// Also fails unless a swap that ends at `swap_end`, and the sums of `fold`, fit the state.
    pub(crate) fn check_fused_call(
        &self,
        words: usize,
        swap_end: usize,
        fold: Option<Fold>,
    ) -> Result<(), Error> {
        let fits = swap_end <= words && fold.is_none_or(|fold| fold.reach() <= self.width());
        require!(fits, "the swap or the sums do not fit the state of {}", self.name());
        self.check_call(words)
    }

    /// Permutes whole states, keys included.
    #[inline]
    pub(crate) fn permute_unchecked(&self, states: &mut [F]) {
        self.definition().permutation.native(states);
    }

    pub(crate) fn lacks(&self, reason: String) -> Error {
        Error::Unsupported { instance: self.name().to_string(), reason }
    }

    /// Runs the description itself on a state and its key, and not a tuned kernel.
    pub(crate) fn permute_by_description(&self, state: &mut [F]) {
        self.definition().permutation.describe(state);
    }

    pub(crate) fn parameters(&self) -> Parameters<F> {
        self.definition().permutation.export()
    }

    /// Whether the function for this arity is hashloom's fallback, which no one has published.
    pub(crate) fn has_own_compression(&self, arity: usize) -> bool {
        let is_chosen =
            self.definition().compression_is_chosen && (arity == 2 || self.elc().is_some());
        !is_chosen && self.compression(arity) == Ok(Compression::feed_forward(F::DIGEST_WORDS))
    }

    /// Whether both are clones of one instance, up to their conventions. One chip serves both.
    pub fn shares_permutation(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.definition().permutation, &other.definition().permutation)
    }

    /// The description as data. Its inputs are the state and the key. Its outputs are the permuted
    /// state, then the digest that `fold` takes from it, if one is given.
    pub(crate) fn trace(&self, fold: Option<Fold>) -> Program<F> {
        Program::trace(self.width() + self.key_words(), |state| {
            let before = state.clone();
            self.definition().permutation.record(state);
            state.truncate(self.width());
            if let Some(fold) = fold {
                let sum = |words: alloc::vec::Vec<_>| Wire::sum(&words);
                let word = |i| sum(fold.summands(i, &before, state).copied().collect());
                let digest: alloc::vec::Vec<_> = (0..fold.words).map(word).collect();
                state.extend(digest);
            }
        })
    }
}

impl<F: Field> fmt::Debug for Instance<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Instance").field(&self.name()).finish()
    }
}
