//! A sprite as a plain value, and its builder methods.

use glam::Vec2;

use super::{Cursor, FlashColor, Layer, PackTag, Shape, ShapeBits, Style};
use crate::asset::{
    AtlasId, Blend, ClipId, FrameBits, FrameId, MaterialId, MeshId, Placement, Ticks,
};
use crate::base::linking::LinkFlag;
use crate::base::math::Color;

static ANY_STATIC: LinkFlag = LinkFlag::new();

/// A sprite as it is given to an entity, alone or in a tuple with the game's own components.
///
/// It is not a shipyard `Component`, since it lives in the engine's own storage:
///
/// | In place of | Use |
/// |---|---|
/// | `View<Sprite>`, `ViewMut<Sprite>` | [`Sprites`](crate::Sprites), [`SpritesMut`](crate::SpritesMut) |
/// | `world.get::<&Sprite>(id)` | [`sprites.get(id)`](crate::SpriteStorage::get) |
/// | `entities.add_component(..)` | [`Commands::insert`](crate::CommandQueue::insert), or `world.add_component` |
/// | `remove` or `delete_component` of a tuple | One call for `Sprite`, and one for the rest |
///
/// A sprite whose position, rotation, scale or pivot is not finite is not drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    pub(crate) position: Vec2,
    pub(crate) frame_bits: FrameBits,
    pub(crate) atlas: AtlasId,
    pub(crate) scale: Vec2,
    pub(crate) tint: Color,
    pub(crate) flash: f32,
    pub(crate) flash_color: FlashColor,
    pub(crate) rotation: f32,
    pub(crate) pivot: Vec2,
    pub(crate) custom: [f32; 4],
    pub(crate) style: Style,
    pub(crate) shape: ShapeBits,
    pub(crate) depth: f32,
    pub(crate) categories: u32,
    /// Times are relative to [`Self::CLOCK`], and are rebased to the real clock on spawn.
    pub(crate) cursor: Cursor,
    pub(crate) layer: Layer,
}

impl Sprite {
    pub(crate) const CLOCK: Ticks = Ticks(0.0);

    /// Shows a frame at its own size, with its pivot at (0, 0).
    #[inline]
    pub fn new(frame: FrameId) -> Self {
        Self {
            position: Vec2::ZERO,
            frame_bits: FrameBits(frame.index),
            atlas: frame.atlas,
            scale: Vec2::ONE,
            tint: Color::WHITE,
            flash: 0.0,
            flash_color: FlashColor::WHITE,
            rotation: 0.0,
            pivot: Vec2::ZERO,
            custom: [0.0; 4],
            style: Style::PLAIN,
            shape: [0; 4],
            depth: 0.0,
            categories: 0,
            cursor: Cursor::NONE,
            layer: Layer::default(),
        }
    }

    /// Plays a clip from its start.
    #[inline]
    pub fn animated(clip: ClipId) -> Self {
        Self::empty().play(clip)
    }

    /// A rectangle of one colour. It uses no texture, so it joins the draw of its neighbours.
    #[inline]
    pub fn solid(color: Color, size: Vec2) -> Self {
        Self::new(FrameId::WHITE).tint(color).size(size)
    }

    /// Has a transform and draws nothing.
    #[inline]
    pub fn empty() -> Self {
        Self::new(FrameId::EMPTY)
    }

    /// Where the pivot is, in world units.
    #[inline]
    pub fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Radians clockwise, about the pivot.
    #[inline]
    pub fn rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// A multiple of the frame's size. Replaces any [size](Sprite::size).
    #[inline]
    pub fn scale(self, scale: Vec2) -> Self {
        Self { scale, ..self.flag(FrameBits::SIZED, false) }
    }

    /// A size in world units, whatever the frame's. Replaces any [scale](Sprite::scale).
    #[inline]
    pub fn size(self, size: Vec2) -> Self {
        Self { scale: size, ..self.flag(FrameBits::SIZED, true) }
    }

    /// Replaces the [frame's pivot](crate::Region::pivot): (0, 0) is the top left, and (0.5, 1)
    /// the middle of the bottom edge.
    #[inline]
    pub fn pivot(self, pivot: Vec2) -> Self {
        Self { pivot, ..self.flag(FrameBits::OWN_PIVOT, true) }
    }

    /// Mirrors left and right, about the pivot.
    #[inline]
    pub fn flip_x(self, flip: bool) -> Self {
        self.flag(FrameBits::FLIP_X, flip)
    }

    /// Mirrors top and bottom, about the pivot.
    #[inline]
    pub fn flip_y(self, flip: bool) -> Self {
        self.flag(FrameBits::FLIP_Y, flip)
    }

    /// Multiplies the picture's colour and opacity.
    #[inline]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Turns the tinted picture towards white or [another colour](Sprite::flash_color), from 0 for not
    /// at all to 1, and keeps its opacity. It is drawn in 63 steps, breaks no batch and widens no
    /// instance. NaN counts as 0.
    #[inline]
    pub fn flash(self, amount: f32) -> Self {
        Self { flash: amount, ..self }
    }

    /// What its [flash](Sprite::flash) turns it towards. The alpha is ignored. Any colour but white
    /// costs what a [team colour](Sprite::team_color) does.
    #[inline]
    pub fn flash_color(self, color: Color) -> Self {
        Self { flash_color: FlashColor::new(color), ..self }
    }

    /// Repaints the magenta in its picture with a colour, and keeps the shading: dark magenta
    /// becomes a dark shade of the colour, and pink a pale one. The alpha is how far it does so.
    /// Like a flash, it breaks no batch and widens no instance.
    #[inline]
    pub fn team_color(self, color: Color) -> Self {
        Self { style: self.style.with_team_color(color), ..self }
    }

    /// Draws a line around its opaque pixels, `width` world units wide, which may reach outside the
    /// frame. A width that is not a positive number is no outline, and a [shape](Sprite::shape)
    /// takes none. Like a flash, it breaks no batch and widens no instance.
    #[inline]
    pub fn outline(self, color: Color, width: f32) -> Self {
        Self { style: self.style.with_outline(color, width), ..self }
    }

    /// It is never darker than it was drawn, whatever the [lighting](crate::Light). Like a flash, it
    /// breaks no batch and widens no instance.
    #[inline]
    pub fn glow(self, glows: bool) -> Self {
        Self { style: self.style.with_glow(glows), ..self }
    }

    /// A sprite that is not visible keeps its place in the order, and its clip goes on.
    #[inline]
    pub fn visible(self, visible: bool) -> Self {
        self.flag(FrameBits::HIDDEN, !visible)
    }

    /// Says that it will seldom change, so that it is *folded*: it then costs nothing in a frame
    /// unless it is near a view. The picture is the same, and the sprite can still be changed or
    /// despawned, at several times the usual cost. See [`FoldReport`](crate::FoldReport).
    #[inline]
    pub fn mark_static(self) -> Self {
        Self::note_static();
        self.flag(FrameBits::STATIC, true)
    }

    #[inline]
    pub(super) fn note_static() {
        ANY_STATIC.set();
    }

    /// False in a program that has marked none. If it never can, the linker drops what this guards.
    #[inline]
    pub(crate) fn any_static() -> bool {
        ANY_STATIC.is_set()
    }

    /// The layer that it paints in.
    #[inline]
    pub fn layer(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    /// The key in a [depth-sorted](Layer::depth_sorted) layer, and what is added to y in a
    /// [y-sorted](Layer::y_sorted) one. NaN counts as 0.
    #[inline]
    pub fn depth(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    /// A bit for each of the game's own categories that it is in, such as its team. It is in none
    /// by default. They draw nothing: spatial queries [filter by them](crate::LayerIndex::matching).
    #[inline]
    pub fn categories(self, categories: u32) -> Self {
        Self { categories, ..self }
    }

    /// Four numbers of the game's own, which its [material](Sprite::material) reads as `CUSTOM`.
    #[inline]
    pub fn custom(self, custom: [f32; 4]) -> Self {
        Self { custom, ..self }
    }

    /// Draws it with a custom shader. Up to 32 materials share a draw with one another and with
    /// plain sprites.
    #[inline]
    pub fn material(self, material: MaterialId) -> Self {
        Self { style: self.style.with_material(Some(material)), ..self }
    }

    /// How it combines with what is under it.
    #[inline]
    pub fn blend(self, blend: Blend) -> Self {
        Self { frame_bits: self.frame_bits.with_blend(blend), ..self }
    }

    /// The geometry that its frame is drawn with.
    #[inline]
    pub fn shape(self, shape: Shape) -> Self {
        let (frame_bits, shape) = shape.encode(self.frame_bits);
        Self { frame_bits, shape, ..self }
    }

    /// Gives it a [size](Sprite::size) at which the frame's borders
    /// [keep their own](Shape::NineSlice).
    #[inline]
    pub fn nine_slice(self, size: Vec2) -> Self {
        self.size(size).shape(Shape::NineSlice { scale: 1.0 })
    }

    /// Gives it a [size](Sprite::size) over which the frame [repeats](Shape::Tiled) from the top
    /// left.
    #[inline]
    pub fn tiled(self, size: Vec2) -> Self {
        self.size(size).shape(Shape::Tiled { scale: Vec2::ONE, offset: Vec2::ZERO })
    }

    /// Shows a [mesh](Shape::Mesh), with the frame as its texture.
    #[inline]
    pub fn mesh(self, mesh: MeshId) -> Self {
        self.shape(Shape::Mesh(mesh))
    }

    /// Plays a clip in place of the frame.
    #[inline]
    pub fn play(self, clip: ClipId) -> Self {
        let cursor = self.cursor.playing(clip, self.cursor.time(Self::CLOCK), Self::CLOCK);
        let frame_bits = self.frame_bits.with_frame(clip.first.index);
        Self { cursor, frame_bits, atlas: clip.first.atlas, ..self }
    }

    /// Starts the clip this many seconds in. A negative time is 0.
    #[inline]
    pub fn clip_time(self, seconds: f64) -> Self {
        Self { cursor: self.cursor.sought(Ticks::from_seconds(seconds), Self::CLOCK), ..self }
    }

    /// A multiple of the clip's speed. One that is negative or not finite is 0.
    #[inline]
    pub fn speed(self, speed: f32) -> Self {
        Self { cursor: self.cursor.with_speed(speed, Self::CLOCK), ..self }
    }

    /// Holds the clip where it is.
    #[inline]
    pub fn paused(self, paused: bool) -> Self {
        Self { cursor: self.cursor.paused(paused, Self::CLOCK), ..self }
    }

    #[inline]
    fn flag(self, flag: u32, on: bool) -> Self {
        Self { frame_bits: self.frame_bits.with(flag, on), ..self }
    }

    #[inline]
    pub(super) fn tag(&self) -> PackTag {
        PackTag::new(self.layer, self.atlas, self.frame_bits)
    }

    #[inline]
    pub(crate) fn placement(&self) -> Placement {
        Placement {
            frame_bits: self.frame_bits,
            rotation: self.rotation,
            scale: self.scale,
            pivot: self.pivot,
        }
    }
}
