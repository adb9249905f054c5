//! Starts the WebDriver server of each browser engine, with what its browser needs around it.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Process;

const CHROMIUM_FLAGS: &str = "--headless --use-angle=swiftshader --enable-unsafe-swiftshader \
    --no-first-run --disable-quic --disable-background-networking --disable-component-update \
    --disable-sync --disable-dev-shm-usage --force-color-profile=srgb";
/// Chromium then draws with Mesa, as the other two do. Its own SwiftShader is a second opinion on the
/// pictures, but several times slower over many instances.
pub const ON_MESA: [&str; 3] = ["--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Chromium,
    Firefox,
    /// WebKitGTK's MiniBrowser, which has Safari's engine.
    WebKit,
}

pub struct Driver {
    pub address: String,
    /// What to ask of a new session.
    pub capabilities: Value,
    display: Option<String>,
    _processes: Vec<Process>,
    _home: Option<TempDir>,
}

impl Driver {
    pub fn of_chromium(more_flags: &[&str]) -> io::Result<Self> {
        let mut driver = Command::new("chromedriver");
        driver.arg("--port=0").env("LIBGL_ALWAYS_SOFTWARE", "1").stdout(Stdio::piped());
        let mut driver = spawn(&mut driver)?;
        let mut said = lines(&mut driver);
        let port = said
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        let address = format!("http://127.0.0.1:{}", port.expect("chromedriver names its port"));
        drop(said);

        let mut flags: Vec<_> = CHROMIUM_FLAGS.split(' ').chain(more_flags.to_vec()).collect();
        // Chromium will not start as root with its sandbox.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let capabilities = json!({
            "goog:chromeOptions": { "args": flags },
            "goog:loggingPrefs": { "browser": "ALL" },
        });
        Ok(Self { address, capabilities, display: None, _processes: vec![driver], _home: None })
    }

    /// Firefox or WebKit, in a window on a display of its own, at a pixel ratio that cannot change.
    pub fn of_windowed(kind: Kind, ratio: u32) -> io::Result<Self> {
        let home = tempfile::tempdir()?;
        let screen = format!("{}x{}x24", 1400 * ratio, 900 * ratio);
        let flags = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen];
        let mut display = spawn(Command::new("Xvfb").args(flags).stdout(Stdio::piped()))?;
        let number = lines(&mut display).next().expect("Xvfb names its display");

        // Neither browser is to use the display, speakers, session bus or files of whoever runs the tests.
        let socket = home.path().join("speakers");
        let folders =
            ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"];
        let mut environment = folders.map(|name| (name, OsString::from(home.path()))).to_vec();
        environment.extend([
            ("DISPLAY", format!(":{number}").into()),
            ("GDK_BACKEND", "x11".into()),
            ("GDK_SCALE", ratio.to_string().into()),
            ("DBUS_SESSION_BUS_ADDRESS", "disabled:".into()),
            ("DBUS_SYSTEM_BUS_ADDRESS", "disabled:".into()),
            ("PULSE_SERVER", format!("unix:{}", socket.display()).into()),
        ]);

        // Firefox keeps an `AudioContext` suspended until it has a device.
        let mut speakers = Command::new("pulseaudio");
        speakers.args(["-n", "--exit-idle-time=-1", "--disable-shm", "--realtime=no"]);
        speakers.arg("--load=module-null-sink norewinds=1").envs(environment.clone());
        let protocol = "--load=module-native-protocol-unix auth-anonymous=1 socket=";
        let speakers = spawn(speakers.arg(format!("{protocol}{}", socket.display())))?;
        wait_until("pulseaudio", || socket.exists());

        // WebKitWebDriver does not say which port it has, so it is given a free one.
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let (program, capabilities) = if kind == Kind::Firefox {
            let prefs = json!({
                "network.dns.disabled": true,
                "network.proxy.type": 0,
                "dom.w3c_touch_events.enabled": 1,
            });
            ("geckodriver", json!({ "moz:firefoxOptions": { "prefs": prefs } }))
        } else {
            ("WebKitWebDriver", json!({}))
        };
        let mut driver = Command::new(program);
        driver.arg(format!("--port={}", address.port())).envs(environment).stdout(Stdio::null());
        let driver = spawn(&mut driver)?;
        wait_until(program, || TcpStream::connect(address).is_ok());
        let (address, processes) = (format!("http://{address}"), vec![driver, speakers, display]);
        let display = Some(format!(":{number}"));
        Ok(Self { address, capabilities, display, _processes: processes, _home: Some(home) })
    }

    /// As a window manager would. Firefox takes the focus by itself.
    pub fn focus_webkit(&self) {
        let words = "search --sync --onlyvisible --class MiniBrowser windowfocus --sync";
        let mut xdotool = Command::new("xdotool");
        xdotool.args(words.split(' ')).env("DISPLAY", self.display.as_ref().unwrap());
        assert!(xdotool.status().expect("xdotool is installed").success());
    }
}

fn spawn(command: &mut Command) -> io::Result<Process> {
    let started = command.stderr(Stdio::null()).spawn().map(Process);
    started
        .map_err(|error| io::Error::other(format!("{}: {error}", command.get_program().display())))
}

fn lines(process: &mut Process) -> impl Iterator<Item = String> {
    BufReader::new(process.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap)
}

fn wait_until(program: &str, is_ready: impl Fn() -> bool) {
    let mut tries = (0..2400).inspect(|_| std::thread::sleep(Duration::from_millis(25)));
    assert!(tries.any(|_| is_ready()), "{program} does not start");
}
