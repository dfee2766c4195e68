//! `hashloom rounds`.

use hashloom_circuits::Error;
use hashloom_native::internal::rules::{self, Derivation, Rounds, Target};
use hashloom_native::{
    BabyBear, Bls12_377, Bls12_381, Bn254, Goldilocks, Grumpkin, KoalaBear, Mersenne31, P127,
    Pallas, Vesta,
};
use serde_json::json;

use super::output::{self, Format, Heading, Record, row};

#[derive(Debug, clap::Args)]
pub(super) struct RoundNumbers {
    /// poseidon, poseidon2, rescue-prime, griffin, anemoi, neptune, gmimc, mimc or hydra
    design: String,
    /// The name of a field, such as bn254 or goldilocks, or a prime in decimal or 0x-hex
    #[arg(long, value_name = "F")]
    field: String,
    /// The words in the state. MiMC has 1, its default, or 2 as a Feistel network. Hydra needs none
    #[arg(long, value_name = "T")]
    width: Option<usize>,
    /// The level of security
    #[arg(long, value_name = "BITS", default_value_t = 128)]
    security: u32,
    /// The exponent of the S-box [default: the least that permutes the field]
    #[arg(long, value_name = "D")]
    exponent: Option<u64>,
    /// How to print the result
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

struct Design {
    name: &'static str,
    rule: fn(&Target, usize) -> Result<Derivation, hashloom_native::Error>,
    /// A cipher has a usual width, and its key and not its state limits its security.
    cipher_width: Option<usize>,
    /// Whether attacks that came after the rule reach all the rounds that it gives.
    is_overtaken: bool,
    /// What they found. `docs/internals/attacks.md` says how much of each source we read.
    later_attacks: &'static str,
}

const HASH: Design = Design {
    name: "poseidon",
    rule: rules::poseidon,
    cipher_width: None,
    is_overtaken: false,
    later_attacks: "None is known to break all the rounds. ePrint 2025/954 finds the Gröbner bounds \
        too low for some instances, and the subspace trails of ePrint 2026/1792 reach the \
        recommended partial rounds of some in its cost model.",
};

const DESIGNS: [Design; 9] = [
    HASH,
    Design {
        name: "poseidon2",
        rule: rules::poseidon2,
        later_attacks: "None is known to break all the rounds. ePrint 2025/954 and 2026/1792 narrow \
            the margin as for Poseidon, and from width 12 up ePrint 2026/306 skips rounds through \
            the block matrix.",
        ..HASH
    },
    Design {
        name: "rescue-prime",
        rule: rules::rescue_prime,
        later_attacks: "None is known to break it at 128 bits. The resultants of ePrint 2025/259 \
            break one parameter set of Rescue for 512 bits.",
        ..HASH
    },
    Design {
        name: "griffin",
        rule: rules::griffin,
        is_overtaken: true,
        later_attacks: "FreeLunch (ePrint 2024/347) and resultants (ePrint 2025/259) attack all the \
            rounds of most instances for less than the claimed cost.",
        ..HASH
    },
    Design {
        name: "anemoi",
        rule: rules::anemoi,
        is_overtaken: true,
        later_attacks: "FreeLunch (ePrint 2024/347) and resultants (ePrint 2025/259) attack all the \
            rounds of narrow instances for less than the claimed cost.",
        ..HASH
    },
    Design {
        name: "neptune",
        rule: rules::neptune,
        later_attacks: "The rule is that of the zkhash crate. ePrint 2025/954 finds preimages in \
            compression mode more cheaply, and the trails of ePrint 2026/1792 apply.",
        ..HASH
    },
    Design {
        name: "gmimc",
        rule: rules::gmimc,
        later_attacks: "Out of Oddity (2020) overtook the paper's rule. This is the raised one of \
            zkfriendlyhashzoo, which does not depend on the level of security.",
        ..HASH
    },
    Design {
        name: "mimc",
        rule: rules::mimc,
        cipher_width: Some(1),
        later_attacks: "None is known on MiMC-p/p or the keyless hashes. Bonnetain recovers the key \
            of the Feistel cipher in about √p steps, whatever the number of rounds. The rule depends \
            on p and not on the level of security.",
        ..HASH
    },
    Design {
        name: "hydra",
        rule: rules::hydra,
        cipher_width: Some(4),
        later_attacks: "Steiner (arXiv 2405.05040) overtakes the bound on the heads: at 128 bits, 33 \
            rounds are too few, where the bound is 31. The 39 with the margin stand.",
        ..HASH
    },
];

const BOUNDS: &[Heading] = &[("attack", "attack"), ("kind", "rounds"), ("least", "at least")];

impl RoundNumbers {
    pub(super) fn run(self) -> Result<(), Error> {
        let design = design(&self.design)?;
        let mut target = field(&self.field)?.with_security(self.security)?;
        if let Some(exponent) = self.exponent {
            target = target.with_exponent(exponent)?;
        }
        let lacks_width = || Error::BadInput(format!("{} needs --width", design.name));
        let width = self.width.or(design.cipher_width).ok_or_else(lacks_width)?;
        let Derivation { bounds, margin, rounds } = (design.rule)(&target, width)?;
        self.warn(design, &target, width);

        let bound = |it: &rules::Bound| {
            row(json!({ "attack": it.attack, "kind": it.kind, "least": it.least }), ())
        };
        let bounds: Vec<Record> = bounds.iter().map(bound).collect();
        if matches!(self.format, Format::Table | Format::Markdown) {
            let (name, field, exponent) = (design.name, target.name(), target.exponent());
            output::print(format_args!(
                "{name} on {field} at width {width}, with exponent {exponent}, for {} bits\n\n",
                self.security
            ))?;
            self.format.print(&bounds, &[BOUNDS], json!({}))?;
            return output::print(format_args!(
                "\nMargin: {margin}.\n\nRounds: {}.\n\nLater attacks: {}\n",
                in_words(rounds),
                design.later_attacks
            ));
        }
        let mut result = json!({
            "design": design.name,
            "field": target.name(),
            "width": width,
            "security": self.security,
            "exponent": target.exponent(),
            "rounds": rounds.total(),
        });
        let full = rounds.partial.map(|_| rounds.full);
        let kinds = [
            ("full_rounds", full),
            ("partial_rounds", rounds.partial),
            ("head_rounds", rounds.head),
        ];
        for (name, count) in kinds.into_iter().filter(|it| it.1.is_some()) {
            result[name] = json!(count);
        }
        let rest = json!({
            "bounds": bounds,
            "margin": margin,
            "overtaken": design.is_overtaken,
            "later_attacks": design.later_attacks,
        });
        self.format.print(&[row(result, rest)], &[], json!({}))
    }

    /// The rules answer even where no number of rounds is enough.
    fn warn(&self, design: &Design, target: &Target, width: usize) {
        let (state, level) = (target.bits() * width.min(64) as u32, self.security);
        if design.is_overtaken {
            output::warn(format_args!("later attacks overtake the rule of {}", design.name));
        } else if design.name == "mimc" && target.bits() < level {
            output::warn(format_args!("a key of one word has fewer than {level} bits"));
        }
        if design.cipher_width.is_none() && state <= 2 * level {
            output::warn(format_args!(
                "a state of {state} bits is too small for a hash with {level} bits of security"
            ));
        }
    }
}

fn in_words(rounds: Rounds) -> String {
    match rounds {
        Rounds { full, partial: Some(partial), head: Some(head) } => {
            format!("{full} full and {partial} partial in the body, and {head} in each head")
        }
        Rounds { full, partial: Some(partial), .. } => format!("{full} full and {partial} partial"),
        Rounds { full, .. } => full.to_string(),
    }
}

fn design(name: &str) -> Result<&'static Design, Error> {
    let wanted = name.to_ascii_lowercase().replace('_', "-");
    DESIGNS.iter().find(|it| it.name == wanted).ok_or_else(|| {
        let names = DESIGNS.map(|it| it.name).join(", ");
        Error::BadInput(format!(
            "no design named {wanted:.64} has a rule for its rounds; these do: {names}"
        ))
    })
}

fn field(text: &str) -> Result<Target, Error> {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return Target::of_prime(text).map_err(|error| Error::from(error).about("--field"));
    }
    let named = [
        Target::of::<Bn254>(),
        Target::of::<Bls12_381>(),
        Target::of::<Pallas>(),
        Target::of::<Vesta>(),
        Target::of::<Goldilocks>(),
        Target::of::<P127>(),
        Target::of::<Grumpkin>(),
        Target::of::<Bls12_377>(),
        Target::of::<KoalaBear>(),
        Target::of::<BabyBear>(),
        Target::of::<Mersenne31>(),
    ];
    let wanted = text.to_ascii_lowercase().replace('_', "-");
    named.iter().find(|it| it.name() == wanted).cloned().ok_or_else(|| {
        let names = named.each_ref().map(Target::name).join(", ");
        Error::BadInput(format!("no field is named {wanted:.64}; give a prime, or one of {names}"))
    })
}
