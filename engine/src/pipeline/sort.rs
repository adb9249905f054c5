//! Copies the sprites that survived culling into records, in painting order.

use bytemuck::Pod;
use shipyard::UniqueViewMut;

use super::coats::positions_or_rows;
use super::pose::Kin;
use super::radix::{self, Input, Keyed};
use super::{PackState, Pipeline, Plan, retained};
use crate::frame::{Layout, Plain, Slim, Wide};
use crate::pack::Pack;
use crate::scene::Sprites;
use crate::scene::fields::*;

pub(super) fn sort(sprites: Sprites, mut pipeline: UniqueViewMut<Pipeline>) {
    let Pipeline { packs, scratch, poses, .. } = &mut *pipeline;
    for (index, (pack, state)) in sprites.packs.all().iter().zip(packs).enumerate() {
        if state.plan == Plan::Records && state.outdated {
            write_records(pack, poses.kin(index), state, scratch);
        }
    }
    pipeline.stats.stages.sort = pipeline.watch.lap();
}

fn write_records(pack: &Pack, kin: &Kin, state: &mut PackState, scratch: &mut Vec<u32>) {
    (state.layout, state.tiles) = (Layout::holding(state.total.attributes), 0);
    state.coated.clear();
    if let Some(fold) = state.fold.as_mut().filter(|_| crate::linked::FOLDING.is_linked()) {
        return fold.window.merge(pack, kin, state.layout, &mut state.records);
    }
    let (mut memory, looks) = (std::mem::take(&mut state.positions_or_rows), pack.column(LOOK));
    let positions = match state.total.is_shaped() || state.total.is_coated() {
        true => positions_or_rows(pack, &state.seen, &mut memory),
        false => pack.column(POSITION),
    };
    let (scales, rotations, tints) = (pack.column(SCALE), pack.column(ROTATION), pack.column(TINT));
    let (pivots, customs) = (pack.column(PIVOT), pack.column(CUSTOM));
    let slim = move |row: usize, key| Slim { position: positions[row], look: looks[row], key };
    let plain = move |row: usize, key| Plain {
        slim: slim(row, key),
        scale: scales[row],
        rotation: rotations[row],
        tint: tints[row],
    };
    let wide =
        move |row, key| Wide { plain: plain(row, key), pivot: pivots[row], custom: customs[row] };
    match state.layout {
        Layout::Slim => sort_as(slim, state, scratch),
        Layout::Plain => sort_as(plain, state, scratch),
        Layout::Wide => sort_as(wide, state, scratch),
    }
    state.positions_or_rows = memory;
}

fn sort_as<R: Keyed + Pod>(
    record: impl Fn(usize, u32) -> R + Sync,
    state: &mut PackState,
    scratch: &mut Vec<u32>,
) {
    let words = state.span.count * size_of::<R>() / size_of::<u32>();
    let sorted = bytemuck::cast_slice_mut(retained(&mut state.records, words));
    let scratch = bytemuck::cast_slice_mut(retained(scratch, words));
    let input = Input { keys: &state.keys, rows: &state.seen, span: state.span };
    radix::sort(input, record, sorted, scratch);
}

impl Keyed for Slim {
    #[inline]
    fn key(&self) -> u32 {
        self.key
    }
}

impl Keyed for Plain {
    #[inline]
    fn key(&self) -> u32 {
        self.slim.key
    }
}

impl Keyed for Wide {
    #[inline]
    fn key(&self) -> u32 {
        self.plain.slim.key
    }
}
