//! Textures and buffers, which are deleted when they are dropped.

use glam::UVec2;
use miniquad::gl::*;

use super::dialect::Dialect;
use crate::asset::{Filter, FrameRecord, FrameTable, Page};
use crate::backend::cache::Memory;
use crate::base::error::{Error, error};
use crate::base::math::{Color, PixelRect};
use crate::frame::Part;

pub(super) struct Driver {
    pub longest_side: u32,
    pub dialect: Dialect,
}

pub(super) struct Texture {
    pub name: GLuint,
    pub size: UVec2,
    pub trimmed: bool,
    pub has_default_filter: bool,
    /// The last mip level.
    pub levels: u32,
}

impl Texture {
    /// Makes a texture with no pixels yet, and leaves it bound.
    pub fn bound(size: UVec2, filter: Filter) -> Self {
        let filter = if filter == Filter::Nearest { GL_NEAREST } else { GL_LINEAR };
        let mut name = 0;
        // SAFETY: see the parent module.
        unsafe {
            glGenTextures(1, &mut name);
            glBindTexture(GL_TEXTURE_2D, name);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter as _);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter as _);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE as _);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE as _);
        }
        Self { name, size, trimmed: false, has_default_filter: false, levels: 0 }
    }

    pub fn rgba(size: UVec2, filter: Filter, pixels: Option<&[Color]>) -> Self {
        let texture = Self::bound(size, filter);
        define_level(0, size, pixels);
        texture
    }

    /// Gives the texture, which is bound, room for the halved copies of its page.
    fn add_levels(&mut self, page: &Page) {
        (1..=page.levels).for_each(|level| define_level(level, page.size >> level, None));
        self.levels = page.levels;
        // SAFETY: see the parent module. The shader blends two levels itself.
        unsafe {
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, page.levels as _);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST as _);
        }
    }
}

/// Of the texture that is bound.
fn define_level(level: u32, size: UVec2, pixels: Option<&[Color]>) {
    assert!(pixels.is_none_or(|pixels| pixels.len() == size.element_product() as usize));
    let from = pixels.map_or(std::ptr::null(), |pixels| pixels.as_ptr().cast());
    let [level, width, height] = [level, size.x, size.y].map(|n| n as GLint);
    let (format, kind) = (GL_RGBA, GL_UNSIGNED_BYTE);
    // SAFETY: see the parent module. The pixels were just counted.
    unsafe { glTexImage2D(GL_TEXTURE_2D, level, format as _, width, height, 0, format, kind, from) }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: see the parent module.
        unsafe { glDeleteTextures(1, &self.name) }
    }
}

pub(super) struct Buffer {
    pub name: GLuint,
    capacity: usize,
    /// Holds the bytes in the buffer's place, if it [is a table](Part::is_table).
    pub table: Option<Texture>,
}

impl Buffer {
    /// Makes a buffer that never changes, and leaves it bound.
    pub fn fixed(target: GLenum, bytes: &[u8]) -> Self {
        let buffer = Self::default();
        // SAFETY: see the parent module. The length is the slice's.
        unsafe {
            glBindBuffer(target, buffer.name);
            glBufferData(target, bytes.len() as _, bytes.as_ptr().cast(), GL_STATIC_DRAW);
        }
        buffer
    }

    /// A driver need not check what a draw reads, so a wrong range must not reach it.
    pub fn assert_holds(&self, bytes: usize) {
        assert!(bytes <= self.capacity, "a draw lies within its buffers");
    }
}

impl Default for Buffer {
    fn default() -> Self {
        let mut name = 0;
        // SAFETY: see the parent module.
        unsafe { glGenBuffers(1, &mut name) };
        Self { name, capacity: 0, table: None }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: see the parent module.
        unsafe { glDeleteBuffers(1, &self.name) }
    }
}

/// Texels in a row of any table. A texel is four words.
pub(super) const TABLE_WIDTH: u32 = 2 * FrameTable::ROW;
const TEXEL_BYTES: usize = 16;

impl Texture {
    fn table(size: UVec2) -> Self {
        let table = Self::bound(size, Filter::Nearest);
        let (width, height, none) = (size.x as _, size.y as _, std::ptr::null());
        let (format, kind) = (GL_RGBA_INTEGER, GL_UNSIGNED_INT);
        // SAFETY: see the parent module.
        unsafe {
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI as _, width, height, 0, format, kind, none)
        };
        table
    }

    /// Writes texels of a table from the `first` on: a part of a row, whole rows, and another part.
    fn write_texels(&self, mut first: usize, bytes: &[u8]) {
        let (mut texels, row) = (bytes.as_chunks::<TEXEL_BYTES>().0, self.size.x as usize);
        while !texels.is_empty() {
            let width = texels.len().min(row - first % row);
            let height = if width == row { texels.len() / row } else { 1 };
            let (from, format, kind) = (texels.as_ptr().cast(), GL_RGBA_INTEGER, GL_UNSIGNED_INT);
            let [x, y, across, down] =
                [first % row, first / row, width, height].map(|n| n as GLint);
            // SAFETY: see the parent module. There are at least `width * height` texels.
            unsafe {
                glBindTexture(GL_TEXTURE_2D, self.name);
                glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, across, down, format, kind, from);
            }
            (first, texels) = (first + width * height, &texels[width * height..]);
        }
    }
}

impl Memory for Driver {
    type Texture = Texture;
    /// A GPU with no integer textures has no use for one.
    type Table = Option<Texture>;
    type Buffer = Buffer;

    fn texture(&self, page: &Page) -> Result<Texture, Error> {
        let ((width, height), longest) = (page.size.into(), self.longest_side);
        if page.size.max_element() > longest {
            return Err(error!(
                Limit,
                "an image of {width}x{height} is over this GPU's limit of {longest} a side"
            ));
        }
        let mut texture = Texture::rgba(page.size, page.filter, None);
        (texture.trimmed, texture.has_default_filter) = (page.trimmed, page.has_default_filter);
        // The older dialects cannot choose a level in a fragment shader.
        if page.levels > 0 && self.dialect.is_modern() {
            texture.add_levels(page);
        }
        Ok(texture)
    }

    fn write_texture(&self, texture: &mut Texture, level: u32, area: PixelRect, pixels: &[Color]) {
        assert_eq!(pixels.len(), area.size().element_product() as usize);
        if level > texture.levels {
            return;
        }
        let [level, x, y, width, height] =
            [level, area.x, area.y, area.width, area.height].map(|n| n as GLint);
        let (kind, from) = (GL_UNSIGNED_BYTE, pixels.as_ptr().cast());
        // SAFETY: see the parent module. The pixels were just counted.
        unsafe {
            glBindTexture(GL_TEXTURE_2D, texture.name);
            glTexSubImage2D(GL_TEXTURE_2D, level, x, y, width, height, GL_RGBA, kind, from);
        }
    }

    fn table(&self, rows: u32) -> Option<Texture> {
        self.dialect.is_modern().then(|| Texture::table(UVec2::new(TABLE_WIDTH, rows)))
    }

    fn write_table(&self, table: &mut Option<Texture>, first_row: u32, records: &[FrameRecord]) {
        if let Some(table) = table {
            table.write_texels((first_row * TABLE_WIDTH) as usize, bytemuck::cast_slice(records));
        }
    }

    fn renew(&self, buffer: &mut Buffer, part: Part, capacity: usize) {
        if part.is_table() {
            let texels = capacity.div_ceil(TEXEL_BYTES) as u32;
            let size = UVec2::new(texels.min(TABLE_WIDTH), texels.div_ceil(TABLE_WIDTH));
            buffer.table = Some(Texture::table(size));
            return;
        }
        // Fresh memory spares a driver the wait for the last draw. A browser would have to fill it
        // with zeros, and stages uploads itself.
        if std::mem::replace(&mut buffer.capacity, capacity) != capacity
            || !cfg!(target_arch = "wasm32")
        {
            // SAFETY: see the parent module.
            unsafe {
                glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
                glBufferData(GL_ARRAY_BUFFER, capacity as _, std::ptr::null(), GL_STREAM_DRAW);
            }
        }
    }

    fn write(&self, buffer: &mut Buffer, offset: usize, bytes: &[u8]) {
        if let Some(table) = &buffer.table {
            return table.write_texels(offset / TEXEL_BYTES, bytes);
        }
        // SAFETY: see the parent module. The length is the slice's.
        unsafe {
            glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
            glBufferSubData(GL_ARRAY_BUFFER, offset as _, bytes.len() as _, bytes.as_ptr().cast());
        }
    }
}
