//! Health bars, the selection and the minimap.

use bowsprite::prelude::*;
use bowsprite::{Found, Redraw};

use super::combat::Wound;
use super::field::Field;
use super::{AIR, BLIPS, FOG, HUD, Team, UNITS, Unit};
use crate::pointer::Pointer;
use crate::view::Steering;

/// In pixels.
const MINIMAP: UVec2 = uvec2(256, 144);
const INK: Color = Color::hex(0x12122e);

#[derive(Unique)]
pub struct Minimap(Target);

#[derive(Default, Unique)]
pub struct Selection {
    /// Where the drag began, in the world.
    anchor: Option<Vec2>,
    units: Vec<Found>,
}

pub fn add(engine: &mut Engine, field: &Field) -> Result<(), Error> {
    let target = engine.unique::<Assets>().add_target(MINIMAP, Filter::Linear)?;
    engine.unique::<Assets>().set_redraw(target, Redraw::Every(15))?;
    let mut above = Camera::default();
    (above.target, above.zoom) = (Some(target), MINIMAP.x as f32 / field.size.x);
    (above.layers, above.background) = (LayerMask::only([BLIPS, FOG]), Some(Color::hex(0x427c40)));
    engine.unique::<Cameras>().add(above);
    engine.world.add_unique(Minimap(target));
    engine.world.add_unique(Selection::default());
    Ok(())
}

/// In the top right, and smaller on a small screen.
fn minimap_area(screen: &Screen) -> Rect {
    let size = MINIMAP.as_vec2() * if screen.size().min_element() < 600.0 { 0.5 } else { 1.0 };
    Rect::new(screen.size().x - size.x - 10.0, 10.0, size.x, size.y)
}

/// A press on the minimap takes the camera there, for as long as it is held.
pub fn follow_minimap(
    (input, screen, field): (UniqueView<Input>, UniqueView<Screen>, UniqueView<Field>),
    (mut steering, mut cameras): (UniqueViewMut<Steering>, UniqueViewMut<Cameras>),
) {
    let (Some(pointer), area) = (Pointer::read(&input), minimap_area(&screen)) else { return };
    if pointer.pressed {
        steering.drag_pans = !area.contains(pointer.position);
    }
    if !steering.drag_pans && (pointer.pressed || pointer.held) {
        cameras.main.position = (pointer.position - area.center()) / area.size() * field.size;
    }
}

pub fn select(
    (input, screen, cameras): (UniqueView<Input>, UniqueView<Screen>, UniqueView<Cameras>),
    (spatial, mut selection): (UniqueView<Spatial>, UniqueViewMut<Selection>),
    mut sprites: SpritesMut,
    mut canvas: UniqueViewMut<Canvas>,
) -> Result<(), Error> {
    let mouse = cameras.main.screen_to_world(&screen, input.mouse());
    if input.button_pressed(MouseButton::Right) {
        selection.anchor = Some(mouse);
    }
    let Some(anchor) = selection.anchor else { return Ok(()) };
    if !input.button_held(MouseButton::Right) {
        selection.anchor = None;
    }
    let mut outline = |units: &[Found], width| {
        for unit in units {
            // It may have died since it was selected.
            if let Ok(mut hull) = sprites.get_mut(unit.entity) {
                hull.set_outline(Color::WHITE, width);
            }
        }
    };
    let area = Rect { min: anchor.min(mouse), max: anchor.max(mouse) };
    outline(&selection.units, 0.0);
    spatial.on(UNITS)?.matching(Team::Blue.category()).in_rect(area, &mut selection.units);
    outline(&selection.units, 1.0);
    canvas.on(AIR).rect(area, Color::WHITE.with_alpha(0.2));
    Ok(())
}

pub fn draw_bars(
    wounds: View<Wound>,
    sprites: Sprites,
    mut canvas: UniqueViewMut<Canvas>,
) -> Result<(), Error> {
    let mut pen = canvas.on(AIR);
    for (id, wound) in wounds.iter().with_id() {
        let (at, left) = (sprites.drawn_position(id)? - vec2(8.0, 14.0), 1.0 - wound.lost);
        let color = Color::hex([0xff5040, 0xffd633, 0x52dd88][(left * 3.0).min(2.0) as usize]);
        pen.rect(Rect::new(at.x - 1.0, at.y - 1.0, 18.0, 4.0), INK);
        pen.rect(Rect::new(at.x, at.y, 16.0 * left, 2.0), color);
    }
    Ok(())
}

pub fn draw_panel(
    (screen, cameras, field): (UniqueView<Screen>, UniqueView<Cameras>, UniqueView<Field>),
    (minimap, units): (UniqueView<Minimap>, View<Unit>),
    mut canvas: UniqueViewMut<Canvas>,
) {
    let (mut pen, area) = (canvas.on(HUD), minimap_area(&screen));
    let height = area.size().y / 9.0;
    let panel = Rect { max: area.max + vec2(0.0, height + 4.0), ..area };
    pen.rect(panel.expanded(Vec2::splat(3.0)), INK);
    pen.image(minimap.0.frame(), area, Color::WHITE);
    let view = cameras.main.world_rect(&screen);
    let [min, max] = [view.min, view.max].map(|corner| {
        (area.center() + corner / field.size * area.size()).clamp(area.min, area.max)
    });
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y), min];
    corners.windows(2).for_each(|side| pen.line(side[0], side[1], 1.0, Color::WHITE));
    let (place, style) = (vec2(area.center().x, area.max.y + 3.0), TextStyle::new(height));
    pen.text(format_args!("{} units", units.len()), place, style.align(Align::Top));
}
