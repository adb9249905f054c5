//! Compares the draws, bytes and allocations of each case of `bench cliffs` with recorded figures.
//! They are the same on every machine.

use std::path::Path;
use std::{env, fmt, fs};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::lab;
use crate::table::Table;

const HEADING: &str = "# Each case's most draws, and its bytes and allocations in a frame";
/// Whole periods of every case.
const FRAMES: &str = "15";

/// What `bench cliffs` prints of a case.
#[derive(Deserialize)]
struct Outcome {
    name: String,
    case: Reading,
}

#[derive(Deserialize)]
struct Reading {
    draws: f64,
    uploaded_bytes: f64,
    allocations: f64,
}

/// Draws, bytes and allocations.
type Figures = [u64; 3];

#[derive(Serialize)]
struct Count {
    case: String,
    recorded: Figures,
    counted: Figures,
}

#[derive(Serialize)]
pub struct Counts(Vec<Count>);

fn count() -> Result<Vec<(String, Figures)>> {
    let mut cliffs = lab::start(env::current_exe()?);
    let output = lab::output_of(cliffs.args(["cliffs", "--json", "--alone", FRAMES]))?;
    let figures = |Outcome { name, case }| {
        (name, [case.draws, case.uploaded_bytes, case.allocations].map(|it| it.ceil() as u64))
    };
    Ok(serde_json::from_str::<Vec<_>>(&output)?.into_iter().map(figures).collect())
}

pub fn record(file: &Path) -> Result<()> {
    let line = |(case, [a, b, c]): (String, Figures)| format!("{case} {a} {b} {c}\n");
    let text = format!("{HEADING}\n{}", count()?.into_iter().map(line).collect::<String>());
    fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

pub fn compare(file: &Path) -> Result<Counts> {
    let name = file.display();
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {name}"))?;
    let compare = |(case, counted): (String, Figures)| {
        let recorded = text.lines().find_map(|line| {
            let numbers = line.strip_prefix(&case)?.strip_prefix(' ')?.split(' ').map(str::parse);
            numbers.collect::<Result<Vec<u64>, _>>().ok()?.try_into().ok()
        });
        let recorded = recorded.with_context(|| format!("{name} has no figures for {case}"))?;
        Ok(Count { case, recorded, counted })
    };
    count()?.into_iter().map(compare).collect::<Result<_>>().map(Counts)
}

impl Count {
    /// A figure may rise by 2%, which allows for the last bit of a sine.
    fn is_met(&self) -> bool {
        self.counted.iter().zip(self.recorded).all(|(&now, before)| now <= before + before / 50)
    }
}

impl Counts {
    /// Fails, and names the cases, if any count has risen.
    pub fn all_met(&self) -> Result<()> {
        let missed = self.0.iter().filter(|count| !count.is_met());
        let line =
            |it: &Count| format!("\n  {}: {:?}, from {:?}", it.case, it.counted, it.recorded);
        let lines: String = missed.map(line).collect();
        ensure!(
            lines.is_empty(),
            "the draws, bytes or allocations have risen:{lines}\n\
             If the change is intended, run `ci/bench --record` and commit the result."
        );
        Ok(())
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.0.iter().map(|it| {
            let [a, b, c] = [0, 1, 2].map(|i| format!("{} ({})", it.counted[i], it.recorded[i]));
            [it.case.clone(), a, b, c, if it.is_met() { "met" } else { "**missed**" }.into()]
        });
        Table::new(["Case", "Draws (recorded)", "Bytes", "Allocations", "Verdict"], rows).fmt(f)
    }
}
