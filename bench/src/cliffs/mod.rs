//! Measures what each feature of a real game adds to the cost of `horde`, on one thread.

mod list;
mod meter;
mod pairs;

use std::fmt;

use anyhow::{Context, Result, anyhow, ensure};
use bench::scenes::army::{Feature, Mix};
use bowsprite::{Offscreen, Stats};
use clap::ValueEnum;
use serde::Serialize;

pub use self::list::CASES;
use self::list::{Case, Limit};
use self::meter::{Meter, Reading};
use crate::check::army::against_oracle;
use crate::lab::Spread;
use crate::print;
use crate::table::{Table, figure};
use crate::targets::Verdict;

/// The size of army that the limits are for.
const UNITS: u32 = 200_000;
const CHECKED_UNITS: u32 = 1500;
/// How long each side runs before the other takes its turn.
const ROUND_MS: f64 = 50.0;

#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// Cases, or mixes of features such as `parts+wide` or `battle+fog` [default: every case]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Print the cases and the features, and measure nothing
    #[arg(long, exclusive = true)]
    list: bool,
    /// Add every pair of features to each mix, and list those that cost over twice their sum
    #[arg(long, conflicts_with = "alone")]
    pairs: bool,
    /// Run each for so many frames with no baseline, for a profiler
    #[arg(long, value_name = "F", value_parser = clap::value_parser!(u32).range(1..))]
    alone: Option<u32>,
    /// Hold each against the oracle, on the real driver and in software, and measure nothing
    #[arg(long, conflicts_with_all = ["alone", "pairs"])]
    pub check: bool,
    /// [default: 200000; 20000 for pairs, and 1500 for a check]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(100..=1 << 22))]
    units: Option<u32>,
    /// How often a case and its baseline take turns
    #[arg(long, value_name = "R", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
}

/// What a limit bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    /// The time over the baseline's.
    Cost,
    Draws,
    /// Uploaded in a frame.
    Bytes,
    /// Those over the baseline's.
    BytesRatio,
}

#[derive(Serialize)]
struct Outcome {
    name: String,
    features: String,
    against: String,
    ratio: Option<Spread>,
    case: Reading,
    baseline: Option<Reading>,
    limits: &'static [Limit],
    verdict: Verdict,
}

#[derive(Serialize)]
pub struct Outcomes(Vec<Outcome>);

pub fn run(args: Args, json: bool) -> Result<()> {
    if args.list {
        return print(&listing(), json);
    }
    let cases = args.names.iter().map(|name| Ok((name.as_str(), find(name)?)));
    let mut cases = cases.collect::<Result<Vec<_>>>()?;
    if !args.check {
        // With one thread, all the work is on the thread whose time is read.
        rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    }
    if args.pairs {
        let mut grounds: Vec<_> = cases.iter().map(|(_, case)| case.mix).collect();
        grounds.extend(cases.is_empty().then_some(Mix::HORDE));
        return print(&pairs::hunt(&grounds, args.units.unwrap_or(pairs::UNITS) as usize)?, json);
    }
    if cases.is_empty() {
        cases.extend(CASES.iter().map(|case| (case.name, *case)));
    }
    if args.check {
        return print(&check(&cases, args.units.unwrap_or(CHECKED_UNITS) as usize)?, json);
    }
    let measure = |(name, case)| measure(name, case, &args);
    let outcomes = Outcomes(cases.into_iter().map(measure).collect::<Result<_>>()?);
    print(&outcomes, json).and(outcomes.all_met())
}

/// A case of the list, or else a mix with no limits.
fn find(name: &str) -> Result<Case> {
    if let Some(case) = CASES.iter().find(|case| case.name == name) {
        return Ok(*case);
    }
    let mix = name.parse().map_err(|error| anyhow!("{error}; see `bench cliffs --list`"))?;
    Ok(Case { name: "", mix, baseline: Mix::HORDE, limits: &[] })
}

fn measure(name: &str, case: Case, args: &Args) -> Result<Outcome> {
    let units = args.units.unwrap_or(UNITS);
    let mut target = Offscreen::egl()?;
    let mut meter = Meter::new(case.mix, units as usize, &mut target)?;
    let (reading, baseline, ratio) = if let Some(frames) = args.alone {
        (meter.read(frames as usize)?, None, None)
    } else {
        let mut target = Offscreen::egl()?;
        let mut baseline = Meter::new(case.baseline, units as usize, &mut target)?;
        let round = |_| Ok([meter.round(ROUND_MS)?, baseline.round(ROUND_MS)?]);
        let rounds = (0..args.rounds).map(round).collect::<Result<Vec<_>>>()?;
        let side = |side: usize| Reading::of_rounds(rounds.iter().map(|round| round[side]));
        (side(0), Some(side(1)), Some(Spread::of(rounds.iter().map(|[a, b]| a.ms / b.ms))))
    };
    let mut outcome = Outcome {
        name: name.into(),
        features: case.mix.to_string(),
        against: case.baseline.to_string(),
        ratio,
        case: reading,
        baseline,
        limits: case.limits,
        verdict: Verdict::NotMeasured,
    };
    if units == UNITS && baseline.is_some() {
        outcome.verdict = outcome.judge();
    }
    Ok(outcome)
}

fn check(cases: &[(&str, Case)], units: usize) -> Result<String> {
    let mut gl = Offscreen::egl()?;
    ensure!(gl.renderer() != "NOOP", "--check needs a real driver: unset GALLIUM_NOOP");
    for (name, Case { mix, .. }) in cases {
        against_oracle(*mix, units, &mut gl).with_context(|| format!("{name} is wrong on GL"))?;
        if !mix.has(Feature::Materials) {
            let checked = against_oracle(*mix, units, &mut Offscreen::software());
            checked.with_context(|| format!("{name} is wrong in software"))?;
        }
    }
    Ok(format!("{} of {0} pictures are right.", cases.len()))
}

fn listing() -> String {
    let cases = CASES.iter().map(|case| {
        let [required, aim] = limits_in_words(case.limits);
        [case.name.into(), case.mix.to_string(), case.baseline.to_string(), required, aim]
    });
    let features = Feature::value_variants().iter().filter_map(|feature| {
        Some([feature.to_string(), feature.to_possible_value()?.get_help()?.to_string()])
    });
    let cases = Table::new(["Case", "Features", "Against", "Required", "Aim"], cases);
    format!("{cases}\n\n{}", Table::new(["Feature", "Meaning"], features))
}

/// What is required, and the aim.
fn limits_in_words(limits: &[Limit]) -> [String; 2] {
    let words = |bound: fn(&Limit) -> Option<f64>| {
        let each = limits.iter().filter_map(|limit| Some(limit.figure.show(bound(limit)?)));
        each.collect::<Vec<_>>().join("; ")
    };
    [words(|limit| limit.required), words(|limit| limit.aim)]
}

impl Figure {
    fn show(self, value: f64) -> String {
        match self {
            Self::Cost => format!("{}x", figure(value)),
            Self::Draws => format!("{value} draw{}", if value == 1.0 { "" } else { "s" }),
            Self::Bytes => format!("{} MB", figure(value / 1e6)),
            Self::BytesRatio => format!("{}x the bytes", figure(value)),
        }
    }
}

impl Outcome {
    fn value(&self, figure: Figure) -> Option<f64> {
        Some(match figure {
            Figure::Cost => self.ratio?.median,
            Figure::Draws => self.case.draws as f64,
            Figure::Bytes => self.case.uploaded_bytes,
            Figure::BytesRatio => self.case.uploaded_bytes / self.baseline?.uploaded_bytes,
        })
    }

    fn judge(&self) -> Verdict {
        let meets = |bound: fn(&Limit) -> Option<f64>| {
            let each =
                self.limits.iter().filter_map(|it| Some(self.value(it.figure)? <= bound(it)?));
            each.reduce(|a, b| a && b)
        };
        Verdict::of(meets(|limit| limit.required), meets(|limit| limit.aim))
    }
}

impl Outcomes {
    /// Fails, and names them, if any case missed what is required.
    fn all_met(&self) -> Result<()> {
        let missed = self.0.iter().filter(|outcome| outcome.verdict == Verdict::Missed);
        let names: Vec<_> = missed.map(|outcome| outcome.name.as_str()).collect();
        ensure!(names.is_empty(), "missed: {}", names.join(", "));
        Ok(())
    }
}

impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdicts = self.0.iter().map(|it| {
            let [required, aim] = limits_in_words(it.limits);
            let ratio = it.ratio.map(|ratio| ratio.show("x")).unwrap_or_default();
            let baseline = it.baseline.map(|it| figure(it.ms)).unwrap_or_default();
            let Reading { ms, draws, uploaded_bytes, .. } = it.case;
            let (draws, uploaded) = (draws.to_string(), figure(uploaded_bytes / 1e6));
            let verdict = if it.limits.is_empty() { "" } else { it.verdict.word() }.into();
            [it.name.clone(), ratio, figure(ms), baseline, draws, uploaded, required, aim, verdict]
        });
        let header = [
            "Case",
            "Ratio (range)",
            "ms",
            "Baseline's",
            "Draws",
            "MB uploaded",
            "Required",
            "Aim",
            "Verdict",
        ];
        writeln!(f, "{}\n", Table::new(header, verdicts))?;
        let stages = self.0.iter().map(|it| {
            let times = it.case.stages.iter().map(|ms| format!("{ms:.3}"));
            [it.name.clone()]
                .into_iter()
                .chain(times)
                .chain([figure(it.case.allocations)])
                .collect()
        });
        let names = Stats::default().stages.iter().map(|(name, _)| name);
        Table::of_rows(["ms"].into_iter().chain(names).chain(["Allocations"]), stages).fmt(f)
    }
}
