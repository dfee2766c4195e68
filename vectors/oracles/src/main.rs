//! Runs other libraries on seeded inputs, and writes their answers to `vectors/data`.

mod dusk;
mod filecoin;
mod halo2_base;
mod miden;
mod miden_0_20;
mod midnight;
mod plonky3;
mod record;
mod taceo;

fn main() {
    dusk::record();
    filecoin::record();
    halo2_base::record();
    miden::record();
    miden_0_20::record();
    midnight::record();
    plonky3::record();
    taceo::record();
}
