//! The gadgets on field types that hashloom's crates do not know.

use ark_ff::{Fp64, Fp256, MontBackend, MontConfig};
use ark_r1cs_std::GR1CSVar;
use ark_r1cs_std::fields::fp::FpVar;
use ark_relations::gr1cs::{ConstraintSystem, ConstraintSystemRef};
use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner};
use halo2_proofs::dev::MockProver;
use halo2_proofs::plonk::{self, Circuit, Column};
use hashloom_gadgets::halo2::{self, BuilderChip, BuilderConfig, ChipField, Columns, Layout};
use hashloom_gadgets::r1cs::{Over, System};
use hashloom_gadgets::soundness::Cells;
use hashloom_native::builder::{Builder, Native};
use hashloom_native::primitives::*;
use hashloom_native::{Bls12_377, Field, FieldOf, Grumpkin, Instance, Prime, Sponge};

struct Secp256k1;

impl Prime for Secp256k1 {
    const NAME: &str = "secp256k1";
    const MODULUS: &str = "0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f";
    const GENERATOR: Option<u32> = Some(3);
}

#[derive(MontConfig)]
#[modulus = "115792089237316195423570985008687907853269984665640564039457584007908834671663"]
#[generator = "3"]
struct ArkSecp256k1;

/// Its `Repr` has 40 bytes, and is big-endian.
#[derive(ff::PrimeField)]
#[PrimeFieldModulus = "115792089237316195423570985008687907853269984665640564039457584007908834671663"]
#[PrimeFieldGenerator = "3"]
#[PrimeFieldReprEndianness = "big"]
struct Halo2Secp256k1([u64; 5]);

impl halo2_proofs::arithmetic::VartimeField for Halo2Secp256k1 {}

impl ChipField for Halo2Secp256k1 {
    type Native = FieldOf<Secp256k1>;
}

struct BabyBear;

impl Prime for BabyBear {
    const NAME: &str = "baby-bear";
    const MODULUS: &str = "2013265921";
}

#[derive(MontConfig)]
#[modulus = "2013265921"]
#[generator = "31"]
struct ArkBabyBear;

/// Each design that is defined on any large field.
fn designs<F: Field>() -> Vec<Instance<F>> {
    let (full, partial) = Poseidon2::<F>::recommended_rounds(3).unwrap();
    let instances = [
        Instance::new("poseidon2", Poseidon2::new(3, full, partial).unwrap()),
        Instance::new("poseidon", Poseidon::new(3, full, partial).unwrap()),
        Instance::new("rescue-prime", RescuePrime::new(3, 4).unwrap()),
        Instance::new("anemoi", Anemoi::new(4, 4).unwrap()),
        Instance::new("griffin", Griffin::new(3, 4).unwrap()),
        Instance::new("gmimc", Gmimc::new(3, 20).unwrap()),
        Instance::new("neptune", Neptune::new(4, 2, 8).unwrap()),
    ];
    instances.map(Result::unwrap).into()
}

/// A digest, and a comparison, which splits both words into digits.
fn statement<B: Builder>(
    b: &mut B,
    instance: &Instance<B::Field>,
    words: &[B::Word],
) -> Result<Vec<B::Word>, B::Error> {
    let digest = b.gadget(instance).sponge_hash(b"", words)?;
    let is_less = b.is_less_than(&words[0], &words[1])?;
    Ok([&digest[..], &[is_less.word().clone()]].concat())
}

fn inputs<F: Field>() -> [F; 2] {
    [F::from(7), -F::ONE]
}

fn check_r1cs<F: Field + From<A> + Into<A>, A: ark_ff::PrimeField>(instances: &[Instance<F>]) {
    let assert_gives = |cs: &ConstraintSystemRef<A>, found: &[FpVar<A>], expected: &[F]| {
        assert!(
            found.iter().map(|word| F::from(word.value().unwrap())).eq(expected.iter().copied())
        );
        assert!(cs.is_satisfied().unwrap(), "on {}", F::NAME);
    };
    let start = || {
        let cs = ConstraintSystem::<A>::new_ref();
        let words = Over::<F, A>::new(&cs).builder().private_words(2, Some(&inputs())).unwrap();
        (cs, words)
    };
    for instance in instances {
        let (cs, words) = start();
        let digest = Over::new(&cs).builder().gadget(instance).sponge_hash(b"", &words).unwrap();
        assert_gives(&cs, &digest, &Sponge::hash(instance, b"", &inputs()).unwrap());
        let for_keys = |cs| {
            let mut system = Over::<F, A>::new(&cs);
            let words = system.builder().private_words(2, None)?;
            Ok(system.builder().gadget(instance).sponge_hash(b"", &words).map(drop)?)
        };
        Over::<F, A>::new(&cs).certify(for_keys, &words, &digest).unwrap();
    }
    let (cs, words) = start();
    let found = statement(&mut Over::new(&cs).builder(), &instances[0], &words).unwrap();
    assert_gives(&cs, &found, &statement(&mut Native::new(), &instances[0], &inputs()).unwrap());
}

#[test]
fn lineas_hash_gives_gnarks_answer_in_r1cs() {
    let hash = hashloom_native::instances::MIMC_GNARK_BLS12_377_T1.with_published_convention();
    let case = hashloom_vectors::cases::<Bls12_377>(hash.name(), "hash").pop().unwrap();
    let cs = ConstraintSystem::<ark_bls12_377::Fr>::new_ref();
    let mut system = Over::new(&cs);
    let words = system.builder().private_words(case.input.len(), Some(&case.input)).unwrap();
    let digest = system.builder().gadget(&hash).hash(&words).unwrap();
    assert_eq!(Bls12_377::from(digest[0].value().unwrap()), case.output[0]);
    assert!(cs.is_satisfied().unwrap());
}

#[test]
fn r1cs_gadgets_give_the_native_result_and_are_certified() {
    check_r1cs::<Grumpkin, ark_bn254::Fq>(&designs());
    check_r1cs::<Bls12_377, ark_bls12_377::Fr>(&designs());
    check_r1cs::<FieldOf<Secp256k1>, Fp256<MontBackend<ArkSecp256k1, 4>>>(&designs());
    let wide = Instance::new("poseidon2", Poseidon2::new(16, 8, 13).unwrap()).unwrap();
    check_r1cs::<FieldOf<BabyBear>, Fp64<MontBackend<ArkBabyBear, 1>>>(&[wide]);
}

#[test]
fn the_shipped_fields_have_the_generators_of_arkworks() {
    use ark_ff::FftField;

    assert_eq!(Grumpkin::from(Grumpkin::GENERATOR), ark_bn254::Fq::GENERATOR.into());
    assert_eq!(Bls12_377::from(Bls12_377::GENERATOR), ark_bls12_377::Fr::GENERATOR.into());
    assert_eq!(Poseidon2::<Bls12_377>::recommended_rounds(3), Ok((8, 37)));
}

/// The statement on public inputs, with its results as the next public values. The flag says whether
/// it has its witness.
struct Host<'a>(&'a Instance<FieldOf<Secp256k1>>, bool);

thread_local! {
    /// `Circuit::configure` takes no arguments.
    static DESIGNS: [Instance<FieldOf<Secp256k1>>; 3] = {
        let (all, skyscraper) = (designs(), Skyscraper::new(2, 18).unwrap());
        [all[0].clone(), all[2].clone(), Instance::new("skyscraper", skyscraper).unwrap()]
    };
}

impl Circuit<Halo2Secp256k1> for Host<'_> {
    type Config = (BuilderConfig<Halo2Secp256k1>, Column<plonk::Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self(self.0, false)
    }

    fn configure(meta: &mut plonk::ConstraintSystem<Halo2Secp256k1>) -> Self::Config {
        let (public, columns) = (meta.instance_column(), &mut Columns::new());
        meta.enable_equality(public);
        let config =
            DESIGNS.with(|it| BuilderConfig::new(meta, columns, &it.each_ref(), Layout::Balanced));
        (config.with_byte_table(meta, columns), public)
    }

    fn synthesize(
        &self,
        (config, public): Self::Config,
        mut layouter: impl Layouter<Halo2Secp256k1>,
    ) -> Result<(), plonk::Error> {
        let chip = BuilderChip::construct(config);
        chip.load_tables(layouter.namespace(|| "tables"))?;
        let b = &mut chip.builder(layouter).with_public(public, 0);
        let words = b.private_words(2, self.1.then_some(&inputs()[..]))?;
        let results = statement(b, self.0, &words)?;
        Ok(b.expose(&[words, results].concat())?)
    }
}

#[test]
fn halo2_chips_give_the_native_result_and_no_other_and_are_certified() {
    for instance in DESIGNS.with(Clone::clone) {
        let results = statement(&mut Native::new(), &instance, &inputs()).unwrap();
        let mut public =
            Vec::from_iter(inputs().into_iter().chain(results).map(Halo2Secp256k1::from_native));
        let holds = |public: &[_]| {
            MockProver::run(10, &Host(&instance, true), vec![public.into()])
                .unwrap()
                .verify()
                .is_ok()
        };
        assert!(holds(&public), "{instance:?}");
        public.swap(2, 3);
        assert!(!holds(&public), "{instance:?}");
        halo2::certify(&Host(&instance, true), &[Cells::Public(0..2)], &[Cells::Public(2..4)])
            .unwrap();
    }
}

/// The derive defines constants beside its type, so a second type needs a module.
mod other {
    #[derive(ff::PrimeField)]
    #[PrimeFieldModulus = "52435875175126190479447740508185965837690552500527637822603658699938581184513"]
    #[PrimeFieldGenerator = "7"]
    #[PrimeFieldReprEndianness = "little"]
    pub struct Mismatched([u64; 4]);
}
use other::Mismatched;

impl halo2_proofs::arithmetic::VartimeField for Mismatched {}

impl ChipField for Mismatched {
    type Native = Grumpkin;
}

#[test]
#[should_panic = "must have the modulus of its `Native`"]
fn a_chip_refuses_a_type_with_another_modulus() {
    let meta = &mut plonk::ConstraintSystem::<Mismatched>::default();
    let _ = BuilderConfig::new(meta, &mut Columns::new(), &[], Layout::Balanced);
}
