//! What the demo leaves behind when it ends.

use bowsprite::host;
use bowsprite::prelude::*;
use serde_json::{Map, json};

use crate::options::Options;

pub fn last_frame(
    options: &Options,
    stats: Stats,
    renderer: &str,
    screenshot: impl FnOnce() -> Result<Image, Error>,
) -> Result<(), Error> {
    if let Some(path) = &options.screenshot {
        screenshot()?.save_png(path)?;
        host::note(format_args!("Saved {}.", path.display()));
    }
    if options.stats {
        let stages =
            stats.stages.iter().map(|(name, time)| (name.into(), json!(time.as_secs_f64() * 1e3)));
        let breaks = stats.breaks.iter().map(|(name, count)| (name.into(), json!(count)));
        let line = json!({
            "sprites": stats.sprites,
            "visible": stats.visible,
            "draws": stats.draws,
            "uploaded_bytes": stats.uploaded_bytes,
            "gpu_bytes": stats.gpu_bytes,
            "breaks": breaks.collect::<Map<_, _>>(),
            "stages": stages.collect::<Map<_, _>>(),
            "renderer": renderer,
        });
        host::print(line);
    }
    Ok(())
}
