//! The claims of the Grøstl specification. It gives its table without a conclusion.

use super::trial::{Claim, claim, less};

const TIME: &str = "with AES-NI (cycles/byte)";

const TABLE_1: &[Claim] = &[claim(
    "the table in section 8.1.1",
    "The long digests cost more for each byte",
    &[less(TIME, "*224|*256", "*")],
)
.noting("That is in registers of 128 bits. In wider ones the long digests can be the faster.")];

pub(super) fn of(table: &str) -> &'static [Claim] {
    if table == "groestl-1" { TABLE_1 } else { &[] }
}
