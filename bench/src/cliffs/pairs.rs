//! Hunts for cliffs: pairs of features that cost over twice what the two cost apart.

use std::fmt;

use anyhow::Result;
use bench::scenes::army::Feature::{self, *};
use bench::scenes::army::Mix;
use bowsprite::Offscreen;
use clap::ValueEnum;
use serde::Serialize;

use super::meter::{Meter, Reading};
use crate::table::{Table, figure};

/// Few enough that every pair is built and measured in a few minutes.
pub const UNITS: u32 = 20_000;
/// Those that only differ in degree from another, or that mean nothing alone.
const LEFT_OUT: [Feature; 8] =
    [Deserted, Triple, FewMove, HugeAtlases, Atlases, Deaths, Props, Level];
/// A pair is a cliff if it costs this many times the sum of its two features.
const CLIFF: f64 = 2.0;

#[derive(Serialize)]
struct Single {
    features: String,
    /// Against the mix that it was added to.
    ratio: f64,
    reading: Reading,
}

/// Each figure is the pair's over the sum of its two features'.
#[derive(Serialize)]
struct Pair {
    features: String,
    time: f64,
    draws: f64,
    bytes: f64,
    reading: Reading,
}

#[derive(Default, Serialize)]
pub struct Findings {
    units: usize,
    tried: usize,
    singles: Vec<Single>,
    cliffs: Vec<Pair>,
}

/// Adds each feature and each pair of features to each of the `grounds`.
pub fn hunt(grounds: &[Mix], units: usize) -> Result<Findings> {
    let mut target = Offscreen::egl()?;
    let mut read = |mix: Mix, rounds: usize| {
        let mut meter = Meter::new(mix, units, &mut target)?;
        let rounds = (0..rounds).map(|_| meter.round(5.0)).collect::<Result<Vec<_>>>()?;
        anyhow::Ok(Reading::of_rounds(rounds.into_iter()))
    };
    let mut findings = Findings { units, ..Findings::default() };
    for &ground in grounds {
        let features = Feature::value_variants().iter().filter(|it| !LEFT_OUT.contains(it));
        let mixes = features.map(|&it| Mix::of(&[it])).chain([Mix::of(&[Trees, Level])]);
        let mixes = mixes.map(|mix| mix.union(ground)).filter(|&mix| mix != ground);
        let singles = mixes.map(|mix| Ok((mix, read(mix, 5)?))).collect::<Result<Vec<_>>>()?;
        let ground_ms = read(ground, 5)?.ms;
        for (i, &(first, a)) in singles.iter().enumerate() {
            eprintln!("pairs with {first}");
            let ratio = a.ms / ground_ms;
            findings.singles.push(Single { features: first.to_string(), ratio, reading: a });
            for &(second, b) in &singles[i + 1..] {
                let both = first.union(second);
                let mut pair = Pair::new(both, read(both, 1)?, [a, b]);
                // One short round is noisy, so a time near the limit is taken again.
                if (0.75 * CLIFF..1.5 * CLIFF).contains(&pair.time) {
                    pair = Pair::new(both, read(both, 5)?, [read(first, 5)?, read(second, 5)?]);
                }
                findings.tried += 1;
                findings.cliffs.extend((pair.worst() > CLIFF).then_some(pair));
            }
        }
    }
    findings.cliffs.sort_by(|a, b| b.worst().total_cmp(&a.worst()));
    Ok(findings)
}

impl Pair {
    fn new(mix: Mix, reading: Reading, [a, b]: [Reading; 2]) -> Self {
        Self {
            features: mix.to_string(),
            time: reading.ms / (a.ms + b.ms),
            draws: reading.draws as f64 / (a.draws + b.draws).max(1) as f64,
            bytes: reading.uploaded_bytes / (a.uploaded_bytes + b.uploaded_bytes).max(1.0),
            reading,
        }
    }

    fn worst(&self) -> f64 {
        self.time.max(self.draws).max(self.bytes)
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = |it: Reading| [it.ms, it.draws as f64, it.uploaded_bytes / 1e6].map(figure);
        let singles = self.singles.iter().map(|it| {
            let [ms, draws, uploaded] = counts(it.reading);
            [it.features.clone(), format!("{}x", figure(it.ratio)), ms, draws, uploaded]
        });
        let header = ["Feature", "Against none", "ms", "Draws", "MB uploaded"];
        writeln!(f, "{}\n", Table::new(header, singles))?;
        let Self { units, tried, cliffs, .. } = self;
        let found = cliffs.len();
        write!(f, "Of {tried} pairs on {units} units, {found} cost over {CLIFF} times their sum.")?;
        let rows = cliffs.iter().map(|it| {
            let with_ratio = |(count, ratio)| format!("{count} ({}x)", figure(ratio));
            let figures = counts(it.reading).into_iter().zip([it.time, it.draws, it.bytes]);
            [it.features.clone()].into_iter().chain(figures.map(with_ratio)).collect()
        });
        match found {
            0 => Ok(()),
            _ => write!(f, "\n\n{}", Table::of_rows(["Pair", "ms", "Draws", "MB uploaded"], rows)),
        }
    }
}

#[test]
fn a_pair_is_held_against_the_sum_in_time_draws_and_bytes() {
    let one = Reading { ms: 1.0, draws: 1, uploaded_bytes: 100.0, ..Reading::default() };
    let worst = |both| Pair::new(Mix::HORDE, both, [one, one]).worst();
    assert_eq!(worst(Reading { ms: 5.0, ..one }), 2.5);
    assert_eq!(worst(Reading { draws: 6, ..one }), 3.0);
    assert_eq!(worst(Reading { uploaded_bytes: 800.0, ..one }), 4.0);
}
