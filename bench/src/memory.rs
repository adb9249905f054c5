//! The resident memory of a process, on Linux.

#[derive(Clone, Copy)]
pub enum Figure {
    Now,
    Peak,
}

/// In bytes.
pub fn of(process: u32, figure: Figure) -> Option<u64> {
    let label = match figure {
        Figure::Now => "VmRSS:",
        Figure::Peak => "VmHWM:",
    };
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(label))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
