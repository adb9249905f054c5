//! Has Cargo build the game for wasm.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Artifact, Message, TargetKind};

use super::Args;
use super::project::Game;
use crate::Outcome;

const TARGET: &str = "wasm32-unknown-unknown";
const SIMD: &str = "-Ctarget-feature=+simd128";
/// As on Linux and macOS. The linker's default is 1 MiB.
const STACK: &str = "-Clink-arg=-zstack-size=8388608";
pub const WEB: &str = "web";
/// The profile [`WEB`], whatever the game's own are.
const PROFILE: [(&str, &str); 4] =
    [("INHERITS", "release"), ("LTO", "fat"), ("CODEGEN_UNITS", "1"), ("PANIC", "abort")];

/// These run at start-up or seldom, so the profile builds them for size. What shipyard does in a
/// join is generic, and is built with the game.
const SMALL: [&str; 7] =
    ["fdeflate", "guillotiere", "image", "png", "quick-xml", "serde_json", "shipyard"];
/// Strips the program, and writes its indices in as few bytes as they need. Cargo would forget the
/// profile's `strip` for a package that has settings of its own there.
const COMPRESS: [&str; 2] = ["-Cstrip=symbols", "-Clink-arg=--compress-relocations"];

/// The program, and the folders of the two crates whose JavaScript goes with it.
pub struct Built {
    pub wasm: PathBuf,
    pub engine: PathBuf,
    pub miniquad: PathBuf,
}

/// A Cargo that can build for the web.
pub struct Cargo {
    /// Put first on the `PATH`, unless the usual Rust will do.
    tools: Option<PathBuf>,
}

impl Cargo {
    pub fn for_wasm() -> Outcome<Self> {
        if has_target(env::var_os("RUSTC").unwrap_or("rustc".into())) {
            return Ok(Self { tools: None });
        }
        let cache = env::var_os("XDG_CACHE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
        let cache = cache.or(env::home_dir().map(|home| home.join(".cache"))).unwrap_or_default();
        let spare = cache.join("bowsprite/wasm-rust");
        if has_target(spare.join("bin/rustc").into()) {
            eprintln!("note: rustc lacks {TARGET}, so using the Rust in {}", spare.display());
            return Ok(Self { tools: Some(spare.join("bin")) });
        }
        Err(format!(
            "Rust's library for the web is not installed. Run:\n  rustup target add {TARGET}\n\
             or, without rustup:\n  micromamba create -p '{}' -c conda-forge rust rust-std-{TARGET}",
            spare.to_string_lossy().replace('\'', r"'\''")
        )
        .into())
    }

    fn command(&self, verb: &str, game: &Game, args: &Args) -> Outcome<Command> {
        let mut cargo = Command::new("cargo");
        if let Some(tools) = &self.tools {
            let others = env::var_os("PATH").unwrap_or_default();
            let path =
                env::join_paths([tools.clone()].into_iter().chain(env::split_paths(&others)))?;
            cargo.env("PATH", path).env_remove("RUSTC");
        }
        cargo.args([verb, "--target", TARGET, "--package", &game.package]);
        cargo.args(args.features.iter().map(|features| format!("--features={features}")));
        Ok(cargo)
    }

    pub fn build(&self, game: &Game, args: &Args) -> Outcome<Built> {
        let edges = if game.kind == TargetKind::Example { "normal,dev" } else { "normal" };
        let mut tree = self.command("tree", game, args)?;
        tree.args(["--prefix=depth", "--format= {p}", "--edges=no-proc-macro", "--edges", edges]);
        check_dependencies(&output_of(&mut tree)?)?;

        let mut cargo = self.command("rustc", game, args)?;
        cargo.arg(format!("--{}={}", game.kind, game.name));
        cargo.arg(format!("--profile={}", args.profile));
        if args.profile == WEB {
            cargo.envs(PROFILE.map(|(key, value)| (format!("CARGO_PROFILE_WEB_{key}"), value)));
            cargo.args(
                SMALL.map(|name| format!("--config=profile.web.package.{name}.opt-level='s'")),
            );
        }
        // Cargo takes its flags from the first of these places that has any.
        match (env::var("CARGO_ENCODED_RUSTFLAGS"), env::var("RUSTFLAGS")) {
            (Ok(flags), _) => {
                let flags = format!("{flags}\x1f{SIMD}");
                cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.trim_start_matches('\x1f'))
            }
            (_, Ok(flags)) => cargo.env("RUSTFLAGS", format!("{flags} {SIMD}")),
            _ => cargo.arg(format!("--config=target.{TARGET}.rustflags=['{SIMD}']")),
        };
        cargo.args(["--message-format=json-render-diagnostics", "--", STACK]);
        cargo.args((args.profile == WEB).then_some(COMPRESS).into_iter().flatten());
        let messages = output_of(&mut cargo)?;
        let artifacts = Message::parse_stream(messages.as_bytes()).filter_map(|it| match it {
            Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
            _ => None,
        });
        Built::from_artifacts(&artifacts.collect::<Vec<_>>())
    }
}

impl Built {
    fn from_artifacts(artifacts: &[Artifact]) -> Outcome<Self> {
        let folder_of = |name: &str| {
            let is_it = |it: &&Artifact| it.target.name == name && it.target.is_lib();
            let folder = artifacts.iter().rfind(is_it).and_then(|it| it.manifest_path.parent());
            folder.map(PathBuf::from).ok_or(format!("Cargo built no library named {name}"))
        };
        let wasm = artifacts.iter().rev().find_map(|artifact| artifact.executable.clone());
        let wasm = wasm.ok_or("Cargo built no program")?.into();
        Ok(Self { wasm, engine: folder_of("bowsprite")?, miniquad: folder_of("miniquad")? })
    }
}

fn has_target(rustc: OsString) -> bool {
    let output = Command::new(rustc).args(["--print=target-libdir", "--target", TARGET]).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

/// Each line of `tree` is a depth, a name and a version.
fn check_dependencies(tree: &str) -> Outcome {
    let (mut chain, mut has_engine) = (Vec::new(), false);
    for mut words in tree.lines().map(|line| line.split(' ')) {
        let (Some(Ok(depth)), Some(name)) = (words.next().map(str::parse), words.next()) else {
            continue;
        };
        chain.truncate(depth);
        chain.push(name);
        has_engine |= name == "bowsprite";
        if name == "wasm-bindgen" {
            return Err(format!(
                "a dependency needs wasm-bindgen, whose JavaScript this page cannot load:\n  {}\n\
                 Turn off the feature that brings it in (often `js`, `wasm_js` or `wasmbind`), or \
                 move the crate under [target.'cfg(not(target_arch = \"wasm32\"))'.dependencies]. \
                 For random numbers, `fastrand` works.",
                chain.join(" -> ")
            )
            .into());
        }
    }
    if has_engine { Ok(()) } else { Err("the package does not depend on bowsprite".into()) }
}

/// Cargo's own messages go straight to the user.
pub fn output_of(cargo: &mut Command) -> Outcome<String> {
    let output = cargo.stderr(Stdio::inherit()).output();
    let output = output.map_err(|cause| format!("cannot run cargo: {cause}"))?;
    if !output.status.success() {
        return Err("cargo failed, as it says above".into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
