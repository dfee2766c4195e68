//! The designers' tests that no subspace avoids the S-box of the partial rounds for ever.

use crate::algebra::Polynomial;
use crate::{Field, MAX_WIDTH, Matrix};

/// Whether a matrix passes the tests of Poseidon's designers, for partial rounds whose S-box is on
/// word 0. Whether it is MDS is [another test](Matrix::check_mds).
///
/// ```
/// use hashloom_native::{Bn254, Matrix, constants::resists_subspace_trails};
///
/// // (0, 1, −1) is a fixed point, and never reaches the S-box.
/// assert!(!resists_subspace_trails(&Matrix::<Bn254>::circulant(&[2, 1, 1])?));
/// # Ok::<(), hashloom_native::Error>(())
/// ```
pub fn resists_subspace_trails<F: Field>(matrix: &Matrix<F>) -> bool {
    let powers = matrix.powers().take(4 * matrix.size());
    powers.chain([matrix.transpose()]).all(|matrix| matrix.first_word_spans())
}

/// Whether the all-ones matrix plus `diagonal` passes the test of Poseidon2's designers: M, M², …,
/// M²ᵗ all have irreducible characteristic polynomials. The length must be 2 to [`MAX_WIDTH`].
///
/// ```
/// use hashloom_native::{Bn254, constants::is_secure_diagonal};
///
/// assert!(!is_secure_diagonal(&[1u32, 1, 2, 3].map(Bn254::from)));
/// ```
pub fn is_secure_diagonal<F: Field>(diagonal: &[F]) -> bool {
    // Once that holds for M, the states form a field in which M is a multiplication. Then it holds
    // for Mᵏ exactly if the orbit of any non-zero state under Mᵏ spans the space.
    (2..=MAX_WIDTH).contains(&diagonal.len())
        && characteristic_polynomial(diagonal).is_irreducible()
        && Matrix::ones_plus(diagonal).is_ok_and(|matrix| {
            matrix.powers().take(2 * diagonal.len()).all(|power| power.first_word_spans())
        })
}

/// For the all-ones matrix plus diag(d), it is f − f′ with f = Π (X − dᵢ).
fn characteristic_polynomial<F: Field>(diagonal: &[F]) -> Polynomial<F> {
    let product = Polynomial::with_roots(diagonal);
    product.minus(&product.derivative())
}
