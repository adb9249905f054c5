//! A game that uses wasm-bindgen is bundled, unzipped elsewhere, and played.

use std::fs;
use std::path::Path;
use std::process::Command;

use bowsprite::Color;

use crate::browser::Browser;
use crate::desktop::play;
use crate::install::PLAIN;
use crate::outside::{Outside, assert_squares};
use crate::site::{host, outcome, repository, target_folder};

const MANIFEST: &str = "rand = '0.10'\n\
    [[bin]]\nname = 'dice'\npath = 'src/main.rs'\n\
    [target.wasm32-unknown-unknown.dependencies]\nwasm-bindgen = '0.2'\n";

fn bundle(game: &Outside) -> Command {
    let mut tool = Command::new(env!("CARGO_BIN_EXE_bowsprite"));
    tool.args(["bundle", "--out=zips"]).args(PLAIN).current_dir(game.path(""));
    // The second is for wasm-bindgen's tool, which is then quicker to build.
    tool.env("CARGO_TARGET_DIR", target_folder()).env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
    tool
}

#[test]
fn a_game_on_rand_is_bundled_and_each_zip_plays_elsewhere() {
    let game = Outside::new();
    game.write("src/main.rs", include_str!("dice.rs"));
    game.draw("assets/船.png", Color::RED);
    game.configure(MANIFEST);

    let Some((succeeded, said)) = outcome(&mut bundle(&game)) else { return };
    let advice = said.lines().find_map(|line| line.strip_prefix("  cargo add getrandom"));
    assert!(!succeeded && advice.is_some(), "{said}");
    let words = format!("add getrandom{}", advice.unwrap());
    let mut cargo = Command::new(env!("CARGO"));
    assert!(
        cargo.args(words.split(' ')).current_dir(game.path("")).output().unwrap().status.success()
    );
    let (succeeded, said) = outcome(&mut bundle(&game)).unwrap();
    assert!(succeeded, "{said}");

    let elsewhere = tempfile::tempdir().unwrap();
    let unzip = |platform: &str| {
        let (zip, folder) = (format!("zips/dice-{platform}.zip"), elsewhere.path().join(platform));
        let status = Command::new("unzip")
            .arg("-qd")
            .arg(&folder)
            .arg(game.path(&zip))
            .env("LC_ALL", "C.UTF-8")
            .status();
        assert!(status.unwrap().success());
        folder
    };
    let web = unzip("web");
    let desktop =
        unzip(&format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH)).join("dice");
    drop(game);

    assert_licenses(&web, "wasm-bindgen", "arboard");
    assert_licenses(&desktop, "arboard", "wasm-bindgen");
    if let Some(picture) = play(Command::new(desktop.join("dice")).current_dir("/")) {
        assert_eq!(picture.get(640, 360), Some(Color::RED));
    }
    plays_in_a_browser(&host(web.into()));
}

/// The file names what is linked on its platform, and nothing that only builds the game.
fn assert_licenses(folder: &Path, linked: &str, unlinked: &str) {
    let file = fs::read_to_string(folder.join("LICENSES.txt")).unwrap();
    let entry = |name: &str| file.split("\n\n").find(|it| it.starts_with(&format!("{name} ")));
    assert!(
        [linked, "bowsprite", "rand", "The Rust"].iter().all(|it| entry(it).is_some()),
        "{file}"
    );
    assert!([unlinked, "outside", "syn"].iter().all(|it| entry(it).is_none()), "{file}");
    let symphonia = entry("symphonia").unwrap();
    for words in ["MPL-2.0", "Source: https://github.com/pdeljanov/Symphonia", "on crates.io"] {
        assert!(symphonia.contains(words), "{symphonia}");
    }
    assert!(file.contains("Mozilla Public License Version 2.0"));
    assert!(!file.contains("No text supplied") && !file.contains(repository().to_str().unwrap()));
}

fn plays_in_a_browser(url: &str) {
    let Some(mut browser) = Browser::start(&[]) else { return };
    let rolls = [(); 2].map(|()| {
        browser.open(url, "running");
        browser.hear("rolled")
    });
    assert_ne!(rolls[0], rolls[1]);
    // A second run of `main` would roll again first.
    assert_eq!(browser.hear(""), "called with 船");
    assert_squares(&mut browser, &[Color::RED]);
    assert_eq!(browser.run("return wasm_bindgen.shout('zoë')"), "ZOË");

    browser.open(&format!("{url}?=lost.png"), "failed");
    browser.assert_failed("there is no file or folder lost.png");
}
