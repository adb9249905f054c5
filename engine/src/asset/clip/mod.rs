//! Animations: a [`Clip`] as a game describes it, and the timeline that it is compiled to.

pub(super) mod timeline;
pub(super) mod timelines;

use std::time::Duration;

use super::{AtlasId, FrameId};

/// An animation, ready for [`Assets::add_clip`](crate::Assets::add_clip). It loops unless told
/// otherwise, and its frames are all in one atlas.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub(super) frames: Frames,
    pub(super) playback: Playback,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Frames {
    Listed(Vec<FrameId>),
    Following { first: FrameId, count: usize },
    Numbered { atlas: AtlasId, prefix: String },
}

/// An animation as a sheet states it. [`Assets::clip`](crate::Assets::clip) finds it by name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedClip {
    /// Unique in its atlas.
    pub name: String,
    /// Places in [`Atlas::frames`](crate::Atlas::frames). There is at least one.
    pub frames: Vec<usize>,
    /// One for each frame.
    pub durations: Vec<Duration>,
    /// Whether it starts from the last frame.
    pub reversed: bool,
    /// Whether it turns round at each end.
    pub ping_pong: bool,
    /// How often it runs from one end to the other, so that there and back is 2. `None` loops.
    pub passes: Option<u32>,
}

impl NamedClip {
    /// How long a frame shows where its sheet does not say.
    pub(super) const DEFAULT_DURATION: Duration = Duration::from_millis(100);

    pub(super) fn looping(name: String, steps: impl Iterator<Item = (usize, Duration)>) -> Self {
        let (frames, durations) = steps.unzip();
        Self { name, frames, durations, reversed: false, ping_pong: false, passes: None }
    }

    pub(super) fn playback(&self) -> Playback {
        Playback {
            reversed: self.reversed,
            ping_pong: self.ping_pong,
            length: self.passes.map_or(Length::Endless, Length::Passes),
            ..Playback::looping(Pace::Durations(self.durations.clone()))
        }
    }
}

/// How a clip plays, apart from which frames it has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Playback {
    pub pace: Pace,
    pub reversed: bool,
    pub ping_pong: bool,
    pub length: Length,
    pub marks: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pace {
    Fps(f32),
    /// One for each frame.
    Durations(Vec<Duration>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Length {
    Endless,
    /// A cycle of a ping-pong is there and back.
    Cycles(u32),
    /// A pass of a ping-pong is one way. There is at least one.
    Passes(u32),
}

impl Playback {
    pub fn looping(pace: Pace) -> Self {
        Self { pace, reversed: false, ping_pong: false, length: Length::Endless, marks: Vec::new() }
    }
}

impl Clip {
    /// Shows frame `floor(time * fps) % count` of `frames`. If `fps` is not a positive number,
    /// the clip stays on its first frame.
    pub fn new(frames: impl IntoIterator<Item = FrameId>, fps: f32) -> Self {
        let frames = Frames::Listed(frames.into_iter().collect());
        Self { frames, playback: Playback::looping(Pace::Fps(fps)) }
    }

    /// Like [`Clip::new`], over `first` and the frames after it in its atlas, which in a grid run
    /// row by row. `count` is clamped to the frames that there are, and to at least 1.
    pub fn run(first: FrameId, count: usize, fps: f32) -> Self {
        let frames = Frames::Following { first, count };
        Self { frames, playback: Playback::looping(Pace::Fps(fps)) }
    }

    /// Like [`Clip::new`], over the frames named `prefix` and a number, in the order of the
    /// numbers. A separator and a file extension are passed over: `"run"` finds `run1`, `run_2`,
    /// `run/03` and `run (10).png`, and not `run_fast_1`. A reload looks for the frames again.
    pub fn numbered(atlas: AtlasId, prefix: &str, fps: f32) -> Self {
        let frames = Frames::Numbered { atlas, prefix: prefix.to_owned() };
        Self { frames, playback: Playback::looping(Pace::Fps(fps)) }
    }

    /// Shows each frame for its own time.
    pub fn timed(frames: impl IntoIterator<Item = (FrameId, Duration)>) -> Self {
        let (frames, durations) = frames.into_iter().unzip();
        let playback = Playback::looping(Pace::Durations(durations));
        Self { frames: Frames::Listed(frames), playback }
    }

    /// Replaces the rate or the durations.
    pub fn fps(mut self, fps: f32) -> Self {
        self.playback.pace = Pace::Fps(fps);
        self
    }

    /// Plays one cycle, rests on its last frame and sends
    /// [`Finished`](crate::ClipEventKind::Finished) when that frame's time is up.
    pub fn once(self) -> Self {
        self.times(1)
    }

    /// Like [`Clip::once`], after `cycles` cycles (at least 1).
    pub fn times(mut self, cycles: u32) -> Self {
        self.playback.length = Length::Cycles(cycles.max(1));
        self
    }

    /// Plays for ever. A new clip does, but one [from a sheet](crate::Assets::copy_clip) may not.
    pub fn looping(mut self) -> Self {
        self.playback.length = Length::Endless;
        self
    }

    /// Plays from the last frame to the first.
    pub fn reversed(mut self) -> Self {
        self.playback.reversed = true;
        self
    }

    /// Plays there and back, showing each end once: 1 2 3 2 1 2.
    pub fn ping_pong(mut self) -> Self {
        self.playback.ping_pong = true;
        self
    }

    /// Sends [`Marked`](crate::ClipEventKind::Marked) each time that the clip reaches this frame,
    /// counted from 0 in the order that the frames were given.
    pub fn mark(mut self, frame: usize) -> Self {
        self.playback.marks.push(frame);
        self
    }
}
