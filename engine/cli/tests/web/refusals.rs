//! What the tool refuses before it builds anything.

use std::process::Command;

use crate::outside::Outside;
use crate::site::{outcome, repository, tool};

#[track_caller]
fn assert_refused(tool: &mut Command, words: &str) {
    if let Some((succeeded, said)) = outcome(tool) {
        assert!(!succeeded && said.contains(words) && !said.contains("Compiling"), "{said}");
    }
}

#[test]
fn an_old_wasm_bindgen_gets_the_command_that_updates_it() {
    let game = Outside::new();
    game.write("old/Cargo.toml", "[package]\nname = 'wasm-bindgen'\nversion = '0.2.94'");
    game.write("old/src/lib.rs", "");
    game.configure("wasm-bindgen.path = 'old'");
    assert_refused(&mut game.tool(), "0.2.95 or later. Run:\n  cargo update wasm-bindgen");
}

#[test]
fn a_missing_target_gets_the_command_that_installs_it() {
    let empty = tempfile::tempdir().unwrap();
    let mut tool = tool(repository());
    let output = tool.env("RUSTC", "false").env("XDG_CACHE_HOME", empty.path()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("rustup target add wasm32-unknown-unknown"), "{said}");
}

#[test]
fn bad_settings_and_names_are_refused_with_their_cause() {
    let game = Outside::new();
    for (setting, words) in [
        ("asets = []", "unknown field `asets`"),
        ("assets = ['art']", "`assets` names \"art\", which is not in"),
        ("later = ['/art']", "only relative paths"),
        ("page = 'lost.html'", "`page` names \"lost.html\", which does not exist"),
        ("assets = ['.']", "would publish the game's source"),
    ] {
        game.configure(&format!("[package.metadata.bowsprite]\n{setting}"));
        assert_refused(&mut game.tool(), words);
    }
    game.configure("");
    game.write("mine/index.html", "");
    assert_refused(game.tool().args(["--out", "mine"]), "index.html is not from an earlier build");
    assert_refused(tool(repository()).args(["--example", "helo"]), "-p bowsprite --example hello");
    assert_refused(tool(repository()).args(["-p", "bowsprite-art"]), "not depend on bowsprite");
}
