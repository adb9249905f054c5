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
    Assets, Atlas, AtlasId, Blend, Clip, ClipId, Filter, FrameId, Grid, Image, Region, Turn,
};
pub use error::{Error, ErrorKind};
pub use math::{Color, PixelRect, Rect};
pub use scene::*;
