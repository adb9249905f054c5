//! Writes a checked Aseprite file again, in the few terms that its parser draws rightly.
//!
//! There are no groups, tilemaps or hidden layers. A layer has a copy for each z-index that its
//! cels use, at the place in the stack that the z-index means.

use std::collections::{BTreeSet, HashMap};

use super::chunks::{CEL, Cel, Document, FRAME_MAGIC, LAYER};
use crate::asset::decode::Budget;
use crate::error::{Error, error};

/// Layers times frames: the parser has a slot for each.
const MAX_CELS: usize = 1 << 22;
/// A linked cel is a few bytes, and takes as long to draw as any other.
const MAX_DRAWN_PIXELS: u64 = 1 << 33;

pub(super) fn write(budget: &mut Budget, document: &Document) -> Result<Vec<u8>, Error> {
    let cels = || document.frames.iter().flat_map(|frame| &frame.cels);
    let rank = |cel: &Cel| (i32::from(cel.layer) + i32::from(cel.z_index), cel.z_index, cel.layer);
    let stack = Vec::from_iter(cels().map(rank).collect::<BTreeSet<_>>());
    let drawn = cels().map(|cel| document.pictures[cel.picture].area()).sum();
    check(stack.len(), document.frames.len(), drawn)?;

    let mut file = document.header.to_vec();
    // The pixel ratio.
    file[34..36].fill(1);
    let mut chunks = Chunks::default();
    for (kind, data) in &document.others {
        chunks.add(*kind, &[data]);
    }
    for &(_, _, layer) in &stack {
        let layer = &document.layers[usize::from(layer)];
        let (flags, blend) = (1 | u8::from(layer.is_background) << 3, layer.blend.to_le_bytes());
        chunks.add(LAYER, &[&[flags], &[0; 9], &blend, &[layer.opacity], &[0; 5]]);
    }
    let (mut first_frames, mut is_written) = (HashMap::new(), vec![false; document.pictures.len()]);
    for (number, frame) in (0..=u16::MAX).zip(&document.frames) {
        for cel in &frame.cels {
            let layer = stack.partition_point(|&other| other < rank(cel)) as u16;
            let start =
                |kind: u8| [&layer.to_le_bytes(), &cel.placement[..], &[kind], &[0; 8]].concat();
            let first = *first_frames.entry(cel).or_insert(number);
            if first != number {
                chunks.add(CEL, &[&start(1), &first.to_le_bytes()]);
                continue;
            }
            let picture = &document.pictures[cel.picture];
            if std::mem::replace(&mut is_written[cel.picture], true) {
                budget.spend(picture.area().max(picture.pixels.len() as u64 / 4))?;
            }
            let [width, height] = picture.size.map(u16::to_le_bytes);
            let start = start(2 * u8::from(picture.is_compressed));
            chunks.add(CEL, &[&start, &width, &height, &picture.pixels]);
        }
        std::mem::take(&mut chunks).write_frame(frame.milliseconds, &mut file)?;
    }
    Ok(file)
}

fn check(layers: usize, frames: usize, drawn: u64) -> Result<(), Error> {
    if layers > u16::MAX.into() || layers * frames > MAX_CELS {
        return Err(error!(
            Limit,
            "{layers} layers of {frames} frames are over the limit of 65535 layers or \
             {MAX_CELS} cels"
        ));
    }
    if drawn > MAX_DRAWN_PIXELS {
        return Err(error!(
            Limit,
            "{drawn} pixels in cels are over the limit of {MAX_DRAWN_PIXELS}"
        ));
    }
    Ok(())
}

#[derive(Default)]
struct Chunks {
    count: u32,
    bytes: Vec<u8>,
}

impl Chunks {
    fn add(&mut self, kind: u16, parts: &[&[u8]]) {
        let length = 6 + parts.iter().map(|part| part.len()).sum::<usize>();
        self.bytes.extend((length as u32).to_le_bytes());
        self.bytes.extend(kind.to_le_bytes());
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        self.count += 1;
    }

    fn write_frame(self, milliseconds: u16, file: &mut Vec<u8>) -> Result<(), Error> {
        let (length, most) = (16 + self.bytes.len(), u32::MAX);
        let too_long = |_| error!(Limit, "{length} bytes are over the limit of {most} in a frame");
        file.extend(u32::try_from(length).map_err(too_long)?.to_le_bytes());
        file.extend([FRAME_MAGIC, 0, milliseconds, 0].map(u16::to_le_bytes).as_flattened());
        file.extend(self.count.to_le_bytes());
        file.extend(self.bytes);
        Ok(())
    }
}
