//! A verifying key as bytes, and the verifier that has nothing else.

use std::sync::Arc;

use hashloom_gadgets::internal::Tree;
use hashloom_gadgets::soundness::ReadError;
use serde::{Deserialize, Serialize};

use super::gates::{Gates, unsupported};
use super::prover::MAX_K;
use super::replay;
use super::shim::plonk::VerifyingKey;
use super::shim::{self, Curve, CurveAffine, GroupEncoding, Parameters, Scalar};
use crate::Error;
use crate::io::checksummed::{decode, encode};
use crate::prover::{self, Claimed, Origin, check_size, malformed_key};

/// The prover's domain is at most 8 times larger than its rows.
const MAX_DEGREE: usize = 9;

/// What Halo2's verifying key consists of.
pub(crate) struct Outline<F: Scalar> {
    pub(crate) k: u32,
    pub(crate) gates: Arc<Gates>,
    /// Those to the fixed columns, and then those to the permutation.
    pub(crate) commitments: Vec<Curve<F>>,
}

#[derive(Serialize, Deserialize)]
struct Stored<G> {
    k: u8,
    gates: G,
    commitments: Vec<u8>,
    /// What the commitment scheme needs beside these.
    scheme: Vec<u8>,
}

impl<F: Scalar> Outline<F> {
    pub(super) fn of(key: &VerifyingKey<Curve<F>>) -> Result<Self, ReadError> {
        let text = format!("{:?}", key.pinned());
        let tree = Tree::parse(&text)?;
        let points = tree.field("fixed_commitments")?.children.iter();
        let points = points.chain(&tree.field("permutation")?.field("commitments")?.children);
        Ok(Self {
            k: tree.field("domain")?.field("k")?.number()?,
            gates: Arc::new(Gates::parse(tree.field("cs")?)?),
            commitments: points.map(point).collect::<Option<_>>().ok_or_else(unsupported)?,
        })
    }

    pub(super) fn to_bytes(&self, scheme: Vec<u8>) -> Vec<u8> {
        let commitments = write_points(&self.commitments);
        encode(&Stored { k: self.k as u8, gates: &*self.gates, commitments, scheme })
    }

    /// It fails unless Halo2 can take the outline without a panic.
    pub(super) fn new(
        k: u32,
        gates: Gates,
        commitments: &[u8],
        outputs: usize,
    ) -> Result<Self, Error> {
        let is_valid = (1..=MAX_K).contains(&k)
            && gates.is_well_formed(k)
            && gates.scalars.iter().all(|it| replay::scalar::<F>(it).is_some());
        is_valid.then_some(()).ok_or_else(malformed_key)?;
        shim::check_environment()?;
        let system = replay::system::<F>(&gates);
        let rows = system.minimum_rows().max(outputs + system.blinding_factors() + 1);
        let fits = system.degree() <= MAX_DEGREE && rows <= 1 << k;
        let commitments = read_points(commitments, gates.commitments()).filter(|_| fits);
        let commitments = commitments.ok_or_else(malformed_key)?;
        check_size(k, MAX_K, shim::verifier_bytes_per_row(&gates))?;
        Ok(Self { k, gates: Arc::new(gates), commitments })
    }
}

/// Reads `Infinity`, or two coordinates in hex.
fn point<C: CurveAffine>(tree: &Tree) -> Option<C> {
    let coordinate = |tree: &Tree| {
        let mut digits = tree.word.strip_prefix("0x")?.chars().map(|digit| digit.to_digit(16));
        let [zero, radix] = [0, 16].map(C::Base::from);
        digits.try_fold(zero, |high, low| Some(high * radix + C::Base::from(low?.into())))
    };
    match &tree.children[..] {
        [x, y] => C::from_xy(coordinate(x)?, coordinate(y)?).into(),
        _ => (tree.word == "Infinity").then(C::identity),
    }
}

pub(crate) fn write_points<C: GroupEncoding>(points: &[C]) -> Vec<u8> {
    points.iter().flat_map(|point| point.to_bytes().as_ref().to_vec()).collect()
}

/// Exactly `count` compressed points.
pub(crate) fn read_points<C: GroupEncoding>(bytes: &[u8], count: usize) -> Option<Vec<C>> {
    let mut encoded = C::Repr::default();
    let size = encoded.as_ref().len();
    let point = |bytes| {
        encoded.as_mut().copy_from_slice(bytes);
        C::from_bytes(&encoded).into()
    };
    (bytes.len() == count * size).then(|| bytes.chunks(size).map(point).collect())?
}

pub(super) struct Verifier<F: Scalar> {
    parameters: Parameters<F>,
    pub(super) key: VerifyingKey<Curve<F>>,
    outputs: usize,
}

impl<F: Scalar> Verifier<F> {
    pub(super) fn read(bytes: &[u8], outputs: usize) -> Result<Self, Error> {
        let Stored { k, gates, commitments, scheme } = decode(bytes)?;
        let outline = Outline::new(k.into(), gates, &commitments, outputs)?;
        let (parameters, key) = Parameters::for_verifier(&outline, &scheme, outputs)?;
        Ok(Self { parameters, key, outputs })
    }
}

impl<F: Scalar> prover::Verifier<F::Native> for Verifier<F> {
    fn verify(&self, public: &[F::Native], proof: &[u8]) -> bool {
        self.verify_all(&[(public, proof)])
    }

    fn verify_all(&self, proofs: &[Claimed<'_, F::Native>]) -> bool {
        verify_all(&self.parameters, &self.key, proofs)
    }

    fn origin(&self) -> Origin {
        self.parameters.origin()
    }

    fn solidity_verifier(&self) -> Result<String, Error> {
        self.parameters.solidity_verifier(&self.key, self.outputs)
    }
}

pub(super) fn verify_all<F: Scalar>(
    parameters: &Parameters<F>,
    key: &VerifyingKey<Curve<F>>,
    proofs: &[Claimed<'_, F::Native>],
) -> bool {
    let lift = |public: &[F::Native]| public.iter().copied().map(F::from_native).collect();
    parameters
        .verify(key, &Vec::from_iter(proofs.iter().map(|&(public, proof)| (lift(public), proof))))
}
