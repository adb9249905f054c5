use shipyard::Unique;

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

/// A way for sprites to reach the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawPath {
    /// An instance for each sprite. A GPU with no instancing gets vertices instead.
    #[default]
    Instanced,
    /// Four vertices for each sprite, as on the canvas.
    Vertices,
}
