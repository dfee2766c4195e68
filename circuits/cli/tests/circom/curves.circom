pragma circom 2.1.0;

// Templates on the Baby Jubjub curve.

include "babyjub.circom";
include "pointbits.circom";

// Doubles and adds with the complete formulas.
template Multiple(n) {
    signal input k, x, y;
    signal output out[2];
    signal bits[n] <== Num2Bits(n)(k);
    signal sums[n + 1][2], powers[n + 1][2];
    sums[0] <== [0, 1];
    powers[0] <== [x, y];
    for (var i = 0; i < n; i++) {
        (sums[i + 1][0], sums[i + 1][1]) <== BabyAdd()(
            sums[i][0], sums[i][1], bits[i] * powers[i][0], 1 + bits[i] * (powers[i][1] - 1));
        (powers[i + 1][0], powers[i + 1][1]) <== BabyDbl()(powers[i][0], powers[i][1]);
    }
    out <== sums[n];
}

template Unpack() {
    signal input x, y;
    signal output out[2] <== Bits2Point_Strict()(Point2Bits_Strict()([x, y]));
}
