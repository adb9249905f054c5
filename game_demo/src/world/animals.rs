//! Sheep and foxes, which walk in front of the props and behind them.

use bowsprite::prelude::*;
use fastrand::Rng;

use super::land::{Land, Terrain};
use super::{ACTORS, ANIMALS, Dice};

/// How far from the middle of the world they start. Spread over all of it, few would be seen.
const RANGE: f32 = 1400.0;

/// For each row of the sheet: the size of a herd, and its speed in world units a second.
const SPECIES: [(usize, f32); 3] = [(9, 9.0), (6, 9.0), (1, 24.0)];

#[derive(Component)]
pub struct Walker {
    velocity: Vec2,
    seconds_to_turn: f32,
}

pub fn herds(
    assets: &mut Assets,
    land: &Land,
    rng: &mut Rng,
) -> Result<Vec<(Sprite, Walker)>, Error> {
    let image = Image::decode(include_bytes!("../../../assets/animals.png"))?;
    let sheet = assets.add(Atlas::grid(image, Grid::new(8, 3))?.pivot(vec2(0.5, 0.8)))?;
    let rows = assets.frames(sheet)?.step_by(8).zip(SPECIES);
    let walks = rows.map(|(first, (_, speed))| assets.add_clip(Clip::run(first, 8, speed)));
    let walks: Vec<ClipId> = walks.collect::<Result<_, _>>()?;

    let mut animals = Vec::new();
    while animals.len() < ANIMALS {
        let species = rng.u32(..SPECIES.len() as u32) as usize;
        let ((size, speed), middle) = (SPECIES[species], offset(rng) * RANGE);
        for _ in 0..size.min(ANIMALS - animals.len()) {
            let place = middle + offset(rng) * vec2(60.0, 40.0);
            if land.at(place) == Terrain::Grass {
                let sprite = Sprite::animated(walks[species]).clip_time(rng.f64());
                let walker = Walker { velocity: Vec2::X * speed, seconds_to_turn: 0.0 };
                animals.push((sprite.at(place).layer(ACTORS), walker));
            }
        }
    }
    Ok(animals)
}

/// The join visits only the sprites that have a `Walker`, so the props stay folded.
pub(super) fn wander(
    time: UniqueView<Time>,
    land: UniqueView<Land>,
    mut dice: UniqueViewMut<Dice>,
    mut walkers: ViewMut<Walker>,
    mut sprites: SpritesMut,
) {
    for (walker, mut sprite) in (&mut walkers, &mut sprites).iter() {
        walker.seconds_to_turn -= time.delta;
        if walker.seconds_to_turn < 0.0 {
            // They are drawn from the side, so they walk mostly sideways.
            let heading = (offset(&mut dice.0) * vec2(3.0, 1.0)).normalize_or(Vec2::X);
            walker.velocity = heading * walker.velocity.length();
            walker.seconds_to_turn = 2.0 + 4.0 * dice.0.f32();
        }
        let ahead = sprite.position() + walker.velocity * time.delta;
        if matches!(land.at(ahead), Terrain::Grass | Terrain::Forest) {
            sprite.set_position(ahead);
        } else {
            walker.velocity = -walker.velocity;
        }
        sprite.set_flip_x(walker.velocity.x < 0.0);
    }
}

/// From -1 to 1 on each axis.
fn offset(rng: &mut Rng) -> Vec2 {
    vec2(rng.f32(), rng.f32()) * 2.0 - 1.0
}
