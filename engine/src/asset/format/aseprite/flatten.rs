//! Makes one picture of the cels of an Aseprite frame.
//!
//! Where the file's header says that groups have a style, each group is flattened by itself and
//! then blended as one layer, and a z-index moves a cel only within its group.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use super::blend::BlendMode;
use super::chunks::{Cel, Document, Frame, Style};
use crate::asset::Image;
use crate::asset::format::decode::Budget;
use crate::base::error::{Error, error};
use crate::base::math::{Color, PixelRect};

/// Bounds the time to flatten: a linked cel or a group takes a few bytes, but is drawn in full.
const MAX_DRAWN_PIXELS: u64 = 1 << 33;

pub(super) struct Flattener<'a> {
    document: &'a Document,
    drawn: u64,
}

/// A cel, or a group that has been flattened.
struct Patch {
    /// On the canvas, and not empty.
    area: PixelRect,
    pixels: Vec<Color>,
    style: Style,
    /// The cel's opacity, which multiplies its layer's.
    opacity: u8,
}

/// Sorts patches from the bottom: the layer's order plus the z-index, and then the z-index.
type Rank = (i64, i16);

impl<'a> Flattener<'a> {
    pub fn new(document: &'a Document) -> Result<Self, Error> {
        let mut flattener = Self { document, drawn: 0 };
        let cels = document.frames.iter().flat_map(|frame| &frame.cels);
        flattener.count(cels.map(|cel| document.pictures[cel.picture].area()).sum())?;
        Ok(flattener)
    }

    pub fn image(&mut self, frame: &Frame) -> Result<Image, Error> {
        let Document { size, layers, .. } = self.document;
        // The patches directly in each group. `None` is the top level.
        let mut stacks = BTreeMap::<Option<usize>, Vec<(Rank, Patch)>>::new();
        for cel in &frame.cels {
            let layer = &layers[usize::from(cel.layer)];
            let rank = (layer.order + i64::from(cel.z_index), cel.z_index);
            if let Some(patch) = self.patch(frame, cel) {
                stacks.entry(layer.group).or_default().push((rank, patch));
            }
        }
        let mut held = Budget::default();
        // A group comes after the one that it is in, so the last has no group left inside it.
        loop {
            let (group, mut stack) = stacks.pop_last().unwrap_or_default();
            stack.sort_by_key(|&(rank, _)| rank);
            let patches: Vec<_> = stack.into_iter().map(|(_, patch)| patch).collect();
            let Some(group) = group.map(|index| &layers[index]) else {
                return Image::from_pixels(
                    size.x,
                    size.y,
                    blend(PixelRect::whole(*size), patches)?,
                );
            };
            let area = patches.iter().map(|patch| patch.area).reduce(PixelRect::union);
            let area = area.expect("a stack is made for a patch");
            held.spend(area.size().element_product().into())?;
            self.count(area.size().element_product().into())?;
            let patch =
                Patch { area, pixels: blend(area, patches)?, style: group.style, opacity: 255 };
            stacks.entry(group.group).or_default().push(((group.order, 0), patch));
        }
    }

    /// The part of a cel that is on the canvas, if any is.
    fn patch(&self, frame: &Frame, cel: &Cel) -> Option<Patch> {
        let Document { size, mode, layers, pictures, .. } = self.document;
        let (layer, picture) = (&layers[usize::from(cel.layer)], &pictures[cel.picture]);
        let [min, max] = [cel.position, cel.position + picture.size.as_ivec2()]
            .map(|corner| corner.clamp(IVec2::ZERO, size.as_ivec2()));
        let (first, UVec2 { x: width, y: height }) = (min - cel.position, (max - min).as_uvec2());
        if width == 0 || height == 0 {
            return None;
        }
        let depth = mode.clear().len();
        let rows = picture.pixels.chunks_exact(picture.size.x as usize * depth);
        let rows = rows.skip(first.y as usize).take(height as usize);
        let stored = rows
            .flat_map(|row| row.chunks_exact(depth).skip(first.x as usize).take(width as usize));
        Some(Patch {
            area: PixelRect::new(min.x as u32, min.y as u32, width, height),
            pixels: stored.map(|it| mode.color(it, &frame.palette, layer.is_background)).collect(),
            style: layer.style,
            opacity: cel.opacity,
        })
    }

    fn count(&mut self, pixels: u64) -> Result<(), Error> {
        self.drawn += pixels;
        let (drawn, most) = (self.drawn, MAX_DRAWN_PIXELS);
        if drawn > most {
            return Err(error!(
                Limit,
                "{drawn} pixels in cels and groups are over the limit of {most}"
            ));
        }
        Ok(())
    }
}

/// Paints patches in order over a transparent `area` that contains them all.
fn blend(area: PixelRect, patches: Vec<Patch>) -> Result<Vec<Color>, Error> {
    let mut canvas = vec![Color::CLEAR; area.size().element_product() as usize];
    for patch in patches {
        let (mode, start) =
            (BlendMode::of(patch.style.blend)?, patch.area.origin() - area.origin());
        let rows = canvas.chunks_exact_mut(area.size().x as usize).skip(start.y as usize);
        for (row, sources) in rows.zip(patch.pixels.chunks_exact(patch.area.size().x as usize)) {
            for (pixel, &source) in row[start.x as usize..].iter_mut().zip(sources) {
                *pixel = mode.composite(*pixel, source, [patch.opacity, patch.style.opacity]);
            }
        }
    }
    Ok(canvas)
}
