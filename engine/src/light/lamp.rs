//! The [`Light`] component.

use shipyard::Component;

use crate::asset::FrameId;
use crate::base::math::Color;
use crate::scene::lighting;

/// Lights the sprites around an entity. It is where the entity's sprite is drawn, turns and mirrors
/// with it, and is off while that is hidden. It counts for the cameras that show the sprite's layer.
///
/// ```
/// # use bowsprite::prelude::*;
/// # let mut engine = Engine::new();
/// engine.unique::<Cameras>().main.set_ambient(Color::hex(0x101828));
/// let torch = Light::point(160.0).color(Color::hex(0xffc080)).soft_shadows(4.0);
/// engine.world.add_entity((Sprite::empty().at(vec2(40.0, 0.0)), torch));
/// ```
///
/// Lengths are in world units, whatever the sprite's scale. A light with a number that is not finite
/// is off.
#[derive(Clone, Copy, Debug, PartialEq, Component)]
#[non_exhaustive]
#[must_use]
pub struct Light {
    /// Which ways it shines.
    pub kind: LightKind,
    /// Its alpha multiplies the intensity.
    pub color: Color,
    /// At 1, a white light shows the art at its centre as it was drawn. More brightens it, up to 64.
    pub intensity: f32,
    /// How far it reaches. For a directional light, the length of the shadows. With 0, it is off.
    pub radius: f32,
    /// Its strength at a distance `d` is `(1 - d² / radius²)` to this power. So 0 is an even disc.
    pub falloff: f32,
    /// How far above the ground it is. Only normal maps show that: a low light gives more relief.
    pub height: f32,
    /// Where it points, in radians clockwise from the sprite's x axis.
    pub direction: f32,
    /// Multiplies its colour. It is stretched over the square around the light, with its x axis along
    /// the direction. A directional light has none.
    pub image: Option<FrameId>,
    /// If [occluders](crate::Occluder) block it: the radius of its source, which is 0 for hard shadows.
    pub shadows: Option<f32>,
}

/// Which ways a [`Light`] shines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// All around.
    Point,
    /// In a beam along its direction.
    Cone {
        /// The beam's whole width, in radians.
        angle: f32,
        /// The part of the way from the beam's edge to its middle over which it fades in, from 0 to 1.
        fade: f32,
    },
    /// Along its direction, with the same strength everywhere, as the sun does.
    Directional,
}

impl Light {
    /// White, with an intensity of 1, a falloff of 2, a quarter of its radius for a height, and no shadows.
    pub fn point(radius: f32) -> Self {
        lighting::note_use();
        Self {
            kind: LightKind::Point,
            color: Color::WHITE,
            intensity: 1.0,
            radius,
            falloff: 2.0,
            height: radius / 4.0,
            direction: 0.0,
            image: None,
            shadows: None,
        }
    }

    /// A beam that is `angle` radians wide, and fades over the outer half of that.
    pub fn cone(radius: f32, angle: f32) -> Self {
        Self { kind: LightKind::Cone { angle, fade: 0.5 }, ..Self::point(radius) }
    }

    /// The sun or the moon, at 45° above the ground. Its entity needs no sprite. With a length of 0, it
    /// shines and casts no shadow that can be seen.
    pub fn directional(shadow_length: f32) -> Self {
        // A radius of 0 would switch it off.
        let shadow_length = if shadow_length == 0.0 { 0.001 } else { shadow_length };
        Self { kind: LightKind::Directional, height: shadow_length, ..Self::point(shadow_length) }
    }

    /// Sets the [colour](#structfield.color).
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the [intensity](#structfield.intensity).
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets the [falloff](#structfield.falloff).
    pub fn falloff(self, falloff: f32) -> Self {
        Self { falloff, ..self }
    }

    /// Sets the [height](#structfield.height).
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets the [direction](#structfield.direction).
    pub fn direction(self, direction: f32) -> Self {
        Self { direction, ..self }
    }

    /// Sets the [image](#structfield.image).
    pub fn image(self, frame: FrameId) -> Self {
        Self { image: Some(frame), ..self }
    }

    /// It casts shadows with sharp edges.
    pub fn hard_shadows(self) -> Self {
        self.soft_shadows(0.0)
    }

    /// It casts the shadows of a source of this radius, whose edges blur with distance.
    pub fn soft_shadows(self, source_radius: f32) -> Self {
        Self { shadows: Some(source_radius), ..self }
    }
}
