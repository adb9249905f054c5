//! Draws each frame of an atlas as a sprite.

use std::io::Write;

use bowsprite::prelude::*;

use super::Args;
use super::folder::{Folder, without_image_extension};
use super::output::{self, Action};
use crate::{Outcome, counted};

pub fn run(args: &Args, out: &mut impl Write) -> Outcome {
    let atlas = Atlas::load(&args.file)?;
    // The frame of a plain image has lost its extension already.
    let file = args.file.to_string_lossy();
    let is_image = without_image_extension(&file) != file;
    let mut folder = Folder::new(&args.out, atlas.files())?;
    let mut jobs = Vec::new();
    for frame in atlas.frames() {
        let name = frame.name();
        let stem = if is_image { name.into() } else { without_image_extension(name) };
        jobs.push((folder.place(&stem)?, frame.full_size()));
    }

    let (mut engine, mut target) = (Engine::new(), args.target()?);
    let atlas = engine.add_atlas(atlas)?;
    let frames: Vec<_> = engine.unique::<Assets>().frames(atlas)?.collect();
    let entity = engine.world.add_entity(Sprite::empty());
    engine.unique::<Screen>().background = Color::CLEAR;
    let mut draw = |i: usize| -> Outcome<Image> {
        let (path, size) = &jobs[i];
        engine.unique::<Screen>().resize(size.x, size.y);
        let top_left = -(size / 2).as_vec2();
        let sprite = Sprite::new(frames[i]).size(size.as_vec2()).pivot(Vec2::ZERO).at(top_left);
        engine.world.add_component(entity, sprite);
        Ok(target
            .screenshot(&mut engine)
            .map_err(|error| format!("{}: {error}", path.display()))?)
    };
    // Every file is checked before any is written.
    let mut wanted = Vec::new();
    for (i, (path, _)) in jobs.iter().enumerate() {
        wanted.extend((output::check(path, || draw(i))? == Action::Write).then_some((i, path)));
    }
    wanted.iter().try_for_each(|&(i, path)| output::save(path, &draw(i)?))?;

    let (frames, renderer) = (counted(wanted.len(), "frame"), target.renderer());
    write!(out, "wrote {frames} to {}, drawn by {renderer}", args.out.display())?;
    match jobs.len() - wanted.len() {
        0 => Ok(writeln!(out)?),
        kept => Ok(writeln!(out, "; kept {} with the same pixels", counted(kept, "file"))?),
    }
}
