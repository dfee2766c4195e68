//! Compiling a contract with solc, and running it in revm.

use std::fs::File;
use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context as _, Result, bail, ensure};
use revm::context::TxEnv;
use revm::context::result::{ExecutionResult, Output};
use revm::database::InMemoryDB;
use revm::handler::{MainnetContext, MainnetEvm};
use revm::primitives::{Address, TxKind};
use revm::{Context, ExecuteCommitEvm, MainBuilder, MainContext};
use serde_json::{Value, json};

/// A compiled verifier.
#[derive(Debug)]
pub struct Bytecode {
    creation: Vec<u8>,
    /// The length of the code that is deployed, which Ethereum limits.
    pub deployed_bytes: usize,
}

impl Bytecode {
    /// Compiles `source` as solc does by default, without its optimiser.
    pub fn compile(source: &str) -> Result<Self> {
        Self::compile_with(source, false)
    }

    /// Compiles `source`, with solc's optimiser or without.
    pub fn compile_with(source: &str, optimize: bool) -> Result<Self> {
        let request = json!({
            "language": "Solidity",
            "sources": { "verifier": { "content": source } },
            "settings": {
                "optimizer": { "enabled": optimize },
                "outputSelection": { "*": { "*": ["evm.bytecode.object", "evm.deployedBytecode.object"] } },
            },
        });
        let answer = solc(&request)?;
        let code = |part: &str| -> Result<Vec<u8>> {
            let contract =
                answer["contracts"]["verifier"].as_object().and_then(|it| it.values().next());
            let object = contract.and_then(|it| it["evm"][part]["object"].as_str());
            Ok(hex::decode(object.with_context(|| {
                format!("solc failed: {:.2000}", answer["errors"].to_string())
            })?)?)
        };
        Ok(Self { creation: code("bytecode")?, deployed_bytes: code("deployedBytecode")?.len() })
    }
}

/// Node can exit before a pipe has taken all its output, so both ways go through files.
fn solc(request: &Value) -> Result<Value> {
    let (mut input, mut output): (File, File) = (tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(request.to_string().as_bytes())?;
    input.rewind()?;
    let status = Command::new("solcjs")
        .arg("--standard-json")
        .stdin(input)
        .stdout(output.try_clone()?)
        .status();
    ensure!(
        status.context("cannot run solcjs; `npm install solc` provides it")?.success(),
        "solcjs failed"
    );
    output.rewind()?;
    let text = std::io::read_to_string(output)?;
    // A line of advice can come first.
    Ok(serde_json::from_str(&text[text.find('{').context("solcjs gave no answer")?..])?)
}

/// A verifier on a chain of its own, which has the rules of Ethereum's main network.
pub struct Contract {
    evm: MainnetEvm<MainnetContext<InMemoryDB>>,
    address: Address,
    nonce: u64,
}

impl Contract {
    /// Deploys `code`. It fails if the code is too large.
    pub fn deploy(code: &Bytecode) -> Result<Self> {
        Self::deploy_within(code, hashloom_gadgets::evm::MAX_CODE_BYTES)
    }

    /// Deploys `code` on a chain that takes `limit` bytes of it.
    pub fn deploy_within(code: &Bytecode, limit: usize) -> Result<Self> {
        let context = Context::mainnet().with_db(InMemoryDB::default()).modify_cfg_chained(|cfg| {
            cfg.limit_contract_code_size = Some(limit);
            cfg.tx_gas_limit_cap = Some(u64::MAX);
        });
        let mut contract = Self { evm: context.build_mainnet(), address: Address::ZERO, nonce: 0 };
        match contract.transact(TxKind::Create, &code.creation)? {
            ExecutionResult::Success { output: Output::Create(_, Some(address)), .. } => {
                Ok(Self { address, ..contract })
            }
            result => bail!("{} bytes of code were not deployed: {result:?}", code.deployed_bytes),
        }
    }

    /// The gas of a whole transaction that calls it with `data`, unless the call fails.
    pub fn call(&mut self, data: &[u8]) -> Result<Option<u64>> {
        let result = self.transact(TxKind::Call(self.address), data)?;
        Ok(result.is_success().then(|| result.tx_gas_used()))
    }

    /// What a call with `data` returns, unless it fails.
    pub fn answer(&mut self, data: &[u8]) -> Result<Option<Vec<u8>>> {
        let result = self.transact(TxKind::Call(self.address), data)?;
        Ok(result.output().filter(|_| result.is_success()).map(|bytes| bytes.to_vec()))
    }

    fn transact(&mut self, kind: TxKind, data: &[u8]) -> Result<ExecutionResult> {
        let (data, nonce) = (data.to_vec().into(), self.nonce);
        self.nonce += 1;
        Ok(self.evm.transact_commit(TxEnv {
            kind,
            data,
            nonce,
            gas_limit: 1 << 30,
            ..TxEnv::default()
        })?)
    }
}
