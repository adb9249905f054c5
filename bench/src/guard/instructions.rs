//! Compares each scene's instructions in a frame with a recorded figure. Unlike a time, that count
//! does not depend on the machine's speed or load, so its limits can be tight.

use std::path::Path;
use std::process::Command;
use std::{env, fmt, fs};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::callgrind;
use crate::lab;
use crate::table::Table;

/// The limits of counted over recorded. `1.5 * LEAST > MOST`, so a slowdown of 1.5x fails even after
/// a gain that was not recorded.
const LEAST: f64 = 0.85;
const MOST: f64 = 1.25;

#[derive(Serialize)]
struct Count {
    scene: String,
    recorded: u64,
    counted: u64,
    ratio: f64,
}

#[derive(Serialize)]
pub struct Counts(Vec<Count>);

/// The first line of the file: all that decides the counts, apart from the source.
fn heading() -> Result<String> {
    let version = lab::output_of(Command::new("rustc").arg("--version"))?;
    let release = version.split('.').take(2).collect::<Vec<_>>().join(".");
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    let vectors = "";
    #[cfg(target_arch = "x86_64")]
    let vectors = if is_x86_feature_detected!("avx2") { " with AVX2" } else { vectors };
    Ok(format!("# From a {profile} build by {release}, on {}{vectors}", env::consts::ARCH))
}

pub fn record(file: &Path) -> Result<()> {
    let lines = callgrind::count()?.into_iter().map(|(scene, count)| format!("{scene} {count}\n"));
    let text = format!("{}\n{}", heading()?, lines.collect::<String>());
    fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

/// Gives no counts if the file is for another compiler or processor.
pub fn compare(file: &Path) -> Result<Counts> {
    let name = file.display();
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {name}"))?;
    let (theirs, ours) = (text.lines().next().unwrap_or_default(), heading()?);
    if theirs != ours {
        let cause = format!("the count of instructions: {name} says {theirs:?}, and not {ours:?}");
        bowsprite_oracle::not_run(cause);
        return Ok(Counts(Vec::new()));
    }
    let compare = |(scene, counted): (String, u64)| {
        let figure = text
            .lines()
            .find_map(|line| line.strip_prefix(&scene)?.strip_prefix(' ')?.parse().ok());
        let recorded: u64 = figure.with_context(|| format!("{name} has no figure for {scene}"))?;
        Ok(Count { scene, recorded, counted, ratio: counted as f64 / recorded as f64 })
    };
    callgrind::count()?.into_iter().map(compare).collect::<Result<_>>().map(Counts)
}

impl Count {
    fn is_met(&self) -> bool {
        (LEAST..=MOST).contains(&self.ratio)
    }
}

impl Counts {
    /// Fails, and names the scenes, if any is outside the limits.
    pub fn all_met(&self) -> Result<()> {
        let missed = self.0.iter().filter(|count| !count.is_met());
        let lines: String =
            missed.map(|it| format!("\n  {}: {:.2}x", it.scene, it.ratio)).collect();
        ensure!(
            lines.is_empty(),
            "a frame must take {LEAST} to {MOST} times its recorded instructions:{lines}\n\
             If the change is intended, run `ci/bench --record` and commit the result."
        );
        Ok(())
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.0.iter().map(|it| {
            let [counted, recorded] = [it.counted, it.recorded].map(|count| count.to_string());
            let verdict = if it.is_met() { "met" } else { "**missed**" };
            [it.scene.clone(), counted, recorded, format!("{:.3}x", it.ratio), verdict.into()]
        });
        Table::new(["Scene", "Instructions a frame", "Recorded", "Ratio", "Verdict"], rows).fmt(f)
    }
}
