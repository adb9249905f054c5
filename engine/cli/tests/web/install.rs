//! The engine and the tool as users get them: from packages, or from git.
//!
//! Everything here is built under the profile `plain`, with the same features on, so that each
//! dependency is compiled once for the desktop and once for the web.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use bowsprite::prelude::*;

use crate::browser::Browser;
use crate::desktop::{play, programs};
use crate::site::{Site, repository, target_folder, tool};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const PLAIN: [&str; 2] =
    ["--profile=plain", "--features=bowsprite/all-formats,bowsprite/default"];
/// The workspace has shipyard without its default features, so the games outside it have them:
/// a new game by this flag, and the others by this end of a manifest.
const SHIPYARD_FLAG: &str = "--features=shipyard/default";
pub const SHIPYARD: &str = "\n[dependencies.shipyard]\nversion = '0.11'\n";

#[track_caller]
fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn cargo(folder: &Path, flags: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(flags.split(' ')).current_dir(folder).env("CARGO_TARGET_DIR", target_folder());
    cargo
}

/// The end of a manifest, with which a package shares the others' builds of its dependencies.
pub fn workspace_hack() -> String {
    format!(
        "\n[dependencies.workspace-hack]\npath = {:?}\n",
        repository().join("ci/workspace-hack")
    )
}

/// Gives a package outside the workspace the profile `plain`, and the versions that are built already.
pub fn equip(package: &Path) {
    fs::create_dir_all(package.join(".cargo")).unwrap();
    for name in ["Cargo.lock", ".cargo/config.toml"] {
        fs::copy(repository().join(name), package.join(name)).unwrap();
    }
}

/// Has an [equipped](equip) package take the packaged engine when it asks for a version.
pub fn stand_in_for_the_registry(package: &Path) {
    let patch = format!("\n[patch.crates-io]\nbowsprite.path = {:?}\n", packaged("bowsprite"));
    append(&package.join(".cargo/config.toml"), &patch);
}

fn append(file: &Path, text: &str) {
    fs::write(file, fs::read_to_string(file).unwrap() + text).unwrap();
}

/// Builds the package in a folder for the desktop.
pub fn desktop_program(folder: &Path, more_flags: &[&str]) -> Command {
    let (path, _) = programs(cargo(folder, "build").args(PLAIN).args(more_flags)).remove(0);
    let mut program = Command::new(path);
    program.current_dir(folder);
    program
}

/// What `cargo package` makes of the engine or the tool, unpacked. Cargo looks for no workspace above
/// a folder `target/package`.
pub fn packaged(name: &str) -> PathBuf {
    static PACKAGES: LazyLock<PathBuf> = LazyLock::new(|| {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("target");
        _ = fs::remove_dir_all(&target);
        let flags = "package --locked --allow-dirty --no-verify -p bowsprite -p bowsprite-cli";
        run(cargo(repository(), flags).env("CARGO_TARGET_DIR", &target));
        let packages = target.join("package");
        for file in ["bowsprite", "bowsprite-cli"].map(|name| format!("{name}-{VERSION}.crate")) {
            run(Command::new("tar").args(["-xmzf", &file]).current_dir(&packages));
        }
        packages
    });
    PACKAGES.join(format!("{name}-{VERSION}"))
}

#[test]
fn the_packaged_tool_builds_and_its_new_game_plays_on_the_web() {
    let [engine, cli] = ["bowsprite", "bowsprite-cli"].map(packaged);
    for folder in [&engine, &cli] {
        assert!(fs::read_to_string(folder.join("LICENSE")).unwrap().starts_with("MIT License"));
        assert!(folder.join("README.md").exists());
    }
    assert!(engine.join("docs/install.md").exists());

    equip(&cli);
    stand_in_for_the_registry(&cli);
    append(&cli.join("Cargo.toml"), &(workspace_hack() + SHIPYARD));
    let outside = tempfile::tempdir().unwrap();
    let game = outside.path().join("船 game");
    run(desktop_program(&cli, &[]).args(["new", "--name=web-船"]).arg(&game));
    let manifest = fs::read_to_string(game.join("Cargo.toml")).unwrap();
    assert!(manifest.contains(&format!("bowsprite = \"{VERSION}\"")), "{manifest}");

    equip(&game);
    stand_in_for_the_registry(&game);
    append(&game.join("Cargo.toml"), &workspace_hack());
    let Some(site) = Site::build(tool(&game).args(PLAIN).arg(SHIPYARD_FLAG), "new") else { return };
    let Some(mut browser) = Browser::start(&[]) else { return };
    browser.resize(UVec2::new(800, 600), 1.0);
    browser.open(&site.url, "running");
    assert_the_new_game(&browser.screenshot(), "new game on the web.png");
    browser.assert_quiet();
}

/// Commits the working tree to a new repository. The same tree gives the same commit, which Cargo
/// need not build again.
fn git_url() -> String {
    let bare = Path::new(env!("CARGO_TARGET_TMPDIR")).join("engine.git");
    _ = fs::remove_dir_all(&bare);
    for words in ["init", "add --all", "-c user.name=Test -c user.email= commit --message=Test"] {
        let mut git = Command::new("git");
        git.env("GIT_DIR", &bare).env("GIT_WORK_TREE", repository()).env_remove("GIT_INDEX_FILE");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        git.envs(
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2000-01-01T00:00:00Z")),
        );
        run(git.args(words.split(' ')).current_dir(repository()));
    }
    format!("file://{}", bare.display())
}

#[track_caller]
fn assert_the_new_game(picture: &Image, name: &str) {
    picture.save_png(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)).unwrap();
    let count = |rgb| picture.pixels().iter().filter(|pixel| **pixel == Color::hex(rgb)).count();
    // The sea, the coins and the boat's hull.
    let counts = [0x1d5c87, 0xffcd3c, 0x9c6238].map(count);
    assert!(counts[0] > 100_000 && counts[1] > 2000 && counts[2] > 200, "{name}: {counts:?}");
}

#[test]
fn a_new_game_plays_on_the_engine_from_git() {
    let outside = tempfile::tempdir().unwrap();
    let game = outside.path().join("船 game");
    let flags = ["new", "--name=new-船", "--engine", &git_url()];
    run(Command::new(env!("CARGO_BIN_EXE_bowsprite")).args(flags).arg(&game));
    equip(&game);
    append(&game.join("Cargo.toml"), &workspace_hack());

    if let Some(picture) = play(&mut desktop_program(&game, &[SHIPYARD_FLAG])) {
        assert_the_new_game(&picture, "new game on the desktop.png");
    }
}
