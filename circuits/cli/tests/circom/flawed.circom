pragma circom 2.1.0;

// Templates that each lack a constraint, so that some input has two outputs.

include "sound.circom";

template Unconstrained() {
    signal input a, b;
    signal output product <== a * b;
    signal output sum <-- a + b;
}

// circom drops the unused input, and the free signal takes its wire.
template UnusedInput() {
    signal input a, unused;
    signal free <-- 3;
    signal output out <== a * free;
}

template HalfIsZero() {
    signal input in;
    signal inverse <-- in == 0 ? 0 : 1 / in;
    signal output out <== 1 - in * inverse;
}

template OtherHalfIsZero() {
    signal input in;
    signal output out <-- in == 0;
    in * out === 0;
}

// The first `checked` digits are bits.
template LooseBits(n, checked) {
    signal input in;
    signal output out[n];
    var sum = 0;
    for (var i = 0; i < n; i++) {
        out[i] <-- (in >> i) & 1;
        if (i < checked) out[i] * (out[i] - 1) === 0;
        sum += out[i] * (1 << i);
    }
    sum === in;
}

// It leaves out the range of q, the range of r, or the comparison.
template LooseDivide(n, omitted) {
    signal input a, b;
    signal output q <-- a \ b;
    signal output r <-- a % b;
    Range(n)(b);
    if (omitted != 0) Range(n)(q);
    if (omitted != 1) Range(n)(r);
    a === q * b + r;
    signal less <== LessThan(n)([r, b]);
    if (omitted != 2) less === 1;
}

// The remainder may equal the divisor.
template GenerousDivide(n) {
    signal input a, b;
    signal output q <-- a \ b;
    signal r <-- a % b;
    Range(n)(q);
    Range(n)(r);
    Range(n)(b - r);
    a === q * b + r;
}

template LooseDivideBy(n, d) {
    signal input a;
    signal output q <-- a \ d;
    signal r <-- a % d;
    Range(n)(q);
    Range(4)(r);
    a === q * d + r;
}

template EitherRoot() {
    signal input a;
    signal output r <-- root(a);
    r * r === a;
}

template LowRoot(n) {
    signal input a;
    signal output r <-- root(a);
    Range(n)(r);
    signal low <== LessEqThan(2 * n + 1)([r * r, a]);
    low === 1;
}

template BareQuotient() {
    signal input a, b;
    signal output q <-- a / b;
    q * b === a;
}

template EitherMaximum() {
    signal input a, b;
    signal output out <-- a > b ? a : b;
    (out - a) * (out - b) === 0;
}

template LooseLimbs(n) {
    signal input a;
    signal output low <-- a % (1 << n);
    signal output high <-- a >> n;
    Range(n)(low);
    a === low + high * (1 << n);
}

template LooseRotation() {
    signal input in;
    signal output out;
    signal left <-- (in << 7) & 0xffffffff;
    signal right <-- in >> 25;
    out <== left + right;
    left / (1 << 7) + right * (1 << 25) === in;
}

template UncountedOneHot(count) {
    signal input index;
    signal output out[count];
    var position = 0;
    for (var i = 0; i < count; i++) {
        out[i] <-- index == i;
        out[i] * (out[i] - 1) === 0;
        position += i * out[i];
    }
    position === index;
}

// The comparison takes more bits than the field has room for.
template WideLessThan() {
    signal input a, b;
    signal bits[254] <== Num2Bits(254)(a + (1 << 252) - b);
    signal output out <== 1 - bits[252];
}

// The comparison with p is switched off at zero.
template AlmostStrict() {
    signal input in;
    signal output out[254] <== Num2Bits(254)(in);
    signal above <== CompConstant(-1)(out);
    signal flag <== IsZero()(in);
    above * (1 - flag) === 0;
}
