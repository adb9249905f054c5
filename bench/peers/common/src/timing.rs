//! Frame times and the line of JSON that reports them.

use crate::args::Run;
use std::time::Instant;

const WARM_UP_FRAMES: usize = 10;

pub struct Timing {
    run: Run,
    frame_ms: Vec<f64>,
}

impl Timing {
    pub fn new(run: Run) -> Self {
        Self { run, frame_ms: Vec::new() }
    }

    /// Runs and times one frame.
    pub fn frame(&mut self, work: impl FnOnce()) {
        let start = Instant::now();
        work();
        self.frame_ms.push(start.elapsed().as_secs_f64() * 1e3);
    }

    /// Whether the warm-up and all the frames asked for have run.
    pub fn is_done(&self) -> bool {
        self.frame_ms.len() >= WARM_UP_FRAMES + self.run.frames
    }

    /// The result, once [`Self::is_done`].
    pub fn report(mut self, engine: &str, renderer: &str) -> String {
        let times = &mut self.frame_ms[WARM_UP_FRAMES..];
        times.sort_by(f64::total_cmp);
        let median = (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2.0;
        let p99 = times[(times.len() * 99).div_ceil(100) - 1];
        let (scene, sprites) = (self.run.scene.name(), self.run.sprites);
        let renderer = renderer.replace(|c: char| c == '"' || c == '\\' || c.is_control(), " ");
        format!(
            r#"{{"engine":"{engine}","scene":"{scene}","sprites":{sprites},"frame_ms":{median:.4},"p99_ms":{p99:.4},"renderer":"{renderer}"}}"#
        )
    }
}
