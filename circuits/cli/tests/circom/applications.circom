// Templates of the kinds that applications write. Where one takes `ok`, a zero leaves a check out.
pragma circom 2.1.0;

include "bitify.circom";
include "comparators.circom";
include "mimcsponge.circom";
include "poseidon.circom";
include "switcher.circom";

template Abs(n) {
    signal input a;
    signal input b;
    signal output out;
    component x = Num2Bits(n);
    x.in <== a;
    component y = Num2Bits(n);
    y.in <== b;
    component l = LessThan(n);
    l.in[0] <== a;
    l.in[1] <== b;
    out <== a-b+l.out*2*(b-a);
}

template Sort2(n, ok) {
    signal input a;
    signal input b;
    signal output lo;
    signal output hi;
    signal s;
    s <-- a>b;
    s*(s-1) === 0;
    lo <== a+s*(b-a);
    hi <== a+b-lo;
    component x = Num2Bits(n);
    x.in <== a;
    component y = Num2Bits(n);
    y.in <== b;
    if (ok) {
        component g = GreaterThan(n);
        g.in[0] <== a;
        g.in[1] <== b;
        g.out === s;
    }
}

template Add32(ok) {
    signal input a;
    signal input b;
    signal output sum;
    signal output carry;
    sum <-- (a+b)&0xffffffff;
    carry <-- (a+b)>>32;
    a+b === sum+carry*(1<<32);
    carry*(carry-1) === 0;
    if (ok) {
        component r = Num2Bits(32);
        r.in <== sum;
    }
}

template MulWide(n, ok) {
    signal input a;
    signal input b;
    signal output lo;
    signal output hi;
    lo <-- (a*b)%(1<<n);
    hi <-- (a*b)>>n;
    a*b === lo+hi*(1<<n);
    component r = Num2Bits(n);
    r.in <== lo;
    if (ok) {
        component s = Num2Bits(n);
        s.in <== hi;
    }
}

template Quin(n) {
    signal input in[n];
    signal input i;
    signal output out;
    component e[n];
    signal acc[n+1];
    acc[0] <== 0;
    for (var k = 0; k<n; k++) {
        e[k] = IsEqual();
        e[k].in[0] <== k;
        e[k].in[1] <== i;
        acc[k+1] <== acc[k]+e[k].out*in[k];
    }
    out <== acc[n];
}

template Bytes(n, ok) {
    signal input in;
    signal output out[n];
    var s = 0;
    component r[n];
    for (var k = 0; k<n; k++) {
        out[k] <-- (in>>(8*k))&255;
        r[k] = Num2Bits(ok?8:9);
        r[k].in <== out[k];
        s += out[k]*(1<<(8*k));
    }
    s === in;
}

template Spend(d, ok) {
    signal input s;
    signal input idx;
    signal input sib[d];
    signal output root;
    signal output nf;
    signal bit[d];
    signal node[d+1];
    node[0] <== Poseidon(1)([s]);
    component w[d];
    var t = 0;
    for (var k = 0; k<d; k++) {
        bit[k] <-- (idx>>k)&1;
        if (ok || k != 1) {
            bit[k]*(bit[k]-1) === 0;
        }
        t += bit[k]*(1<<k);
        w[k] = Switcher();
        w[k].sel <== bit[k];
        w[k].L <== node[k];
        w[k].R <== sib[k];
        node[k+1] <== Poseidon(2)([w[k].outL, w[k].outR]);
    }
    t === idx;
    root <== node[d];
    nf <== Poseidon(2)([s, idx]);
}

template Fee(ok) {
    signal input amount;
    signal output fee;
    signal r;
    fee <-- amount*3\1000;
    r <-- (amount*3)%1000;
    amount*3 === fee*1000+r;
    component f = Num2Bits(64);
    f.in <== fee;
    component b = Num2Bits(10);
    b.in <== r;
    if (ok) {
        component l = LessThan(10);
        l.in[0] <== r;
        l.in[1] <== 1000;
        l.out === 1;
    }
}

template Parity(ok) {
    signal input a;
    signal output odd;
    signal h;
    odd <-- a&1;
    h <-- a>>1;
    odd*(odd-1) === 0;
    a === 2*h+odd;
    if (ok) {
        component r = Num2Bits(63);
        r.in <== h;
    }
}

template Inv() {
    signal input a;
    signal output out;
    out <-- 1/a;
    out*a === 1;
}

template Trits(n) {
    signal input a;
    signal output t[n];
    signal u[n];
    var s = 0;
    var x = a;
    for (var k = 0; k<n; k++) {
        t[k] <-- x%3;
        x = x\3;
        u[k] <== t[k]*(t[k]-1);
        u[k]*(t[k]-2) === 0;
        s += t[k]*3**k;
    }
    s === a;
}

template Relu(n, ok) {
    signal input a;
    signal output out;
    signal pos;
    pos <-- 1;
    pos*(pos-1) === 0;
    out <== pos*a;
    if (ok) {
        component b = Num2Bits(n+1);
        b.in <== a+(1<<n);
        b.out[n] === pos;
    }
}

template Rotl(n, r, ok) {
    signal input in;
    signal output out;
    signal a;
    signal b;
    a <-- in>>(n-r);
    b <-- in%(1<<(n-r));
    in === a*(1<<(n-r))+b;
    out <== b*(1<<r)+a;
    component x = Num2Bits(r);
    x.in <== a;
    if (ok) {
        component y = Num2Bits(n-r);
        y.in <== b;
    }
}

template Length(n, ok) {
    signal input len;
    signal output m[n];
    var s = 0;
    for (var k = 0; k<n; k++) {
        m[k] <-- k<len;
        m[k]*(m[k]-1) === 0;
        if (ok && k>0) {
            m[k]*(1-m[k-1]) === 0;
        }
        s += m[k];
    }
    s === len;
}

template Time() {
    signal input t;
    signal output h;
    signal output m;
    signal output s;
    h <-- t\3600;
    m <-- (t%3600)\60;
    s <-- t%60;
    t === 3600*h+60*m+s;
    _ <== Num2Bits(32)(h);
    _ <== Num2Bits(6)(m);
    _ <== Num2Bits(6)(s);
    signal a <== LessThan(6)([m, 60]);
    signal b <== LessThan(6)([s, 60]);
    a === 1;
    b === 1;
}

template SmallRoot(ok) {
    signal input sq;
    signal output r;
    r <-- 7;
    r*r === sq;
    if (ok) {
        _ <== Num2Bits(100)(r);
    }
}

template LooseMimc() {
    signal input a;
    signal output out;
    component h = MiMCSponge(1, 220, 1);
    h.ins[0] <== a;
    h.k <-- 0;
    out <== h.outs[0];
}

template CeilDiv(n, ok) {
    signal input a;
    signal input b;
    signal output q;
    signal r;
    q <-- (a+b-1)\b;
    r <-- q*b-a;
    q*b === a+r;
    _ <== Num2Bits(n)(q);
    _ <== Num2Bits(n)(r);
    _ <== Num2Bits(n)(b);
    if (ok) {
        signal l <== LessThan(n)([r, b]);
        l === 1;
    }
}
