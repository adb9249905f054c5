//! Draws the PNGs in `assets/`. Rewrite them with `cargo run -p bowsprite-art`.

mod canvas;
mod fish;
mod jellies;
mod palette;
mod ship;
mod species;

use image::{ImageResult, RgbaImage};
use std::path::{Path, PathBuf};

fn images() -> [(PathBuf, RgbaImage); 3] {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    [
        (assets.join("fish.png"), fish::sheet()),
        (assets.join("jellies.png"), jellies::sheet()),
        (assets.join("ship.png"), ship::draw()),
    ]
}

fn main() -> ImageResult<()> {
    for (path, image) in images() {
        image.save(&path)?;
        println!("wrote {}", path.display());
    }
    Ok(())
}

#[test]
fn committed_pngs_match_the_drawings() {
    for (path, drawn) in images() {
        let stored = image::open(&path).unwrap().into_rgba8();
        let hint = "run `cargo run -p bowsprite-art`";
        assert!(stored == drawn, "{} is stale: {hint}", path.display());
    }
}
