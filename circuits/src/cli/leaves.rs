//! Reading a leaves file, for the commands that take one.

use std::path::Path;

use hashloom_native::Field;

use super::output;
use crate::Error;
use crate::io::{files, leaves, text};

/// Room for about 2²⁴ leaves of 256 bits.
const MAX_FILE_BYTES: u64 = 3 << 29;

#[derive(Debug, clap::Args)]
pub(super) struct Header {
    /// Skip the first row of the leaves, whatever it holds
    #[arg(long, conflicts_with = "no_header", requires = "leaves")]
    header: bool,
    /// Take the first row for a leaf, and refuse it if it is none
    #[arg(long, requires = "leaves")]
    no_header: bool,
}

impl Header {
    /// The words of the leaves. It says on stderr what was skipped, and how many there are if there
    /// are any.
    pub(super) fn read<F: Field>(&self, path: &Path, leaf_words: usize) -> Result<Vec<F>, Error> {
        let (name, has_header) =
            (name(path), (self.header || self.no_header).then_some(self.header));
        let leaves = leaves::parse(&text::read(path, MAX_FILE_BYTES)?, leaf_words, has_header)
            .map_err(|error| error.about(&name))?;
        for remark in &leaves.remarks {
            output::note(format_args!("{name}: {remark}"));
        }
        match leaves.words.len() / leaf_words {
            0 => {}
            1 => output::note(format_args!("read 1 leaf from {name}")),
            count => output::note(format_args!("read {count} leaves from {name}")),
        }
        Ok(leaves.words)
    }
}

pub(super) fn name(path: &Path) -> String {
    if files::is_standard(path) { "standard input".into() } else { path.display().to_string() }
}
