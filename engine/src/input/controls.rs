//! What a game wants of its window while it runs. The platform carries it out after each frame.

use std::sync::Arc;

use super::{Cursor, Icon, Pad, Rumble, Screen};
use crate::asset::Image;
use crate::base::linking::LinkFlag;
use crate::base::math::Rect;

/// Set by every method here, so that a game that calls none does not link the code behind them.
static ANY_USED: LinkFlag = LinkFlag::new();

/// The settings that only the game changes. The platform compares them with those it last applied.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Preferences {
    /// `None` leaves the window's own.
    pub title: Option<Arc<str>>,
    pub icon: Option<Icon>,
    pub cursor: Cursor,
    pub lacks_vsync: bool,
    pub frame_cap: Option<u32>,
    pub runs_while_hidden: bool,
}

/// What the player can change too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WindowState {
    pub is_fullscreen: bool,
    pub is_hidden: bool,
}

/// Where a request to close has got to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Closing {
    /// The next step will see it.
    pub is_due: bool,
    /// This step sees it.
    is_seen: bool,
    /// The game has refused the last request.
    pub is_refused: bool,
    /// The browser closes the page itself, and may yet stay on it. So the game must not quit.
    pub is_the_browsers: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Controls {
    pub preferences: Preferences,
    pub state: WindowState,
    pub closing: Closing,
    /// A switch that the window has not been asked for yet.
    pub fullscreen: Option<bool>,
    /// Text for the window to put on the clipboard. With no window, this is the clipboard.
    pub copied: Option<String>,
    pub wants_paste: bool,
    /// The clipboard's text, for the next step.
    pub arrived: Option<String>,
    pasted: Option<String>,
    /// The text field that has the focus in this step, in points.
    pub text_area: Option<Rect>,
    /// For each pad, the latest that it has not been sent yet.
    pub rumbles: [Option<Rumble>; Pad::MAX],
}

impl Controls {
    pub fn any_used() -> bool {
        ANY_USED.is_set()
    }
}

/// The window while the game runs. These may be called before it opens, and with no window at all.
impl Screen {
    /// The lowest [frame cap](Screen::set_frame_cap). A longer frame would lose game time.
    pub const MIN_FRAME_CAP: u32 = 4;

    /// Sets the title of the window, or of the page. Control characters become spaces.
    pub fn set_title(&mut self, title: impl AsRef<str>) {
        let (title, current) = (title.as_ref(), &mut self.controls_mut().preferences.title);
        if current.as_deref() != Some(title) {
            *current = Some(title.replace(char::is_control, " ").into());
        }
    }

    /// Sets the icon of the window, of the Dock's entry on macOS, or of the browser's tab. An image
    /// of any size is scaled to fit a square, and pixel art stays sharp.
    pub fn set_icon(&mut self, image: &Image) {
        self.controls_mut().preferences.icon = Some(Icon::new(image));
    }

    /// Sets how the pointer looks over the game. Setting the same in every frame costs nothing.
    pub fn set_cursor(&mut self, cursor: &Cursor) {
        self.controls_mut().preferences.cursor = cursor.clone();
    }

    /// How the pointer looks over the game.
    pub fn cursor(&self) -> &Cursor {
        &self.controls().preferences.cursor
    }

    /// Asks to cover the display that the window is on, or to go back to the size it had.
    /// [`is_fullscreen`](Screen::is_fullscreen) follows when it has; with no window, at once.
    ///
    /// A browser allows it only just after a key, click or touch, so there it may wait for the next.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        let has_window = self.has_window();
        let controls = self.controls_mut();
        controls.fullscreen = Some(fullscreen);
        if !has_window {
            controls.state.is_fullscreen = fullscreen;
        }
    }

    /// Whether the game covers the display. The player can change that too.
    pub fn is_fullscreen(&self) -> bool {
        self.controls().state.is_fullscreen
    }

    /// Sets whether a frame waits for the display's refresh, as it does by default. On macOS and
    /// the web it always waits, and elsewhere the driver's own settings have the last word.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.controls_mut().preferences.lacks_vsync = !vsync;
    }

    /// What [`Screen::set_vsync`] set.
    pub fn vsync(&self) -> bool {
        !self.controls().preferences.lacks_vsync
    }

    /// Sets the most frames in a second, which is at least [`Screen::MIN_FRAME_CAP`]. The window
    /// sleeps between them. By default there is no cap.
    pub fn set_frame_cap(&mut self, frames_per_second: Option<u32>) {
        self.controls_mut().preferences.frame_cap =
            frames_per_second.map(|cap| cap.max(Self::MIN_FRAME_CAP));
    }

    /// The most frames in a second.
    pub fn frame_cap(&self) -> Option<u32> {
        self.controls().preferences.frame_cap
    }

    /// Whether the window is minimised or wholly covered, or the page's tab is in the background.
    ///
    /// One step sees this, and can pause or save. Then no step runs until the game is shown again.
    pub fn is_hidden(&self) -> bool {
        self.controls().state.is_hidden
    }

    /// Makes a [hidden](Screen::is_hidden) game go on at 20 frames a second, as one on a network
    /// must. It has no effect on the web, where the browser stops the frames.
    pub fn set_runs_while_hidden(&mut self, runs: bool) {
        self.controls_mut().preferences.runs_while_hidden = runs;
    }

    /// Whether the player has asked to close the window or leave the page. One step sees this, and
    /// its update systems can save. The game then quits, unless one calls [`Screen::keep_open`].
    pub fn close_requested(&self) -> bool {
        self.controls().closing.is_seen
    }

    /// Refuses this step's [request to close](Screen::close_requested). A browser asks the player
    /// instead, in its own words.
    pub fn keep_open(&mut self) {
        self.controls_mut().closing.is_refused = true;
    }

    /// Does what the window's close button does, for a menu or a test: the next step sees
    /// [`Screen::close_requested`].
    pub fn request_close(&mut self) {
        self.controls_mut().closing.is_due = true;
    }

    /// Puts text on the clipboard. A browser may refuse, with a warning, unless the player has just
    /// pressed something. With no window, the clipboard is this screen's own.
    pub fn copy(&mut self, text: impl Into<String>) {
        // A NUL would end the text on Windows.
        self.controls_mut().copied = Some(text.into().replace('\0', ""));
    }

    /// Asks for the clipboard's text, which a later step finds in [`Screen::pasted`]. A browser asks
    /// the player first, unless they have just pressed the shortcut for pasting.
    pub fn paste(&mut self) {
        self.controls_mut().wants_paste = true;
    }

    /// The answer to [`Screen::paste`], for one step. Its lines end in `\n`. It is empty if the
    /// clipboard has no text, or cannot be read.
    pub fn pasted(&self) -> Option<&str> {
        self.controls().pasted.as_deref()
    }

    /// Asks for [typed text](crate::Input::typed) until the next frame. Call it in each frame in
    /// which a text field has the focus. It turns on the input method, whose list appears beside
    /// the area, and a phone's keyboard. The area is in points from the top left of the screen.
    pub fn want_text(&mut self, area: Rect) {
        self.controls_mut().text_area = Some(area);
    }

    /// The area that this step, or between steps the last one, gave to [`Screen::want_text`].
    pub fn text_area(&self) -> Option<Rect> {
        self.controls().text_area
    }

    fn controls(&self) -> &Controls {
        ANY_USED.set();
        &self.controls
    }

    pub(super) fn controls_mut(&mut self) -> &mut Controls {
        ANY_USED.set();
        &mut self.controls
    }

    /// Shows the step what has come since the last.
    pub(crate) fn begin_step(&mut self) {
        let has_window = self.has_window();
        self.controls.text_area = None;
        let Controls { closing, copied, wants_paste, arrived, pasted, .. } = &mut self.controls;
        closing.is_seen = std::mem::take(&mut closing.is_due);
        closing.is_refused &= !closing.is_seen;
        if !has_window && std::mem::take(wants_paste) {
            *arrived = Some(copied.clone().unwrap_or_default());
        }
        *pasted = arrived.take().map(|text| text.replace("\r\n", "\n"));
    }

    /// Quits if the step saw a request to close and did not refuse it.
    pub(crate) fn end_step(&mut self) {
        let closing = &mut self.controls.closing;
        if std::mem::take(&mut closing.is_seen)
            && !std::mem::take(&mut closing.is_the_browsers)
            && !closing.is_refused
        {
            self.quit();
        }
    }
}
