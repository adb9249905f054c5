//! The kinds of figure that a target can bound.

use std::fmt;

use anyhow::{Context, Result};

use crate::lab::{Job, Lab, Sample, Spread};
use crate::table::count;

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    /// A peer's time over ours. The only one of which more is better.
    Lead(Job),
    /// The first's time over the second's.
    Cost(Job, Job),
    /// The same, in percent.
    Share(Job, Job),
    /// The frame over a copy of 24 MB in the same process.
    Copies(Job),
    /// The 99th percentile over the median.
    Peak(Job),
    /// Peak memory for each sprite that the first has over the second.
    Memory(Job, Job),
    BytesEach(Job),
    Bytes(Job),
    Draws(Job),
    Allocations(Job),
    RayonAllocations(Job),
}
use Measure::*;

impl Measure {
    pub fn jobs(self) -> [Job; 2] {
        match self {
            Lead(peer) => [peer, peer.ours()],
            Cost(a, b) | Share(a, b) | Memory(a, b) => [a, b],
            Copies(job)
            | Peak(job)
            | BytesEach(job)
            | Bytes(job)
            | Draws(job)
            | Allocations(job)
            | RayonAllocations(job) => [job; 2],
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Lead(_) | Cost(..) | Copies(_) | Peak(_) => "x",
            Share(..) => "%",
            _ => "",
        }
    }

    /// Whether it is the same in every run, so that one run over the limit is a miss.
    pub fn is_count(self) -> bool {
        self.unit().is_empty() && !matches!(self, Memory(..))
    }

    pub fn take(self, lab: &mut Lab) -> Result<Spread> {
        let [a, b] = self.jobs();
        let values: Vec<_> = if a != b {
            lab.in_turn([a, b])?.iter().map(|[a, b]| self.value(a, b)).collect()
        } else {
            let samples = if self.is_count() { lab.samples(a) } else { lab.repeated(a) }?;
            samples.iter().map(|sample| self.value(sample, sample)).collect()
        };
        let values: Option<Vec<_>> = values.into_iter().collect();
        values.map(Spread::of).with_context(|| format!("this system does not report {self}"))
    }

    fn value(self, a: &Sample, b: &Sample) -> Option<f64> {
        Some(match self {
            Lead(_) | Cost(..) => a.frame_ms / b.frame_ms,
            Share(..) => 100.0 * a.frame_ms / b.frame_ms,
            Copies(_) => a.frame_ms / a.copy_ms?,
            Peak(_) => a.p99_ms / a.frame_ms,
            Memory(..) => {
                (a.peak_rss_bytes? - b.peak_rss_bytes?) / f64::from(a.sprites - b.sprites)
            }
            BytesEach(_) => a.uploaded_bytes? / f64::from(a.sprites),
            Bytes(_) => a.uploaded_bytes?,
            Draws(_) => a.draws?,
            Allocations(_) => a.allocations?,
            RayonAllocations(_) => a.rayon_allocations?,
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Lead(job) => write!(f, "{job}: lead over {}", job.program.name()),
            Cost(a, b) if b.program.peer().is_some() => {
                write!(f, "{a}: cost against {b} on {}", b.program.name())
            }
            Cost(a, b) if a.program != b.program => write!(f, "{a}: debug against release"),
            Cost(a, b) | Share(a, b) => write!(f, "{a}: cost against {b}"),
            Copies(job) => write!(f, "{job}: cost against copying 24 MB"),
            Peak(job) => write!(f, "{job}: 99th percentile against median"),
            Memory(a, b) => {
                write!(f, "{a}: bytes of memory for each sprite over {}", count(b.sprites))
            }
            BytesEach(job) => write!(f, "{job}: bytes uploaded for a sprite"),
            Bytes(job) => write!(f, "{job}: bytes uploaded"),
            Draws(job) => write!(f, "{job}: draws"),
            Allocations(job) => write!(f, "{job}: allocations"),
            RayonAllocations(job) => write!(f, "{job}: allocations by rayon"),
        }
    }
}
