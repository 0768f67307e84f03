//! What `:help`, `:show` and `:list` say.

use kalmar::{Description, Diagnostic, Session, nearest};

/// What can follow a `:`.
#[derive(Clone, Copy)]
pub struct PromptCommand {
    pub name: &'static str,
    /// What follows the name.
    pub argument: &'static str,
    help: &'static str,
}

const fn command(name: &'static str, argument: &'static str, help: &'static str) -> PromptCommand {
    PromptCommand { name, argument, help }
}

pub const COMMANDS: [PromptCommand; 11] = [
    command("help", "[NAME]", "this page, or what a name or keyword means"),
    command("show", "NAME", "the source of a definition, even a built-in one"),
    command("load", "FILE", "run a file"),
    command("list", "[all]", "your definitions, or the built-in ones"),
    command("reload", "", "run the loaded files again, as they now are"),
    command("diff", "[NAME] [for CLAUSES]", "what the last reload or redefinition changed"),
    command("edit", "[NAME]", "open your editor, and enter or load what you write"),
    command("save", "FILE", "write your definitions to a file"),
    command("time", "[EXPR]", "time one entry, or switch all timing on or off"),
    command("plan", "[EXPR]", "the method of each move line of one game, or all"),
    command("quit", "", "leave; so does Ctrl-D"),
];

const INTRODUCTION: &str = "\
Enter an expression or a definition. `_` is the last result.

  game take(n) { move self(n - k) for k in [1, 3, 4] }
  take(10) + nim(3)
  table(grundy(take(n)) for n in 0..13)";

const KEYS: &str = "\
An unfinished entry goes on in the next line; Alt-Enter starts one anywhere.
Tab completes a name or field. Ctrl-C stops a run, and keeps what is finished.";

/// Some words of the language, an example with them, and what they mean.
const KEYWORDS: [(&str, &str, &str); 16] = [
    (
        "game move self where",
        "game split(n) where n >= 1 { move self(a) + self(n - a) for a in 1..<n }",
        "A game is its positions and its moves. `self` is the game being defined, `where` says which \
         arguments are positions, and a target that is no position is no move.",
    ),
    (
        "left right",
        "game trade(n) { left move self(n - 1); right move self(n - 2) }; options(trade(5), left)",
        "`left move` and `right move` give one player's moves, and make a game partizan. `options`, `moves`, \
         `winning`, `best` and `play` then take the player.",
    ),
    (
        "* ↑ ↓ ± |",
        "{2 | -1/2} + *2 + ↑ + ±1",
        "Values of games. `{a | b}` has Left's options before the bar and Right's after it. `*2` is a nimber, \
         `↑` and `↓` are up and down, and `±x` is `{x | -x}`. Between two numbers, `*` multiplies and `|` joins their bits.",
    ),
    (
        "same",
        "game two(a, b) { move self(a - 1, b); move self(a, b - 1); same self(b, a) }",
        "In a game, names a position that plays the same, so that only one of the two is searched.",
    ),
    ("fn", "fn square(n) = n * n", "A pure function. A recursive one is memoised."),
    ("let", "let (a, b) = (3, 5)", "A constant. It keeps its value when other definitions change."),
    (
        "check",
        "check good(nim(n, n)) for n in 0..99",
        "Passes if the test holds for every binding, and otherwise shows the first for which it fails.",
    ),
    (
        "use",
        "use \"rules.kal\" as rules",
        "Brings a file's definitions: plain, or with `as` as `rules.name`.",
    ),
    (
        "for in if with by",
        "[n for n in 0..99 by 3 with g = grundy(kayles(n)) if g > 4]",
        "Clauses, read from left to right, serve moves, checks, lists, sets and calls.",
    ),
    (
        "map",
        "{\"a\": 1, \"b\": 2}[\"b\"]",
        "A map gives a value for each key. `{:}` is the empty one, and `put` changes a key.",
    ),
    (
        "fraction /",
        "1 / 2 + 1 / 3",
        "Numbers are exact, and of any size. `/` may give a fraction, and `//` rounds down.",
    ),
    ("key", "sort([\"ccc\", \"a\"], key = len)", "`sort`, `min` and `max` can go by a function's values."),
    ("then else", "if even(n) then n / 2 else 3 * n + 1", "Chooses between two values."),
    (
        "and or not xor true false",
        "even(5 xor 3) and not (true or false)",
        "`and`, `or` and `not` take truth values; `xor` takes numbers or sets.",
    ),
    (
        "as + ^ v disjunctive diminished conjunctive continued selective shortened",
        "grundys(10) as selective",
        "A move in a compound is made in one component (disjunctive, `g + h`), in all (conjunctive, `g ^ h`), \
         or in some (selective, `g v h`). The diminished and shortened compounds are the first and third, but \
         end once any component has; the continued one is the second, but goes on until all have ended. \
         `as` plays every compound in a game in one way.",
    ),
    (
        "normal misere misère",
        "outcome(nim(1, 1), misere)",
        "Whoever cannot move loses in normal play, and wins in misère play.",
    ),
];

/// The first command that starts with the word.
pub fn find_command(word: &str) -> Result<PromptCommand, Diagnostic> {
    let word = match word {
        "exit" => "quit",
        "?" => "help",
        word => word,
    };
    COMMANDS.into_iter().find(|command| command.name.starts_with(word)).ok_or_else(|| {
        let near = nearest(word, COMMANDS.map(|command| command.name));
        let hint =
            near.map_or("`:help` lists the commands".to_owned(), |near| format!("did you mean `:{near}`?"));
        Diagnostic::error(format!("unknown command `:{word}`"), Some(&hint))
    })
}

pub fn overview() -> String {
    let commands = COMMANDS.map(|PromptCommand { name, argument, help }| {
        format!("  :{:26} {help}", format!("{name} {argument}"))
    });
    format!("{INTRODUCTION}\n\n{}\n\n{KEYS}", commands.join("\n"))
}

pub fn about(name: &str, session: &Session) -> Result<String, Diagnostic> {
    let keyword = KEYWORDS.iter().find(|(words, ..)| words.split(' ').any(|word| word == name));
    let command = COMMANDS.iter().find(|command| command.name == name.trim_start_matches(':'));
    match (find(name, session), keyword, command) {
        (Ok(Description { head, help, example, .. }), ..) => {
            Ok(entry(&head, &help) + &example.map(|line| format!("\n\n  {line}")).unwrap_or_default())
        }
        (_, Some((_, example, help)), _) => Ok(entry(example, help)),
        (_, _, Some(PromptCommand { name, argument, help })) => {
            Ok(entry(&format!(":{name} {argument}"), help))
        }
        (Err(fault), ..) => Err(fault),
    }
}

pub fn source(name: &str, session: &Session) -> Result<String, Diagnostic> {
    let Description { head, help, source, .. } = find(name, session)?;
    let described = || format!("## {help}\n# {head} is part of the interpreter, and has no Kalmar source.");
    Ok(source.unwrap_or_else(described))
}

pub fn own(session: &Session) -> String {
    let own = session.definitions().into_iter().filter(|definition| definition.topic.is_none());
    let heads: Vec<_> = own.map(|definition| definition.head).collect();
    if heads.is_empty() {
        "nothing is defined yet; `:list all` shows what is built in".into()
    } else {
        heads.join("\n")
    }
}

pub fn library(session: &Session) -> String {
    let mut definitions = session.definitions();
    definitions.sort_by_key(|definition| definition.topic);
    let topics = definitions.chunk_by(|a, b| a.topic == b.topic).filter_map(|chunk| {
        let names: Vec<_> = chunk.iter().map(|definition| &*definition.name).collect();
        Some(entry(chunk[0].topic?, &names.join(" ")))
    });
    topics.collect::<Vec<_>>().join("\n")
}

pub fn find(name: &str, session: &Session) -> Result<Description, Diagnostic> {
    let mut definitions = session.definitions();
    if let Some(at) = definitions.iter().position(|definition| definition.name == name) {
        return Ok(definitions.swap_remove(at));
    }
    let call = name.split_once('(').map(|(callee, _)| callee).unwrap_or(name);
    let near = nearest(call, definitions.iter().map(|definition| &*definition.name));
    let hint =
        near.map_or("`:list all` shows what is built in".into(), |near| format!("did you mean `{near}`?"));
    Err(Diagnostic::error(format!("unknown name `{name}`"), Some(&hint)))
}

fn entry(head: &str, help: &str) -> String {
    let width = crate::terminal::columns().filter(|&own| own > 0).map_or(80, |own| own.clamp(20, 80));
    let options = textwrap::Options::new(width - 1).initial_indent("  ").subsequent_indent("  ");
    let paragraphs =
        help.split("\n\n").map(|paragraph| textwrap::fill(&paragraph.replace('\n', " "), &options));
    format!("{head}\n{}", paragraphs.collect::<Vec<_>>().join("\n\n")).trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_runs() {
        let examples = INTRODUCTION.lines().skip(2).chain(KEYWORDS.map(|(_, example, _)| example));
        let mut session = Session::builder().build();
        for example in ["let n = 6"].into_iter().chain(examples).filter(|example| !example.starts_with("use"))
        {
            session.run("help", example).unwrap();
        }
    }
}
