//! Rescue-Prime and RPO.

use super::entry::instances;
use crate::primitives::{RescuePrime, Rpo};
use crate::{Convention, Error, Field, Goldilocks, Instance};

instances! {
    "Rescue-Prime, as in the designers' code", Authors, NoKnownAttack {
        RESCUE_PRIME_PALLAS_T3: Pallas = "rescue-prime-pallas-t3", rescue_prime(3, 14);
    }
    "RPO, with the hash of its specification (Miden now pads differently)", Authors, NoKnownAttack {
        RPO_GOLDILOCKS_T12: Goldilocks = "rpo-goldilocks-t12", rpo();
    }
}

fn rescue_prime<F: Field>(name: &str, width: usize, rounds: usize) -> Result<Instance<F>, Error> {
    Instance::new(name, RescuePrime::new(width, rounds)?)?.with_convention(Convention::RescuePrime)
}

fn rpo(name: &str) -> Result<Instance<Goldilocks>, Error> {
    Instance::new(name, Rpo::new(7)?)?.with_convention(Convention::Rpo)
}
