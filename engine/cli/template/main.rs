//! Sail into the coins, with the arrow keys, a gamepad's stick, the mouse or a finger.

use bowsprite::prelude::*;

/// In pixels a second.
const SPEED: f32 = 300.0;
/// The angle between one coin and the next, in radians.
const TURN: f32 = 2.4;
const WATER: Layer = Layer::y_sorted(0);
const HUD: Layer = Layer::new(1).on_screen();

#[derive(Component)]
struct Coin;

#[derive(Unique)]
struct Player {
    boat: EntityId,
    score: u32,
}

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.unique::<Screen>().background = Color::hex(0x1d5c87);

    let boat = engine.load_image("assets/boat.png")?;
    let boat = engine.world.add_entity(Sprite::new(boat).layer(WATER));
    engine.world.add_unique(Player { boat, score: 0 });

    let coin = engine.load_image("assets/coin.png")?;
    for i in 0..20 {
        let place = Vec2::from_angle(TURN * i as f32) * (100.0 + 11.0 * i as f32);
        let sprite = Sprite::new(coin).at(place).layer(WATER);
        engine.world.add_entity((sprite, Coin));
    }

    engine.on_update(steer)?;
    engine.on_update(collect)?;
    engine.on_update(show_score)?;
    Window::new(env!("CARGO_PKG_NAME")).run(engine)
}

fn steer(
    time: UniqueView<Time>,
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    cameras: UniqueView<Cameras>,
    player: UniqueView<Player>,
    mut sprites: SpritesMut,
) -> Result<(), Error> {
    let mut boat = sprites.get_mut(player.boat)?;
    let mut way = input.any_pad().left_stick();
    way.x += input.axis(Key::Left, Key::Right);
    way.y += input.axis(Key::Up, Key::Down);

    let finger = input.touches().first().map(|touch| touch.position);
    let mouse = input.button_held(MouseButton::Left).then(|| input.mouse());
    if let Some(point) = finger.or(mouse) {
        way += (cameras.main.screen_to_world(&screen, point) - boat.position()) / 80.0;
    }

    boat.translate(way.clamp_length_max(1.0) * SPEED * time.delta);
    if way.x != 0.0 {
        boat.set_flip_x(way.x < 0.0);
    }
    Ok(())
}

fn collect(
    coins: View<Coin>,
    mut player: UniqueViewMut<Player>,
    mut sprites: SpritesMut,
) -> Result<(), Error> {
    let boat = sprites.get(player.boat)?.position();
    for (_, place) in (&coins, sprites.positions_mut()).iter() {
        if place.distance(boat) < 40.0 {
            player.score += 1;
            *place = Vec2::from_angle(TURN).rotate(*place);
        }
    }
    Ok(())
}

fn show_score(player: UniqueView<Player>, mut canvas: UniqueViewMut<Canvas>) {
    let score = format_args!("Coins: {}", player.score);
    let mut pen = canvas.on(HUD);
    pen.text(score, vec2(16.0, 16.0), TextStyle::new(24.0));
}
