//! The Skyscraper paper's Gröbner-basis attack on small versions (section 4.3.2).

use hashloom_circuits::Error;
use hashloom_native::internal::{Id, Program};
use hashloom_native::primitives::Skyscraper;
use hashloom_native::{Bn254, Field, Permutation};
use sha2::{Digest, Sha256};

use super::toy_bars::ToyBar;
use super::{SKYSCRAPER, published};
use crate::algebraic::{Algebra, Residues, Script, Toy};
use crate::plan::{Plan, Run, number};
use crate::reading::Reading;

const CHUNK_BITS: u32 = 4;

pub(super) const PLAN: Plan = Plan {
    name: "skyscraper-14",
    title: "A Gröbner-basis attack on small versions",
    source: [SKYSCRAPER, "Table 14"],
    method: "The input (0, x) must give an output (y, 0), after two squarings and then N times a Bar \
        and two squarings. A word has m chunks of 4 bits. The equations are those of section 4.3.2, \
        written from our description of the rounds, and Singular solves them. As there, a Bar takes \
        no input with the top chunk of p. The table's solutions are those of another function than \
        the text defines: its squares lack the factor 1/σ, and equation 11 is little-endian. We solve \
        that one, whose Bar rotates left by half of m, rounded down as in equation 23. \"By the text\" \
        counts the solutions with the factor, big-endian constants, and half of m rounded up as in the \
        prose of section 4.3.2.",
    when_quick: "Singular has 10 s for a system and not 120, and gets none with two Bars.",
    published: published!("skyscraper-14"),
    keys: 3,
    reordered: "The paper rounds its times up to whole seconds, and does not name its solver.",
    gaps: &[[
        "The degree of regularity, the degrees of the basis, and the memory",
        "Singular has no F4, and the degrees that its own algorithm reaches are others.",
    ]],
    seconds: [30.0, 380.0],
    measure,
    ..Plan::USUAL
};

/// Two readings of what a small Skyscraper is.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Table,
    Text,
}

struct Problem {
    p: u32,
    toy: Toy,
    bar: ToyBar,
    /// The output that must be zero.
    right: Id,
}

impl Problem {
    fn new(p: u32, repeats: usize, source: Source) -> Result<Self, Error> {
        let design = Skyscraper::<Bn254>::reduced(2, &format!("SS{}", "BSS".repeat(repeats)))?;
        let program = Program::trace(2, |state| design.rounds(state));
        let halve = |it: u32| if it.is_multiple_of(2) { it / 2 } else { (it + p) / 2 };
        let (bar, sigma_inverse) = match source {
            Source::Table => (ToyBar::new(p, CHUNK_BITS), 1),
            Source::Text => {
                (ToyBar::new(p, CHUNK_BITS).rounding_up(), (0..256).fold(1, |it, _| halve(it)))
            }
        };
        // The program has them modulo its own prime, so they are drawn again.
        let mut constants = (0..).map(|counter| round_constant(counter, p, source));
        let toy = Toy::new(
            &program,
            |coefficient| if coefficient == Bn254::ONE { 1 } else { sigma_inverse },
            |_| constants.next().expect("the constants never end"),
        );
        Ok(Self { p, toy, bar, right: program.outputs[1] })
    }

    fn solutions_by_trial(&self) -> usize {
        let is_solution = |&x: &u32| {
            let mut is_in_model = true;
            let bar = |_: &mut Residues, &input: &u32| {
                is_in_model &= self.bar.top_chunk(input) < self.bar.top_chunk(self.p);
                self.bar.apply(input)
            };
            let (algebra, known) = (&mut Residues(self.p), [(0, 0), (1, x)]);
            self.toy.run_with_bars(algebra, known, &[self.right], bar) == [0] && is_in_model
        };
        (0..self.p).filter(is_solution).count()
    }

    fn system(&self) -> Script {
        let mut script = Script::new(self.p);
        let known = [(0, script.linear(&[], 0)), (1, script.variable())];
        let bar = |script: &mut Script, input: &String| self.model_bar(script, input);
        let right = self.toy.run_with_bars(&mut script, known, &[self.right], bar);
        script.assert_equal(&right[0], 0);
        script
    }

    /// Equations 21 to 23.
    fn model_bar(&self, script: &mut Script, input: &str) -> String {
        let (output, top) = (script.variable(), self.bar.chunks() - 1);
        let (mut chunks, mut images) = (Vec::new(), Vec::new());
        for place in (0..=top).rev() {
            let (chunk, weight) = (script.variable(), 1 << (CHUNK_BITS * place));
            let domain = 0..if place == top { self.bar.top_chunk(self.p) } else { 1 << CHUNK_BITS };
            let range: Vec<_> = domain.clone().map(|i| format!("({chunk}-{i})")).collect();
            script.assert_equal(range.join("*"), 0);
            chunks.push(format!("{weight}*{chunk}"));
            // Lagrange's formula, for what this chunk adds to the output.
            images.extend(domain.clone().map(|i| {
                let others = domain.clone().filter(|&j| j != i);
                let basis: String = others.map(|j| format!("*({chunk}-{j})/({i}-{j})")).collect();
                format!("poly({}){basis}", self.bar.apply(i * weight))
            }));
        }
        script.assert_equal(input, chunks.join("+"));
        script.assert_equal(&output, images.join("+"));
        output
    }
}

/// Equation 11, in either byte order.
fn round_constant(counter: u32, p: u32, source: Source) -> u32 {
    let counter = if source == Source::Table { counter.swap_bytes() } else { counter };
    let seed = Sha256::new_with_prefix(counter.to_be_bytes()).chain_update("Skyscraper");
    let mut digest = seed.chain_update([0; 18]).finalize();
    if source == Source::Table {
        digest.reverse();
    }
    digest.iter().fold(0, |high, &byte| (256 * high + u32::from(byte)) % p)
}

fn measure(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let [m, repeats]: [usize; 2] = [number(row[1]), number(row[2])];
    let problem = Problem::new(number(row[0]), repeats, Source::Table)?;
    let by_text = Problem::new(problem.p, repeats, Source::Text)?.solutions_by_trial();
    let mut readings = vec![Reading::of(problem.solutions_by_trial()), Reading::of(by_text)];

    let system = problem.system().text();
    let sizes = run.solve::<3>(true, &format!("{system} nvars(R); size(I); highest(I);"))?;
    readings
        .extend([0, 1, 2].map(|i| sizes.clone().map_or_else(Reading::absent, |it| it[i].into())));

    let is_in_reach = m <= 3 && m * repeats <= if run.quick { 3 } else { 4 };
    readings.extend(match run.solve(is_in_reach, &format!("{system} vdim(solve(I));"))? {
        Ok([ms, solutions]) => [Reading::of(solutions), Reading::of_seconds(ms)],
        Err(why) => [Reading::absent(&why), Reading::absent(&why)],
    });
    Ok(readings)
}
