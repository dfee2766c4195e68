//! A store in a redb file.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;
use core::ops::Bound;
use core::panic::AssertUnwindSafe;
use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use redb::{
    Builder, CursorError, Database, ReadOnlyDatabase, ReadOnlyTable, ReadableDatabase,
    ReadableTable, Table, TableDefinition,
};

use super::checked::CheckedFile;
use super::interface::{Record, Store};
use crate::error::StoreError;

type Bytes = &'static [u8];

const TABLE: TableDefinition<'_, Bytes, Bytes> = TableDefinition::new("hashloom-tree");
/// With less, a large scattered change reads and writes its pages twice. More only adds to the memory
/// of a load.
const CACHE_BYTES: usize = 64 << 20;

std::thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// A [`Store`] in one file, with the `redb` feature.
///
/// A commit is on the disk when it returns, and a crash leaves the last one whole. The file has at most
/// one writer, and any number of [readers](Self::open_read_only) beside it, in any process.
///
/// ```
/// use hashloom_native::trees::{FileStore, Lean, Tree};
/// use hashloom_native::{Bn254, instances::POSEIDON_BN254_T3};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("members.tree");
/// let kind = Lean::new(&POSEIDON_BN254_T3, 32)?;
/// let mut tree = Tree::create(&kind, FileStore::create(&path)?)?;
/// tree.append(&[1u32, 2, 3].map(Bn254::from))?;
/// tree.commit()?;
///
/// let reader = Tree::load(&kind, FileStore::open_read_only(&path)?)?;
/// tree.append(&[Bn254::from(4u32)])?;
/// tree.commit()?;
/// assert_eq!(reader.size(), 3);
/// assert_eq!(Tree::load(&kind, FileStore::open_read_only(&path)?)?.size(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Opening fails with [`StoreError::InUse`] for a second writer, and with [`StoreError::NotATree`]
/// on any other program's file. Each page is checked when it is read, by a chain of checksums from
/// the last commit, and damage gives [`StoreError::Damaged`]. Those checksums do not stop a forger,
/// whose file may make redb panic. That panic is caught and reported in the same way, but the
/// program's [panic hook](Self::is_catching_panics) sees it.
pub struct FileStore {
    /// The last commit. It is let go while the next one is made, and stays away if that fails.
    table: Option<ReadOnlyTable<Bytes, Bytes>>,
    database: Option<Handle>,
}

enum Handle {
    Reader(ReadOnlyDatabase),
    Writer(Database),
}

impl FileStore {
    /// An empty store in a new file. It fails if the path exists.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        let failed = |error: std::io::Error| StoreError::Io(error.to_string());
        let file = File::create_new(&path).map_err(failed)?;
        // Otherwise a power cut could take the file's name, and all its commits with it.
        #[cfg(unix)]
        if let Some(folder) = path.as_ref().canonicalize().map_err(failed)?.parent() {
            File::open(folder).and_then(|folder| folder.sync_all()).map_err(failed)?;
        }
        let mut store = Self { table: None, database: Some(guarded(|| writer(file))?) };
        store.commit(&[]).map(|()| store)
    }

    /// The store in an existing file, for reading and writing.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        // Opening for writing marks the file, so first see that it is ours.
        drop(Self::open_read_only(&path)?);
        guarded(|| {
            let file = File::options().read(true).write(true).open(path)?;
            // A killed writer's last commit must be on the disk before the header names it.
            file.sync_data()?;
            Self::of(writer(file)?)
        })
    }

    /// The last commit in an existing file, which a writer and other readers may have open too. It
    /// never writes to the file, even if the last writer was killed.
    ///
    /// The store stays at that commit, so open the file again to see a later one. Drop it soon: until
    /// then a writer cannot reuse the space that its commits free, and the file grows.
    ///
    /// Sharing with a writer needs locks on ranges of a file, which Linux, Apple's systems and Windows
    /// have. Without them, whichever of the two comes second gets [`StoreError::InUse`].
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        guarded(|| {
            let file = CheckedFile::new(File::open(path)?, false);
            Self::of(Handle::Reader(builder(&file).open_read_only_with_backend(file)?))
        })
    }

    /// Whether a panic on this thread would now be caught, and reported as damage. A panic hook can
    /// ask this, and stay silent.
    pub fn is_catching_panics() -> bool {
        IS_CATCHING.get()
    }

    fn of(database: Handle) -> Result<Self, redb::Error> {
        let transaction = match &database {
            Handle::Reader(database) => database.begin_read(),
            Handle::Writer(database) => database.begin_read(),
        };
        Ok(Self { table: Some(transaction?.open_table(TABLE)?), database: Some(database) })
    }

    fn table(&self) -> Result<&ReadOnlyTable<Bytes, Bytes>, StoreError> {
        self.table.as_ref().ok_or_else(|| StoreError::Io("a commit failed: open it again".into()))
    }
}

impl Store for FileStore {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        let table = self.table()?;
        let value = guarded(|| Ok(table.get(key)?.map(|value| value.value().to_vec())))?;
        value.map(|value| checked(key, value)).transpose()
    }

    fn last_before(&self, key: &[u8]) -> Result<Option<Record>, StoreError> {
        let table = self.table()?;
        let last = guarded(|| {
            let last = table.range(..key)?.next_back().transpose()?;
            Ok(last.map(|(key, value)| (key.value().to_vec(), value.value().to_vec())))
        })?;
        last.map(|(key, value)| checked(&key, value).map(|value| (key, value))).transpose()
    }

    fn commit(&mut self, changes: &[(&[u8], Option<&[u8]>)]) -> Result<(), StoreError> {
        let Some(Handle::Writer(database)) = &self.database else {
            return Err(StoreError::ReadOnly);
        };
        // While a commit is being read, redb cannot reuse the pages that the next one frees.
        self.table = None;
        self.table = Some(guarded(|| {
            let mut transaction = database.begin_write()?;
            // Otherwise the first open after a crash would read the whole file.
            transaction.set_quick_repair(true);
            apply(&mut transaction.open_table(TABLE)?, changes)?;
            transaction.commit()?;
            Ok(database.begin_read()?.open_table(TABLE)?)
        })?);
        Ok(())
    }
}

/// Closing writes to the file too, and so can meet damage.
impl Drop for FileStore {
    fn drop(&mut self) {
        let _ = guarded(|| {
            drop((self.table.take(), self.database.take()));
            Ok(())
        });
    }
}

impl fmt::Debug for FileStore {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_writable = matches!(self.database, Some(Handle::Writer(_)));
        out.debug_struct("FileStore").field("is_writable", &is_writable).finish()
    }
}

fn apply(
    table: &mut Table<'_, Bytes, Bytes>,
    mut changes: &[(&[u8], Option<&[u8]>)],
) -> Result<(), redb::Error> {
    let mut sealed = Vec::new();
    let seal = |sealed: &mut Vec<u8>, key, value| {
        sealed.clear();
        sealed.extend_from_slice(value);
        sealed.extend(checksum(key, value));
    };
    while let Some(&(key, value)) = changes.split_off_first() {
        let Some(value) = value else {
            table.remove(key)?;
            continue;
        };
        seal(&mut sealed, key, value);
        if table.insert(key, &sealed[..])?.is_some() {
            continue;
        }
        // The next keys may be new neighbours of this one. A cursor fills pages with those, where
        // `insert` would leave each page half empty.
        let mut cursor = table.upper_bound_mut(Bound::Included(key))?;
        while let [(key, Some(value)), rest @ ..] = changes {
            seal(&mut sealed, key, value);
            match cursor.insert_before(key, &sealed[..]) {
                Err(CursorError::UnorderedKey) => break,
                inserted => inserted?,
            }
            changes = rest;
        }
        cursor.close()?;
    }
    Ok(())
}

fn writer(file: File) -> Result<Handle, redb::Error> {
    let file = CheckedFile::new(file, true);
    Ok(Handle::Writer(builder(&file).create_with_backend(file)?))
}

fn builder(file: &CheckedFile) -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES).set_concurrency_mode(file.mode());
    builder
}

/// It covers a record on its way through redb and its cache.
fn checksum(key: &[u8], value: &[u8]) -> [u8; 4] {
    let mut sum = crc32fast::Hasher::new();
    [key, value].iter().for_each(|bytes| sum.update(bytes));
    sum.finalize().to_le_bytes()
}

fn checked(key: &[u8], mut value: Vec<u8>) -> Result<Vec<u8>, StoreError> {
    match value.split_last_chunk() {
        Some((body, &sum)) if checksum(key, body) == sum => value.truncate(body.len()),
        _ => return Err(StoreError::Damaged("a record fails its checksum".into())),
    }
    Ok(value)
}

/// Runs redb, which panics on some files that it did not write.
fn guarded<T>(work: impl FnOnce() -> Result<T, redb::Error>) -> Result<T, StoreError> {
    use redb::Error::{
        Backend, Corrupted, DatabaseAlreadyOpen, Io, LockProtocolMismatch, RepairAborted,
        TableDoesNotExist, TableIsMultimap, TableTypeMismatch, UpgradeRequired,
    };

    let was_catching = IS_CATCHING.replace(true);
    let outcome = std::panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    let outcome = outcome.map_err(|_| StoreError::Damaged("a page cannot be read".into()))?;
    outcome.map_err(|error| match error {
        DatabaseAlreadyOpen | LockProtocolMismatch => StoreError::InUse,
        TableDoesNotExist(_) | TableIsMultimap(_) | TableTypeMismatch(_) | UpgradeRequired(_) => {
            StoreError::NotATree
        }
        // Each of our commits can be opened without a repair.
        RepairAborted => StoreError::NotATree,
        Io(error) if error.kind() == ErrorKind::InvalidData => StoreError::NotATree,
        Io(error) if error.kind() == ErrorKind::UnexpectedEof => {
            StoreError::Damaged("the file is cut short".into())
        }
        Io(error) => StoreError::Io(error.to_string()),
        Corrupted(cause) => StoreError::Damaged(cause),
        Backend(error) => {
            error.downcast().map_or_else(|other| StoreError::Io(other.to_string()), |ours| *ours)
        }
        other => StoreError::Io(other.to_string()),
    })
}
