//! Aseprite's own files. The visible layers of each frame are flattened, and the frames packed.
//!
//! The parser blends as Aseprite does, but it allocates whatever a file claims, panics on bad
//! references, and knows no z-index or flipped tile. So it sees only a checked, plain copy.

use std::path::Path;
use std::time::Duration;

use ah_asefile::AsepriteFile;
use glam::{IVec2, UVec2};

use super::{Tag, add_tags, chunks, plain};
use crate::asset::decode::Budget;
use crate::asset::format::Sheet;
use crate::asset::format::json::Whole;
use crate::asset::{Atlas, Borders, Image, Packer, Slice, SliceKey};
use crate::error::{Error, error};

pub(in crate::asset) fn read(
    budget: &mut Budget,
    path: &Path,
    bytes: &[u8],
) -> Result<Atlas, Error> {
    let document = chunks::read(budget, bytes)?;
    let file = AsepriteFile::read(plain::write(budget, &document)?.as_slice());
    let file = file.map_err(|cause| error!(Decode, "{cause}"))?;
    let chunks::Document { directions, ignored, .. } = document;
    for feature in ignored {
        crate::host::warning!(
            "{}: {feature} is ignored: export a sheet to keep it",
            path.display()
        );
    }
    let (count, stem) = (file.num_frames(), path.file_stem().unwrap_or_default().display());
    let images = (0..count).map(|i| {
        let rgba = file.frame(i).image();
        let pixels = bytemuck::cast_slice(&rgba).to_vec();
        // As Aseprite names them in a sheet, less the extension.
        let name = if count == 1 { stem.to_string() } else { format!("{stem} {i}") };
        Ok((name, Image::from_pixels(rgba.width(), rgba.height(), pixels)?))
    });
    let mut sheet = Sheet::new(Packer::AT_LOAD.pack_frames(images)?);

    let duration = |i| Some(Duration::from_millis(file.frame(i).duration().into()));
    let tags =
        (0..file.num_tags()).map(|i| file.tag(i)).zip(directions).map(|(tag, direction)| Tag {
            name: tag.name().to_owned(),
            from: Whole(tag.from_frame()),
            to: Whole(tag.to_frame()),
            direction: Some(direction),
            repeat: tag.repeat().map(|repeat| Whole(repeat.get())),
        });
    add_tags(&mut sheet, 0, &Vec::from_iter((0..count).map(duration)), tags.collect())?;
    for slice in file.slices() {
        let keys = slice.keys.iter().map(slice_key).collect();
        sheet.add_slice(Slice { name: slice.name.clone(), keys })?;
    }
    sheet.finish(path)
}

fn slice_key(key: &ah_asefile::SliceKey) -> SliceKey {
    let size = key.size.into();
    let borders = key.slice9.as_ref().map(|middle| {
        let origin = IVec2::new(middle.center_x, middle.center_y);
        Borders::around((origin, UVec2::new(middle.center_width, middle.center_height)), size)
    });
    let (origin, pivot) = (key.origin.into(), key.pivot.map(IVec2::from));
    SliceKey { frame: key.from_frame as usize, origin, size, borders, pivot }
}
