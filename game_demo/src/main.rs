//! Builds the scene that the flags ask for, and runs it in a window or offscreen.

mod link;
mod options;
mod report;

use std::process::ExitCode;

use bowsprite::Saves;
use bowsprite::host;
use bowsprite::prelude::*;
use bowsprite_demo::visit::{self, Visit};
use bowsprite_demo::{Scene, battle, game, lights, particles, platformer, swarm, world};
use clap::{CommandFactory, Parser};

use crate::options::{Backend, Options};

const FIXED_STEP: f64 = 1.0 / 60.0;
/// For a run offscreen that names no number.
const DEFAULT_FRAMES: u64 = 60;

fn main() -> ExitCode {
    let mut args = host::args();
    if cfg!(target_arch = "wasm32") {
        args = link::flags(Options::command(), args);
    }
    match Options::try_parse_from(args).map(run) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => host::fail(format_args!("error: {error}")),
        Err(refusal) if refusal.use_stderr() => host::fail(refusal.to_string().trim_end()),
        Err(help) => {
            host::print(help.to_string().trim_end());
            ExitCode::SUCCESS
        }
    }
}

fn run(mut options: Options) -> Result<(), Error> {
    let target = match options.backend {
        Some(Backend::Egl) => Offscreen::egl()?,
        Some(Backend::Software) => Offscreen::software(),
        None if !Window::has_display() => {
            let target = Offscreen::egl().unwrap_or_else(|_| Offscreen::software());
            let renderer = target.renderer();
            host::note(format_args!("There is no display, so drawing offscreen with {renderer}."));
            target
        }
        Some(Backend::Window) | None => return run_in_window(options),
    };
    if !options.stats {
        options.screenshot.get_or_insert_with(|| "bowsprite.png".into());
    }
    options.frames.get_or_insert(DEFAULT_FRAMES);
    run_offscreen(&options, target)
}

fn build(options: &Options) -> Result<Engine, Error> {
    let mut engine = build_scene(options.scene, options.sprites, options)?;
    if !matches!(options.scene, Scene::Game | Scene::Platformer) {
        engine.on_update(visit::quit_on_escape)?;
        // A run of so many frames has no player.
        if options.frames.is_none() {
            visit::show_controls(&mut engine, options.scene)?;
        }
    }
    Ok(engine)
}

fn build_scene(scene: Scene, sprites: Option<u32>, options: &Options) -> Result<Engine, Error> {
    let clock = || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), host::clock());
    let seed = if options.frames.is_some() { 1 } else { clock() };
    let mut engine = Engine::new();
    match scene {
        Scene::Game => {
            let setup = game::Setup { seed, horde: sprites, autoplay: options.autoplay };
            game::build(&mut engine, setup)?;
        }
        Scene::Platformer => {
            // A run with no player leaves the player's saves alone.
            let saves = match options.autoplay || options.frames.is_some() {
                true => Saves::in_memory(),
                false => Saves::open("Bowsprite", "Wick").unwrap_or_else(|error| {
                    host::note(error);
                    Saves::in_memory()
                }),
            };
            platformer::build(&mut engine, saves, options.autoplay)?;
        }
        Scene::Swarm => swarm::build(&mut engine, sprites, seed)?,
        Scene::Battle => battle::build(&mut engine, sprites, seed)?,
        Scene::Lights => lights::build(&mut engine, sprites)?,
        Scene::Particles => particles::build(&mut engine, sprites, seed)?,
        Scene::World => world::build(&mut engine, sprites, seed)?,
    }
    engine.add_overlay(Key::F3)?;
    Ok(engine)
}

/// Replaces the engine if its scene asks for another.
fn go_visiting(engine: &mut Engine, options: &Options) -> Result<(), Error> {
    let wanted = engine.world.borrow::<UniqueView<Visit>>().ok().and_then(|visit| visit.0);
    let Some(scene) = wanted else { return Ok(()) };
    let volume = engine.unique::<Audio>().master_volume();
    *engine = build_scene(scene, None, options)?;
    engine.unique::<Audio>().set_master_volume(volume);
    if scene != Scene::Game {
        visit::add_way_back(engine)?;
        visit::show_controls(engine, scene)?;
    }
    host::note(scene.controls());
    Ok(())
}

fn run_offscreen(options: &Options, mut target: Offscreen) -> Result<(), Error> {
    let mut engine = build(options)?;
    if let Some((width, height)) = options.size {
        engine.unique::<Screen>().resize(width, height);
    }
    // Only the last two frames need drawing: the first of them gives the backend what it lacks.
    for left in (0..options.frames.unwrap_or(DEFAULT_FRAMES)).rev() {
        if left < 2 { target.step(&mut engine, FIXED_STEP) } else { engine.step(FIXED_STEP) }?;
    }
    let renderer = target.renderer().to_owned();
    report::last_frame(options, &mut engine, &renderer, |engine| target.screenshot(engine))
}

fn run_in_window(options: Options) -> Result<(), Error> {
    let engine = build(&options)?;
    let mut window = Window::new("Bowsprite");
    if let Some((width, height)) = options.size {
        window = window.size(width, height);
    }
    match options.frames {
        Some(_) => window = window.frame_time(FIXED_STEP),
        None => host::note(options.scene.controls()),
    }
    let mut stage = None;
    let window = window.after_frame(move |engine, mut shown| {
        if options.stats {
            report::change_of_stage(engine, &mut stage);
        }
        if Some(engine.unique::<Time>().frame) == options.frames {
            engine.unique::<Screen>().quit();
        }
        if !engine.unique::<Screen>().is_quitting() {
            return go_visiting(engine, &options);
        }
        let renderer = shown.renderer().to_owned();
        report::last_frame(&options, engine, &renderer, |_| shown.screenshot())
    });
    window.run(engine)
}
