//! Steps an army and measures it by the thread's CPU time, which other processes barely affect.

use std::time::Duration;

use anyhow::{Context, Result};
use bench::scenes::STEP;
use bench::scenes::army::{self, Mix};
use bench::timing::median;
use bowsprite::{Engine, Offscreen};
use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

use crate::ALLOCATOR;

pub const STAGES: usize = 7;

/// Means over some frames, but for the draws, which are the most in any.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Reading {
    pub ms: f64,
    /// In the order of `StageTimes::iter`. The engine times its stages by the wall clock, so these
    /// are their shares of `ms`.
    pub stages: [f64; STAGES],
    pub draws: usize,
    pub uploaded_bytes: f64,
    pub allocations: f64,
}

impl Reading {
    /// The median time of some rounds of one length, with the counts of them all.
    pub fn of_rounds(rounds: impl Iterator<Item = Self> + Clone) -> Self {
        let count = rounds.clone().count() as f64;
        let mean = |of: &dyn Fn(Self) -> f64| rounds.clone().map(of).sum::<f64>() / count;
        let ms = median(rounds.clone().map(|it| it.ms));
        Self {
            ms,
            stages: std::array::from_fn(|i| ms * mean(&|it| it.stages[i] / it.ms)),
            draws: rounds.clone().map(|it| it.draws).max().unwrap_or(0),
            uploaded_bytes: mean(&|it| it.uploaded_bytes),
            allocations: mean(&|it| it.allocations),
        }
    }
}

/// An army that has warmed up, and the context that draws it.
pub struct Meter<'a> {
    mix: Mix,
    engine: Engine,
    target: &'a mut Offscreen,
    /// Roughly, of a frame.
    ms: f64,
}

impl<'a> Meter<'a> {
    pub fn new(mix: Mix, units: usize, target: &'a mut Offscreen) -> Result<Self> {
        let mut meter = Self { mix, engine: army::build(mix, units)?, target, ms: 0.0 };
        meter.read(mix.warm_up() - 3)?;
        meter.ms = meter.read(3)?.ms;
        Ok(meter)
    }

    /// A round of whole periods that takes about `ms`. One frame first refills the caches.
    pub fn round(&mut self, ms: f64) -> Result<Reading> {
        self.read(1)?;
        let frames = (ms / self.ms).clamp(3.0, 2000.0) as usize;
        self.read(frames.next_multiple_of(self.mix.period()))
    }

    pub fn read(&mut self, frames: usize) -> Result<Reading> {
        let (mut stages, mut draws, mut bytes) = ([0.0; STAGES], 0, 0);
        let (start, allocations) = (cpu_time(), ALLOCATOR.count());
        for _ in 0..frames {
            let stepped = self.target.step(&mut self.engine, STEP);
            stepped.with_context(|| format!("{} failed", self.mix))?;
            let stats = self.engine.stats();
            for (sum, (_, time)) in stages.iter_mut().zip(stats.stages.iter()) {
                *sum += time.as_secs_f64();
            }
            (draws, bytes) = (draws.max(stats.draws), bytes + stats.uploaded_bytes);
        }
        let ms = (cpu_time() - start).as_secs_f64() * 1e3 / frames as f64;
        Ok(Reading {
            ms,
            stages: stages.map(|time| ms * time / stages.iter().sum::<f64>()),
            draws,
            uploaded_bytes: bytes as f64 / frames as f64,
            allocations: (ALLOCATOR.count() - allocations) as f64 / frames as f64,
        })
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
