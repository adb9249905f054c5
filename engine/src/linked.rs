//! Keeps the code of a feature out of the programs that never use it, which matters on the web.
//!
//! Whatever lets a game start using a feature calls [`Feature::link`], and the stages ask
//! [`Feature::is_linked`] before they look for its data. Where the first is never called, link-time
//! optimisation sees that the second is always false. No result depends on it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(crate) static AUDIO: Feature = Feature::new();
pub(crate) static CAMERA_RIGS: Feature = Feature::new();
/// Flashes and materials.
pub(crate) static COATS: Feature = Feature::new();
pub(crate) static FAMILIES: Feature = Feature::new();
/// With the snapping of sprites for a pixel camera, which shares its code.
pub(crate) static FIXED_STEP: Feature = Feature::new();
pub(crate) static FOLDING: Feature = Feature::new();
pub(crate) static MATERIALS: Feature = Feature::new();
pub(crate) static MIPMAPS: Feature = Feature::new();
pub(crate) static PADS: Feature = Feature::new();
pub(crate) static PIXEL_CAMERAS: Feature = Feature::new();
pub(crate) static SHAPES: Feature = Feature::new();
pub(crate) static SPATIAL: Feature = Feature::new();
pub(crate) static STATES: Feature = Feature::new();
pub(crate) static TEXT: Feature = Feature::new();
pub(crate) static TARGETS: Feature = Feature::new();
pub(crate) static TILEMAPS: Feature = Feature::new();

pub(crate) struct Feature(AtomicBool);

impl Feature {
    const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    #[inline(always)]
    pub fn link(&self) {
        if !self.is_linked() {
            self.0.store(true, Relaxed);
        }
    }

    #[inline(always)]
    pub fn is_linked(&self) -> bool {
        !cfg!(target_arch = "wasm32") || self.0.load(Relaxed)
    }
}
