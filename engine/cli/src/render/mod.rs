//! `bowsprite render`

mod folder;
mod frames;
mod map;
mod output;

use std::io::Write;
use std::path::PathBuf;

use bowsprite::{Error, Offscreen};

use crate::{Outcome, check_route};

/// Draw a map, or every frame of a sheet, through the engine to PNG files
#[derive(clap::Args)]
pub struct Args {
    /// A Tiled map, an LDtk project, a sheet, an image or a folder of images
    file: PathBuf,
    /// For a map, the PNG file to write. Otherwise the folder to write NAME.png in, for each frame.
    /// A missing folder is made
    #[arg(short, long, value_name = "PATH")]
    out: PathBuf,
    /// What draws [default: egl where it works, or else software]
    #[arg(long)]
    backend: Option<Backend>,
    #[command(flatten)]
    map: map::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    /// OpenGL with no window, on Linux
    Egl,
    /// The engine's own rasteriser
    Software,
}

pub fn run(args: &Args, out: &mut impl Write) -> Outcome {
    check_route(&args.out)?;
    if map::is_meant(args) { map::run(args, out) } else { frames::run(args, out) }
}

impl Args {
    fn target(&self) -> Result<Offscreen, Error> {
        match self.backend {
            Some(Backend::Egl) => Offscreen::egl(),
            Some(Backend::Software) => Ok(Offscreen::software()),
            None => Ok(Offscreen::egl().unwrap_or_else(|_| Offscreen::software())),
        }
    }
}
