//! Steer with the arrows or a gamepad's stick. Space, a click, a touch or the pad's A shoots, and M
//! mutes the music. On Linux, run it with `--features audio,gamepad`.

use bowsprite::Bus;
use bowsprite::prelude::*;

#[derive(Unique)]
struct Ship {
    id: EntityId,
    shot: Sound,
}

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let image = engine.add_image(include_bytes!("../../assets/ship.png"))?;
    let shot = engine.add_sound(include_bytes!("../../assets/game/shoot.wav"))?;
    let music = engine.add_music(include_bytes!("../../assets/game/music.wav"))?;
    engine.unique::<Audio>().play(music.volume(0.5).looping().fade_in(2.0));

    let id = engine.world.add_entity(Sprite::new(image));
    engine.world.add_unique(Ship { id, shot });
    engine.on_update(steer)?;
    engine.on_update(make_noise)?;
    Window::new("Sound and input").run(engine)
}

fn steer(
    input: UniqueView<Input>,
    time: UniqueView<Time>,
    ship: UniqueView<Ship>,
    mut sprites: SpritesMut,
) -> Result<(), Error> {
    let keys = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down));
    let way = (keys + input.any_pad().left_stick()).clamp_length_max(1.0);
    sprites.get_mut(ship.id)?.translate(way * 300.0 * time.delta);
    Ok(())
}

fn make_noise(
    input: UniqueView<Input>,
    ship: UniqueView<Ship>,
    sprites: Sprites,
    mut audio: UniqueViewMut<Audio>,
) -> Result<(), Error> {
    if input.pressed(Key::Space)
        || input.button_pressed(MouseButton::Left)
        || input.touches().iter().any(|touch| touch.started)
        || input.any_pad().pressed(PadButton::South)
    {
        audio.play(ship.shot.at(sprites.get(ship.id)?.position()));
    }
    if input.pressed(Key::M) {
        let volume = 1.0 - audio.bus_volume(Bus::MUSIC);
        audio.fade_bus(Bus::MUSIC, volume, 0.5);
    }
    Ok(())
}
