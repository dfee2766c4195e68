//! The challenges, commitments and transcript of a proof on each field. All hashing is by BLAKE3.

use chacha20::ChaCha20Rng;
use hashloom_gadgets::plonky3::Plonky3Field;
use hashloom_native::{BabyBear, Goldilocks, KoalaBear};
use p3_batch_stark::{BatchProof, Commitment};
use p3_blake3::Blake3;
use p3_challenger::{HashChallenger, SerializingChallenger32, SerializingChallenger64};
use p3_commit::ExtensionMmcs;
use p3_dft::Radix2DitParallel;
use p3_field::extension::BinomialExtensionField;
use p3_fri::{HidingFriPcs, TwoAdicFriPcs};
use p3_merkle_tree::{MerkleTreeHidingMmcs, MerkleTreeMmcs};
use p3_symmetric::{CompressionFunctionFromHasher, SerializingHasher};
use p3_uni_stark::{StarkConfig, StarkGenericConfig};
use rand::SeedableRng;

use super::hiding::Forking;
use super::security::Size;

type Leaves = SerializingHasher<Blake3>;
type Nodes = CompressionFunctionFromHasher<Blake3, 2, 32>;
const LEAVES: Leaves = Leaves::new(Blake3);
const NODES: Nodes = Nodes::new(Blake3);

type Tree<V> = MerkleTreeMmcs<V, u8, Leaves, Nodes, 2, 32>;
type Plain<V, E> = TwoAdicFriPcs<V, Radix2DitParallel<V>, Tree<V>, ExtensionMmcs<V, E, Tree<V>>>;
/// Each row has `SALT` random elements beside it, which make at least 150 bits.
type Salted<V, const SALT: usize> =
    MerkleTreeHidingMmcs<V, u8, Leaves, Nodes, ChaCha20Rng, 2, 32, SALT>;
type Hiding<V, E, T> =
    Forking<HidingFriPcs<V, Radix2DitParallel<V>, T, ExtensionMmcs<V, E, T>, ChaCha20Rng>>;

/// One of the two configurations of a field.
pub trait Config: StarkGenericConfig {
    /// The transcript starts with `label`, and any masks and salts come from `rng`.
    fn of(size: Size, label: &[u8], rng: ChaCha20Rng) -> Self;

    /// The commitments of FRI's rounds.
    fn folding_caps(proof: &BatchProof<Self>) -> &[Commitment<Self>];
}

/// A field with its configurations.
pub trait StarkField: Plonky3Field {
    /// The one that does not hide the witness.
    type Plain: Config;
    /// The one that does.
    type Hiding: Config;
}

macro_rules! stark_field {
    ($field:ty, $val:ty, $degree:literal, $salt:literal, $challenger:ident) => {
        const _: () = {
            type Challenge = BinomialExtensionField<$val, $degree>;
            type Challenger = $challenger<$val, HashChallenger<u8, Blake3, 32>>;
            type With<Pcs> = StarkConfig<Pcs, Challenge, Challenger>;

            fn with<Pcs: Clone>(pcs: Pcs, size: Size, label: &[u8]) -> With<Pcs> {
                StarkConfig::new(pcs, Challenger::from_hasher(label.into(), Blake3))
                    .with_lookup_proof_of_work_bits(size.grinding().lookup_challenge)
                    .with_ood_proof_of_work_bits(size.grinding().out_of_domain)
            }

            impl StarkField for $field {
                type Plain = With<Plain<$val, Challenge>>;
                type Hiding = With<Hiding<$val, Challenge, Salted<$val, $salt>>>;
            }

            impl Config for With<Plain<$val, Challenge>> {
                fn of(size: Size, label: &[u8], _: ChaCha20Rng) -> Self {
                    let tree = || Tree::new(LEAVES, NODES, 0);
                    let fri = size.fri(ExtensionMmcs::new(tree()));
                    with(TwoAdicFriPcs::new(Default::default(), tree(), fri), size, label)
                }

                fn folding_caps(proof: &BatchProof<Self>) -> &[Commitment<Self>] {
                    &proof.opening_proof.commit_phase_commits
                }
            }

            impl Config for With<Hiding<$val, Challenge, Salted<$val, $salt>>> {
                fn of(size: Size, label: &[u8], mut rng: ChaCha20Rng) -> Self {
                    let mut tree =
                        || Salted::new(LEAVES, NODES, 0, ChaCha20Rng::from_rng(&mut rng));
                    let (tree, fri) = (tree(), size.fri(ExtensionMmcs::new(tree())));
                    let pcs = HidingFriPcs::new(Default::default(), tree, fri, $degree, rng);
                    with(Forking(pcs), size, label)
                }

                fn folding_caps(proof: &BatchProof<Self>) -> &[Commitment<Self>] {
                    &proof.opening_proof.1.commit_phase_commits
                }
            }
        };
    };
}

stark_field!(Goldilocks, p3_goldilocks::Goldilocks, 2, 3, SerializingChallenger64);
stark_field!(KoalaBear, p3_koala_bear::KoalaBear, 4, 5, SerializingChallenger32);
stark_field!(BabyBear, p3_baby_bear::BabyBear, 4, 5, SerializingChallenger32);
