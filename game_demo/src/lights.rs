//! Coloured lights that circle over a crowd, among stone globes that cast their shadows.

use std::f32::consts::TAU;

use bowsprite::prelude::*;
use bowsprite::{Bloom, Occluder};

use crate::pointer::Pointer;
use crate::view::{self, Steering};

pub const CONTROLS: &str = "\
Lights: + doubles the lights and - halves them. 1 changes the shadows, 2 the relief and 3 the bloom. The mouse
       carries a torch. Arrows, WASD or a drag pan. Q and E, the wheel or a pinch zoom. Escape leaves.";

const DEFAULT_LIGHTS: u32 = 500;
const WALKERS: u32 = 2500;
/// The globes stand in rings, this far apart. The lights and the crowd go round in the lanes between.
const RINGS: u32 = 7;
const LANE: f32 = 96.0;
const GLOBE_RADIUS: f32 = 14.0;

const FLOOR: Layer = Layer::new(0);
const CROWD: Layer = Layer::y_sorted(1);
const AIR: Layer = Layer::new(2);

/// Around the middle of the court.
#[derive(Component)]
struct Orbit {
    radius: f32,
    angle: f32,
    /// In radians a second, clockwise.
    speed: f32,
}

#[derive(Unique)]
struct Court {
    halo: FrameId,
    torch: EntityId,
    wanted: u32,
    /// As [`Light::shadows`].
    shadows: Option<f32>,
    has_relief: bool,
}

macro_rules! asset {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../../assets/", $name)).as_slice())
    };
}

pub fn build(engine: &mut Engine, lights: Option<u32>) -> Result<(), Error> {
    let halo = Atlas::decode(&[asset!("game/glow.png")])?.filter(Filter::Linear);
    let halo = engine.add_atlas(halo)?;
    let halo = engine.unique::<Assets>().frame_at(halo, 0)?;
    engine.unique::<Assets>().set_default_filter(Filter::Nearest);
    lay_stones(engine)?;
    gather_crowd(engine)?;

    let torch = Light::point(330.0).color(Color::hex(0xffd8a0)).intensity(1.2);
    let torch = engine.world.add_entity((bulb(halo, torch.color, 26.0), torch));
    let wanted = lights.unwrap_or(DEFAULT_LIGHTS);
    let court = Court { halo, torch, wanted, shadows: Some(2.5), has_relief: true };
    engine.world.add_unique(court);
    engine.world.add_unique(Steering::up_to(4000.0));

    let mut cameras = engine.unique::<Cameras>();
    cameras.main.set_ambient(Color::hex(0x101228));
    (cameras.main.zoom, cameras.main.bloom) = (2.0, Some(bloom()));
    drop(cameras);

    engine.on_update(view::pan_and_zoom)?;
    engine.on_update(choose)?;
    engine.on_update(stock)?;
    engine.on_update(adjust_lights)?;
    engine.on_update(circle)?;
    engine.on_update(carry_torch)?;
    Ok(())
}

fn bloom() -> Bloom {
    Bloom::new().threshold(0.75).strength(0.9)
}

/// What shows where a light is.
fn bulb(halo: FrameId, color: Color, width: f32) -> Sprite {
    let sprite = Sprite::new(halo).size(Vec2::splat(width)).tint(color.lerp(Color::WHITE, 0.6));
    sprite.blend(Blend::Additive).layer(AIR)
}

fn lay_stones(engine: &mut Engine) -> Result<(), Error> {
    let stone =
        |(_, image), (_, normals)| engine.unique::<Assets>().add_image_with_normals(image, normals);
    let cobbles = stone(asset!("lights/cobbles.png"), asset!("lights/cobbles_n.png"))?;
    let globe = stone(asset!("lights/globe.png"), asset!("lights/globe_n.png"))?;

    let floor = Sprite::new(cobbles).size(Vec2::splat(2800.0)).layer(FLOOR);
    engine.world.add_entity(floor.shape(Shape::Tiled { scale: Vec2::ONE, offset: Vec2::ZERO }));
    for ring in 0..RINGS {
        let (count, radius) = (7 * (ring + 1), (ring as f32 + 0.75) * LANE);
        for i in 0..count {
            let place = Vec2::from_angle(TAU * (i as f32 + 0.25) / count as f32) * radius;
            let sprite = Sprite::new(globe).at(place.round()).depth(GLOBE_RADIUS).layer(CROWD);
            engine.world.add_entity((sprite, Occluder::circle(Vec2::ZERO, GLOBE_RADIUS)));
        }
    }
    Ok(())
}

fn gather_crowd(engine: &mut Engine) -> Result<(), Error> {
    let files =
        [asset!("game/undead.json"), asset!("game/undead.png"), asset!("game/undead_n.png")];
    let mut assets = engine.unique::<Assets>();
    let sheet = assets.add_sheet(&files)?;
    let walk = assets.add_clip(Clip::numbered(sheet, "skeleton", 7.0))?;
    drop(assets);
    for number in 0..WALKERS {
        let orbit = Orbit::nth(number, 14.0);
        engine
            .world
            .add_entity((Sprite::animated(walk).clip_time(orbit.angle.into()).layer(CROWD), orbit));
    }
    Ok(())
}

impl Orbit {
    /// The R2 sequence spreads any number of them evenly. Each lane turns as one, against the next.
    fn nth(number: u32, speed: f32) -> Self {
        let [out, round] = [0.754_877_666_247, 0.569_840_290_998]
            .map(|step| (f64::from(number) * step).fract() as f32);
        let lanes = (0.56 + out * (RINGS * RINGS) as f32).sqrt() + 0.25;
        let (lane, across) = (lanes.floor(), lanes.fract() - 0.5);
        let middle = (lane + 0.25) * LANE;
        let way = if lane % 2.0 == 0.0 { 1.0 } else { -1.0 };
        let radius = middle + across * (LANE - 2.0 * GLOBE_RADIUS - 16.0);
        Self { radius, angle: round * TAU, speed: way * speed / middle }
    }
}

/// The colour at an angle of the colour wheel.
fn hue(angle: f32) -> Color {
    let channel = |third: f32| (255.0 * (0.56 + 0.44 * (angle - third * TAU / 3.0).cos())) as u8;
    Color::rgb(channel(0.0), channel(1.0), channel(2.0))
}

fn choose(
    input: UniqueView<Input>,
    mut court: UniqueViewMut<Court>,
    mut cameras: UniqueViewMut<Cameras>,
) {
    if input.pressed(Key::Equal) || input.pressed(Key::NumpadAdd) {
        court.wanted = (court.wanted * 2).clamp(1, crate::MAX_SPRITES);
    }
    if input.pressed(Key::Minus) || input.pressed(Key::NumpadSubtract) {
        court.wanted /= 2;
    }
    if input.pressed(Key::Digit1) {
        court.shadows = match court.shadows {
            None => Some(2.5),
            Some(0.0) => None,
            Some(_) => Some(0.0),
        };
    }
    court.has_relief ^= input.pressed(Key::Digit2);
    if input.pressed(Key::Digit3) {
        cameras.main.bloom = cameras.main.bloom.xor(Some(bloom()));
    }
}

/// Spawns or despawns until there are as many circling lights as are wanted.
fn stock(
    court: UniqueView<Court>,
    lights: View<Light>,
    orbits: View<Orbit>,
    mut commands: Commands,
) {
    let wanted = court.wanted as usize;
    (&lights, &orbits).iter().ids().skip(wanted).for_each(|id| commands.despawn(id));
    // One light is the torch.
    for number in lights.len() as u32 - 1..court.wanted {
        let orbit = Orbit::nth(number, 50.0);
        commands.spawn((bulb(court.halo, Color::WHITE, 14.0), Light::point(1.0), orbit));
    }
}

/// Neighbours have like colours, or together they would be white. More lights are each smaller, so
/// that the court stays as bright.
fn adjust_lights(
    time: UniqueView<Time>,
    court: UniqueView<Court>,
    orbits: View<Orbit>,
    mut lights: ViewMut<Light>,
) {
    let radius = (950.0 / (court.wanted as f32).sqrt()).min(400.0);
    let drift = (0.2 * time.elapsed % std::f64::consts::TAU) as f32;
    for (light, orbit) in (&mut lights, &orbits).iter() {
        light.color = hue(orbit.angle + orbit.radius / 130.0 + drift);
        (light.radius, light.intensity) = (radius, 1.0);
    }
    for light in (&mut lights).iter() {
        light.shadows = court.shadows;
        // A light that is far overhead shows no relief.
        light.height = light.radius * if court.has_relief { 0.15 } else { 100.0 };
    }
}

fn circle(time: UniqueView<Time>, mut orbits: ViewMut<Orbit>, mut sprites: SpritesMut) {
    for (orbit, mut sprite) in (&mut orbits, &mut sprites).iter() {
        orbit.angle = (orbit.angle + orbit.speed * time.delta) % TAU;
        let place = Vec2::from_angle(orbit.angle) * orbit.radius;
        sprite.set_position(place);
        sprite.set_flip_x(place.y * orbit.speed > 0.0);
    }
}

fn carry_torch(
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    cameras: UniqueView<Cameras>,
    court: UniqueView<Court>,
    mut sprites: SpritesMut,
) -> Result<(), Error> {
    if let Some(pointer) = Pointer::read(&input) {
        let place = cameras.main.screen_to_world(&screen, pointer.position);
        sprites.get_mut(court.torch)?.set_position(place);
    }
    Ok(())
}
