//! The published hashes of bytes.

use alloc::vec::Vec;
use core::ops::DerefMut;

use crate::builder::{Builder, Gadget, Native, join};
use crate::{Convention, Digest, Error, Field, Instance, Word};

/// The bytes in a word of the message.
const PIECE: usize = 31;

/// How a piece becomes a word. A short piece is filled with zeros at its end.
#[derive(Clone, Copy)]
enum Order {
    LittleEndian,
    BigEndian,
}

impl Order {
    fn of<F: Field>(instance: &Instance<F>) -> Result<Self, Error> {
        let holds_a_piece = F::BITS as usize > 8 * PIECE;
        let order = match instance.convention() {
            Some(Convention::Noir | Convention::Noir0_1) if holds_a_piece => Ok(Self::LittleEndian),
            Some(Convention::Iden3) if holds_a_piece => Ok(Self::BigEndian),
            _ => Err(instance.lacks("has no published hash of bytes in this convention".into())),
        }?;
        // Both orders lose the length of the last piece.
        instance.check_convention(false).map(|()| order)
    }

    fn pack<B: Builder>(self, b: &mut B, piece: &[B::Word]) -> Result<B::Word, B::Error> {
        match self {
            Self::LittleEndian => join(b, 256, piece.iter().rev()),
            Self::BigEndian if piece.len() == PIECE => join(b, 256, piece.iter()),
            Self::BigEndian => {
                let shift = b.constant(B::Field::from(256).pow((PIECE - piece.len()) as u64))?;
                join(b, 256, piece.iter()).and_then(|word| b.mul(&shift, &word))
            }
        }
    }
}

impl<B: Builder, H: DerefMut<Target = B>> Gadget<'_, B, H> {
    /// What [`Instance::hash_bytes`] computes of `bytes`, one to a word. It asserts that they are
    /// bytes.
    #[track_caller]
    pub fn hash_bytes(&mut self, bytes: &[B::Word]) -> Result<Digest<B::Word>, B::Error> {
        self.builder.note_caller();
        let (order, b) = (Order::of(self.instance)?, &mut *self.builder);
        bytes.iter().try_for_each(|byte| b.assert_bits(byte, 8, "a byte is above 255"))?;
        let words = bytes.chunks(PIECE).map(|piece| order.pack(b, piece));
        let words: Vec<_> = words.collect::<Result<_, _>>()?;
        self.hash(&words)
    }
}

impl<F: Field> Instance<F> {
    /// Hashes bytes by the instance's convention, in pieces of 31. With [`Convention::Noir`] this is
    /// Aztec's `poseidon2HashBytes`, and with [`Convention::Iden3`] at width 17 it is iden3's
    /// `hashBytes`.
    ///
    /// Both ignore zero bytes at the end of the last piece, so the convention must be asked for by
    /// name, and the application must fix the length. [`ByteSponge`](crate::ByteSponge) is safe for
    /// any length.
    ///
    /// ```
    /// let aztec = hashloom_native::instances::POSEIDON2_BN254_T4.with_published_convention();
    /// assert_eq!(aztec.hash_bytes(b"abc")?, aztec.hash(&[0x636261u32.into()])?);
    /// assert_eq!(aztec.hash_bytes(b"abc")?, aztec.hash_bytes(b"abc\0")?);
    /// # Ok::<(), hashloom_native::Error>(())
    /// ```
    ///
    /// # Errors
    /// It fails with [`Error::Unsupported`] under any other convention, and with
    /// [`Error::UnsafeConvention`] if the convention was not asked for. iden3's refuses the empty
    /// message.
    pub fn hash_bytes(&self, bytes: &[u8]) -> Result<Digest<F>, Error> {
        let order = Order::of(self)?;
        let pack = |piece: &[u8]| {
            let piece: Vec<F> = piece.iter().map(|&byte| u32::from(byte).into()).collect();
            order.pack(&mut Native::new(), &piece)
        };
        self.hash(&bytes.chunks(PIECE).map(pack).collect::<Result<Vec<_>, _>>()?)
    }
}
