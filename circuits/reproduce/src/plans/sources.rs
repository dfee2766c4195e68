//! The documents that several files of plans cite.

pub(super) const SKYSCRAPER: &str = "Bouvier, Grassi, Khovratovich, Koschatko, Rechberger, Schmid and \
    Schofnegger, Skyscraper: Fast Hashing on Big Primes, ePrint 2025/058";

pub(super) const THESIS: &str = "Mitjans Llorach, Implementation of algebraic cryptographic primitives in \
    the Plonk framework, TU Wien, 2024";

pub(super) const TALK: &str =
    "Trevisani, Flexible Modes for Arithmetization-Oriented Compression Functions, ALPSY 2025";

pub(super) const HYDRA: &str = "Grassi, Øygarden, Schofnegger and Walch, From Farfalle to Megafono \
    via Ciminion: The PRF Hydra for MPC Applications, ePrint 2022/342";
