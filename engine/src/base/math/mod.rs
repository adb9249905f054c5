//! Rectangles and colour. X runs right and y runs down.

mod color;
mod rect;

pub use color::Color;
pub use rect::{PixelRect, Rect};
