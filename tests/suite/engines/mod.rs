//! Every fast path against the plain engine, on seeded random rules.
//!
//! `KALMAR_SEEDS=5000 cargo test --release engines` runs more of them.

mod collections;
mod copies;
mod couples;
mod cycles;
mod endless;
mod far;
mod forms;
mod graphs;
mod history;
mod huge;
mod kernels;
#[cfg(target_os = "linux")]
mod memory;
mod outcomes;
mod partizan;
mod partizan_placement;
mod periods;
mod placement;
mod planner;
mod proofs;
mod prove;
mod quotients;
mod same;
mod same_proofs;
mod spellings;
mod splits;
mod theorems;
mod threads;
mod typed;
mod typed_values;
mod windows;

use std::time::Duration;

use kalmar::{Cause, Engine, Session};

use crate::bounded::{assert_same_fault, counting_clock};
use crate::common::Tells;
pub use crate::dice::Dice;

pub fn seeds(usual: u64) -> impl Iterator<Item = Dice> {
    (0..std::env::var("KALMAR_SEEDS").map_or(usual, |count| count.parse().unwrap())).map(Dice)
}

/// The limits only end a test that runs away: the clock counts work, and allows about 10^10 steps.
pub fn session(engine: Engine, rules: &str) -> Session {
    let mut session = Session::builder()
        .engine(engine)
        .threads(2)
        .clock(counting_clock())
        .timeout(Duration::from_secs(3000))
        .max_memory(8 << 30)
        .build();
    session.run("rules", rules).unwrap_or_else(|diagnostic| panic!("{rules}\n{diagnostic}"));
    session
}

/// Asserts that the engines give the same answers, and errors in the same places. Returns how many
/// questions had an answer, and the plan.
pub fn agree(rules: &str, questions: &[impl AsRef<str>]) -> (usize, String) {
    let [mut auto, mut plain] = [Engine::Auto, Engine::Plain].map(|engine| session(engine, rules));
    let mut answered = 0;
    for question in questions.iter().map(AsRef::as_ref) {
        match (auto.told(question), plain.told(question)) {
            (Ok(fast), Ok(slow)) => {
                // Unless it is that of a draw, a summary shows the cycle that its engine met first.
                let [fast, slow] = [&fast, &slow].map(|own| match own.find("\n  cycle ") {
                    Some(cycle) if !own.contains("outcome  D") => &own[..cycle + 8],
                    _ => &own[..],
                });
                let parting = fast.bytes().zip(slow.bytes()).take_while(|(a, b)| a == b).count();
                assert!(
                    fast == slow,
                    "{rules}\n{question}\npart after {:?}",
                    fast.get(parting.saturating_sub(200)..parting)
                );
                answered += 1;
            }
            // Values from a table or typed rules may spare an outcome's search its first wrong move, but not the next.
            (Err(fast), Err(slow))
                if question.contains("good(")
                    && [fast.cause(), slow.cause()] == [Cause::Error; 2]
                    && auto.plan().contains("left to the ") => {}
            (Err(fast), Err(slow)) => assert_same_fault(&fast, &slow, &format!("{rules}\n{question}")),
            // An outcome may be settled before the move that is wrong is tried.
            (Err(diagnostic), _) | (_, Err(diagnostic))
                if question.contains("good(") && diagnostic.cause() == Cause::Error => {}
            // A law values every piece, even beside one that has ended the compound.
            (Err(diagnostic), _) if rules.contains(" ^ ") && diagnostic.cause() == Cause::Error => {}
            (Err(diagnostic), _) => panic!("{rules}\n{question}\nonly the fast engine fails:\n{diagnostic}"),
            (_, Err(diagnostic)) => panic!("{rules}\n{question}\nonly the plain engine fails:\n{diagnostic}"),
        }
    }
    (answered, auto.plan())
}

/// The rules with the same moves, but which neither the planner nor typed rules can read, so that the search and the laws do all the work.
pub fn unreadable(rules: &str) -> String {
    rules.replacen("{\n", "{\n  let hidden = {0: n}\n", 1)
}
