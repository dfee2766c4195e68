//! Reading the `.zkey` of snarkjs, as the proving key of one known circuit.
//!
//! | Section | Data |
//! |---|---|
//! | 1 | The protocol, which is 1 for Groth16 |
//! | 2 | Both fields, the numbers of wires, public values and rows, then α₁, β₁, β₂, γ₂, δ₁ and δ₂ |
//! | 3 | The points of the public values |
//! | 4 | The entries of the matrices A and B, after their number |
//! | 5 to 9 | The points of A, of B in both groups, of the private wires, and of the quotient |
//!
//! With R = 2^(8·bytes), a coordinate is stored times R and an entry times R². Every size is compared
//! with the circuit's before anything is allocated.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{BigInteger, Field, PrimeField};
use ark_groth16::{ProvingKey, VerifyingKey};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use rayon::prelude::*;
use taceo_groth16::ConstraintMatrices;

use super::Curve;
use super::binary::field;
use super::matrices::domain_size;
use crate::Error;
use crate::io::iden3::Reader;

pub(super) fn read<E: Curve>(
    bytes: &[u8],
    matrices: &ConstraintMatrices<E::ScalarField>,
) -> Result<ProvingKey<E>, Error> {
    let damaged = || Error::BadInput("the .zkey is damaged or cut short".into());
    let other = |cause: String| Err(Error::BadInput(format!("the .zkey is for {cause}")));
    let [mut protocol] = Reader(bytes).sections().ok_or_else(damaged)?;
    if protocol.u32() != Some(1) {
        return other("another protocol than Groth16".into());
    }
    let [_, mut header, public_points, entries, a, b_g1, b_g2, private_points, quotient] =
        Reader(bytes).sections().ok_or_else(damaged)?;
    let fields = [field::<E::BaseField>(), field::<E::ScalarField>()].concat();
    if header.bytes(fields.len()) != Some(&fields) {
        return other("another curve".into());
    }

    let (public, private) = (matrices.num_instance_variables, matrices.num_witness_variables);
    let (wires, rows) = (public + private, domain_size(matrices));
    for (what, meant) in [("wires", wires), ("public values", public - 1), ("rows", rows)] {
        let found = header.u32().ok_or_else(damaged)?;
        if found != meant {
            return other(format!("another circuit: it has {found} {what}, and this one {meant}"));
        }
    }
    if !has_entries(entries, matrices) {
        return other("another circuit: it has other constraints".into());
    }

    let mut key = || {
        let (alpha_g1, beta_g1) = (point(&mut header)?, point(&mut header)?);
        let (beta_g2, gamma_g2) = (point(&mut header)?, point(&mut header)?);
        let (delta_g1, delta_g2) = (point(&mut header)?, point(&mut header)?);
        let gamma_abc_g1 = points(public_points, public)?;
        Some(ProvingKey {
            vk: VerifyingKey { alpha_g1, beta_g2, gamma_g2, delta_g2, gamma_abc_g1 },
            beta_g1,
            delta_g1,
            a_query: points(a, wires)?,
            b_g1_query: points(b_g1, wires)?,
            b_g2_query: points(b_g2, wires)?,
            h_query: points(quotient, rows)?,
            l_query: points(private_points, private)?,
        })
    };
    key().ok_or_else(damaged)
}

/// Whether the section lists just the entries of A and B, with the rows of the public values in A.
fn has_entries<A: PrimeField>(mut section: Reader<'_>, matrices: &ConstraintMatrices<A>) -> bool {
    let (public, size) = (matrices.num_instance_variables, 12 + A::ONE.uncompressed_size());
    let count = matrices.a_num_non_zero + matrices.b_num_non_zero + public;
    if section.u32() != Some(count) || section.0.len() != count * size {
        return false;
    }
    let extra = Vec::from_iter((0..public).map(|wire| vec![(A::ONE, wire)]));
    let in_a = matrices.a.par_iter().chain(&extra).enumerate().map(|row| (0, row));
    let in_b = matrices.b.par_iter().enumerate().map(|row| (1, row));
    let r_squared = montgomery::<A>().square();
    let meant: Vec<u8> = (in_a.chain(in_b))
        .flat_map_iter(|(matrix, (row, terms))| {
            terms.iter().flat_map(move |&(factor, wire)| {
                let place =
                    [matrix, row, wire].into_iter().flat_map(|it| (it as u32).to_le_bytes());
                place.chain((factor * r_squared).into_bigint().to_bytes_le())
            })
        })
        .collect();
    let [found, meant] = [section.0, &meant].map(|bytes| {
        let mut entries = Vec::from_iter(bytes.chunks(size));
        entries.par_sort_unstable();
        entries
    });
    found == meant
}

fn montgomery<A: PrimeField>() -> A {
    A::from(256u32).pow([A::ONE.uncompressed_size() as u64])
}

fn point<C: SWCurveConfig>(reader: &mut Reader<'_>) -> Option<Affine<C>> {
    let size = 2 * C::BaseField::ONE.uncompressed_size();
    points(Reader(reader.bytes(size)?), 1)?.pop()
}

/// Exactly `count` pairs of coordinates. Two zeros stand for the point at infinity.
fn points<C: SWCurveConfig>(section: Reader<'_>, count: usize) -> Option<Vec<Affine<C>>> {
    let size = 2 * C::BaseField::ONE.uncompressed_size();
    let unit = montgomery::<<C::BaseField as Field>::BasePrimeField>().inverse()?;
    let point = |mut bytes: &[u8]| {
        if bytes.iter().all(|&byte| byte == 0) {
            return Some(Affine::zero());
        }
        let mut next = || C::BaseField::deserialize_uncompressed(&mut bytes).ok();
        let [x, y] = [next()?, next()?].map(|it| it.mul_by_base_prime_field(&unit));
        Some(Affine::new_unchecked(x, y)).filter(Affine::is_on_curve)
    };
    (section.0.len() == count * size).then(|| section.0.par_chunks(size).map(point).collect())?
}
