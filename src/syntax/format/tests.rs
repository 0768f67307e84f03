use std::fs;
use std::path::Path;

use super::formatted;
use crate::diagnostic::SourceId;
use crate::dice::Dice;
use crate::syntax::tree::Statement;
use crate::syntax::{TokenKind, help_above, parse, tokens};

const SOURCE: SourceId = SourceId::PRELUDE;

fn usual(text: &str) -> String {
    formatted(text, SOURCE).unwrap_or_else(|faults| panic!("{}:\n{text}", faults[0].message()))
}

/// The tree without its places, the help of each statement, and the comments.
fn meaning(text: &str) -> Option<(String, Vec<String>, Vec<&str>)> {
    let tree = Some(parse(text, SOURCE)).filter(|tree| tree.faults.is_empty())?;
    let shown = format!("{:?}", tree.statements);
    let placeless = shown.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
    let help = |statement: &Statement| help_above(text, statement.span.start as usize);
    let comments =
        tokens(text).filter(|token| token.1 == TokenKind::Comment).map(|token| text[token.0].trim_end());
    Some((placeless.collect(), tree.statements.iter().map(help).collect(), comments.collect()))
}

fn sources(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.collect();
    paths.sort();
    let within = |path: &Path| match path.extension() {
        Some(kind) if kind == "kal" => fs::read_to_string(path).into_iter().collect(),
        _ if path.is_dir() => sources(path),
        _ => vec![],
    };
    paths.iter().flat_map(|path| within(path)).collect()
}

/// The same tokens with other white space, which may or may not mean the same.
fn shaken(text: &str, dice: &mut Dice) -> String {
    let (mut new, mut end) = (String::new(), 0);
    for (bytes, _) in tokens(text) {
        let gap = &text[end..bytes.start];
        new += match dice.below(40) {
            _ if gap.contains('\n') && gap.ends_with(' ') => dice.pick(&["\n   ", " \n\t", "\n\n     ", gap]),
            _ if gap.contains('\n') => gap,
            0 if new.ends_with(['(', ',', '+', '{', '=']) => dice.pick(&["\n ", " # so\n    ", "\n# so\n"]),
            1..8 => dice.pick(&[" ", "  ", "\t", "\u{a0}"]),
            8..16 if new.ends_with([',', '+', '=', '*']) => "",
            _ => gap,
        };
        new += &text[bytes.clone()];
        end = bytes.end;
    }
    new
}

#[test]
fn the_tree_and_the_comments_stay_and_the_output_is_left_alone() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut dice, mut read) = (Dice(17), 0);
    for text in ["src/prelude", "examples", "tests"].iter().flat_map(|folder| sources(&root.join(folder))) {
        for text in [shaken(&text, &mut dice), shaken(&text, &mut dice), text] {
            let Some(old) = meaning(&text) else {
                assert!(formatted(&text, SOURCE).is_err(), "{text}");
                continue;
            };
            let new = usual(&text);
            assert!(meaning(&new) == Some(old), "{text}\nbecame\n{new}");
            assert_eq!(usual(&new), new);
            read += 1;
        }
    }
    assert!(read > 300, "{read}");
}

#[test]
fn the_library_and_the_examples_are_formatted() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for text in ["src/prelude", "examples"].iter().flat_map(|folder| sources(&root.join(folder))) {
        assert_eq!(usual(&text), text);
    }
}

#[test]
fn spaces_follow_the_grammar() {
    for (given, wanted) in [
        ("-a- -b*( - c)", "-a - -b * (-c)"),
        ("f (x) [ 1 .. ] . a+xs[ ..< 2]", "f(x)[1..].a + xs[..<2]"),
        ("[k for k in 1 ..< n-1 by 2 if not(k in{1,2})]", "[k for k in 1..<n - 1 by 2 if not (k in {1, 2})]"),
        ("lego(s/m,h<=2)v(v)", "lego(s/m, h<=2) v (v)"),
        ("7/2+a /b+( a<=b )", "7/2 + a / b + (a <= b)"),
        ("{ \"a\" :1 };{ : };( 1 , )", "{\"a\": 1}; {:}; (1,)"),
        (
            "fn f(c:s|s / m,h<=inf,x:list (nat);y=1){y}",
            "fn f(c: s | s/m, h <= inf, x: list(nat); y = 1) { y }",
        ),
        ("game g (a) (n){move(0);same self(n) ;}", "game g(a)(n) { move (0); same self(n); }"),
        ("game g(n) { }", "game g(n) {}"),
        ("print(\"a  ,b\" )", "print(\"a  ,b\")"),
    ] {
        assert_eq!(usual(given), format!("{wanted}\n"));
    }
}

#[test]
fn lines_are_indented_by_what_is_open() {
    let wanted = "\
## Help.
game g(n)
  where n < 9
{
  # A move.
  move self(k) +
    self(1)
    for k in [
      1,  # one
      22  # two,
          # or so
    ]
  # The end.
}


fn f(n) =
  if n == 0 then
    1
  else if n == 1
  then 2
  else
    3
let rows = board([\"x.\",
                  \".o\"])
";
    assert_eq!(usual(wanted), wanted);
    let given = "\n\n ## Help.  \n game g(n)\nwhere n<9\n  {\n# A move.\nmove self(k)+\nself(1)\n for k in[\n\
        1,  # one\n22  # two,\n    # or so\n   ]\n# The end.\n  }\n\n\n\n\nfn f(n)=\nif n==0 then\n1\n   else if n==1\n\
        then 2\nelse\n3\nlet rows=board([\"x.\",\n                \".o\"])";
    assert_eq!(usual(given), wanted);
    assert_eq!(usual(" \n"), "");
}

#[test]
fn a_statement_never_comes_to_look_like_the_rest_of_the_last() {
    let text = "fn f(n) { let a = n\n(a, a) }\n";
    assert_eq!(usual(text), text);
}
