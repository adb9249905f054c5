//! Fills the blanks that the canvas's texts left, with glyphs of the size that the cameras show.

use glam::Vec2;

use super::Pipeline;
use super::viewers::Viewers;
use crate::asset::Assets;
use crate::error::{Error, ErrorKind, error};
use crate::math::{Color, Rect};
use crate::scene::{Canvas, CanvasLayer, Geometry, Layer};
use crate::text::{Demand, Mark, Text, Typesetter, Unset, View};

impl Pipeline {
    /// It must come before the changes of the pages and the table are taken.
    pub(super) fn set_texts(&mut self, canvas: &mut Canvas, assets: &mut Assets, viewers: Viewers) {
        if canvas.layers.iter().all(|calls| calls.texts.calls.is_empty()) {
            return;
        }
        let setter = self.typesetter.get_or_insert_with(|| Box::new(Typesetter::default()));
        let setter: &mut Typesetter = setter.downcast_mut().expect("nothing else is put there");
        let mut emptied = setter.begin(assets, || demand(canvas, viewers));
        let mut last_try = false;
        loop {
            if emptied {
                canvas.layers.iter_mut().for_each(|calls| calls.texts.filled.1 = 0);
            }
            let mut filler = Filler { setter, assets, last_try, omissions: &mut self.omissions };
            if canvas.layers.iter_mut().all(|calls| filler.fill(calls, viewers)) {
                return;
            }
            emptied = setter.make_room(demand(canvas, viewers));
            last_try = !emptied;
        }
    }
}

struct Filler<'a> {
    setter: &'a mut Typesetter,
    assets: &'a mut Assets,
    /// No more room can be made, so a text that does not fit is an error.
    last_try: bool,
    omissions: &'a mut Vec<Error>,
}

impl Filler<'_> {
    /// False if it stopped for want of room in the atlas.
    fn fill(&mut self, calls: &mut CanvasLayer, viewers: Viewers) -> bool {
        let CanvasLayer { layer, texts, items, instances, changed, outlived_state, .. } = calls;
        let Some(view) = view_of(*layer, viewers) else { return true };
        if texts.filled.0 != view {
            texts.filled = (view, 0);
        }
        for call in &texts.calls[texts.filled.1..] {
            *changed = true;
            let mut blanks = call.blanks.clone();
            let mut put = |blank: usize, Mark { frame, position, size, scale, tint }| {
                if call.instanced {
                    let instance = &mut instances[blank];
                    (instance.look, instance.tint) = (instance.look.with_frame(frame), tint);
                    (instance.position, instance.scale) = (position, Vec2::splat(scale));
                } else {
                    let item = &mut items[blank];
                    (item.look, item.tint) = (item.look.with_frame(frame), tint);
                    item.geometry = Geometry::Whole(Rect { min: position, max: position + size });
                }
            };
            let (letters, style) = (&texts.letters[call.letters.clone()], &call.style);
            let text =
                Text { letters, position: call.position, style, composited: call.composited };
            let set = self.setter.set(text, view, self.assets, |mark| {
                put(blanks.next().expect("a call leaves a blank for each glyph"), mark);
            });
            let (position, size) = (Vec2::ZERO, Vec2::ZERO);
            let nothing = Mark { frame: 0, position, size, scale: 0.0, tint: Color::CLEAR };
            blanks.for_each(|blank| put(blank, nothing));
            match set {
                Ok(()) => {}
                Err(Unset::Full) if !self.last_try => return false,
                Err(Unset::Failed(error))
                    if *outlived_state && error.kind() == ErrorKind::Stale => {}
                Err(unset) => self.omissions.push(failure(unset, *layer)),
            }
        }
        texts.filled.1 = texts.calls.len();
        true
    }
}

#[cold]
fn failure(unset: Unset, layer: Layer) -> Error {
    let error = match unset {
        Unset::Full => error!(
            Limit,
            "the glyphs of one frame do not fit in {0}x{0} pixels and {1} frames, even when small",
            Typesetter::MAX_SIDE,
            Typesetter::MAX_FRAMES
        ),
        Unset::Failed(error) => error,
    };
    error.within(format_args!("a text on {layer:?} is not drawn"))
}

/// `None` if no camera shows the layer.
fn view_of(layer: Layer, viewers: Viewers) -> Option<View> {
    let views = viewers.of(layer).map(|camera| {
        let across = camera.to_drawn_pixels(viewers.screen).x_axis;
        View { density: across.length(), aligned: across.y == 0.0, coarse: camera.is_coarse() }
    });
    views.reduce(|a, b| View {
        density: a.density.max(b.density),
        aligned: a.aligned && a == b,
        coarse: a.coarse && b.coarse,
    })
}

/// Grows with the pixels that the texts cover.
fn demand(canvas: &Canvas, viewers: Viewers) -> Demand {
    let mut demand = Demand::default();
    for calls in &canvas.layers {
        let Some(view) = view_of(calls.layer, viewers) else { continue };
        for call in &calls.texts.calls {
            // The minimum turns NaN into a number.
            let area =
                call.blanks.len() as f32 * (call.style.size * view.density).min(1024.0).powi(2);
            demand.all += area;
            demand.composited += if call.composited { area } else { 0.0 };
        }
    }
    demand
}
