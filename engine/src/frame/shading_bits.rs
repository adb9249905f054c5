//! A sprite's flash and material, in the few bits that a record has to spare.

use super::Positioned;
use crate::pack::Pack;
use crate::scene::Sprite;
use crate::scene::fields::{FLASH, MATERIAL};

/// The flash in the low 6 bits, and the material's slot above them. A plain sprite's is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShadingBits(u32);

impl ShadingBits {
    /// Every path quantises a flash to this many steps, since a vertex has 6 bits for it.
    pub const STEPS: u16 = 63;
    /// The top bits that mark a record's key as `ShadingBits`. No sort key has them all set.
    pub const TAG: u32 = 0xffc0_0000;

    /// NaN counts as 0.
    #[inline]
    pub fn new(flash: f32, material: u16) -> Self {
        let flash = (flash.clamp(0.0, 1.0) * f32::from(Self::STEPS) + 0.5) as u32;
        Self(u32::from(material) << 6 | flash)
    }

    #[inline]
    pub fn of_row(pack: &Pack, row: usize) -> Self {
        Self::new(pack.cell(FLASH, row), pack.cell(MATERIAL, row) as u16)
    }

    #[inline]
    pub fn of_sprite(sprite: &Sprite) -> Self {
        Self::new(sprite.flash, sprite.material as u16)
    }

    /// The material's slot, or 0 for none.
    #[inline]
    pub fn material(self) -> u16 {
        (self.0 >> 6) as u16
    }

    /// In [steps](Self::STEPS).
    #[inline]
    pub fn flash(self) -> u16 {
        self.0 as u16 & Self::STEPS
    }

    /// What a record holds in place of its key, once it is sorted.
    #[inline]
    pub fn to_key(self) -> u32 {
        Self::TAG | self.0
    }

    #[inline]
    pub fn of(Positioned { key, .. }: Positioned) -> Self {
        Self(key.saturating_sub(Self::TAG))
    }
}
