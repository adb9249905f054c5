//! A data-oriented 2D sprite engine.

mod asset;
mod cpu;
mod error;
mod input;
mod math;
mod pack;
mod parallel;
mod scene;

pub use asset::{
    Assets, Atlas, AtlasId, AtlasPage, Blend, Borders, Clip, ClipId, Filter, FrameId, Grid, Image,
    NamedClip, Packer, Region, Slice, SliceKey, Turn,
};
pub use error::{Error, ErrorKind};
pub use glam::{IVec2, UVec2, Vec2};
pub use math::{Color, PixelRect, Rect};
pub use scene::*;
