//! A disk cache for proof parameters, which are slow to make.
//!
//! Trouble with the cache costs time and a warning, never a result. A file holds, in order:
//!
//! | Bytes | Content |
//! |---|---|
//! | 16 | [`MAGIC`] |
//! | 4 | [`VERSION`], little-endian like the lengths |
//! | 8, and that many | the key's length, and the key |
//! | 8, and that many | the value's length, and the value |
//! | 32 | SHA-256 of all the above |
//!
//! The checksum finds accidents. Forgery is kept out by the folder's permissions, which matters
//! because whoever chooses a verifier's parameters can make it accept false proofs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use crate::io::files::write_privately;

#[cfg(test)]
mod tests;

const MAGIC: &[u8; 16] = b"hashloom cache\n\0";
const VERSION: u32 = 1;
const CHECKSUM_BYTES: usize = 32;
/// Room for 2^24 rows on the curve with the longest points. A larger value is made each time.
const MAX_VALUE_BYTES: u64 = 2 << 30;

/// The value stored under `key`, or else the result of `make`, which is stored for next time.
///
/// The key must name all that the value and its encoding depend on. `read` sees only bytes that
/// `write` gave for this key. The folder is `$HASHLOOM_CACHE`, or else `hashloom` in the user's
/// cache folder.
pub(crate) fn cached<T>(
    key: &str,
    make: impl FnOnce() -> T,
    write: impl Fn(&T, &mut Vec<u8>) -> io::Result<()>,
    read: impl Fn(&[u8]) -> io::Result<T>,
) -> T {
    if cfg!(target_family = "wasm") {
        return make();
    }
    // Unlike `eprintln!`, this does not panic when stderr is closed.
    let warn = |message: String| drop(writeln!(io::stderr(), "warning: {message}"));
    let user_cache = etcetera::choose_base_strategy().ok().map(|base| base.cache_dir());
    match choose_folder(std::env::var_os("HASHLOOM_CACHE"), user_cache) {
        Some(folder) => cached_in(&folder, key, make, write, read, warn),
        None => {
            warn("found no cache folder; set HASHLOOM_CACHE to keep proof parameters".into());
            make()
        }
    }
}

fn choose_folder(chosen: Option<OsString>, user_cache: Option<PathBuf>) -> Option<PathBuf> {
    match chosen {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => user_cache.filter(|base| base.is_absolute()).map(|base| base.join("hashloom")),
    }
}

fn cached_in<T>(
    folder: &Path,
    key: &str,
    make: impl FnOnce() -> T,
    write: impl Fn(&T, &mut Vec<u8>) -> io::Result<()>,
    read: impl Fn(&[u8]) -> io::Result<T>,
    mut warn: impl FnMut(String),
) -> T {
    if let Err(error) = prepare_folder(folder) {
        warn(format!("not using the cache folder {folder:?}: {error}"));
        return make();
    }
    let path = folder.join(file_name(key));
    let fetch = || load(&path, key)?.map(|bytes| read(&bytes)).transpose();
    // Files appear whole, so reading needs no lock.
    if let Ok(Some(value)) = fetch() {
        return value;
    }
    let _lock = lock(&path.with_extension("lock"));
    // Whoever held the lock may have made the value meanwhile.
    match fetch() {
        Ok(Some(value)) => return value,
        Ok(None) => {}
        Err(error) => warn(format!("remaking the cache file {path:?}: {error}")),
    }
    let value = make();
    let mut bytes = Vec::new();
    if let Err(error) = write(&value, &mut bytes).and_then(|()| store(&path, key, &bytes)) {
        warn(format!("could not save the cache file {path:?}: {error}"));
    }
    value
}

/// Creates the folder for the user alone, or checks that nobody else can write to it.
#[cfg(unix)]
fn prepare_folder(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let metadata = fs::metadata(folder)?;
    check_access(metadata.uid(), metadata.mode(), rustix::process::geteuid().as_raw())
}

/// Creates the folder, which inherits the access rules of the one around it.
#[cfg(not(unix))]
fn prepare_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

#[cfg(unix)]
fn check_access(owner: u32, mode: u32, user: u32) -> io::Result<()> {
    const ROOT: u32 = 0;
    require(owner == user || owner == ROOT, "it belongs to another user")?;
    require(mode & 0o022 == 0, "other users can write to it (chmod go-w stops that)")
}

/// A part of the key for people to read, and a hash of it to tell similar keys apart.
fn file_name(key: &str) -> String {
    let readable = key.chars().take(64).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
    let hash: String = Sha256::digest(key)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{hash}.bin", readable.collect::<String>())
}

/// Waits for others who are making the same value. Without the lock, work is merely repeated.
fn lock(path: &Path) -> Option<File> {
    let file = File::options().read(true).append(true).create(true).open(path).ok()?;
    // A rayon thread must not wait: the holder's `make` may need it, or be further up its stack.
    match rayon::current_thread_index() {
        Some(_) => file.try_lock().ok()?,
        None => file.lock().ok()?,
    }
    Some(file)
}

/// The start of a file, up to the value's length.
fn header(key: &str) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &(key.len() as u64).to_le_bytes(), key.as_bytes()].concat()
}

fn store(path: &Path, key: &str, value: &[u8]) -> io::Result<()> {
    let length = value.len() as u64;
    require(length <= MAX_VALUE_BYTES, "it would be larger than 2 GiB")?;
    let mut bytes = [&header(key)[..], &length.to_le_bytes(), value].concat();
    bytes.extend(Sha256::digest(&bytes));
    write_privately(path, &bytes)
}

/// The checked bytes of the value, or `None` if there is no file.
fn load(path: &Path, key: &str) -> io::Result<Option<Vec<u8>>> {
    // Look before opening, since opening a pipe would block.
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        metadata => require(metadata?.is_file(), "it is not a regular file")?,
    }
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();

    let header = header(key);
    let start = read_bytes(&mut file, header.len() as u64)?;
    let version_end = MAGIC.len() + size_of_val(&VERSION);
    require(start.starts_with(MAGIC), "it is not a hashloom cache file")?;
    require(start.len() == header.len(), "it is cut short")?;
    require(start.starts_with(&header[..version_end]), "it has another format version")?;
    require(start == header, "it was made for another key")?;

    let length_bytes = read_bytes(&mut file, 8)?;
    let length = length_bytes.first_chunk().ok_or_else(|| io::Error::other("it is cut short"))?;
    let length = u64::from_le_bytes(*length);
    require(length <= MAX_VALUE_BYTES, "it claims more than 2 GiB")?;
    let expected_size = (header.len() + length_bytes.len() + CHECKSUM_BYTES) as u64 + length;
    require(size >= expected_size, "it is cut short")?;
    require(size == expected_size, "it is too long")?;

    let value = read_bytes(&mut file, length)?;
    let stored = read_bytes(&mut file, CHECKSUM_BYTES as u64)?;
    let checksum = Sha256::new_with_prefix(header).chain_update(length_bytes).chain_update(&value);
    require(checksum.finalize()[..] == stored[..], "its checksum is wrong")?;
    Ok(Some(value))
}

/// The next `count` bytes, or fewer at the end of the file.
fn read_bytes(file: &mut File, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn require(holds: bool, otherwise: &'static str) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::Error::other(otherwise)) }
}
