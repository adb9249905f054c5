//! The records from which a backend works out particles. None is of a single particle.
//!
//! A draw's instances are [`Block`]s. Each names a [`StreamRecord`], which names an [`EffectRecord`]
//! and a [`PathRecord`]. Those three lie in one table, and name one another by their first texel.
//! A second table, the *history*, is a ring with a row for each recent *key*: a texel that starts
//! with the key's time, and then a [`Sample`] for each *track*, which a moving emitter holds.
//!
//! `backend/gl/shaders/particles.vert` reads these fields by their places.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::{BufferId, Owner, Part};
use crate::base::linking::LinkFlag;
use crate::base::math::Color;

/// The unit of a table.
pub(crate) type Texel = [u32; 4];

static IS_LINKED: LinkFlag = LinkFlag::new();

/// Called when an emitter is made.
pub(crate) fn link() {
    IS_LINKED.set();
}

/// False in a program that has made no emitter. If it never can, the linker drops what this guards.
pub(crate) fn is_linked() -> bool {
    IS_LINKED.is_set()
}

/// Times on the GPU are ticks in a `u32`, which wraps after 4,096 s. Only differences are used, and
/// no record is left to grow that old.
pub(crate) const TICKS_PER_SECOND: f32 = (1 << 20) as f32;

/// In seconds. Births, deaths and changes of frame come this much early, so that one which falls
/// exactly on a frame's time is on the same side of it on every device.
pub(crate) const SLACK: f32 = 1.0 / 8192.0;

pub(crate) fn tick_at(seconds: f64) -> u32 {
    (seconds * f64::from(TICKS_PER_SECOND) + 0.5) as u64 as u32
}

/// Chris Wellons's `lowbias32`.
pub(crate) fn hash(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ParticleDraw {
    /// Its [`Part::Records`] are the blocks.
    pub owner: Owner,
    pub clock: HistoryClock,
}

impl ParticleDraw {
    /// The table of streams, effects and paths.
    pub const RECORDS: Part = Part::SideTable;
    pub const HISTORY: Part = Part::Patches;

    /// One of the two tables, which all the draws of a source share.
    pub fn table(owner: Owner, part: Part) -> BufferId {
        BufferId { owner: Owner { index: 0, ..owner }, part }
    }
}

/// The time of a frame, and where its keys are in the history.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct HistoryClock {
    pub now: u32,
    /// The row of the newest key. Older ones lie before it.
    pub head: u32,
    pub keys: u32,
    /// A power of two.
    pub rows: u32,
    /// The texels in a row.
    pub stride: u32,
}

/// An instance: [`Self::QUADS`] of a stream's quads. A zeroed one draws nothing, since the table
/// starts with a zeroed stream.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Block {
    pub stream: u32,
    pub first_quad: u32,
}

impl Block {
    pub const QUADS: u32 = 32;
}

/// Particles that are born `count` at a time, on evenly spaced *beats*. Beats are numbered from one
/// near the present, which keeps the floats small however long the stream has run.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StreamRecord {
    /// At the tick `epoch`, `phase` seconds had passed since beat 0.
    pub epoch: u32,
    pub phase: f32,
    pub interval: f32,
    /// The low bits of beat 0's number since the emitter started, from which chance is drawn.
    pub base: u32,

    /// The beats that there are: `first..end`.
    pub first: i32,
    pub end: i32,
    pub count: u32,
    /// How many of the latest beats are drawn, oldest first.
    pub window: u32,

    pub seed: u32,
    pub effect: u32,
    pub path: u32,
    /// The quads of one particle.
    pub segments: u32,

    /// Where a ribbon begins and ends, in seconds from beat 0.
    pub span: [f32; 2],
    pub padding: [u32; 2],
}

/// Where an emitter has been.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PathRecord {
    /// Where it rested before the tick `from`. The samples are measured from here.
    pub anchor: Vec2,
    /// As in a [`Sample`], and [`Self::ENDED`].
    pub turn: u32,
    /// [`Self::NO_TRACK`] if it rests there still.
    pub track: u32,

    pub from: u32,
    /// The tick of its last sample, if it has ended.
    pub until: u32,
    pub tint: Color,
    pub scale: f32,
}

impl PathRecord {
    pub const ENDED: u32 = 1 << 16;
    pub const NO_TRACK: u32 = u32::MAX;
}

/// An emitter's offset from its anchor and its turn, in 8 bytes. Each word has a coordinate in fixed
/// point above a byte of the turn.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sample([u32; 2]);

impl Sample {
    pub const STEPS_PER_UNIT: f32 = 1024.0;
    /// The coordinate of an offset of 0, which leaves 4,096 units either way.
    pub const ZERO: u32 = 1 << 22;
    /// A turn is an angle, in this many steps to the circle, and a bit of this value for a mirror in x.
    pub const FULL_TURN: u32 = 1 << 15;

    /// `None` if the offset is out of range, or not finite.
    #[inline(always)]
    pub fn new(offset: Vec2, turn: u32) -> Option<Self> {
        // Adding 1.5 * 2^23 rounds, and leaves `ZERO + steps` in the mantissa if the exponent stays.
        const BIAS: f32 = (3 << 22) as f32;
        let [x, y] = (offset * Self::STEPS_PER_UNIT + BIAS).to_array().map(f32::to_bits);
        let fits = ((x ^ BIAS.to_bits()) | (y ^ BIAS.to_bits())) >> 23 == 0;
        fits.then_some(Self([x << 8 | turn & 0xff, y << 8 | turn >> 8]))
    }

    pub fn offset(self) -> Vec2 {
        Vec2::from(self.0.map(|word| (word >> 8) as f32 - Self::ZERO as f32)) / Self::STEPS_PER_UNIT
    }

    pub fn turn(self) -> u32 {
        self.0[0] & 0xff | (self.0[1] & 0xff) << 8
    }
}

/// What the particles of a stream do and look like. A pair is a range, and angles are in turns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct EffectRecord {
    pub life: [f32; 2],
    pub speed: [f32; 2],

    pub size: [f32; 2],
    pub direction: [f32; 2],

    pub angle: [f32; 2],
    pub spin: [f32; 2],

    pub gravity: Vec2,
    pub drag: f32,
    /// The seconds that a trail covers.
    pub trail: f32,

    /// The size of a box, or the two radii of a ring.
    pub extent: Vec2,
    pub flags: u32,
    /// Those of a [`Corner`](super::Corner), apart from the frame's.
    pub corner_flags: u32,

    pub color_count: u32,
    pub size_count: u32,
    pub step_count: u32,
    pub padding: u32,

    /// In seconds: a cycle of the clip, and the time at which it comes to rest.
    pub cycle: f32,
    pub rest: f32,
    /// The seconds of the clip that a life covers, or 0 if the clip keeps its own pace.
    pub clip_per_life: f32,
    pub more_padding: u32,

    pub colors: [Color; EffectRecord::MAX_KEYS],
    pub sizes: [f32; EffectRecord::MAX_KEYS],
    /// For each step of the clip, its index in the frame table and the time in the cycle that it ends.
    pub frames: [u32; EffectRecord::MAX_STEPS],
    pub ends: [f32; EffectRecord::MAX_STEPS],
}

impl EffectRecord {
    pub const MAX_KEYS: usize = 16;
    pub const MAX_STEPS: usize = 64;

    pub const ROUND: u32 = 1;
    pub const OUTWARD: u32 = 2;
    pub const LOCAL: u32 = 4;
    pub const ALIGNED: u32 = 8;
    pub const TRAIL: u32 = 16;
    pub const RIBBON: u32 = 32;

    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}
