//! The `hashloom` command.

fn main() -> std::process::ExitCode {
    hashloom_circuits::cli::main()
}
