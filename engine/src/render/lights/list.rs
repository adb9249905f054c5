//! Culls the lights for one view, and writes their records.

use std::f32::consts::PI;
use std::ops::Range;
use std::slice;

use bytemuck::Pod;
use glam::{Vec2, Vec4};
use shipyard::{EntityId, IntoIter};

use super::pose::Poses;
use crate::asset::{Assets, FrameId};
use crate::base::error::{Error, Omissions, error};
use crate::base::math::Rect;
use crate::frame::{BufferId, DrawList, LightRecord, Lighting, PageSet, Shared};
use crate::light::{Light, LightKind};
use crate::scene::View;

/// Keeps the sum of many lights within a half float, and squares of lengths within a float.
const MAX_INTENSITY: f32 = 64.0;
const MAX_LENGTH: f32 = 1e9;

#[derive(Default)]
pub(super) struct LightList {
    positions: Rewritten<Vec2>,
    records: Rewritten<LightRecord>,
}

pub(super) struct Found {
    pub count: u32,
    pub shadowed: u32,
    pub pictures: PageSet,
    /// Holds every ray from the view to a light that casts shadows.
    pub rays: Rect,
}

impl LightList {
    /// Lists the lights that reach into `area`.
    pub fn gather(
        &mut self,
        lights: &shipyard::View<Light>,
        poses: &Poses,
        (view, area): (&View, Rect),
        assets: &Assets,
        omissions: &mut Omissions,
    ) -> Found {
        let (seen, mut last_pack) = (view.culled_area(), None);
        let mut found = Found { count: 0, shadowed: 0, pictures: PageSet::EMPTY, rays: seen };
        let (mut positions, mut records) = (self.positions.writer(), self.records.writer());
        for (entity, light) in lights.iter().with_id() {
            let is_directional = matches!(light.kind, LightKind::Directional);
            let Some(position) = poses.position(entity, view, &mut last_pack) else { continue };
            let reaches =
                is_directional || area.expanded(Vec2::splat(light.radius)).contains(position);
            let Some(mut record) = record_of(light).filter(|_| reaches) else { continue };
            if !matches!(light.kind, LightKind::Point) || light.image.is_some() {
                match aim((entity, light), poses, (assets, &mut found.pictures)) {
                    Ok(Some(Aim { axis, cone, bits })) => {
                        record = LightRecord { axis, cone, bits, ..record };
                    }
                    outcome => {
                        omissions.0.extend(outcome.err());
                        continue;
                    }
                }
            }
            if light.shadows.is_some() {
                (record.bits, record.shadow_index) =
                    (record.bits | LightRecord::SHADOWED, found.shadowed);
                found.shadowed += 1;
                let back = record.axis * record.radius;
                let source = match is_directional {
                    true => Rect { min: seen.min - back, max: seen.max - back },
                    false => Rect { min: position, max: position },
                };
                found.rays = found.rays.union(source.expanded(Vec2::splat(record.softness)));
            }
            positions.put(found.count as usize, if is_directional { Vec2::ZERO } else { position });
            records.put(found.count as usize, record);
            found.count += 1;
        }
        positions.items.truncate(found.count as usize);
        records.items.truncate(found.count as usize);
        found
    }

    pub fn share(&self, lighting: &Lighting, list: &mut DrawList) {
        self.positions.share(lighting.positions(), list);
        self.records.share(lighting.records(), list);
    }
}

/// As if it were a point with no picture. `None` if it gives no light.
#[inline(always)]
fn record_of(light: &Light) -> Option<LightRecord> {
    let softness = light.shadows.unwrap_or(0.0);
    let numbers = Vec4::new(light.intensity, light.radius, light.falloff, light.height);
    let most = Vec4::new(MAX_INTENSITY, MAX_LENGTH, MAX_LENGTH, MAX_LENGTH);
    let is_on =
        numbers.is_finite() & softness.is_finite() & (light.intensity > 0.0) & (light.radius > 0.0);
    let [intensity, radius, falloff, height] = numbers.max(Vec4::ZERO).min(most).to_array();
    is_on.then(|| LightRecord {
        color: light.color,
        intensity,
        radius,
        falloff,
        height,
        softness: if softness > 0.0 { softness.min(radius) } else { 0.0 },
        cone: LightRecord::ALL_AROUND,
        axis: Vec2::X,
        bits: FrameId::WHITE.index,
        shadow_index: 0,
    })
}

/// The fields of a [`LightRecord`] for a direction, a cone and a picture. They are returned apart, so
/// that the record can stay in registers.
struct Aim {
    axis: Vec2,
    cone: Vec2,
    bits: u32,
}

/// `None` if it gives no light.
#[inline(never)]
fn aim(
    (entity, light): (EntityId, &Light),
    poses: &Poses,
    (assets, pictures): (&Assets, &mut PageSet),
) -> Result<Option<Aim>, Error> {
    let Some(space) = poses.of(entity).map(|pose| pose.space) else { return Ok(None) };
    let mirror = space.scale.signum();
    let axis = space.axis().rotate(Vec2::from_angle(light.direction) * mirror);
    let mut aim = Aim { axis, cone: LightRecord::ALL_AROUND, bits: FrameId::WHITE.index };
    match light.kind {
        LightKind::Directional => {
            aim.bits |= LightRecord::DIRECTIONAL;
            return Ok(axis.is_finite().then_some(aim));
        }
        LightKind::Cone { angle, fade } if !(angle > 0.0 && (angle + fade).is_finite()) => {
            return Ok(None);
        }
        LightKind::Cone { angle, fade } if angle < 2.0 * PI => {
            let dark = (angle / 2.0).cos();
            let full = (angle / 2.0 * (1.0 - fade.clamp(0.0, 1.0))).cos();
            aim.cone = Vec2::new(dark, full.max(dark + 1e-6));
        }
        _ => {}
    }
    if let Some(picture) = light.image {
        let frame = assets.record(picture).map_err(|error| error.within("a light's picture"))?;
        if frame.page.is_target() || !pictures.insert(frame.page) {
            return Err(error!(Invalid, "a light's picture cannot be a target"));
        }
        if frame.size.contains(&0) {
            return Ok(None);
        }
        aim.bits = picture.index | if mirror.x == mirror.y { 0 } else { LightRecord::MIRRORED };
    }
    Ok(axis.is_finite().then_some(aim))
}

/// A buffer that is written anew in each frame, and uploads only from its first change to its last.
struct Rewritten<T> {
    items: Shared<T>,
    changed: Range<usize>,
}

struct Writer<'a, T> {
    items: &'a mut Vec<T>,
    changed: &'a mut Range<usize>,
}

impl<T> Default for Rewritten<T> {
    fn default() -> Self {
        Self { items: Shared::default(), changed: 0..0 }
    }
}

impl<T: Pod + Send + Sync> Rewritten<T> {
    fn writer(&mut self) -> Writer<'_, T> {
        self.changed = 0..0;
        Writer { items: self.items.edit(), changed: &mut self.changed }
    }

    fn share(&self, id: BufferId, list: &mut DrawList) {
        let bytes = self.changed.start * size_of::<T>()..self.changed.end * size_of::<T>();
        if !self.items.is_empty() {
            list.share_changes(id, self.items.all(), Some(bytes).filter(|it| !it.is_empty()));
        }
    }
}

impl<T: Pod> Writer<'_, T> {
    /// The indices must ascend from 0.
    #[inline(always)]
    fn put(&mut self, index: usize, item: T) {
        match self.items.get_mut(index) {
            Some(old) if is_same(old, &item) => return,
            Some(old) => *old = item,
            None => self.items.push(item),
        }
        let start = if self.changed.end == 0 { index } else { self.changed.start };
        *self.changed = start..index + 1;
    }
}

/// Word by word: `memcmp` would need the new item in memory, and wait for its stores.
#[inline(always)]
fn is_same<T: Pod>(old: &T, new: &T) -> bool {
    let [old, new]: [&[u32]; 2] = [old, new].map(|it| bytemuck::cast_slice(slice::from_ref(it)));
    old.iter().zip(new).fold(0, |bits, (old, new)| bits | (old ^ new)) == 0
}
