//! Builds units from their parts, and draws them up in regiments.

use bowsprite::prelude::*;
use fastrand::Rng;

use super::field::{Field, PLOT};
use super::kinds::{Art, KINDS};
use super::{BLIPS, Dice, UNITS};

/// One unit in so many stands for the others on the minimap.
const UNITS_TO_A_BLIP: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    /// The player's, from the left.
    Blue,
    Red,
}

impl Team {
    /// The x of the way that it marches.
    pub fn facing(self) -> f32 {
        [1.0, -1.0][self as usize]
    }

    pub fn color(self) -> Color {
        Color::hex([0x3c8cff, 0xf84434][self as usize])
    }

    /// The category of its hulls, for `Spatial`.
    pub fn category(self) -> u32 {
        1 << self as u32
    }

    pub fn enemy(self) -> Self {
        [Self::Red, Self::Blue][self as usize]
    }
}

/// On the hull. The other parts are its children, and go with it.
#[derive(Clone, Copy, Component)]
pub struct Unit {
    pub team: Team,
    pub has_blip: bool,
    /// An index into [`KINDS`].
    pub kind: u8,
    /// Fixed steps until it may fire.
    pub wait: u8,
    pub turret: EntityId,
    pub foe: Option<EntityId>,
}

pub fn deploy(
    (field, art): (UniqueView<Field>, UniqueView<Art>),
    mut dice: UniqueViewMut<Dice>,
    mut entities: EntitiesViewMut,
    mut commands: Commands,
) {
    for regiment in &field.regiments {
        let formation = KINDS[regiment.kind].formation;
        let spacing = (PLOT - vec2(36.0, 24.0)) / formation.as_vec2();
        for number in 0..regiment.units {
            let cell = uvec2(number / formation.y, number % formation.y);
            let offset = (cell.as_vec2() - (formation - 1).as_vec2() / 2.0) * spacing;
            let disorder = vec2(dice.0.f32() * 4.0, dice.0.f32() * 2.0);
            let place = (regiment.center + offset + disorder).round();
            let unit = Unit {
                team: regiment.team,
                has_blip: number % UNITS_TO_A_BLIP == formation.y / 2,
                kind: regiment.kind as u8,
                wait: 0,
                turret: EntityId::dead(),
                foe: None,
            };
            enlist(unit, place, &art, &mut dice.0, (&mut entities, &mut commands));
        }
    }
}

/// Spawns a fresh unit like this one.
pub fn enlist(
    unit: Unit,
    place: Vec2,
    art: &Art,
    rng: &mut Rng,
    (entities, commands): (&mut EntitiesViewMut, &mut Commands),
) {
    let (parts, color) = (&art.parts[usize::from(unit.kind)], unit.team.color());
    let hull = Sprite::animated(parts.hull).clip_time(rng.f64()).layer(UNITS).at(place);
    let hull = hull.flip_x(unit.team == Team::Red).categories(unit.team.category());
    let id = commands.spawn_with_id(entities, hull.team_color(color));
    commands.spawn((Sprite::new(parts.shadow).layer(UNITS).depth(-1.0), Parent::position_only(id)));
    let turret = Sprite::new(parts.turret).layer(UNITS).at(vec2(0.0, -2.0)).team_color(color);
    let turret = commands.spawn_with_id(entities, (turret, Parent::new(id)));
    commands.insert(id, Unit { turret, foe: None, wait: rng.u8(..16), ..unit });
    if unit.has_blip {
        let blip = Sprite::solid(color, vec2(110.0, 130.0)).layer(BLIPS);
        commands.spawn((blip, Parent::position_only(id)));
    }
}
