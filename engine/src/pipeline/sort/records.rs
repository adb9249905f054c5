//! A list of instance records whose layout is chosen at run time.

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

    /// Sets the length and keeps the records. Returns the words of the old ones and the new.
    pub(super) fn resize(&mut self, len: usize) -> &mut [u32] {
        let (words, needed) = (self.words.edit(), len * self.layout.words());
        words.resize(words.len().max(needed), 0);
        self.len = len;
        words
    }

    pub(super) fn words_mut(&mut self) -> &mut [u32] {
        &mut self.words.edit()[..self.len * self.layout.words()]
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
        Positioned::of(&self.words[index * self.layout.words()..])
    }

    #[inline]
    pub fn get(&self, index: usize) -> Customized {
        Customized::read(bytemuck::cast_slice(
            &self.words[index * self.layout.words()..][..self.layout.words()],
        ))
    }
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
