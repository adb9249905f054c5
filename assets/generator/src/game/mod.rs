//! The pictures and the map of the game, in `assets/game/`. The moon lights them from the upper left.

pub mod brush;
mod colors;
mod effects;
mod enemies;
mod ground;
mod hero;
mod interface;
mod light;
mod logo;
mod map;
mod scenery;
pub mod sheet;

use crate::Files;

pub fn files() -> Files {
    let mut files = Files::default();
    let sheets = [
        ("hero", hero::sheet()),
        ("vermin", enemies::vermin()),
        ("undead", enemies::undead()),
        ("fiends", enemies::fiends()),
        ("effects", effects::sheet()),
        ("interface", interface::sheet()),
    ];
    for (name, sheet) in sheets {
        let (image, json) = sheet.pack(name);
        files.images.push((format!("game/{name}.png"), image));
        files.texts.push((format!("game/{name}.json"), json));
    }
    let (tmx, ground) = map::draw();
    files.texts.push(("game/moor.tmx".into(), tmx));
    let loose = [
        ("ground", ground),
        ("scenery", scenery::tileset()),
        ("glow", light::glow()),
        ("vignette", light::vignette()),
    ];
    files.images.extend(loose.map(|(name, image)| (format!("game/{name}.png"), image)));
    files
}
