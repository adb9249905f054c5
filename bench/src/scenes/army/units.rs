//! Spawns the units, their parts and the scenery, and replaces the dead.

use bowsprite::prelude::*;
use shipyard::sparse_set::TupleAddComponent;

use super::Feature::*;
use super::screen::{Health, Label, MARKS};
use super::{Army, Mix, UNITS, add_rule};
use crate::scenes::{Birth, MAX_SPEED, Velocity};

const TEAM_COLORS: [Color; 2] = [Color::hex(0xffb0a0), Color::hex(0xa0c0ff)];

#[derive(Component)]
pub struct Scout {
    /// A mask of categories.
    pub enemies: u32,
    /// The nearest of them.
    pub foe: Option<EntityId>,
}

/// Radians a second.
#[derive(Component)]
pub struct Turning(pub f32);

/// It leaps from unit to unit.
#[derive(Component)]
pub struct Flea;

pub fn add(engine: &mut Engine, mix: Mix) -> Result<(), Error> {
    engine.on_start(plant)?.on_start(muster)?;
    add_rule(engine, (mix, &[Deaths, Turnover]), replace)
}

fn plant(mut army: UniqueViewMut<Army>, mut entities: EntitiesViewMut, mut commands: Commands) {
    let (mix, half) = (army.mix, army.half);
    let level = mix.has(Level).then(|| commands.spawn_with_id(&mut entities, Sprite::empty()));
    let halves = usize::from(mix.has(Props)) + 3 * usize::from(mix.has(Trees));
    for i in 0..army.size * halves / 2 {
        let frame = army.art.sheets[i % army.art.sheets.len()].frames[0];
        let prop = Sprite::new(frame).layer(UNITS).at(army.spread(half)).mark_static();
        army.spawn(&mut commands, (prop, level.map(Parent::new)));
    }
}

fn muster(mut army: UniqueViewMut<Army>, mut entities: EntitiesViewMut, mut commands: Commands) {
    if army.mix.has(Deserted) {
        return;
    }
    for place in 0..army.size * if army.mix.has(Triple) { 3 } else { 1 } {
        let unit = army.recruit(place, &mut entities, &mut commands);
        army.roster.push(unit);
    }
    if army.mix.has(Reparent) {
        let flea = Sprite::new(army.art.sheets[0].turret()).layer(UNITS).at(vec2(0.0, -4.0));
        (0..army.share(100)).for_each(|_| army.spawn(&mut commands, (flea, Flea)));
    }
}

fn replace(
    time: UniqueView<Time>,
    mut army: UniqueViewMut<Army>,
    mut entities: EntitiesViewMut,
    mut commands: Commands,
) {
    for _ in 0..army.quota(if army.mix.has(Turnover) { 1000 } else { 10_000 }, &time) {
        let place = army.anyone();
        commands.despawn(army.roster[place]);
        army.roster[place] = army.recruit(place, &mut entities, &mut commands);
    }
}

impl Army {
    fn next_birth(&mut self) -> Option<Birth> {
        self.born = self.born.map(|born| born + 1);
        self.born.map(Birth)
    }

    pub(super) fn spawn(
        &mut self,
        commands: &mut Commands,
        bundle: impl TupleAddComponent + Send + Sync + 'static,
    ) {
        commands.spawn((bundle, self.next_birth()));
    }

    fn recruit(
        &mut self,
        place: usize,
        entities: &mut EntitiesViewMut,
        commands: &mut Commands,
    ) -> EntityId {
        let (mix, body) = (self.mix, self.body(place));
        let moves = match () {
            () if mix.has(OneMoves) => place == self.size / 2,
            () if mix.has(FewMove) => place % 100 == 7,
            () => !mix.has(Still),
        };
        let velocity = moves.then(|| Velocity(self.spread(Vec2::splat(MAX_SPEED))));
        let scout = mix.has(Front).then_some(Scout { enemies: 2 >> (place % 2), foe: None });
        let rate = mix.has(Spin).then(|| self.turning());
        let health = (mix.has(Bars) && place.is_multiple_of(5)).then(|| Health(self.rng.f32()));
        let label = (mix.has(Labels) && place % 100 == 3).then_some(Label(place % 1000));
        let bundle = (body, velocity, scout, rate, health, label);
        let unit = commands.spawn_with_id(entities, (bundle, self.next_birth()));
        if mix.has_any(&[Parts, Aim, Multiply, MultiplyColor]) {
            self.add_parts(place, unit, commands);
        }
        if mix.has(ChildBars) && place.is_multiple_of(5) {
            let bar = Sprite::solid(Color::GREEN, vec2(8.0, 2.0)).layer(MARKS).at(vec2(0.0, -9.0));
            self.spawn(commands, (bar, Parent::position_only(unit)));
        }
        unit
    }

    fn turning(&mut self) -> Turning {
        Turning(self.rng.f32() * 4.0 - 2.0)
    }

    fn body(&mut self, place: usize) -> Sprite {
        let (mix, ground) = (self.mix, self.ground(place % 2));
        let at = ground.center() + self.spread(ground.size() / 2.0);
        let sheet = &self.art.sheets[place % self.art.sheets.len()];
        let mut body = Sprite::new(sheet.frames[0]).layer(UNITS).at(at);
        if self.has_clips() {
            body = body.play(sheet.walk).clip_time(self.rng.f64());
        }
        if mix.has(Front) {
            body = body.categories(1 << (place % 2));
        }
        if mix.has(Tints) {
            body = body.tint(TEAM_COLORS[place % 2]);
        }
        if mix.has(Teams) {
            body = body.team_color(TEAM_COLORS[place % 2]);
        }
        if mix.has(Pivot) && place == self.size / 3 {
            body = body.pivot(vec2(0.5, 1.0));
        }
        if mix.has(Slices) && place % 100 == 11 {
            body = body.nine_slice(vec2(16.0, 12.0));
        }
        if mix.has(Meshes) && place % 100 == 61 {
            body = body.mesh(self.art.mesh);
        }
        if mix.has(Materials) && place % 10 == 5 {
            body = body.material(self.art.materials[place / 10 % self.art.materials.len()].0);
        }
        body
    }

    fn add_parts(&mut self, place: usize, unit: EntityId, commands: &mut Commands) {
        let sheet = &self.art.sheets[place % self.art.sheets.len()];
        let mut shadow = Sprite::new(sheet.shadow()).layer(UNITS).at(vec2(1.0, 3.0)).depth(-1.0);
        let turret = Sprite::new(sheet.turret()).layer(UNITS).at(vec2(0.0, -2.0));
        if self.mix.has_any(&[Multiply, MultiplyColor]) {
            shadow = shadow.blend(Blend::Multiply);
        }
        if self.mix.has(MultiplyColor) {
            shadow = shadow.tint(Color::hex(0xa0b0ff));
        }
        self.spawn(commands, (shadow, Parent::new(unit)));
        let rate = self.mix.has(Aim).then(|| self.turning());
        self.spawn(commands, (turret, Parent::new(unit), rate));
    }

    pub(super) fn has_clips(&self) -> bool {
        !self.mix.has_any(&[Still, FewMove, OneMoves])
    }
}
