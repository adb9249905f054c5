//! Real sheets through the sprite path, from the folder in `BOWSPRITE_CORPUS`.

#[path = "../../src/asset/corpus/truth.rs"]
pub mod truth;

use bowsprite::prelude::*;

use crate::rig::everywhere;

#[test]
#[ignore = "needs real files in the folder that BOWSPRITE_CORPUS names"]
fn every_real_frame_is_drawn_as_its_truth() {
    let corpus = truth::folder();
    let cases = truth::cases(&corpus).into_iter().filter(|case| !case.frames.is_empty());
    let cases: Vec<_> = cases.map(|case| (Atlas::load(&case.path).unwrap(), case)).collect();
    everywhere("corpus", (1, 1), |rig| {
        let (entity, mut differences) = (rig.spawn(Sprite::empty()), Vec::new());
        rig.engine.unique::<Screen>().background = Color::CLEAR;
        for (atlas, case) in &cases {
            let atlas = rig.engine.add_atlas(atlas.clone()).unwrap();
            for (place, expected) in &case.frames {
                let frame = rig.engine.unique::<Assets>().frame_at(atlas, *place).unwrap();
                let size = expected.size();
                rig.engine.unique::<Screen>().resize(size.x, size.y);
                let sprite = Sprite::new(frame).size(size.as_vec2()).pivot(Vec2::ZERO);
                rig.engine.world.add_component(entity, sprite.at(-(size / 2).as_vec2()));
                let difference = truth::difference(&premultiplied(&rig.picture()), expected);
                let (name, path) = (&rig.name, case.path.display());
                assert!(difference <= truth::TOLERANCE, "{name}: {path}: {place}: {difference}");
                differences.push(difference);
            }
        }
        let (frames, worst) = (differences.len(), differences.iter().max().unwrap());
        println!("{}: {frames} frames match within {worst}/255", rig.name);
    });
}

fn premultiplied(picture: &Image) -> Image {
    let pixels = picture
        .pixels()
        .iter()
        .map(|&pixel| Color::CLEAR.lerp(Color { a: 255, ..pixel }, f32::from(pixel.a) / 255.0));
    Image::from_pixels(picture.size().x, picture.size().y, pixels.collect()).unwrap()
}
