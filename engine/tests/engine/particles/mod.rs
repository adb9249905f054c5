//! Emitters, held against the oracle's particles.

mod costs;
mod files;
mod mistakes;
mod motion;
mod pictures;

use std::ops::{Deref, DerefMut};

use bowsprite::prelude::*;
use bowsprite::{Emitter, Particles};
use bowsprite_oracle::{Emitted, Visit};

use crate::rig::{Rig, STEP};

const SIZE: (u32, u32) = (96, 80);

/// A rig that tells the oracle where each emitter is drawn in each frame.
struct Show<'a> {
    rig: &'a mut Rig,
    time: f64,
    emitters: Vec<(EntityId, Emitted)>,
}

impl<'a> Show<'a> {
    fn new(rig: &'a mut Rig) -> Self {
        Self { rig, time: 0.0, emitters: Vec::new() }
    }

    /// Puts an emitter of a frame on an empty sprite.
    fn add(&mut self, emitter: Emitter, frame: FrameId, at: Vec2) -> EntityId {
        let seed = self.emitters.len() as u32;
        let emitted = Emitted::new(&emitter, seed, vec![frame]);
        let entity = self.engine.world.add_entity((Sprite::empty().at(at), emitter.seed(seed)));
        self.emitters.push((entity, emitted));
        entity
    }

    /// What the oracle knows of the emitter that was added last.
    fn last(&mut self) -> &mut Emitted {
        &mut self.emitters.last_mut().unwrap().1
    }

    fn put(&mut self, entity: EntityId, position: Vec2, rotation: f32) {
        let mut sprites = self.engine.sprites();
        let mut sprite = sprites.get_mut(entity).unwrap();
        sprite.set_position(position);
        sprite.set_rotation(rotation);
    }

    #[track_caller]
    fn run(&mut self, seconds: f64) -> Stats {
        let stats = self.try_step(seconds).unwrap();
        self.time += seconds;
        let sprites = self.rig.engine.sprites();
        for (entity, emitted) in &mut self.emitters {
            if let (Ok(sprite), Ok(at)) = (sprites.get(*entity), sprites.drawn_position(*entity)) {
                let (position, rotation) = (at.as_dvec2(), sprite.rotation().into());
                emitted.visits.push(Visit { time: self.time, position, rotation });
            }
        }
        stats
    }

    /// Holds the last frame against the oracle. It must show something.
    #[track_caller]
    fn check(&mut self, case: impl std::fmt::Display) -> Image {
        let (picture, name) = (self.screenshot().unwrap(), format!("{}, {case}", self.name));
        self.oracle.canvas.clear();
        for (_, emitted) in &self.emitters {
            self.rig.oracle.add_particles(&self.rig.engine, emitted, self.time);
        }
        if let Err(report) = self.oracle.paint(&self.engine).check(&picture, &name) {
            panic!("{report}");
        }
        assert!(picture.pixels().iter().any(|it| *it != picture.pixels()[0]), "{name} is blank");
        picture
    }
}

impl Deref for Show<'_> {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        self.rig
    }
}

impl DerefMut for Show<'_> {
    fn deref_mut(&mut self) -> &mut Rig {
        self.rig
    }
}

/// Particles take one path whatever the settings, so this runs a test once on each backend.
fn on_both(name: &str, test: impl Fn(&mut Show)) {
    for target in [Some(Offscreen::software()), crate::rig::egl()].into_iter().flatten() {
        let name = format!("{name} on {}", target.renderer());
        let mut rig = Rig::on(target, SIZE);
        rig.name = name;
        test(&mut Show::new(&mut rig));
    }
}

/// A picture with no symmetry and no hard edge but its outline.
fn gradient(blue: u8) -> Image {
    Image::from_fn(8, 6, |x, y| Color::rgba(80 + 25 * x as u8, 255 - 30 * y as u8, blue, 220))
        .unwrap()
}

/// White pixels that stay where they are born.
fn dots(rate: f32, life: f32) -> Emitter {
    Emitter::new(FrameId::WHITE).rate(rate).life(life)
}

/// The middles of the white pixels in the world, from left to right.
fn white(rig: &mut Rig) -> Vec<Vec2> {
    let picture = rig.screenshot().unwrap();
    let (size, eye) = (picture.size(), rig.engine.unique::<Cameras>().main.position);
    let all = (0..size.x).flat_map(|x| (0..size.y).map(move |y| UVec2::new(x, y)));
    let all = all.filter(|at| picture.get(at.x, at.y) == Some(Color::WHITE));
    all.map(|at| at.as_vec2() + 0.5 - size.as_vec2() / 2.0 + eye).collect()
}

fn edit(engine: &Engine, entity: EntityId, change: impl FnOnce(&mut Emitter)) {
    change(&mut engine.world.borrow::<ViewMut<Emitter>>().unwrap()[entity]);
}

fn particles(engine: &Engine) -> Particles<'_> {
    engine.world.borrow::<Particles>().unwrap()
}

fn run_frames(rig: &mut Rig, frames: usize) {
    (0..frames).for_each(|_| _ = rig.try_step(STEP).unwrap());
}
