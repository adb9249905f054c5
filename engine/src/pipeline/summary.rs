//! What is true of all the rows of a chunk, so that later stages need not look at each.

use std::ops::Range;

use glam::Vec2;

use super::shapes::Shaped;
use crate::asset::{Assets, BlendState, Look, Reach};
use crate::frame::{Attribute, Attributes, PageSet};
use crate::linked::{COATS, MATERIALS};
use crate::math::Color;
use crate::pack::{Dirt, Pack};
use crate::scene::fields::*;

/// It holds for every frame of the rows' atlases, so a clip never outdates it.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// The rows that are neither hidden nor empty.
    pub shown: usize,
    /// Those of them that are marked static.
    pub statics: usize,
    /// `None` if they are too many for one draw.
    pub pages: Option<PageSet>,
    /// Those in which some row differs from the default.
    pub attributes: Attributes,
    materials: bool,
    /// Some row names an atlas that has been removed.
    pub stale: bool,
    /// The flags that any, and that all, of the shown rows have.
    any: Look,
    all: Look,
    reach: Reach,
    /// The greatest magnitudes.
    scale: f32,
    size: f32,
    pivot: f32,
    /// The radius of the meshes.
    meshes: f32,
}

impl Default for Summary {
    fn default() -> Self {
        Self {
            shown: 0,
            statics: 0,
            pages: Some(PageSet::EMPTY),
            attributes: Attributes::REQUIRED,
            materials: false,
            stale: false,
            any: Look(0),
            all: Look(u32::MAX),
            reach: Reach::default(),
            scale: 0.0,
            size: 0.0,
            pivot: 0.0,
            meshes: 0.0,
        }
    }
}

impl Summary {
    pub const DEPENDS_ON: Dirt = Dirt::of(ATLAS)
        .and(Dirt::of(LOOK))
        .and(Dirt::of(SCALE))
        .and(Dirt::of(TINT))
        .and(Dirt::of(ROTATION))
        .and(Dirt::of(PIVOT))
        .and(Dirt::of(CUSTOM))
        .and(Dirt::of(FLASH))
        .and(Dirt::of(MATERIAL))
        .and(Dirt::of(SHAPE));

    /// Looks again at the columns that `dirt` touches.
    #[inline(always)]
    pub fn update(&mut self, pack: &Pack, rows: Range<usize>, dirt: Dirt, assets: &Assets) {
        if dirt.touches(Dirt::of(ATLAS)) {
            self.update_atlases(pack, rows.clone(), assets);
        }
        let had_sizes = self.any.has(Look::SIZED);
        if dirt.touches(Dirt::of(LOOK)) {
            let (mut shown, mut any, mut all) = (0u32, 0, u32::MAX);
            for look in &pack.column(LOOK)[rows.clone()] {
                shown += u32::from(look.is_drawn());
                any |= if look.is_drawn() { look.0 } else { 0 };
                all &= if look.is_drawn() { look.0 } else { u32::MAX };
            }
            (self.shown, self.any, self.all) = (shown as usize, Look(any), Look(all));
            let looks =
                if self.any.has(Look::STATIC) { &pack.column(LOOK)[rows.clone()] } else { &[] };
            self.statics =
                looks.iter().filter(|look| look.is_drawn() & look.has(Look::STATIC)).count();
        }
        let has_sizes = self.any.has(Look::SIZED);
        if dirt.touches(Dirt::of(SCALE)) || dirt.touches(Dirt::of(LOOK)) && had_sizes | has_sizes {
            let scales = &pack.column(SCALE)[rows.clone()];
            (self.scale, self.size) = (0.0, 0.0);
            if has_sizes {
                for (scale, look) in scales.iter().zip(&pack.column(LOOK)[rows.clone()]) {
                    let most = if look.has(Look::SIZED) { &mut self.size } else { &mut self.scale };
                    *most = most.max(greatest(&[*scale]));
                }
            } else {
                self.scale = greatest(scales);
            }
            self.attributes.set(Attribute::Scale, differs(scales, 1f32.to_bits()));
        }
        if dirt.touches(Dirt::of(TINT)) {
            let tinted = differs(&pack.column(TINT)[rows.clone()], bytemuck::cast(Color::WHITE));
            self.attributes.set(Attribute::Tint, tinted);
        }
        if dirt.touches(Dirt::of(ROTATION)) && pack.uses(ROTATION) {
            let turned = differs(&pack.column(ROTATION)[rows.clone()], 0);
            self.attributes.set(Attribute::Rotation, turned);
        }
        if dirt.touches(Dirt::of(PIVOT)) && pack.uses(PIVOT) {
            let pivots = &pack.column(PIVOT)[rows.clone()];
            self.pivot = greatest(pivots);
            self.attributes.set(Attribute::Pivot, differs(pivots, 0));
        }
        if dirt.touches(Dirt::of(CUSTOM)) && pack.uses(CUSTOM) {
            self.attributes.set(Attribute::Custom, differs(&pack.column(CUSTOM)[rows.clone()], 0));
        }
        if COATS.is_linked() && dirt.touches(Dirt::of(FLASH)) && pack.uses(FLASH) {
            self.attributes.set(Attribute::Flash, differs(&pack.column(FLASH)[rows.clone()], 0));
        }
        if MATERIALS.is_linked() && dirt.touches(Dirt::of(MATERIAL)) && pack.uses(MATERIAL) {
            self.materials = differs(&pack.column(MATERIAL)[rows.clone()], 0);
        }
        if dirt.touches(Self::DEPENDS_ON) {
            self.meshes = if self.is_shaped() { mesh_radius(pack, rows, assets) } else { 0.0 };
        }
    }

    /// Whether any row may flash.
    pub fn flashes(&self) -> bool {
        COATS.is_linked() && self.attributes.has(Attribute::Flash)
    }

    pub fn has_materials(&self) -> bool {
        MATERIALS.is_linked() && self.materials
    }

    pub fn is_coated(&self) -> bool {
        self.flashes() || self.has_materials()
    }

    /// Whether any shown row is more than a quad.
    pub fn is_shaped(&self) -> bool {
        self.any.is_shaped()
    }

    #[inline(always)]
    fn update_atlases(&mut self, pack: &Pack, rows: Range<usize>, assets: &Assets) {
        (self.pages, self.reach, self.stale) = (Some(PageSet::EMPTY), Reach::default(), false);
        // A cache by the low bits of the slot, so that interleaved atlases are looked up once.
        let mut known = [None; 64];
        for &atlas in &pack.column(ATLAS)[rows] {
            let known = &mut known[usize::from(atlas.id().slot) % 64];
            if *known == Some(atlas) {
                continue;
            }
            *known = Some(atlas);
            match assets.group(atlas.id()) {
                Some(group) => {
                    self.pages = self.pages.and_then(|pages| pages.with(&group.pages));
                    self.reach = self.reach.max(group.reach);
                }
                None => self.stale = true,
            }
        }
    }

    /// For a whole pack. It has no [radius](Self::radius).
    pub fn union(mut self, other: &Self) -> Self {
        self.stale |= other.stale;
        if other.shown == 0 {
            return self;
        }
        if self.pages != other.pages {
            self.pages = self.pages.zip(other.pages).and_then(|(a, b)| a.with(b.as_slice()));
        }
        Self {
            shown: self.shown + other.shown,
            statics: self.statics + other.statics,
            attributes: self.attributes.union(other.attributes),
            materials: self.materials | other.materials,
            any: Look(self.any.0 | other.any.0),
            all: Look(self.all.0 & other.all.0),
            ..self
        }
    }

    /// The blender's state, if all the rows want the same.
    pub fn blend(&self) -> Option<BlendState> {
        let states = Look::MULTIPLY | Look::SCREEN;
        let shared = Look(self.any.0 & states);
        (shared.0 == self.all.0 & states).then(|| shared.blend().state())
    }

    /// No row reaches further than this from its position.
    pub fn radius(&self) -> f32 {
        let side = (self.reach.side * self.scale).max(self.size);
        // Tiles and nine-slices may draw where the frame has a clear border.
        let corner = self.reach.corner.max(if self.is_shaped() { 1.0 } else { 0.0 });
        let fraction = corner + self.reach.pivot.max(self.pivot);
        // A little over the square root of 2. The minimum turns NaN into a number.
        (1.42 * fraction * side).min(f32::MAX).max(self.meshes)
    }
}

#[inline(never)]
fn mesh_radius(pack: &Pack, rows: Range<usize>, assets: &Assets) -> f32 {
    let meshes = rows.filter(|&row| pack.column(LOOK)[row].0 & Look::SHAPED == Look::MESH);
    meshes.map(|row| Shaped::of_row(pack, row).radius(assets)).fold(0.0, f32::max)
}

/// Whether any word of the cells is not `word`.
#[inline(always)]
fn differs<T: bytemuck::Pod>(cells: &[T], word: u32) -> bool {
    // Colours are not aligned by their type.
    let words = bytemuck::cast_slice::<T, [u8; 4]>(cells);
    words.iter().fold(0, |bits, own| bits | (u32::from_ne_bytes(*own) ^ word)) != 0
}

/// The greatest magnitude of any component, where NaN counts as infinite.
#[inline(always)]
fn greatest(pairs: &[Vec2]) -> f32 {
    let words = bytemuck::cast_slice::<Vec2, u32>(pairs);
    let bits = words.iter().fold(0, |most, word| most.max(word & (u32::MAX >> 1)));
    f32::from_bits(bits.min(f32::INFINITY.to_bits()))
}
