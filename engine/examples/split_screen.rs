//! Two ships with a half of the screen each, and a map that a third camera draws into a target.
//! Steer with WASD and with the arrows.

use bowsprite::prelude::*;

const HUD: Layer = Layer::new(0).on_screen();

/// Left, right, up and down.
#[derive(Component)]
struct Keys([Key; 4]);

#[derive(Unique)]
struct Map(Target);

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.spawn_all((0..400).map(|i| {
        let spot = Vec2::from_angle(i as f32 * 2.4) * (i as f32).sqrt() * 45.0;
        Sprite::solid(Color::hex(0x3f7f6a), Vec2::splat(20.0)).at(spot)
    }));
    let ship = Sprite::new(engine.add_image(include_bytes!("../../assets/ship.png"))?);
    let [left, right] = [
        (ship.at(vec2(-200.0, 0.0)), Keys([Key::A, Key::D, Key::W, Key::S])),
        (ship.at(vec2(200.0, 0.0)), Keys([Key::Left, Key::Right, Key::Up, Key::Down])),
    ]
    .map(|player| engine.world.add_entity(player));
    engine.unique::<Cameras>().main = half(0.0, left);
    engine.unique::<Cameras>().add(half(0.5, right));

    let map = engine.unique::<Assets>().add_target(UVec2::splat(200), Filter::Linear)?;
    let mut above = Camera::default();
    (above.target, above.zoom, above.background) = (Some(map), 0.1, Some(Color::BLACK));
    engine.unique::<Cameras>().add(above);
    engine.world.add_unique(Map(map));

    engine.on_update(steer)?;
    engine.on_update(draw_hud)?;
    Window::new("Split screen").run(engine)
}

fn half(left: f32, player: EntityId) -> Camera {
    let mut camera = Camera::default();
    camera.viewport = Rect::new(left, 0.0, 0.5, 1.0);
    camera.follow = Some(Follow::new(player).lag(0.2));
    camera
}

fn steer(
    input: UniqueView<Input>,
    time: UniqueView<Time>,
    keys: View<Keys>,
    mut sprites: SpritesMut,
) {
    for (&Keys([left, right, up, down]), position) in (&keys, sprites.positions_mut()).iter() {
        *position += vec2(input.axis(left, right), input.axis(up, down)) * 300.0 * time.delta;
    }
}

fn draw_hud(screen: UniqueView<Screen>, map: UniqueView<Map>, mut canvas: UniqueViewMut<Canvas>) {
    let (middle, mut pen) = (screen.size() / 2.0, canvas.on(HUD));
    pen.rect(Rect::centered(middle, vec2(4.0, screen.size().y)), Color::BLACK);
    pen.sprite(Sprite::new(map.0.frame()).at(vec2(middle.x, 110.0)));
}
