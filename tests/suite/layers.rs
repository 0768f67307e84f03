//! Imports point one way, and only the binary touches the terminal.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::common::{ROOT, assert_none, files_under, has_extension};

const LAYERS: &str = "diagnostic limits cache theory syntax ir lower value definitions eval solve render mllego answer io disk machine data report prelude session";

/// Each module by its path from `src`, with its code. Tests may import anything, and are left out.
fn modules() -> impl Iterator<Item = (PathBuf, String)> {
    files_under("src").into_iter().filter(|path| has_extension(path, "rs")).filter_map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        let path = path.strip_prefix(Path::new(ROOT).join("src")).unwrap().with_extension("");
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code = code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        path.iter().all(|part| part != "tests").then_some((path, code))
    })
}

/// The library's files, each with its layer and its code.
fn library() -> impl Iterator<Item = (PathBuf, String, String)> {
    modules().filter_map(|(path, code)| {
        let layer = path.iter().next()?.to_str()?.to_owned();
        (!["bin", "bindings", "lib"].contains(&&*layer)).then_some((path, layer, code))
    })
}

/// The paths that a piece of code names, with each `a::{b, c}` spelt out.
fn paths_in(code: &str) -> Vec<Vec<&str>> {
    let (mut paths, mut path, mut groups, mut goes_on) = (vec![], vec![], vec![], false);
    for token in Regex::new(r#"::\{|::|\w+|'\\?.'|"(\\.|\\\n|[^"\\])*"|\S"#)
        .unwrap()
        .find_iter(code)
        .map(|token| token.as_str())
    {
        match token {
            "::" => {}
            "::{" => groups.push(path.clone()),
            word if goes_on => path.push(word),
            other => {
                paths.extend((path.len() > 1).then_some(path));
                groups.pop_if(|_| other == "}");
                path = groups.last().filter(|_| other == ",").cloned().unwrap_or_else(|| vec![other]);
            }
        }
        goes_on = token.starts_with("::") || token == "," && !groups.is_empty();
        goes_on &= path.last() != Some(&"}");
    }
    paths.retain(|path| path.last() != Some(&"}"));
    paths
}

/// The pairs of files in one folder that import each other. A folder within it counts as one file. A `mod.rs`
/// imports nothing by declaring or re-exporting, and a name that it re-exports is that of the file that has it.
fn mutual_imports(files: impl Iterator<Item = (PathBuf, String)>) -> Vec<(PathBuf, PathBuf)> {
    let export = Regex::new(r"\bpub(\(\w+\))? use [^;]*;").unwrap();
    let module = |path: PathBuf| {
        if path.ends_with("mod") || path.ends_with("main") {
            path.with_file_name("").components().collect()
        } else {
            path
        }
    };
    let files: BTreeMap<PathBuf, String> = files.map(|(path, code)| (module(path), code)).collect();
    let resolve = |from: &Path, path: &[&str]| {
        let (mut at, rest) = match path[0] {
            "crate" => (from.iter().take(if from.starts_with("bin") { 2 } else { 0 }).collect(), &path[1..]),
            first if matches!(first, "self" | "super") || files.contains_key(&from.join(first)) => {
                (from.to_owned(), path)
            }
            _ => return None,
        };
        for &name in rest.iter().filter(|&&name| name != "self") {
            if name == "super" {
                at.pop();
            } else if files.contains_key(&at.join(name)) {
                at.push(name);
            } else {
                let exports = export.find_iter(files.get(&at)?).flat_map(|line| paths_in(line.as_str()));
                let home = exports
                    .filter(|path| path.last() == Some(&name))
                    .map(|path| at.join(path[usize::from(path[0] == "self")]));
                return Some(home.into_iter().find(|home| files.contains_key(home)).unwrap_or(at.clone()));
            }
        }
        Some(at)
    };
    let mut imports = BTreeSet::new();
    for (from, code) in &files {
        for to in paths_in(&export.replace_all(code, "")).iter().filter_map(|path| resolve(from, path)) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let [from, to] = [from, &to].map(|path| path.iter().take(shared + 1).collect::<PathBuf>());
            imports.insert((from, to));
        }
    }
    imports.iter().filter(|(a, b)| a < b && imports.contains(&(b.clone(), a.clone()))).cloned().collect()
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    // The evaluator holds compiled code, and that code takes the evaluator.
    let pairs = mutual_imports(modules()).into_iter().filter(|(first, _)| first != Path::new("eval"));
    assert_none(pairs.map(|(a, b)| format!("{} and {} import each other", a.display(), b.display())));
}

#[test]
fn a_mutual_import_is_found_however_it_is_spelt() {
    let count = |folder: &str, a: &str, b: &str| {
        let files = [("f/mod", folder), ("f/a", a), ("f/b/mod", ""), ("f/b/inner", b)];
        mutual_imports(files.into_iter().map(|(path, code)| (path.into(), code.into()))).len()
    };
    for import in ["use crate::f::a::A;", "use super::super::{Own, a::{self, A},};", "crate::f::A::new();"] {
        assert_eq!(count("pub use a::A;", "use super::b::B;", import), 1, "{import}");
        assert_eq!(count("pub use a::A;", "use super::Own;", import), 0, "{import}");
    }
    assert_eq!(count("use self::a::A;", "use super::Own;", ""), 1);
    assert_eq!(count("a::run();", "use super::{Own};", ""), 1);
}

#[test]
fn each_module_imports_only_those_before_it() {
    let rank = |layer: &str| LAYERS.split(' ').position(|known| known == layer);
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*\})").unwrap();
    let first_name = Regex::new(r"(\w+)(?:::(?:\w+|\{[^}]*\}))*").unwrap();
    let mut complaints = vec![];
    for (path, layer, code) in library() {
        let own = rank(&layer).unwrap_or_else(|| panic!("{layer} has no place among the layers"));
        // The brick puzzle knows nothing of the game engine.
        let engine = rank("theory")..=rank("solve");
        let is_barred = |other| other > own || (layer == "mllego" && engine.contains(&Some(other)));
        for paths in import.captures_iter(&code) {
            for name in first_name.captures_iter(&paths[1]) {
                if rank(&name[1]).is_none_or(is_barred) {
                    complaints.push(format!("{} imports {}", path.display(), &name[1]));
                }
            }
        }
    }
    assert_none(complaints);
}

#[test]
fn the_library_touches_no_terminal_or_disk() {
    let outside = Regex::new(r"\b(e?print(ln)?!|dbg!|std(in|out|err)\(\)|std::fs\b|process::exit)").unwrap();
    assert_none(library().filter(|(_, layer, _)| layer != "disk").filter_map(|(path, _, code)| {
        outside.find(&code).map(|found| format!("{} uses {}", path.display(), found.as_str()))
    }));
}
