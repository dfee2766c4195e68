//! The tutorial's statement, for a browser. `docs/browser.md` says how to build and serve it.

use hashloom_circuits::{Backend, Keys, Proof, Settings, VerifyingKey};
use hashloom_native::builder::{Builder, Circuit};
use hashloom_native::instances::POSEIDON2_PALLAS_T3 as HASH;
use hashloom_native::{Field, MerkleTree, Opening, Pallas, Sponge, TreeShape};
use wasm_bindgen::prelude::*;

struct Membership {
    shape: TreeShape,
    secret: Option<Pallas>,
    opening: Option<Opening<Pallas>>,
}

impl Circuit for Membership {
    type Field = Pallas;

    fn define<B: Builder<Field = Pallas>>(&self, b: &mut B) -> Result<(), B::Error> {
        let secret = b.private(self.secret)?;
        let mut hash = b.gadget(&HASH);
        let path = hash.private_path(self.shape, self.opening.as_ref())?;
        let leaf = hash.sponge_hash(b"member", &[secret])?;
        let root = hash.merkle_root(&leaf, &path)?;
        b.expose_as("root", &root)
    }
}

/// A member of a new group of three. Its secret never leaves the module.
#[wasm_bindgen]
pub struct Member {
    circuit: Membership,
    root: Pallas,
    keys: Keys<Pallas>,
}

#[wasm_bindgen]
impl Member {
    /// Draws the secrets, and makes the keys.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        let (shape, secret) = (TreeShape::new(2, 8)?, Pallas::random_secret()?);
        let mut leaves = Vec::new();
        for secret in [Pallas::random_secret()?, secret, Pallas::random_secret()?] {
            leaves.push(Sponge::hash(&HASH, b"member", &[secret])?[0]);
        }
        let tree = MerkleTree::with_shape(&HASH, shape, leaves)?;
        let circuit = Membership { shape, secret: Some(secret), opening: Some(tree.open(1)?) };
        let keys = Backend::Halo2.open(&Settings::default())?.setup(&circuit)?;
        Ok(Self { circuit, root: tree.root()[0], keys })
    }

    /// The group's root.
    pub fn root(&self) -> String {
        self.root.to_string()
    }

    /// The content of a proof file.
    pub fn prove(&self) -> Result<Vec<u8>, JsError> {
        Ok(self.keys.prove(&self.circuit)?.to_bytes())
    }

    /// The content of the verifying key's file.
    pub fn key(&self) -> Result<Vec<u8>, JsError> {
        Ok(self.keys.verifying_key()?.to_bytes())
    }
}

/// Throws unless the proof shows membership in the group with this root.
#[wasm_bindgen]
pub fn verify(key: &[u8], root: &str, proof: &[u8]) -> Result<(), JsError> {
    let key = VerifyingKey::<Pallas>::from_bytes(key)?;
    Ok(key.verify(&[root.parse()?], &Proof::from_bytes(proof)?)?)
}
