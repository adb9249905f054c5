//! Advances the tweens that are playing, and keeps their events.
//!
//! In a game with fixed steps, game time passes for tweens only in those, so fixed systems see the same
//! at any frame rate. The engine interpolates positions and rotations. Other values are rewritten for
//! the frame with the same lag, and put back before the next frame's steps.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::HashMap;

use shipyard::{EntitiesView, EntityId, Unique, UniqueView, UniqueViewMut, World};

use super::change::{Change, PropertyKey, Scene, Target};
use super::seconds::past;
use super::timeline::{Message, Playback};
use super::{Tween, Tweened};
use crate::{Engine, Error, HookPoint, SpritesMut, Time};

/// A tween that was [played](Tweens::play).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TweenId(u64);

/// The tweens that are playing. A unique in the world, from [`Engine::add_tweens`].
///
/// They advance before the game's systems: in each fixed step if the game has any, and else in each
/// frame. Fixed systems see each event once, in the step in which it happens, and so do update systems.
#[derive(Default, Unique)]
pub struct Tweens {
    /// In the order of their ids.
    playing: Vec<Playing>,
    next_id: u64,
    /// The tween that each property belongs to.
    claims: HashMap<(Target, PropertyKey), TweenId>,
    /// Those of this frame. Systems see them from `first_event` on.
    events: Vec<Event>,
    first_event: usize,
    /// The update systems have had their turn to see the events.
    are_events_spent: bool,
    /// Values were rewritten for the last frame, and lag behind the latest fixed step.
    is_lagging: bool,
}

struct Playing {
    id: TweenId,
    tween: Tween,
    time: f64,
    has_started: bool,
    has_despawned: bool,
    is_over: bool,
}

struct Event {
    tween: TweenId,
    /// `None` for the tween's end.
    message: Option<Message>,
    /// How long before the end of its step it happened, in units so coarse (10 µs) that rounding does
    /// not part simultaneous events; and then its place in the list.
    order: (Reverse<u64>, usize),
}

impl Tweens {
    pub(crate) fn add_to(engine: &mut Engine) {
        if engine.world.borrow::<UniqueView<Self>>().is_err() {
            engine.world.add_unique(Self::default());
            engine
                .add_hook(|world, point| world.borrow::<UniqueViewMut<Self>>()?.run(world, point));
        }
    }

    /// Starts a tween. Its first values are written in the next step.
    ///
    /// It takes its properties away from any earlier tween. A tween goes on without the properties that
    /// it has lost, and those whose target is gone. Once it has none left it stops, with no more events.
    pub fn play(&mut self, tween: Tween) -> TweenId {
        let id = TweenId(self.next_id);
        self.next_id += 1;
        self.playing.push(Playing {
            id,
            tween,
            time: 0.0,
            has_started: false,
            has_despawned: false,
            is_over: false,
        });
        id
    }

    /// Stops a tween where it is, with no more events. It may have ended already.
    pub fn stop(&mut self, id: TweenId) {
        if let Some(index) = self.find(id) {
            self.playing[index].is_over = true;
        }
    }

    /// [Stops](Self::stop) each tween that changes an entity or is [tied to](Tween::tied_to) it. It
    /// looks at every tween.
    pub fn stop_all_of(&mut self, entity: EntityId) {
        for Playing { tween, is_over, .. } in &mut self.playing {
            *is_over |= tween.owners.contains(&entity)
                || tween.changes.iter().any(|change| change.target == Target::Entity(entity));
        }
    }

    /// [Stops](Self::stop) every tween.
    pub fn stop_all(&mut self) {
        self.playing.clear();
        self.claims.clear();
    }

    /// Whether a tween has neither ended nor stopped.
    pub fn is_playing(&self, id: TweenId) -> bool {
        self.find(id).is_some_and(|index| !self.playing[index].is_over)
    }

    /// How many tweens are playing.
    pub fn count(&self) -> usize {
        self.playing.iter().filter(|it| !it.is_over).count()
    }

    /// The tweens that reached their ends in this step, in that order.
    pub fn finished(&self) -> impl Iterator<Item = TweenId> {
        let ends = self.events[self.first_event..].iter().filter(|it| it.message.is_none());
        ends.map(|event| event.tween)
    }

    /// Whether a tween reached its end in this step.
    pub fn just_finished(&self, id: TweenId) -> bool {
        self.finished().any(|it| it == id)
    }

    /// The values of one type that tweens [sent](Tween::send) in this step, in that order.
    pub fn events<E: Any>(&self) -> impl Iterator<Item = &E> {
        self.events[self.first_event..].iter().filter_map(|it| it.message.as_ref()?.downcast_ref())
    }

    fn find(&self, id: TweenId) -> Option<usize> {
        self.playing.binary_search_by_key(&id, |it| it.id).ok()
    }

    fn run(&mut self, world: &World, point: HookPoint) -> Result<(), Error> {
        use HookPoint::{BeforeFixedStep, BeforeUpdate, FrameStart};
        if !matches!(point, FrameStart | BeforeFixedStep | BeforeUpdate { .. }) {
            return Ok(());
        }
        if std::mem::take(&mut self.are_events_spent) {
            self.events.clear();
        }
        self.are_events_spent = matches!(point, BeforeUpdate { .. });
        self.first_event = if self.are_events_spent { 0 } else { self.events.len() };
        Tweened::play_all(world, self)?;
        if self.playing.is_empty() {
            return Ok(());
        }
        let time = *world.borrow::<UniqueView<Time>>()?;
        let scene = &mut Scene { world, sprites: world.borrow::<SpritesMut>()?, is_jump: false };
        match point {
            // The spatial index takes a step's sizes before the step's tweens advance.
            FrameStart if self.is_lagging && time.delta > 0.0 => self.show(0.0, scene),
            BeforeFixedStep => self.advance(scene, Some(time.delta), None)?,
            BeforeUpdate { has_fixed_steps, .. } => {
                let game_seconds = (!has_fixed_steps).then_some(time.delta);
                self.advance(scene, game_seconds, Some(time.real_delta))?;
                if has_fixed_steps {
                    self.show(f64::from(1.0 - time.blend) * time.fixed_step, scene);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn show(&mut self, lag: f64, scene: &mut Scene) {
        self.is_lagging = lag > 0.0;
        for it in self.playing.iter_mut().filter(|it| !it.is_over && !it.tween.is_real_time) {
            it.tween.timeline.show(lag, &mut it.tween.changes, scene);
        }
    }

    /// Advances the tweens of each clock for which seconds are given.
    fn advance(
        &mut self,
        scene: &mut Scene,
        game_seconds: Option<f32>,
        real_seconds: Option<f32>,
    ) -> Result<(), Error> {
        let seconds_of = |it: &Playing| {
            if it.tween.is_real_time { real_seconds } else { game_seconds }.filter(|_| !it.is_over)
        };
        for index in 0..self.playing.len() {
            if !self.playing[index].has_started && seconds_of(&self.playing[index]).is_some() {
                self.start(index, scene);
            }
        }
        let (entities, first_new) = (scene.world.borrow::<EntitiesView>()?, self.events.len());
        let Self { playing, claims, events, .. } = self;
        playing.retain_mut(|it| {
            if let Some(seconds) = seconds_of(it) {
                it.is_over = it.is_orphaned(&entities) || it.advance(seconds, scene, events);
            }
            for change in if it.is_over { &it.tween.changes[..] } else { &[] } {
                let claim = change.key.map(|key| (change.target, key));
                if let Some(claim) = claim.filter(|claim| claims.get(claim) == Some(&it.id)) {
                    claims.remove(&claim);
                }
            }
            !it.is_over
        });
        events[first_new..].sort_unstable_by_key(|event| event.order);
        Ok(())
    }

    /// Gives a tween its properties, unless one that was played later has started first.
    fn start(&mut self, index: usize, scene: &mut Scene) {
        let id = self.playing[index].id;
        self.playing[index].has_started = true;
        for change in 0..self.playing[index].tween.changes.len() {
            let change = &mut self.playing[index].tween.changes[change];
            let Some(key) = change.find_key(scene) else { continue };
            let (target, holder) = (change.target, self.claims.entry((change.target, key)));
            let holder = holder.or_insert(id);
            let rival = std::mem::replace(holder, id.max(*holder));
            if let Some(loser) = self.find(rival.min(id)).filter(|_| rival != id) {
                for own in &mut self.playing[loser].tween.changes {
                    own.is_lost |= own.target == target && own.key == Some(key);
                }
            }
        }
    }
}

impl Playing {
    /// Whether an owner is gone, or all of its properties are. It outlives what it despawns itself.
    fn is_orphaned(&self, entities: &EntitiesView) -> bool {
        let Tween { owners, changes, .. } = &self.tween;
        let is_lost = |change: &Change| {
            change.is_lost || matches!(change.target, Target::Entity(id) if !entities.is_alive(id))
        };
        !owners.iter().all(|&owner| entities.is_alive(owner))
            || !self.has_despawned && !changes.is_empty() && changes.iter().all(is_lost)
    }

    /// Returns whether it is over.
    fn advance(&mut self, seconds: f32, scene: &mut Scene, events: &mut Vec<Event>) -> bool {
        self.time += f64::from(seconds);
        let mut latest = u64::MAX;
        let mut record = |message: Option<Message>, ago: f64| {
            // Whatever the rounding, a tween's own events keep their order.
            latest = latest.min((ago * 1e5).round() as u64);
            events.push(Event { tween: self.id, message, order: (Reverse(latest), events.len()) });
        };
        let Tween { timeline, changes, .. } = &mut self.tween;
        let over = past(self.time, timeline.length);
        let send = &mut |message: &Message, ago| record(Some(message.clone()), ago);
        let has_despawned = &mut self.has_despawned;
        let mut playback = Playback { scene, changes, send, is_stopped: false, has_despawned };
        let time = if over.is_some() { timeline.length } else { self.time };
        timeline.play_to(time, over.unwrap_or(0.0), &mut playback);
        let is_stopped = playback.is_stopped;
        if let Some(ago) = over.filter(|_| !is_stopped) {
            record(None, ago);
        }
        is_stopped || over.is_some()
    }
}

impl std::fmt::Debug for Tweens {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tweens").field("count", &self.count()).finish_non_exhaustive()
    }
}
