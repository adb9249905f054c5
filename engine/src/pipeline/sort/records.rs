//! A list of instance records whose layout is chosen at run time.

use bytemuck::Pod;

use crate::base::cpu::retained;
use crate::frame::{Contents, Customized, Layout, Positioned, Shared, Transformed};
use crate::pipeline::radix::Keyed;

#[derive(Default)]
pub(crate) struct Records {
    /// Never shrinks, so it may be longer than `len` records.
    words: Shared<u32>,
    pub layout: Layout,
    pub len: usize,
}

impl Records {
    /// Sets the layout and length, and returns the words for the caller to fill.
    pub(super) fn rewrite(&mut self, layout: Layout, len: usize) -> &mut [u32] {
        (self.layout, self.len) = (layout, len);
        retained(self.words.edit(), len * layout.words())
    }

    /// As [`Self::rewrite`], cast to the layout's record type.
    pub(super) fn rewrite_as<R: Pod>(&mut self, layout: Layout, len: usize) -> &mut [R] {
        bytemuck::cast_slice_mut(self.rewrite(layout, len))
    }

    pub fn words(&self) -> &[u32] {
        &self.words[..self.len * self.layout.words()]
    }

    pub fn contents(&self) -> Contents {
        self.words.first(self.len * self.layout.words())
    }

    /// The part that all layouts start with.
    #[inline]
    pub fn head(&self, index: usize) -> &Positioned {
        head_of(&self.words[index * self.layout.words()..])
    }

    pub(super) fn heads_mut(&mut self) -> impl Iterator<Item = &mut Positioned> {
        let records = self.words.edit().chunks_exact_mut(self.layout.words()).take(self.len);
        records.map(|record| {
            bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(
                &mut record[..Layout::Positioned.words()],
            ))
        })
    }

    #[inline]
    pub fn get(&self, index: usize) -> Customized {
        Customized::read(bytemuck::cast_slice(
            &self.words[index * self.layout.words()..][..self.layout.words()],
        ))
    }
}

#[inline]
fn head_of(record: &[u32]) -> &Positioned {
    bytemuck::from_bytes(bytemuck::cast_slice(&record[..Layout::Positioned.words()]))
}

impl Keyed for Positioned {
    #[inline]
    fn key(&self) -> u32 {
        self.key
    }
}

impl Keyed for Transformed {
    #[inline]
    fn key(&self) -> u32 {
        self.positioned.key
    }
}

impl Keyed for Customized {
    #[inline]
    fn key(&self) -> u32 {
        self.transformed.positioned.key
    }
}
