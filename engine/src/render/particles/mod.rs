//! The draws of particles. No particle is stored: a backend works each out from the records that
//! [`frame::particles`](crate::frame::particles) describes, and this folder keeps those up to date.
//!
//! An emitter has a *path*, and opens a *stream* for its rate and for each burst. Whatever would change
//! the particles that are alive (a jump, an edit, the emitter's end) closes the streams instead, and
//! opens others that go on counting where those stopped.

mod batches;
mod beats;
mod effects;
mod emitters;
mod history;
mod paths;
mod place;
mod playback;
mod streams;
mod table;

use shipyard::{AllStoragesView, Unique, UniqueView, UniqueViewMut, ViewMut};

use self::emitters::{Context, Emitters};
use self::place::Places;
use self::streams::Streams;
use crate::asset::{Assets, BlendState};
use crate::base::error::{Omissions, error};
use crate::frame::particles::{ParticleDraw, is_linked};
use crate::frame::{Break, BufferId, Draw, DrawList, Owner, Part, Shading, Shapes, Source};
use crate::particles::{Emitter, ParticleQueue, reload_count};
use crate::pipeline::anim::Clock;
use crate::pipeline::invalidation::Invalidation;
use crate::pipeline::transform::Transforms;
use crate::scene::Sprites;

/// Over a layer's sprites, and under its canvas.
const SOURCE: Source = Source(150);

#[derive(Unique)]
struct State {
    emitters: Emitters,
    streams: Streams,
    /// The clock and the count of reloads at the last frame.
    time: f64,
    reloads: u64,
}

/// The stage is [`run`]. Naming its parameters here would link their storages into every game.
pub(crate) fn draw_particles(storages: AllStoragesView) {
    if !is_linked() {
        return;
    }
    ParticleQueue::ensure(&storages);
    if storages.borrow::<UniqueView<State>>().is_err() {
        let (emitters, streams, reloads) = Default::default();
        let time = storages.run(|clock: UniqueView<Clock>| clock.0.seconds());
        storages.add_unique(State { emitters, streams, time, reloads });
    }
    storages.run(run);
}

fn run(
    (mut components, mut queue): (ViewMut<Emitter>, UniqueViewMut<ParticleQueue>),
    (sprites, transforms): (Sprites, UniqueView<Transforms>),
    (assets, clock, invalid): (UniqueView<Assets>, UniqueView<Clock>, UniqueView<Invalidation>),
    mut state: UniqueViewMut<State>,
    (mut list, mut omissions): (UniqueViewMut<DrawList>, UniqueViewMut<Omissions>),
) {
    let State { emitters, streams, time, reloads } = &mut *state;
    let (now, reloaded) = (clock.0.seconds(), reload_count());
    let context = Context {
        assets: &assets,
        before: std::mem::replace(time, now),
        now,
        atlases_changed: invalid.atlases,
        files_changed: std::mem::replace(reloads, reloaded) != reloaded,
        is_cleared: std::mem::take(&mut queue.clears),
    };
    if context.is_cleared {
        streams.clear();
    }
    if invalid.atlases {
        streams.effects.refresh(&assets, &mut streams.table);
        streams.tidy(true);
    }
    streams.expire(now);
    if now > context.before {
        streams.paths.history.advance(now);
    }
    let places = Places::new(&sprites, &transforms);
    emitters.follow(&mut components, places, (streams, context), &mut omissions.0);
    for mut emitter in queue.requests.drain(..) {
        let failure = emitters.emit(&mut emitter, streams, context).err();
        omissions.0.extend(failure.map(|error| error.within("an emitter that is played once")));
    }
    streams.expire(now);
    streams.renew(now - context.before, now);
    streams.tidy(false);
    queue.quads = streams.quads;

    if !streams.batches.is_empty() && !invalid.lacks_instancing {
        return push_draws(streams, now, &mut list);
    }
    // A backend takes the whole of a buffer that the last frame did not list.
    streams.forget_changes();
    if streams.quads > 0 {
        omissions.0.push(error!(Platform, "particles need OpenGL 3.3, OpenGL ES 3 or WebGL 2"));
    }
}

fn push_draws(streams: &mut Streams, now: f64, list: &mut DrawList) {
    let table = |part| ParticleDraw::table(Owner { source: SOURCE, index: 0 }, part);
    streams.table.share(table(ParticleDraw::RECORDS), list);
    streams.paths.history.texels.share(table(ParticleDraw::HISTORY), list);
    let clock = streams.paths.history.clock(now);
    for blend in [BlendState::Over, BlendState::Multiply, BlendState::Screen] {
        let batches = streams.batches.iter_mut().zip(0..);
        for (batch, index) in batches.filter(|(batch, _)| batch.key.1 == blend) {
            let owner = Owner { source: SOURCE, index };
            batch.blocks.share(BufferId { owner, part: Part::Records }, list);
            let draw = Draw {
                shading: Shading { blend, ..Shading::default() },
                pages: batch.pages,
                shapes: Shapes::Particles(ParticleDraw { owner, clock }),
                range: 0..batch.blocks.len() as u32,
                tiles: None,
                clip: None,
            };
            if !draw.range.is_empty() {
                list.push((batch.key.0, SOURCE), None, Break::Particles, draw);
            }
        }
    }
}
