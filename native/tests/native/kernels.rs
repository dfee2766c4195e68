//! The kernels against big integers and against the descriptions, on values with extreme limbs.

use std::sync::{Mutex, PoisonError};

use hashloom_native::instances::{self, POSEIDON_BN254_T3, SKYSCRAPER2_BN254_T2};
use hashloom_native::internal::{self, Extensions, Op, entries, limbs};
use hashloom_native::primitives::{Monolith, Poseidon, Poseidon2, Rpo, Skyscraper, Tip5};
use hashloom_native::{
    Bar, Bls12_381, Bn254, Error, Field, Goldilocks, Instance, MAX_WIDTH, Matrix, Pallas,
    Permutation, Root, Vesta, Word, with_instance,
};
use num_bigint::BigUint;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// Kernels take 16, 8, 4, 2 or 1 states at a time, and these leave every kind of remainder.
pub(crate) const BATCH_SIZES: [usize; 6] = [0, 1, 3, 6, 13, 19];

/// Runs `test` on the portable path and with each set of extensions that the processor has.
pub(crate) fn on_each_kernel(test: impl Fn()) {
    // The switch holds for the whole process, so the tests that set it take turns.
    static SWITCH: Mutex<()> = Mutex::new(());
    let _turn = SWITCH.lock().unwrap_or_else(PoisonError::into_inner);
    Extensions::ALL.allow();
    let has = Extensions::active();
    let older = [(false, false), (true, false), (false, true), (true, true)].map(|it| (it, false));
    for ((adx, avx2), ifma) in older.into_iter().chain(has.ifma.then_some(((true, true), true))) {
        // The other kernels ride along, as far as the processor has them.
        let avx512 = has.avx512 && adx && avx2;
        let (aes, vaes) = (has.aes && (adx || avx2), has.vaes && avx2);
        let wanted = Extensions { adx, avx2, avx512, ifma, aes, vaes };
        wanted.allow();
        if Extensions::active() == wanted {
            println!("with {wanted:?}");
            test();
        } else {
            assert_ne!(wanted, Extensions::NONE, "the portable path cannot be forced");
        }
    }
}

macro_rules! on_each_field {
    ($check:ident) => {
        on_each_kernel(|| {
            $check::<Bn254>();
            $check::<Bls12_381>();
            $check::<Pallas>();
            $check::<Vesta>();
            $check::<Goldilocks>();
        })
    };
}

fn big(limbs: [u64; 4]) -> BigUint {
    BigUint::from_bytes_le(&limbs::to_le_bytes(&limbs))
}

fn element<F: Field>(integer: BigUint) -> F {
    (integer % big(F::MODULUS)).to_string().parse().unwrap()
}

/// Seeded elements whose limbs are often extreme: as integers, or in either Montgomery form.
fn extremes<F: Field>(count: usize) -> Vec<F> {
    let mut rng = StdRng::seed_from_u64(count as u64);
    let scales = [0, 256, 261].map(|bits| F::from(2).pow(bits).invert().unwrap());
    let mut draw = || {
        let limbs = F::MODULUS.map(|p| {
            let choices = [0, 1, u64::MAX, u32::MAX.into(), !0 << 32, p, p, p.wrapping_sub(1)];
            let limb = choices.get(rng.random_range(0..10)).copied();
            if p == 0 && F::BITS == 64 { 0 } else { limb.unwrap_or_else(|| rng.random()) }
        });
        let value = element::<F>(big(limbs));
        let value = if rng.random_ratio(1, 4) { -value } else { value };
        if F::BITS == 64 { value } else { value * scales[rng.random_range(0..3)] }
    };
    (0..count).map(|_| draw()).collect()
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_dispatcher_finds_what_the_processor_has() {
    let has = Extensions {
        adx: is_x86_feature_detected!("adx") && is_x86_feature_detected!("bmi2"),
        avx2: is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2"),
        avx512: is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("bmi2"),
        ifma: is_x86_feature_detected!("avx512ifma"),
        aes: is_x86_feature_detected!("aes") && is_x86_feature_detected!("ssse3"),
        vaes: is_x86_feature_detected!("vaes") && is_x86_feature_detected!("avx2"),
    };
    let last = std::cell::Cell::new(Extensions::NONE);
    on_each_kernel(|| last.set(Extensions::active()));
    assert_eq!(last.get(), has);
}

#[test]
fn arithmetic_agrees_with_big_integers() {
    fn check<F: Field>() {
        let (elements, p) = (extremes::<F>(2000), big(F::MODULUS));
        let value = |x: F| big(x.to_limbs());
        for pair in elements.windows(2) {
            let (a, b, x, y) = (pair[0], pair[1], value(pair[0]), value(pair[1]));
            assert_eq!(F::from_limbs(a.to_limbs()), Ok(a));
            assert_eq!(value(a + b), (&x + &y) % &p);
            assert_eq!(value(a - b), (&x + &p - &y) % &p);
            assert_eq!(value(a * b), &x * &y % &p);
            assert_eq!(value(a.square()), &x * &x % &p);
            assert_eq!(value(a.pow(F::ALPHA)), x.pow(F::ALPHA as u32) % &p);
        }
        let largest = [-F::from(2).pow(256).invert().unwrap(), -F::ONE].map(|x| [x; 80]);
        for length in 0..80 {
            let drawn = (&elements[length..][..length], &elements[20 * length..][..length]);
            for (a, b) in largest.iter().map(|x| (&x[..length], &x[..length])).chain([drawn]) {
                let sum: BigUint = a.iter().zip(b).map(|(&a, &b)| value(a) * value(b)).sum();
                assert_eq!(F::dot(a, b), element(sum), "{length} terms on {}", F::NAME);
            }
        }
    }
    on_each_field!(check);
}

#[test]
fn roots_undo_powers() {
    fn check<F: Field>() {
        for root in [F::ALPHA, 23, 257].into_iter().filter_map(|d| Root::<F>::new(d).ok()) {
            for length in [0, 1, 2, 7, 8, 12, 23] {
                let words = extremes::<F>(length);
                let mut roots: Vec<F> = words.iter().map(|x| x.pow(root.degree())).collect();
                F::roots(&mut roots, &root);
                assert_eq!(roots, words);
            }
        }
    }
    on_each_field!(check);
}

/// Compares a Bar with its definition, digit by digit on big integers.
fn check_bar<F: Field>(bar: &Bar<F>) {
    let shape = internal::shape(bar);
    let every_byte = (0..=255).map(|byte| element(BigUint::from_bytes_le(&[byte; 7])));
    let elements: Vec<F> = extremes(300).into_iter().chain(every_byte).collect();
    for words in (1..=3).flat_map(|length| elements.chunks(length)) {
        let mut digits = Vec::new();
        for word in words.iter().rev() {
            let mut rest = big(word.to_limbs());
            for (place, &radix) in shape.radices.iter().enumerate().rev() {
                digits.push(shape.image(place, (&rest % radix).try_into().unwrap()));
                rest /= radix;
            }
        }
        digits.reverse();
        digits.rotate_left(shape.rotation);
        let join = |digits: &[u16]| {
            let places = digits.iter().zip(shape.radices);
            element(places.fold(BigUint::ZERO, |sum, (&digit, &radix)| sum * radix + digit))
        };
        let expected: Vec<F> = digits.chunks(shape.radices.len()).map(join).collect();
        let mut found = words.to_vec();
        F::bar(&mut found, bar);
        assert_eq!(found, expected, "{:?} on {words:?}", shape.map);
    }
}

#[test]
fn bars_agree_with_their_definition() {
    fn check<F: Field>() {
        [Bar::<F>::CHI, Bar::ROTATED_CHI, Bar::CUBE].iter().for_each(check_bar);
    }
    fn check_own<F: Field>(instance: &Instance<F>) {
        let bar = |op| if let Op::Bar(_, bar) = op { Some(bar) } else { None };
        check_bar(&internal::trace(instance, None).ops.into_iter().find_map(bar).unwrap());
    }
    on_each_field!(check);
    check_own(&instances::MONOLITH_MERSENNE31_T16);
    check_own(&instances::REINFORCED_CONCRETE_BN254_T3);
    check_own(&instances::REINFORCED_CONCRETE_BLS12_381_T3);
}

/// Permutes `count` states in a batch and singly, and compares both with the description.
fn check_against_description<F: Field>(instance: &Instance<F>, count: usize) {
    let (name, width) = (instance.name(), instance.width());
    let mut states = extremes::<F>(count * width);
    let mut batch = states.clone();
    instance.permute_batch(&mut batch).unwrap();
    for (state, batched) in states.chunks_mut(width).zip(batch.chunks(width)) {
        let mut described = [state, &vec![F::ZERO; instance.key_words()][..]].concat();
        internal::permute_by_description(instance, &mut described);
        assert_eq!(batched, &described[..width], "{name}: batch on {state:?}");
        instance.permute(state).unwrap();
        assert_eq!(state, batched, "{name}: single");
    }
}

#[test]
fn named_instances_agree_with_their_descriptions() {
    on_each_kernel(|| {
        for entry in entries() {
            let is_quick = entry.name.contains("skyscraper") || entry.name.contains("goldilocks");
            let count = if is_quick { 203 } else { 11 };
            with_instance!(entry.instance, instance => check_against_description(instance, count));
        }
    });
}

#[test]
fn other_parameters_agree_with_their_descriptions() {
    fn check<P: Permutation>(permutation: Result<P, Error>) {
        let instance = Instance::new(std::any::type_name::<P>(), permutation.unwrap()).unwrap();
        on_each_kernel(|| check_against_description(&instance, 27));
    }
    // Many rounds let lazy values grow, if anything does.
    for rounds in [12, 14, 16, 20, 22, 1022] {
        check(Skyscraper::<Bn254>::new(2, rounds));
        check(Skyscraper::<Bls12_381>::new(2, rounds));
        check(Skyscraper::<Pallas>::new(2, rounds));
    }
    for width in [4, 6] {
        check(Skyscraper::<Bn254>::new(width, 102));
        check(Skyscraper::<Bls12_381>::new(width, 102));
    }
    for partial_rounds in [0, 1, 2, 200] {
        check(Poseidon2::<Bn254>::new(3, 2, partial_rounds));
        check(Poseidon2::<Bls12_381>::new(3, 2, partial_rounds));
        check(Poseidon2::<Goldilocks>::new(3, 2, partial_rounds));
        check(Poseidon2::<Goldilocks>::new(16, 2, partial_rounds));
    }
    // The recurrence needs as many partial rounds as words, and forgets its history in long runs.
    for partial_rounds in [0, 2, 3, 4, 7, 8, 9, 200] {
        check(Poseidon::<Bls12_381>::new(3, 2, partial_rounds));
        check(Poseidon::<Goldilocks>::new(8, 4, partial_rounds));
        check(Poseidon2::<Goldilocks>::new(8, 2, partial_rounds));
    }
    check(Poseidon::<Goldilocks>::new(MAX_WIDTH, 2, 90));
    check(Poseidon2::<Goldilocks>::new(4, 8, 22));
    // With one round, the extreme values are the ones that the S-boxes see.
    check(Monolith::new(8, 1));
    check(Monolith::new(12, 1));
    check(Rpo::new(1));
    check(Tip5::new(12, 1));
    check(Tip5::new(16, 1));
}

#[test]
fn poseidon2_on_31_bits_agrees_with_its_description() {
    fn check<F: Field>(named: [&Instance<F>; 2]) {
        // Two whole groups, part of one on each width of vector, and single states.
        on_each_kernel(|| {
            named.iter().for_each(|it| check_against_description(it, 64 + 8 + 4 + 3))
        });
        // A diagonal with no structure.
        let drawn = Poseidon2::<F>::new(16, 2, 5).unwrap().with_plonky3_matrix().unwrap();
        let drawn = Instance::new("drawn", drawn).unwrap();
        on_each_kernel(|| check_against_description(&drawn, 13));
    }
    check([&instances::POSEIDON2_KOALABEAR_T16, &instances::POSEIDON2_KOALABEAR_T24]);
    check([&instances::POSEIDON2_BABYBEAR_T16, &instances::POSEIDON2_BABYBEAR_T24]);
    check([&instances::POSEIDON2_MERSENNE31_T16, &instances::POSEIDON2_MERSENNE31_T24]);
}

/// The kernels hold words unreduced, and those are largest if every word is held as p − 1.
#[test]
fn the_largest_state_of_31_bits_agrees_with_its_description() {
    fn check<F: Field>(instance: &Instance<F>, factor: u64) {
        let largest = -F::from(2).pow(factor).invert_or_zero();
        let mut expected = vec![largest; instance.width()];
        internal::permute_by_description(instance, &mut expected);
        on_each_kernel(|| {
            let mut states = vec![largest; 13 * instance.width()];
            instance.permute_batch(&mut states).unwrap();
            assert_eq!(states, expected.repeat(13), "{instance:?}");
        });
    }
    check(&instances::POSEIDON2_KOALABEAR_T24, 32);
    check(&instances::POSEIDON2_BABYBEAR_T24, 32);
    check(&instances::POSEIDON2_MERSENNE31_T24, 0);
}

#[test]
fn poseidon_with_a_small_matrix_agrees_with_its_description() {
    let circulant = [17, 15, 41, 16, 2, 28, 13, 13, 39, 18, 34, 20];
    let entry = |i: usize, j: usize| circulant[(12 + j - i) % 12] + if i + j == 0 { 8 } else { 0 };
    // Rounds go four at a time, and these leave each remainder. Twice the matrix is too large for that.
    for (partial_rounds, scale) in [(12, 1), (13, 1), (14, 1), (203, 1), (22, 2)] {
        let matrix = Matrix::from_fn(12, |i, j| Goldilocks::from(scale * entry(i, j))).unwrap();
        let mut constants = extremes(12 * (2 + partial_rounds));
        // So the extreme values are the ones that the first S-boxes see.
        constants[..12].fill(Goldilocks::ZERO);
        let poseidon = Poseidon::with_constants(2, partial_rounds, constants, matrix).unwrap();
        let instance = Instance::new("small", poseidon).unwrap();
        on_each_kernel(|| check_against_description(&instance, 203));
    }
}

/// Every operation of a word, each applied straight to the inputs.
struct EveryOperation<F>(Vec<F>, Root<F>);

impl<F: Field> Permutation for EveryOperation<F> {
    type Field = F;

    fn width(&self) -> usize {
        20
    }

    fn rounds<W: Word<F>>(&self, x: &mut [W]) {
        let (a, b, c) = (x[0], x[1], self.0[0]);
        let (dot, sum) = (W::dot(&self.0, x), W::sum(x));
        x[..8].copy_from_slice(&[a + b, a - b, a * b, -a, a + c, a * c, c.into(), a.square()]);
        x[8..14].copy_from_slice(&[dot, sum, a.times(0), a.times(64), a.times(u32::MAX), a.pow(3)]);
        W::roots(&mut x[14..17], &self.1);
        W::bar(&mut x[17..], &Bar::ROTATED_CHI);
    }
}

#[test]
fn lanes_agree_with_elements() {
    fn check<F: Field>() {
        let largest = vec![-F::from(2).pow(256).invert().unwrap(); 20];
        for constants in [extremes(20), largest] {
            let description = EveryOperation(constants, Root::<F>::new(F::ALPHA).unwrap());
            check_against_description(&Instance::new(F::NAME, description).unwrap(), 99);
        }
    }
    on_each_field!(check);
}

#[test]
fn batches_compress_as_single_calls_do() {
    fn check<F: Field>(instance: &Instance<F>, counts: &[usize]) {
        let instance = &instance.allowing_invertible_compression();
        for arity in 2..=4 {
            let Ok(compression) = instance.compression(arity) else { continue };
            let words = compression.node_words();
            for count in counts {
                let nodes = extremes::<F>(count * arity * words);
                let mut parents = vec![F::ZERO; count * words];
                instance.compress_batch(arity, &nodes, &mut parents).unwrap();
                for (nodes, parent) in nodes.chunks(arity * words).zip(parents.chunks(words)) {
                    let expected = instance.compress_n(arity, nodes).unwrap();
                    assert_eq!(*parent, *expected, "{} at arity {arity}", instance.name());
                }
            }
        }
    }
    for entry in entries() {
        with_instance!(entry.instance, instance => check(instance, &[0, 11]));
    }
    // Long enough to be split between threads.
    check(&SKYSCRAPER2_BN254_T2, &[1001]);
    check_against_description(&SKYSCRAPER2_BN254_T2, 1001);
}

#[test]
fn batches_of_the_wrong_length_are_refused() {
    let (nodes, mut parents) = ([Bn254::ONE; 6], [Bn254::ZERO; 3]);
    let mut refusal = |arity, nodes, length| {
        let result = POSEIDON_BN254_T3.compress_batch(arity, nodes, &mut parents[..length]);
        result.unwrap_err()
    };
    assert_eq!(refusal(2, &nodes[..5], 2), Error::RaggedBatch { width: 2, found: 5 });
    assert!(matches!(refusal(2, &nodes, 2), Error::WrongLength { expected: 3, found: 2, .. }));
    for arity in [0, 1, 6, usize::MAX] {
        assert!(matches!(refusal(arity, &nodes, 1), Error::Unsupported { .. }));
    }
    assert_eq!(parents, [Bn254::ZERO; 3]);
    let refusal = POSEIDON_BN254_T3.permute_batch(&mut parents[..2]);
    assert_eq!(refusal, Err(Error::RaggedBatch { width: 3, found: 2 }));
}

#[test]
fn batches_allocate_nothing() {
    fn check<F: Field>(instance: &Instance<F>) {
        let instance = &instance.allowing_invertible_compression();
        let (width, words) = (instance.width(), instance.compression(2).map(|c| c.node_words()));
        let (mut states, mut parents) = (vec![F::ONE; 18 * width], vec![F::ZERO; 9 * width]);
        let allocations = allocation_counter::measure(|| {
            instance.permute_batch(&mut states[..9 * width]).unwrap();
            if let Ok(words) = words {
                let (nodes, parents) = (&states[..18 * words], &mut parents[..9 * words]);
                instance.compress_batch(2, nodes, parents).unwrap();
            }
        });
        assert_eq!(allocations.count_total, 0, "{}", instance.name());
    }
    for entry in entries() {
        with_instance!(entry.instance, instance => check(instance));
    }
}

/// Tuned code is chosen by the size of the field, and must not mistake this one for a big one.
#[test]
fn the_kernels_agree_with_the_descriptions_on_p127() {
    use hashloom_native::primitives::*;
    use hashloom_native::{Bar, P127, Permutation, Word};

    fn check(permutation: impl Permutation<Field = P127>) {
        let width = permutation.width();
        let mut states = crate::samples::elements::<P127>()[..9 * width].to_vec();
        let mut expected = states.clone();
        expected.chunks_exact_mut(width).for_each(|state| permutation.rounds(state));
        permutation.permute(&mut states);
        assert_eq!(states, expected);
    }
    check(Poseidon::new(4, 8, 20).unwrap());
    check(Poseidon2::new(3, 8, 20).unwrap());
    check(Poseidon2::new(4, 8, 20).unwrap());
    check(RescuePrime::new(4, 8).unwrap());
    check(Griffin::new(4, 8).unwrap());
    check(Anemoi::new(4, 8).unwrap());
    check(Neptune::new(4, 6, 20).unwrap());

    // Half of each word moves to its neighbour, and T doubles a lone bit.
    let mut words = [P127::ONE, P127::ZERO];
    P127::bar(&mut words, &Bar::ROTATED_CHI);
    assert_eq!(words.map(Field::to_limbs), [[0, 2, 0, 0], [0; 4]]);
}
