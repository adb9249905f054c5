//! Moves the cameras, and resolves them into the frame's views.

use glam::Vec2;
use shipyard::{Unique, UniqueView, UniqueViewMut};

use crate::asset::{Assets, Ticks};
use crate::base::error::Omissions;
use crate::input::Screen;
use crate::pipeline::anim::Clock;
use crate::scene::{Camera, Cameras, Sprites, Views};

/// The time that the cameras have reached.
#[derive(Default, Unique)]
pub(crate) struct CameraClock(Ticks);

impl CameraClock {
    fn seconds_to(&self, clock: &Clock) -> f32 {
        Ticks(clock.0.0 - self.0.0).seconds() as f32
    }
}

/// Where the sprite that a camera follows is drawn.
fn followed(camera: &Camera, sprites: &Sprites) -> Option<Vec2> {
    let entity = camera.follow.map(|follow| follow.entity).filter(|&it| sprites.contains(it))?;
    sprites.drawn_position(entity).ok()
}

/// Predicts following cameras before the update systems, which may convert to screen space.
pub(crate) fn predict_cameras(
    sprites: Sprites,
    screen: UniqueView<Screen>,
    (clock, reached): (UniqueView<Clock>, UniqueView<CameraClock>),
    mut cameras: UniqueViewMut<Cameras>,
) {
    for camera in cameras.iter_mut() {
        camera.predict(reached.seconds_to(&clock), followed(camera, &sprites), &screen);
    }
}

pub(crate) fn move_cameras(
    sprites: Sprites,
    assets: UniqueView<Assets>,
    screen: UniqueView<Screen>,
    (clock, mut reached): (UniqueView<Clock>, UniqueViewMut<CameraClock>),
    mut cameras: UniqueViewMut<Cameras>,
    mut views: UniqueViewMut<Views>,
    mut omissions: UniqueViewMut<Omissions>,
) {
    let seconds = reached.seconds_to(&clock);
    reached.0 = clock.0;
    views.clear();
    for camera in cameras.iter_mut() {
        omissions.0.extend(camera.reset_non_finite().err());
        let eye = camera.advance(seconds, followed(camera, &sprites), &screen);
        // A removed target gets a view, for the batch stage to report.
        if camera.target.is_none_or(|it| assets.is_redraw_due(it) || assets.target(it).is_none()) {
            views.push(camera, eye, &screen);
        }
    }
    views.push_screen(&screen);
}
