//! The claims of the Grøstl specification. It gives its table without a conclusion.

use super::trial::{Claim, at_most, claim, less};

const TIME: &str = "with AES-NI (cycles/byte)";

const TABLE_1: &[Claim] = &[
    claim(
        "section 8.1.1",
        "With the AES instructions, a byte takes no more than 12.45 cycles for the short digests, and \
         17.85 for the long ones",
        &[at_most(TIME, "*224|*256", 12.45), at_most(TIME, "*384|*512", 17.85)],
    )
    .noting("Those are the figures of one processor of 2010, and the document promises them on no other."),
    claim(
        "the table in section 8.1.1",
        "The long digests cost more for each byte",
        &[less(TIME, "*224|*256", "*")],
    )
    .noting("That is in registers of 128 bits. In wider ones the long digests can be the faster."),
];

pub(super) fn of(table: &str) -> &'static [Claim] {
    if table == "groestl-1" { TABLE_1 } else { &[] }
}
