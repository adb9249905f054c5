//! What the assets say of each kind of tile, and the instance that a tile becomes.

use glam::{Mat2, Vec2};

use crate::asset::{Assets, FrameRecord, Look, Ticks};
use crate::frame::{Attribute, Attributes, Plain, Slim, Wide};
use crate::math::{Color, Rect};
use crate::tilemap::{Pose, TileArt, TileKind};

/// A tile or an object, ready to draw.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// Its position is the middle of its picture.
    pub instance: Wide,
    /// Into the timelines.
    pub clip: Option<u32>,
    /// Half the size of the upright box around it.
    pub half: Vec2,
    /// The y that it is sorted by.
    pub foot: f32,
}

impl Piece {
    pub fn position(&self) -> Vec2 {
        self.instance.plain.slim.position
    }

    pub fn bounds(&self) -> Rect {
        Rect { min: self.position() - self.half, max: self.position() + self.half }
    }

    pub fn moved(mut self, by: Vec2) -> Self {
        self.instance.plain.slim.position += by;
        Self { foot: self.foot + by.y, ..self }
    }

    /// About (0, 0), by a positive factor.
    pub fn scaled(mut self, by: f32) -> Self {
        self.instance.plain.slim.position *= by;
        self.instance.plain.scale *= by;
        Self { half: self.half * by, foot: self.foot * by, ..self }
    }

    pub fn showing(&self, frame: u32) -> Wide {
        let mut instance = self.instance;
        instance.plain.slim.look = instance.plain.slim.look.with_frame(frame);
        instance
    }

    pub fn attributes(&self) -> Attributes {
        let (Plain { slim, scale, rotation, tint }, mut all) =
            (self.instance.plain, Attributes::REQUIRED);
        all.set(Attribute::Scale, scale != Vec2::ONE);
        all.set(Attribute::Rotation, rotation != 0.0);
        all.set(Attribute::Tint, tint != Color::WHITE);
        all.set(Attribute::Pivot, slim.look.has(Look::OWN_PIVOT));
        all
    }
}

/// The frame that a clip of tiles shows. The clip's atlas has been checked.
pub(super) fn current_frame(assets: &Assets, clip: u32, clock: Ticks) -> u32 {
    assets.timeline(clip).map_or(0, |(_, timeline)| timeline.step(timeline.step_at(clock)).frame)
}

#[derive(Clone, Copy)]
pub(super) struct Art {
    look: Look,
    clip: Option<u32>,
    /// The size of its first frame.
    pub size: Vec2,
    /// How far its frames reach from their middles, as a fraction of their sizes.
    spread: Vec2,
}

impl Art {
    /// `None` if its atlas has been removed.
    pub fn of(kind: &TileKind, assets: &Assets) -> Option<Self> {
        assets.record(kind.frame()).ok()?;
        let (clip, timeline) = match kind.art {
            TileArt::Frame(_) => (None, None),
            TileArt::Clip(clip) => (Some(clip.index), Some(&assets.timeline(clip.index)?.1)),
        };
        let first = timeline.map_or(kind.frame().index, |timeline| timeline.step(0).frame);
        let size_of = |record: &FrameRecord| record.full_size() * record.unit;
        let (size, spread) = (size_of(assets.table.get(first)), Vec2::splat(0.5));
        let mut art = Self { look: Look(first), clip, size, spread };
        for frame in timeline.into_iter().flat_map(|timeline| timeline.frames()).chain([first]) {
            let record = assets.table.get(frame);
            // Each of these makes the records wider or the corners less exact, so only where needed.
            art.look.0 |= if size_of(record) == size { 0 } else { Look::SIZED };
            art.look.0 |= if record.pivot == spread { 0 } else { Look::OWN_PIVOT };
            let Rect { min, max } = record.covered();
            let [min, max] = [min, max].map(|corner| (corner / record.full_size() - 0.5).abs());
            art.spread = art.spread.max(min).max(max);
        }
        Some(art)
    }

    /// `look` has the layer's flags. The foot is left at the kind's depth.
    #[inline]
    pub fn piece(&self, kind: &TileKind, pose: Pose, look: Look) -> Piece {
        let look = Look(self.look.0 | look.0).with(Look::FLIP_X, pose.flips.x);
        let slim =
            Slim { position: pose.middle, look: look.with(Look::FLIP_Y, pose.flips.y), key: 0 };
        let size = self.size * pose.scale;
        let scale = if look.has(Look::SIZED) { size } else { pose.scale };
        let plain = Plain { slim, scale, rotation: pose.rotation, tint: kind.tint };
        let mut half = self.spread * size.abs();
        if pose.rotation != 0.0 {
            let turn = FrameRecord::turn(pose.rotation).abs();
            half = Mat2::from_cols(turn, Vec2::new(turn.y, turn.x)) * half;
        }
        let instance = Wide { plain, pivot: Vec2::splat(0.5), ..Wide::DEFAULT };
        Piece { instance, clip: self.clip, half, foot: kind.depth }
    }
}
