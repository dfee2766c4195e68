//! The writers of `.r1cs` and `.wtns`, for the types of arkworks.

use ark_ff::{BigInteger, PrimeField};
use taceo_groth16::ConstraintMatrices;

use crate::io::iden3::{self, file, u32_bytes};

/// How a file names the field `A`.
pub(super) fn field<A: PrimeField>() -> Vec<u8> {
    iden3::field(&A::MODULUS.to_bytes_le())
}

/// Every public value is an output, and the circuit's `inputs` are the first private wires.
pub(super) fn r1cs<A: PrimeField>(matrices: &ConstraintMatrices<A>, inputs: usize) -> Vec<u8> {
    let public = matrices.num_instance_variables;
    let wires = public + matrices.num_witness_variables;
    let counts = [wires, public - 1, 0, inputs].map(u32_bytes);
    let (labels, rows) = ((wires as u64).to_le_bytes(), u32_bytes(matrices.num_constraints));
    let header = [&field::<A>()[..], counts.as_flattened(), &labels, &rows].concat();

    let mut constraints = Vec::new();
    for ((a, b), c) in matrices.a.iter().zip(&matrices.b).zip(&matrices.c) {
        for terms in [a, b, c] {
            constraints.extend(u32_bytes(terms.len()));
            for &(factor, wire) in terms {
                constraints.extend(u32_bytes(wire));
                constraints.extend(factor.into_bigint().to_bytes_le());
            }
        }
    }
    file(b"r1cs", 1, &[header, constraints, (0..wires as u64).flat_map(u64::to_le_bytes).collect()])
}

pub(super) fn wtns<A: PrimeField>(witness: &[A]) -> Vec<u8> {
    iden3::wtns(&A::MODULUS.to_bytes_le(), witness.iter().map(|it| it.into_bigint().to_bytes_le()))
}
