//! Draws a whole map.

use std::io::Write;
use std::path::Path;

use bowsprite::prelude::*;

use super::output::{self, Action};
use crate::{Outcome, counted};

#[derive(clap::Args)]
#[group(id = "map")]
#[command(next_help_heading = "For a map")]
pub struct Args {
    /// The level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Pixels to a pixel of the map [default: 1]
    #[arg(long)]
    scale: Option<f32>,
    /// Leave out a layer. It can be given several times
    #[arg(long, value_name = "NAME")]
    hide_layer: Vec<String>,
    /// Fill the picture with the map's background colour first
    #[arg(long)]
    background: bool,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|known| own.eq_ignore_ascii_case(known))
}

/// Maps and sheets share `.json` and `.xml`, and there one picture means a map.
pub fn is_meant(super::Args { file, out, map, .. }: &super::Args) -> bool {
    let Args { level, scale, hide_layer, background } = map;
    has_extension(file, &["tmx", "tmj", "tsx", "tsj", "world", "ldtk", "ldtkl"])
        || has_extension(file, &["json", "xml"]) && has_extension(out, &["png"])
        || level.is_some()
        || scale.is_some()
        || !hide_layer.is_empty()
        || *background
}

pub fn run(args: &super::Args, out: &mut impl Write) -> Outcome {
    let (options, path, scale) = (&args.map, &args.out, args.map.scale.unwrap_or(1.0));
    if !(scale.is_normal() && scale > 0.0) {
        return Err(format!("the scale {scale} is not a positive number").into());
    }
    if !has_extension(path, &["png"]) {
        return Err(format!(
            "a map is drawn to one picture, so {} must end in .png",
            path.display()
        )
        .into());
    }
    let mut engine = Engine::new();
    engine.unique::<Assets>().set_default_filter(if scale < 1.0 {
        Filter::Linear
    } else {
        Filter::Nearest
    });
    let mut map = match &options.level {
        Some(level) => engine.load_level(&args.file, level)?,
        None => engine.load_map(&args.file)?,
    };
    let existing = path.canonicalize().ok();
    if existing.is_some() && map.files().iter().any(|file| file.canonicalize().ok() == existing) {
        return Err(format!("{} was read for the map: give another --out", path.display()).into());
    }
    for name in &options.hide_layer {
        map.layer_mut(name)?.visible = false;
    }
    for layer in map.layers_mut() {
        layer.parallax = Vec2::ONE;
        layer.visible &= !options.hide_layer.contains(&layer.name);
    }

    let bounds = map.bounds();
    let size = (bounds.size() * scale).round().max(Vec2::ONE);
    let (UVec2 { x: width, y: height }, most) = (size.as_uvec2(), Image::MAX_SIDE);
    if width.max(height) > most {
        let advice = "give a smaller --scale";
        return Err(format!(
            "a picture of {width}x{height} is over the limit of {most} a side: {advice}"
        )
        .into());
    }
    engine.unique::<Screen>().resize(width, height);
    engine.unique::<Screen>().background =
        map.background.filter(|_| options.background).unwrap_or(Color::CLEAR);
    // The map is moved and not the camera, which would lose precision far from (0, 0).
    map.position = -bounds.min;
    let mut camera = Camera::default();
    (camera.position, camera.zoom) = ((size / 2.0).floor() / scale, scale);
    engine.unique::<Cameras>().main = camera;
    let (name, layers) = (map.name.clone(), counted(map.layers().len(), "layer"));
    engine.world.add_entity(map);

    let mut target = args.target()?;
    let picture = target.screenshot(&mut engine)?;
    if output::check(path, || Ok(picture.clone()))? == Action::Keep {
        return Ok(writeln!(out, "kept {}, which has the same pixels", path.display())?);
    }
    output::save(path, &picture)?;
    let (path, renderer) = (path.display(), target.renderer());
    Ok(writeln!(out, "wrote {name:?} ({layers}, {width}x{height}) to {path}, drawn by {renderer}")?)
}
