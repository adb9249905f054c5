//! Replaces the shaped sprites among a pack's sorted records with their quads.

use std::ops::Range;

use super::Input;
use super::blending::Traits;
use crate::base::error::Error;
use crate::base::math::Rect;
use crate::frame::runs::Run;
use crate::frame::{
    Break, BufferId, DrawList, DrawPath, Extra, Part, Positioned, Quad, ShadingBits, Shared,
};
use crate::pipeline::RowRef;
use crate::scene::Views;
use crate::shape::{Expansion, Patches, Shaped};

/// The buffers of a pack that has shapes, or has styles and goes as vertices.
#[derive(Default)]
pub(super) struct Expanded {
    /// The records, with one for each patch in place of a shape's.
    instances: Shared<u32>,
    patches: Patches,
    /// What goes as vertices.
    expansion: Expansion,
    quads: Shared<Quad>,
    extras: Shared<[Extra; 4]>,
    /// The assets have changed since the patches were made.
    pub is_invalid: bool,
}

impl Expanded {
    /// Lists the buffers, which it fills and cuts into runs again if they are `outdated`.
    pub fn share(
        &mut self,
        input: Input,
        (views, mut outdated): (&Views, bool),
        runs: &mut Vec<Run>,
        list: &mut DrawList,
    ) -> Result<(), Error> {
        let Input { layer, owner, origin, .. } = input;
        outdated |= !self.expansion.covers(views, layer);
        if outdated {
            runs.clear();
            self.instances.edit().clear();
            self.patches.begin(std::mem::take(&mut self.is_invalid));
            self.expansion.swap(&mut self.quads, &mut self.extras);
            self.expansion.begin(origin, views, layer);
            match input.path {
                DrawPath::Instanced => self.write_instances(input, runs),
                DrawPath::Vertices => self.write_vertices(input),
            }
            self.expansion.cut(input.assets, runs);
            self.expansion.swap(&mut self.quads, &mut self.extras);
            runs.iter_mut().skip(1).for_each(|run| _ = run.cause.get_or_insert(Break::Shapes));
        }
        list.share(owner, Part::Records, self.instances.all(), outdated);
        list.share(owner, Part::Quads, self.quads.all(), outdated);
        list.share(owner, Part::Extras, self.extras.all(), outdated);
        if let Some((contents, new)) = self.patches.take_contents() {
            list.share_changes(BufferId { owner, part: Part::Patches }, contents, [new]);
        }
        self.expansion.finish().map_err(|error| error.within(format_args!("{layer:?}")))
    }

    fn write_vertices(&mut self, input: Input) {
        let Input { sorted, placed, origin, assets, .. } = input;
        for mut instance in (0..sorted.records.len).map(|i| sorted.records.get(i)) {
            let head = instance.transformed.positioned;
            if let Some(RowRef(row)) = RowRef::from_position(head.position) {
                self.expansion.add(Shaped::of_row(placed, row), assets);
                continue;
            }
            let entry = sorted.side.entry(ShadingBits(head.key));
            entry.apply(&mut instance);
            let quad = Quad::of_instance(assets.table.of(head.frame_bits), &instance, origin);
            let quad = quad.flashed(ShadingBits(head.key).flash());
            self.expansion.push(quad, head.frame_bits, entry.style, instance.custom);
        }
    }

    fn write_instances(&mut self, input: Input, runs: &mut Vec<Run>) {
        let Input { sorted, placed, origin, assets, .. } = input;
        let Self { instances, patches, expansion, .. } = self;
        let (records, words, instances) =
            (sorted.records.words(), sorted.records.layout.words(), instances.edit());
        // Cuts some words of the instances into runs, after any vertices that paint before them.
        let mut cut = |range: Range<usize>,
                       instances: &[u32],
                       patches: &Patches,
                       expansion: &mut Expansion| {
            if !range.is_empty() {
                expansion.cut(assets, runs);
                let sprite = |i: usize| {
                    let own = input.traits(&instances[i * words..][..words]);
                    Traits { frame_bits: patches.sprite_of(own.frame_bits), ..own }
                };
                input.cut(range.start / words..range.end / words, sprite, runs);
            }
        };
        let (mut copied, mut uncut) = (0, 0);
        for (start, record) in (0..).step_by(words).zip(records.chunks_exact(words)) {
            let head = *Positioned::of(record);
            let Some(RowRef(row)) = RowRef::from_position(head.position) else { continue };
            instances.extend_from_slice(&records[copied..start]);
            copied = start + words;
            let Some(span) = patches.of_row(placed, row, assets) else {
                cut(uncut..instances.len(), instances, patches, expansion);
                uncut = instances.len();
                expansion.add(Shaped::of_row(placed, row), assets);
                continue;
            };
            let position = placed.positions()[row];
            let bounds = || Rect {
                min: position - origin - span.radius,
                max: position - origin + span.radius,
            };
            if expansion.admits(span.indices.len(), &bounds) {
                for index in span.indices {
                    let at = instances.len();
                    instances.extend_from_slice(record);
                    let frame_bits = head.frame_bits.with_frame(index);
                    *Positioned::of_mut(&mut instances[at..]) =
                        Positioned { position, frame_bits, ..head };
                }
            }
        }
        instances.extend_from_slice(&records[copied..]);
        cut(uncut..instances.len(), instances, patches, expansion);
    }
}
