//! Imports point one way, and only the binary touches the terminal.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::common::{ROOT, assert_none, files_under, has_extension};

const LAYERS: &str =
    "diagnostic limits io theory syntax ir lower value eval solve mllego render report prelude session";

/// The library's files, each with its layer and its text. Tests may use any layer.
fn library() -> impl Iterator<Item = (PathBuf, String, String)> {
    files_under("src").into_iter().filter(|path| has_extension(path, "rs")).filter_map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        let path = path.strip_prefix(Path::new(ROOT).join("src")).unwrap().with_extension("");
        let layer = path.iter().next()?.to_str()?.to_owned();
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code = code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let is_test = path.iter().any(|part| part == "tests");
        (!is_test && layer != "bin" && layer != "lib").then_some((path, layer, code))
    })
}

#[test]
fn each_module_imports_only_those_before_it() {
    let rank = |layer: &str| LAYERS.split(' ').position(|known| known == layer);
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*\})").unwrap();
    let first_name = Regex::new(r"(\w+)(?:::(?:\w+|\{[^}]*\}))*").unwrap();
    let mut complaints = vec![];
    for (path, layer, code) in library() {
        let own = rank(&layer).unwrap_or_else(|| panic!("{layer} has no place among the layers"));
        let highest = if layer == "mllego" { rank("limits").unwrap() } else { own };
        for paths in import.captures_iter(&code) {
            for name in first_name.captures_iter(&paths[1]) {
                if rank(&name[1]).is_none_or(|other| other != own && other > highest) {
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
    assert_none(library().filter_map(|(path, _, code)| {
        outside.find(&code).map(|found| format!("{} uses {}", path.display(), found.as_str()))
    }));
}
