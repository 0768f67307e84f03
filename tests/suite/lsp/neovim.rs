//! A session in a real editor, set up as the manual says.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::common::{KALMAR, ROOT};

#[test]
#[ignore = "needs nvim"]
fn neovim_checks_renames_and_shows_values() {
    let manual = fs::read_to_string(format!("{ROOT}/docs/editors.md")).unwrap();
    let blocks: Vec<_> =
        manual.split("```lua\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("init.lua", &*format!("if vim.fn.has('nvim-0.11') == 1 then\n{}else\n{}end", blocks[0], blocks[1])),
        ("session.lua", include_str!("neovim.lua")),
        ("rules.kal", "## Take one or two.\ngame take(n) { move self(n - k) for k in 1..2 }\n"),
        (
            "main.kal",
            "use \"rules.kal\"\n\"😀\"; grundy(tkae(5))\nsave(\"out.csv\", table(n for n in 1..2))\n",
        ),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let path =
        env::join_paths([Path::new(KALMAR).with_file_name("")].into_iter().chain(env::split_paths(&path)));
    let mut command = Command::new("nvim");
    command.args([
        "--headless",
        "-n",
        "-i",
        "NONE",
        "-u",
        "init.lua",
        "main.kal",
        "-c",
        "luafile session.lua",
    ]);
    command.envs(["CONFIG", "DATA", "STATE", "CACHE"].map(|own| (format!("XDG_{own}_HOME"), folder.path())));
    let output =
        command.env("PATH", path.unwrap()).current_dir(&folder).stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap_or_default();
    assert!(
        read("main.kal").contains("\"😀\"; grundy(pile(5))") && read("rules.kal").contains("game pile(n)")
    );
    assert!(!folder.path().join("out.csv").exists());
}
