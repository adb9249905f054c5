//! A game that makes the slips which must not end it. It prints the colour of each frame's middle.

use bowsprite::host::print;
use bowsprite::prelude::*;

pub fn run(mut engine: Engine, window: Window) -> Result<(), Error> {
    let art = engine.add_atlas(Atlas::image(Image::from_fn(4, 4, |_, _| Color::RED)?))?;
    let frame = engine.unique::<Assets>().frame_at(art, 0)?;
    let broken = engine.unique::<Assets>().add_material(Material::new("vec4 material(oops"))?;
    let dot = Sprite::solid(Color::GREEN, Vec2::splat(8.0));
    engine.spawn_all([dot, dot.material(broken), Sprite::new(frame)]);

    engine.add_state(false);
    let menu = move |time: UniqueView<Time>,
                     mut canvas: UniqueViewMut<Canvas>,
                     mut playing: UniqueViewMut<State<bool>>| {
        canvas.on(Layer::new(1)).image(
            frame,
            Rect::centered(Vec2::ZERO, Vec2::splat(9.0)),
            Color::WHITE,
        );
        if time.frame == 2 {
            playing.set(true);
        }
    };
    let free = move |mut assets: UniqueViewMut<Assets>| assets.remove(art);
    engine.during(false).on_update(menu)?.on_exit(free)?;
    let play = move |mut cameras: UniqueViewMut<Cameras>, mut canvas: UniqueViewMut<Canvas>| {
        cameras.main.position += Vec2::ZERO / Vec2::ZERO.length();
        canvas.on(Layer::new(1)).sprite(Sprite::new(frame));
    };
    engine.during(true).on_update(play)?;

    let window = window.size(40, 40).after_frame(|engine, mut shown| {
        print(format_args!("middle {:?}", shown.screenshot()?.get(20, 20)));
        if engine.unique::<Time>().frame == 6 {
            engine.world.remove_unique::<Audio>().map_err(Error::other)?;
        }
        Ok(())
    });
    window.run(engine)
}
