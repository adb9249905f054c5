//! The layers that fell off a fast path, with what a game can do about it.

use crate::scene::Layer;

/// Why a layer costs more than it need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slowdown {
    /// Its sprites keep changing to and from a blend mode that needs a draw of its own.
    Blending,
    /// It interleaves more than 8 targets.
    Textures,
    /// It interleaves more materials than one shader holds.
    Materials,
    /// It interleaves shapes that are too large to be instances.
    Shapes,
    /// Its sprites are sent as four vertices each.
    Vertices,
    /// Its sprites have too many different pivots or custom values for a table.
    WideRecords,
    /// Sprites enter it from other layers in every frame, which moves the rest.
    LayerChanges,
    /// Its static sprites change in every frame, so those near the view are sorted again.
    StaticEdits,
}

impl Slowdown {
    /// The cause, in a few words.
    pub fn cause(self) -> &'static str {
        self.words()[0]
    }

    /// What to change.
    pub fn remedy(self) -> &'static str {
        self.words()[1]
    }

    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Blending => ["blend modes alternate", "multiply by a grey, or split the layer"],
            Self::Textures => ["more textures than a draw binds", "show fewer targets on it"],
            Self::Materials => ["too many materials", "merge some, or split the layer"],
            Self::Shapes => ["large shapes split its draw", "give them a layer of their own"],
            Self::Vertices => ["sent as vertices", "use DrawPath::Instanced, on OpenGL 3.3"],
            Self::WideRecords => {
                ["many pivots or custom values", "share values, or set pivots in the atlas"]
            }
            Self::LayerChanges => {
                ["sprites enter it in every frame", "use set_depth in place of set_layer"]
            }
            Self::StaticEdits => ["static sprites keep changing", "do not mark those static"],
        }
    }
}

/// The first four layers that fell off a fast path in a frame. Part of [`Stats`](crate::Stats).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlowLayers([Option<(Layer, Slowdown)>; 4]);

impl SlowLayers {
    /// Each layer with its cause. A layer with two causes comes twice.
    pub fn iter(&self) -> impl Iterator<Item = (Layer, Slowdown)> + use<> {
        self.0.into_iter().flatten()
    }

    pub(crate) fn add(&mut self, layer: Layer, cause: Slowdown) {
        let new = Some((layer, cause));
        if let Some(place) = self.0.iter_mut().find(|own| own.is_none() || **own == new) {
            *place = new;
        }
    }
}
