//! The peers' side of each [`Contest`]. Where a peer computes our function, that is checked first.

use std::array::from_fn;

use ark_ff::{Field as _, PrimeField as _};
use halo2_poseidon::{ConstantLength, P128Pow5T3};
use hashloom_native::groestl::{Digest, Groestl256, Groestl512};
use hashloom_native::internal::limbs::{self, Limbs};
use hashloom_native::{Bn254, Field, Instance, instances as ours};
use p3_field::{PackedValue, PrimeField64};
use p3_goldilocks::Goldilocks as P3;
use p3_monolith::{MonolithBarsGoldilocks, MonolithGoldilocks8, MonolithMdsMatrixGoldilocks};
use p3_symmetric::Permutation;
use pasta_curves::group::ff::PrimeField as _;
use plonky2::field::goldilocks_field::GoldilocksField;
use plonky2::field::types::PrimeField64 as _;
use plonky2::hash::poseidon::Poseidon as _;
use twenty_first::prelude::{BFieldElement, Tip5};

use crate::contests::Contest;
use crate::{BATCH, Operation, Workload, counting};

/// The peer's side of `contest`, and whether it is the same function as ours. Those that are not
/// have other constants or matrices, or are another hash altogether.
///
/// # Panics
/// If a peer that should agree with us does not.
pub fn workload(contest: &Contest) -> (Workload, bool) {
    let is_batch = matches!(contest.operation, Operation::PermuteBatch | Operation::CompressBatch);
    match (contest.peer, contest.instance) {
        ("ark-ff", _) => {
            let step = |x: &mut ark_bn254::Fr| (0..64).for_each(|_| *x = x.square());
            (Workload::chain(64, 3.into(), step), true)
        }
        ("provekit-skyscraper", "skyscraper2-bn254-t2") => {
            use provekit_skyscraper::simple::{compress, compress_many};
            (provekit(&ours::SKYSCRAPER2_BN254_T2, is_batch, compress, compress_many), true)
        }
        ("provekit-skyscraper", _) => {
            use provekit_skyscraper::v1::{compress, compress_many};
            (provekit(&ours::SKYSCRAPER1_BN254_T2, is_batch, compress, compress_many), true)
        }
        ("taceo-poseidon2", _) => checked(
            &ours::POSEIDON2_BN254_T3,
            from_fn(|i| (i as u64).into()),
            taceo_poseidon2::bn254::t3::permutation_in_place,
            |x| x.into_bigint().0,
        ),
        ("zkhash", "poseidon2-bls12-381-t3") => {
            use zkhash::ark_ff::PrimeField;
            use zkhash::poseidon2::{poseidon2::Poseidon2, poseidon2_instance_bls12 as instances};
            let peer = Poseidon2::new(&instances::POSEIDON2_BLS_3_PARAMS);
            let step = move |x: &mut [_; 3]| *x = peer.permutation(x).try_into().expect("3 words");
            let state = from_fn(|i| (i as u64).into());
            checked(&ours::POSEIDON2_BLS12_381_T3, state, step, |x| x.into_bigint().0)
        }
        ("zkhash", _) => {
            use zkhash::poseidon::{poseidon::Poseidon, poseidon_instance_bn256 as instances};
            let peer = Poseidon::new(&instances::POSEIDON_BN_PARAMS);
            (Workload::chain(1, vec![1u64.into(); 3], move |x| *x = peer.permutation(x)), false)
        }
        ("halo2_poseidon", _) => (zcash(), true),
        ("plonky2", _) => checked(
            &ours::POSEIDON_GOLDILOCKS_T12,
            from_fn(|i| GoldilocksField(i as u64)),
            |x| *x = GoldilocksField::poseidon(*x),
            |x| [x.to_canonical_u64(), 0, 0, 0],
        ),
        ("p3-goldilocks", "poseidon-goldilocks-t12") => {
            let peer = p3_goldilocks::poseidon1::default_goldilocks_poseidon1_12();
            (Workload::chain(1, p3_state(), move |x| peer.permute_mut(x)), false)
        }
        ("p3-goldilocks", _) if is_batch => {
            type Packed = <P3 as p3_field::Field>::Packing;
            let peer = p3_goldilocks::default_goldilocks_poseidon2_12();
            let states = vec![p3_state::<12>().map(Packed::from); BATCH / Packed::WIDTH];
            let step =
                move |states: &mut Vec<_>| states.iter_mut().for_each(|x| peer.permute_mut(x));
            (Workload::chain(BATCH, states, step), false)
        }
        ("p3-goldilocks", _) => {
            let peer = p3_goldilocks::default_goldilocks_poseidon2_12();
            (Workload::chain(1, p3_state(), move |x| peer.permute_mut(x)), false)
        }
        ("p3-koala-bear", _) => koalabear(is_batch),
        ("p3-monolith", "monolith-goldilocks-t8") => {
            let (bars, mds) = (MonolithBarsGoldilocks::<8>, MonolithMdsMatrixGoldilocks);
            plonky3(&ours::MONOLITH_GOLDILOCKS_T8, MonolithGoldilocks8::<_, 8, 5>::new(bars, mds))
        }
        ("p3-monolith", _) => {
            let (bars, mds) = (MonolithBarsGoldilocks::<8>, MonolithMdsMatrixGoldilocks);
            plonky3(&ours::MONOLITH_GOLDILOCKS_T12, MonolithGoldilocks8::<_, 12, 5>::new(bars, mds))
        }
        ("p3-rescue", _) => {
            plonky3(&ours::RPO_GOLDILOCKS_T12, p3_rescue::RpoGoldilocks::from_standard_constants())
        }
        ("twenty-first", _) => {
            let mut peer = Tip5 { state: from_fn(|i| BFieldElement::new(i as u64)) };
            peer.permutation();
            check(&ours::TIP5_GOLDILOCKS_T16, &peer.state.map(|x| [x.value(), 0, 0, 0]));
            (Workload::chain(1, peer, Tip5::permutation), true)
        }
        ("groestl", crate::contests::GROESTL_256) => {
            same_digest::<groestl::Groestl256, Groestl256>()
        }
        ("groestl", _) => same_digest::<groestl::Groestl512, Groestl512>(),
        ("sha2", _) => (conventional::<sha2::Sha256>(), false),
        ("sha3", _) => (conventional::<sha3::Sha3_256>(), false),
        (peer, _) => unreachable!("no row names {peer}"),
    }
}

/// Panics unless `output` is our permutation of 0, 1, 2 and so on.
fn check<F: Field>(instance: &Instance<F>, output: &[Limbs]) {
    let mut state = counting(instance.width());
    instance.permute(&mut state).expect("the state has the instance's width");
    let expected: Vec<Limbs> = state.into_iter().map(F::to_limbs).collect();
    assert_eq!(output, expected, "the peer of {} computes something else", instance.name());
}

/// A peer's permutation that is also ours. `state` counts from 0.
fn checked<F: Field, T: Copy + 'static, const WIDTH: usize>(
    instance: &Instance<F>,
    mut state: [T; WIDTH],
    permute: impl Fn(&mut [T; WIDTH]) + 'static,
    to_limbs: impl Fn(T) -> Limbs,
) -> (Workload, bool) {
    permute(&mut state);
    check(instance, &state.map(to_limbs));
    (Workload::chain(1, state, permute), true)
}

fn p3_state<const WIDTH: usize>() -> [P3; WIDTH] {
    from_fn(|i| P3::new(i as u64))
}

fn plonky3<F: Field, const WIDTH: usize>(
    instance: &Instance<F>,
    peer: impl Permutation<[P3; WIDTH]> + 'static,
) -> (Workload, bool) {
    checked(instance, p3_state(), move |x| peer.permute_mut(x), |x| [x.as_canonical_u64(), 0, 0, 0])
}

/// A batch of the peer's lies in its vectors already, where ours must be moved into them and back.
fn koalabear(is_batch: bool) -> (Workload, bool) {
    use p3_koala_bear::{KoalaBear, default_koalabear_poseidon2_16 as new};
    type Packed = <KoalaBear as p3_field::Field>::Packing;

    let (peer, state) = (new(), from_fn(|i| KoalaBear::new(i as u32)));
    let to_limbs = |x: KoalaBear| [x.as_canonical_u64(), 0, 0, 0];
    if !is_batch {
        return checked(
            &ours::POSEIDON2_KOALABEAR_T16,
            state,
            move |x| peer.permute_mut(x),
            to_limbs,
        );
    }
    let packed = peer.permute(state.map(Packed::from));
    check(&ours::POSEIDON2_KOALABEAR_T16, &packed.map(|x| to_limbs(x.as_slice()[0])));
    let step = move |states: &mut Vec<_>| states.iter_mut().for_each(|x| peer.permute_mut(x));
    (Workload::chain(BATCH, vec![packed; BATCH / Packed::WIDTH], step), true)
}

fn provekit(
    instance: &Instance<Bn254>,
    is_batch: bool,
    compress: impl Fn(Limbs, Limbs) -> Limbs + 'static,
    compress_many: impl Fn(&[u8], &mut [u8]) + 'static,
) -> Workload {
    let bytes = |elements: &[Bn254]| -> Vec<u8> {
        elements.iter().flat_map(|x| limbs::to_le_bytes(&x.to_limbs())).collect()
    };
    let (nodes, mut parents) = (counting::<Bn254>(2 * BATCH), counting(BATCH));
    instance.compress_batch(2, &nodes, &mut parents).expect("the lengths fit");
    if is_batch {
        let mut levels = (bytes(&nodes), vec![0; 32 * BATCH]);
        compress_many(&levels.0, &mut levels.1);
        assert_eq!(levels.1, bytes(&parents), "ProveKit computes something else");
        return Workload::chain(BATCH, levels, move |(nodes, parents)| {
            compress_many(nodes, parents)
        });
    }
    let [left, right] = [0, 1].map(|i| nodes[i].to_limbs());
    assert_eq!(compress(left, right), parents[0].to_limbs(), "ProveKit computes something else");
    Workload::chain(1, [left, right], move |x| x[0] = compress(x[0], x[1]))
}

/// Its permutation is private, so this times its hash of two words, which is one call.
fn zcash() -> Workload {
    type Hash = halo2_poseidon::Hash<pasta_curves::Fp, P128Pow5T3, ConstantLength<2>, 3, 2>;
    let nodes = [0, 1].map(pasta_curves::Fp::from);
    let expected = ours::POSEIDON_PALLAS_T3.compress(&counting(2)).expect("two nodes")[0];
    let digest = limbs::from_le_bytes(&Hash::init().hash(nodes).to_repr());
    assert_eq!(digest, expected.to_limbs(), "halo2_poseidon computes something else");
    Workload::chain(1, nodes, |x| x[0] = Hash::init().hash(*x))
}

fn same_digest<Peer: Digest, Ours: Digest>() -> (Workload, bool) {
    let message = [7; 300];
    assert_eq!(
        Peer::digest(message)[..],
        Ours::digest(message)[..],
        "the peer computes something else"
    );
    (Workload::long_message::<Peer>(), true)
}

fn conventional<D: sha2::Digest>() -> Workload {
    Workload::chain(1, [0u8; 64], |block| {
        let digest = D::digest(&block[..]);
        block[..32].copy_from_slice(&digest);
    })
}
