//! Keeps a device's textures and buffers in sync with the frames, and counts the uploads.

use std::collections::BTreeMap;

use super::Counts;
use crate::asset::{Assets, FrameRecord, FrameTable, Page, PageChange, PageId};
use crate::base::error::Error;
use crate::base::math::{Color, PixelRect};
use crate::frame::{BufferId, Frame, FrameSerial, Part, Resources};

/// Allocates and writes a device's textures and buffers. Dropping one frees it.
pub(super) trait Memory {
    type Texture;
    type Table;
    type Buffer: Default;

    /// Its pixels are undefined until they are written.
    fn texture(&self, page: &Page) -> Result<Self::Texture, Error>;
    fn write_texture(
        &self,
        texture: &mut Self::Texture,
        level: u32,
        area: PixelRect,
        pixels: &[Color],
    );
    fn table(&self, rows: u32) -> Self::Table;
    /// `records` are whole rows.
    fn write_table(&self, table: &mut Self::Table, first_row: u32, records: &[FrameRecord]);
    /// Discards the contents (orphaning), since the GPU may still be drawing from them.
    fn renew(&self, buffer: &mut Self::Buffer, part: Part, capacity: usize);
    fn write(&self, buffer: &mut Self::Buffer, offset: usize, bytes: &[u8]);
}

/// A buffer that no frame lists is kept this many frames, in case its layer fills again.
const GRACE: u64 = 120;
/// On a full upload, a buffer shrinks to at most `SLACK` times the size that it needs, but not
/// below `SMALL` bytes.
const SLACK: usize = 4;
const SMALL: usize = 1 << 20;

pub(super) struct DeviceCache<M: Memory> {
    pub memory: M,
    /// The last frame uploaded.
    serial: Option<FrameSerial>,
    frames: u64,
    /// By [`PageId::index`], each with its size in bytes.
    textures: Vec<Option<(M::Texture, usize)>>,
    /// The frame table, with its number of rows.
    table: Option<(M::Table, u32)>,
    buffers: BTreeMap<BufferId, Held<M::Buffer>>,
    /// The errors of the pages that the device refused in this update.
    refusals: Vec<Error>,
    /// For the pixels of a rectangle that is uploaded.
    scratch: Vec<Color>,
}

#[derive(Default)]
struct Held<B> {
    buffer: B,
    capacity: usize,
    /// The value of `frames` when a frame last listed this buffer.
    listed: u64,
}

impl<M: Memory> DeviceCache<M> {
    pub fn new(memory: M) -> Self {
        let (textures, buffers) = (Vec::new(), BTreeMap::new());
        Self {
            memory,
            serial: None,
            frames: 0,
            textures,
            table: None,
            buffers,
            refusals: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Whether this is the last frame that it took.
    pub fn holds(&self, frame: FrameSerial) -> bool {
        self.serial == Some(frame)
    }

    pub fn texture(&self, page: PageId) -> Option<&M::Texture> {
        self.textures.get(page.index())?.as_ref().map(|(texture, _)| texture)
    }

    pub fn texture_mut(&mut self, page: PageId) -> Option<&mut M::Texture> {
        self.textures.get_mut(page.index())?.as_mut().map(|(texture, _)| texture)
    }

    pub fn table(&self) -> Option<&M::Table> {
        self.table.as_ref().map(|(table, _)| table)
    }

    pub fn buffer(&self, id: BufferId) -> &M::Buffer {
        self.find_buffer(id).expect("a frame lists the buffers that it draws")
    }

    pub fn find_buffer(&self, id: BufferId) -> Option<&M::Buffer> {
        self.buffers.get(&id).map(|held| &held.buffer)
    }

    /// Sends the frame's changes, or everything if the frame before was missed. A page that the
    /// device refuses has no texture.
    pub fn update(&mut self, frame: &Frame, resources: Resources) -> Counts {
        let late = self.serial.take() != Some(frame.previous);
        self.frames += 1;
        let uploaded_bytes = self.update_textures(frame, resources.assets, late)
            + self.update_table(frame, &resources.assets.table, late)
            + self.update_buffers(frame, resources, late);
        self.serial = Some(frame.id);
        let gpu_bytes = self.textures.iter().flatten().map(|(_, bytes)| bytes).sum::<usize>()
            + self.table.as_ref().map_or(0, |(_, rows)| *rows as usize * ROW_BYTES)
            + self.buffers.values().map(|held| held.capacity).sum::<usize>();
        Counts {
            draws: 0,
            uploaded_bytes,
            gpu_bytes,
            omissions: std::mem::take(&mut self.refusals),
        }
    }

    fn update_textures(&mut self, frame: &Frame, assets: &Assets, late: bool) -> usize {
        if late {
            self.textures.clear();
            return assets.pages.iter().map(|(id, page)| self.replace(id, Some(page))).sum();
        }
        let sent = frame.page_changes.iter().map(|change| match *change {
            PageChange::Created(id) => self.replace(id, assets.pages.get(id)),
            PageChange::Updated(id, area) => self.patch(id, assets.pages.get(id), area),
            PageChange::Removed(id) => self.replace(id, None),
        });
        sent.sum()
    }

    fn replace(&mut self, id: PageId, page: Option<&Page>) -> usize {
        if self.textures.len() <= id.index() {
            self.textures.resize_with(id.index() + 1, || None);
        }
        self.textures[id.index()] = None;
        let Some(page) = page else { return 0 };
        let texture = self.memory.texture(page).map_err(|error| self.refusals.push(error));
        let held = texture.ok().map(|texture| (texture, page.bytes_of(page.size)));
        self.textures[id.index()] = held;
        let bytes = self.patch(id, Some(page), PixelRect::whole(page.size));
        self.scratch = Vec::new();
        bytes
    }

    fn patch(&mut self, id: PageId, page: Option<&Page>, area: PixelRect) -> usize {
        let texture = self.textures.get_mut(id.index()).and_then(Option::as_mut);
        let Some(((texture, _), page)) = texture.zip(page) else { return 0 };
        page.for_each_level(area, &mut self.scratch, &mut |level, area, pixels| {
            self.memory.write_texture(texture, level, area, pixels)
        });
        page.bytes_of(area.size())
    }

    fn update_table(&mut self, frame: &Frame, source: &FrameTable, late: bool) -> usize {
        self.table.take_if(|(_, rows)| late || *rows != source.rows());
        let rows =
            if self.table.is_some() { frame.table_changes.clone() } else { Some(0..source.rows()) };
        let Some(rows) = rows else { return 0 };
        let (table, _) = self.table.get_or_insert_with(|| (self.memory.table(rows.end), rows.end));
        let [start, end] = [rows.start, rows.end].map(|row| (row * FrameTable::ROW) as usize);
        self.memory.write_table(table, rows.start, &source.records()[start..end]);
        rows.len() * ROW_BYTES
    }

    fn update_buffers(&mut self, frame: &Frame, resources: Resources, late: bool) -> usize {
        let mut sent = 0;
        for listed in &frame.buffers {
            let (held, bytes) = (
                self.buffers.entry(listed.id).or_default(),
                listed.contents.bytes(resources.packs),
            );
            let missed = std::mem::replace(&mut held.listed, self.frames) + 1 != self.frames;
            let whole = 0..bytes.len();
            let whole = std::slice::from_ref(&whole);
            let mut changes = &frame.buffer_changes[listed.changes.clone()];
            if late || missed || bytes.len() > held.capacity || changes == whole {
                let needed = bytes.len().next_power_of_two();
                held.capacity = held.capacity.min((SLACK * needed).max(SMALL)).max(needed);
                self.memory.renew(&mut held.buffer, listed.id.part, held.capacity);
                changes = whole;
            }
            for change in changes.iter().filter(|change| !change.is_empty()) {
                self.memory.write(&mut held.buffer, change.start, &bytes[change.clone()]);
                sent += change.len();
            }
        }
        if self.buffers.len() > frame.buffers.len() {
            self.buffers.retain(|_, held| held.listed + GRACE > self.frames);
        }
        sent
    }
}

const ROW_BYTES: usize = FrameTable::ROW as usize * size_of::<FrameRecord>();
