//! One sprite in a window.

use bowsprite::prelude::*;

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let ship = engine.add_image(include_bytes!("../../assets/ship.png"))?;
    engine.world.add_entity(Sprite::new(ship));
    Window::new("Hello").run(engine)
}
