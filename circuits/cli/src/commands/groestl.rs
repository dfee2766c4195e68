//! `hash` and `prove` for Grøstl, whose messages and digests are bytes.

use hashloom_catalogue::claim::{Claim, MAX_GROESTL_BYTES};
use hashloom_circuits::Error;
use hashloom_circuits::internal::files;
use hashloom_native::groestl::{Hasher, Size};

use super::message::{Message, Mode, stream};
use super::public::Spelling;
use super::request::Request;
use super::{elements, output};

fn check(message: &Message) -> Result<(), Error> {
    if !message.words.is_empty() {
        return Err(Error::BadInput("Grøstl hashes bytes, not elements; use --file PATH".into()));
    }
    if message.mode.is_some_and(|mode| mode != Mode::Published) {
        return Err(Error::BadInput("Grøstl has only its published mode".into()));
    }
    Ok(())
}

pub(super) fn hash(size: Size, message: &Message, has_key: bool) -> Result<(), Error> {
    check(message)?;
    if has_key {
        return Err(Error::BadInput("Grøstl takes no key".into()));
    }
    let mut hasher = Hasher::new(size);
    if let Some(path) = &message.file {
        stream(path, |bytes| hasher.update(bytes))?;
    }
    output::print_lines(&[hasher.finalize()])
}

pub(super) fn prove(
    name: &str,
    size: Size,
    request: &Request,
    message: &Message,
) -> Result<(), Error> {
    check(message)?;
    request.prove((name, Spelling::Digest(size.bytes())), (&size, None), || {
        let read = message.file.as_ref().map(|path| files::read(path, MAX_GROESTL_BYTES as u64));
        let bytes = read.transpose()?.unwrap_or_default();
        Ok((Claim::GroestlPreimage { bytes: bytes.len() }, elements::of_bytes(&bytes)))
    })
}
