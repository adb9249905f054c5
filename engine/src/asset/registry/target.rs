//! Frames that cameras draw into, and when they do.

use glam::UVec2;

use crate::asset::{Assets, Filter, FrameId, PageId};
use crate::base::error::{Error, error};

/// A picture that [cameras draw into](crate::Camera::target), and that sprites show as any other
/// frame. It is drawn before whatever shows it: anew in each step, unless
/// [`Assets::set_redraw`] says otherwise.
///
/// It is an atlas of one frame: `assets.remove(target.frame().atlas())` frees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    frame: FrameId,
    size: UVec2,
}

impl Target {
    /// The whole picture, with its pivot in the middle.
    pub fn frame(self) -> FrameId {
        self.frame
    }

    /// In pixels.
    pub fn size(self) -> UVec2 {
        self.size
    }
}

/// When a [`Target`] is cleared and drawn. In any other step it keeps its picture, and its cameras
/// cost no culling, sorting or draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Redraw {
    /// In each step.
    #[default]
    Always,
    /// Once in this many steps, as for a minimap.
    Every(u32),
    /// The first time, and then after [`Assets::request_redraw`].
    OnRequest,
    /// Its cameras draw on top of it in each step, as for scorch marks. Only
    /// [`Assets::request_redraw`] clears it.
    Accumulate,
}

pub(crate) struct TargetState {
    pub target: Target,
    pub page: PageId,
    redraw: Redraw,
    /// Steps since it was last drawn.
    age: u32,
    /// It is to be cleared and drawn. This holds until a camera has drawn it in a step.
    is_requested: bool,
    /// A camera has drawn into it since it was last cleared.
    has_picture: bool,
    /// The game has yet to hear that its picture was lost.
    was_lost: bool,
    /// The coming frame is a step's. A screenshot's repeats the last step's canvas, which must not
    /// accumulate twice.
    is_stepping: bool,
}

impl TargetState {
    /// Whether the coming frame starts it clear.
    pub fn starts_clear(&self) -> bool {
        self.is_requested || self.redraw == Redraw::Always
    }

    /// Whether its cameras draw in the coming frame.
    fn is_due(&self) -> bool {
        self.starts_clear() || self.redraw == Redraw::Accumulate && self.is_stepping
    }

    /// Records whether a camera draws into it in this frame. Returns whether the frame clears it.
    pub fn end_frame(&mut self, is_drawn: bool) -> bool {
        let clears = self.starts_clear() && (is_drawn || self.has_picture);
        self.has_picture = is_drawn || self.has_picture && !clears;
        if std::mem::take(&mut self.is_stepping) && is_drawn {
            (self.is_requested, self.age) = (false, 0);
        }
        clears
    }
}

impl Assets {
    /// Registers a render target of `size` pixels. It is a texture of its own, and takes as much
    /// memory as an image of that size.
    ///
    /// # Errors
    /// If the filter is [`Filter::Mipmapped`], if there would be more than 4,095 targets, or as
    /// [`Assets::add_blank`].
    pub fn add_target(&mut self, size: UVec2, filter: Filter) -> Result<Target, Error> {
        if filter == Filter::Mipmapped {
            return Err(error!(Invalid, "a target has no mipmaps: use Filter::Linear"));
        }
        let frame =
            self.register_blank(size, filter, true).map_err(|error| error.within("a target"))?;
        let (target, page) = (Target { frame, size }, self.record(frame)?.page);
        self.targets.push(TargetState {
            target,
            page,
            redraw: Redraw::Always,
            age: 0,
            is_requested: true,
            has_picture: false,
            was_lost: false,
            is_stepping: true,
        });
        Ok(target)
    }

    /// Sets when a target is cleared and drawn.
    ///
    /// # Errors
    /// If the target has been removed, or for `Redraw::Every(0)`.
    pub fn set_redraw(&mut self, target: Target, redraw: Redraw) -> Result<(), Error> {
        if redraw == Redraw::Every(0) {
            return Err(error!(Invalid, "a target cannot be drawn once in 0 steps"));
        }
        self.target_mut(target).map(|state| state.redraw = redraw)
    }

    /// Has a target cleared and drawn in this step, or in the next if called between steps.
    ///
    /// # Errors
    /// If the target has been removed.
    pub fn request_redraw(&mut self, target: Target) -> Result<(), Error> {
        self.target_mut(target).map(|state| state.is_requested = true)
    }

    /// Whether a target's cameras draw in this step, so that a system can skip the canvas calls
    /// that only they show. False for a removed target.
    pub fn is_redraw_due(&self, target: Target) -> bool {
        self.target(target).is_some_and(TargetState::is_due)
    }

    /// Whether a target has lost its picture since the last call: to a lost context, or because a
    /// step was not drawn. It is then cleared and drawn again unasked, which restores all but what
    /// had [accumulated](Redraw::Accumulate). The game has to draw that again.
    ///
    /// # Errors
    /// If the target has been removed.
    pub fn take_lost(&mut self, target: Target) -> Result<bool, Error> {
        self.target_mut(target).map(|state| std::mem::take(&mut state.was_lost))
    }

    pub(crate) fn target(&self, target: Target) -> Option<&TargetState> {
        self.targets.iter().find(|state| state.target == target)
    }

    fn target_mut(&mut self, target: Target) -> Result<&mut TargetState, Error> {
        let state = self.targets.iter_mut().find(|state| state.target == target);
        state.ok_or_else(|| error!(Stale, "the target was removed"))
    }

    /// Call it as a step begins.
    pub(crate) fn age_targets(&mut self) {
        for state in &mut self.targets {
            (state.age, state.is_stepping) = (state.age.saturating_add(1), true);
            state.is_requested |= matches!(state.redraw, Redraw::Every(n) if state.age >= n);
        }
    }

    /// Call it before a frame for a backend that missed the last one, whose targets are blank.
    pub(crate) fn lose_targets(&mut self) {
        for state in &mut self.targets {
            state.was_lost |= std::mem::take(&mut state.has_picture);
            state.is_requested = true;
        }
    }
}
