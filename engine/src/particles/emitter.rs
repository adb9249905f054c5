//! The component that emits particles.

use std::path::Path;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use shipyard::Component;

use super::reload::Latest;
use super::spelling::LayerName;
use super::{Area, Between, Burst, Emission, Form, file};
use crate::asset::files::{self, Files};
use crate::asset::{AtlasId, Blend, ClipId, FrameId};
use crate::base::error::Error;
use crate::base::math::Color;
use crate::frame::particles::link;
use crate::scene::Layer;

/// Emits particles from an entity, or [once](crate::Particles::emit) with no entity.
///
/// ```
/// use bowsprite::{Emitter, prelude::*};
/// # let mut engine = Engine::new();
/// let sparks = Emitter::new(FrameId::WHITE)
///     .rate(200.0)
///     .life(0.4..0.9)
///     .speed(40.0..120.0)
///     .color_over_life([Color::YELLOW, Color::RED, Color::CLEAR]);
/// engine.world.add_entity((Sprite::empty().at(vec2(0.0, 80.0)), sparks));
/// ```
///
/// It moves, turns and is mirrored with the entity's sprite, or with its [parent](crate::Parent) if it
/// has none, and emits nothing while that is hidden. Its particles outlive it.
///
/// Clones share their [`Emission`], so a clone allocates nothing. A number that is out of range, or a
/// stale handle, is reported once by [`step`](crate::Engine::step), and nothing is emitted.
///
/// With serde it keeps all but its handles and its link to a file. So name its frame in the emission,
/// and give it its [atlas](Self::atlas) again.
#[derive(Clone, Debug, Component, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Emitter {
    /// Where it is: from its sprite's pivot, or in the world if it has no sprite and no parent.
    pub position: Vec2,
    /// Radians clockwise, likewise.
    pub rotation: f32,
    /// Where the stage keeps its state. It counts only if that is this entity's.
    pub(crate) slot: u32,
    /// When the stage last read it in full, which tells it from an older copy that is put back.
    pub(crate) version: u32,
    /// A field below has changed since the stage last looked.
    pub(crate) is_edited: bool,
    pub(crate) restarts: bool,
    pub(crate) is_emitting: bool,
    pub(crate) layer: Option<Layer>,
    pub(crate) seed: Option<u32>,
    pub(crate) tint: Color,
    pub(crate) scale: f32,
    pub(crate) picture: Picture,
    pub(crate) emission: Arc<Emission>,
    file: Option<Arc<Latest>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Picture {
    Frame(FrameId),
    Clip(ClipId),
    /// The frame or the clip that the emission names. With no name, a white pixel.
    Named(Option<AtlasId>),
}

/// Defines builders that each set the field of the emission that has their name.
macro_rules! emission_builders {
    ($($name:ident($value:ident: $kind:ty) => $field:expr;)*) => {$(
        #[doc = concat!("Sets [`Emission::", stringify!($name), "`].")]
        #[must_use]
        pub fn $name(mut self, $value: $kind) -> Self {
            self.emission_mut().$name = $field;
            self
        }
    )*};
}

impl Emitter {
    /// An emitter of a picture. It emits nothing until it has a [rate](Self::rate) or a
    /// [burst](Self::burst).
    pub fn new(frame: FrameId) -> Self {
        Self::from(Emission::default()).frame(frame)
    }

    /// An emitter whose particles each play a clip from their birth. A cycle has at most 64 frames.
    pub fn animated(clip: ClipId) -> Self {
        Self::from(Emission::default()).clip(clip)
    }

    /// A [ribbon](Form::Ribbon) that follows the emitter, and fades out over so many seconds. It is as
    /// wide as the frame is high, times its [size](Self::size).
    pub fn ribbon(frame: FrameId, seconds: f32) -> Self {
        let fading = Self::new(frame).color_over_life([Color::WHITE, Color::CLEAR]);
        fading.form(Form::Ribbon).rate(60.0).life(seconds)
    }

    /// Reads an emitter file, which is looked for as in [`Atlas::load`](crate::Atlas::load). On the
    /// desktop, the emitter and its clones follow the file when it is saved, unless their emission
    /// has been edited.
    ///
    /// # Errors
    /// If the file cannot be read, or as [`Emitter::decode`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let files = files::of_platform();
        let emitter = Self::from(file::read(&files, &files.locate(path.as_ref())?)?);
        let watch = |version| Latest::watch(version, emitter.emission.clone());
        Ok(Self { file: files.versions().pop().and_then(watch), ..emitter })
    }

    /// Reads the bytes of an emitter file.
    ///
    /// # Errors
    /// If it is broken, of a later version, or has a field that is unknown or out of range.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        file::decode(bytes).map(Self::from)
    }

    /// What it emits.
    pub fn emission(&self) -> &Emission {
        &self.emission
    }

    /// What it emits, to change. Particles that are alive keep what they were born with. Each frame's
    /// change allocates a copy, and ends the link to a file.
    pub fn emission_mut(&mut self) -> &mut Emission {
        self.follow_file();
        (self.file, self.is_edited) = (None, true);
        // The stage holds a reference too, so it can tell a change by the address.
        Arc::make_mut(&mut self.emission)
    }

    emission_builders! {
        rate(per_second: f32) => per_second;
        duration(seconds: f32) => Some(seconds);
        prewarm(seconds: f32) => seconds;
        area(area: Area) => area;
        life(seconds: impl Into<Between>) => seconds.into();
        speed(units_per_second: impl Into<Between>) => units_per_second.into();
        direction(radians: f32) => radians;
        spread(radians: f32) => radians;
        outward(is_outward: bool) => is_outward;
        gravity(acceleration: Vec2) => acceleration;
        drag(per_second: f32) => per_second;
        angle(radians: impl Into<Between>) => radians.into();
        spin(radians_per_second: impl Into<Between>) => radians_per_second.into();
        size(scale: impl Into<Between>) => scale.into();
        size_over_life(factors: impl Into<Vec<f32>>) => factors.into();
        color_over_life(tints: impl Into<Vec<Color>>) => tints.into();
        clip_over_life(is_fitted: bool) => is_fitted;
        blend(blend: Blend) => blend;
        local(is_local: bool) => is_local;
        form(form: Form) => form;
    }

    /// Adds a burst at the start.
    #[must_use]
    pub fn burst(self, count: u32) -> Self {
        self.burst_at(0.0, count)
    }

    /// Adds a burst so many seconds after the start.
    #[must_use]
    pub fn burst_at(mut self, seconds: f32, count: u32) -> Self {
        self.emission_mut().bursts.push(Burst { count, time: seconds, every: None });
        self
    }

    /// Adds a burst at the start, and again every so many seconds.
    #[must_use]
    pub fn burst_every(mut self, seconds: f32, count: u32) -> Self {
        self.emission_mut().bursts.push(Burst { count, time: 0.0, every: Some(seconds) });
        self
    }

    /// Gives it a picture, in place of any other.
    #[must_use]
    pub fn frame(self, frame: FrameId) -> Self {
        Self { picture: Picture::Frame(frame), is_edited: true, ..self }
    }

    /// Gives it a clip, in place of any other picture.
    #[must_use]
    pub fn clip(self, clip: ClipId) -> Self {
        Self { picture: Picture::Clip(clip), is_edited: true, ..self }
    }

    /// Gives it the atlas of the [frame](Emission::frame) or the [clip](Emission::clip) that its
    /// emission names, in place of any other picture.
    #[must_use]
    pub fn atlas(self, atlas: AtlasId) -> Self {
        Self { picture: Picture::Named(Some(atlas)), is_edited: true, ..self }
    }

    /// Sets [`Self::position`].
    #[must_use]
    pub fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Sets [`Self::rotation`](#structfield.rotation).
    #[must_use]
    pub fn rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// The layer of its particles. Otherwise it is that of the sprite that it moves with, or the
    /// default. Particles paint over all the sprites of their layer.
    #[must_use]
    pub fn layer(self, layer: Layer) -> Self {
        Self { layer: Some(layer), is_edited: true, ..self }
    }

    /// Makes its particles the same whenever it starts. Otherwise each start takes the engine's next
    /// seed, so that two emitters differ and a run of the game repeats.
    #[must_use]
    pub fn seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), is_edited: true, ..self }
    }

    /// Multiplies its particles' colours.
    #[must_use]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, is_edited: true, ..self }
    }

    /// Scales the whole effect: its area, speeds, gravity and sizes. A sprite's scale does not.
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, is_edited: true, ..self }
    }

    /// Whether it emits from the start. It does by default.
    #[must_use]
    pub fn emitting(self, is_emitting: bool) -> Self {
        Self { is_emitting, is_edited: true, ..self }
    }

    /// Changes the [tint](Self::tint), of the particles that are alive too.
    pub fn set_tint(&mut self, tint: Color) {
        self.is_edited |= std::mem::replace(&mut self.tint, tint) != tint;
    }

    /// Changes the [scale](Self::scale), of the particles that are alive too.
    pub fn set_scale(&mut self, scale: f32) {
        self.is_edited |= std::mem::replace(&mut self.scale, scale) != scale;
    }

    /// Changes the [layer](Self::layer) of the particles to come.
    pub fn set_layer(&mut self, layer: Layer) {
        self.is_edited |= self.layer.replace(layer) != Some(layer);
    }

    /// Stops it, or [restarts](Self::restart) it if it was stopped. Its particles live on.
    pub fn set_emitting(&mut self, is_emitting: bool) {
        match (self.is_emitting, is_emitting) {
            (false, true) => self.restart(),
            (true, false) => (self.is_emitting, self.is_edited) = (false, true),
            _ => {}
        }
    }

    /// False if it has been [stopped](Self::set_emitting). The end of its duration does not count.
    pub fn is_emitting(&self) -> bool {
        self.is_emitting
    }

    /// Starts it from the beginning, with its bursts and its duration. Its particles live on.
    pub fn restart(&mut self) {
        (self.is_emitting, self.restarts, self.is_edited) = (true, true, true);
    }

    /// Takes the emission that its file has now, if it has one.
    pub(crate) fn follow_file(&mut self) {
        if let Some(latest) = self.file.as_ref().map(|file| file.get()) {
            self.is_edited |= !Arc::ptr_eq(&self.emission, &latest);
            self.emission = latest;
        }
    }
}

impl From<Emission> for Emitter {
    fn from(emission: Emission) -> Self {
        link();
        Self {
            position: Vec2::ZERO,
            rotation: 0.0,
            slot: u32::MAX,
            version: 0,
            is_edited: true,
            restarts: false,
            is_emitting: true,
            layer: None,
            seed: None,
            tint: Color::WHITE,
            scale: 1.0,
            picture: Picture::Named(None),
            emission: Arc::new(emission),
            file: None,
        }
    }
}

/// An emitter as serde sees it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Emitter")]
struct Stored {
    emission: Emission,
    position: Vec2,
    rotation: f32,
    emitting: bool,
    layer: Option<(LayerName, bool)>,
    seed: Option<u32>,
    tint: Color,
    scale: f32,
}

impl From<Emitter> for Stored {
    fn from(mut emitter: Emitter) -> Self {
        emitter.follow_file();
        let Emitter { position, rotation, is_emitting: emitting, seed, tint, scale, .. } = emitter;
        let (emission, layer) = (emitter.emission().clone(), emitter.layer.map(LayerName::of));
        Self { emission, position, rotation, emitting, layer, seed, tint, scale }
    }
}

impl From<Stored> for Emitter {
    fn from(stored: Stored) -> Self {
        let Stored { position, rotation, emitting: is_emitting, seed, tint, scale, .. } = stored;
        let layer = stored.layer.map(LayerName::layer);
        Self { position, rotation, is_emitting, layer, seed, tint, scale, ..stored.emission.into() }
    }
}
