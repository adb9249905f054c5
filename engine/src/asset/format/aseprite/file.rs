//! Aseprite's own files. The visible layers of each frame are flattened, and the frames packed.

use std::path::Path;
use std::time::Duration;

use super::flatten::Flattener;
use super::{add_tags, chunks};
use crate::asset::format::decode::Budget;
use crate::asset::format::{Sheet, stem};
use crate::asset::{Atlas, Packer};
use crate::base::error::Error;

pub(in crate::asset) fn read(
    budget: &mut Budget,
    path: &Path,
    bytes: &[u8],
) -> Result<Atlas, Error> {
    let document = chunks::read(budget, bytes)?;
    let (mut flattener, stem) = (Flattener::new(&document)?, stem(path));
    let images = document.frames.iter().enumerate().map(|(i, frame)| {
        // As Aseprite names them in a sheet, less the extension.
        let name = if document.frames.len() == 1 { stem.clone() } else { format!("{stem} {i}") };
        Ok((name, flattener.image(frame).map_err(|e| e.within(format_args!("frame {i}")))?))
    });
    let mut sheet = Sheet::new(Packer::AT_LOAD.pack_frames(images)?);
    if !document.has_square_pixels {
        sheet.repairs.note("its pixels are drawn square, as in a sheet that Aseprite exports");
    }
    let durations =
        document.frames.iter().map(|it| Some(Duration::from_millis(it.milliseconds.into())));
    add_tags(&mut sheet, 0, &Vec::from_iter(durations), document.tags)?;
    document.slices.into_iter().try_for_each(|slice| sheet.add_slice(slice))?;
    sheet.finish(path)
}
