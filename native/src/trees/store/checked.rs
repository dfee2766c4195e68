//! The file as redb is allowed to see it.
//!
//! redb checks its checksums only by reading a whole file. Otherwise it trusts each page, so one
//! wrong bit in a pointer leads it to an old copy of a page, or round in a circle. Here each page is
//! checked as it is read, against the pointer that led to it.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Bound;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::sync::{Mutex, MutexGuard, PoisonError};

use redb::backends::FileBackend;
use redb::{BackendError, ConcurrencyMode, StorageBackend};

use super::pages::{Commit, PAGE_BYTES, Page, REGION_PAGES};
use crate::error::StoreError;

const HEADER_BYTES: usize = 320;
/// The place of the header's flags, of which the lowest names the slot of the last commit.
const FLAGS: usize = 9;
const WAS_LEFT_OPEN: u8 = 2;
const IS_TWO_PHASE: u8 = 4;
/// The commit that the flags name is still on its way to the disk.
const IS_UNFLUSHED: u8 = 8;

/// The "consistent byte" of redb's locking protocol, which a writer locks while it has the file open.
const WRITER_IS_LIVE: u64 = (1 << 62) + 4;
/// A byte that the protocol gives no meaning.
const SPARE: u64 = 1 << 61;

#[derive(Debug)]
pub(super) struct CheckedFile {
    file: FileBackend,
    is_writer: bool,
    /// By their starts, the pages that were written or that a checked page points to.
    pages: Mutex<HashMap<u64, Page>>,
}

impl CheckedFile {
    pub(super) fn new(file: File, is_writer: bool) -> Self {
        Self { file: FileBackend::new(file), is_writer, pages: Mutex::default() }
    }

    /// Readers can share the file with a writer only where a range of it can be locked.
    pub(super) fn mode(&self) -> ConcurrencyMode {
        match self.is_locked(SPARE) {
            Err(BackendError::Unsupported) => ConcurrencyMode::ExclusiveWriter,
            _ => ConcurrencyMode::SingleWriter,
        }
    }

    fn is_locked(&self, byte: u64) -> Result<bool, BackendError> {
        self.file.query_lock_range(Bound::Included(byte), Bound::Included(byte))
    }

    fn has_live_writer(&self) -> Result<bool, BackendError> {
        match self.is_locked(WRITER_IS_LIVE) {
            Err(BackendError::Unsupported) => Ok(false),
            answer => answer,
        }
    }

    fn pages(&self) -> MutexGuard<'_, HashMap<u64, Page>> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes `header` that of a file that was closed at its newest whole commit, and returns that
    /// commit's roots. So a reader need not write to a file whose writer was killed. Beside a live
    /// writer, it takes the newest commit that is on the disk.
    ///
    /// redb holds the header's lock meanwhile, and keeps it until a reader has pinned that commit.
    fn recover(&self, header: &mut [u8]) -> Result<Vec<Page>, BackendError> {
        let (fields, _) = header[12..32].as_chunks();
        let field = |index: usize| u64::from(u32::from_le_bytes(fields[index]));
        let (flags, length) = (header[FLAGS], self.file.len()?);
        let pages = (length / PAGE_BYTES).saturating_sub(1);
        if [field(0), field(1), field(2)] != [PAGE_BYTES, 0, REGION_PAGES] {
            return Err(damaged("its header is impossible"));
        }
        let is_short = flags & WAS_LEFT_OPEN == 0 && pages < field(3) * REGION_PAGES + field(4);
        if is_short || !length.is_multiple_of(PAGE_BYTES) {
            return Err(damaged("the file is cut short"));
        }

        let read = |slot: u8| Commit::read(&header[64 + 128 * usize::from(slot)..][..128]);
        let is_live = self.has_live_writer()?;
        let slot = (flags & 1) ^ u8::from(is_live && flags & IS_UNFLUSHED != 0);
        let named = read(slot).ok_or_else(|| damaged("its header fails its checksum"))?;
        // No checksum covers the flag that names the slot, so it must not hide a newer commit. But a
        // live writer's newer commit is one that it has not finished.
        let newer = read(slot ^ 1).filter(|other| !is_live && other.number > named.number);
        let (slot, commit) = match newer {
            Some(newer) if self.is_whole(&newer, &named)? => (slot ^ 1, newer),
            _ => (slot, named),
        };
        header[FLAGS] = slot | IS_TWO_PHASE;
        // This makes a writer store its choice before it counts as live. Otherwise readers would
        // follow the old flags for a moment, and go back by a commit.
        if self.is_writer && flags & (1 | IS_UNFLUSHED) != slot {
            header[FLAGS] |= IS_UNFLUSHED;
        }
        let layout = [pages / REGION_PAGES, pages % REGION_PAGES];
        header[24..32].copy_from_slice(layout.map(|it| (it as u32).to_le_bytes()).as_flattened());
        Ok(commit.roots)
    }

    /// Whether the file has each page that `commit` does not share with the `earlier` one.
    fn is_whole(&self, commit: &Commit, earlier: &Commit) -> Result<bool, BackendError> {
        let length = self.file.len()?;
        let children = |page: &Page| {
            if page.start + page.length > length {
                return Ok(None);
            }
            let mut bytes = vec![0; page.length as usize];
            self.file.read(page.start, &mut bytes).map(|()| page.check(&bytes))
        };
        let [mut new, mut old]: [HashSet<_>; 2] =
            [commit, earlier].map(|it| it.roots.iter().copied().collect());
        while !new.is_empty() {
            let [mut below_new, mut below_old] = [HashSet::new(), HashSet::new()];
            for page in new.difference(&old) {
                let Some(children) = children(page)? else { return Ok(false) };
                below_new.extend(children);
            }
            for page in old.difference(&new) {
                below_old.extend(children(page)?.into_iter().flatten());
            }
            [new, old] = [below_new, below_old];
        }
        Ok(true)
    }
}

impl StorageBackend for CheckedFile {
    fn read(&self, start: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.file.read(start, out)?;
        let page = self.pages().get(&start).copied();
        let found = match page {
            // redb reads the magic number alone, and then the header.
            None if start == 0 && out.len() < HEADER_BYTES => Some(Vec::new()),
            None if start == 0 => Some(self.recover(out)?),
            page => page.filter(|it| it.length == out.len() as u64).and_then(|it| it.check(out)),
        };
        let found = found.ok_or_else(|| damaged("a page fails its checksum"))?;
        self.pages().extend(found.into_iter().map(|page| (page.start, page)));
        Ok(())
    }

    fn write(&self, start: u64, bytes: &[u8]) -> Result<(), BackendError> {
        self.pages().insert(start, Page::written(start, bytes));
        self.file.write(start, bytes)
    }

    fn len(&self) -> Result<u64, BackendError> {
        self.file.len()
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        self.file.set_len(length)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.file.sync_data()
    }

    fn close(&self) -> Result<(), BackendError> {
        self.file.close()
    }

    fn try_lock_range(&self, from: Bound<u64>, to: Bound<u64>) -> Result<bool, BackendError> {
        self.file.try_lock_range(from, to)
    }

    fn try_lock_shared_range(
        &self,
        from: Bound<u64>,
        to: Bound<u64>,
    ) -> Result<bool, BackendError> {
        self.file.try_lock_shared_range(from, to)
    }

    fn lock_range(&self, from: Bound<u64>, to: Bound<u64>) -> Result<(), BackendError> {
        self.file.lock_range(from, to)
    }

    fn lock_shared_range(&self, from: Bound<u64>, to: Bound<u64>) -> Result<(), BackendError> {
        self.file.lock_shared_range(from, to)
    }

    fn unlock_range(&self, from: Bound<u64>, to: Bound<u64>) -> Result<(), BackendError> {
        self.file.unlock_range(from, to)
    }

    fn query_lock_range(&self, from: Bound<u64>, to: Bound<u64>) -> Result<bool, BackendError> {
        self.file.query_lock_range(from, to)
    }
}

fn damaged(cause: &str) -> BackendError {
    BackendError::Other(Box::new(StoreError::Damaged(cause.into())))
}
