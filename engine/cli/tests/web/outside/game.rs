//! A game in a folder of its own. It draws a square for each path among its arguments, and first
//! waits for those that start with `+`.

use bowsprite::prelude::*;
use bowsprite::{Download, host};

fn show(engine: &mut Engine, path: &str, place: usize) -> Result<(), Error> {
    let atlas = engine.load(path)?;
    let frame = engine.unique::<Assets>().frame_at(atlas, 0)?;
    engine.world.add_entity(Sprite::new(frame).at(vec2(20.0 * place as f32, 0.0)));
    Ok(())
}

fn main() -> Result<(), Error> {
    let (mut engine, mut later) = (Engine::new(), Vec::new());
    for (place, path) in host::args().iter().skip(1).filter_map(|it| it.to_str()).enumerate() {
        match path.strip_prefix('+') {
            Some(path) => later.push((path.to_owned(), place)),
            None => show(&mut engine, path, place)?,
        }
    }
    let download = Download::start(later.iter().map(|(path, _)| path))?;
    host::print(format_args!("progress {}", download.progress()));
    let window = Window::new("Outside").after_frame(move |engine, _| {
        if download.is_done()? && !later.is_empty() {
            later.drain(..).try_for_each(|(path, place)| show(engine, &path, place))?;
            host::print(format_args!("progress {}", download.progress()));
        }
        Ok(())
    });
    window.run(engine)
}
