//! Any number of textures share a draw.

use bowsprite::Turn;
use bowsprite::prelude::*;
use bowsprite_oracle::Art;

use crate::random::Dice;
use crate::rig::{Rig, count, everywhere, flat, letter, on_gl};
use crate::targets::{film, only, target};

/// A sheet of a random size and filter, with one frame.
fn sheet(rig: &mut Rig, rng: &mut fastrand::Rng) -> FrameId {
    let cell = (rng.u32(8..40), rng.u32(12..30));
    let image = letter(cell, (rng.u32(..2), rng.u32(..2)), Color::hex(rng.u32(..1 << 24)));
    let filter = [Filter::Nearest, Filter::Linear, Filter::Mipmapped][rng.usize(..3)];
    let turn = [None, Some(Turn::Clockwise)][rng.usize(..2)];
    rig.stored(Art::new(image, filter), turn, rng.bool())
}

#[test]
fn two_hundred_sheets_are_one_draw_as_they_come_and_go() {
    everywhere("sheets", (120, 90), |rig| {
        let (mut rng, mut live) = (fastrand::Rng::with_seed(3), Vec::new());
        for (round, (gone, new)) in
            [(0, 200), (20, 5), (0, 1), (170, 0), (3, 40)].into_iter().enumerate()
        {
            for _ in 0..gone {
                let (frame, entity): (FrameId, _) = live.swap_remove(rng.usize(..live.len()));
                rig.engine.world.delete_entity(entity);
                rig.engine.unique::<Assets>().remove(frame.atlas()).unwrap();
            }
            for _ in 0..new {
                let (frame, at) = (sheet(rig, &mut rng), vec2(rng.f32(), rng.f32()));
                let sprite = Sprite::new(frame).at((at * 110.0 - 50.0).floor() + 0.25);
                live.push((frame, rig.spawn(sprite.layer(Layer::y_sorted(0)))));
            }
            rig.check(round);
            assert_eq!(rig.engine.stats().draws, 1, "{}", rig.name);
        }
    });
}

#[test]
fn sheets_in_several_arrays_and_targets_share_a_draw() {
    everywhere("arrays", (100, 80), |rig| {
        let mut dice = Dice::new(rig, 7);
        // So far apart in shape that no two share an array.
        for (width, height) in [(2048, 16), (16, 2048), (700, 700)] {
            let frame = rig.image(flat(width, height, Color::rgba(0, 90, 200, 60)), Filter::Linear);
            rig.spawn(Sprite::new(frame).at(vec2(0.25, 0.25)));
        }
        (0..40).for_each(|_| dice.spawn(rig));
        rig.check("images");
    });
    everywhere("targets", (20, 2), |rig| {
        rig.spawn(Sprite::solid(Color::RED, Vec2::splat(9.0)).layer(Layer::new(1)));
        rig.camera(|camera| camera.layers = only(0));
        for filter in [Filter::Nearest, Filter::Mipmapped] {
            let frame = rig.image(flat(16, 16, Color::GREEN), filter);
            rig.spawn(Sprite::new(frame).size(Vec2::splat(2.0)).at(vec2(-9.0, 0.0)));
        }
        for shown in 1..10 {
            let target = target(rig, 2, 2);
            film(rig, only(1), target);
            rig.spawn(Sprite::new(target.frame()).at(vec2(2.0 * shown as f32 - 9.0, 0.0)));
            if shown >= 8 {
                let picture = rig.picture();
                assert_eq!(
                    [Color::RED, Color::GREEN].map(|it| count(&picture, it)),
                    [4 * shown, 4]
                );
                assert_eq!(rig.engine.stats().breaks.pages, shown - 8);
            }
        }
    });
}

#[test]
fn waste_is_counted_and_given_back_and_a_small_image_moves_no_large_one() {
    on_gl("waste", (8, 8), |rig| {
        let blank = |rig: &Rig, side| {
            let size = UVec2::splat(side);
            rig.engine.unique::<Assets>().add_blank(size, Filter::Linear).unwrap().atlas()
        };
        let empty = rig.step().gpu_bytes;
        let mut large: Vec<_> = (0..8).map(|_| blank(rig, 1024)).collect();
        let stats = rig.step();
        assert_eq!((stats.gpu_bytes - empty, stats.wasted_bytes), (32 << 20, 0));
        blank(rig, 16);
        assert!(rig.step().uploaded_bytes < 64 << 10);
        for (gone, wasted) in [(2, 8 << 20..9 << 20), (4, 0..4 << 20)] {
            for atlas in large.drain(..gone) {
                rig.engine.unique::<Assets>().remove(atlas).unwrap();
            }
            assert!(wasted.contains(&rig.step().wasted_bytes));
        }
    });
}

#[test]
fn a_materials_atlas_ends_at_its_own_edges_and_keeps_its_filter() {
    on_gl("atlas", (8, 8), |rig| {
        rig.image(flat(64, 64, Color::GREEN), Filter::Linear);
        let halves = [Color::RED, Color::BLUE].map(|color| flat(1, 2, color));
        let frames = [(); 4].map(|()| rig.sheet(&halves, Filter::Nearest)[0]);
        let source = "vec4 material(vec4 color) { return atlas(UV * 3.0 - 1.0); }";
        let material = rig.engine.unique::<Assets>().add_material(Material::new(source)).unwrap();
        let entity = rig.spawn(Sprite::empty());
        for frame in frames {
            let sprite = Sprite::new(frame).size(Vec2::splat(8.0)).material(material);
            rig.engine.world.add_component(entity, sprite);
            let picture = rig.picture();
            assert_eq!([Color::RED, Color::BLUE].map(|it| count(&picture, it)), [32, 32]);
        }
    });
}
