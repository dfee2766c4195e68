//! The container of iden3's binary files, and the writers of `.r1cs` and `.wtns`.
//!
//! A file has four letters, a version, the number of sections, and the sections in any order. Each
//! has a 32-bit type, a 64-bit length and its data. All numbers are little-endian.

use ark_ff::{BigInteger, PrimeField};
use taceo_groth16::ConstraintMatrices;

/// Takes numbers from the front of some bytes.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub(super) &'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub(super) fn u32(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.bytes(4)?.try_into().ok()?) as usize)
    }

    /// The sections of types 1 to `N` of a whole file in version 1. Each must be there once.
    pub(super) fn sections<const N: usize>(mut self) -> Option<[Self; N]> {
        let mut sections = [None; N];
        self.bytes(4).filter(|_| self.u32() == Some(1))?;
        for _ in 0..self.u32()? {
            let (kind, length) = (self.u32()?, u64::from_le_bytes(self.bytes(8)?.try_into().ok()?));
            let section = Self(self.bytes(length.try_into().ok()?)?);
            if let Some(place) = sections.get_mut(kind.wrapping_sub(1)) {
                place.replace(section).is_none().then_some(())?;
            }
        }
        let sections: Vec<_> = sections.into_iter().collect::<Option<_>>()?;
        sections.try_into().ok().filter(|_| self.0.is_empty())
    }
}

/// The bytes in an element, and the modulus. That is how each file names a field.
pub(super) fn field<A: PrimeField>() -> Vec<u8> {
    let modulus = A::MODULUS.to_bytes_le();
    [u32_bytes(modulus.len()).into(), modulus].concat()
}

fn u32_bytes(number: usize) -> [u8; 4] {
    u32::try_from(number).expect("a circuit of 2³² rows fits in no memory").to_le_bytes()
}

/// A file whose sections have the types 1, 2 and so on.
fn file(magic: &[u8; 4], version: usize, sections: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = [*magic, u32_bytes(version), u32_bytes(sections.len())].concat();
    for (kind, section) in (1..).zip(sections) {
        bytes.extend(u32_bytes(kind));
        bytes.extend((section.len() as u64).to_le_bytes());
        bytes.extend(section);
    }
    bytes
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
    let header = [field::<A>(), u32_bytes(witness.len()).into()].concat();
    let values = witness.iter().flat_map(|value| value.into_bigint().to_bytes_le());
    file(b"wtns", 2, &[header, values.collect()])
}
