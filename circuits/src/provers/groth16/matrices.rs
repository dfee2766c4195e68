//! A circuit as the three matrices of an R1CS, and its witness.

use ark_relations::gr1cs::{ConstraintSystem, R1CS_PREDICATE_LABEL, SynthesisMode};
use ark_serialize::CanonicalSerialize;
use hashloom_gadgets::r1cs::Scalar;
use sha2::{Digest, Sha256};
use taceo_groth16::ConstraintMatrices;

use crate::Error;
use crate::provers::arithmetic::Job;

/// How constraints become polynomials, which depends on who made the keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reduction {
    Arkworks,
    Snarkjs,
}

impl Reduction {
    pub(super) fn matrices<A: Scalar>(
        self,
        job: &Job<A::Native>,
    ) -> Result<ConstraintMatrices<A>, Error> {
        let mut cs = ConstraintSystem::<A>::new_ref();
        cs.set_mode(SynthesisMode::Prove {
            construct_matrices: true,
            generate_lc_assignments: false,
        });
        job.write(&mut cs)?;
        cs.finalize();
        let matrices = cs.to_matrices().map_err(Error::failed)?.remove(R1CS_PREDICATE_LABEL);
        let [mut a, mut b, mut c] = matrices.and_then(|it| it.try_into().ok()).unwrap_or_default();
        if self == Self::Snarkjs {
            // A .zkey lists only A and B. So 0·0 = c becomes c·1 = 0, where it can be compared.
            for ((a, b), c) in a.iter_mut().zip(&mut b).zip(&mut c) {
                if a.is_empty() || b.is_empty() {
                    (*a, *b) = (std::mem::take(c), vec![(A::ONE, 0)]);
                }
            }
        }
        let [a_num_non_zero, b_num_non_zero, c_num_non_zero] =
            [&a, &b, &c].map(|matrix| matrix.iter().map(Vec::len).sum());
        Ok(ConstraintMatrices {
            num_instance_variables: cs.num_instance_variables(),
            num_witness_variables: cs.num_witness_variables(),
            num_constraints: cs.num_constraints(),
            a_num_non_zero,
            b_num_non_zero,
            c_num_non_zero,
            a,
            b,
            c,
        })
    }
}

/// The constant 1, the public values, the inputs, and then all that follows from them.
pub(super) fn witness<A: Scalar>(job: &Job<A::Native>) -> Result<Vec<A>, Error> {
    let mut cs = ConstraintSystem::<A>::new_ref();
    cs.set_mode(SynthesisMode::Prove { construct_matrices: false, generate_lc_assignments: false });
    job.write(&mut cs)?;
    let (public, private) = (cs.instance_assignment(), cs.witness_assignment());
    Ok([public.map_err(Error::failed)?, private.map_err(Error::failed)?].concat())
}

/// The size of the domain. The constant 1 and each public value take a row of their own.
pub(super) fn domain_size<A: Scalar>(matrices: &ConstraintMatrices<A>) -> usize {
    (matrices.num_constraints + matrices.num_instance_variables).next_power_of_two()
}

/// A Groth16 key holds its constraints, so it would go on checking old ones after a gadget changed.
pub(super) fn digest<A: Scalar>(
    ConstraintMatrices { a, b, c, .. }: &ConstraintMatrices<A>,
) -> [u8; 32] {
    let mut bytes = Vec::new();
    Some(&[a, b, c][..]).serialize_uncompressed(&mut bytes).expect("a Vec takes any bytes");
    Sha256::digest(bytes).into()
}
