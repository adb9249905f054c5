/// A loaded sound, and how to play it. A small handle: each method gives a changed copy.
///
/// Two are equal if their settings are too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sound {
    pub(crate) index: usize,
    pub(crate) volume: f32,
    pub(crate) pitch: f32,
    pub(crate) looping: bool,
}

impl Sound {
    /// Multiplies its amplitude: 1 as recorded, 0 for silence, and at most 16.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Multiplies its speed, from 1/16 to 16: 2 is an octave up, and half as long.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// Repeats it, with no gap, until it is stopped.
    pub fn looping(self) -> Self {
        Self { looping: true, ..self }
    }
}
