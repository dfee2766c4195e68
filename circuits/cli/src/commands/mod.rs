//! The command line. Results go to stdout; progress, warnings and errors go to stderr.

mod audit;
mod bench;
mod bench_shape;
mod certify;
mod circom;
mod compute;
mod elements;
mod evm;
mod expectation;
mod export;
mod groestl;
mod hash;
mod identify;
mod keystream;
mod leaves;
mod list;
mod merkle;
mod message;
mod names;
mod output;
mod prove;
mod public;
mod reproduce;
mod request;
mod rounds;
mod selection;
mod snarkjs;
mod srs;
mod tree;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use hashloom_circuits::Error;

/// Compute, prove, benchmark, audit and certify circuit-friendly hashes.
///
/// Elements are read as decimal or 0x-hex, or from a file with @PATH, and printed as 0x-hex, one a
/// line. The exit code is 0 for success, 1 if a proof, an audit or a certificate failed, and 2
/// for bad input.
#[derive(Debug, Parser)]
#[command(name = "hashloom", version)]
enum Command {
    /// List the instances, with their backends and security status
    List(list::List),
    /// Apply an instance's permutation
    Permute(compute::Permute),
    /// Compress the nodes of a Merkle tree to their parent
    Compress(compute::Compress),
    /// Hash elements, or the bytes of a file
    Hash(hash::Hash),
    /// Find the instances and conventions that give a digest
    Identify(identify::Identify),
    /// Print an instance's parameters, constants and known answers, to port it
    Export(export::Export),
    /// Build a Merkle tree, and print its root
    Merkle(merkle::Merkle),
    /// Keep a tree that changes in a file
    #[command(subcommand)]
    Tree(tree::Tree),
    /// Write a proof to a file, and print its public values
    #[command(subcommand)]
    Prove(prove::Prove),
    /// Check that a proof holds for your key or your statement, and for your public values
    Verify(verify::Verify),
    /// Check a proof from `prove --evm`, and write its Solidity verifier and its calldata
    Evm(evm::Evm),
    /// Print the keystream of Hydra
    Keystream(keystream::Keystream),
    /// Prove and verify chains of calls, and report what they cost
    Bench(bench::Bench),
    /// Check that the gadgets reject forged witnesses
    Audit(audit::Audit),
    /// Prove that the gadgets, or a circuit from circom, allow only one output for each input
    Certify(certify::Certify),
    /// Measure the tables of the source documents, and write a report
    Reproduce(reproduce::Reproduce),
    /// Derive a design's round numbers from the bound of each attack
    Rounds(rounds::RoundNumbers),
}

/// Runs the `hashloom` command with these arguments, which do not include the program's name.
///
/// It prints what the command prints, and returns its exit code.
///
/// ```
/// let code = hashloom_cli::run(["hash", "poseidon-bn254-t3", "1", "2"]);
/// assert_eq!(code, std::process::ExitCode::SUCCESS);
/// ```
pub fn run(arguments: impl IntoIterator<Item: Into<OsString>>) -> ExitCode {
    let arguments = ["hashloom".into()].into_iter().chain(arguments.into_iter().map(Into::into));
    let command = match Command::try_parse_from::<_, OsString>(arguments) {
        Ok(command) => command,
        // This is also how help and the version are printed.
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let outcome: Result<(), Error> = match command {
        Command::List(command) => command.run(),
        Command::Permute(command) => command.run(),
        Command::Compress(command) => command.run(),
        Command::Hash(command) => command.run(),
        Command::Identify(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Merkle(command) => command.run(),
        Command::Tree(command) => command.run(),
        Command::Prove(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Evm(command) => command.run(),
        Command::Keystream(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Certify(command) => command.run(),
        Command::Reproduce(command) => command.run(),
        Command::Rounds(command) => command.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error}"));
            ExitCode::from(if matches!(error, Error::Failed(_)) { 1 } else { 2 })
        }
    }
}
