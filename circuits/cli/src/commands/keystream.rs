//! `hashloom keystream`.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::slice::from_ref;

use hashloom_catalogue::catalogue;
use hashloom_circuits::Error;

use super::{elements, output};

/// That is up to a gigabyte of text.
const MAX_LENGTH: u64 = 1 << 24;
const WORDS_PER_WRITE: usize = 1024;

#[derive(Debug, clap::Args)]
pub(super) struct Keystream {
    /// The name of an instance of Hydra
    instance: String,
    /// The key. Other users of this machine can see arguments, so give a real key as @PATH
    #[arg(long, value_name = "K,K,K,K")]
    key: String,
    /// The nonce. Never use one twice with the same key
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    nonce: String,
    /// The initial value
    #[arg(long, value_name = "A,B,C")]
    iv: String,
    /// How many words to print, at most 16777216
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    length: u64,
}

impl Keystream {
    pub(super) fn run(self) -> Result<(), Error> {
        let hydra = catalogue::find(&self.instance)?.cipher()?;
        if self.length > MAX_LENGTH {
            let (limit, found) = (MAX_LENGTH, self.length);
            return Err(hashloom_native::Error::TooMuchData { limit, found }.into());
        }
        let mut words = Vec::new();
        for (option, argument, count) in
            [("--nonce", &self.nonce, 1), ("--iv", &self.iv, 3), ("--key", &self.key, 4)]
        {
            let found = elements::read(hydra.field(), from_ref(argument))?;
            if found.len() != count {
                let (plural, found) = (if count == 1 { "" } else { "s" }, found.len());
                return Err(Error::BadInput(format!(
                    "{option} takes {count} element{plural}, not {found}"
                )));
            }
            words.extend(found);
        }
        // The words are computed as they are written, and no further than the reader wants them.
        hydra.keystream(&words, self.length, &mut |words| {
            let (field, words) = (hydra.field(), RefCell::new(words));
            output::print(fmt::from_fn(|out| {
                let (mut words, mut lines) = (words.borrow_mut(), String::new());
                // Standard output would make a system call for each line.
                loop {
                    lines.clear();
                    for word in (&mut *words).take(WORDS_PER_WRITE) {
                        writeln!(lines, "{}", field.show(word))?;
                    }
                    if lines.is_empty() {
                        return Ok(());
                    }
                    out.write_str(&lines)?;
                }
            }))
        })
    }
}
