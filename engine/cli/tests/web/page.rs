//! The page of `engine/scenes`: its pictures, its input and its failures.

use std::path::Path;
use std::sync::LazyLock;

use bowsprite::prelude::*;
use bowsprite_oracle::differences;
use bowsprite_scenes::{Check, SCENES, SIZE, Scene};
use serde_json::json;

use crate::actions::key_value;
use crate::browser::{self, Browser};
use crate::distances;
use crate::drivers::Kind;
use crate::install::PLAIN;
use crate::site::{Site, repository, tool};

/// The first two change nothing on the web, and must not stop the build.
const FEATURES: &str = "--features=bowsprite/audio,bowsprite/gamepad,tools,workspace-hack";

static SITE: LazyLock<Option<Site>> = LazyLock::new(|| {
    Site::build(
        tool(repository()).args(["-p", "bowsprite-scenes"]).args(PLAIN).arg(FEATURES),
        "page",
    )
    .inspect(|site| browser::equip(&site.folder))
});

/// Chromium's software rasteriser takes seconds over a frame of many instances.
pub const ONLY_NEEDED_FRAMES: &str = "window.nextFrame = requestAnimationFrame.bind(window);
    window.requestAnimationFrame = (frame) => nextFrame((now) => {
        const isShown = canvas.dataset.state == 'running' && canvas.width == innerWidth * devicePixelRatio
            && Math.abs(canvas.height - innerHeight * devicePixelRatio) < 2;
        isShown ? requestAnimationFrame(frame) : frame(now);
    })";

pub fn url(query: &str) -> String {
    format!("{}?{query}", SITE.as_ref().expect("a browser was started").url)
}

pub fn folder() -> &'static Path {
    &SITE.as_ref().expect("a browser was started").folder
}

pub fn start_as(kind: Kind, ratio: u32) -> Option<Browser> {
    SITE.as_ref().and_then(|_| Browser::start_as(kind, ratio))
}

pub fn start() -> Option<Browser> {
    start_as(Kind::Chromium, 1)
}

fn open(query: &str) -> Option<Browser> {
    let mut browser = start()?;
    browser.open(&url(query), "running");
    Some(browser)
}

pub fn offscreen(scene: &Scene, ratio: u32) -> Image {
    offscreen_at(scene, SIZE * ratio, ratio)
}

pub fn offscreen_at(scene: &Scene, pixels: UVec2, ratio: u32) -> Image {
    let mut engine = Engine::new();
    engine.unique::<Screen>().resize(pixels.x, pixels.y);
    engine.unique::<Screen>().set_scale(ratio as f32);
    (scene.build)(&mut engine, &repository().join("assets")).unwrap();
    engine.step(0.0).unwrap();
    // The software backend refuses a scene that has materials.
    let expected = Offscreen::software().screenshot(&mut engine);
    expected.or_else(|_| Offscreen::egl()?.screenshot(&mut engine)).unwrap()
}

fn assert_as_on_the_desktop(scene: &Scene, ratio: u32, browser: &Browser) -> Image {
    let picture = browser.screenshot();
    let expected = offscreen(scene, ratio);
    let name = format!("{:?} {} at ratio {ratio}", browser.kind, scene.name);
    assert!(
        expected.pixels().iter().any(|pixel| *pixel != expected.pixels()[0]),
        "{name} is blank"
    );
    println!("{name} differs by {:?}", distances(&expected, &picture).iter().max());
    let tolerance = if let Check::Within(tolerance) = scene.check { tolerance } else { 0 };
    differences(&expected, &picture, tolerance.into(), &name).unwrap();
    picture
}

fn lose_the_context_twice(browser: &mut Browser) {
    browser.run("window.loser = gl.getExtension('WEBGL_lose_context')");
    for _ in 0..2 {
        browser.run("loser.loseContext()");
        browser.wait_for_state("lost");
        browser.run("loser.restoreContext()");
        browser.wait_for_state("running");
    }
}

#[test]
fn every_scene_is_the_desktop_s_at_two_ratios_and_after_two_lost_contexts() {
    let Some(mut browser) = start() else { return };
    check_scenes(&mut browser);
}

#[test]
fn a_device_that_cannot_draw_into_floats_is_lit_too() {
    let Some(mut browser) = start() else { return };
    browser.inject(ONLY_NEEDED_FRAMES);
    browser.inject(
        "const { getExtension } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.getExtension = function (name) {
            return name.startsWith('EXT_color_buffer') ? (window.refused = null) : getExtension.call(this, name);
        }",
    );
    browser.resize(SIZE, 1.0);
    browser.open(&url("=lights"), "running");
    assert_eq!(browser.run("return 'refused' in window"), true);
    assert_as_on_the_desktop(SCENES.iter().find(|it| it.name == "lights").unwrap(), 1, &browser);
    browser.assert_quiet();
}

pub fn check_scenes(browser: &mut Browser) {
    browser.inject(ONLY_NEEDED_FRAMES);
    for scene in SCENES {
        browser.resize(SIZE, 1.0);
        browser.open(&url(&format!("={}", scene.name)), "running");
        let first = assert_as_on_the_desktop(scene, 1, browser);
        if let Check::Once = scene.check {
            continue;
        }

        lose_the_context_twice(browser);
        differences(&first, &browser.screenshot(), 0.0, scene.name).unwrap();
        let error = browser.run("return gl.getError()");
        assert_eq!(error, 0, "{}", scene.name);

        if browser.kind == Kind::Chromium {
            browser.resize(SIZE, 2.0);
            assert_as_on_the_desktop(scene, 2, browser);
        }
    }
    browser.assert_quiet();
}

#[test]
fn a_context_lost_in_mid_frame_comes_back_and_leaks_no_names() {
    let Some(mut browser) = start() else { return };
    check_loss_in_mid_frame(&mut browser);
}

pub fn check_loss_in_mid_frame(browser: &mut Browser) {
    browser.open(&url("=features"), "running");
    let names = "return GL.textures.length + GL.buffers.length + GL.programs.length";
    let before = (browser.screenshot(), browser.run(names));
    for call in
        ["getParameter", "createTexture", "compileShader", "getActiveUniform", "drawElements"]
    {
        browser.run(&format!(
            "const loser = gl.getExtension('WEBGL_lose_context');
            const lost = () => new Promise((go) => canvas.addEventListener('webglcontextlost', () => setTimeout(go)));
            loser.loseContext();
            await lost();
            gl.{call} = (...values) => (delete gl.{call}, loser.loseContext(), gl.{call}(...values));
            loser.restoreContext();
            await lost();
            loser.restoreContext();"
        ));
        browser.wait_for_state("running");
        differences(&before.0, &browser.screenshot(), 0.0, call).unwrap();
    }
    assert_eq!(browser.run(names), before.1);
    browser.assert_quiet();
}

/// Only browsers on Direct3D and Metal have the extension, so it is a mock.
#[test]
fn each_context_takes_flat_values_from_the_first_vertex() {
    let Some(mut browser) = start() else { return };
    browser.inject(
        "window.conventions = [];
        const { prototype } = WebGL2RenderingContext, { getExtension } = prototype;
        const mock = { FIRST_VERTEX_CONVENTION_WEBGL: 0x8e4d, provokingVertexWEBGL: (it) => conventions.push(it) };
        prototype.getExtension = function (name) {
            return name == 'WEBGL_provoking_vertex' ? mock : getExtension.call(this, name);
        }",
    );
    browser.open(&url("=features"), "running");
    lose_the_context_twice(&mut browser);
    assert_eq!(browser.run("return conventions"), json!(vec![0x8e4d; 3]));
}

/// Lists the imported functions that each frame calls, in `calls`.
const LIST_CALLS: &str = "window.calls = [];
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (module, imports) => {
        const list = ([name, call]) => [name, (...values) => (calls.at(-1)?.push(name), call(...values))];
        const env = Object.fromEntries(Object.entries(imports.env).map(list));
        const { exports } = await instantiate(module, { ...imports, env });
        const bowsprite_frame = (...values) => (calls.push([]), exports.bowsprite_frame(...values));
        return { exports: { ...exports, bowsprite_frame } };
    }";

#[test]
fn a_steady_frame_makes_few_calls_into_javascript() {
    let Some(mut browser) = start() else { return };
    browser.inject(LIST_CALLS);
    let counts = ["points", "features", "map"].map(|scene| {
        browser.open(&url(&format!("={scene}")), "running");
        // The shortest frame is one that neither times the GPU nor asks for errors.
        let calls = browser.run(
            "while (calls.length < 24) await new Promise(requestAnimationFrame);
            return calls.reduce((least, own) => (own.length < least.length ? own : least))",
        );
        println!("a frame of {scene} calls {calls}");
        let names = calls.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        let count = |start| names.clone().filter(|name| name.starts_with(start)).count();
        [count("glDraw"), count("gl"), count("")]
    });
    let expected = [[1, 16, 27], [32, 273, 284], [3, 44, 55]];
    assert_eq!(counts, expected, "the draws, the GL calls and all calls");
    browser.assert_quiet();
}

#[test]
fn keys_clicks_and_touches_arrive() {
    let Some(mut browser) = start() else { return };
    check_input(&mut browser);
}

pub fn check_input(browser: &mut Browser) {
    let is_chromium = browser.kind == Kind::Chromium;
    browser.open(&url("a=1&b&=c+d&utm_source=x&-e=%C3%A9%26"), "running");
    browser.hear(r#"["page", "--a=1", "--b", "c d", "-e=é&"]"#);
    assert_eq!(browser.run("return document.title"), "</title><b>Page");
    let keys = "KeyA=A Digit1=Digit1 ArrowLeft=Left Space=Space Slash=Slash Quote=Apostrophe \
        Backquote=Backquote BracketLeft=LeftBracket ShiftRight=RightShift MetaLeft=LeftSuper \
        NumpadAdd=NumpadAdd ContextMenu=Menu Tab=Tab F1=F1";
    let keys = keys.split(' ').filter_map(|pair| pair.split_once('='));
    for (code, key) in keys.filter(|(code, _)| is_chromium || key_value(code).is_some()) {
        browser.press(code);
        browser.hear(&format!("{key} down"));
        browser.hear(&format!("{key} up"));
    }

    // Positions are in points from the canvas's corner, wherever and however dense it is.
    browser.resize(browser.small_size(), if is_chromium { 2.0 } else { 1.0 });
    browser.run("canvas.style = 'margin: 10px; border: 4px solid; padding: 6px; width: 200px; height: 200px'");
    browser.settle();
    for button in ["Left", "Middle", "Right"] {
        browser.mouse("mousePressed", &button.to_lowercase(), [50, 60]);
        browser.hear(&format!("button {button} down at [30, 40]"));
        browser.mouse("mouseReleased", &button.to_lowercase(), [390, 60]);
        // WebKitGTK's driver reports every release as the left button's.
        if browser.kind != Kind::WebKit || button == "Left" {
            browser.hear(&format!("button {button} up at [370, 40]"));
        }
    }
    browser.run("canvas.dispatchEvent(new WheelEvent('wheel', { deltaY: -6, deltaMode: 1 }))");
    browser.hear("wheel [0, 2]");
    // Chromium's driver takes the turn in the display's pixels.
    browser.scroll([50, 60], if is_chromium { 600 } else { 300 });
    browser.hear("wheel [0, -3]");

    if !browser.can_touch() {
        return browser.assert_quiet();
    }
    if is_chromium {
        let touches = json!({ "enabled": true, "maxTouchPoints": 5 });
        browser.command("Emulation.setTouchEmulationEnabled", touches);
    }
    browser.touch("touchStart", &[[70, 120], [110, 120]]);
    browser.hear("touch at [50, 100], ended: false");
    browser.touch("touchMove", &[[70, 120], [190, 120]]);
    browser.hear("pinch 3 about [110, 100]");
    browser.touch("touchEnd", &[]);
    browser.hear("touch at [170, 100], ended: true");
    if is_chromium {
        browser.touch("touchStart", &[[80, 130]]);
        browser.touch("touchCancel", &[]);
        browser.hear("touch at [60, 110], ended: true");
        assert_eq!(browser.hear(""), "it was cancelled");
    }
    browser.assert_quiet();
}

#[test]
fn it_follows_its_element_and_lets_go_when_it_is_left() {
    let Some(mut browser) = open("") else { return };
    let mut assert_screen = |points, ratio, style: &str, screen: &str| {
        browser.resize(points, ratio);
        browser.settle();
        browser.run(&format!("canvas.style = '{style}'"));
        browser.settle();
        browser.press("KeyS");
        assert_eq!(browser.hear("screen"), format!("screen {screen}"));
    };
    let points = UVec2::new(500, 200);
    assert_screen(points, 1.0, "", "[500, 200] at 1");
    assert_screen(points, 1.0, "width: 50%", "[250, 200] at 1");
    assert_screen(points, 1.5, "width: 50%", "[375, 300] at 1.5");
    // With no size of its own it takes that of its pixels, and must not run away.
    assert_screen(points, 2.0, "width: auto; height: auto", "[1000, 800] at 2");

    browser.key("keyDown", "KeyA");
    browser.hear("A down");
    browser.run("document.body.appendChild(document.createElement('input')).focus()");
    browser.hear("A up");

    browser.mouse("mousePressed", "left", [5, 5]);
    browser.key("keyDown", "Space");
    browser.hear("Space down");
    let tab = browser.command("Target.getTargetInfo", json!({}))["targetInfo"]["targetId"].take();
    browser.command("Target.createTarget", json!({ "url": "about:blank" }));
    browser
        .run("if (!document.hidden) await new Promise((go) => document.onvisibilitychange = go)");
    browser.command("Target.activateTarget", json!({ "targetId": tab }));
    browser.hear("Space up");
    browser.hear("button Left up");
    browser.hear("no time passed");

    browser.press("KeyQ");
    browser.wait_for_state("ended");
    assert!(browser.text().contains("The game has ended"));
    browser.assert_quiet();
}

#[test]
fn a_repeat_is_no_press_and_a_page_can_be_scaled_but_not_resized() {
    let Some(mut browser) = open("=probe") else { return };
    browser.hear("screen [400, 300] at 1, can resize: false");
    browser.key("keyDown", "KeyA");
    browser.hear("pressed A");
    browser.run("canvas.blur(); canvas.focus()");
    browser.hear("released A");
    browser.repeat("KeyA");
    assert_eq!(browser.hear(" A"), "only held A");

    browser.press("F1");
    browser.hear_complaint("cannot make the window 321x123: the page keeps it at 400x300");
    browser.press("F3");
    browser.hear("screen [400, 300] at 2");
    browser.mouse("mousePressed", "left", [50, 60]);
    browser.hear("click at [25, 30]");
    browser.assert_quiet();
}

#[test]
fn a_gl_error_is_reported() {
    let Some(mut browser) = open("=features") else { return };
    browser.run("gl.enable(0)");
    browser.hear_complaint("WebGL: INVALID_ENUM");
    browser.hear_complaint("the OpenGL driver reports GL_INVALID_ENUM");
    browser.wait_for_state("running");
}

#[test]
fn a_panic_and_a_step_s_error_reach_the_console_and_the_page() {
    let Some(mut browser) = start() else { return };
    check_failures(&mut browser);
}

pub fn check_failures(browser: &mut Browser) {
    browser.open(&url(""), "running");
    browser.press("KeyP");
    browser.assert_failed("in a system");
    assert!(browser.text().contains("page.rs:"), "it says where");
    // A game that has trapped is not called again.
    browser.press("KeyA");
    browser.settle();

    browser.open(&url(""), "running");
    browser.press("KeyE");
    browser.assert_failed("there is no file or folder assets/no such.png");
    browser.open(&url("=panic"), "failed");
    browser.assert_failed("before the <b>window");
    browser.assert_quiet();
}
