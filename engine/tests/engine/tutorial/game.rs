use bowsprite::prelude::*;

#[derive(Unique)]
struct Art {
    boat: FrameId,
    coin: FrameId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Sailing,
    Sunk,
}

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let boat = engine.load_image("assets/boat.png")?;
    let coin = engine.load_image("assets/coin.png")?;
    add_game(&mut engine, Art { boat, coin })?;
    Window::new("Harbour").run(engine)
}

fn add_game(engine: &mut Engine, art: Art) -> Result<(), Error> {
    engine.world.add_unique(art);
    engine.unique::<Screen>().background = Color::hex(0x1d5c87);
    engine.add_state(Mode::Sailing);
    add_boat(engine)?;
    add_cargo(engine)?;
    add_rules(engine)?;
    add_display(engine)?;
    Ok(())
}

const SEA: Layer = Layer::y_sorted(0);

#[derive(Unique)]
struct Boat(EntityId);

fn add_boat(engine: &mut Engine) -> Result<(), Error> {
    let sprite = Sprite::new(engine.unique::<Art>().boat).at(vec2(0.0, 260.0)).layer(SEA);
    let boat = engine.world.add_entity(sprite);
    engine.world.add_unique(Boat(boat));
    engine.during(Mode::Sailing).on_fixed(steer)?;
    Ok(())
}

fn steer(
    input: UniqueView<Input>,
    time: UniqueView<Time>,
    boat: UniqueView<Boat>,
    mut sprites: SpritesMut,
) -> Result<(), Error> {
    let way = input.axis(Key::Left, Key::Right);
    let mut boat = sprites.get_mut(boat.0)?;
    let x = boat.position().x + way * 500.0 * time.delta;
    boat.set_position(boat.position().with_x(x.clamp(-600.0, 600.0)));
    if way != 0.0 {
        boat.set_flip_x(way < 0.0);
    }
    Ok(())
}

#[derive(Component)]
struct Cargo {
    speed: f32,
    is_mine: bool,
}

fn add_cargo(engine: &mut Engine) -> Result<(), Error> {
    engine.during(Mode::Sailing).on_fixed(launch)?.on_fixed(drift)?;
    Ok(())
}

fn launch(time: UniqueView<Time>, art: UniqueView<Art>, mut commands: Commands) {
    if time.tick.is_multiple_of(10) {
        // Irregular enough to need no random numbers.
        let wave = |pace: f32| (time.tick as f32 * pace).sin();
        let cargo = Cargo { speed: 260.0 + 90.0 * wave(0.37), is_mine: wave(0.71) > 0.5 };
        let tint = if cargo.is_mine { Color::hex(0x502030) } else { Color::WHITE };
        let sprite = Sprite::new(art.coin).at(vec2(600.0 * wave(1.3), -400.0));
        commands.spawn((sprite.tint(tint).layer(SEA), cargo));
    }
}

fn drift(
    time: UniqueView<Time>,
    cargoes: View<Cargo>,
    mut sprites: SpritesMut,
    mut commands: Commands,
) {
    for (id, (cargo, position)) in (&cargoes, sprites.positions_mut()).iter().with_id() {
        position.y += cargo.speed * time.delta;
        if position.y > 400.0 {
            commands.despawn(id);
        }
    }
}

#[derive(Unique)]
struct Score(u32);

fn add_rules(engine: &mut Engine) -> Result<(), Error> {
    engine.world.add_unique(Score(0));
    engine.unique::<Spatial>().track(SEA);
    engine.during(Mode::Sailing).on_enter(reset)?.on_fixed(collide)?;
    engine.during(Mode::Sunk).on_enter(explode)?.on_update(retry)?;
    Ok(())
}

fn reset(cargoes: View<Cargo>, mut score: UniqueViewMut<Score>, mut commands: Commands) {
    cargoes.iter().ids().for_each(|id| commands.despawn(id));
    score.0 = 0;
}

fn collide(
    spatial: UniqueView<Spatial>,
    boat: UniqueView<Boat>,
    sprites: Sprites,
    cargoes: View<Cargo>,
    mut score: UniqueViewMut<Score>,
    mut mode: UniqueViewMut<State<Mode>>,
    mut commands: Commands,
) -> Result<(), Error> {
    let place = sprites.get(boat.0)?.position();
    for near in spatial.on(SEA)?.nearest::<4>(place, 40.0) {
        // The boat finds itself too.
        let Ok(cargo) = cargoes.get(near.entity) else { continue };
        commands.despawn(near.entity);
        if cargo.is_mine {
            mode.set(Mode::Sunk);
        } else {
            score.0 += 1;
        }
    }
    Ok(())
}

fn explode(mut cameras: UniqueViewMut<Cameras>) {
    cameras.main.shake(16.0, 0.5);
}

fn retry(input: UniqueView<Input>, mut mode: UniqueViewMut<State<Mode>>) {
    if input.pressed(Key::Enter) {
        mode.set(Mode::Sailing);
    }
}

const HUD: Layer = Layer::new(1).on_screen();

fn add_display(engine: &mut Engine) -> Result<(), Error> {
    engine.on_update(show_score)?;
    engine.during(Mode::Sunk).on_update(show_hint)?;
    Ok(())
}

fn show_score(score: UniqueView<Score>, mut canvas: UniqueViewMut<Canvas>) {
    let text = format_args!("Coins: {}", score.0);
    canvas.on(HUD).text(text, vec2(16.0, 16.0), TextStyle::new(24.0));
}

fn show_hint(screen: UniqueView<Screen>, mut canvas: UniqueViewMut<Canvas>) {
    let style = TextStyle::new(32.0).align(Align::Center).outline(4.0, Color::BLACK);
    canvas.on(HUD).text("Sunk! Enter sails again.", screen.size() / 2.0, style);
}

#[test]
fn a_mine_sinks_the_boat_and_enter_raises_it() -> Result<(), Error> {
    let mut engine = Engine::new();
    add_game(&mut engine, Art { boat: FrameId::WHITE, coin: FrameId::WHITE })?;
    engine.step(0.0)?;
    for (y, is_mine) in [(200.0, false), (100.0, true)] {
        let sprite = Sprite::empty().at(vec2(0.0, y)).layer(SEA);
        engine.world.add_entity((sprite, Cargo { speed: 300.0, is_mine }));
    }
    (0..60).try_for_each(|_| engine.step(1.0 / 60.0))?;
    assert_eq!(engine.unique::<State<Mode>>().get(), Mode::Sunk);
    assert_eq!(engine.unique::<Score>().0, 1);

    engine.unique::<Input>().apply(InputEvent::KeyDown(Key::Enter));
    engine.step(1.0 / 60.0)?;
    assert_eq!(engine.unique::<Score>().0, 0);
    Ok(())
}
