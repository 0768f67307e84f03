//! Every fast path against the plain engine, on seeded random rules.
//!
//! `KALMAR_SEEDS=5000 cargo test --release engines` runs more of them.

mod collections;
mod graphs;
mod huge;
mod kernels;
mod threads;

use std::time::Duration;

use kalmar::{Cause, Engine, Session};

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % bound
    }

    pub fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// The template with each `«a|b|c»` replaced by one of its choices, and each `#` by a small number.
    pub fn fill(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        while let Some(open) = text.rfind('«') {
            let close = open + text[open..].find('»').unwrap();
            let choice = self.pick(&text[open + 2..close].split('|').collect::<Vec<_>>()).to_owned();
            text.replace_range(open..close + 2, &choice);
        }
        text.chars()
            .map(|letter| if letter == '#' { (b'1' + self.below(4) as u8) as char } else { letter })
            .collect()
    }

    /// From one to `most` lines, each from one of the templates.
    pub fn lines(&mut self, templates: &[&str], most: u64) -> String {
        let line = |dice: &mut Self| {
            let template = dice.pick(templates);
            format!("  {}\n", dice.fill(template))
        };
        (0..=self.below(most)).map(|_| line(self)).collect()
    }
}

pub fn seeds(usual: u64) -> impl Iterator<Item = Dice> {
    (0..std::env::var("KALMAR_SEEDS").map_or(usual, |count| count.parse().unwrap())).map(Dice)
}

pub fn session(engine: Engine, rules: &str) -> Session {
    let mut session = Session::builder().engine(engine).threads(2).timeout(Duration::from_secs(100)).build();
    session.run("rules", rules).unwrap_or_else(|diagnostic| panic!("{rules}\n{diagnostic}"));
    session
}

/// Asserts that the engines give the same answers, and errors in the same places. Returns how many
/// questions had an answer, and the plan.
pub fn agree(rules: &str, questions: &[impl AsRef<str>]) -> (usize, String) {
    let [mut auto, mut plain] = [Engine::Auto, Engine::Plain].map(|engine| session(engine, rules));
    let mut answered = 0;
    for question in questions.iter().map(AsRef::as_ref) {
        match (auto.eval(question), plain.eval(question)) {
            (Ok(fast), Ok(slow)) => {
                let parting = fast.bytes().zip(slow.bytes()).take_while(|(a, b)| a == b).count();
                assert!(
                    fast == slow,
                    "{rules}\n{question}\npart after {:?}",
                    fast.get(parting.saturating_sub(200)..parting)
                );
                answered += 1;
            }
            (Err(fast), Err(slow)) => assert_eq!(
                (fast.cause(), slow.cause()),
                (Cause::Error, Cause::Error),
                "{rules}\n{question}\n{fast}"
            ),
            // An outcome may be settled before the move that is wrong is tried.
            _ if question.contains("good(") => {}
            // A law values every piece, even beside one that has ended the compound.
            (Err(diagnostic), _) if rules.contains(" ^ ") && diagnostic.cause() == Cause::Error => {}
            (Err(diagnostic), _) => panic!("{rules}\n{question}\nonly the fast engine fails:\n{diagnostic}"),
            (_, Err(diagnostic)) => panic!("{rules}\n{question}\nonly the plain engine fails:\n{diagnostic}"),
        }
    }
    (answered, auto.plan())
}

/// The rules with the same moves, but which the planner cannot read, so that the search and the laws do all the work.
pub fn unreadable(rules: &str) -> String {
    rules.replacen("{\n", "{\n  let hidden = len(digits(abs(n)))\n", 1)
}
