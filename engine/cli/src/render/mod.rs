//! `bowsprite render`

mod folder;
mod frames;

use std::io::Write;
use std::path::PathBuf;

use bowsprite::{Error, Offscreen};

use crate::Outcome;

/// Draw every frame of a sheet through the engine, each to a PNG file
#[derive(clap::Args)]
pub struct Args {
    /// A sheet, an image or a folder of images
    file: PathBuf,
    /// The folder to write NAME.png in, for each frame. It is made if it is missing
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// What draws [default: egl where it works, or else software]
    #[arg(long)]
    backend: Option<Backend>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    /// OpenGL with no window, on Linux
    Egl,
    /// The engine's own rasteriser
    Software,
}

pub fn run(args: &Args, out: &mut impl Write) -> Outcome {
    frames::run(args, out)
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
