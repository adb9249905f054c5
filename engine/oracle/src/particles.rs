//! Particles the slow way: each is listed by its number, born where a list of the emitter's places
//! says, and flown by numerical integration. Only the rule for its random numbers is the engine's.

use std::f64::consts::TAU;

use bowsprite::glam::{DMat2, DVec2, DVec4};
use bowsprite::prelude::*;
use bowsprite::{Area, Between, Emission, Emitter, Form, Mesh, Vertex};

use crate::compare::premultiplied;
use crate::{Oracle, Stamp};

/// In seconds. A birth or a death that is this near after a frame shows in it.
const EARLY: f64 = 1.0 / 8192.0;

/// All that an emitter has done.
#[derive(Clone)]
pub struct Emitted {
    pub emission: Emission,
    pub seed: u32,
    pub layer: Layer,
    /// A clip that loops, or one frame.
    pub frames: Vec<FrameId>,
    pub fps: f64,
    pub tint: Color,
    pub scale: f64,
    pub is_mirrored: bool,
    /// Where it was in each frame, from its first to its last.
    pub visits: Vec<Visit>,
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub time: f64,
    pub position: DVec2,
    pub rotation: f64,
}

impl Oracle {
    /// Lists an emitter's particles at a time as the next calls on [`Self::canvas`].
    pub fn add_particles(&mut self, engine: &Engine, emitted: &Emitted, now: f64) {
        let particles = emitted.particles(now);
        let mut add_strip = |frame: FrameId, edges: &[Edge]| {
            let height = self.art.get(&frame).map_or(1, |art| art.image.size().y);
            let triangles = strip(edges, height.into());
            let any = Mesh::fan(&[Edge::default().corner(0.0, 0.0); 3]).expect("it is a triangle");
            let mesh = engine.unique::<Assets>().add_mesh(any);
            self.meshes.insert(mesh, triangles);
            let (scale, shape) = (DVec2::ONE, Shape::Mesh(mesh));
            Stamp { scale, shape, ..emitted.stamp(frame, Color::WHITE) }
        };
        let stamps = particles.iter().filter_map(|particle| {
            let frame = particle.frame();
            match emitted.emission.form {
                Form::Ribbon => Some(add_strip(frame, &particle.ribbon(now)?)),
                _ if particle.age + EARLY >= particle.life() => None,
                Form::Trail(seconds) => Some(add_strip(frame, &particle.trail(seconds.into()))),
                _ => Some(particle.sprite(frame)),
            }
        });
        let stamps: Vec<_> = stamps.map(|stamp| (emitted.layer, stamp)).collect();
        self.canvas.extend(stamps);
    }
}

fn hash(mut bits: u32) -> u32 {
    for (shift, factor) in [(16, 0x7feb_352d), (15, 0x846c_a68b), (16, 1)] {
        bits = (bits ^ bits >> shift).wrapping_mul(factor);
    }
    bits
}

fn over_life(keys: impl Iterator<Item = DVec4> + Clone, part: f64) -> DVec4 {
    let at = part.clamp(0.0, 1.0) * (keys.clone().count() - 1) as f64;
    keys.zip(0..).map(|(key, place)| key * (1.0 - (at - f64::from(place)).abs()).max(0.0)).sum()
}

impl Emitted {
    pub fn new(emitter: &Emitter, seed: u32, frames: Vec<FrameId>) -> Self {
        let (emission, layer, tint) = (emitter.emission().clone(), Layer::default(), Color::WHITE);
        let (fps, scale, is_mirrored, visits) = (0.0, 1.0, false, Vec::new());
        Self { emission, seed, layer, frames, fps, tint, scale, is_mirrored, visits }
    }

    /// When it began to emit, when its duration ends, and its last frame.
    fn span(&self) -> (f64, f64, f64) {
        let start = self.visits[0].time - f64::from(self.emission.prewarm);
        let duration = self.emission.duration.map_or(f64::INFINITY, f64::from);
        (start, start + duration, self.visits[self.visits.len() - 1].time)
    }

    /// In painting order, with some that are dead.
    fn particles(&self, now: f64) -> Vec<Particle<'_>> {
        let ((start, stop, last_seen), emission) = (self.span(), &self.emission);
        let life = f64::from(emission.life.0.max(emission.life.1));
        let steady = (0.0, Some(f64::from(emission.rate).recip()), u32::from(emission.rate > 0.0));
        let bursts = emission.bursts.iter();
        let bursts = bursts.map(|it| (it.time.into(), it.every.map(f64::from), it.count));
        let mut all = Vec::new();
        for ((delay, period, count), lane) in [steady].into_iter().chain(bursts).zip(0..) {
            let first = period.map_or(0, |period| ((now - life - start - delay) / period) as u64);
            for beat in (first..).take(if period.is_some() && count > 0 { usize::MAX } else { 1 }) {
                let birth = start + delay + period.map_or(0.0, |period| beat as f64 * period);
                if birth > last_seen + EARLY || period.is_some() && birth >= stop - EARLY {
                    break;
                }
                all.extend((0..count).map(|member| {
                    let number = (beat * u64::from(count) + u64::from(member)) as u32;
                    let seed = hash(hash(hash(self.seed).wrapping_add(lane)) ^ hash(number));
                    Particle { of: self, seed, birth, age: (now - birth).max(0.0) }
                }));
            }
        }
        all
    }

    /// Where a particle of a birth is measured from, and the turn and mirror there.
    fn place(&self, birth: f64) -> (DVec2, f64, DMat2) {
        let time = if self.emission.local { f64::INFINITY } else { birth };
        let after = self.visits.iter().position(|visit| visit.time > time);
        let last = self.visits.len() - 1;
        let [a, b] =
            after.map_or([last; 2], |it| [it.saturating_sub(1), it]).map(|i| self.visits[i]);
        let part = if b.time > a.time { (time - a.time) / (b.time - a.time) } else { 0.0 };
        let rotation = a.rotation + (b.rotation - a.rotation) * part;
        let mirror = DVec2::new(if self.is_mirrored { -1.0 } else { 1.0 }, 1.0);
        (a.position.lerp(b.position, part), rotation, DMat2::from_scale_angle(mirror, rotation))
    }

    fn stamp(&self, frame: FrameId, tint: Color) -> Stamp {
        let stamp = Stamp::over(frame, Rect::default(), tint);
        Stamp { sized: false, pivot: None, blend: self.emission.blend, ..stamp }
    }
}

#[derive(Clone, Copy)]
struct Particle<'a> {
    of: &'a Emitted,
    seed: u32,
    birth: f64,
    age: f64,
}

/// A line across a strip.
#[derive(Default)]
struct Edge {
    middle: DVec2,
    heading: DVec2,
    scale: f64,
    along: f64,
    /// Premultiplied.
    color: DVec4,
}

fn straight(color: DVec4) -> Color {
    let color = (color / color.w.max(1e-9)).with_w(color.w) * 255.0;
    let [r, g, b, a] = color.to_array().map(|channel| channel.round() as u8);
    Color::rgba(r, g, b, a)
}

impl Edge {
    fn corner(&self, across: f64, height: f64) -> Vertex {
        let side = self.heading.normalize_or_zero().perp() * (across - 0.5) * height * self.scale;
        let uv = DVec2::new(self.along, across).as_vec2();
        Vertex { position: (self.middle + side).as_vec2(), uv, color: straight(self.color) }
    }
}

/// The edges go from the tail to the head.
fn strip(edges: &[Edge], height: f64) -> Vec<[Vertex; 3]> {
    let halves = |pair: &[Edge]| {
        let [a, b, c, d] = [(0, 0.0), (1, 0.0), (1, 1.0), (0, 1.0)]
            .map(|(end, across)| pair[end].corner(across, height));
        [[a, b, c], [a, c, d]]
    };
    edges.windows(2).flat_map(halves).collect()
}

impl Particle<'_> {
    /// Its eight random numbers, each between 0 and 1.
    fn chance(&self, index: u32) -> f64 {
        let bits = hash(self.seed.wrapping_add(index / 2)) >> (index % 2 * 16) & 0xffff;
        if self.of.emission.form == Form::Ribbon { 0.5 } else { (f64::from(bits) + 0.5) / 65536.0 }
    }

    fn draw(&self, index: u32, Between(from, to): Between) -> f64 {
        f64::from(from) + f64::from(to - from) * self.chance(index)
    }

    fn life(&self) -> f64 {
        self.draw(0, self.of.emission.life)
    }

    fn frame(&self) -> FrameId {
        let (count, age) = (self.of.frames.len(), self.age + EARLY);
        let fitted = self.of.emission.clip_over_life.then(|| count as f64 / self.life());
        self.of.frames[(age * fitted.unwrap_or(self.of.fps)) as usize % count]
    }

    fn size(&self) -> f64 {
        let keys = self.of.emission.size_over_life.iter().map(|&key| DVec4::splat(key.into()));
        let factor = over_life(keys, self.age / self.life()).x;
        factor * self.draw(2, self.of.emission.size) * self.of.scale
    }

    fn color(&self) -> DVec4 {
        let keys = self.of.emission.color_over_life.iter().copied().map(premultiplied);
        over_life(keys, self.age / self.life()) * premultiplied(self.of.tint)
    }

    fn start(&self) -> DVec2 {
        let (u, v) = (self.chance(6), self.chance(7));
        let ring = |inner: f32, outer: f32| {
            let [inner, outer] = [inner, outer].map(|radius| f64::from(radius).powi(2));
            DVec2::from_angle(u * TAU) * (inner + (outer - inner) * v).sqrt()
        };
        match self.of.emission.area {
            _ if self.of.emission.form == Form::Ribbon => DVec2::ZERO,
            Area::Line(length) => DVec2::X * (u - 0.5) * f64::from(length),
            Area::Box(size) => (DVec2::new(u, v) - 0.5) * size.as_dvec2(),
            Area::Circle(radius) => ring(0.0, radius),
            Area::Ring(inner, outer) => ring(inner, outer),
            _ => DVec2::ZERO,
        }
    }

    /// Its position and velocity at an age, by Runge and Kutta's method.
    fn flown(&self, age: f64) -> (DVec2, DVec2) {
        let (emission, (origin, _, turn)) = (&self.of.emission, self.of.place(self.birth));
        let zero = if emission.outward { self.start().to_angle() } else { 0.0 };
        let off = (self.chance(3) - 0.5) * f64::from(emission.spread);
        let heading = DVec2::from_angle(zero + f64::from(emission.direction) + off);
        let (mut at, mut velocity) =
            (turn * self.start(), turn * heading * self.draw(1, emission.speed));
        let (gravity, drag) = (emission.gravity.as_dvec2(), f64::from(emission.drag));
        let steps = 1 + (8.0 * drag * age) as u32;
        let (step, pull) = (age / f64::from(steps), |velocity: DVec2| gravity - velocity * drag);
        for _ in 0..steps {
            let second = velocity + pull(velocity) * step / 2.0;
            let third = velocity + pull(second) * step / 2.0;
            let mean = (velocity + 2.0 * (second + third) + velocity + pull(third) * step) / 6.0;
            (at, velocity) = (at + mean * step, velocity + pull(mean) * step);
        }
        (origin + at * self.of.scale, velocity)
    }

    fn sprite(&self, frame: FrameId) -> Stamp {
        let (emission, position) = (&self.of.emission, self.flown(self.age).0);
        let own = self.draw(4, emission.angle) + self.draw(5, emission.spin) * self.age;
        let (rotation, mirror) = match (emission.form, emission.local, self.of.is_mirrored) {
            (Form::Aligned, ..) => (self.flown(self.age + EARLY).1.to_angle() + own, 1.0),
            (_, false, _) => (own, 1.0),
            (_, true, false) => (self.of.place(self.birth).1 + own, 1.0),
            (_, true, true) => (self.of.place(self.birth).1 - own, -1.0),
        };
        let scale = DVec2::new(mirror, 1.0) * self.size();
        Stamp { position, rotation, scale, ..self.of.stamp(frame, straight(self.color())) }
    }

    fn trail(&self, seconds: f64) -> Vec<Edge> {
        let pieces = if self.of.emission.gravity == Vec2::ZERO { 1 } else { 8 };
        let edge = |along: f64| {
            let age = self.age - seconds.min(self.age) * (1.0 - along);
            let (middle, heading) = (self.flown(age).0, self.flown(age + EARLY).1);
            Edge { middle, heading, scale: self.size(), along, color: self.color() * along }
        };
        (0..=pieces).map(|piece| edge(f64::from(piece) / f64::from(pieces))).collect()
    }

    /// The piece of a ribbon from this joint to the next.
    fn ribbon(&self, now: f64) -> Option<[Edge; 2]> {
        let ((start, stop, last_seen), life) = (self.of.span(), self.life());
        let (first, last) = (start.max(now - life), stop.min(last_seen));
        let gap = f64::from(self.of.emission.rate).recip();
        let joint = |birth: f64| {
            let birth = birth.clamp(first, last);
            Self { birth, age: now - birth, ..*self }
        };
        let at = |birth: f64| joint(birth).flown(joint(birth).age).0;
        let edge = |joint: Self| Edge {
            middle: at(joint.birth),
            heading: at(joint.birth + gap) - at(joint.birth - gap),
            scale: joint.size(),
            along: 1.0 - joint.age / life,
            color: joint.color(),
        };
        (first < last).then(|| [self.birth, self.birth + gap].map(joint).map(edge))
    }
}
