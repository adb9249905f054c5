//! A decoded sound.

/// At least one frame, of one or two channels.
pub(crate) struct Samples {
    /// Interleaved.
    pub data: Vec<i16>,
    pub channels: usize,
    /// Frames a second.
    pub rate: u32,
}

impl Samples {
    pub fn frames(&self) -> usize {
        self.data.len() / self.channels
    }

    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate)
    }
}

impl std::fmt::Debug for Samples {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} x {} samples at {} Hz", self.channels, self.frames(), self.rate)
    }
}
