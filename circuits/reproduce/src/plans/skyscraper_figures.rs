//! The Skyscraper paper's experiments on small primes.

use hashloom_circuits::Error;
use rayon::prelude::*;

use super::toy_bars::{ToyBar, primes};
use super::{SKYSCRAPER, published};
use crate::plan::{Plan, Run, number};
use crate::reading::Reading;

pub(super) const PLANS: [Plan; 3] = [
    Plan {
        name: "skyscraper-figure-6",
        title: "How often a Bar doubles its input",
        source: [SKYSCRAPER, "Figure 6"],
        method: "Every input is tried on the largest prime of each size, which has m bytes. The \
            figures are numbers of inputs, and the chart divides them by p. The bounds are p^0.636 \
            and three times that. The paper's figure has no numbers that we could copy.",
        published: published!("skyscraper-figure-6"),
        keys: 2,
        seconds: [0.5; 2],
        measure: doublings,
        ..Plan::USUAL
    },
    Plan {
        name: "skyscraper-figure-8",
        title: "Linear approximations of a Bar on two bytes",
        source: [SKYSCRAPER, "Figures 7 and 8"],
        method: "Every input is tried on every prime. The figures are the numbers of inputs x that \
            a Bar sends to each multiple of x. For each size, p is the prime on which the best of the \
            three approximations is highest beside the square root of p.",
        published: published!("skyscraper-figure-8"),
        seconds: [1.5; 2],
        measure: approximations,
        ..Plan::USUAL
    },
    Plan {
        name: "skyscraper-figure-9",
        title: "Density of the polynomial of a Bar",
        source: [SKYSCRAPER, "Figure 9, with the numbers of section 4.3.1"],
        method: "A Bar with chunks of 4 bits is interpolated on the first primes of each size, as \
            many as the paper tried. It rotates by half of its chunks, rounded down. The constant \
            term is always zero, and is not counted. By Lemma 8, a random polynomial lacks k \
            monomials with a probability of about 1/(e k!).",
        published: published!("skyscraper-figure-9"),
        keys: 2,
        seconds: [1.0; 2],
        measure: density,
        ..Plan::USUAL
    },
];

fn doublings(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let p = primes(number(row[0])).next_back().expect("there are primes of every size");
    let (bar, bound) = (|| ToyBar::new(p, 8), f64::from(p).powf(1.0 - 0.364));
    let counts = [
        p as usize,
        bound as usize,
        bar().without_rotation().multiples(2),
        (3.0 * bound) as usize,
        bar().multiples(2),
    ];
    Ok(counts.map(Reading::of).into())
}

fn approximations(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let primes = Vec::from_iter(primes(number(row[0])));
    let hits = |&p: &u32| {
        let bar = ToyBar::new(p, 8);
        (p, [1 << 8, 1 << 9, 2].map(|factor| bar.multiples(factor)))
    };
    let all: Vec<_> = primes.par_iter().map(hits).collect();
    let excess = |(p, hits): &(u32, [usize; 3])| {
        hits.iter().copied().fold(0, usize::max) as f64 / f64::from(*p).sqrt()
    };
    let worst = all.iter().max_by(|a, b| excess(a).total_cmp(&excess(b)));
    let &(p, with_sbox) = worst.expect("there are primes of every size");
    let above = all.iter().filter(|it| excess(it) > 1.0).count();
    let without_sbox = ToyBar::new(p, 8).without_sbox().multiples(1 << 8);
    let counts = [all.len(), above, p as usize, p.isqrt() as usize, without_sbox];
    Ok(counts.into_iter().chain(with_sbox).map(Reading::of).collect())
}

fn density(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let primes: Vec<_> = primes(number(row[0])).take(number(row[1])).collect();
    let summary = |&p: &u32| {
        let monomials = ToyBar::new(p, 4).monomials();
        let missing = monomials.iter().filter(|&&is_there| !is_there).count();
        (
            monomials.last() == Some(&true),
            missing,
            100 * (monomials.len() - missing) / monomials.len(),
        )
    };
    let all: Vec<_> = primes.par_iter().map(summary).collect();
    let why = "The top coefficient is minus the sum of all outputs, which is zero on some primes.";
    let of_maximum_degree = Reading::of(all.iter().filter(|it| it.0).count()).because(why);
    let least_density = all.iter().map(|it| it.2).min().unwrap_or(0);
    let lacking = (0..=4).map(|k| all.iter().filter(|it| it.1.min(4) == k).count());
    Ok([of_maximum_degree, least_density.into()]
        .into_iter()
        .chain(lacking.map(Reading::of))
        .collect())
}
