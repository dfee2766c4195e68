pragma circom 2.1.0;

// Templates whose inputs determine their outputs.

include "bitify.circom";
include "comparators.circom";

template Range(n) {
    signal input in;
    _ <== Num2Bits(n)(in);
}

template Divide(n) {
    signal input a, b;
    signal output q <-- a \ b;
    signal output r <-- a % b;
    Range(n)(b);
    Range(n)(q);
    Range(n)(r);
    a === q * b + r;
    signal less <== LessThan(n)([r, b]);
    less === 1;
}

// Only the remainder is an output, and a range check stands in for the comparison.
template Modulo(n) {
    signal input a, b;
    signal q <-- a \ b;
    signal output r <== a - q * b;
    Range(n)(q);
    Range(n)(r);
    Range(n)(b - 1 - r);
}

template DivideBy(n, d) {
    signal input a;
    signal output q <-- a \ d;
    signal output r <-- a % d;
    Range(n)(q);
    Range(16)(r);
    a === q * d + r;
    signal less <== LessThan(16)([r, d]);
    less === 1;
}

template Decimal(count) {
    signal input a;
    signal output digits[count];
    signal rest[count + 1];
    rest[0] <== a;
    for (var i = 0; i < count; i++) {
        (rest[i + 1], digits[i]) <== DivideBy(32, 10)(rest[i]);
    }
}

template ModularPower(n, squarings) {
    signal input a, m;
    signal output out;
    signal powers[squarings + 1];
    powers[0] <== a;
    for (var i = 0; i < squarings; i++) {
        (_, powers[i + 1]) <== Divide(n)(powers[i] * powers[i], m);
    }
    out <== powers[squarings];
}

function root(a) {
    var r = 0;
    while ((r + 1) * (r + 1) <= a) r++;
    return r;
}

template SquareRoot(n) {
    signal input a;
    signal output r <-- root(a);
    Range(n)(r);
    signal low <== LessEqThan(2 * n + 1)([r * r, a]);
    signal high <== LessThan(2 * n + 1)([a, (r + 1) * (r + 1)]);
    low === 1;
    high === 1;
}

template Maximum(n, count) {
    signal input in[count];
    signal output out;
    signal best[count], less[count - 1];
    best[0] <== in[0];
    for (var i = 1; i < count; i++) {
        less[i - 1] <== LessThan(n)([best[i - 1], in[i]]);
        best[i] <== best[i - 1] + less[i - 1] * (in[i] - best[i - 1]);
    }
    out <== best[count - 1];
}

// The bit chooses the difference that is not negative.
template HintedLessThan(n) {
    signal input a, b;
    signal output less <-- a < b;
    less * (less - 1) === 0;
    Range(n)(a - b + less * (2 * b - 2 * a - 1));
}

template Quotient() {
    signal input a, b;
    signal output q <-- a / b;
    signal zero <== IsZero()(b);
    zero === 0;
    q * b === a;
}

// The range of b keeps the divisor from zero.
template Share(n) {
    signal input a, b;
    signal output q <-- a / (b + 1);
    Range(n)(b);
    q * (b + 1) === a;
}

template Limbs(n, count) {
    signal input a;
    signal output limbs[count];
    var sum = 0;
    for (var i = 0; i < count; i++) {
        limbs[i] <-- (a >> (n * i)) % (1 << n);
        Range(n)(limbs[i]);
        sum += limbs[i] * (1 << (n * i));
    }
    sum === a;
}

template OneHot(count) {
    signal input index;
    signal output out[count];
    var sum = 0, position = 0;
    for (var i = 0; i < count; i++) {
        out[i] <-- index == i;
        out[i] * (out[i] - 1) === 0;
        sum += out[i];
        position += i * out[i];
    }
    sum === 1;
    position === index;
}

// It divides by 1 in place of 0.
template QuotientOrSame() {
    signal input a, b;
    signal zero <== IsZero()(b);
    signal output q <-- a / (b + zero);
    q * (b + zero) === a;
}

template QuotientOrZero() {
    signal input a, b, c;
    signal zero <== IsEqual()([b, c]);
    signal output q <-- zero ? 0 : a / (b - c);
    signal kept <== a * (1 - zero);
    q * (b - c) === kept;
    q * zero === 0;
}
