//! Going from the game's menu to another scene, and back.

use bowsprite::prelude::*;

use crate::Scene;
use crate::pointer::Pointer;

const BUTTON: Rect = Rect::new(8.0, 8.0, 88.0, 36.0);

/// The scene to go to after this frame. The window's hook then builds a new engine for it.
#[derive(Default, Unique)]
pub struct Visit(pub Option<Scene>);

/// Gives a scene a button that leads back to the game, as Escape and Start do.
pub fn add_way_back(engine: &mut Engine) -> Result<(), Error> {
    engine.world.add_unique(Visit::default());
    engine.on_update(offer_way_back)?;
    Ok(())
}

fn offer_way_back(
    input: UniqueView<Input>,
    mut canvas: UniqueViewMut<Canvas>,
    mut visit: UniqueViewMut<Visit>,
) {
    let mut pen = canvas.on(Layer::new(100).on_screen());
    pen.rect(BUTTON, Color::BLACK.with_alpha(0.6));
    pen.text("Menu", BUTTON.center(), TextStyle::new(16.0).align(Align::Center));
    let is_tapped =
        Pointer::read(&input).is_some_and(|it| it.pressed && BUTTON.contains(it.position));
    if is_tapped || input.pressed(Key::Escape) || input.any_pad().pressed(PadButton::Start) {
        visit.0 = Some(Scene::Game);
    }
}
