//! What the demo leaves behind when it ends.

use bowsprite::host;
use bowsprite::prelude::*;
use bowsprite_demo::game::{Hero, Night, Phase};
use serde_json::{Map, Value, json};

use crate::options::Options;

pub fn last_frame(
    options: &Options,
    engine: &mut Engine,
    renderer: &str,
    screenshot: impl FnOnce(&mut Engine) -> Result<Image, Error>,
) -> Result<(), Error> {
    let stats = engine.stats();
    if let Some(path) = &options.screenshot {
        screenshot(engine)?.save_png(path)?;
        host::note(format_args!("Saved {}.", path.display()));
    }
    if options.stats {
        let stages =
            stats.stages.iter().map(|(name, time)| (name.into(), json!(time.as_secs_f64() * 1e3)));
        let breaks = stats.breaks.iter().map(|(name, count)| (name.into(), json!(count)));
        let line = json!({
            "sprites": stats.sprites,
            "visible": stats.visible,
            "draws": stats.draws,
            "uploaded_bytes": stats.uploaded_bytes,
            "gpu_bytes": stats.gpu_bytes,
            "breaks": breaks.collect::<Map<_, _>>(),
            "stages": stages.collect::<Map<_, _>>(),
            "renderer": renderer,
            "game": phase(engine).map(|_| game(engine)),
        });
        host::print(line);
    }
    Ok(())
}

/// Notes the state of the game if its phase is no longer the `last`.
pub fn change_of_phase(engine: &Engine, last: &mut Option<Phase>) {
    let now = phase(engine);
    if let Some(phase) = now.filter(|_| now != *last) {
        host::note(format_args!("{phase:?}: {}", game(engine)));
    }
    *last = now;
}

/// The other scenes have none.
fn phase(engine: &Engine) -> Option<Phase> {
    engine.world.borrow::<UniqueView<State<Phase>>>().ok().map(|state| state.get())
}

fn game(engine: &Engine) -> Value {
    let (night, hero) = (engine.unique::<Night>(), engine.unique::<Hero>());
    json!({
        "seconds": night.seconds,
        "kills": night.kills,
        "level": hero.level + 1,
        "health": hero.health,
        "position": hero.position.to_array(),
    })
}
