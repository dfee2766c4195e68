//! `hashloom prove`, about a stored tree.

use std::path::PathBuf;

use hashloom_catalogue::claim::Claim;
use hashloom_catalogue::trees::{Step, Subjects};
use hashloom_circuits::Error;

use super::arguments::{Items, holding, subjects};
use super::stored::Stored;
use crate::commands::elements;
use crate::commands::public::Spelling;
use crate::commands::request::Request;
use crate::trees;

/// The tree that a proof is about.
#[derive(Debug, clap::Args)]
pub(in crate::commands) struct Source {
    /// The tree's file, which stays as it is
    #[arg(long, value_name = "FILE")]
    pub(in crate::commands) tree: PathBuf,
    /// Prove about the tree as it was when it had this recent root
    #[arg(long, value_name = "X")]
    pub(in crate::commands) root: Option<String>,
}

/// A step to prove, with its arguments.
pub(in crate::commands) enum Task<'a> {
    Insert(&'a Items),
    /// The membership of the leaf with this value.
    Leaf(&'a String),
    Other(Step, &'a [String]),
}

impl Source {
    pub(in crate::commands) fn prove(
        &self,
        request: &Request,
        task: &Task<'_>,
    ) -> Result<(), Error> {
        let (arguments, leaves) = match task {
            Task::Insert(items) => (&items.words[..], items.path()),
            Task::Leaf(leaf) => (std::slice::from_ref(*leaf), None),
            Task::Other(_, arguments) => (*arguments, None),
        };
        let named = arguments.iter().chain(&self.root).filter_map(|it| elements::path(it));
        request.check_out(named.chain(leaves).chain([&*self.tree]).collect())?;
        let stored = Stored::open(&self.tree, false)?;
        let (hash, options) = (stored.hash, stored.options.clone());
        let kind = trees::kind(&options, hash)?;
        // It takes the tree, so that the file is free again while the proof is made.
        request.prove(
            (hash.name(), Spelling::Elements(hash.field())),
            (&*kind, Some(options)),
            move || {
                let mut tree = stored.view(self.root.as_ref())?;
                let (step, subjects) = match *task {
                    Task::Insert(items) => (
                        Step::Insert,
                        Subjects { index: 0, words: items.read(&stored, tree.size())? },
                    ),
                    Task::Leaf(leaf) => (Step::Membership, holding(&stored, &*tree, leaf)?),
                    Task::Other(step, arguments) => subjects(&stored, step, arguments)?,
                };
                let count = if step == Step::Insert {
                    subjects.words.len() / stored.item_words()
                } else {
                    1
                };
                let inputs = tree.witness((step, count), &subjects)?;
                let version = Some(stored.kind.version(step)).filter(|&it| it > 1);
                Ok((Claim::Tree { step, count, version }, inputs))
            },
        )
    }
}
