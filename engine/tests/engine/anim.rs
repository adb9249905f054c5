//! Clips: which frame shows when, and what they report.

use std::time::Duration;

use bowsprite::ClipEventKind::{Finished, Marked};
use bowsprite::prelude::*;
use bowsprite::{ClipEventKind, ErrorKind};

use crate::rig::flat;

struct Player {
    engine: Engine,
    frames: Vec<FrameId>,
    id: EntityId,
    clip: ClipId,
}

impl Player {
    /// The frames are a grid of 4 by 2.
    fn new(clip: impl FnOnce(&[FrameId]) -> Clip) -> Self {
        let mut engine = Engine::new();
        let atlas = engine.add_atlas(Atlas::grid(flat(8, 4, Color::RED), Grid::new(4, 2)).unwrap());
        let frames: Vec<_> = engine.unique::<Assets>().frames(atlas.unwrap()).unwrap().collect();
        let clip = engine.add_clip(clip(&frames)).unwrap();
        let id = engine.world.add_entity(Sprite::animated(clip));
        Self { engine, frames, id, clip }
    }

    fn step(&mut self, seconds: f64) -> (usize, Vec<ClipEventKind>) {
        self.engine.step(seconds).unwrap();
        let frame = self.engine.sprites().get(self.id).unwrap().frame();
        let events = self.engine.unique::<ClipEvents>();
        assert!(events.iter().all(|event| event.entity == self.id && event.clip == self.clip));
        let shown = self.frames.iter().position(|own| Some(*own) == frame).unwrap();
        (shown, events.iter().map(|event| event.kind).collect())
    }

    fn frames(&mut self, steps: usize, seconds: f64) -> Vec<usize> {
        (0..steps).map(|_| self.step(seconds).0).collect()
    }

    fn edit(&mut self, edit: impl FnOnce(&mut bowsprite::SpriteMut)) {
        edit(&mut self.engine.sprites().get_mut(self.id).unwrap());
    }
}

fn timed(frames: &[FrameId], milliseconds: &[u64]) -> Clip {
    Clip::timed(
        frames.iter().zip(milliseconds).map(|(&frame, &ms)| (frame, Duration::from_millis(ms))),
    )
}

#[test]
fn a_uniform_clip_follows_the_formula() {
    for (count, clamped) in [(5, 5), (100, 8), (0, 1)] {
        let mut player = Player::new(|frames| Clip::run(frames[0], count, 12.0));
        for step in 1..200 {
            assert_eq!(player.step(1.0 / 60.0).0, step * 12 / 60 % clamped, "{step}");
        }
    }
}

#[test]
fn a_clip_that_cannot_move_is_still_drawn() {
    for (count, fps, seconds) in
        [(4, 0.0, 0.3), (4, f32::NAN, 0.3), (1, 10.0, 0.3), (4, 10.0, 0.0), (4, 10.0, -1.0)]
    {
        let mut player = Player::new(|frames| Clip::run(frames[2], count, fps));
        player.edit(|sprite| sprite.set_clip_time(-5.0));
        assert_eq!(player.frames(3, seconds), [2, 2, 2]);
        assert_eq!(player.engine.stats().visible, 1);
    }
}

#[test]
fn the_last_frame_has_its_full_time() {
    let mut player = Player::new(|frames| timed(frames, &[100; 3]).once());
    assert_eq!(player.step(0.199), (1, vec![]));
    assert_eq!(player.step(0.001), (2, vec![]));
    assert_eq!(player.step(0.099), (2, vec![]));
    assert_eq!(player.step(0.001), (2, vec![Finished]));
    assert_eq!(player.step(9.0), (2, vec![]));
    assert!(player.engine.sprites().get(player.id).unwrap().is_finished());

    let mut player = Player::new(|frames| timed(frames, &[100]).once());
    assert_eq!([player.step(0.099), player.step(0.001)], [(0, vec![]), (0, vec![Finished])]);
}

#[test]
fn a_hitch_skips_no_event() {
    let mut player = Player::new(|frames| timed(frames, &[20; 5]).mark(3).once());
    assert_eq!(player.step(0.25), (4, vec![Marked(3), Finished]));
    assert_eq!(player.step(0.25), (4, vec![]));
}

#[test]
fn ping_pong_shows_each_end_once() {
    let shown = |milliseconds: &'static [u64]| {
        Player::new(|frames| timed(frames, milliseconds).ping_pong()).frames(10, 0.01)
    };
    assert_eq!(shown(&[30]), [0; 10]);
    assert_eq!(shown(&[10, 20]), [1, 1, 0, 1, 1, 0, 1, 1, 0, 1]);
    assert_eq!(shown(&[20, 10, 30]), [0, 1, 2, 2, 2, 1, 0, 0, 1, 2]);
}

#[test]
fn reverse_speed_and_pause() {
    let mut player = Player::new(|frames| Clip::run(frames[0], 4, 10.0).reversed());
    assert_eq!(player.frames(4, 0.1), [2, 1, 0, 3]);
    player.edit(|sprite| sprite.set_speed(2.0));
    assert_eq!(player.frames(2, 0.1), [1, 3]);
    player.edit(|sprite| sprite.set_paused(true));
    assert_eq!(player.frames(2, 7.0), [3, 3]);
    player.edit(|sprite| sprite.set_paused(false));
    let clip = player.clip;
    assert_eq!(player.frames(1, 0.05), [2]);
    player.edit(|sprite| sprite.play(clip));
    assert_eq!(player.frames(1, 0.05), [1], "playing the same clip does not restart it");
    player.edit(|sprite| sprite.stop());
    assert_eq!(player.frames(2, 0.05), [1, 1]);
}

#[test]
fn one_long_step_equals_many_short_ones() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let milliseconds: Vec<_> = (0..rng.usize(1..6)).map(|_| rng.u64(0..50)).collect();
        let (kind, mark, speed) =
            (rng.u8(..), rng.usize(..milliseconds.len()), [1.0, 0.5, 3.0][rng.usize(..3)]);
        let make = |frames: &[FrameId]| {
            let uniform = Clip::run(frames[0], milliseconds.len(), 24.0);
            let clip = if kind & 1 == 0 { timed(frames, &milliseconds) } else { uniform };
            let clip = if kind & 2 == 0 { clip.ping_pong() } else { clip };
            let clip = if kind & 4 == 0 { clip.reversed() } else { clip };
            if kind & 8 == 0 { clip.times(3) } else { clip }.mark(0).mark(mark)
        };
        let [mut long, mut short] = [(); 2].map(|()| Player::new(make));
        [&mut long, &mut short]
            .into_iter()
            .for_each(|player| player.edit(|sprite| sprite.set_speed(speed)));
        let steps: Vec<_> = (0..40).map(|_| rng.u32(0..30)).collect();
        let (frames, events): (Vec<_>, Vec<_>) =
            steps.iter().map(|&ms| short.step(f64::from(ms) / 1e3)).unzip();
        let whole = long.step(f64::from(steps.iter().sum::<u32>()) / 1e3);
        assert_eq!(whole, (frames[39], events.concat()), "{milliseconds:?} {kind} {speed}");
    }
}

#[test]
fn days_of_play_do_not_drift() {
    let mut player = Player::new(|frames| Clip::run(frames[0], 7, 30.0));
    let mut sixtieths = 0;
    for _ in 0..30 {
        player.step(86_400.0);
        sixtieths += 86_400 * 60;
        for _ in 0..50 {
            sixtieths += 1;
            assert_eq!(player.step(1.0 / 60.0).0, sixtieths / 2 % 7);
        }
    }
}

#[test]
fn too_many_marks_in_a_step_are_an_error() {
    let mut player = Player::new(|frames| Clip::run(frames[0], 2, 1000.0).mark(1));
    assert_eq!(player.engine.step(1e9).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(player.engine.unique::<ClipEvents>().iter().len(), ClipEvents::MAX_MARKS);
    assert_eq!(player.step(0.002).1, [Marked(1)]);
}

#[test]
fn a_despawned_sprite_reports_nothing() {
    let mut player = Player::new(|frames| Clip::run(frames[0], 2, 10.0).mark(1));
    let doomed = player.engine.spawn_all([Sprite::animated(player.clip), Sprite::empty()])[0];
    player.engine.spawn_all([Sprite::empty(); 8]);
    player.step(0.01);
    player.engine.world.delete_entity(doomed);
    assert_eq!(player.step(0.1), (1, vec![Marked(1)]));
}

#[test]
fn a_clip_that_ends_can_be_made_to_loop() {
    let mut engine = Engine::new();
    let once = Clip::new([FrameId::WHITE], 10.0).once();
    let clips = [once.clone(), once.looping()].map(|clip| engine.add_clip(clip).unwrap());
    let ids = engine.spawn_all(clips.map(Sprite::animated));
    engine.step(5.0).unwrap();
    assert!(
        ids.iter().map(|&id| engine.sprites().get(id).unwrap().is_finished()).eq([true, false])
    );
}
