//! Which instance and which call give each digest of another system.

use hashloom_native::Convention::{
    Circomlib, Dusk, DuskEncryption, DuskMerkle, Gnark, Halo2Base, Iden3, Miden, Miden0_20,
    MultiMimc7, Noir, Noir0_1, Plonky2, StarknetFixed, Sui,
};

use crate::conventions::Call::{
    self, Bytes, Compress, Domain, Hash, Invertible, Permute, Prefix, Published, Words,
};

/// One function of another system.
#[derive(Clone, Copy, Debug)]
pub struct Deployment {
    /// The system's name.
    pub system: &'static str,
    /// The code whose answers confirm this.
    pub version: &'static str,
    /// What the system calls the function.
    pub function: &'static str,
    /// If there are several widths, the one that stands for them in audits and certificates.
    pub instance: &'static str,
    /// Empty if there is only one.
    widths: &'static [usize],
    /// How to get its digest from the instance.
    pub call: Call,
}

struct Client {
    system: &'static str,
    version: &'static str,
    functions: &'static [(&'static str, &'static str, &'static [usize], Call)],
}

const WIDTHS: &[usize] = &[2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17];

#[rustfmt::skip]
static CLIENTS: &[Client] = &[
    Client { system: "circomlib", version: "circomlibjs 0.1.7", functions: &[
        ("Poseidon of n inputs, at width n + 1", "poseidon-bn254-t3", WIDTHS, Hash),
        ("PoseidonEx, whose initial state is word 0", "poseidon-bn254-t3", WIDTHS, Permute),
        ("MiMC7 hash, with --key", "mimc7-bn254-t1", &[], Permute),
        ("MiMC7 multiHash", "mimc7-bn254-t1", &[], Published),
        ("MiMCSponge multiHash", "mimc-feistel-bn254-t2", &[], Published),
    ] },
    Client { system: "Tornado Cash", version: "circomlibjs 0.1.7", functions: &[
        ("hashLeftRight", "mimc-feistel-bn254-t2", &[], Compress(2)),
    ] },
    Client { system: "Semaphore, Privacy Pools, Railgun", version: "circomlibjs 0.1.7", functions: &[
        ("A node of the Merkle tree", "poseidon-bn254-t3", &[], Compress(2)),
    ] },
    Client { system: "Solana", version: "light-poseidon 0.5", functions: &[
        ("sol_poseidon of n inputs, at width n + 1", "poseidon-bn254-t3", WIDTHS.split_at(12).0, Hash),
    ] },
    Client { system: "Sui", version: "@mysten/sui 1.45.2", functions: &[
        ("zkLogin's poseidonHash, of up to 32 inputs", "poseidon-bn254-t17", &[], Words(Sui)),
    ] },
    Client { system: "iden3", version: "@iden3/js-crypto 1.3.3", functions: &[
        ("spongeHashX with a frame of n, at width n + 1", "poseidon-bn254-t3", WIDTHS.split_at(1).1, Words(Iden3)),
        ("hashBytes", "poseidon-bn254-t17", &[], Bytes(Iden3)),
    ] },
    Client { system: "Noir, Aztec, Barretenberg", version: "@aztec/bb.js 4.1.2", functions: &[
        ("poseidon2Hash", "poseidon2-bn254-t4", &[], Hash),
    ] },
    Client { system: "Aztec", version: "@aztec/foundation 4.1.2", functions: &[
        ("poseidon2HashBytes", "poseidon2-bn254-t4", &[], Bytes(Noir)),
    ] },
    Client { system: "Noir", version: "noir-lang/poseidon 0.3.0", functions: &[
        ("Poseidon2::hash(input, length)", "poseidon2-bn254-t4", &[], Prefix(Noir)),
    ] },
    Client { system: "Noir", version: "noir-lang/poseidon 0.1.1", functions: &[
        ("Poseidon2::hash(input, length) of version 0.1", "poseidon2-bn254-t4", &[], Prefix(Noir0_1)),
    ] },
    Client { system: "Miden", version: "miden-crypto 0.28.1", functions: &[
        ("RPO hash_elements and merge, from 0.21", "rpo-goldilocks-t12", &[], Words(Miden)),
        ("RPO merge_in_domain, from 0.21", "rpo-goldilocks-t12", &[], Domain(Miden)),
        ("Poseidon2 hash_elements", "poseidon2-plonky3-goldilocks-t12", &[], Words(Miden)),
        ("Poseidon2 merge", "poseidon2-plonky3-goldilocks-t12", &[], Compress(2)),
        ("Poseidon2 merge_in_domain", "poseidon2-plonky3-goldilocks-t12", &[], Domain(Miden)),
    ] },
    Client { system: "Miden", version: "miden-crypto 0.11.0, 0.19.5 and 0.20.1", functions: &[
        ("RPO hash_elements and merge, from 0.11 to 0.20", "rpo-goldilocks-t12", &[], Words(Miden0_20)),
    ] },
    Client { system: "Miden", version: "miden-crypto 0.11.0 and 0.20.1", functions: &[
        ("RPO merge_in_domain, from 0.11 to 0.20", "rpo-goldilocks-t12", &[], Domain(Miden0_20)),
    ] },
    Client { system: "Plonky3", version: "Plonky3 0.8.0", functions: &[
        ("default_goldilocks_poseidon2", "poseidon2-plonky3-goldilocks-t12", &[8, 12, 16], Permute),
        ("PaddingFreeSponge on it, with a capacity and a digest of 4", "poseidon2-plonky3-goldilocks-t12", &[8, 12, 16], Published),
        ("TruncatedPermutation on it, of 2 nodes of 4", "poseidon2-plonky3-goldilocks-t12", &[12, 16], Compress(2)),
        ("The same at width 8, which can be run backwards", "poseidon2-plonky3-goldilocks-t8", &[], Invertible),
        ("Poseidon2 on each 31-bit field", "poseidon2-koalabear-t24", &[16, 24], Permute),
        ("PaddingFreeSponge on it", "poseidon2-koalabear-t24", &[16, 24], Published),
        ("TruncatedPermutation at width 24", "poseidon2-koalabear-t24", &[], Compress(2)),
        ("The same at width 16", "poseidon2-koalabear-t16", &[], Invertible),
        ("PaddingFreeSponge on Poseidon2Bn254 with zkhash's constants", "poseidon2-bn254-t3", &[], Words(Plonky2)),
        ("TruncatedPermutation on that", "poseidon2-bn254-t3", &[], Compress(2)),
    ] },
    Client { system: "halo2-base, Axiom", version: "halo2-base 0.5.5", functions: &[
        ("hash_fix_len_array, with T = 3, R_F = 8 and R_P = 57", "poseidon-bn254-t3", &[], Words(Halo2Base)),
        ("hash_var_len_array, with the same", "poseidon-bn254-t3", &[], Prefix(Halo2Base)),
    ] },
    Client { system: "Dusk", version: "dusk-poseidon 0.41.0", functions: &[
        ("Hash in Domain::Other", "poseidon-dusk-bls12-381-t5", &[], Words(Dusk)),
        ("Hash in Domain::Merkle2 and Merkle4", "poseidon-dusk-bls12-381-t5", &[], Words(DuskMerkle)),
        ("Hash in Domain::Encryption", "poseidon-dusk-bls12-381-t5", &[], Words(DuskEncryption)),
    ] },
    Client { system: "gnark", version: "gnark-crypto 0.22.0", functions: &[
        ("MiMC", "mimc-gnark-bn254-t1", &[], Words(MultiMimc7)),
        ("Poseidon2 NewMerkleDamgardHasher", "poseidon2-gnark-bn254-t2", &[], Words(Gnark)),
        ("Poseidon2 Compress", "poseidon2-gnark-bn254-t2", &[], Compress(2)),
    ] },
    Client { system: "Linea, gnark", version: "gnark-crypto 0.22.0", functions: &[
        ("MiMC on BLS12-377", "mimc-gnark-bls12-377-t1", &[], Published),
    ] },
    Client { system: "Starknet", version: "@scure/starknet 2.4.0", functions: &[
        ("poseidon_hash_many", "poseidon-stark252-t3", &[], Hash),
        ("poseidon_hash_single and poseidon_hash", "poseidon-stark252-t3", &[], Words(StarknetFixed)),
        ("poseidon_hash, as a node of a tree", "poseidon-stark252-t3", &[], Compress(2)),
    ] },
    Client { system: "Stellar, circom on BLS12-381", version: "poseidon-bls12381 1.0.2", functions: &[
        ("Poseidon of 2 or 4 inputs", "poseidon-stellar-bls12-381-t3", &[3, 5], Hash),
        ("Poseidon of 1, 3 or 5 inputs", "poseidon-bls12-381-t2", &[2, 4, 6], Words(Circomlib)),
    ] },
    Client { system: "Mina", version: "o1js 2.15.0", functions: &[
        ("Poseidon.hash", "poseidon-mina-pallas-t3", &[], Published),
        ("A node of MerkleTree, whose height is the depth plus 1", "poseidon-mina-pallas-t3", &[], Compress(2)),
    ] },
    Client { system: "Midnight", version: "compact-runtime 0.16.0", functions: &[
        ("transientHash of fields", "poseidon-midnight-bls12-381-t3", &[], Hash),
    ] },
    Client { system: "Filecoin", version: "neptune 13.0.0", functions: &[
        ("The Merkle hash of n nodes, at width n + 1", "poseidon-filecoin-bls12-381-t3", &[3, 5, 9, 12], Hash),
    ] },
    Client { system: "TACEO", version: "taceo-poseidon2 0.3.1", functions: &[
        ("permutation", "poseidon2-bn254-t8", &[8, 12, 16], Permute),
    ] },
    Client { system: "Zcash, Orchard, halo2_gadgets", version: "halo2_poseidon 0.2.0", functions: &[
        ("Hash with P128Pow5T3 and ConstantLength", "poseidon-pallas-t3", &[], Hash),
    ] },
    Client { system: "Plonky2", version: "plonky2 1.1.0", functions: &[
        ("hash_no_pad", "poseidon-goldilocks-t12", &[], Published),
        ("two_to_one", "poseidon-goldilocks-t12", &[], Compress(2)),
    ] },
    Client { system: "ProveKit", version: "skyscraper-sage at ff8871b", functions: &[
        ("compress", "skyscraper2-bn254-t2", &[], Compress(2)),
    ] },
    Client { system: "Triton VM", version: "twenty-first 3.1.1", functions: &[
        ("Tip5 hash_varlen", "tip5-goldilocks-t16", &[], Hash),
        ("Tip5 hash_pair", "tip5-goldilocks-t16", &[], Compress(2)),
    ] },
];

/// Every function of every system that hashloom knows.
pub fn all() -> impl Iterator<Item = Deployment> {
    CLIENTS.iter().flat_map(|&Client { system, version, functions }| {
        functions.iter().map(move |&(function, instance, widths, call)| Deployment {
            system,
            version,
            function,
            instance,
            widths,
            call,
        })
    })
}

/// Those that the instance of this name serves.
pub fn of(name: &str) -> impl Iterator<Item = Deployment> {
    all().filter(move |it| it.instances().iter().any(|instance| instance == name))
}

impl Deployment {
    /// The names of its instances, the narrowest first. KoalaBear stands for each field of 31 bits.
    pub fn instances(&self) -> Vec<String> {
        let stem = self.instance.trim_end_matches(|it: char| it.is_ascii_digit());
        let names = match self.widths {
            [] => vec![self.instance.into()],
            widths => Vec::from_iter(widths.iter().map(|width| format!("{stem}{width}"))),
        };
        if !stem.contains("koalabear") {
            return names;
        }
        let on = |field| names.iter().map(move |name| name.replace("koalabear", field));
        ["koalabear", "babybear", "mersenne31"].into_iter().flat_map(on).collect()
    }

    /// The same, in a few words.
    pub fn instances_in_short(&self) -> String {
        let first = self.instances().remove(0);
        match self.widths {
            [] => first,
            [.., last] if self.widths.len() > 4 => format!("{first} to -t{last}"),
            [_, others @ ..] => others.iter().fold(first, |all, width| format!("{all}, -t{width}")),
        }
    }
}
