//! Expands the shaped sprites among a pack's sorted records into quads.

use glam::Vec2;

use crate::asset::{Assets, FrameBits};
use crate::frame::runs::{self, Run};
use crate::frame::{Break, DrawPath, Quad, ShadingBits};
use crate::pipeline::RowRef;
use crate::pipeline::sort::Records;
use crate::pipeline::summary::Summary;
use crate::scene::Placed;
use crate::shape::{Expansion, Shaped};

/// Runs of plain sprites shorter than this become quads too, which saves two draws each.
const SHORT: usize = 1024;

#[inline]
pub(super) fn frame_and_material(records: &Records, index: usize) -> (FrameBits, u16) {
    let head = *records.head(index);
    (head.frame_bits, ShadingBits::of(head).material())
}

/// Fills the expansion, which has been begun at `origin`, and cuts the runs.
pub(super) fn expand(
    (records, placed, total): (&Records, Placed, &Summary),
    (origin, path): (Vec2, DrawPath),
    assets: &Assets,
    expansion: &mut Expansion,
    runs: &mut Vec<Run>,
) {
    let (table, count, frame_bits) = (&assets.table, records.len, |i| records.head(i).frame_bits);
    runs.clear();
    let mut start = 0;
    for end in (0..count).filter(|&i| frame_bits(i).is_shaped()).chain([count]) {
        if path == DrawPath::Instanced && end - start >= SHORT.min(count) {
            expansion.cut(table, runs);
            if total.has_materials() {
                runs::cut_by_material(
                    start..end,
                    &|i| frame_and_material(records, i),
                    table,
                    path,
                    runs,
                );
            } else {
                runs::cut(start as u32, (start..end).map(frame_bits), table, path, runs);
            }
        } else {
            for instance in (start..end).map(|i| records.get(i)) {
                let head = instance.transformed.positioned;
                let quad = Quad::of_instance(table.of(head.frame_bits), &instance, origin);
                expansion.push(quad, head.frame_bits, ShadingBits::of(head), instance.custom);
            }
        }
        if let Some(RowRef(row)) =
            (end < count).then(|| RowRef::from_position(records.head(end).position)).flatten()
        {
            expansion.add(Shaped::of_row(placed, row), assets);
        }
        start = end + 1;
    }
    expansion.cut(table, runs);
    runs.iter_mut().skip(1).for_each(|run| _ = run.cause.get_or_insert(Break::Shapes));
}
