//! One run of the game, from dusk to dawn or to the hero's fall.

use bowsprite::Particles;
use bowsprite::prelude::*;

use super::art::{Art, BLOOD, GOLD};
use super::hero::{Figure, Hero};
use super::horde::Enemy;
use super::sounds::Sounds;
use super::{Phase, Setup};

/// Seconds from dusk.
pub const DAWN: f32 = 300.0;
/// The enemies that stand behind the title.
const TITLE_HORDE: u32 = 12_000;

#[derive(Clone, Debug, Default, Unique)]
pub struct Night {
    pub seconds: f32,
    pub kills: u32,
    /// The horde is never smaller than it began.
    first_horde: u32,
    /// The seconds from dusk at which play began.
    first_second: f32,
}

impl Night {
    /// From 0 at dusk to 1 at dawn. All that gets harder goes by it.
    pub fn progress(&self) -> f32 {
        (self.seconds / DAWN).min(1.0)
    }

    /// The seconds of play.
    pub fn played(&self) -> f32 {
        self.seconds - self.first_second
    }

    /// How many enemies there should be.
    pub fn horde(&self) -> usize {
        self.first_horde.max(horde_at(self.progress())) as usize
    }

    /// The last second at which the horde is no larger than this, with at least a minute left.
    fn with_horde(count: u32) -> Self {
        let seconds = (0..=240u8).map(f32::from).rfind(|&at| horde_at(at / DAWN) <= count);
        let seconds = seconds.unwrap_or(0.0);
        Self { seconds, kills: 0, first_horde: count, first_second: seconds }
    }
}

/// 550 after one minute, 10,000 after three, and past 50,000 in the last half minute.
fn horde_at(progress: f32) -> u32 {
    let squared = progress * progress;
    (70.0 + 1800.0 * progress + 76_000.0 * squared * squared) as u32
}

/// Does not outlast its night.
#[derive(Component)]
pub struct Fleeting;

/// Takes away what the last night left.
pub fn clear(
    enemies: View<Enemy>,
    fleeting: View<Fleeting>,
    mut particles: Particles,
    mut commands: Commands,
) {
    particles.clear();
    enemies.iter().ids().chain(fleeting.iter().ids()).for_each(|id| commands.despawn(id));
}

pub fn begin(
    setup: UniqueView<Setup>,
    mut night: UniqueViewMut<Night>,
    mut phase: UniqueViewMut<State<Phase>>,
) {
    if phase.get() == Phase::Title {
        *night = Night::with_horde(TITLE_HORDE);
    } else {
        *night = setup.horde.map_or(Night::default(), Night::with_horde);
        phase.set(Phase::Playing);
    }
}

pub fn pass(
    time: UniqueView<Time>,
    hero: UniqueView<Hero>,
    mut night: UniqueViewMut<Night>,
    mut phase: UniqueViewMut<State<Phase>>,
) {
    night.seconds += time.delta;
    if !hero.is_alive() || night.seconds >= DAWN {
        phase.set(Phase::Over);
    } else if hero.gems >= hero.gems_for_level() {
        phase.set(Phase::Choosing);
    }
}

pub fn end(
    art: UniqueView<Art>,
    sounds: UniqueView<Sounds>,
    figure: UniqueView<Figure>,
    hero: UniqueView<Hero>,
    mut audio: UniqueViewMut<Audio>,
    mut sprites: SpritesMut,
    mut particles: Particles,
) -> Result<(), Error> {
    let (sound, color) =
        if hero.is_alive() { (sounds.level_up, GOLD) } else { (sounds.death, BLOOD) };
    audio.play(sound);
    particles.emit(&art.sparks.farewell.clone().tint(color), hero.chest());
    // The other parts are hidden with it.
    sprites.get_mut(figure.legs)?.set_visible(hero.is_alive());
    Ok(())
}
