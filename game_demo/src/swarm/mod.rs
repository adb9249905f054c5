//! Schools of fish and drifting jellyfish: two atlas groups and a canvas layer, in three draws.

mod sea;

use std::f32::consts::TAU;

use bowsprite::prelude::*;
use fastrand::Rng;

use crate::view::{self, Steering};

pub const CONTROLS: &str = "\
Swarm: + doubles the sprites and - halves them. Arrows, WASD or a drag pan.
       Q and E, the wheel or a pinch zoom. Escape leaves.";

const DEFAULT_SPRITES: u32 = 2000;
const WIDEST_VIEW: f32 = 128_000.0;
const SEA: Layer = Layer::new(-1);
const ANIMALS: Layer = Layer::grouped(0);
/// Half the size of the sea that holds the default number.
const HALF_SEA: Vec2 = vec2(960.0, 540.0);

/// World units a second.
#[derive(Component)]
struct Velocity(Vec2);

#[derive(Unique)]
struct Swarm {
    rng: Rng,
    wanted: u32,
    /// A clip for each species.
    fish: Vec<ClipId>,
    jellies: Vec<ClipId>,
}

pub fn build(engine: &mut Engine, sprites: Option<u32>, seed: u64) -> Result<(), Error> {
    let fish = species(engine, include_bytes!("../../../assets/fish.png"), 6, 10.0)?;
    let jellies = species(engine, include_bytes!("../../../assets/jellies.png"), 4, 6.0)?;
    let wanted = sprites.unwrap_or(DEFAULT_SPRITES);
    engine.world.add_unique(Swarm { rng: Rng::with_seed(seed), wanted, fish, jellies });
    engine.world.add_unique(Steering::up_to(WIDEST_VIEW));
    engine.on_update(view::pan_and_zoom)?;
    engine.on_update(choose_number)?;
    engine.on_update(stock)?;
    engine.on_update(swim)?;
    engine.on_update(sea::draw)?;
    Ok(())
}

/// A sheet has a row of eight frames for each species.
fn species(engine: &mut Engine, sheet: &[u8], rows: u32, fps: f32) -> Result<Vec<ClipId>, Error> {
    let mut assets = engine.unique::<Assets>();
    let atlas = assets
        .add(Atlas::grid(Image::decode(sheet)?, Grid::new(8, rows))?.filter(Filter::Nearest))?;
    assets
        .frames(atlas)?
        .step_by(8)
        .map(|first| assets.add_clip(Clip::run(first, 8, fps)))
        .collect()
}

impl Swarm {
    /// The sea grows with the swarm, though more slowly, so that zooming out shows millions.
    fn half_sea(&self) -> Vec2 {
        HALF_SEA * (self.wanted as f32 / DEFAULT_SPRITES as f32).max(1.0).powf(0.4)
    }

    fn signed(&mut self) -> f32 {
        self.rng.f32() * 2.0 - 1.0
    }

    /// Up to `most` animals that keep together.
    fn spawn_school(&mut self, most: usize, commands: &mut Commands) -> usize {
        let center = vec2(self.signed(), self.signed()) * self.half_sea();
        // Far ones are small, slow and fade into the water.
        let near = self.rng.f32().powi(2);
        let (scale, haze) =
            (Vec2::splat(0.7 + 1.3 * near), Color::hex(0x4f93c4).lerp(Color::WHITE, near.sqrt()));
        let (clip, count, heading) = if self.rng.u32(..3) == 0 {
            (pick(&mut self.rng, &self.jellies), 6, vec2(self.signed() * 4.0, -12.0))
        } else {
            let along = if self.rng.bool() { 45.0 } else { -45.0 };
            (pick(&mut self.rng, &self.fish), 30, vec2(along, self.signed() * 8.0))
        };
        let count = most.min(count - (count as f32 * 0.6 * near) as usize);
        for _ in 0..count {
            let offset =
                Vec2::from_angle(self.rng.f32() * TAU) * self.rng.f32().sqrt() * vec2(110.0, 55.0);
            let velocity = (heading + vec2(self.signed(), self.signed()) * 1.5) * scale;
            let sprite = Sprite::animated(clip).clip_time(self.rng.f64() * 2.0).layer(ANIMALS);
            let sprite = sprite.at(center + offset * scale).scale(scale).flip_x(velocity.x < 0.0);
            commands
                .spawn((sprite.tint(haze.with_alpha(0.5 + near.sqrt() * 0.7)), Velocity(velocity)));
        }
        count
    }
}

/// `Rng::usize` would give other numbers on the web, where it has 32 bits.
fn pick(rng: &mut Rng, clips: &[ClipId]) -> ClipId {
    clips[rng.u32(..clips.len() as u32) as usize]
}

fn choose_number(input: UniqueView<Input>, mut swarm: UniqueViewMut<Swarm>) {
    let before = swarm.wanted;
    if input.pressed(Key::Equal) || input.pressed(Key::NumpadAdd) {
        swarm.wanted = (before * 2).clamp(1, crate::MAX_SPRITES);
    }
    if input.pressed(Key::Minus) || input.pressed(Key::NumpadSubtract) {
        swarm.wanted /= 2;
    }
    if swarm.wanted != before {
        bowsprite::host::note(format_args!("{} sprites", swarm.wanted));
    }
}

/// Spawns or despawns until there are as many as are wanted.
fn stock(mut swarm: UniqueViewMut<Swarm>, velocities: View<Velocity>, mut commands: Commands) {
    let (mut count, wanted) = (velocities.len(), swarm.wanted as usize);
    if count > wanted {
        velocities.iter().ids().skip(wanted).for_each(|id| commands.despawn(id));
    }
    while count < wanted {
        count += swarm.spawn_school(wanted - count, &mut commands);
    }
}

/// What leaves the sea on one side comes back on the other.
fn swim(
    time: UniqueView<Time>,
    swarm: UniqueView<Swarm>,
    velocities: View<Velocity>,
    mut sprites: SpritesMut,
) {
    let (delta, half) = (time.delta, swarm.half_sea());
    (&velocities, sprites.positions_mut()).par_for_each(|(velocity, position)| {
        *position += velocity.0 * delta;
        if position.abs().cmpgt(half).any() {
            *position = (*position + half).rem_euclid(2.0 * half) - half;
        }
    });
}
