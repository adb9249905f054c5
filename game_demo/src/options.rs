//! The demo's flags.

use std::path::PathBuf;

use bowsprite_demo::{MAX_SPRITES, swarm, world};
use clap::{Parser, ValueEnum};

/// Scenes that show Bowsprite.
#[derive(Debug, Parser)]
#[command(version, after_help = [swarm::CONTROLS, world::CONTROLS].join("\n"))]
pub struct Options {
    /// What to show
    #[arg(long, value_enum, default_value_t = Scene::Swarm)]
    pub scene: Scene,
    /// How many sprites to start with [default: 2000 in the swarm, and 1000000 props in the world]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_SPRITES)))]
    pub sprites: Option<u32>,
    /// Stop after this many frames, with a fixed step and seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// What draws [default: a window if there is a display, or else the first of the others that works]
    #[arg(long, value_enum)]
    pub backend: Option<Backend>,
    /// Print the last frame's statistics as one line of JSON
    #[arg(long)]
    pub stats: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Scene {
    /// Fish and jellyfish from two sheets, over a sea drawn on the canvas
    Swarm,
    /// A generated landscape with a million props, to pan, zoom and edit
    World,
}

impl Scene {
    pub fn controls(self) -> &'static str {
        match self {
            Self::Swarm => swarm::CONTROLS,
            Self::World => world::CONTROLS,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Backend {
    /// OpenGL in a window
    Window,
    /// OpenGL with no display
    Egl,
    /// The engine's own rasteriser
    Software,
}
