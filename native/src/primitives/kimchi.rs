//! Mina's variant of Poseidon, which has only full rounds.

use alloc::vec::Vec;

use super::add_constants;
use crate::constants::kimchi_constant;
use crate::hash::{Parameter, Parameters};
use crate::{Error, Field, Matrix, Pallas, Permutation, Word};

const WIDTH: usize = 3;
const ROUNDS: usize = 55;
const ALPHA: u64 = 7;

#[derive(Clone, Debug)]
pub(crate) struct Kimchi {
    constants: Vec<Pallas>,
    mds: Matrix<Pallas>,
}

impl Kimchi {
    pub(crate) fn new() -> Result<Self, Error> {
        let difference = |i, j| kimchi_constant::<Pallas>("MDSx", i) - kimchi_constant("MDSy", j);
        Ok(Self {
            constants: (0..WIDTH * ROUNDS)
                .map(|it| kimchi_constant("RoundConstants", it))
                .collect(),
            mds: Matrix::from_fn(WIDTH, |i, j| difference(i, j).invert_or_zero())?,
        })
    }
}

impl Permutation for Kimchi {
    type Field = Pallas;

    fn width(&self) -> usize {
        WIDTH
    }

    fn rounds<W: Word<Pallas>>(&self, x: &mut [W]) {
        for constants in self.constants.chunks_exact(WIDTH) {
            x.iter_mut().for_each(|word| *word = word.pow(ALPHA));
            self.mds.apply(x);
            add_constants(x, constants);
        }
    }

    fn parameters(&self) -> Parameters<Pallas> {
        let definition = "Each round raises every word to the power alpha, multiplies by the \
                 matrix, and then adds its constants.";
        alloc::vec![
            ("definition", Parameter::Text(definition)),
            ("alpha", Parameter::Number(ALPHA)),
            ("round_constants", Parameter::rows(&self.constants, WIDTH)),
            ("matrix", Parameter::matrix(&self.mds)),
        ]
    }
}
