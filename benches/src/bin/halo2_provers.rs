//! One chain of halo2_gadgets' Poseidon, proved by halo2_proofs and by its fork, in turns.
//!
//! `hashloom bench --baseline` runs that chip on the fork. This shows what the fork alone is worth.

use std::time::Instant;

const K: u32 = 13;
/// As many as fit in 2^K rows.
const HASHES: usize = 199;
const TURNS: usize = 3;

/// A function that proves and verifies the chain, and returns the seconds of the proof.
macro_rules! prover {
    ($halo2:ident, $gadgets:ident) => {{
        use std::array::from_fn;

        use $gadgets::poseidon::primitives::{ConstantLength, P128Pow5T3};
        use $gadgets::poseidon::{Hash, Pow5Chip, Pow5Config};
        use $halo2::circuit::{Layouter, SimpleFloorPlanner, Value};
        use $halo2::pasta::{EqAffine, Fp};
        use $halo2::plonk::{self, Advice, Circuit, Column, ConstraintSystem, Error};
        use $halo2::transcript::{Blake2bRead, Blake2bWrite};

        struct Chain;

        impl Circuit<Fp> for Chain {
            type Config = (Pow5Config<Fp, 3, 2>, Column<Advice>);
            type FloorPlanner = SimpleFloorPlanner;

            fn without_witnesses(&self) -> Self {
                Self
            }

            fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
                let (state, sbox) = (from_fn(|_| meta.advice_column()), meta.advice_column());
                let [a, b]: [[_; 3]; 2] = from_fn(|_| from_fn(|_| meta.fixed_column()));
                meta.enable_constant(b[0]);
                (Pow5Chip::configure::<P128Pow5T3>(meta, state, sbox, a, b), state[0])
            }

            fn synthesize(
                &self,
                config: Self::Config,
                mut at: impl Layouter<Fp>,
            ) -> Result<(), Error> {
                let value = || Value::known(Fp::from(7));
                let sibling =
                    at.assign_region(|| "", |mut it| it.assign_advice(|| "", config.1, 0, value))?;
                let parent = |node, _| {
                    let chip = Pow5Chip::construct(config.0.clone());
                    Hash::<_, _, P128Pow5T3, ConstantLength<2>, 3, 2>::init(
                        chip,
                        at.namespace(|| ""),
                    )?
                    .hash(at.namespace(|| ""), [node, sibling.clone()])
                };
                (0..HASHES).try_fold(sibling.clone(), parent).map(drop)
            }
        }

        let params = $halo2::poly::commitment::Params::<EqAffine>::new(K);
        let key = plonk::keygen_pk(&params, plonk::keygen_vk(&params, &Chain)?, &Chain)?;
        move || -> Result<f64, Error> {
            let (start, mut proof) = (Instant::now(), Blake2bWrite::init(Vec::new()));
            plonk::create_proof(&params, &key, &[Chain], &[&[]], rand::rng(), &mut proof)?;
            let (seconds, proof) = (start.elapsed().as_secs_f64(), proof.finalize());
            let (verifier, proof) =
                (plonk::SingleVerifier::new(&params), &mut Blake2bRead::init(&proof[..]));
            plonk::verify_proof(&params, key.get_vk(), verifier, &[&[]], proof).map(|()| seconds)
        }
    }};
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stock = prover!(halo2_proofs, halo2_gadgets);
    let fork = prover!(halo2_zakura, halo2_zakura_gadgets);
    let mut least = [f64::INFINITY; 2];
    for _ in 0..TURNS {
        least = [least[0].min(stock()?), least[1].min(fork()?)];
    }
    let [stock, fork] = least.map(|seconds| 1e3 * seconds / HASHES as f64);
    println!(
        "halo2_proofs {stock:.2} ms a hash, the fork {fork:.2}: {:.2} times as fast",
        stock / fork
    );
    Ok(())
}
