pragma circom 2.1.0;

// Templates around SHA-256. With `tied` = 0, the path beside it has a flaw.

include "hashes.circom";
include "sha256/sha256.circom";

template Digest(words) {
    signal input in[words];
    signal bits[words][128];
    component hash = Sha256(128 * words);
    for (var i = 0; i < words; i++) {
        bits[i] <== Num2Bits(128)(in[i]);
        for (var j = 0; j < 128; j++) hash.in[128 * i + j] <== bits[i][j];
    }
    signal output out[256] <== hash.out;
}

template DigestAndPath(depth, tied) {
    signal input in[4], leaf, index, seed;
    signal output digest[256] <== Digest(4)(in);
    signal output root <== Path(depth, tied)(leaf, index, seed);
}
