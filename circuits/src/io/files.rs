//! Reading a file of bounded size, and writing one so that it is whole or not there at all.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use crate::Error;
#[cfg(not(target_family = "wasm"))]
use crate::io::interrupt::uninterrupted;
use crate::io::memory;

/// Whether a path is `-`, which stands for standard input or standard output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The file at `path`, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read>, Error> {
    if is_standard(path) {
        return Ok(Box::new(io::stdin().lock()));
    }
    Ok(Box::new(fs::File::open(path).map_err(|error| unreadable(path, &error))?))
}

/// All that [`open`] gives, unless that is more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let too_long = || unreadable(path, &format!("it is longer than the limit of {limit} bytes"));
    if let Some(file) = fs::metadata(path).ok().filter(|file| file.is_file()) {
        if file.len() > limit {
            return Err(too_long());
        }
        memory::check("the file", file.len() as f64).map_err(|error| unreadable(path, &error))?;
    }
    let mut bytes = Vec::new();
    open(path)?
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > limit { Err(too_long()) } else { Ok(bytes) }
}

/// The error for a file that cannot be read.
pub fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::BadInput(format!("cannot read {}: {cause}", path.display()))
}

/// The error for a file that cannot be written.
pub fn unwritable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::BadInput(format!("cannot write {}: {cause}", path.display()))
}

/// Fails now if a result could not be written to `path` later, or would replace one of `sources`.
pub fn check_writable(path: &Path, sources: &[&Path]) -> Result<(), Error> {
    let target = fs::canonicalize(path).ok();
    // The shell may have connected standard input to a file.
    let resolve = |source| {
        fs::canonicalize(if is_standard(source) { Path::new("/dev/stdin") } else { source }).ok()
    };
    if target.is_some() && sources.iter().any(|&source| resolve(source) == target) {
        return Err(unwritable(path, &"it is an input of this command"));
    }
    if target.as_ref().is_some_and(|target| !target.is_file()) {
        return Err(unwritable(path, &"it is not a regular file"));
    }
    tempfile::tempfile_in(folder_of(target.as_deref().unwrap_or(path)))
        .map(drop)
        .map_err(|error| unwritable(path, &error))
}

/// Fails unless `path` is free, or is a file that may be written and is empty or `is_ours`. A message
/// calls such content `what`.
pub fn check_replaceable(
    path: &Path,
    what: &str,
    is_ours: impl FnOnce() -> bool,
) -> Result<(), Error> {
    let cause = match fs::metadata(path) {
        Err(_) if path.is_symlink() => "it is a link that leads nowhere".into(),
        Err(_) => return Ok(()),
        Ok(file) if !file.is_file() => "it is not a regular file".into(),
        Ok(file) if file.permissions().readonly() => "it is read-only".into(),
        Ok(file) if file.len() == 0 || is_ours() => return Ok(()),
        Ok(_) => format!("it holds something other than {what}, which would be lost"),
    };
    Err(unwritable(path, &cause))
}

/// Writes `bytes` atomically, unless [`check_replaceable`] fails.
pub fn save(
    path: &Path,
    bytes: &[u8],
    what: &str,
    is_ours: impl FnOnce() -> bool,
) -> Result<(), Error> {
    check_replaceable(path, what, is_ours)?;
    write_atomically(path, bytes).map_err(|error| unwritable(path, &error))
}

/// Keeps a power cut from undoing a rename. Some systems cannot open a folder.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    let synced = fs::File::open(folder_of(path)).map_or(Ok(()), |folder| folder.sync_all());
    synced.or_else(|error| match error.kind() {
        ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
        _ => Err(error),
    })
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes `bytes` to `path`. After a failure or a crash, a file that was there is still whole.
///
/// Like [`fs::write`], it follows a link to an existing file and keeps that file's permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.is_file() => {
            replace(&fs::canonicalize(path)?, bytes, Access::Exactly(old.permissions()))
        }
        // A rename would put a plain file in place of a device or a pipe.
        Ok(_) => Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => replace(path, bytes, Access::Usual),
        Err(error) => Err(error),
    }
}

/// Like [`write_atomically`], but the file is for its owner alone, and a link is replaced.
pub fn write_privately(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, Access::Private)
}

enum Access {
    Private,
    /// What the user's umask allows.
    Usual,
    Exactly(fs::Permissions),
}

fn replace(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    // A rename is atomic only within one file system, so the draft goes in the same folder.
    let folder = folder_of(path);
    let mut builder = tempfile::Builder::new();
    builder.prefix(".hashloom-");
    #[cfg(unix)]
    if let Access::Usual = access {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    uninterrupted(|| {
        // The draft's name would only confuse in a message, and `tempfile` adds it to its errors.
        let mut draft = builder.tempfile_in(folder).map_err(|error| error.kind())?;
        draft.as_file_mut().write_all(bytes)?;
        if let Access::Exactly(permissions) = access {
            draft.as_file().set_permissions(permissions)?;
        }
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        sync_folder_of(path)
    })
}

/// WebAssembly has no signals.
#[cfg(target_family = "wasm")]
fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_created_then_replaced_and_no_draft_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("proof");
        for bytes in [&b"the first"[..], b"next", b""] {
            write_atomically(&path, bytes).unwrap();
            assert_eq!(fs::read(&path).unwrap(), bytes);
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_failure_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (inner, old) = (folder.path().join("inner"), folder.path().join("inner/old"));
        fs::create_dir(&inner).unwrap();
        fs::write(&old, "old").unwrap();

        let kind = |path: &Path| write_atomically(path, b"new").unwrap_err().kind();
        assert_eq!(kind(&inner), ErrorKind::InvalidInput);
        assert_eq!(kind(&folder.path().join("missing/proof")), ErrorKind::NotFound);
        // This one fails at the rename, with the draft already written.
        assert!(write_privately(&inner, b"new").is_err());

        assert_eq!(fs::read(&old).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn the_old_file_is_never_written_to() {
        let folder = tempfile::tempdir().unwrap();
        let (path, other_name) = (folder.path().join("proof"), folder.path().join("other"));
        fs::write(&path, "old").unwrap();
        fs::hard_link(&path, &other_name).unwrap();
        write_atomically(&path, b"new").unwrap();
        assert_eq!(fs::read(&other_name).unwrap(), b"old");
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_behave_as_in_a_plain_write() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [plain, path, link] = ["plain", "proof", "link"].map(|name| folder.path().join(name));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        fs::write(&plain, "").unwrap();
        write_atomically(&path, b"old").unwrap();
        assert_eq!(mode(&path), mode(&plain));

        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&path, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert_eq!((fs::read(&path).unwrap(), mode(&path)), (b"new".to_vec(), 0o640));
    }
}
