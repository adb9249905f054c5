//! Pushes the engine to its limits, each case in a process of its own under a cap on memory and time.

mod cases;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use serde::Serialize;

use self::cases::Case;
use crate::memory::{self, Figure};
use crate::run::IDLE_DRIVER;
use crate::table::{Table, figure};

#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// The cases to run [default: all]
    cases: Vec<Case>,
    /// The most memory that a case may hold
    #[arg(long, value_name = "MB", default_value_t = 4000)]
    memory: u64,
    /// The most time that a case may take
    #[arg(long, value_name = "S", default_value_t = 120)]
    seconds: u64,
    /// Run the cases in this process, with no cap
    #[arg(long, hide = true)]
    inside: bool,
}

#[derive(Serialize)]
pub struct Outcomes(Vec<Outcome>);

#[derive(Serialize)]
struct Outcome {
    case: String,
    found: String,
    seconds: f64,
    peak_mb: u64,
}

/// `None` in the process of a case, which prints what it found.
pub fn run(args: &Args) -> Result<Option<Outcomes>> {
    let cases = if args.cases.is_empty() { Case::value_variants() } else { &args.cases };
    if args.inside {
        cases.iter().try_for_each(|case| case.run().map(|found| println!("{found}")))?;
        return Ok(None);
    }
    let outcomes = cases.iter().map(|&case| watch(case, args));
    Ok(Some(Outcomes(outcomes.collect::<Result<_>>()?)))
}

fn watch(case: Case, args: &Args) -> Result<Outcome> {
    let value = case.to_possible_value().expect("no case is hidden");
    let (name, start, mut peak_mb) = (value.get_name(), Instant::now(), 0);
    let mut command = Command::new(env::current_exe()?);
    command.args(["stress", "--inside", name]).stdout(Stdio::piped());
    let mut child = command.envs(IDLE_DRIVER.into_iter().filter(|_| !case.draws())).spawn()?;
    while child.try_wait()?.is_none() {
        peak_mb = peak_mb.max(memory::of(child.id(), Figure::Peak).unwrap_or(0) / 1_000_000);
        if peak_mb > args.memory || start.elapsed().as_secs() >= args.seconds {
            child.kill().and_then(|()| child.wait())?;
            bail!("{name} passed its cap, with {peak_mb} MB after {:.1?}", start.elapsed());
        }
        thread::sleep(Duration::from_millis(5));
    }
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{name} failed: {}", output.status);
    let (found, seconds) = (String::from_utf8(output.stdout)?, start.elapsed().as_secs_f64());
    let case = value.get_help().map(ToString::to_string).unwrap_or_default();
    Ok(Outcome { case, found: found.trim().into(), seconds, peak_mb })
}

impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.0.iter().map(|Outcome { case, found, seconds, peak_mb }| {
            [case.clone(), found.clone(), figure(*seconds), peak_mb.to_string()]
        });
        Table::new(["Case", "Found", "Seconds", "Peak MB"], rows).fmt(f)
    }
}
