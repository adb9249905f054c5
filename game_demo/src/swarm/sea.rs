//! The water, drawn again every frame on the canvas.

use bowsprite::Vertex;
use bowsprite::prelude::*;

use super::SEA;

const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

pub fn draw(
    time: UniqueView<Time>,
    screen: UniqueView<Screen>,
    cameras: UniqueView<Cameras>,
    mut canvas: UniqueViewMut<Canvas>,
) -> Result<(), Error> {
    let (view, seconds) = (cameras.main.world_rect(&screen), time.elapsed as f32);
    // Places are fractions of the view, so that the water fills it wherever the camera goes.
    let place = |x, y| view.min + vec2(x, y) * view.size();
    let corner = |x, y, color| Vertex { position: place(x, y), uv: Vec2::ZERO, color };

    let (shallow, deep) = (Color::hex(0x1a7fa8), Color::hex(0x06183a));
    let water = [
        corner(0.0, 0.0, shallow),
        corner(1.0, 0.0, shallow),
        corner(1.0, 1.0, deep),
        corner(0.0, 1.0, deep),
    ];
    canvas.on(SEA).mesh(FrameId::WHITE, &water, &QUAD)?;

    let mut light = canvas.on(SEA).blend(Blend::Additive);
    for i in (0..9).map(|i| i as f32) {
        let (top, width) = (
            i * 0.14 - 0.2 + (seconds * 0.2 + i * 2.4).sin() * 0.03,
            0.03 + (i * 1.7).sin().abs() * 0.04,
        );
        let glow = Color::hex(0xbff3ff).with_alpha(0.13 + 0.06 * (seconds * 0.7 + i * 1.3).sin());
        for side in [-width, width] {
            let ray = [
                corner(top, 0.0, glow),
                corner(top + side, 0.0, Color::CLEAR),
                corner(top + 0.25 + side * 2.0, 1.0, Color::CLEAR),
                corner(top + 0.25, 1.0, Color::CLEAR),
            ];
            light.mesh(FrameId::WHITE, &ray, &QUAD)?;
        }
    }
    for i in (0..60).map(|i| i as f32) {
        let (size, sway) = ((i * 0.377).fract(), (seconds + i).sin() * 0.004);
        let rise = (i * 0.271 + seconds * (0.02 + size * 0.04)).fract();
        let radius = (1.0 + 3.0 * size) / cameras.main.zoom;
        light.circle(
            place((i * 0.618).fract() + sway, 1.05 - rise * 1.1),
            radius,
            Color::rgba(150, 220, 255, 40),
        );
    }
    Ok(())
}
