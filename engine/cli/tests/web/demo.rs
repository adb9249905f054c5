//! The demo and hello world, as they are published.

use std::process::Command;
use std::sync::LazyLock;

use bowsprite::prelude::*;
use serde_json::Value;

use crate::browser::{self, Browser};
use crate::drivers::{Kind, ON_MESA};
use crate::site::{Site, repository, tool};
use crate::{desktop, distances, games};

/// The notice that the game has ended would cover the last frame.
const NO_NOTICE: &str =
    "addEventListener('bowsprite', (it) => it.detail.state == 'ended' && it.preventDefault())";

/// Gives the desktop's statistics.
fn assert_as_on_the_desktop(site: &Site, browser: &Browser, flags: &str) -> Value {
    let file = site.folder.with_extension("png");
    let flags = flags.split(' ').chain(["--backend=software", "--stats", "--screenshot"]);
    let output = Command::new(desktop::demo()).args(flags).arg(&file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_as_last_drawn(site, browser);
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Against the last picture that the desktop drew.
fn assert_as_last_drawn(site: &Site, browser: &Browser) {
    let file = site.folder.with_extension("png");
    // The nearest filter may pick the other texel where a sample lies on an edge.
    let apart = distances(&Image::load(file).unwrap(), &browser.screenshot());
    let differing = apart.iter().filter(|&&distance| distance > 5).count();
    println!("{differing} of {} pixels differ by over 5", apart.len());
    assert!(differing * 100 < apart.len(), "{differing} pixels differ");
}

#[test]
fn the_demo_is_small_and_draws_what_the_desktop_does() {
    let Some(site) = Site::build(&mut tool(repository()), "demo") else { return };
    let size = site.gzipped_size();
    println!("the demo is {size} bytes gzipped");
    assert!(!site.folder.join("assets/generator").exists());

    let Some(mut browser) = Browser::start(&ON_MESA) else { return };
    browser.open(&format!("{}?help", site.url), "ended");
    assert!(browser.text().contains("--autoplay"), "{}", browser.text());
    browser.open(&format!("{}?ref=x&autoplay=true&stats=1&=word", site.url), "running");
    browser.hear("Playing:");
    browser.open(&format!("{}?scene=swarm&sprites=10", site.url), "running");
    browser.press("Escape");
    browser.wait_for_state("ended");
    assert!(browser.text().contains("The game has ended"), "{}", browser.text());

    browser.inject(NO_NOTICE);
    browser.resize(UVec2::new(1280, 720), 1.0);
    browser.open(&format!("{}?scene=swarm&frames=5&stats&v=1732", site.url), "ended");
    let stats: Value = serde_json::from_str(&browser.hear("uploaded_bytes")).unwrap();
    assert_eq!((&stats["sprites"], &stats["draws"]), (&2000.into(), &3.into()));
    assert_as_on_the_desktop(&site, &browser, "--scene swarm --frames 5");

    browser.open(&format!("{}?scene=world&sprites=20000&frames=5", site.url), "ended");
    browser.hear("20000 folded");
    assert_as_on_the_desktop(&site, &browser, "--scene world --sprites 20000 --frames 5");

    browser.open(&format!("{}?scene=battle&sprites=20000&frames=5", site.url), "ended");
    assert_as_on_the_desktop(&site, &browser, "--scene battle --sprites 20000 --frames 5");

    let stats = watch_a_night(&site, &mut browser);
    let desktop = assert_as_on_the_desktop(
        &site,
        &browser,
        "--autoplay --sprites 20000 --frames 50 --size 640x360",
    );
    assert!(stats["game"]["kills"].as_u64() > Some(0), "{stats}");
    assert_eq!((&stats["game"], &stats["sprites"]), (&desktop["game"], &desktop["sprites"]));

    games::play_wick(&site, &mut browser);
    games::play_moonwake(&site, &mut browser);

    browser.open(&format!("{}?scene=swarm&sprites=10", site.url), "running");
    browser.press("Equal");
    browser.hear("20 sprites");

    // With no props to hit, a tap plants one.
    browser.open(&format!("{}?scene=world&sprites=0&stats", site.url), "running");
    browser.touch("touchStart", &[[200, 150]]);
    browser.touch("touchEnd", &[]);
    browser.press("Escape");
    let stats: Value = serde_json::from_str(&browser.hear("uploaded_bytes")).unwrap();
    assert_eq!(stats["sprites"], 1001);

    browser.open(&format!("{}?scene=moon", site.url), "failed");
    browser.assert_failed("invalid value 'moon'");
    browser.assert_quiet();
    drop(browser);

    browser::equip(&site.folder);
    for kind in [Kind::Firefox, Kind::WebKit] {
        assert_the_same_night(&site, kind, &desktop);
    }
    assert!(size <= 3_500_000, "{size}");
}

/// Gives the last frame's statistics. The page shows as much of the moor as one twice its size.
fn watch_a_night(site: &Site, browser: &mut Browser) -> Value {
    browser.resize(UVec2::new(640, 360), 1.0);
    browser.open(&format!("{}?autoplay&sprites=20000&frames=50&stats", site.url), "ended");
    serde_json::from_str(&browser.hear("uploaded_bytes")).unwrap()
}

/// Each browser has its own compiler for the optimised wasm.
fn assert_the_same_night(site: &Site, kind: Kind, desktop: &Value) {
    let Some(mut browser) = Browser::start_as(kind, 1) else { return };
    browser.inject(NO_NOTICE);
    assert_eq!(watch_a_night(site, &mut browser)["game"], desktop["game"]);
    assert_as_last_drawn(site, &browser);
    browser.assert_quiet();
}

static HELLO: LazyLock<Option<Site>> =
    LazyLock::new(|| Site::build(tool(repository()).args(["--example", "hello-world"]), "hello"));

#[test]
fn hello_world_is_small() {
    let Some(site) = &*HELLO else { return };
    let size = site.gzipped_size();
    println!("hello world is {size} bytes gzipped");
    assert!(size <= 480_000, "{size}");
}

#[test]
fn hello_world_draws_and_says_when_it_cannot() {
    let Some(site) = &*HELLO else { return };
    assert!(!site.folder.join("assets").exists(), "it reads no file");
    let wasm = std::fs::read(site.folder.join("game.wasm")).unwrap();
    // The opcode of `v128.const`, with the zeros that no other instruction would have after it.
    let zero_vector = [[0xfd, 0x0c].as_slice(), &[0; 16]].concat();
    assert!(wasm.windows(18).any(|bytes| bytes == zero_vector), "it has SIMD");

    let Some(mut browser) = Browser::start(&[]) else { return };
    browser.inject(
        "window.audioContexts = 0;
        window.AudioContext = class extends AudioContext { constructor() { super(); audioContexts++; } }",
    );
    browser.open(&site.url, "running");
    let picture = browser.screenshot();
    assert_eq!(picture.get(0, 0), Some(Screen::default().background));
    assert_ne!(picture.get(200, 150), picture.get(0, 0));
    browser.press("KeyA");
    browser.settle();
    assert_eq!(browser.run("return navigator.userActivation.hasBeenActive"), true);
    assert_eq!(browser.run("return audioContexts"), 0, "it has loaded no sound");
    browser.assert_quiet();
    drop(browser);

    let Some(mut browser) = Browser::start(&["--disable-webgl2"]) else { return };
    browser.open(&site.url, "failed");
    browser.assert_failed("needs WebGL 2");
}
