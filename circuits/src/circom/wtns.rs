//! Reading and writing a `.wtns` file. Section 1 has the field and the number of wires, and section 2
//! has their values.

use hashloom_native::Field;

use crate::Error;
use crate::io::iden3::{self, Reader};

/// The prime in whole limbs, as the files have it.
pub(super) fn modulus<F: Field>() -> Vec<u8> {
    bytes::<F>(F::MODULUS)
}

fn bytes<F: Field>(limbs: [u64; 4]) -> Vec<u8> {
    limbs.map(u64::to_le_bytes).as_flattened()[..F::BYTES.next_multiple_of(8)].into()
}

/// The next element, unless it is cut short or is not below the prime.
pub(super) fn element<F: Field>(reader: &mut Reader<'_>) -> Option<F> {
    let mut limbs = [0; 4];
    for limb in &mut limbs[..F::BYTES.div_ceil(8)] {
        *limb = reader.u64()?;
    }
    F::from_limbs(limbs).ok()
}

/// The content of a `.wtns` file.
pub fn write_wtns<F: Field>(witness: &[F]) -> Vec<u8> {
    iden3::wtns(&modulus::<F>(), witness.iter().map(|it| bytes::<F>(it.to_limbs())))
}

pub(super) fn read<F: Field>(bytes: &[u8], wires: usize) -> Result<Vec<F>, Error> {
    let refuse = |cause: &str| Error::BadInput(format!("the .wtns {cause}"));
    let damaged = || refuse("is damaged or cut short");
    if !bytes.starts_with(b"wtns") {
        return Err(Error::BadInput("the witness is no .wtns file".into()));
    }
    let ([mut header, mut values], _) = Reader(bytes).sections_in(2).ok_or_else(damaged)?;
    if header.u32().and_then(|size| header.bytes(size)).ok_or_else(damaged)? != modulus::<F>() {
        return Err(refuse("has another prime than the .r1cs"));
    }
    let found = header.u32().filter(|_| header.0.is_empty()).ok_or_else(damaged)?;
    if found != wires {
        return Err(refuse(&format!("has {found} wires, and the .r1cs has {wires}")));
    }
    if values.0.len() != wires * modulus::<F>().len() {
        return Err(damaged());
    }
    let value = |wire| {
        let too_large =
            || refuse(&format!("has a value that is not below the prime, in wire {wire}"));
        element(&mut values).ok_or_else(too_large)
    };
    let witness: Vec<F> = (0..wires).map(value).collect::<Result<_, _>>()?;
    if witness.first() != Some(&F::ONE) {
        return Err(refuse("does not start with the constant 1"));
    }
    Ok(witness)
}
