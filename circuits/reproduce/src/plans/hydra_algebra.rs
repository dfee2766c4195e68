//! The Hydra paper's experiments in algebra, on small versions.

use hashloom_circuits::Error;
use hashloom_circuits::internal::sample;
use hashloom_native::P127;
use hashloom_native::hydra::{Megafono, Stage};
use hashloom_native::instances::HYDRA_P127_T4 as CIPHER;
use hashloom_native::internal::{self, Id, Op, Program};

use super::published;
use super::sources::HYDRA;
use crate::algebraic::{Algebra, Polynomials, Residues, Script, Toy};
use crate::plan::{Plan, Run, number};
use crate::reading::Reading;

/// The prime of the paper's attacks.
const P: u32 = 7741;

pub(super) const PLANS: [Plan; 2] = [
    Plan {
        name: "hydra-4",
        title: "A Gröbner-basis attack on two small heads",
        source: [HYDRA, "Table 4, with the sizes of Appendix I.2"],
        method: "Two heads of r rounds and the roll between them give 16 known words, and y, z and \
            the key are sought. The equations are written from our description, with its matrices \
            and constants reduced modulo 7741, and have a variable for each product. Singular \
            eliminates the linear ones and solves the rest. The degree is the least at which the \
            quadratic parts generate every monomial, and the paper's is its highest step degree. \
            The random system has the same size and one planted solution. The paper has F4 in Magma.",
        when_quick: "Singular gets only 6 rounds, and not up to 7.",
        published: published!("hydra-4"),
        seconds: [2.0, 15.0],
        measure: attack,
        ..Plan::USUAL
    },
    Plan {
        name: "hydra-figure-4",
        title: "Monomials in the rounds of the body",
        source: [HYDRA, "Figures 4 and 5"],
        method: "Our description of the body runs on polynomials in four variables, with its \
            constants reduced modulo 2^31 - 1. The external rounds start with the body's first \
            matrix. The count is that of the word with the fewest, and equation 13 gives the most \
            that its degree allows. Our scan has none of the figures' numbers or parameters.",
        published: published!("hydra-figure-4"),
        keys: 2,
        measure: monomials,
        ..Plan::USUAL
    },
];

fn random_residues(count: usize) -> Vec<u32> {
    let elements = sample::elements::<P127>(&mut sample::seeded(), count);
    elements.into_iter().map(|it| Residues(P).of(it)).collect()
}

/// The state before the last `rounds` of a head, which is the words to which that round adds its square.
fn state_before(head: &Program<P127>, rounds: usize) -> Vec<Id> {
    let mut squares = (0..head.ops.len()).filter(|&id| matches!(head.ops[id], Op::Pow(..)));
    let square = squares.nth_back(rounds - 1).expect("a head has more rounds");
    let word = |op: &Op<P127>| match op {
        Op::Linear(terms, _) if terms.last()?.1 == square => Some(terms[0].1),
        _ => None,
    };
    head.ops.iter().filter_map(word).collect()
}

/// The first 16 words of output for y ‖ z ‖ key, if each head has only its last `rounds`.
fn two_heads<A: Algebra>(algebra: &mut A, secrets: &[A::Value], rounds: usize) -> Vec<A::Value> {
    let [roll, head] = [Stage::Roll, Stage::Head].map(|it| internal::trace(CIPHER.stage(it), None));
    let (state, key) = secrets.split_at(8);
    let constants = CIPHER.rolling_constants().take(1).flatten().flatten();
    let constants: Vec<_> = constants.map(|it| algebra.linear(&[], Residues(P).of(it))).collect();
    let inputs = (0..).zip([state, &constants].concat());
    let rolled = Toy::modulo(&roll, P).run(algebra, inputs, &roll.outputs);
    let block = |state: &[A::Value]| {
        let start = state_before(&head, rounds).into_iter().zip(state.to_vec());
        Toy::modulo(&head, P).run(
            algebra,
            (0..).zip([state, key].concat()).chain(start),
            &head.outputs,
        )
    };
    [state, &rolled].map(block).concat()
}

/// Quadratic equations with every monomial, and a solution.
fn random_system(variables: usize, equations: usize) -> Script {
    let (mut script, pairs) = (Script::new(P), (variables + 1) * (variables + 2) / 2);
    let mut residues = random_residues(variables + equations * pairs).into_iter();
    let mut words = vec![(script.linear(&[], 1), 1)];
    words.extend(residues.by_ref().take(variables).map(|value| (script.variable(), value)));
    let mut monomials = Vec::new();
    for (index, (name, value)) in words.iter().enumerate() {
        for other in &words[index..] {
            monomials.push((script.product(name, &other.0), Residues(P).product(value, &other.1)));
        }
    }
    for _ in 0..equations {
        let terms = monomials.iter().zip(residues.by_ref());
        let (names, values): (Vec<_>, Vec<_>) =
            terms.map(|(it, c)| ((c, &it.0), (c, &it.1))).unzip();
        let sum = script.linear(&names, 0);
        script.assert_equal(sum, Residues(P).linear(&values, 0));
    }
    script
}

/// Splits the equations into the linear ones, L, and the others in the variables that L leaves, Q.
const ELIMINATE: &str = "ideal L; ideal Q; int i;
for (i=1; i<=ncols(I); i++) { if (deg(I[i])==1) { L=L+I[i]; } else { Q=Q+I[i]; } }
option(redSB); L=std(L); Q=reduce(Q,L); option(noredSB);
";

fn attack(run: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    let (rounds, secrets) = (number(row[0]), random_residues(12));
    let mut script = Script::quadratic(P);
    let unknowns: Vec<_> = secrets.iter().map(|_| script.variable()).collect();
    let outputs = two_heads(&mut script, &unknowns, rounds);
    for (output, value) in outputs.iter().zip(two_heads(&mut Residues(P), &secrets, rounds)) {
        script.assert_equal(output, value);
    }
    let system = script.text() + ELIMINATE;
    let is_in_reach = rounds <= if run.quick { 6 } else { 7 };

    let sizes = run.solve(true, &format!("{system} nvars(R)-size(L); size(Q);"))?;
    let [variables, equations] = match sizes {
        Ok(sizes) => sizes,
        Err(why) => return Ok(vec![Reading::absent(why); 6]),
    };
    let degree =
        format!("{system} highest(kbase(std(lead(L)+ideal(matrix(Q)-matrix(jet(Q,1))))))+1;");
    let errors: Vec<_> = unknowns.iter().zip(&secrets).map(|(x, it)| format!("{x}-{it}")).collect();
    let errors = errors.join(",");
    let solution = format!("{system} 12-size(reduce(ideal({errors}),solve(L+Q)));");
    let random = random_system(variables, equations).text() + "vdim(solve(I));";

    let degree = run.solve(is_in_reach, &degree)?.map(|[degree]| Reading::of(degree));
    let solution = run.solve::<2>(is_in_reach, &solution)?;
    let random = run.solve(is_in_reach, &random)?.map(|[ms, _]| Reading::of_seconds(ms));
    let [found, time] = [|it: [_; 2]| Reading::of(it[1]), |it: [_; 2]| Reading::of_seconds(it[0])]
        .map(|read| solution.clone().map(read));
    let solved = [degree, found, time, random].map(|it| it.unwrap_or_else(Reading::absent));
    Ok([variables, equations].map(Reading::of).into_iter().chain(solved).collect())
}

fn monomials(_: &Run, row: &[&str]) -> Result<Vec<Reading>, Error> {
    // Its outputs are the state before each round.
    let body = Program::trace(4, |words| {
        let mut state = [words[0], words[1], words[2], words[3]];
        CIPHER.permute(&mut state, |between| words.extend(between));
    });
    let (toy, states) =
        (Toy::modulo(&body, Polynomials::P), Vec::from_iter(body.outputs.chunks(4)));
    let internal = 2..2 + CIPHER.rounds()[1];
    let rounds = (0..).filter(|round| internal.contains(round) == (row[0] == "internal"));

    let (mut state, mut earlier) = (Polynomials::variables(), Vec::new());
    for round in rounds.take(number(row[1])) {
        earlier = state.clone();
        let known = states[round].iter().copied().zip(state);
        state = toy.run(&mut Polynomials::new(), known, states[round + 1]);
    }
    let degree = |state: &[_]| state.iter().map(Polynomials::degree).max().unwrap_or(0);
    let most = |state| (1..=4).fold(1, |binomial, i| binomial * (degree(state) + i) / i);
    let count = state.iter().map(Vec::len).min().unwrap_or(0);
    let share = 100 * count / most(&state);
    Ok([degree(&state), count, most(&state), share, most(&earlier)].map(Reading::of).into())
}
