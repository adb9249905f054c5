//! Plays a game in headless Chromium: a blocking wrapper of the `fantoccini` WebDriver client.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use bowsprite::{Image, UVec2};
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use url::{ParseError, Url};

use crate::{Process, not_run};

const FLAGS: &str = "--headless --use-angle=swiftshader --enable-unsafe-swiftshader --no-first-run \
    --disable-quic --disable-background-networking --disable-component-update --disable-sync \
    --disable-dev-shm-usage --force-color-profile=srgb";
/// How often a condition is tried before the test gives up, and the rest between tries.
const PATIENCE: (usize, Duration) = (2400, Duration::from_millis(25));

pub struct Browser {
    client: Client,
    runtime: Runtime,
    /// The console's lines that have not been read.
    lines: VecDeque<String>,
    /// Its errors and warnings that no test has expected.
    complaints: Vec<String>,
    _driver: Process,
}

/// A command that chromedriver adds to WebDriver: its path in the session, and its body.
#[derive(Debug)]
struct Extension(&'static str, Value);

impl WebDriverCompatibleCommand for Extension {
    fn endpoint(&self, driver: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        driver.join(&format!("session/{}/{}", session.unwrap(), self.0))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.1.to_string()))
    }
}

impl Browser {
    pub fn start(more_flags: &[&str]) -> Option<Self> {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = match driver {
            Ok(driver) => Process(driver),
            Err(error) => return not_run(format!("the browser tests need chromedriver: {error}")),
        };
        let mut said = BufReader::new(driver.0.stdout.as_mut()?).lines().map(Result::unwrap);
        let port = said
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        let address = format!("http://127.0.0.1:{}", port.expect("chromedriver names its port"));

        let mut flags: Vec<_> = FLAGS.split(' ').chain(more_flags.iter().copied()).collect();
        // Chromium will not start as root with its sandbox.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let wanted = json!({
            "goog:chromeOptions": { "args": flags },
            "goog:loggingPrefs": { "browser": "ALL" },
            "timeouts": { "script": 300_000 },
        });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(wanted).unwrap());
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(builder.connect(&address)).unwrap();
        let (lines, complaints) = Default::default();
        let browser = Self { client, runtime, lines, complaints, _driver: driver };
        browser.resize(UVec2::new(400, 300), 1.0);
        Some(browser)
    }

    #[track_caller]
    fn post(&self, path: &'static str, body: Value) -> Value {
        let what = format!("{path} {body}");
        self.runtime.block_on(self.client.issue_cmd(Extension(path, body))).expect(&what)
    }

    /// A command of the Chrome DevTools Protocol.
    #[track_caller]
    pub fn command(&self, name: &str, parameters: Value) -> Value {
        self.post("goog/cdp/execute", json!({ "cmd": name, "params": parameters }))
    }

    /// Runs a script at the start of every page from now on.
    pub fn inject(&self, script: &str) {
        self.command("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script }));
    }

    /// Runs the body of a function in the page, and waits for the promise if it returns one.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.runtime.block_on(self.client.execute(script, Vec::new())).expect(script)
    }

    /// Loads a page, and waits until its game is in a state.
    #[track_caller]
    pub fn open(&mut self, url: &str, state: &str) {
        self.assert_quiet();
        self.lines.clear();
        self.runtime.block_on(self.client.goto(url)).expect(url);
        self.wait_for_state(state);
    }

    #[track_caller]
    pub fn wait_for_state(&mut self, state: &str) {
        self.wait(state, |browser| {
            let found = browser.run("return canvas.dataset.state");
            assert!(found == state || found != "failed", "{}", browser.text());
            (found == state).then_some(())
        });
    }

    #[track_caller]
    fn wait<T>(&mut self, what: &str, mut attempt: impl FnMut(&mut Self) -> Option<T>) -> T {
        for _ in 0..PATIENCE.0 {
            match attempt(self) {
                Some(found) => return found,
                None => std::thread::sleep(PATIENCE.1),
            }
        }
        self.read_console();
        panic!("{what:?} never came; the console has {:#?}", self.lines);
    }

    /// The text that the page shows.
    pub fn text(&self) -> String {
        self.run("return document.body.innerText").as_str().unwrap().into()
    }

    /// Waits until the game has stepped with all that it was sent, and that frame is shown.
    pub fn settle(&self) {
        self.run("for (let i = 0; i < 3; i++) await new Promise(window.nextFrame ?? requestAnimationFrame)");
    }

    pub fn resize(&self, points: UVec2, ratio: f32) {
        let metrics = json!({ "width": points.x, "height": points.y, "deviceScaleFactor": ratio, "mobile": false });
        self.command("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// What the player sees.
    pub fn screenshot(&self) -> Image {
        self.settle();
        let png = self.command("Page.captureScreenshot", json!({ "optimizeForSpeed": true }));
        Image::decode(&BASE64_STANDARD.decode(png["data"].as_str().unwrap()).unwrap()).unwrap()
    }

    pub fn key(&self, kind: &str, code: &str) {
        self.command("Input.dispatchKeyEvent", json!({ "type": kind, "code": code }));
    }

    /// As a key that is held down does.
    pub fn repeat(&self, code: &str) {
        let event = json!({ "type": "keyDown", "code": code, "autoRepeat": true });
        self.command("Input.dispatchKeyEvent", event);
    }

    pub fn press(&self, code: &str) {
        self.key("keyDown", code);
        self.key("keyUp", code);
    }

    pub fn mouse(&self, kind: &str, button: &str, [x, y]: [i32; 2]) {
        let event = json!({ "type": kind, "button": button, "x": x, "y": y, "clickCount": 1 });
        self.command("Input.dispatchMouseEvent", event);
    }

    /// `fingers` are all that are down after the event.
    pub fn touch(&self, kind: &str, fingers: &[[i32; 2]]) {
        let points =
            fingers.iter().enumerate().map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y }));
        let event = json!({ "type": kind, "touchPoints": points.collect::<Vec<_>>() });
        self.command("Input.dispatchTouchEvent", event);
        self.settle();
    }

    fn read_console(&mut self) {
        for entry in self.post("se/log", json!({ "type": "browser" })).as_array().unwrap() {
            // A line of the page's own is its place, then its text as a JSON string.
            let message = entry["message"].as_str().unwrap();
            let text =
                message.splitn(3, ' ').nth(2).and_then(|text| serde_json::from_str(text).ok());
            let line: String = text.unwrap_or(message.into());
            // A screenshot and a lost context make the browser say these.
            let is_ours =
                !["due to ReadPixels", "CONTEXT_LOST_WEBGL"].iter().any(|it| line.contains(it));
            if is_ours && (entry["level"] == "SEVERE" || entry["level"] == "WARNING") {
                self.complaints.push(line.clone());
            }
            self.lines.push_back(line);
        }
    }

    /// Waits for a line of the console with these words, and passes over those before it.
    #[track_caller]
    pub fn hear(&mut self, words: &str) -> String {
        self.wait(words, |browser| {
            browser.read_console();
            let place = browser.lines.iter().position(|line| line.contains(words))?;
            browser.lines.drain(..=place).next_back()
        })
    }

    /// As `hear`, for an error or a warning.
    #[track_caller]
    pub fn hear_complaint(&mut self, words: &str) -> String {
        let line = self.hear(words);
        let place = self.complaints.iter().position(|complaint| *complaint == line);
        self.complaints.remove(place.expect("it is an error or a warning"))
    }

    /// The game has stopped, and both the console and the page say why.
    #[track_caller]
    pub fn assert_failed(&mut self, words: &str) {
        self.wait_for_state("failed");
        assert!(self.text().contains(words), "{}", self.text());
        self.hear_complaint(words);
    }

    #[track_caller]
    pub fn assert_quiet(&mut self) {
        self.read_console();
        assert!(self.complaints.is_empty(), "the console has {:#?}", self.complaints);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.runtime.block_on(self.client.clone().close());
    }
}
