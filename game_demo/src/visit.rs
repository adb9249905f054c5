//! Going from the game's menu to another scene, and back.

use bowsprite::prelude::*;

use crate::{Scene, pointer};

const BUTTON: Rect = Rect::new(8.0, 8.0, 88.0, 44.0);
const LAYER: Layer = Layer::new(100).on_screen();
const SHADE: Color = Color::rgba(0, 0, 0, 153);

/// The scene to go to after this frame. The window's hook then builds a new engine for it.
#[derive(Default, Unique)]
pub struct Visit(pub Option<Scene>);

/// Gives a scene a button that leads back to the game, as Escape and Start do.
pub fn add_way_back(engine: &mut Engine) -> Result<(), Error> {
    engine.world.add_unique(Visit::default());
    engine.on_update(offer_way_back)?;
    Ok(())
}

/// Writes a scene's controls along the bottom of the screen.
pub fn show_controls(engine: &mut Engine, scene: Scene) -> Result<(), Error> {
    // Without the scene's name and the line breaks that suit a terminal.
    let text = Vec::from_iter(scene.controls().split_whitespace().skip(1)).join(" ");
    engine.on_update(move |screen: UniqueView<Screen>, mut canvas: UniqueViewMut<Canvas>| {
        let size = screen.size();
        let height = if size.min_element() < 600.0 { 8.0 } else { 16.0 };
        let style = TextStyle::new(height).outline(height / 8.0, Color::BLACK);
        let style = style.align(Align::Bottom).wrap((size.x - 16.0).max(height));
        canvas.on(LAYER).text(&text, vec2(size.x / 2.0, size.y - 8.0).floor(), style);
    })?;
    Ok(())
}

pub fn quit_on_escape(input: UniqueView<Input>, mut screen: UniqueViewMut<Screen>) {
    if input.pressed(Key::Escape) {
        screen.quit();
    }
}

fn offer_way_back(
    input: UniqueView<Input>,
    mut canvas: UniqueViewMut<Canvas>,
    mut visit: UniqueViewMut<Visit>,
) {
    let mut pen = canvas.on(LAYER);
    pen.rect(BUTTON, SHADE);
    pen.text("Menu", BUTTON.center(), TextStyle::new(16.0).align(Align::Center));
    let is_tapped = pointer::taps(&input).any(|at| BUTTON.contains(at));
    if is_tapped || input.pressed(Key::Escape) || input.any_pad().pressed(PadButton::Start) {
        visit.0 = Some(Scene::Game);
    }
}
