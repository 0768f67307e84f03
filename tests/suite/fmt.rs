//! `kalmar fmt`, on files as people save them.

use std::fs;

use crate::common::kalmar_in;

const ROUGH: &str = "game g(n){\nmove self(n-1)\n}";
const USUAL: &str = "game g(n) {\n  move self(n - 1)\n}\n";

fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

#[test]
fn a_check_names_the_files_that_a_run_then_rewrites() {
    let rough = ROUGH.as_bytes();
    let folder =
        folder(&[("a.kal", USUAL.as_bytes()), ("b/c.KAL", rough), (".git/d.kal", rough), ("e.txt", rough)]);
    let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let checked = kalmar_in(folder.path(), &["fmt", "--check", "."], b"");
    assert_eq!((checked.status, checked.out.replace('\\', "/")), (1, "./b/c.KAL\n".into()));
    assert_eq!(text("b/c.KAL"), ROUGH);

    assert_eq!(kalmar_in(folder.path(), &["fmt", "."], b"").status, 0);
    assert_eq!(["b/c.KAL", ".git/d.kal", "e.txt"].map(text), [USUAL, ROUGH, ROUGH]);
    assert_eq!(kalmar_in(folder.path(), &["fmt", "--check", "."], b"").status, 0);
}

#[test]
fn a_pipe_keeps_its_mark_and_its_line_ends() {
    let folder = folder(&[]);
    for end in ["\n", "\r\n", "\r"] {
        let saved = |text: &str| "\u{feff}".to_owned() + &text.replace('\n', end);
        for text in [ROUGH, USUAL] {
            let ran = kalmar_in(folder.path(), &["fmt"], saved(text).as_bytes());
            assert_eq!((ran.status, ran.out), (0, saved(USUAL)));
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_or_written_back_stays_as_it_is() {
    let wide: Vec<_> = "\u{feff}1+1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let kept: [(_, &[u8]); 3] =
        [("half.kal", b"game g(n){ move"), ("latin.kal", b"1+1 # caf\xe9"), ("wide.kal", &wide)];
    let folder = folder(&[&kept[..], &[("z.kal", ROUGH.as_bytes())]].concat());
    let ran = kalmar_in(folder.path(), &["fmt", "missing.kal", "."], b"");
    assert_eq!(ran.status, 2);
    for said in ["cannot read missing.kal", "half.kal:1:", "latin.kal is not UTF-8", "wide.kal is not UTF-8"]
    {
        assert!(ran.err.contains(said), "{}", ran.err);
    }
    for (name, bytes) in kept {
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), bytes);
    }
    assert_eq!(fs::read_to_string(folder.path().join("z.kal")).unwrap(), USUAL);
}
