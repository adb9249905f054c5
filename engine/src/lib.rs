// The readme is beside the manifest in the package, and a folder above it in the repository.
#![doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
#![deny(missing_docs, rustdoc::broken_intra_doc_links)]

mod actions;
mod asset;
mod audio;
mod backend;
mod base;
pub mod collision;
mod engine;
mod frame;
mod input;
mod light;
mod overlay;
mod pack;
mod particles;
mod pipeline;
mod platform;
mod render;
mod saves;
mod scene;
mod schedule;
mod shape;
mod spatial;
mod text;
mod tilemap;
#[cfg(feature = "tools")]
pub mod tools;
mod tween;
mod ui;

pub use actions::{
    Action, Actions, Binding, Bindings, Device, Pads, Player, SavedBindings, TouchControl,
};
pub use asset::{
    Assets, Atlas, AtlasId, AtlasPage, Blend, Borders, Clip, ClipId, Download, Filter, FontId,
    FrameId, GreenAxis, Grid, Image, Material, MaterialId, Mesh, MeshId, NamedClip, Packer, Redraw,
    Region, Slice, SliceKey, Target, Turn, Uniform, Vertex,
};
pub use audio::{Audio, Bus, Listener, Sound, Voice};
pub use base::error::{Error, ErrorKind};
pub use base::host;
pub use base::math::{Color, PixelRect, Rect};
pub use engine::Engine;
pub use frame::{
    Break, Breaks, DrawCall, DrawKind, DrawPath, Draws, GpuTimes, SlowLayers, Slowdown, StageTimes,
    Stats,
};
pub use glam::{IVec2, UVec2, Vec2};
pub use input::{
    Cursor, Input, InputEvent, Key, KeyName, Keystroke, MouseButton, Pad, PadAxis, PadButton,
    PadId, Pinch, Rumble, Screen, Time, Touch, TouchId, TouchPhase,
};
pub use light::{Light, LightKind, Occluder};
pub use pack::{Column, ColumnMut, Join};
pub use particles::{Area, Between, Burst, Emission, Emitter, Form, Particles};
pub use pipeline::{FoldReport, Settings, stages};
pub use platform::{Offscreen, Shown, Window};
pub use saves::{SaveError, SaveErrorKind, Saves};
pub use scene::{
    Bloom, BouncedLight, Camera, CameraId, Cameras, Canvas, ClipEvent, ClipEventKind, ClipEvents,
    Columns, CommandQueue, Commands, Fit, Follow, Grading, Instances, Layer, LayerMask, Parent,
    Pen, Pixels, Shape, Sprite, SpriteMut, SpriteRef, SpriteStorage, Sprites, SpritesMut,
};
pub use schedule::{During, HookPoint, State, System};
pub use spatial::{Found, LayerIndex, Spatial, SpatialQuery};
pub use text::{Align, LetterBox, RichText, TextStyle};
pub use tilemap::{
    LevelSide, MapGroup, MapLayer, MapObject, Neighbor, ObjectShape, Properties, Property,
    Revision, Stagger, Tile, TileArt, TileGrid, TileKind, Tilemap,
};
pub use tween::{Ease, Fade, Timer, Tween, TweenId, Tweenable, Tweened, Tweens};
pub use ui::{Skin, SkinPart, Ui, Widget};
pub use {glam, shipyard};

/// What most games use, with the common parts of glam and shipyard.
///
/// shipyard's derives expand to `::shipyard`, so a game that has components of its own also lists
/// shipyard as a dependency.
pub mod prelude {
    pub use glam::{IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
    pub use shipyard::{
        AllStoragesViewMut, Component, EntitiesView, EntitiesViewMut, EntityId, Get, IntoIter,
        Unique, UniqueView, UniqueViewMut, View, ViewMut,
    };

    pub use crate::{
        Actions, Align, Assets, Atlas, AtlasId, Audio, Bindings, Blend, Camera, Cameras, Canvas,
        Clip, ClipEventKind, ClipEvents, ClipId, Color, Commands, Ease, Engine, Error, Filter,
        Follow, FontId, FrameId, Grid, Image, Input, InputEvent, Join, Key, Layer, LayerMask,
        Light, Material, MaterialId, MouseButton, Offscreen, PadButton, PadId, Parent, Rect,
        Screen, Shape, Sound, Spatial, Sprite, SpriteMut, Sprites, SpritesMut, State, Stats,
        Target, TextStyle, Tile, TileGrid, Tilemap, Time, Timer, Tween, Tweens, Ui, Voice, Window,
    };
}

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/assets.md")]
#[doc = include_str!("../../docs/game-loop.md")]
#[doc = include_str!("../../docs/input.md")]
#[doc = include_str!("../../docs/actions.md")]
#[doc = include_str!("../../docs/sound.md")]
#[doc = include_str!("../../docs/window.md")]
#[doc = include_str!("../../docs/testing.md")]
#[doc = include_str!("../../docs/saves.md")]
#[doc = include_str!("../../docs/rendering.md")]
#[doc = include_str!("../../docs/lights.md")]
#[doc = include_str!("../../docs/text.md")]
#[doc = include_str!("../../docs/ui.md")]
#[doc = include_str!("../../docs/particles.md")]
#[doc = include_str!("../../docs/tilemaps.md")]
#[doc = include_str!("../../docs/collision.md")]
#[doc = include_str!("../../docs/worlds.md")]
#[doc = include_str!("../../docs/tweens.md")]
#[cfg_attr(feature = "tools", doc = include_str!("../../docs/tools.md"))]
struct Manual;
