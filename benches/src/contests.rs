//! Which of our functions is set beside which peer.

use hashloom_native::groestl::{Groestl256, Groestl512};
use hashloom_native::internal::entries;
use hashloom_native::{Bn254, Word, with_instance};

use crate::Operation::{self, Compress, CompressBatch, Permute, PermuteBatch};
use crate::Workload;

/// One row of the comparison.
pub struct Contest {
    /// The name of our instance, or one of the three constants below.
    pub instance: &'static str,
    /// What is timed.
    pub operation: Operation,
    /// The other crate.
    pub peer: &'static str,
    /// How many times as fast we aim to be.
    pub target: Option<f64>,
}

/// Stands in for an instance in the row that times the field alone.
pub const SQUARING: &str = "one squaring in bn254";
/// Grøstl-256 on a long message.
pub const GROESTL_256: &str = "groestl-256 of 16 KiB";
/// Grøstl-512 on a long message.
pub const GROESTL_512: &str = "groestl-512 of 16 KiB";

const fn row(
    instance: &'static str,
    operation: Operation,
    peer: &'static str,
    target: Option<f64>,
) -> Contest {
    Contest { instance, operation, peer, target }
}

/// All the rows.
pub const CONTESTS: &[Contest] = &[
    row(SQUARING, Permute, "ark-ff", None),
    row("skyscraper2-bn254-t2", Compress, "provekit-skyscraper", Some(1.5)),
    row("skyscraper2-bn254-t2", CompressBatch, "provekit-skyscraper", Some(2.0)),
    row("skyscraper1-bn254-t2", Compress, "provekit-skyscraper", None),
    row("skyscraper1-bn254-t2", CompressBatch, "provekit-skyscraper", None),
    row("poseidon2-bn254-t3", Permute, "taceo-poseidon2", Some(1.6)),
    row("poseidon2-bn254-t3", PermuteBatch, "taceo-poseidon2", Some(2.0)),
    row("poseidon2-bls12-381-t3", Permute, "zkhash", None),
    row("poseidon-bn254-t3", Permute, "zkhash", Some(1.6)),
    row("poseidon-pallas-t3", Compress, "halo2_poseidon", Some(1.5)),
    row("poseidon-goldilocks-t12", Permute, "plonky2", Some(2.0)),
    row("poseidon-goldilocks-t12", Permute, "p3-goldilocks", Some(1.2)),
    row("poseidon2-goldilocks-t12", Permute, "p3-goldilocks", Some(1.5)),
    row("poseidon2-goldilocks-t12", PermuteBatch, "p3-goldilocks", Some(1.3)),
    row("poseidon2-koalabear-t16", Permute, "p3-koala-bear", None),
    row("poseidon2-koalabear-t16", PermuteBatch, "p3-koala-bear", Some(1.2)),
    row("monolith-goldilocks-t8", Permute, "p3-monolith", Some(2.0)),
    row("monolith-goldilocks-t12", Permute, "p3-monolith", Some(2.0)),
    row("rpo-goldilocks-t12", Permute, "p3-rescue", Some(1.1)),
    row("tip5-goldilocks-t16", Permute, "twenty-first", Some(1.1)),
    row(GROESTL_256, Compress, "groestl", Some(5.0)),
    row(GROESTL_512, Compress, "groestl", Some(6.0)),
    // For scale: conventional hashes of the same 64 bytes.
    row("skyscraper2-bn254-t2", Compress, "sha2", None),
    row("skyscraper2-bn254-t2", Compress, "sha3", None),
];

impl Contest {
    /// What the row is called.
    pub fn label(&self) -> String {
        match self.instance {
            SQUARING | GROESTL_256 | GROESTL_512 => self.instance.into(),
            instance => format!("{instance} {}", self.operation.name()),
        }
    }

    /// Our side.
    pub fn ours(&self) -> Workload {
        if self.instance == SQUARING {
            let step = |x: &mut Bn254| (0..64).for_each(|_| *x = x.square());
            return Workload::chain(64, Bn254::from(3u32), step);
        }
        match self.instance {
            GROESTL_256 => return Workload::long_message::<Groestl256>(),
            GROESTL_512 => return Workload::long_message::<Groestl512>(),
            _ => {}
        }
        let entry = entries().find(|entry| entry.name == self.instance);
        let instance = entry.expect("the rows name our instances").instance;
        with_instance!(instance, instance => self.operation.workload(instance))
            .expect("the rows name operations that the instances have")
    }
}
