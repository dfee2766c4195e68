//! The circuits in which a hash is audited.

use hashloom_circuits::Error;
use hashloom_circuits::internal::Case;
use hashloom_circuits::internal::prover::Prover;
use hashloom_circuits::internal::sample;
use hashloom_gadgets::internal::ForgeryKind;
use hashloom_native::hydra::{Hydra, Stage};
use hashloom_native::internal::{self, Op};
use hashloom_native::{Bar, Field, Instance, MerkleTree, Permutation, Word, groestl};

use crate::statement::{self, Statement, usual_arity};

/// The message of Grøstl's audit. Its zeros reach the first S-boxes of P unchanged.
const GROESTL_MESSAGE: &[u8] = b"\0\0\0\0\0\0\0\0hashloom\xff";

/// Each form of a call, the gates between the calls of a Merkle path, and each Bar on its own.
pub fn of_instance<F: Field>(
    prover: &dyn Prover<F>,
    instance: &Instance<F>,
) -> Result<Vec<Case<F>>, Error> {
    let random = |name, statement: Statement| {
        Ok::<_, Error>(Case::random(name, statement.netlist(instance)?))
    };
    let (mut cases, arity) =
        (vec![random("permute", Statement::KeyedPermutation)?], usual_arity(instance));
    if prover.properties().fuses_swaps && instance.width() >= 2 * F::DIGEST_WORDS {
        let bit = instance.width() + instance.key_words();
        cases.push(random("permute with a swap", Statement::SwappedPermutation)?.with(bit, &[1]));
        if instance.compression(2).is_ok_and(|it| it.fold().is_some()) {
            cases.push(
                random("compress with a swap", Statement::SwappedCompression)?.with(bit, &[1]),
            );
        }
    }
    if let Ok(compression) = instance.compression(arity) {
        let (words, has_sums) = (compression.node_words(), compression.fold().is_some());
        cases.push(Case {
            skips_calls: !has_sums,
            ..random("compress", Statement::Compressions(1))?
        });

        let selectors: Vec<_> = (1..arity).map(|child| u32::from(child == 1)).collect();
        let mut level = random("a full opening", Statement::Level(arity))?.with(words, &selectors);
        level = level.refusing(ForgeryKind::PathBit, "a selector of 2", words, &[2]);
        if arity > 2 {
            level = level.refusing(ForgeryKind::PathBit, "two selectors", words, &[1, 1]);
        }
        cases.push(Case { skips_calls: true, ..level });
    }
    if let Ok(words) = instance.compression(2).map(|it| it.node_words()) {
        let leaves = sample::elements(&mut sample::seeded(), 2 * words);
        let tree = MerkleTree::new(&instance.allowing_invertible_compression(), leaves)?;
        let netlist = Statement::Membership(tree.shape()).netlist(instance)?;
        let path =
            Case::new("a Merkle path", netlist, statement::membership_inputs(instance, &tree, 1)?);
        // After the leaf come its index, the number of leaves and the bit, all made to agree.
        let path = path.refusing(ForgeryKind::PathBit, "a bit of 2", words, &[2, 3, 2]);
        cases.push(Case { skips_calls: true, ..path });
    }
    for lone in bars(instance) {
        // Words whose second split lies close to p. No random input to a hash leads to those.
        let low_bits = u64::MAX >> 64u32.saturating_sub(F::BITS);
        let carries = F::from_limbs([F::MODULUS[0].wrapping_neg() & low_bits, 0, 0, 0])?;
        let inputs = [F::ZERO, F::ONE, carries, -F::ONE].map(|word| vec![word; lone.words]).into();
        let netlist = Statement::KeyedPermutation.netlist(&Instance::new("bar", lone)?)?;
        cases.push(Case { inputs, ..Case::random("a lone Bar", netlist) });
    }
    Ok(cases)
}

/// A padded hash.
pub fn of_groestl<F: Field>(size: groestl::Size) -> Result<Vec<Case<F>>, Error> {
    let netlist = statement::groestl_preimage(size, GROESTL_MESSAGE.len())?;
    let case = Case::new("hash", netlist, statement::byte_words(GROESTL_MESSAGE));
    let case = case.refusing(ForgeryKind::OversizedByte, "a byte of 256", 0, &[256]);
    Ok(vec![Case { repeats_gates: true, ..case }])
}

/// Each stage, and the gates between them in an encryption of two blocks.
pub fn of_hydra<F: Field>(hydra: &Hydra<F>) -> Result<Vec<Case<F>>, Error> {
    let mut cases = Vec::new();
    for stage in Stage::ALL {
        let netlist = Statement::KeyedPermutation.netlist(hydra.stage(stage))?;
        cases.push(Case::random(stage.name(), netlist));
    }
    let encryption = Case::random("an encryption", statement::hydra_encryption(hydra, 9)?);
    cases.push(Case { skips_calls: true, ..encryption });
    Ok(cases)
}

/// The distinct Bars of an instance.
pub fn bars<F: Field>(instance: &Instance<F>) -> Vec<LoneBar<F>> {
    let mut bars = Vec::new();
    for op in internal::trace(instance, None).ops {
        let Op::Bar(words, bar) = op else { continue };
        let lone = LoneBar { bar, words: words.len() };
        if !bars.contains(&lone) {
            bars.push(lone);
        }
    }
    bars
}

/// A Bar with no rounds before it, so that the audit can choose what it splits.
#[derive(Clone, Copy, PartialEq)]
pub struct LoneBar<F> {
    bar: Bar<F>,
    words: usize,
}

impl<F: Field> Permutation for LoneBar<F> {
    type Field = F;

    fn width(&self) -> usize {
        self.words
    }

    fn rounds<W: Word<F>>(&self, state: &mut [W]) {
        W::bar(state, &self.bar);
    }

    /// The tuned kernels would only lengthen the build.
    fn permute(&self, states: &mut [F]) {
        states.chunks_mut(self.words).for_each(|state| self.rounds(state));
    }
}
