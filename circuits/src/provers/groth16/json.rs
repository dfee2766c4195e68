//! The JSON of snarkjs. A point is three decimal coordinates, of which the last is 1, or 0 at infinity.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{AdditiveGroup, Field, PrimeField};
use ark_groth16::{Proof, VerifyingKey};
use ark_serialize::Valid;
use hashloom_native::Field as _;
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::matrices::Reduction;
use super::verifier::Verifier;
use super::{Curve, Native};
use crate::Error;
use crate::proof::from_json;
use crate::snarkjs::CURVES;

/// The decimal digits of the largest coordinate.
const MAX_DIGITS: usize = 115;

/// Our own field, which snarkjs ignores.
const MARK: &str = "insecure_setup";

pub(super) fn write_key<E: Curve>(verifier: &Verifier<E>) -> String {
    let key = verifier.key();
    let product = decimals(E::pairing(key.alpha_g1, key.beta_g2).0);
    let pairs = Vec::from_iter(product.chunks(2));
    let mut file = json!({
        "protocol": "groth16",
        "curve": curve::<E>(),
        "nPublic": key.gamma_abc_g1.len() - 1,
        "vk_alpha_1": write_point(&key.alpha_g1),
        "vk_beta_2": write_point(&key.beta_g2),
        "vk_gamma_2": write_point(&key.gamma_g2),
        "vk_delta_2": write_point(&key.delta_g2),
        "vk_alphabeta_12": Vec::from_iter(pairs.chunks(3)),
        "IC": Vec::from_iter(key.gamma_abc_g1.iter().map(write_point)),
    });
    if verifier.reduction == Reduction::Arkworks {
        file[MARK] = true.into();
    }
    text(&file)
}

/// Like snarkjs, it ignores `vk_alphabeta_12`.
pub(super) fn read_key<E: Curve>(json: &[u8]) -> Result<Verifier<E>, Error> {
    let file = read::<E>(json, "verifying key")?;
    let points = file["IC"].as_array().filter(|it| file["nPublic"] == it.len() as i64 - 1);
    let points = points.ok_or_else(|| {
        Error::BadInput("nPublic must be an integer, and IC a list of one more point".into())
    })?;
    let key = VerifyingKey {
        alpha_g1: field(&file, "vk_alpha_1")?,
        beta_g2: field(&file, "vk_beta_2")?,
        gamma_g2: field(&file, "vk_gamma_2")?,
        delta_g2: field(&file, "vk_delta_2")?,
        gamma_abc_g1: points.iter().map(|it| read_point(it, "IC")).collect::<Result<_, _>>()?,
    };
    Verifier::new(&key, file.get(MARK).map_or(Reduction::Snarkjs, |_| Reduction::Arkworks))
}

pub(super) fn write_proof<E: Curve>(proof: &Proof<E>) -> String {
    text(&json!({
        "pi_a": write_point(&proof.a),
        "pi_b": write_point(&proof.b),
        "pi_c": write_point(&proof.c),
        "protocol": "groth16",
        "curve": curve::<E>(),
    }))
}

pub(super) fn read_proof<E: Curve>(json: &[u8]) -> Result<Proof<E>, Error> {
    let file = read::<E>(json, "proof file")?;
    Ok(Proof { a: field(&file, "pi_a")?, b: field(&file, "pi_b")?, c: field(&file, "pi_c")? })
}

fn curve<E: Curve>() -> &'static str {
    CURVES.iter().find(|known| known.1 == Native::<E>::NAME).expect("snarkjs has both curves").0
}

fn text(file: &Value) -> String {
    format!("{file:#}\n")
}

/// rapidsnark's proofs do not name their curve.
fn read<E: Curve>(json: &[u8], noun: &str) -> Result<Value, Error> {
    let file: Value = from_json(json, noun)?;
    let is_ours =
        file["protocol"] == "groth16" && file.get("curve").is_none_or(|it| it == curve::<E>());
    let other = || Error::BadInput(format!("this is no {noun} of groth16 on {}", curve::<E>()));
    is_ours.then_some(file).ok_or_else(other)
}

fn decimals(element: impl Field) -> Vec<String> {
    element.to_base_prime_field_elements().map(|it| it.into_bigint().to_string()).collect()
}

fn write_point<C: SWCurveConfig>(point: &Affine<C>) -> Value {
    let (zero, one) = (C::BaseField::ZERO, C::BaseField::ONE);
    let coordinates = point.xy().map_or([zero, one, zero], |(x, y)| [x, y, one]).map(decimals);
    coordinates.into_iter().map(|it| if it.len() == 1 { json!(it[0]) } else { json!(it) }).collect()
}

fn field<C: SWCurveConfig>(file: &Value, name: &str) -> Result<Affine<C>, Error> {
    read_point(&file[name], name)
}

fn read_point<C: SWCurveConfig>(value: &Value, name: &str) -> Result<Affine<C>, Error> {
    let coordinates =
        value.as_array().and_then(|it| it.iter().map(coordinate).collect::<Option<Vec<_>>>());
    let point = match coordinates.as_deref() {
        Some(&[x, y, z]) if z == C::BaseField::ONE => Some(Affine::new_unchecked(x, y)),
        Some(&[_, _, z]) if z == C::BaseField::ZERO => Some(Affine::zero()),
        _ => None,
    };
    let point = point.filter(|point| point.check().is_ok());
    point.ok_or_else(|| Error::BadInput(format!("{name} is no point of its group")))
}

/// A number of p or more is refused.
fn coordinate<A: Field>(value: &Value) -> Option<A> {
    let part = |value: &Value| {
        let integer: BigUint = value.as_str().filter(|it| it.len() <= MAX_DIGITS)?.parse().ok()?;
        A::BasePrimeField::from_bigint(integer.try_into().ok()?)
    };
    let parts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    A::from_base_prime_field_elems(parts.iter().map(part).collect::<Option<Vec<_>>>()?)
}
