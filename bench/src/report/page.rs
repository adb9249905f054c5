//! A Markdown file with a part that the report owns.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};

const START: &str = "<!-- bench report: start -->";
const END: &str = "<!-- bench report: end -->";

pub struct Page(PathBuf);

impl Page {
    /// Fails now if it could not be filled in later.
    pub fn open(path: PathBuf) -> Result<Self> {
        let page = Self(path);
        page.read().map(|_| page)
    }

    /// Reads the file again, so that edits made during a long run are kept.
    pub fn fill(&self, figures: &str) -> Result<()> {
        let (mut text, part) = self.read()?;
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text.replace_range(part, &format!("\n{figures}\n").replace('\n', line_end));
        fs::write(&self.0, text).with_context(|| format!("cannot write {}", self.0.display()))
    }

    fn read(&self) -> Result<(String, Range<usize>)> {
        let path = self.0.display();
        let text = fs::read_to_string(&self.0).with_context(|| format!("cannot read {path}"))?;
        let start = text.find(START).map(|at| at + START.len());
        let part = start.and_then(|start| Some(start..start + text[start..].find(END)?));
        Ok((text, part.with_context(|| format!("{path} needs the line {START}, and then {END}"))?))
    }
}
