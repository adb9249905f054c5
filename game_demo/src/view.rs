//! Pans and zooms the camera by keys, mouse and touch.

use bowsprite::prelude::*;

/// Points a second.
const PAN_SPEED: f32 = 700.0;

pub fn pan_and_zoom(
    time: UniqueView<Time>,
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    mut cameras: UniqueViewMut<Cameras>,
) {
    let camera = &mut cameras.main;
    let arrows = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down));
    let letters = vec2(input.axis(Key::A, Key::D), input.axis(Key::W, Key::S));
    let mut pan = (arrows + letters) * PAN_SPEED * time.delta;
    if input.button_held(MouseButton::Left) {
        pan -= input.mouse_delta();
    }
    if let [finger] = input.touches() {
        pan -= finger.delta;
    }
    let pinch = input.pinch();
    pan -= pinch.map_or(Vec2::ZERO, |pinch| pinch.delta);
    camera.position += pan / camera.zoom;

    if let Some(pinch) = pinch {
        zoom_about(camera, &screen, pinch.center, pinch.scale);
    }
    let by_keys = (input.axis(Key::Q, Key::E) * 1.5 * time.delta).exp2();
    zoom_about(camera, &screen, screen.size() / 2.0, by_keys);
    zoom_about(camera, &screen, input.mouse(), (input.wheel().y / 4.0).exp2());
}

/// Keeps what is under a point of the screen there.
fn zoom_about(camera: &mut Camera, screen: &Screen, point: Vec2, factor: f32) {
    if factor != 1.0 {
        let anchor = camera.screen_to_world(screen, point);
        camera.zoom = (camera.zoom * factor).clamp(0.01, 32.0);
        camera.position += anchor - camera.screen_to_world(screen, point);
    }
}
