//! An error that OpenGL reports is an error of the step.
#![allow(unsafe_code)]

use bowsprite::ErrorKind;
use bowsprite::prelude::*;

use crate::rig::{STEP, egl};

#[test]
fn each_is_told_once_and_the_frame_is_drawn() {
    let Some(mut target) = egl() else { return };
    let mut engine = Engine::new();
    engine.unique::<Screen>().resize(8, 8);
    engine.world.add_entity(Sprite::solid(Color::RED, Vec2::splat(8.0)));
    target.step(&mut engine, STEP).unwrap();

    // SAFETY: the step has left its context current on this thread. GL refuses the argument.
    unsafe { miniquad::gl::glEnable(0) };
    let error = target.step(&mut engine, STEP).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Platform);
    assert!(error.to_string().contains("GL_INVALID_ENUM"), "{error}");
    target.step(&mut engine, STEP).unwrap();

    // SAFETY: as above.
    unsafe { miniquad::gl::glViewport(0, 0, -1, -1) };
    let error = target.screenshot(&mut engine).unwrap_err();
    assert!(error.to_string().contains("GL_INVALID_VALUE"), "{error}");
    assert_eq!(target.screenshot(&mut engine).unwrap().get(4, 4), Some(Color::RED));
}
