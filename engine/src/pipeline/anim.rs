//! Shows each clip's frame and sends its events. Only the cursors whose alarms ring are read.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use shipyard::{EntityId, UniqueView, UniqueViewMut};

use super::{ChunkState, Pipeline};
use crate::asset::{Assets, Look, Ticks, Timeline};
use crate::cpu::{prefetch, prefetch_to_write, vectorized};
use crate::error::error;
use crate::pack::{CHUNK, ChunksMut, Dirt};
use crate::parallel::{self, CHUNKS_IN_PIECE, PIECE};
use crate::scene::fields::*;
use crate::scene::{
    Alarm, ClipEvent, ClipEventKind, ClipEvents, Cursor, SpriteStorage, SpritesMut,
};

pub(super) fn anim(
    mut sprites: SpritesMut,
    assets: UniqueView<Assets>,
    mut events: UniqueViewMut<ClipEvents>,
    mut pipeline: UniqueViewMut<Pipeline>,
) {
    pipeline.advance_clips(&mut sprites, &assets, &mut events, false);
    pipeline.stats.stages.anim = pipeline.watch.lap();
}

impl Pipeline {
    /// With `compares_boxes`, returns whether a sprite's new frame covers another box than its last.
    pub(super) fn advance_clips(
        &mut self,
        sprites: &mut SpriteStorage,
        assets: &Assets,
        events: &mut ClipEvents,
        compares_boxes: bool,
    ) -> bool {
        let (before, now) = (std::mem::replace(&mut sprites.clock, self.clock), self.clock);
        let resized = compares_boxes.then(AtomicBool::default);
        let step = Step { assets, before, now, overrun: AtomicBool::new(false), resized };
        let first_event = events.list.len();
        for ((_, pack), state) in sprites.packs.iter_mut().zip(&mut self.packs) {
            let due = state.alarm.rings(Alarm::at(now)) || pack.dirt().touches(Dirt::of(ALARM));
            if !pack.uses(ALARM) || !due {
                continue;
            }
            let rows = state
                .chunks
                .iter()
                .filter(|chunk| chunk.alarm != Alarm::OFF)
                .count()
                .max(pack.dirty_chunks().len())
                * CHUNK;
            let pieces = pack.capacity().div_ceil(PIECE).max(state.events.len());
            state.events.resize_with(pieces, Vec::new);
            let states = state.chunks.chunks_mut(CHUNKS_IN_PIECE).zip(&mut state.events);
            let pieces = pack.chunks_mut((LOOK, ALARM, CURSOR), PIECE).zip(states);
            parallel::for_each(rows, pieces, |(mut piece, (chunks, events))| {
                vectorized(
                    #[inline(always)]
                    || step.run(&mut piece, chunks, events),
                );
            });
            state.alarm = state.chunks.iter().map(|chunk| chunk.alarm).max().unwrap_or_default();
            state.events.iter_mut().for_each(|piece| events.list.append(piece));
        }
        for event in &mut events.list[first_event..] {
            event.entity = sprites.packs.entity(event.entity.index() as u32);
        }
        if step.overrun.into_inner() {
            let most = ClipEvents::MAX_MARKS;
            let error =
                error!(Limit, "a clip passed over {most} marks in one step: the last were sent");
            self.omissions.push(error);
        }
        step.resized.is_some_and(AtomicBool::into_inner)
    }
}

struct Step<'a> {
    assets: &'a Assets,
    before: Ticks,
    now: Ticks,
    overrun: AtomicBool,
    /// If it is asked for: some sprite's box has changed with its frame.
    resized: Option<AtomicBool>,
}

impl Step<'_> {
    /// The events name their entities by index alone.
    #[inline(always)]
    fn run(
        &self,
        piece: &mut ChunksMut<Look, Alarm, Cursor>,
        chunks: &mut [ChunkState],
        events: &mut Vec<ClipEvent>,
    ) {
        let now = Alarm::at(self.now);
        let mut ringing = [0u16; CHUNK];
        for (chunk, state) in chunks.iter_mut().enumerate() {
            if !state.alarm.rings(now) && !piece.dirt_of(chunk).touches(Dirt::of(ALARM)) {
                continue;
            }
            let rows = chunk * CHUNK..piece.entities.len().min((chunk + 1) * CHUNK);
            let (looks, alarms, cursors) = &mut piece.columns;
            let (looks, alarms) = (&mut looks[rows.clone()], &mut alarms[rows.clone()]);
            let (cursors, entities) = (&mut cursors[rows.clone()], &piece.entities[rows]);

            // The rows are listed first, so that their cursors are all on their way from memory.
            let mut count = 0;
            for (first, block) in (0..).step_by(32).zip(alarms.chunks(32)) {
                let bits = block.iter().enumerate();
                let mut bits =
                    bits.fold(0, |all, (i, alarm)| all | u32::from(alarm.rings(now)) << i);
                while bits != 0 {
                    let row = first + bits.trailing_zeros() as usize;
                    prefetch(cursors.as_ptr().wrapping_add(row));
                    prefetch_to_write(looks.as_ptr().wrapping_add(row));
                    ringing[count % CHUNK] = row as u16;
                    count += 1;
                    bits &= bits - 1;
                }
            }
            let mut changed = false;
            for row in ringing[..count].iter().map(|&row| usize::from(row)) {
                let look = looks[row];
                (looks[row], alarms[row]) =
                    self.advance(&mut cursors[row], look, &entities[row], events);
                changed |= looks[row] != look;
                if let Some(resized) = &self.resized
                    && !self.assets.table.of(look).has_box_of(self.assets.table.of(looks[row]))
                {
                    resized.store(true, Relaxed);
                }
            }
            state.alarm = alarms.iter().fold(Alarm::OFF, |earliest, &alarm| earliest.max(alarm));
            if changed {
                piece.mark(chunk, Dirt::of(LOOK));
            }
        }
    }

    #[inline(always)]
    fn advance(
        &self,
        cursor: &mut Cursor,
        look: Look,
        entity: &u32,
        events: &mut Vec<ClipEvent>,
    ) -> (Look, Alarm) {
        let Some((clip, timeline)) = cursor.clip().and_then(|clip| self.assets.timeline(clip))
        else {
            return (look, Alarm::OFF);
        };
        let step = timeline.step_at(cursor.time(self.now));
        if timeline.has_marks() || step == timeline.end() {
            let entity = EntityId::new_from_index_and_gen((*entity).into(), 0);
            self.report(cursor, timeline, step, |kind| {
                events.push(ClipEvent { entity, clip: *clip, kind });
            });
        } else if cursor.has(Cursor::FRESH | Cursor::FINISHED) {
            *cursor = cursor.with(Cursor::FRESH | Cursor::FINISHED, false);
        }
        (look.with_frame(timeline.step(step).frame), cursor.alarm_for(timeline.end_of(step)))
    }

    /// Sends what happened on the way to `step`.
    #[inline(never)]
    fn report(
        &self,
        cursor: &mut Cursor,
        timeline: &Timeline,
        step: u64,
        mut send: impl FnMut(ClipEventKind),
    ) {
        if timeline.has_marks() {
            let first =
                timeline.step_at(cursor.time(self.before)) + u64::from(!cursor.has(Cursor::FRESH));
            let steps = first..(step + 1).min(timeline.end());
            let marks = steps.filter_map(|step| timeline.step(step).mark);
            // From the back, so that a step of years costs no more than the limit.
            let mut last = marks.clone();
            if last.nth_back(ClipEvents::MAX_MARKS).is_some() {
                self.overrun.store(true, Relaxed);
                let kept: Vec<_> = marks.rev().take(ClipEvents::MAX_MARKS).collect();
                kept.into_iter().rev().for_each(|mark| send(ClipEventKind::Marked(mark as usize)));
            } else {
                marks.for_each(|mark| send(ClipEventKind::Marked(mark as usize)));
            }
        }
        let finished = step == timeline.end();
        if finished && !cursor.has(Cursor::FINISHED) {
            send(ClipEventKind::Finished);
        }
        *cursor = cursor.with(Cursor::FRESH, false).with(Cursor::FINISHED, finished);
    }
}
