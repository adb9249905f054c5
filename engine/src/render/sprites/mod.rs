//! The draws of the entities' sprites: one for each pack, unless its textures or blending split it.

mod shapes;

use glam::Vec2;
use shipyard::{Unique, UniqueView, UniqueViewMut};

use self::shapes::{expand, frame_and_material};
use super::Own;
use crate::asset::{Assets, FrameBits, FrameTable};
use crate::base::cpu::retained;
use crate::base::error::{Error, Omissions};
use crate::base::parallel::{self, PIECE};
use crate::frame::runs::{self, Run};
use crate::frame::{
    Attribute, Attributes, Break, BufferId, DrawList, DrawPath, Extra, Frame, Instances, Owner,
    Part, Quad, RunSet, Shared, Source,
};
use crate::pack::{DirtyMask, PackId, RawField};
use crate::pipeline::cull::{Route, Visible};
use crate::pipeline::invalidation::Invalidation;
use crate::pipeline::sort::{PaintOrder, Records, SortedPack};
use crate::pipeline::summary::{Summaries, Summary};
use crate::pipeline::transform::Transforms;
use crate::scene::fields::*;
use crate::scene::{Layer, PackTag, Placed, Sprites, Views};
use crate::shape::Expansion;

const SOURCE: Source = Source(100);

#[derive(Default, Unique)]
pub(crate) struct SpriteBuffers {
    /// By [`PackId::index`].
    packs: Vec<Buffers>,
    /// Scratch: the packs in painting order.
    order: Vec<PackId>,
}

impl SpriteBuffers {
    /// The draws that a pack took in the last frame that showed it.
    pub fn draws_of(&self, pack: PackId) -> usize {
        self.packs[pack.index()].runs.len()
    }
}

#[derive(Default)]
struct Buffers {
    runs: Vec<Run>,
    /// The columns that the GPU holds.
    resident: Attributes,
    quads: Shared<Quad>,
    extras: Shared<[Extra; 4]>,
    /// The world position that the quads are relative to.
    origin: Vec2,
    expansion: Expansion,
}

/// The inputs for drawing one pack.
#[derive(Clone, Copy)]
struct Input<'a> {
    placed: Placed<'a>,
    total: &'a Summary,
    sorted: &'a SortedPack,
    layer: Layer,
    owner: Owner,
    path: DrawPath,
    assets: &'a Assets,
}

pub(crate) fn draw_sprites(
    (sprites, assets, views): (Sprites, UniqueView<Assets>, UniqueView<Views>),
    (invalid, transforms, summaries): (
        UniqueView<Invalidation>,
        UniqueView<Transforms>,
        UniqueView<Summaries>,
    ),
    (visible, sorted): (UniqueView<Visible>, UniqueView<PaintOrder>),
    mut own: Own<SpriteBuffers>,
    (mut list, mut frame): (UniqueViewMut<DrawList>, UniqueViewMut<Frame>),
    mut omissions: UniqueViewMut<Omissions>,
) {
    let (SpriteBuffers { packs: buffers, order }, packs) = (&mut *own, &sprites.packs);
    buffers.resize_with(packs.all().len(), Buffers::default);
    order.clear();
    order.extend(packs.in_tag_order().map(|(id, _)| id));
    order.sort_unstable_by_key(|&id| {
        let tag = PackTag(packs.get(id).tag());
        (tag.layer(), assets.order_of_slot(tag.atlas_slot()), tag.0)
    });
    for &id in &*order {
        let (own, rows, total) =
            (&mut buffers[id.index()], visible.of(id), &summaries.of(id).total);
        let (layer, owner) = (
            PackTag(packs.get(id).tag()).layer(),
            Owner { source: SOURCE, index: id.index() as u32 },
        );
        let (placed, sorted) = (transforms.drawn(id, packs), sorted.of(id));
        let input =
            Input { placed, total, sorted, layer, owner, path: invalid.path, assets: &assets };
        let resident = std::mem::take(&mut own.resident);
        let instances = match rows.route {
            Route::Nothing => continue,
            Route::Columns => {
                own.share_columns(input, (id, resident), rows.changed, &mut list);
                frame.stats.visible += total.shown;
                Instances::Columns(owner, total.attributes)
            }
            Route::Records => {
                omissions.0.extend(own.share_records(input, &views, &mut list).err());
                frame.stats.visible += rows.count();
                Instances::Records(owner, sorted.records.layout)
            }
        };
        let (origin, instances, flashes) = (own.origin, Some(instances), total.flashes());
        list.push_runs(
            RunSet { layer, owner, origin, instances, flashes, cause: Break::Group },
            &own.runs,
        );
    }
}

impl Buffers {
    /// `resident` are the columns that the GPU held in the last frame.
    fn share_columns(
        &mut self,
        input: Input,
        (id, resident): (PackId, Attributes),
        changed: bool,
        list: &mut DrawList,
    ) {
        let Input { placed, total, owner, .. } = input;
        let pack = placed.pack;
        for attribute in total.attributes.iter() {
            let ((field, mark), is_new) = (column(placed, attribute), !resident.has(attribute));
            let chunks =
                0..if is_new || pack.dirty_mask().touches(mark) { pack.chunk_count() } else { 0 };
            let rows = chunks.filter(|&chunk| is_new || pack.dirty_mask_of(chunk).touches(mark));
            let rows = rows.map(|chunk| pack.rows_of(chunk));
            let bytes =
                rows.map(|rows| rows.start * attribute.width()..rows.end * attribute.width());
            list.share_column(
                BufferId { owner, part: Part::Column(attribute) },
                (id, field),
                bytes,
            );
        }
        self.resident = total.attributes;
        if changed {
            let sprite = |row: usize| (placed.frame_bits()[row], pack.cell(MATERIAL, row) as u16);
            self.cut_runs(input, pack.len(), false, sprite);
        }
    }

    fn share_records(
        &mut self,
        input: Input,
        views: &Views,
        list: &mut DrawList,
    ) -> Result<(), Error> {
        let Input {
            total,
            sorted: SortedPack { records, changed, .. },
            layer,
            owner,
            path,
            assets,
            ..
        } = input;
        let origin = views.origin(layer).unwrap_or_default();
        let has_moved = std::mem::replace(&mut self.origin, origin) != origin;
        if total.expands(path) {
            let is_outdated = *changed || has_moved || !self.expansion.covers(views, layer);
            if is_outdated {
                self.expansion.swap(&mut self.quads, &mut self.extras);
                self.expansion.begin(origin, views, layer);
                expand(
                    (records, input.placed, total),
                    (origin, path),
                    assets,
                    &mut self.expansion,
                    &mut self.runs,
                );
                self.expansion.swap(&mut self.quads, &mut self.extras);
            }
            if self.runs.iter().any(|run| run.path == DrawPath::Instanced) {
                list.share(owner, Part::Records, records.contents(), is_outdated);
            }
            list.share(owner, Part::Quads, self.quads.all(), is_outdated);
            list.share(owner, Part::Extras, self.extras.all(), is_outdated);
            return self
                .expansion
                .finish()
                .map_err(|error| error.within(format_args!("{layer:?}")));
        }
        if *changed {
            self.cut_runs(input, records.len, input.sorted.has_others, |i| {
                frame_and_material(records, i)
            });
        }
        if path == DrawPath::Instanced {
            list.share(owner, Part::Records, records.contents(), *changed);
            return Ok(());
        }
        if *changed || has_moved {
            write_quads(records, &assets.table, origin, retained(self.quads.edit(), records.len));
        }
        list.share(owner, Part::Quads, self.quads.first(records.len), *changed || has_moved);
        Ok(())
    }

    /// Splits `count` sprites into runs. `sprite` gives each one's frame bits and material slot.
    /// With `has_others` the summary's pages cannot be used, since they omit the other instances.
    #[inline]
    fn cut_runs(
        &mut self,
        input: Input,
        count: usize,
        has_others: bool,
        sprite: impl Fn(usize) -> (FrameBits, u16),
    ) {
        let (Input { total, path, assets, .. }, runs) = (input, &mut self.runs);
        let pages = total
            .pages
            .filter(|pages| !has_others && !assets.pages.any_is_target(pages.as_slice()));
        runs.clear();
        if total.has_materials() {
            runs::cut_by_material(0..count, &sprite, &assets.table, path, runs);
        } else if let Some(shared) = pages.zip(total.blend()) {
            runs::cut_alike(0..count as u32, path, shared, runs);
        } else {
            runs::cut(0, (0..count).map(|i| sprite(i).0), &assets.table, path, runs);
        }
    }
}

fn write_quads(records: &Records, table: &FrameTable, origin: Vec2, quads: &mut [Quad]) {
    const COUNT: usize = PIECE / Quad::WORK;
    parallel::for_each(
        quads.len() * Quad::WORK,
        (0..).step_by(COUNT).zip(quads.chunks_mut(COUNT)),
        |(first, quads)| {
            for (index, quad) in (first..).zip(quads) {
                let instance = records.get(index);
                *quad = Quad::of_instance(
                    table.of(instance.transformed.positioned.frame_bits),
                    &instance,
                    origin,
                );
            }
        },
    );
}

/// The column of an attribute, and the flags that mark a change in it.
fn column(placed: Placed, attribute: Attribute) -> (RawField, DirtyMask) {
    match attribute {
        Attribute::Position => (placed.fields.position.into(), DirtyMask::of(POSITION)),
        Attribute::FrameBits => {
            (placed.fields.frame_bits.into(), DirtyMask::of(FRAME_BITS) | FRAME_ADVANCED)
        }
        Attribute::Scale => (placed.fields.scale.into(), DirtyMask::of(SCALE)),
        Attribute::Rotation => (placed.fields.rotation.into(), DirtyMask::of(ROTATION)),
        Attribute::Tint => (TINT.into(), DirtyMask::of(TINT)),
        Attribute::Pivot => (PIVOT.into(), DirtyMask::of(PIVOT)),
        Attribute::Custom => (CUSTOM.into(), DirtyMask::of(CUSTOM)),
        Attribute::Flash => (FLASH.into(), DirtyMask::of(FLASH)),
    }
}
