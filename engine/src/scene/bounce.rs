//! Bounced light, as a game sets it on a camera.

use glam::Vec2;

use super::lighting;
use crate::base::linking::LinkFlag;
use crate::base::math::{Color, Rect};

/// Set by the constructor, so that a game that never calls it links neither code nor shaders.
static IS_USED: LinkFlag = LinkFlag::new();

#[inline(always)]
pub(crate) fn is_used() -> bool {
    IS_USED.is_set()
}

/// Has all that glows in a [camera's](crate::Camera::bounced_light) lit layers light its surroundings,
/// and has [occluders](crate::Occluder) pass on the light that falls on them.
///
/// ```
/// # use bowsprite::{BouncedLight, prelude::*};
/// # let mut camera = Camera::default();
/// camera.bounced_light = Some(BouncedLight::new(256.0).wall_color(Color::hex(0x806040)));
/// ```
///
/// It is off while a number is not finite, or a length is not positive.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct BouncedLight {
    /// The distance in world units at which under 1% of the light is left. What lies this near to the
    /// view counts.
    pub reach: f32,
    /// Multiplies the light of what glows: 16 by default, 0 for none, and at most 64.
    pub intensity: f32,
    /// The share of its light that a wall passes on: grey by default. Black halves the cost.
    pub wall_color: Color,
    /// The distance in world units between the probes that find the light: `reach / 64` by default, and
    /// at most `reach / 4`. It doubles until the view and the reach around it take at most 512 a side.
    pub spacing: f32,
}

impl BouncedLight {
    /// With this [reach](#structfield.reach), and the default of each other field.
    pub fn new(reach: f32) -> Self {
        lighting::note_use();
        IS_USED.set();
        Self { reach, intensity: 16.0, wall_color: Color::GRAY, spacing: reach / 64.0 }
    }

    /// Sets the [intensity](#structfield.intensity).
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets the [colour of the walls](#structfield.wall_color).
    pub fn wall_color(self, wall_color: Color) -> Self {
        Self { wall_color, ..self }
    }

    /// Sets the [spacing](#structfield.spacing).
    pub fn spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }
}

/// The bounced light of one view.
#[derive(Clone, Copy)]
pub(crate) struct BounceSettings {
    /// With every number within its limits.
    pub light: BouncedLight,
    /// What the view shows, relative to its eye.
    pub seen: Rect,
    /// How far outside that anything gives light.
    pub margin: f32,
}

impl BounceSettings {
    /// Along each side. The four quadrants of a level then fit in a texture that every GPU takes.
    const MAX_PROBES: f32 = 512.0;
    /// Keeps squares of lengths within a float.
    const LENGTHS: [f32; 2] = [1e-9, 1e9];

    /// `None` if it is off.
    pub fn of(light: BouncedLight, seen: Rect) -> Option<Self> {
        let ([least, most], side) = (Self::LENGTHS, seen.size().max_element());
        let is_length = |length: f32| length > 0.0 && length.is_finite();
        let is_on =
            is_length(light.reach) && is_length(light.spacing) && light.intensity.is_finite();
        if !(is_on && side <= most) {
            return None;
        }
        let reach = light.reach.min(most).max(least);
        let mut spacing = light.spacing.min(reach / 4.0).max(least / 4.0);
        // Two more probes are for rounding outwards.
        while (side + 2.0 * reach) / spacing > Self::MAX_PROBES - 2.0
            || side / spacing > Self::MAX_PROBES - 10.0
        {
            spacing *= 2.0;
        }
        let intensity = light.intensity.clamp(0.0, 64.0);
        let light = BouncedLight { reach, intensity, spacing, ..light };
        Some(Self { light, seen, margin: reach.max(4.0 * spacing) })
    }

    /// Relative to the eye: all that the view must not cull.
    pub fn needed(&self) -> Rect {
        self.seen.expanded(Vec2::splat(self.margin + self.light.spacing))
    }
}
