//! Bowsprite's benchmarks. `docs/performance.md` has the method.

mod check;
mod run;

use anyhow::Result;
use bowsprite_oracle::CountingAllocator;
use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator::new();

/// Bowsprite's benchmarks.
#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON in place of a table
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Measures a scene, through the real GL calls with no display
    Run(run::Args),
}

fn main() -> Result<()> {
    let Cli { command, json } = Cli::parse();
    match command {
        Command::Run(args) => {
            if !args.end_to_end {
                choose_idle_driver();
            }
            let threads = args.threads.map_or(0, usize::from);
            rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
            print(&run::measure(&args)?, json)
        }
    }
}

fn print(result: &(impl serde::Serialize + std::fmt::Display), json: bool) -> Result<()> {
    println!("{}", if json { serde_json::to_string(result)? } else { result.to_string() });
    Ok(())
}

/// Makes Mesa take every call and draw nothing. macroquad crashes it without the second.
const IDLE_DRIVER: [(&str, &str); 2] = [("GALLIUM_NOOP", "1"), ("GALLIUM_THREAD", "0")];

#[allow(unsafe_code)]
fn choose_idle_driver() {
    for (name, value) in IDLE_DRIVER {
        // SAFETY: no other thread has been started.
        unsafe { std::env::set_var(name, value) };
    }
}
