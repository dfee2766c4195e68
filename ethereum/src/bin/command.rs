//! The `hashloom` command.

fn main() -> std::process::ExitCode {
    hashloom_circuits::run(std::env::args_os().skip(1))
}
