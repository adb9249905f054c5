//! The check that CI runs. It needs no peer, and leaves its results in files.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use crate::lab::{Lab, Rounds};
use crate::report::machine;
use crate::targets::{self, GUARDS, Outcomes};

#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// Where to write results.json and summary.md
    #[arg(long, value_name = "DIR", default_value = "target/bench")]
    out: PathBuf,
    #[command(flatten)]
    rounds: Rounds,
}

pub fn run(Args { out, rounds }: Args) -> Result<Outcomes> {
    let cannot = || format!("cannot write to {}", out.display());
    fs::create_dir_all(&out).with_context(cannot)?;
    let mut lab = Lab::new(rounds, [])?;
    let (guards, parts) = (targets::measure(&mut lab, GUARDS, |_| true)?, lab.parts()?);
    let runs =
        lab.log().iter().map(|(job, sample)| json!({ "job": job.to_string(), "result": sample }));
    let (runs, machine) = (runs.collect::<Vec<_>>(), machine());
    let results = json!({ "machine": machine, "guards": guards, "parts": parts, "runs": runs });
    fs::write(out.join("results.json"), format!("{results:#}\n")).with_context(cannot)?;
    let summary = format!("## Benchmarks\n\nCPU cost on {machine}.\n\n{guards}\n\n{parts}\n");
    fs::write(out.join("summary.md"), summary).with_context(cannot)?;
    Ok(guards)
}
