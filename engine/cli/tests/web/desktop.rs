//! Plays programs in a real window, on a display of their own.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use bowsprite::{Color, Image};
use serde_json::Value;

use crate::site::repository;
use crate::{Process, not_run};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const BYTES: usize = (4 * WIDTH * HEIGHT) as usize;
/// Every byte of a pixel that has not been painted since the screen was wiped.
const WIPED: u8 = 1;
const FRAMES: usize = 5;

/// Runs a Cargo build, and gives the programs with the paths of their sources.
#[track_caller]
pub fn programs(cargo: &mut Command) -> Vec<(PathBuf, PathBuf)> {
    let output = cargo.arg("--message-format=json-render-diagnostics").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let paths = |message: Value| {
        Some((
            message["executable"].as_str()?.into(),
            message["target"]["src_path"].as_str()?.into(),
        ))
    };
    messages.flatten().filter_map(paths).collect()
}

/// Lets a program draw a few frames that are not blank, and gives the last.
///
/// Xvfb keeps its screen in a file. The pixels there are wiped after each frame, so whatever shows
/// next is a new one, and the program needs no switch for tests.
#[track_caller]
pub fn play(program: &mut Command) -> Option<Image> {
    let folder = tempfile::tempdir().unwrap();
    let flags =
        format!("-displayfd 1 -nolisten tcp -nocursor -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir");
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(flags.split(' ')).arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = match xvfb.spawn() {
        Ok(server) => Process(server),
        Err(error) => return not_run(format!("a game's window needs Xvfb: {error}")),
    };
    let number = BufReader::new(server.0.stdout.as_mut()?).lines().next().unwrap().unwrap();
    let (screen, log) = (folder.path().join("Xvfb_screen0"), folder.path().join("log"));
    program.env("DISPLAY", format!(":{number}")).env_remove("CARGO_MANIFEST_DIR");
    wipe(&screen);
    let mut game = Process(program.stderr(File::create(&log).unwrap()).spawn().unwrap());

    let mut frames = 0;
    for _ in 0..600 {
        std::thread::sleep(Duration::from_millis(100));
        if let Some(status) = game.0.try_wait().unwrap() {
            panic!("{program:?} ended with {status}:\n{}", fs::read_to_string(log).unwrap());
        }
        let file = fs::read(&screen).unwrap();
        let pixels = file[file.len() - BYTES..].as_chunks::<4>().0;
        if is_a_picture(pixels) {
            frames += 1;
            // The last is looked at twice, since the first look may catch it half painted.
            if frames > FRAMES {
                let color = |[b, g, r, _]: [u8; 4]| Color::rgb(r, g, b);
                return Image::from_fn(WIDTH, HEIGHT, |x, y| {
                    color(pixels[(y * WIDTH + x) as usize])
                })
                .ok();
            } else if frames < FRAMES {
                wipe(&screen);
            }
        }
    }
    panic!(
        "{program:?} drew {frames} frames that were not blank:\n{}",
        fs::read_to_string(log).unwrap()
    );
}

fn wipe(screen: &Path) {
    let mut file = File::options().write(true).open(screen).unwrap();
    file.seek(SeekFrom::End(-(BYTES as i64))).unwrap();
    file.write_all(&vec![WIPED; BYTES]).unwrap();
}

/// Whether what has been painted has more than one colour.
fn is_a_picture(pixels: &[[u8; 4]]) -> bool {
    let mut painted = pixels.iter().filter(|pixel| **pixel != [WIPED; 4]).map(|pixel| &pixel[..3]);
    painted.next().is_some_and(|first| painted.any(|other| other != first))
}

/// The programs that the tests of the whole workspace have built already.
pub fn built(flags: &str) -> Vec<(PathBuf, PathBuf)> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(flags.split(' ')).args(["--workspace", "--all-features"]);
    programs(cargo.current_dir(repository()))
}

pub fn demo() -> PathBuf {
    let mut programs = built("test --no-run --test demo").into_iter().map(|(program, _)| program);
    programs.find(|program| program.ends_with("game_demo")).expect("the demo builds")
}

#[test]
fn every_example_draws_from_any_folder() {
    let (folder, elsewhere) = (repository().join("engine/examples"), tempfile::tempdir().unwrap());
    let mut played = HashSet::new();
    for (program, source) in built("build --examples") {
        if source.parent() == Some(&folder) {
            println!("{}", source.display());
            let Some(_) = play(Command::new(program).current_dir(&elsewhere)) else { return };
            played.insert(source);
        }
    }
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(played, files.filter(|path| path.extension() == Some("rs".as_ref())).collect());
}

#[test]
fn the_demo_needs_no_file_but_itself() {
    let demo = demo();
    // A path into the checkout would work here, and on no other computer.
    let bytes = fs::read(&demo).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    for inner in ["assets", "game_demo/assets", "game_demo/.."] {
        assert!(!text.contains(repository().join(inner).to_str().unwrap()), "it names {inner}");
    }

    let elsewhere = tempfile::tempdir().unwrap();
    let installed = elsewhere.path().join("game_demo");
    // While this process wrote the copy, a child of another thread could inherit it and keep it busy.
    assert!(Command::new("cp").args([&demo, &installed]).status().unwrap().success());
    for flags in ["", "--scene swarm", "--scene world --sprites 1000"] {
        play(Command::new(&installed).args(flags.split_whitespace()).current_dir(&elsewhere));
    }
}
