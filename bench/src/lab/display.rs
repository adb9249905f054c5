//! A virtual X display, for a peer that cannot draw without a window.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

pub struct Xvfb {
    server: Child,
    /// For `DISPLAY`.
    pub name: String,
}

impl Xvfb {
    pub fn start() -> Result<Self> {
        // It finds a free number, and writes it once it is ready.
        let server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1280x720x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context(
                "cannot start Xvfb, which macroquad's window needs (Debian's package: xvfb)",
            )?;
        let (mut xvfb, mut number) = (Self { server, name: String::new() }, String::new());
        if let Some(output) = &mut xvfb.server.stdout {
            BufReader::new(output).read_line(&mut number)?;
        }
        ensure!(!number.is_empty(), "Xvfb ended before it had a display");
        xvfb.name = format!(":{}", number.trim());
        Ok(xvfb)
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
