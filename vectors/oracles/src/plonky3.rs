//! Plonky3's Poseidon2, Monolith, sponge and truncated permutation.

use std::array::from_fn;

use hashloom_native::constants::Grain;
use hashloom_native::{BabyBear, Bn254, Field, Goldilocks, KoalaBear, Mersenne31};
use p3_bn254::Poseidon2Bn254;
use p3_field::PrimeField;
use p3_monolith::{MonolithBarsM31, MonolithMdsMatrixMersenne31, MonolithMersenne31};
use p3_poseidon2::ExternalLayerConstants;
use p3_symmetric::{
    CryptographicHasher, CryptographicPermutation, PaddingFreeSponge, PseudoCompressionFunction,
    TruncatedPermutation,
};

use crate::record::{self, case, states, words};

const SOURCE: &str = "Plonky3 0.8.0";

pub fn record() {
    poseidon2::<Goldilocks, p3_goldilocks::Goldilocks, 8, 4, 4>(
        p3_goldilocks::default_goldilocks_poseidon2_8(),
    );
    poseidon2::<Goldilocks, p3_goldilocks::Goldilocks, 12, 8, 4>(
        p3_goldilocks::default_goldilocks_poseidon2_12(),
    );
    poseidon2::<Goldilocks, p3_goldilocks::Goldilocks, 16, 12, 4>(
        p3_goldilocks::default_goldilocks_poseidon2_16(),
    );
    poseidon2::<KoalaBear, p3_koala_bear::KoalaBear, 16, 8, 8>(
        p3_koala_bear::default_koalabear_poseidon2_16(),
    );
    poseidon2::<KoalaBear, p3_koala_bear::KoalaBear, 24, 16, 8>(
        p3_koala_bear::default_koalabear_poseidon2_24(),
    );
    poseidon2::<BabyBear, p3_baby_bear::BabyBear, 16, 8, 8>(
        p3_baby_bear::default_babybear_poseidon2_16(),
    );
    poseidon2::<BabyBear, p3_baby_bear::BabyBear, 24, 16, 8>(
        p3_baby_bear::default_babybear_poseidon2_24(),
    );
    poseidon2::<Mersenne31, p3_mersenne_31::Mersenne31, 16, 8, 8>(
        p3_mersenne_31::default_mersenne31_poseidon2_16(),
    );
    poseidon2::<Mersenne31, p3_mersenne_31::Mersenne31, 24, 16, 8>(
        p3_mersenne_31::default_mersenne31_poseidon2_24(),
    );
    monolith::<16>();
    monolith::<24>();
    on_bn254();
}

fn ours<F: Field, const N: usize>(words: [impl PrimeField; N]) -> [F; N] {
    words.map(|word| word.as_canonical_biguint().to_string().parse().expect("the moduli are equal"))
}

/// For a field of at most 64 bits.
fn theirs<F: Field, P: PrimeField>(word: &F) -> P {
    P::from_u64(word.to_limbs()[0])
}

/// The answers of the permutation, and of its truncation on two nodes of `NODE` words.
fn calls<F: Field, P: PrimeField, const T: usize, const NODE: usize>(
    permutation: &impl CryptographicPermutation<[P; T]>,
) -> Vec<(&'static str, Vec<String>)> {
    let permute =
        states::<F>(T).map(|x| case(&x, &ours(permutation.permute(from_fn(|i| theirs(&x[i]))))));
    let truncated = TruncatedPermutation::<_, 2, NODE, T>::new(permutation.clone());
    let compress = states::<F>(2 * NODE).map(|x| {
        let nodes = from_fn(|node| from_fn(|i| theirs(&x[NODE * node + i])));
        case(&x, &ours::<F, NODE>(truncated.compress(nodes)))
    });
    vec![("permute", permute.into()), ("compress", compress.into())]
}

fn poseidon2<F: Field, P: PrimeField, const T: usize, const RATE: usize, const NODE: usize>(
    permutation: impl CryptographicPermutation<[P; T]>,
) {
    let mut operations = calls::<F, P, T, NODE>(&permutation);
    let sponge = PaddingFreeSponge::<_, T, RATE, NODE>::new(permutation);
    let hash = [0, 1, RATE, RATE + 1, 2 * RATE + 3]
        .map(words::<F>)
        .map(|x| case(&x, &ours(sponge.hash_iter(x.iter().map(theirs::<F, P>)))));
    operations.push(("hash", hash.into()));
    // On Goldilocks, the plain name is the designers' instance.
    let maker = if F::NAME == Goldilocks::NAME { "plonky3-" } else { "" };
    record::instance(&format!("poseidon2-{maker}{}-t{T}", F::NAME), SOURCE, &operations);
}

fn monolith<const T: usize>() {
    let mds = MonolithMdsMatrixMersenne31::<T, 5>::new();
    let permutation = MonolithMersenne31::<_, T, 5>::new(MonolithBarsM31, mds);
    let mut operations = calls::<Mersenne31, p3_mersenne_31::Mersenne31, T, 8>(&permutation);
    // At width 16 the paper feeds the nodes forward, and Plonky3 has no such compression.
    operations.truncate(if T == 16 { 1 } else { 2 });
    record::instance(&format!("monolith-mersenne31-t{T}"), SOURCE, &operations);
}

/// p3-bn254 ships no constants. Its own test takes the designers', which Grain gives.
fn on_bn254() {
    let theirs = |word: &Bn254| p3_bn254::Bn254::new(word.to_limbs());
    let mut grain = Grain::<Bn254>::new(0, 3, 8, 56).expect("the seed has room");
    let constants: Vec<_> = (0..8 * 3 + 56).map(|_| theirs(&grain.rejecting())).collect();
    let [first, last] =
        [&constants[..12], &constants[68..]].map(|half| half.as_chunks().0.to_vec());
    let permutation = Poseidon2Bn254::<3>::new(
        ExternalLayerConstants::new(first, last),
        constants[12..68].into(),
    );

    let truncated = TruncatedPermutation::<_, 2, 1, 3>::new(permutation.clone());
    let cases =
        states(2).map(|x| case(&x, &ours(truncated.compress(from_fn(|i| [theirs(&x[i])])))));
    record::function("plonky3-bn254-compress", SOURCE, "TruncatedPermutation<_, 2, 1, 3>", cases);

    let sponge = PaddingFreeSponge::<_, 3, 2, 1>::new(permutation);
    let cases = (0..6).map(words).map(|x| case(&x, &ours(sponge.hash_iter(x.iter().map(theirs)))));
    record::function("plonky3-bn254-sponge", SOURCE, "PaddingFreeSponge<_, 3, 2, 1>", cases);
}
