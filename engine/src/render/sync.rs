//! Starts and completes the frame.

use shipyard::{UniqueView, UniqueViewMut};

use crate::asset::{Assets, FrameRecord, FrameTable, PageChange, mip_bytes};
use crate::frame::{DrawList, Frame};
use crate::input::Screen;
use crate::pipeline::invalidation::Invalidation;
use crate::scene::SpritesMut;

/// Releases the last frame's shared vertex buffers. Must run before any stage writes one.
pub(crate) fn begin(screen: UniqueView<Screen>, mut frame: UniqueViewMut<Frame>) {
    frame.begin();
    (frame.size, frame.background) = (screen.pixel_size(), Some(screen.background));
}

/// Lists the pending texture uploads. Must run after every stage that changes a texture.
pub(crate) fn list_textures(mut assets: UniqueViewMut<Assets>, mut frame: UniqueViewMut<Frame>) {
    frame.page_changes.extend(assets.pages.drain_changes());
    frame.table_changes = assets.table.take_changes();
}

/// Moves the buffers into the frame, and clears the dirty masks and invalidation flags.
pub(crate) fn sync(
    mut sprites: SpritesMut,
    assets: UniqueView<Assets>,
    mut invalid: UniqueViewMut<Invalidation>,
    mut list: UniqueViewMut<DrawList>,
    mut frame: UniqueViewMut<Frame>,
) {
    // Append, not swap: swapped lists would take two frames to reach their steady capacity.
    frame.buffers.append(&mut list.buffers);
    frame.buffer_changes.append(&mut list.buffer_changes);
    frame.tile_frames.append(&mut list.tile_frames);
    sprites.packs.iter_mut().for_each(|(_, pack)| pack.clean());
    invalid.clear();
    (frame.stats.sprites, frame.stats.draws) = (sprites.len(), frame.draw_count());
    frame.stats.uploaded_bytes = changed_bytes(&frame, &assets);
}

fn changed_bytes(frame: &Frame, assets: &Assets) -> usize {
    let pixels = frame.page_changes.iter().filter_map(|change| match *change {
        PageChange::Created(id) => {
            assets.pages.get(id).map(|page| mip_bytes(page.size, page.levels))
        }
        PageChange::Updated(id, area) => {
            assets.pages.get(id).map(|page| mip_bytes(area.size(), page.levels))
        }
        PageChange::Removed(_) => None,
    });
    let rows = frame.table_changes.as_ref().map_or(0, |rows| rows.len());
    frame.buffer_changes.iter().map(|bytes| bytes.len()).sum::<usize>()
        + pixels.sum::<u64>() as usize
        + rows * FrameTable::ROW as usize * size_of::<FrameRecord>()
}
