//! Running a traced description between three processes, on the MPC engine MPyC.

mod parties;
mod schedule;

pub(super) use self::parties::{Cost, check_installed, run};
pub(super) use self::schedule::Schedule;
