//! A galaxy of moving emitters, with comets, fountains and fireworks: all in one draw.

use std::f32::consts::TAU;

use bowsprite::prelude::*;
use bowsprite::{Area, Emitter, Form, Particles};
use fastrand::Rng;

use crate::pointer;
use crate::view::{self, Steering};

pub const CONTROLS: &str = "\
Particles: A click or a tap sets off a firework. Space pauses, and holding T slows time.
           Arrows, WASD or a drag pan. Q and E, the wheel or a pinch zoom. Escape leaves.";

const DEFAULT_PARTICLES: u32 = 200_000;
/// The engine keeps room for 16,777,216.
const MAX_PARTICLES: u32 = 16_000_000;
const STARS: u32 = 1000;
const DUST_LIFE: f32 = 2.5;
const GALAXY: Vec2 = vec2(0.0, -40.0);
const HUES: [Color; 5] = [
    Color::hex(0xff5078),
    Color::hex(0xffc850),
    Color::hex(0x60f0a0),
    Color::hex(0x50b4ff),
    Color::hex(0xc080ff),
];

/// An ellipse about the galaxy's middle.
#[derive(Component)]
struct Orbit {
    radii: Vec2,
    tilt: Vec2,
    /// Radians at time 0, and radians a second.
    phase: f32,
    pace: f32,
}

#[derive(Unique)]
struct Fireworks {
    rng: Rng,
    shell: Emitter,
    flash: Emitter,
    /// The game time of the next one that goes off by itself.
    due: f64,
}

pub fn build(engine: &mut Engine, particles: Option<u32>, seed: u64) -> Result<(), Error> {
    engine.unique::<Screen>().background = Color::hex(0x060814);
    let glow = |x: u32, y: u32| {
        let from_middle = (UVec2::new(x, y).as_vec2() - 15.5).length() / 16.0;
        Color::WHITE.with_alpha((1.0 - from_middle).max(0.0).powf(1.5))
    };
    let glow =
        engine.add_atlas(Atlas::image(Image::from_fn(32, 32, glow)?).filter(Filter::Mipmapped))?;
    let glow = engine.unique::<Assets>().frame_at(glow, 0)?;
    let (light, mut rng) = (Emitter::new(glow).blend(Blend::Additive), Rng::with_seed(seed));

    add_galaxy(engine, &light, particles.unwrap_or(DEFAULT_PARTICLES).min(MAX_PARTICLES), &mut rng);
    let tail = Emitter::ribbon(glow, 1.4).blend(Blend::Additive).size_over_life([0.9, 0.1]);
    for (tint, i) in HUES.into_iter().zip(0u8..) {
        let (radii, tilt) = (vec2(470.0, 150.0), Vec2::from_angle(f32::from(i) * 0.2 - 0.6));
        let orbit = Orbit { radii, tilt, phase: f32::from(i) * 2.4, pace: 0.9 };
        let head = Sprite::new(glow).scale(Vec2::splat(0.6)).blend(Blend::Additive);
        let comet = engine.world.add_entity((head, orbit, tail.clone().tint(tint)));
        let dust = light.clone().rate(120.0).speed(4.0..30.0).size(0.1..0.25).tint(tint);
        let dust = dust.color_over_life([Color::WHITE, Color::CLEAR]);
        engine.world.add_entity((dust, Parent::new(comet)));
    }
    let fountain = Emitter::decode(include_bytes!("../../assets/particles/fountain.json"))?;
    engine.spawn_all([-520.0, 520.0].map(|x| fountain.clone().frame(glow).at(vec2(x, 340.0))));

    let fading = [Color::WHITE, Color::WHITE, Color::CLEAR];
    let shell =
        light.clone().burst(260).life(1.0..1.7).speed(60.0..260.0).drag(2.0).size(0.12..0.2);
    let shell = shell.gravity(vec2(0.0, 70.0)).form(Form::Trail(0.25)).color_over_life(fading);
    let flash = light.burst(1).life(0.3).size(9.0).color_over_life([Color::WHITE, Color::CLEAR]);
    engine.world.add_unique(Fireworks { rng, shell, flash, due: 0.0 });
    engine.world.add_unique(Steering::up_to(20_000.0));
    engine.on_update(view::pan_and_zoom)?.on_update(control_time)?;
    engine.on_update(revolve)?.on_update(set_off_fireworks)?;
    Ok(())
}

/// Stars on two spiral arms, each of which sheds dust.
fn add_galaxy(engine: &mut Engine, light: &Emitter, particles: u32, rng: &mut Rng) {
    // More particles are each fainter, so that the picture stays as bright.
    let alpha = (60_000.0 / particles as f32).clamp(0.04, 0.8);
    let dust = (light.clone().rate(particles as f32 / (STARS as f32 * DUST_LIFE)))
        .life(DUST_LIFE)
        .prewarm(DUST_LIFE)
        .area(Area::Circle(20.0))
        .speed(0.0..12.0)
        .size(0.06..0.16)
        .color_over_life([Color::CLEAR, Color::WHITE.with_alpha(alpha), Color::CLEAR]);
    engine.spawn_all((0..STARS).map(|i| {
        let out = rng.f32().powf(0.85);
        let phase = (i % 2) as f32 * TAU / 2.0 - out * 6.0 + (rng.f32() - 0.5).powi(3) * 11.0;
        let (radii, tilt) = (vec2(440.0, 230.0) * out, Vec2::from_angle(-0.25));
        let rim = HUES[3].lerp(HUES[4], rng.f32());
        let tint = Color::hex(0xffb070).lerp(rim, (out * 1.8).min(1.0));
        (Sprite::empty(), Orbit { radii, tilt, phase, pace: 0.12 }, dust.clone().tint(tint))
    }));
}

fn control_time(input: UniqueView<Input>, mut time: UniqueViewMut<Time>) {
    time.paused ^= input.pressed(Key::Space);
    time.scale = if input.held(Key::T) { 0.15 } else { 1.0 };
}

fn revolve(time: UniqueView<Time>, orbits: View<Orbit>, mut sprites: SpritesMut) {
    for (orbit, position) in (&orbits, sprites.positions_mut()).iter() {
        let turned = (f64::from(orbit.pace) * time.elapsed % std::f64::consts::TAU) as f32;
        *position =
            GALAXY + orbit.tilt.rotate(Vec2::from_angle(orbit.phase + turned) * orbit.radii);
    }
}

fn set_off_fireworks(
    (time, input): (UniqueView<Time>, UniqueView<Input>),
    (screen, cameras): (UniqueView<Screen>, UniqueView<Cameras>),
    mut fireworks: UniqueViewMut<Fireworks>,
    mut particles: Particles,
) {
    let Fireworks { rng, shell, flash, due } = &mut *fireworks;
    let own = (time.elapsed >= *due).then(|| {
        *due = time.elapsed + 0.3 + rng.f64() * 0.6;
        vec2(rng.f32() - 0.5, rng.f32() - 0.7) * vec2(1100.0, 400.0)
    });
    for at in pointer::taps(&input).map(|at| cameras.main.screen_to_world(&screen, at)).chain(own) {
        let tint = HUES[rng.u32(..HUES.len() as u32) as usize];
        particles.emit(&flash.clone().tint(tint), at);
        particles.emit(&shell.clone().tint(tint).scale(0.7 + rng.f32() * 0.6), at);
    }
}
