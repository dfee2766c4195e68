//! The output folder: it holds each table as soon as that is finished, and so is also the
//! checkpoint of a run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hashloom_catalogue::text;
use hashloom_circuits::internal::files;
use hashloom_circuits::{Backend, Error};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::reading::NEEDS_PROGRAM;
use super::table::{Table, Verdict};
use super::{Plan, Run, claims, plans, render};

/// A saved table is far smaller.
const MAX_TABLE_BYTES: u64 = 4 << 20;
const MAX_CELLS: usize = 1000;
const MAX_PAGE_BYTES: u64 = 64 << 20;
const PAGE: &str = "index.html";
const SUMMARY: &str = "conclusions.md";

/// The folder of a report, with the tables that it holds.
pub struct Folder {
    path: PathBuf,
    tables: BTreeMap<&'static str, Table>,
}

impl Folder {
    /// Creates the folder or reads the tables in it, and writes their page. `warn` hears of those
    /// that cannot be read. It fails now if saving one of `plans` would replace a file of the user's.
    pub fn open(path: &Path, plans: &[&Plan], warn: impl FnMut(String)) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(|error| files::unwritable(path, &error))?;
        files::check_writable(&path.join(PAGE), &[])?;
        let mut folder = Self { path: path.into(), tables: BTreeMap::new() };
        let _lock = folder.lock();
        folder.check_ours(PAGE)?;
        plans.iter().flat_map(|plan| file_names(plan)).try_for_each(|it| folder.check_ours(&it))?;
        folder.load(warn)?;
        folder.write_page()?;
        Ok(folder)
    }

    /// Waits for other runs to finish writing. Where there are no locks, it goes on without one.
    fn lock(&self) -> Option<fs::File> {
        // Only Unix can lock the folder itself.
        let file = match cfg!(unix) {
            true => fs::File::open(&self.path),
            false => fs::File::create(self.path.join(".lock")),
        };
        file.ok().filter(|file| file.lock().is_ok())
    }

    fn load(&mut self, mut warn: impl FnMut(String)) -> Result<(), Error> {
        for plan in plans::all() {
            let file = self.path.join(format!("{}.json", plan.name));
            if file.is_file() {
                match read(&file, plan)? {
                    Ok(table) => _ = self.tables.insert(plan.name, table),
                    Err(cause) => warn(format!("{} is not used: {cause}", file.display())),
                }
            }
        }
        Ok(())
    }

    /// The saved table, unless this run would measure more of it.
    pub fn finished(&self, plan: &Plan, run: &Run) -> Option<&Table> {
        let table = self.tables.get(plan.name)?;
        let is_new = |it: &Backend| it.is_built() && !table.backends.contains(&it.name().into());
        // The outside program may be there by now.
        let can_fill_gaps = table.gaps().any(|gap| gap.why.starts_with(NEEDS_PROGRAM))
            || (table.count(Verdict::NotMeasured) > 0 && Backend::ALL.iter().any(is_new));
        ((run.quick || !table.quick) && !can_fill_gaps).then_some(table)
    }

    /// Writes the table in each form, and then the figures and the page of all the tables.
    ///
    /// Another run may have saved tables meanwhile. Unless `fresh`, one that is finished for `run`
    /// stays in place of this one. It returns the table that the folder now has.
    pub fn save(
        &mut self,
        plan: &Plan,
        table: Table,
        run: &Run,
        fresh: bool,
    ) -> Result<Table, Error> {
        let _lock = self.lock();
        self.load(drop)?;
        let table = self.finished(plan, run).filter(|_| !fresh).cloned().unwrap_or(table);
        for (name, text) in file_names(plan).iter().zip(render::files(&table)) {
            // The record of an earlier release stays as that release wrote it.
            if !(table.is_earlier && name.ends_with(".json")) {
                self.write(name, &text)?;
            }
        }
        self.tables.insert(plan.name, table.clone());
        self.write_page()?;
        Ok(table)
    }

    fn write_page(&self) -> Result<(), Error> {
        let tables: Vec<_> = plans::all().map(|plan| (plan, self.tables.get(plan.name))).collect();
        let figures = render::figures(&self.tables);
        figures.iter().try_for_each(|it| self.write(&format!("{}.svg", it.name), &it.svg))?;
        // Earlier releases left this name to the user.
        if self.check_ours(SUMMARY).is_ok() {
            self.write(SUMMARY, &render::summary(tables.iter().filter_map(|it| it.1)))?;
        }
        self.write(PAGE, &render::page(&tables, &figures))
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        self.check_ours(name)?;
        let path = self.path.join(name);
        files::write_atomically(&path, text.as_bytes()).map_err(|it| files::unwritable(&path, &it))
    }

    /// Fails if the folder has a file of this name that holds something of the user's.
    fn check_ours(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        // Beside our page, a table that is damaged past recognition is still ours.
        if !path.is_file() || (name.ends_with(".json") && self.path.join(PAGE).is_file()) {
            return Ok(());
        }
        let text = text::read(&path, MAX_PAGE_BYTES)?;
        if text.is_empty() || render::is_ours(name, &text) {
            return Ok(());
        }
        Err(files::unwritable(
            &path,
            &"hashloom did not write the file that is there; move it, or give another --out",
        ))
    }
}

fn file_names(plan: &Plan) -> [String; 4] {
    render::EXTENSIONS.map(|extension| format!("{}.{extension}", plan.name))
}

/// The outer error stops the run, since the file may be good. The inner one says how it is damaged.
fn read(path: &Path, plan: &Plan) -> Result<Result<Table, String>, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u64,
        conclusions: Option<IgnoredAny>,
    }
    let text = text::read(path, MAX_TABLE_BYTES)?;
    let head = serde_json::from_str(&text);
    if let Ok(Versioned { format_version, .. }) = head
        && format_version > Table::FORMAT_VERSION.into()
    {
        let cause = format!("its format, version {format_version}, needs a later hashloom");
        return Err(files::unreadable(path, &cause));
    }
    let fits = |table: &Table| {
        // Judging compares every two cells.
        (table.table == plan.name && table.results.len() <= MAX_CELLS)
            && table.results.iter().all(|it| it.row.len() == table.keys.len())
    };
    Ok(match serde_json::from_str(&text) {
        Ok(table) if fits(&table) => Ok(Table {
            conclusions: claims::conclusions(&table),
            is_earlier: head.is_ok_and(|it| it.conclusions.is_none()),
            ..table
        }),
        Ok(_) => Err(format!("it is not a table of {}", plan.name)),
        Err(error) => Err(format!("{:.200}", error.to_string())),
    })
}
