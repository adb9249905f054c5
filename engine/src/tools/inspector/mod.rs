//! The inspector: a window of egui's, with a file for each tab.
//!
//! The window is shown before the update systems, by a function that may borrow anything, so that it
//! can reach the game's own types. Looking changes nothing: a value is written only when it is edited.

mod atlases;
mod clock;
mod draws;
mod fields;
mod layers;
mod marks;
mod pick;
mod registry;
mod sprite;
mod tiles;

use egui::{Align2, ScrollArea, Ui};
use shipyard::{EntityId, Unique, UniqueView, UniqueViewMut, World};

use self::clock::Clock;
use self::pick::Picker;
use self::registry::Registry;
use super::Egui;
use crate::{Engine, Error, FrameId, HookPoint, Input, Key, Layer, Rect, Settings, Time, Vec2};

/// Where the selection and the collision shapes are drawn: just under egui.
const MARKS: Layer = Layer::grouped(i16::MAX - 1).on_screen();

/// In egui's points: the window's contents on a large screen, and what its title and margins add.
const SIZE: egui::Vec2 = egui::vec2(400.0, 560.0);
const FRAME: egui::Vec2 = egui::vec2(16.0, 48.0);

/// A window in which to look into the running game and change it. A unique in the world, after
/// [`Engine::add_inspector`].
///
/// ```
/// use bowsprite::prelude::*;
/// use bowsprite::tools::Inspector;
///
/// #[derive(Component, PartialEq, serde::Serialize, serde::Deserialize)]
/// struct Health(u32);
///
/// let mut engine = Engine::new();
/// engine.add_inspector(Key::F2)?.unique::<Inspector>().component::<Health>();
/// # Ok::<(), Error>(())
/// ```
#[derive(Unique)]
pub struct Inspector {
    /// Whether it is shown. It starts closed, and closing it ends its pause and its views.
    pub is_open: bool,
    /// The entity that it shows, which need not have a sprite.
    pub selected: Option<EntityId>,
    key: Key,
    was_open: bool,
    tab: Tab,
    /// Clicks on the picture select sprites, and do not reach the game.
    picks: bool,
    shows_collision: bool,
    clock: Clock,
    picker: Picker,
    registry: Registry,
    /// The one that is enlarged among the atlases.
    frame: Option<FrameId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Entity,
    Uniques,
    Layers,
    Atlases,
    Draws,
}

impl Inspector {
    pub(crate) fn add_to(engine: &mut Engine, key: Key) -> Result<(), Error> {
        if let Ok(mut inspector) = engine.world.borrow::<UniqueViewMut<Self>>() {
            inspector.key = key;
            return Ok(());
        }
        Egui::add_to(engine)?;
        let (is_open, selected, was_open, tab, shows_collision) = Default::default();
        let (clock, picker, registry, frame) = Default::default();
        engine.world.add_unique(Self {
            is_open,
            selected,
            key,
            was_open,
            tab,
            picks: true,
            shows_collision,
            clock,
            picker,
            registry,
            frame,
        });
        engine.add_hook(|world, point| match point {
            HookPoint::BeforeUpdate { .. } => world.borrow::<UniqueViewMut<Self>>()?.show(world),
            _ => Ok(()),
        });
        engine.on_late_update(hold_the_game)?.on_late_update(marks::draw).map(|_| ())
    }

    fn show(&mut self, world: &World) -> Result<(), Error> {
        let egui = world.borrow::<UniqueView<Egui>>()?;
        let is_pressed = world.borrow::<UniqueView<Input>>()?.uncovered().pressed(self.key);
        self.is_open ^= is_pressed && !egui.wants_keyboard_input();
        if !self.is_open {
            return Ok(());
        }
        if let Some(point) = pick::press(&egui).filter(|_| self.picks) {
            (self.selected, self.tab) = (self.picker.pick(point, world)?, Tab::Entity);
        }
        let (mut is_open, screen) = (true, egui.content_rect().shrink(8.0));
        let window = egui::Window::new("Inspector")
            .open(&mut is_open)
            .pivot(Align2::RIGHT_TOP)
            .default_pos(screen.right_top())
            .default_size((screen.size() - FRAME).clamp(egui::Vec2::ZERO, SIZE));
        let shown = window.show(&egui, |ui| {
            self.show_toolbar(ui, world)?;
            ui.separator();
            let area = ScrollArea::both().id_salt(self.tab as u8).auto_shrink(false);
            area.show(ui, |ui| self.show_tab(ui, world, &egui)).inner
        });
        self.is_open = is_open;
        shown.and_then(|shown| shown.inner).unwrap_or(Ok(()))
    }

    fn show_toolbar(&mut self, ui: &mut Ui, world: &World) -> Result<(), Error> {
        let (time, mut settings) = world.borrow::<(UniqueView<Time>, UniqueViewMut<Settings>)>()?;
        ui.horizontal_wrapped(|ui| self.clock.show(ui, &time));
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut self.picks, "Pick")
                .on_hover_text("Click a sprite to select it, and again for the one under it.");
            ui.checkbox(&mut settings.overdraw, "Overdraw");
            ui.checkbox(&mut self.shows_collision, "Collision");
        });
        if settings.overdraw {
            draws::show_overdraw_scale(ui);
        }
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            for tab in [Tab::Entity, Tab::Uniques, Tab::Layers, Tab::Atlases, Tab::Draws] {
                ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
            }
        });
        Ok(())
    }

    fn show_tab(&mut self, ui: &mut Ui, world: &World, egui: &Egui) -> Result<(), Error> {
        match self.tab {
            Tab::Entity => {
                sprite::show(ui, &mut self.selected, world, egui)?;
                if let Some(spot) = self.picker.spot.filter(|own| Some(own.0) == self.selected) {
                    tiles::show(ui, spot, world, egui)?;
                }
                self.selected.iter().for_each(|&own| self.registry.show_components(ui, own, world));
            }
            Tab::Uniques => self.registry.show_uniques(ui, world),
            Tab::Layers => {
                if let Some(clicked) = layers::show(ui, self.selected, world)? {
                    (self.selected, self.tab) = (Some(clicked), Tab::Entity);
                }
            }
            Tab::Atlases => atlases::show(ui, (&mut self.frame, self.selected), world, egui)?,
            Tab::Draws => draws::show(ui, world, egui)?,
        }
        Ok(())
    }
}

/// It is a late system, so that it overrules a game that sets its pause in every frame.
fn hold_the_game(
    mut inspector: UniqueViewMut<Inspector>,
    (mut input, mut time): (UniqueViewMut<Input>, UniqueViewMut<Time>),
    mut settings: UniqueViewMut<Settings>,
) {
    let is_open = inspector.is_open;
    if std::mem::replace(&mut inspector.was_open, is_open) && !is_open {
        inspector.clock.resume();
        (settings.overdraw, settings.only_layer) = (false, None);
    }
    inspector.clock.apply(&mut time);
    input.block_key(inspector.key);
    if is_open && inspector.picks {
        input.cover(Rect { min: Vec2::MIN, max: Vec2::MAX });
    }
}

/// Shows only the rows that are in view, of a list within the tab's scroll area.
fn show_rows(
    ui: &mut Ui,
    count: usize,
    height: f32,
    show: impl FnOnce(&mut Ui, std::ops::Range<usize>),
) {
    let (pitch, top) = (height + ui.spacing().item_spacing.y, ui.cursor().top());
    let [first, end] = [ui.clip_rect().top(), ui.clip_rect().bottom() + pitch]
        .map(|y| (((y - top) / pitch) as usize).min(count));
    ui.add_space(first as f32 * pitch);
    show(ui, first..end.max(first));
    ui.add_space((count - end.max(first)) as f32 * pitch);
}

/// Such as "Entity 3v1", for the second entity to have index 3.
fn entity_name(entity: EntityId) -> String {
    format!("Entity {}v{}", entity.index(), entity.r#gen())
}

impl std::fmt::Debug for Inspector {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut all = f.debug_struct("Inspector");
        all.field("is_open", &self.is_open)
            .field("selected", &self.selected)
            .finish_non_exhaustive()
    }
}
