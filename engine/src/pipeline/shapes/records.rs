//! Takes the shapes of a pack out of its sorted records, which hold the numbers of their rows.

use super::Shaped;
use crate::asset::{Assets, Look};
use crate::frame::{Attribute, Break, Coat, Quad, Wide};
use crate::pack::Pack;
use crate::pipeline::coats::look_and_material;
use crate::pipeline::{DrawPath, PackState, runs};

/// Fewer plain sprites than this beside a shape become quads too, which saves two draws.
const SHORT: usize = 1024;

impl PackState {
    /// Fills the expansion, which has been begun, and cuts the runs.
    pub(in crate::pipeline) fn expand(&mut self, pack: &Pack, assets: &Assets, path: DrawPath) {
        let (table, words, count) = (&assets.table, self.layout.stride() / 4, self.record_count());
        let word = |i: usize, of: Attribute| self.records[i * words + of.offset() / 4];
        let look = |i| Look(word(i, Attribute::Look));
        let (expansion, runs) = (&mut self.expansion, &mut self.runs);
        runs.clear();
        let mut start = 0;
        for end in (0..count).filter(|&i| look(i).has(Look::SHAPED)).chain([count]) {
            if path == DrawPath::Instanced && end - start >= SHORT.min(count) {
                expansion.cut(table, runs);
                if self.total.has_materials() {
                    let sprite = |i| look_and_material(&self.records, self.layout, i);
                    runs::cut_by_material(start..end, &sprite, table, path, runs);
                } else {
                    runs::cut(start as u32, (start..end).map(look), table, path, runs);
                }
            } else {
                for record in self.records[start * words..end * words].chunks_exact(words) {
                    let instance = Wide::read(bytemuck::cast_slice(record));
                    let look = instance.plain.slim.look;
                    let quad = Quad::of_instance(table.of(look), &instance, self.origin);
                    expansion.push(quad, look, Coat::of(instance.plain.slim), instance.custom);
                }
            }
            if end < count {
                let row = word(end, Attribute::Position) as usize;
                expansion.add(Shaped::of_row(pack, row), assets);
            }
            start = end + 1;
        }
        expansion.cut(table, runs);
        runs.iter_mut().skip(1).for_each(|run| _ = run.cause.get_or_insert(Break::Shapes));
    }
}
