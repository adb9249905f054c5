//! One pass of egui in each frame: it begins before the game's systems, and ends in a late one.

use std::num::NonZeroUsize;
use std::sync::Arc;

use egui::load::SizedTexture;
use egui::{Context, CursorIcon, Galley, LayerId, OutputCommand, PlatformOutput, Shape};
use shipyard::{Unique, UniqueView, UniqueViewMut, World};

use super::events::Translator;
use super::painter::Painter;
use super::to_points;
use crate::{
    Assets, AtlasId, Canvas, Cursor, Engine, Error, FrameId, HookPoint, Input, Layer, Rect, Screen,
    Time, Vec2,
};

/// An [`egui::Context`] that the engine feeds and draws. A unique in the world, after
/// [`Engine::add_egui`]. Show windows and panels on it in update systems.
///
/// ```
/// use bowsprite::prelude::*;
/// use bowsprite::tools::{Egui, egui};
///
/// fn tune(egui: UniqueView<Egui>, mut time: UniqueViewMut<Time>) {
///     egui::Window::new("Time").show(&egui, |ui| ui.checkbox(&mut time.paused, "Paused"));
/// }
/// # Engine::new().add_egui()?.on_update(tune)?.step(0.016)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Unique)]
pub struct Egui {
    /// The screen layer whose canvas it is drawn on: `i16::MAX` unless it is set.
    pub layer: Layer,
    context: Context,
    translator: Translator,
    painter: Painter,
    is_mid_pass: bool,
    /// Of the last pass, in points.
    areas: Vec<Rect>,
    texts: Vec<(Arc<Galley>, Rect)>,
    /// Held from the end of a frame to the start of the next, while egui's is shown.
    game_cursor: Option<Cursor>,
}

impl Egui {
    pub(crate) fn add_to(engine: &mut Engine) -> Result<(), Error> {
        if engine.world.borrow::<UniqueView<Self>>().is_ok() {
            return Ok(());
        }
        let context = Context::default();
        context.options_mut(|options| {
            // A second pass would have to run the game's systems again.
            options.max_passes = NonZeroUsize::MIN;
            // Those keys are the game's.
            options.zoom_with_keyboard = false;
        });
        let (translator, painter, is_mid_pass, areas, texts, game_cursor) = Default::default();
        let layer = Layer::new(i16::MAX).on_screen();
        let egui =
            Self { layer, context, translator, painter, is_mid_pass, areas, texts, game_cursor };
        engine.world.add_unique(egui);
        engine
            .add_hook(|world, at| if at == HookPoint::FrameStart { begin(world) } else { Ok(()) });
        engine.on_late_update(end).map(|_| ())
    }

    /// One of the game's frames, for [`egui::Ui::image`], with no copy of its pixels. `size` is in
    /// egui's points. A frame that is stale shows nothing.
    pub fn image(&self, frame: FrameId, size: Vec2) -> SizedTexture {
        SizedTexture::new(self.painter.id_of(frame), size.to_array())
    }

    /// The texts that the last frame showed, in painting order, with their places in points.
    pub fn texts(&self) -> impl DoubleEndedIterator<Item = (&str, Rect)> {
        self.texts.iter().map(|(galley, place)| (galley.text(), *place))
    }

    /// Where the last frame showed just this text, so that a test can click it. Of several, it is the
    /// topmost.
    pub fn find(&self, text: &str) -> Option<Rect> {
        self.texts().rfind(|own| own.0 == text).map(|own| own.1)
    }

    /// Whether the last frame had a window or a panel at a point of the screen.
    pub fn covers(&self, point: Vec2) -> bool {
        self.areas.iter().any(|area| area.contains(point))
    }

    /// Whether an atlas holds one of egui's own textures.
    pub(super) fn owns(&self, atlas: AtlasId) -> bool {
        self.painter.owns(atlas)
    }

    /// `unused` is what the panels have left of the screen.
    fn find_areas(&mut self, unused: egui::Rect, zoom: f32) {
        let (context, screen) = (&self.context, self.context.content_rect());
        let is_modal = context.memory(|memory| memory.top_modal_layer().is_some());
        let panels = if is_modal || !unused.is_positive() {
            vec![screen]
        } else {
            let [left, right] = [screen.with_max_x(unused.min.x), screen.with_min_x(unused.max.x)];
            vec![left, right, screen.with_max_y(unused.min.y), screen.with_min_y(unused.max.y)]
        };
        let layers = context.memory(|memory| memory.areas().visible_layer_ids());
        let windows = layers.into_iter().filter(|own| *own != LayerId::background());
        let windows = windows.filter_map(|layer| {
            let area = egui::AreaState::load(context, layer.id).filter(|own| own.interactable)?;
            Some(context.layer_transform_to_global(layer).unwrap_or_default() * area.rect())
        });
        // An edge can be grabbed from just outside.
        let grip = context.style().interaction.resize_grab_radius_side;
        let all = panels.into_iter().chain(windows).filter(egui::Rect::is_positive);
        self.areas.clear();
        self.areas.extend(all.map(|area| to_points(area.expand(grip), zoom)));
    }

    fn find_texts(&mut self, shape: &Shape, clip: egui::Rect, zoom: f32) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|own| self.find_texts(own, clip, zoom)),
            Shape::Text(text) => {
                let seen = text.galley.rect.translate(text.pos.to_vec2()).intersect(clip);
                if seen.is_positive() {
                    self.texts.push((text.galley.clone(), to_points(seen, zoom)));
                }
            }
            _ => {}
        }
    }

    fn obey(&mut self, output: PlatformOutput, screen: &mut Screen, zoom: f32) {
        for command in output.commands {
            if let OutputCommand::CopyText(text) = command {
                screen.copy(text);
            }
        }
        if let Some(ime) = output.ime {
            screen.want_text(to_points(ime.rect, zoom));
        }
        let pointer = self.context.pointer_latest_pos().map(|at| Vec2::new(at.x, at.y) * zoom);
        if self.context.is_using_pointer() || pointer.is_some_and(|at| self.covers(at)) {
            self.game_cursor = Some(screen.cursor().clone());
            screen.set_cursor(&match output.cursor_icon {
                CursorIcon::None => Cursor::HIDDEN,
                CursorIcon::Text => Cursor::TEXT,
                CursorIcon::Crosshair => Cursor::CROSSHAIR,
                CursorIcon::Default => Cursor::ARROW,
                // Nearly all the rest say that something can be clicked or dragged.
                _ => Cursor::HAND,
            });
        }
    }
}

fn begin(world: &World) -> Result<(), Error> {
    let (mut egui, mut assets, mut screen) =
        world.borrow::<(UniqueViewMut<Egui>, UniqueViewMut<Assets>, UniqueViewMut<Screen>)>()?;
    let (input, time) = world.borrow::<(UniqueView<Input>, UniqueView<Time>)>()?;
    let Egui { context, translator, painter, is_mid_pass, game_cursor, .. } = &mut *egui;
    if let Some(cursor) = game_cursor.take() {
        screen.set_cursor(&cursor);
    }
    // A system failed in the last frame. Its pass is not shown, but may have rasterised glyphs.
    let unfinished = std::mem::replace(is_mid_pass, true).then(|| context.end_pass());
    let updated = unfinished.map_or(Ok(()), |own| painter.update(own.textures_delta, &mut assets));
    painter.free_unused(&mut assets);
    context.begin_pass(translator.translate(context, input.uncovered(), &screen, time.real_delta));
    updated
}

fn end(
    mut egui: UniqueViewMut<Egui>,
    (mut input, mut screen): (UniqueViewMut<Input>, UniqueViewMut<Screen>),
    (mut assets, mut canvas): (UniqueViewMut<Assets>, UniqueViewMut<Canvas>),
) -> Result<(), Error> {
    egui.is_mid_pass = false;
    let unused = egui.viewport(|viewport| viewport.this_pass.unused_rect);
    let output = egui.end_pass();
    let zoom = output.pixels_per_point / screen.scale();

    egui.find_areas(unused, zoom);
    egui.areas.iter().for_each(|&area| input.cover(area));
    if egui.wants_keyboard_input() {
        input.cover_keys();
    }
    egui.obey(output.platform_output, &mut screen, zoom);
    egui.texts.clear();
    output.shapes.iter().for_each(|own| egui.find_texts(&own.shape, own.clip_rect, zoom));

    let meshes = egui.tessellate(output.shapes, output.pixels_per_point);
    let Egui { layer, painter, .. } = &mut *egui;
    let updated = painter.update(output.textures_delta, &mut assets);
    updated.and(painter.paint(&meshes, zoom, (&mut canvas, *layer), &assets))
}

impl std::ops::Deref for Egui {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl std::fmt::Debug for Egui {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Egui").field("layer", &self.layer).finish_non_exhaustive()
    }
}
