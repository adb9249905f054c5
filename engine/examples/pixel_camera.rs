//! A pixel camera that follows the ship to the edges of the sea, under a HUD. Steer with the
//! arrows, and shake the camera with Space.

use bowsprite::prelude::*;

const SEA: Rect = Rect::new(-480.0, -320.0, 960.0, 640.0);
const HUD: Layer = Layer::new(0).on_screen();

#[derive(Unique)]
struct Ship(EntityId);

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.spawn_all((0..30 * 20).map(|i| {
        let spot = SEA.min + IVec2::new(i % 30, i / 30).as_vec2() * 32.0 + 16.0;
        Sprite::solid(Color::hex(0x4f8fba), vec2(6.0, 2.0)).at(spot)
    }));
    let ship = engine.add_image(include_bytes!("../../assets/ship.png"))?;
    let ship = engine.world.add_entity(Sprite::new(ship));
    engine.world.add_unique(Ship(ship));

    let mut camera = Camera::default();
    camera.set_resolution(Some(UVec2::new(384, 216)));
    camera.follow = Some(Follow::new(ship));
    camera.bounds = Some(SEA);
    camera.background = Some(Color::hex(0x24527a));
    engine.unique::<Cameras>().main = camera;
    // The colour of the letterbox.
    engine.unique::<Screen>().background = Color::BLACK;

    engine.on_fixed(steer)?;
    engine.on_update(shake)?;
    engine.on_update(draw_hud)?;
    Window::new("Pixel camera").run(engine)
}

fn steer(
    input: UniqueView<Input>,
    time: UniqueView<Time>,
    ship: UniqueView<Ship>,
    mut sprites: SpritesMut,
) -> Result<(), Error> {
    let way = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down));
    let mut ship = sprites.get_mut(ship.0)?;
    ship.set_position((ship.position() + way * 120.0 * time.delta).clamp(SEA.min, SEA.max));
    Ok(())
}

fn shake(input: UniqueView<Input>, mut cameras: UniqueViewMut<Cameras>) {
    if input.pressed(Key::Space) {
        cameras.main.shake(6.0, 0.4);
    }
}

fn draw_hud(
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    cameras: UniqueView<Cameras>,
    mut canvas: UniqueViewMut<Canvas>,
) {
    let place = cameras.main.screen_to_world(&screen, input.mouse()).floor();
    canvas.on(HUD).text(
        format_args!("The mouse is at {place}"),
        vec2(12.0, 10.0),
        TextStyle::new(16.0),
    );
}
