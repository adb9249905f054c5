//! Draws the art in `assets/`. Rewrite it with `cargo run -p bowsprite-art`.

mod animals;
mod canvas;
mod fish;
mod huts;
mod jellies;
mod palette;
mod plants;
mod props;
mod ship;
mod sound;
mod species;
mod terrain;

use image::{ImageResult, RgbaImage};
use std::path::{Path, PathBuf};

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

fn images() -> [(PathBuf, RgbaImage); 6] {
    [
        (asset("animals.png"), animals::sheet()),
        (asset("fish.png"), fish::sheet()),
        (asset("jellies.png"), jellies::sheet()),
        (asset("props.png"), props::sheet().image),
        (asset("ship.png"), ship::draw()),
        (asset("terrain.png"), terrain::sheet()),
    ]
}

fn main() -> ImageResult<()> {
    sound::save().map_err(std::io::Error::other)?;
    for (path, image) in images() {
        image.save(&path)?;
        println!("wrote {}", path.display());
    }
    Ok(std::fs::write(asset("props.json"), props::sheet().json)?)
}

#[test]
fn committed_files_match_the_drawings() {
    let hint = "run `cargo run -p bowsprite-art`";
    for (path, drawn) in images() {
        let stored = image::open(&path).unwrap().into_rgba8();
        assert!(stored == drawn, "{} is stale: {hint}", path.display());
    }
    let stored = std::fs::read_to_string(asset("props.json")).unwrap();
    assert!(stored.lines().eq(props::sheet().json.lines()), "props.json is stale: {hint}");
}
