//! Menus and HUDs, in immediate mode. This folder uses only the engine's public API.
//!
//! A frame has three parts. `read` turns the input into events for the widgets that the player
//! sees, which are the last frame's. The game's systems then declare this frame's widgets, each of
//! which takes its events. Last, `show` lays them out, draws them, and blocks their input.
//!
//! So only a widget that was seen, and is still declared, can be pressed. Lengths are in UI units,
//! which become points only in `paint` and at the edges of the API.

mod art;
mod editor;
mod field_line;
mod focus;
mod guard;
mod keyboard;
mod keys;
mod layout;
mod paint;
mod pointer;
mod scroll;
mod skin;
mod systems;
mod tree;
mod widget;
mod widgets;

use glam::Vec2;
use shipyard::Unique;

use self::editor::{Edit, Editor};
use self::focus::Focus;
use self::guard::Guard;
use self::keyboard::Keyboard;
use self::keys::Repeat;
use self::pointer::Hold;
pub use self::skin::{Skin, SkinPart};
use self::tree::{Id, Tree};
pub use self::widget::Widget;
use crate::{Assets, Engine, Error, Layer, Rect};

/// Menus and HUDs. A unique in the world, from [`Engine::add_ui`].
///
/// An update system declares its widgets in every frame in which they are to be seen.
///
/// ```
/// # use bowsprite::prelude::*;
/// fn title(mut ui: UniqueViewMut<Ui>, mut screen: UniqueViewMut<Screen>) {
///     ui.menu("Moonwake", |ui| {
///         if ui.button("Quit").clicked() {
///             screen.quit();
///         }
///     });
/// }
///
/// let mut engine = Engine::new();
/// engine.add_ui()?.on_update(title)?;
/// # engine.step(0.016)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Unique)]
pub struct Ui {
    /// How everything looks.
    pub skin: Skin,
    /// The [screen layer](Layer::on_screen) that it is drawn on: number 32,500 unless it is set.
    pub layer: Layer,
    /// The screen, in points, on which a unit of the UI is a point: 960x540 unless it is set. On a
    /// larger one the UI grows. On a smaller one it keeps its size, and wraps and scrolls.
    pub design_size: Vec2,
    /// The seconds for which a new widget ignores presses: 0.3 unless it is set. It also ignores,
    /// for up to five times as long, a run of presses that began before it appeared.
    pub guard_time: f32,
    building: Tree,
    shown: Tree,
    /// For the widgets of `shown`, in the order that they happened.
    events: Vec<(Id, Event)>,
    holds: Vec<Hold>,
    hovered: Option<Id>,
    focus: Focus,
    repeat: Repeat,
    guard: Guard,
    editor: Editor,
    keyboard: Keyboard,
    /// What the player used last.
    device: Device,
    /// Real seconds.
    now: f64,
    /// Points to a unit.
    scale: f32,
    /// `read` has run, and `show` has not since.
    is_mid_frame: bool,
}

/// What the player did to a widget.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Click,
    /// One step down or up, for -1 or 1.
    Step(i8),
    /// To this fraction of a slider's range.
    Slide(f32),
    Edit(Edit),
    Submit,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Device {
    Mouse,
    Touch,
    Keys,
    Pad,
}

impl Ui {
    /// No widget that can be pressed is narrower or lower than this many points.
    const MIN_TARGET: f32 = 44.0;

    pub(crate) fn add_to(engine: &mut Engine) -> Result<(), Error> {
        if engine.world.get_unique::<&Self>().is_ok() {
            return Ok(());
        }
        let skin = art::default_skin(&mut engine.unique::<Assets>())?;
        engine.world.add_unique(Self {
            skin,
            layer: Layer::new(32_500).on_screen(),
            design_size: Vec2::new(960.0, 540.0),
            guard_time: 0.3,
            building: Tree::default(),
            shown: Tree::default(),
            events: Vec::new(),
            holds: Vec::new(),
            hovered: None,
            focus: Focus::default(),
            repeat: Repeat::default(),
            guard: Guard::default(),
            editor: Editor::default(),
            keyboard: Keyboard::default(),
            device: Device::Keys,
            now: 0.0,
            scale: 1.0,
            is_mid_frame: false,
        });
        engine.on_update(systems::read)?.on_late_update(systems::show)?;
        Ok(())
    }

    /// Points to a unit of the UI, as of the last frame. It is at least 1.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Whether a [menu](Self::menu) was shown in the last frame.
    pub fn has_menu(&self) -> bool {
        self.shown.top_menu().is_some()
    }

    /// Whether the player moved the focus in this frame, for a sound.
    pub fn focus_moved(&self) -> bool {
        self.focus.has_moved
    }

    /// Whether the player pressed or stepped a widget in this frame, for a sound.
    pub fn activated(&self) -> bool {
        self.events
            .iter()
            .any(|(_, it)| matches!(it, Event::Click | Event::Step(_) | Event::Submit))
    }

    /// Where the last frame showed a text, in points, so that a test can press there. For the label
    /// of a button or a control, it is the part that responds. The topmost is found, and none that
    /// is scrolled out of view.
    pub fn find(&self, text: &str) -> Option<Rect> {
        let tree = &self.shown;
        let mut roots = tree.roots().rev();
        let at = roots.find_map(|root| tree.within(root).find(|&at| tree.text(at) == text))?;
        let control = tree.control_of(at).map(|control| tree.field(control).unwrap_or(control));
        tree.places[control.unwrap_or(at)].visible().map(|rect| self.to_points(rect))
    }

    fn to_points(&self, rect: Rect) -> Rect {
        Rect { min: rect.min * self.scale, max: rect.max * self.scale }
    }
}

impl std::fmt::Debug for Ui {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ui").field("widgets", &self.shown.nodes.len()).finish_non_exhaustive()
    }
}
