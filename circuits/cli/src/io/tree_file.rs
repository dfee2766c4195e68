//! Making and opening the file of a tree.

use std::path::Path;
use std::sync::Once;
use std::time::{Duration, Instant};
use std::{panic, thread};

use hashloom_circuits::Error;
use hashloom_circuits::internal::files;
use hashloom_circuits::internal::interrupt::uninterrupted;
use hashloom_native::trees::{FileStore, StoreError};

/// How long a command waits for another writer to let go of the file.
const PATIENCE: Duration = Duration::from_secs(5);

/// Runs `fill` on an empty store, which then takes the name `path` unless that exists.
pub(crate) fn create<T>(
    path: &Path,
    fill: impl FnOnce(FileStore) -> Result<T, Error>,
) -> Result<T, Error> {
    let refuse = |cause: &dyn std::fmt::Display| files::unwritable(path, cause);
    if path.symlink_metadata().is_ok() || files::is_standard(path) {
        return Err(refuse(&"it exists already, and a new tree needs a new file"));
    }
    uninterrupted(|| {
        let (mut builder, mut store) = (tempfile::Builder::new(), None);
        let draft = builder.prefix(".hashloom-").make_in(files::folder_of(path), |draft| {
            store = Some(FileStore::create(draft).map_err(std::io::Error::other)?);
            Ok(())
        });
        let draft = draft.map_err(|error| refuse(&error))?;
        let result = fill(store.expect("the draft was made"))?;
        draft.persist_noclobber(path).map_err(|error| refuse(&error.error))?;
        files::sync_folder_of(path).map_err(|error| refuse(&error))?;
        Ok(result)
    })
}

pub(crate) fn open(path: &Path, will_write: bool) -> Result<FileStore, Error> {
    silence_caught_panics();
    let start = Instant::now();
    loop {
        match if will_write { FileStore::open(path) } else { FileStore::open_read_only(path) } {
            Err(StoreError::InUse) if start.elapsed() < PATIENCE => {
                thread::sleep(Duration::from_millis(rand::random_range(5..50)));
            }
            opened => return opened.map_err(|error| files::unreadable(path, &error)),
        }
    }
}

/// A [`FileStore`] reports redb's panics as damage, so their own text would only mislead.
fn silence_caught_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !FileStore::is_catching_panics() {
                usual(info);
            }
        }));
    });
}
