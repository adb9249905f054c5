use shipyard::Unique;

use crate::frame::DrawPath;

/// Switches for finding faults and for measuring. None changes the picture. A unique in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Unique)]
#[non_exhaustive]
pub struct Settings {
    /// Whether sprites that no camera sees are left out. On by default.
    pub culling: bool,
    /// Whether sprites that are marked static are folded. On by default.
    pub folding: bool,
    /// The way that sprites take to the GPU.
    pub path: DrawPath,
}

impl Default for Settings {
    fn default() -> Self {
        Self { culling: true, folding: true, path: DrawPath::default() }
    }
}
