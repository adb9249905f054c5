//! The cameras, and what is drawn over the units: bars, labels, fog and the minimap.

use bowsprite::prelude::*;
use bowsprite::{PixelRect, Redraw};

use super::Feature::*;
use super::{AIR, Army, Mix, UNITS};

pub const MARKS: Layer = Layer::new(3);
const FOG: Layer = Layer::new(4);
const HUD: Layer = Layer::new(0).on_screen();
pub const FOG_SIZE: UVec2 = uvec2(256, 144);
const MINIMAP_SIZE: UVec2 = uvec2(256, 144);
/// From one picture of the minimap to the next.
pub const MINIMAP_FRAMES: usize = 15;

/// From 0 to 1. Only those that show a bar have it.
#[derive(Component)]
pub struct Health(pub f32);

#[derive(Component)]
pub struct Label(pub usize);

/// The image that covers the field with fog.
#[derive(Unique)]
pub struct Mist {
    pub frame: FrameId,
    pub pixels: Vec<Color>,
}

pub fn add(engine: &mut Engine, mix: Mix) -> Result<(), Error> {
    let field = 2.0 * engine.unique::<Army>().half;
    if mix.has(Pixel) {
        let size = engine.unique::<Screen>().pixel_size();
        engine.unique::<Cameras>().main.set_resolution(Some(size));
    }
    if mix.has(Split) {
        let mut cameras = engine.unique::<Cameras>();
        cameras.main.viewport = Rect::new(0.0, 0.0, 0.5, 1.0);
        let mut right = cameras.main.clone();
        (right.viewport, right.position) = (Rect::new(0.5, 0.0, 0.5, 1.0), field * vec2(0.25, 0.0));
        cameras.add(right);
    }
    if mix.has(Minimap) {
        let map = engine.unique::<Assets>().add_target(MINIMAP_SIZE, Filter::Linear)?;
        engine.unique::<Assets>().set_redraw(map, Redraw::Every(MINIMAP_FRAMES as _))?;
        let mut above = Camera::default();
        (above.target, above.zoom) = (Some(map), MINIMAP_SIZE.x as f32 / field.x);
        above.layers = LayerMask::only([UNITS, AIR, FOG]);
        engine.unique::<Cameras>().add(above);
        engine.world.add_entity(Sprite::new(map.frame()).pivot(Vec2::ZERO).layer(HUD));
    }
    if mix.has(Fog) {
        let frame = engine.unique::<Assets>().add_blank(FOG_SIZE, Filter::Linear)?;
        engine.world.add_entity(Sprite::new(frame).size(field).layer(FOG));
        let pixels = vec![Color::CLEAR; FOG_SIZE.element_product() as usize];
        engine.world.add_unique(Mist { frame, pixels });
        engine.on_update(drift)?;
    }
    if mix.has(Roam) {
        engine.on_update(roam)?;
    }
    if mix.has(Bars) {
        engine.on_update(draw_bars)?;
    }
    if mix.has(Labels) {
        engine.on_update(draw_labels)?;
    }
    Ok(())
}

/// 480 px/s, on a circle.
fn roam(time: UniqueView<Time>, army: UniqueView<Army>, mut cameras: UniqueViewMut<Cameras>) {
    let radius = army.half.y / 2.0;
    cameras.main.position = Vec2::from_angle(time.elapsed as f32 * 480.0 / radius) * radius;
}

/// The back and the filling of each bar, in painting order.
pub fn bars(
    healths: &View<Health>,
    sprites: &Sprites,
    mut draw: impl FnMut(Rect, Color),
) -> Result<(), Error> {
    for (id, health) in healths.iter().with_id() {
        let at = sprites.drawn_position(id)? - vec2(4.0, 7.0);
        draw(Rect::new(at.x, at.y, 8.0, 2.0), Color::BLACK);
        draw(Rect::new(at.x, at.y, 8.0 * health.0, 2.0), Color::GREEN);
    }
    Ok(())
}

fn draw_bars(
    healths: View<Health>,
    sprites: Sprites,
    mut canvas: UniqueViewMut<Canvas>,
) -> Result<(), Error> {
    let mut pen = canvas.on(MARKS);
    bars(&healths, &sprites, |rect, color| pen.rect(rect, color))
}

fn draw_labels(
    labels: View<Label>,
    sprites: Sprites,
    mut canvas: UniqueViewMut<Canvas>,
) -> Result<(), Error> {
    const STYLE: TextStyle = TextStyle::new(8.0).align(Align::Center);
    let mut pen = canvas.on(MARKS);
    for (id, label) in labels.iter().with_id() {
        let at = sprites.drawn_position(id)? - vec2(0.0, 14.0);
        pen.text(format_args!("Unit {}", label.0), at, STYLE);
    }
    Ok(())
}

/// Diagonal bands that creep across the field.
fn drift(
    time: UniqueView<Time>,
    mut mist: UniqueViewMut<Mist>,
    mut assets: UniqueViewMut<Assets>,
) -> Result<(), Error> {
    for (y, row) in mist.pixels.chunks_mut(FOG_SIZE.x as usize).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = Color::rgba(0, 0, 0, ((x + y + time.frame as usize) % 128) as u8);
        }
    }
    assets.write_pixels(mist.frame, PixelRect::new(0, 0, FOG_SIZE.x, FOG_SIZE.y), &mist.pixels)
}
