//! The container of iden3's binary files, which snarkjs and circom share.
//!
//! A file has four letters, a version, the number of sections, and the sections in any order. Each
//! has a 32-bit type, a 64-bit length and its data. All numbers are little-endian.

/// Takes numbers from the front of some bytes.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub(crate) fn u32(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.bytes(4)?.try_into().ok()?) as usize)
    }

    pub(crate) fn u64(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.bytes(8)?.try_into().ok()?))
    }

    /// The sections of types 1 to `N` of a whole file in version 1. Each must be there once.
    pub(crate) fn sections<const N: usize>(self) -> Option<[Self; N]> {
        self.sections_in(1).map(|it| it.0)
    }

    /// The same in any `version`, and whether the file has sections of other types too.
    pub(crate) fn sections_in<const N: usize>(
        mut self,
        version: usize,
    ) -> Option<([Self; N], bool)> {
        let (mut sections, mut has_others) = ([None; N], false);
        self.bytes(4).filter(|_| self.u32() == Some(version))?;
        for _ in 0..self.u32()? {
            let (kind, length) = (self.u32()?, self.u64()?);
            let section = Self(self.bytes(length.try_into().ok()?)?);
            match sections.get_mut(kind.wrapping_sub(1)) {
                Some(place) => place.replace(section).is_none().then_some(())?,
                None => has_others = true,
            }
        }
        let sections: Vec<_> = sections.into_iter().collect::<Option<_>>()?;
        self.0.is_empty().then_some((sections.try_into().ok()?, has_others))
    }
}

/// The bytes in an element, and the modulus. That is how each file names a field.
pub(crate) fn field(modulus: &[u8]) -> Vec<u8> {
    [&u32_bytes(modulus.len()), modulus].concat()
}

pub(crate) fn u32_bytes(number: usize) -> [u8; 4] {
    u32::try_from(number).expect("a circuit of 2³² rows fits in no memory").to_le_bytes()
}

/// A file whose sections have the types 1, 2 and so on.
pub(crate) fn file(magic: &[u8; 4], version: usize, sections: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = [*magic, u32_bytes(version), u32_bytes(sections.len())].concat();
    for (kind, section) in (1..).zip(sections) {
        bytes.extend(u32_bytes(kind));
        bytes.extend((section.len() as u64).to_le_bytes());
        bytes.extend(section);
    }
    bytes
}

/// A `.wtns` file, whose `values` each have as many bytes as the `modulus`.
pub(crate) fn wtns(modulus: &[u8], values: impl ExactSizeIterator<Item: AsRef<[u8]>>) -> Vec<u8> {
    let (header, mut bytes) =
        ([field(modulus), u32_bytes(values.len()).into()].concat(), Vec::new());
    values.for_each(|value| bytes.extend(value.as_ref()));
    file(b"wtns", 2, &[header, bytes])
}
