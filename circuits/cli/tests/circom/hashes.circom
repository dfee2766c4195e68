pragma circom 2.1.0;

// Templates around Poseidon. With `tied` = 0, the bits of a path are not tied to its index.

include "bitify.circom";
include "poseidon.circom";
include "switcher.circom";

template Path(depth, tied) {
    signal input leaf, index, seed;
    signal output root;
    signal bits[depth], nodes[depth + 1], left[depth], right[depth];
    var sum = 0;
    nodes[0] <== leaf;
    for (var i = 0; i < depth; i++) {
        bits[i] <-- (index >> i) & 1;
        bits[i] * (bits[i] - 1) === 0;
        sum += bits[i] * (1 << i);
        (left[i], right[i]) <== Switcher()(bits[i], nodes[i], seed + i);
        nodes[i + 1] <== Poseidon(2)([left[i], right[i]]);
    }
    if (tied) sum === index;
    signal square <== index * index;
    root <== nodes[depth];
}

// The salt is only assigned, and the digest is then cut to its lowest bit.
template LooseSalt() {
    signal input secret;
    signal salt <-- secret + 1;
    signal bits[254] <== Num2Bits_strict()(Poseidon(2)([secret, salt]));
    signal output out <== bits[0];
}
