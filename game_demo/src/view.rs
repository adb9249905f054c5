//! Pans and zooms the camera by keys, mouse and touch.

use bowsprite::prelude::*;

use crate::pointer::Pointer;

/// Points a second.
const PAN_SPEED: f32 = 700.0;
const MAX_ZOOM: f32 = 32.0;

/// What a scene allows the camera.
#[derive(Unique)]
pub struct Steering {
    /// The longer side of the view, in world units, at which zooming out stops.
    widest_view: f32,
    /// A scene turns it off while a drag does something else.
    pub drag_pans: bool,
}

impl Steering {
    pub fn up_to(widest_view: f32) -> Self {
        Self { widest_view, drag_pans: true }
    }
}

pub fn pan_and_zoom(
    time: UniqueView<Time>,
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    steering: UniqueView<Steering>,
    mut cameras: UniqueViewMut<Cameras>,
) {
    let camera = &mut cameras.main;
    let arrows = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down));
    let letters = vec2(input.axis(Key::A, Key::D), input.axis(Key::W, Key::S));
    let mut pan = (arrows + letters) * PAN_SPEED * time.delta;
    // In the step of a press, the pointer's movement may have come before it.
    let drag = Pointer::read(&input).filter(|it| (it.held || it.released) && !it.pressed);
    pan -= drag.filter(|_| steering.drag_pans).map_or(Vec2::ZERO, |drag| drag.delta);
    let pinch = input.pinch();
    pan -= pinch.map_or(Vec2::ZERO, |pinch| pinch.delta);
    camera.position += pan / camera.zoom;

    // Keeps what is under a point of the screen there.
    let mut zoom_about = |point: Vec2, factor: f32| {
        if factor != 1.0 {
            let anchor = camera.screen_to_world(&screen, point);
            let min_zoom = screen.size().max_element() / steering.widest_view;
            camera.zoom = (camera.zoom * factor).clamp(min_zoom, MAX_ZOOM);
            camera.position += anchor - camera.screen_to_world(&screen, point);
        }
    };
    if let Some(pinch) = pinch {
        zoom_about(pinch.center, pinch.scale);
    }
    zoom_about(screen.size() / 2.0, (input.axis(Key::Q, Key::E) * 1.5 * time.delta).exp2());
    zoom_about(input.mouse(), (input.wheel().y / 4.0).exp2());
}
