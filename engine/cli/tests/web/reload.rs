//! `bowsprite web --serve` follows the game's files, and its page follows the builds.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bowsprite::Color;

use crate::Process;
use crate::browser::Browser;
use crate::outside::{Outside, assert_squares};
use crate::site::outcome;

/// The game never names wasm-bindgen, so its page has no bindings.
const MANIFEST: &str = "wasm-bindgen = '0.2'\n[[bin]]\nname = 'watched'\npath = 'src/main.rs'\n";
const MAIN: &str = r#"
    use bowsprite::prelude::*;
    mod words;
    fn main() -> Result<(), Error> {
        bowsprite::host::print(words::WORDS);
        let mut engine = Engine::new();
        let image = engine.load_image("assets/a.png")?;
        engine.world.add_entity(Sprite::new(image));
        Window::new("Watched").run(engine)
    }"#;
/// A build may wait for those of the other tests.
const PATIENCE: Duration = Duration::from_secs(1800);

/// Waits for the end of a build that prints these words, and gives the server's address.
#[track_caller]
fn built(said: &Receiver<String>, words: &str) -> String {
    let mut lines = std::iter::from_fn(|| said.recv_timeout(PATIENCE).ok());
    lines.find(|line| line.contains(words)).expect(words);
    lines.find_map(|line| Some(line.strip_prefix("serving ")?.into())).unwrap()
}

#[track_caller]
fn assert_notice(browser: &Browser, words: &str) {
    let notice = "(document.getElementById('bowsprite-build')?.textContent ?? 'none')";
    let rest = "await new Promise((go) => setTimeout(go, 25))";
    browser.run(&format!("while (!{notice}.includes({words:?})) {rest}"));
}

#[test]
fn a_save_rebuilds_and_reloads_and_a_failed_build_is_shown_until_it_is_mended() {
    let game = Outside::new();
    game.configure(MANIFEST);
    game.write("src/main.rs", MAIN);
    game.draw("assets/a.png", Color::RED);
    let Some((succeeded, said)) = outcome(&mut game.tool()) else { return };
    assert!(!succeeded && said.contains("file not found for module `words`"), "{said}");

    let (output, input) = std::io::pipe().unwrap();
    let mut tool = game.tool();
    tool.args(["--serve", "--port=0", "--out=site"]).stdin(Stdio::null());
    let _server = Process(tool.stdout(input.try_clone().unwrap()).stderr(input).spawn().unwrap());
    drop(tool);
    let (say, said) = channel();
    std::thread::spawn(move || {
        BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| say.send(it))
    });

    // Even the first build may fail.
    let url = built(&said, "file not found for module `words`");
    let Some(mut browser) = Browser::start(&[]) else { return };
    browser.command("Page.navigate", serde_json::json!({ "url": url }));
    browser.run("while (!document.getElementById('bowsprite-build')) await new Promise(requestAnimationFrame)");
    assert_notice(&browser, "file not found for module `words`");

    // The error for a missing file, and then that file.
    game.write("src/words.rs", r#"pub const WORDS: &str = include_str!("../my words.txt");"#);
    built(&said, "couldn't read");
    let reloads = |browser: &mut Browser, words: &str, color| {
        built(&said, "wrote site");
        browser.hear(words);
        browser.wait_for_state("running");
        assert_squares(browser, &[color]);
    };
    for words in ["first words", "second words"] {
        game.write("my words.txt", words);
        reloads(&mut browser, words, Color::RED);
    }
    game.draw("assets/a.png", Color::BLUE);
    reloads(&mut browser, "second words", Color::BLUE);

    // The game plays on under an error, which stays text.
    browser.run("window.isSamePage = true");
    game.write("src/main.rs", &format!("compile_error!(\"<img src=x> 船\");{MAIN}"));
    built(&said, "error: <img src=x> 船");
    assert_notice(&browser, "error: <img src=x> 船\n --> src/main.rs:1:1");
    game.configure("[broken");
    built(&said, "[broken");
    assert_notice(&browser, "[broken");

    // The site is as it was, so there is no need to reload.
    game.write("src/main.rs", MAIN);
    game.configure(MANIFEST);
    built(&said, "wrote site");
    assert_notice(&browser, "none");
    assert_eq!(browser.run("return window.isSamePage"), true);
    assert_squares(&mut browser, &[Color::BLUE]);
    let written = |name| std::fs::read_to_string(game.path(name)).unwrap();
    assert!(!written("site/index.html").contains("reload.js"));
    assert!(!written("site/.bowsprite-site").contains("bindings"));
}
