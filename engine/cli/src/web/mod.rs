//! `bowsprite web`

mod assets;
mod compile;
mod output;
mod project;
mod serve;
mod site;

use std::io::Write;
use std::path::PathBuf;

use self::compile::Cargo;
use self::project::Game;
use self::serve::Server;
use self::site::Site;
use crate::{Outcome, counted};

/// Build a game into a static web site
#[derive(clap::Args)]
pub struct Args {
    /// The package to build [default: the one that `cargo run` would]
    #[arg(short, long)]
    package: Option<String>,
    /// Build this binary
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    bin: Option<String>,
    /// Build this example
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// Features to turn on, between commas
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// One of the game's Cargo profiles, such as `dev`. `web` is `release` with full LTO, stripped
    #[arg(long, value_name = "NAME", default_value = compile::WEB)]
    profile: String,
    /// The page's title [default: that of the game's window]
    #[arg(long)]
    title: Option<String>,
    /// The folder to write [default: site/NAME in Cargo's target folder]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Then serve the site to this computer, until interrupted
    #[arg(long)]
    serve: bool,
    /// The port to serve on, or 0 for any that is free
    #[arg(long, default_value_t = 8080, requires = "serve")]
    port: u16,
}

pub fn run(args: &Args, out: &mut impl Write) -> Outcome {
    let game = Game::find(args)?;
    let folder =
        args.out.clone().unwrap_or_else(|| game.target_folder.join("site").join(&game.name));
    // Check the settings and the output folder first, since the build is slow.
    let assets = assets::gather(&game, &folder)?;
    let page = site::own_page(&game)?;
    output::check_room(&folder, site::ALWAYS)?;
    let server = args.serve.then(|| Server::listen(args.port)).transpose()?;
    let built = Cargo::for_wasm()?.build(&game, args)?;

    let site = Site::new(&game, &built, assets, page, args.title.as_deref())?;
    site.write(&folder)?;
    let (files, size) = (counted(site.names().count(), "file"), site.size().div_ceil(1000));
    writeln!(out, "wrote {}: {files}, {size} kB", folder.display())?;
    if let Some(server) = server {
        writeln!(out, "serving http://{}/", server.address()?)?;
        out.flush()?;
        server.run(&folder, &site.names().collect());
    }
    Ok(())
}
