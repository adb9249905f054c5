//! The actions, and what they tell the hero to do.

use bowsprite::collision::Body;
use bowsprite::prelude::*;
use bowsprite::{Binding, Fade, TouchControl};

use super::{Hero, Mode, Page};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Left,
    Right,
    Jump,
    Drop,
    Talk,
    Pause,
}

/// From the player, or from autoplay, for one fixed step.
#[derive(Default, Unique)]
pub struct Intent {
    pub walk: f32,
    pub jumps: bool,
    /// A jump is cut short without it.
    pub holds_jump: bool,
    pub drops: bool,
    pub talks: bool,
}

pub fn add_to(engine: &mut Engine) -> Result<(), Error> {
    const STICK: [Act; 4] = [Act::Left, Act::Right, Act::Talk, Act::Drop];
    let bindings = Bindings::new()
        .bind(Act::Jump, Key::Space)
        .bind(Act::Jump, PadButton::South)
        .bind(Act::Talk, Key::E)
        .bind(Act::Talk, PadButton::West)
        .bind(Act::Pause, Key::Escape)
        .bind(Act::Pause, PadButton::Start)
        .bind_each(STICK, Binding::WASD)
        .bind_each(STICK, Binding::ARROWS)
        .bind_each(STICK, Binding::DPAD)
        .bind_each(STICK, Binding::LEFT_STICK);
    engine.world.add_unique(Intent::default());
    let actions = Actions::new(bindings)
        .touch(TouchControl::stick(STICK))
        .touch(TouchControl::button(Act::Jump, "Jump"))
        .touch(TouchControl::button(Act::Talk, "Talk"));
    engine.add_actions(actions)?;
    Ok(())
}

pub fn read(
    mut actions: UniqueViewMut<Actions<Act>>,
    mut intent: UniqueViewMut<Intent>,
    (mode, page, fade): (UniqueView<State<Mode>>, UniqueView<State<Page>>, UniqueView<Fade>),
    (hero, bodies): (UniqueView<Hero>, View<Body>),
) -> Result<(), Error> {
    let is_playing = (mode.get(), page.get()) == (Mode::Play, Page::None) && !fade.is_leaving();
    *intent = match is_playing {
        false => Intent::default(),
        true => Intent {
            walk: actions.axis(Act::Left, Act::Right),
            jumps: bodies.get(hero.id)?.can_jump() && actions.take_press(Act::Jump, 0.12),
            holds_jump: actions.held(Act::Jump),
            // A thumb that leans a little on its way left or right does not mean it.
            drops: actions.value(Act::Drop) > 0.9,
            talks: actions.pressed(Act::Talk),
        },
    };
    Ok(())
}
