//! A game outside the workspace, with files of its own, on the packaged engine.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bowsprite::prelude::*;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;
use tempfile::TempDir;

use crate::Process;
use crate::browser::Browser;
use crate::desktop::play;
use crate::install::{
    PLAIN, SHIPYARD, VERSION, desktop_program, equip, stand_in_for_the_registry, workspace_hack,
};
use crate::site::{Site, outcome, status, tool};

const TITLE: &str = "</title><script>alert(1)</script> & {{version}} 船";
const ODD_NAME: &str = "assets/art/船 #1 100%?.png";

pub struct Outside(TempDir);

impl Outside {
    pub fn new() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        game.configure("");
        game.write("src/main.rs", include_str!("game.rs"));
        equip(game.0.path());
        stand_in_for_the_registry(game.0.path());
        game
    }

    /// `rest` follows the engine among the dependencies.
    pub fn configure(&self, rest: &str) {
        let package = "[package]\nname = 'outside'\nversion = '1.0.0'\nedition = '2024'";
        let (hack, engine) = (workspace_hack(), format!("bowsprite = '{VERSION}'"));
        self.write(
            "Cargo.toml",
            &format!("{package}{hack}{SHIPYARD}[dependencies]\n{engine}\n{rest}"),
        );
    }

    pub fn tool(&self) -> Command {
        let mut tool = tool(self.0.path());
        tool.args(PLAIN);
        tool
    }

    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn draw(&self, name: &str, color: Color) {
        Image::from_fn(8, 8, |_, _| color).unwrap().save_png(self.path(name)).unwrap();
    }

    fn write_sheet(&self, name: &str, image: &str) {
        let frames = json!({ "a": { "frame": { "x": 0, "y": 0, "w": 8, "h": 8 } } });
        self.write(name, &json!({ "frames": frames, "meta": { "image": image } }).to_string());
    }
}

fn url(site: &str, paths: &[&str]) -> String {
    let words =
        paths.iter().map(|path| format!("={}&", utf8_percent_encode(path, NON_ALPHANUMERIC)));
    format!("{site}?{}", String::from_iter(words))
}

#[track_caller]
pub fn assert_squares(browser: &mut Browser, colors: &[Color]) {
    let picture = browser.screenshot();
    let found = (0..colors.len() as u32).filter_map(|i| picture.get(200 + 20 * i, 150));
    assert_eq!(found.collect::<Vec<_>>(), colors);
    browser.assert_quiet();
}

#[test]
fn a_game_on_the_packaged_engine_builds_loads_its_files_and_is_served() {
    let game = Outside::new();
    game.configure(
        "[package.metadata.bowsprite]\nlater = ['assets/two']\nexclude = ['assets/raw']",
    );
    game.draw(ODD_NAME, Color::RED);
    game.write_sheet(
        "assets/sheets/hero.json",
        &ODD_NAME.replace("assets", "..").replace('/', "\\"),
    );
    game.write_sheet("assets/sheets/lost.json", "gone.png");
    game.draw("assets/sheets/lost.png", Color::WHITE);
    game.draw("assets/loose/a.png", Color::GREEN);
    game.write_sheet("assets/two/level.json", "tiles.png");
    game.draw("assets/two/tiles.png", Color::BLUE);
    let level = fs::read_to_string(game.0.path().join("assets/two/level.json")).unwrap();
    game.write("assets/two/marked.json", &format!("\u{feff}{level}"));
    game.write("assets/empty.txt", "");
    for private in ["assets/raw/a.psd", "assets/.env", "assets/maker/Cargo.toml"] {
        game.write(private, "");
    }
    let paths = ["assets/loose", "+assets/two/level.json"];
    if let Some(picture) = play(desktop_program(game.0.path(), &[]).args(paths)) {
        assert_eq!([640, 660].map(|x| picture.get(x, 360)), [Color::GREEN, Color::BLUE].map(Some));
    }

    let Some(site) = Site::build(game.tool().args(["--title", TITLE]), "outside") else { return };
    assert!(
        ["raw", ".env", "maker"].iter().all(|it| !site.folder.join("assets").join(it).exists())
    );

    let Some(mut browser) = Browser::start(&[]) else { return };
    files_load_as_on_the_desktop(&mut browser, &site);
    a_missing_file_is_named(&mut browser, &site);
    it_is_served_in_a_page_of_its_own(&mut browser, &game, &site.folder);
}

fn files_load_as_on_the_desktop(browser: &mut Browser, site: &Site) {
    let watch = "window.bars = []; addEventListener('bowsprite', ({ detail }) => detail.state == 'loading' \
        && queueMicrotask(() => bars.push(document.querySelector('progress').value)))";
    browser.inject(watch);
    browser.open(
        &url(&site.url, &["assets/sheets/hero.json", r".\assets\loose", ODD_NAME]),
        "running",
    );
    assert_squares(browser, &[Color::RED, Color::GREEN, Color::RED]);
    assert_eq!(browser.run("return document.title"), TITLE);
    assert_eq!(browser.run("return [bars[0], bars.at(-1)]"), json!([0, 1]));
    let fetched =
        browser.run("return performance.getEntriesByType('resource').map((it) => it.name)");
    assert!(fetched.to_string().contains("hero.json") && !fetched.to_string().contains("/two/"));

    browser.open(&url(&site.url, &["+assets/two/level.json", "+assets/two/tiles.png"]), "running");
    assert_eq!([browser.hear("progress"), browser.hear("progress")], ["progress 0", "progress 1"]);
    assert_squares(browser, &[Color::BLUE; 2]);

    browser.open(&url(&site.url, &["assets/two/tiles.png", "assets/sheets/lost.json"]), "running");
    browser.hear_complaint("stood still to fetch assets/two/tiles.png");
    browser.hear_complaint("gone.png does not exist; using assets/sheets/lost.png");
    assert_squares(browser, &[Color::BLUE, Color::WHITE]);

    browser.open(&url(&site.url, &["assets/two/marked.json"]), "running");
    browser.hear_complaint("stood still to fetch assets/two/marked.json");
    browser.hear_complaint("stood still to fetch assets/two/tiles.png");
    assert_squares(browser, &[Color::BLUE]);
}

fn a_missing_file_is_named(browser: &mut Browser, site: &Site) {
    let mut assert_fails = |path: &str, words: &str| {
        browser.open(&url(&site.url, &[path]), "failed");
        if words.contains("404") {
            browser.hear_complaint("Failed to load resource");
        }
        browser.assert_failed(words);
    };
    assert_fails("assets/nothing.png", "there is no file or folder assets/nothing.png");
    assert_fails("+assets/three", "there is no file or folder assets/three");
    assert_fails(
        "assets/Loose/A.png",
        "letter case counts on the web, and it has assets/loose/a.png",
    );
    fs::remove_file(site.folder.join("assets/two/tiles.png")).unwrap();
    for path in ["+assets/two", "assets/two/tiles.png"] {
        assert_fails(path, "cannot fetch assets/two/tiles.png: the server answers 404");
    }
    fs::write(site.folder.join("assets/loose/a.png"), "<h1>Oops</h1>").unwrap();
    assert_fails(ODD_NAME, "cannot fetch assets/loose/a.png: the server's copy is not the");
}

fn it_is_served_in_a_page_of_its_own(browser: &mut Browser, game: &Outside, site: &Path) {
    let (succeeded, said) = outcome(game.tool().args(["--out", "."])).unwrap();
    assert!(!succeeded && said.contains("is not from an earlier build"), "{said}");

    game.configure("[package.metadata.bowsprite]\nassets = ['assets/art']\npage = 'own.html'");
    game.write(
        "own.html",
        "<!doctype html><title>Own</title><link rel=icon href=data:,><body style='margin: 0'>\
         <canvas id=glcanvas width=400 height=300 style='display: block'></canvas>\
         <script src=gl.js></script><script src=bowsprite.js></script>",
    );
    fs::write(site.join("notes.txt"), "mine").unwrap();
    let mut tool = game.tool();
    tool.args(["--serve", "--port=0", "--out"])
        .arg(site)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = Process(tool.spawn().unwrap());
    let mut said = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let served = said.find_map(|line| Some(line.strip_prefix("serving ")?.to_owned())).unwrap();
    assert!(site.join("notes.txt").exists() && !site.join("assets/sheets").exists());

    browser.open(&url(&served, &[ODD_NAME]), "running");
    assert_squares(browser, &[Color::RED]);
    assert_eq!(browser.run("return document.title"), "Own");

    let address = served.trim_start_matches("http://").trim_end_matches('/');
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    let beside = site.with_file_name("beside.txt");
    fs::write(&beside, "not in the site").unwrap();
    let absolute = format!("/{}", beside.display());
    for path in ["/../beside.txt", "/%2e%2e%2fbeside.txt", &absolute, "/assets", "/notes.txt"] {
        assert_eq!(status(address, "GET", path), 404, "{path}");
    }
    assert_eq!(status(address, "GET", "/gl.js?v=1"), 200);
    assert_eq!(status(address, "POST", "/gl.js"), 501);
}
