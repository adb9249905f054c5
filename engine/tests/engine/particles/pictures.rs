//! What particles look like, and where they paint.

use std::f32::consts::TAU;

use bowsprite::prelude::*;
use bowsprite::{Area, Emitter, Form, Pixels, Turn};
use bowsprite_oracle::Art;
use fastrand::Rng;

use super::{SIZE, Show, dots, gradient, on_both, particles, white};
use crate::rig::{Rig, STEP, count, egl, flat, letter};

fn random_emitter(rng: &mut Rng, frame: FrameId, form: Form) -> Emitter {
    let mut up_to = |most: f32| rng.f32() * most;
    let areas = [
        Area::Point,
        Area::Line(30.0),
        Area::Circle(12.0),
        Area::Ring(8.0, 10.0),
        Area::Box(vec2(24.0, 10.0)),
    ];
    let blends = [Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Screen];
    let emitter = Emitter::new(frame)
        .form(form)
        .rate(5.0 + up_to(12.0))
        .area(areas[up_to(5.0) as usize])
        .life(0.3..0.4 + up_to(0.5))
        .speed(15.0..20.0 + up_to(40.0))
        .direction(up_to(TAU))
        .spread(up_to(TAU))
        .outward(up_to(1.0) < 0.4)
        .gravity(vec2(up_to(40.0), 60.0) * up_to(2.0).floor())
        .drag(up_to(4.0) * up_to(2.0).floor())
        .angle(0.0..up_to(TAU))
        .spin(-up_to(9.0)..up_to(9.0))
        .size(0.8..1.0 + up_to(0.5))
        .size_over_life([0.7, 1.0 + up_to(0.5), 0.8])
        .color_over_life([Color::WHITE, Color::ORANGE, Color::BLUE.with_alpha(0.6), Color::CLEAR])
        .prewarm(up_to(0.3))
        .blend(blends[up_to(4.0) as usize])
        .local(up_to(1.0) < 0.3);
    match up_to(3.0) as u32 {
        _ if form == Form::Ribbon => emitter,
        0 => emitter.burst_at(0.1, 4),
        1 => emitter.burst_every(0.23, 2).duration(0.4),
        _ => emitter,
    }
}

#[test]
fn random_emitters_that_move_and_turn_match_the_oracle() {
    on_both("random emitters", |show| {
        show.engine.unique::<Screen>().background = Color::hex(0x405060);
        let frame = show.image(gradient(90), Filter::Linear);
        for seed in 0..24 {
            let mut rng = Rng::with_seed(seed);
            let form =
                [Form::Sprite, Form::Aligned, Form::Trail(0.25), Form::Ribbon][seed as usize % 4];
            let (tint, scale) =
                (Color::rgba(255, 255 - 5 * seed as u8, 255, 240), 0.8 + rng.f32() / 2.0);
            let emitter = random_emitter(&mut rng, frame, form).tint(tint).scale(scale);
            let (entity, is_mirrored) = (show.add(emitter, frame, Vec2::ZERO), rng.bool());
            show.engine.sprites().get_mut(entity).unwrap().set_flip_x(is_mirrored);
            let emitted = show.last();
            (emitted.tint, emitted.scale, emitted.is_mirrored) = (tint, scale.into(), is_mirrored);
            for step in 0..14 {
                let along = step as f32 / 5.0;
                if step < 12 || seed % 3 != 0 {
                    show.put(entity, Vec2::from_angle(along) * 14.0, along - 1.0);
                } else {
                    show.engine.world.delete_entity(entity);
                }
                show.run(0.017 + rng.f64() * 0.05);
            }
            show.check(format_args!("seed {seed}"));
            show.engine.world.delete_entity(entity);
            show.emitters.clear();
            show.run(1.0);
            assert_eq!(particles(&show.engine).quads(), 0);
        }
    });
}

#[test]
fn a_packed_frame_equals_its_loose_image() {
    on_both("packed particles", |show| {
        for (turn, filter, x) in [
            (Some(Turn::Clockwise), Filter::Nearest, -30.0),
            (Some(Turn::CounterClockwise), Filter::Linear, 0.0),
            (None, Filter::Mipmapped, 30.0),
        ] {
            let art = Art::new(letter((12, 16), (3, 2), Color::RED), filter);
            let frame = show.stored(Art { pivot: vec2(0.25, 0.5), ..art }, turn, true);
            let emitter = Emitter::new(frame).burst(3).speed(20.0..40.0);
            show.add(emitter.clone().angle(0.0..TAU), frame, vec2(x, -15.0));
            if filter != Filter::Mipmapped {
                show.add(emitter.form(Form::Trail(0.5)).speed(30.0), frame, vec2(x, 20.0));
            }
        }
        show.run(0.0);
        show.run(0.5);
        show.check("");
    });
}

#[test]
fn each_particle_plays_its_clip_from_its_birth() {
    on_both("particle clips", |show| {
        let frames = show.sheet(&[0, 120, 250].map(gradient), Filter::Linear);
        let clip = show.engine.add_clip(Clip::new(frames.clone(), 7.0)).unwrap();
        for (is_fitted, y) in [(false, -20.0), (true, 20.0)] {
            let emitter = Emitter::animated(clip).rate(9.0).life(0.7..1.0).speed(80.0).spread(0.0);
            show.add(emitter.clip_over_life(is_fitted), frames[0], vec2(-40.0, y));
            (show.last().frames, show.last().fps) = (frames.clone(), 7.0);
        }
        for step in 0..4 {
            show.run(0.37);
            show.check(step);
        }
    });
}

#[test]
fn a_clip_that_ends_rests_on_its_last_frame() {
    on_both("ending clips", |show| {
        let colors = [Color::RED, Color::GREEN, Color::BLUE];
        let frames = show.sheet(&colors.map(|it| flat(2, 2, it)), Filter::Nearest);
        let clip = Clip::new(frames, 10.0);
        for (clip, expected) in [
            (clip.clone().once(), [0, 1, 2, 2, 2, 2, 2]),
            (clip.clone().ping_pong().once(), [0, 1, 2, 1, 0, 0, 0]),
            (clip.clone().ping_pong(), [0, 1, 2, 1, 0, 1, 2]),
            (clip.fps(0.0), [0; 7]),
        ] {
            let clip = show.engine.add_clip(clip).unwrap();
            particles(&show.engine).emit(&Emitter::animated(clip).burst(1).life(0.7), Vec2::ZERO);
            for frame in expected {
                show.run(0.1);
                assert_eq!(count(&show.screenshot().unwrap(), colors[frame]), 4, "{expected:?}");
            }
        }
    });
}

#[test]
fn they_paint_over_the_sprites_of_their_layer_and_under_its_canvas() {
    const ACTORS: Layer = Layer::y_sorted(1);
    on_both("particle layers", |show| {
        let square = |color: Color, side: f32| dots(0.0, 9.0).burst(1).size(side).tint(color);
        let actor = Sprite::solid(Color::RED, Vec2::splat(20.0)).layer(ACTORS);
        // The sprite is lower on the screen, and would be on top of another sprite.
        show.engine.world.add_entity((actor.at(vec2(0.0, 1.0)), square(Color::GREEN, 16.0)));
        show.engine.world.add_entity(square(Color::BLUE, 30.0));
        show.engine.world.add_entity(square(Color::WHITE, 2.0).layer(Layer::new(2)));
        show.run(STEP);
        particles(&show.engine).emit(&square(Color::ORANGE, 8.0).layer(ACTORS), Vec2::ZERO);
        let patch = Rect::centered(Vec2::ZERO, Vec2::splat(4.0));
        show.engine.unique::<Canvas>().on(ACTORS).rect(patch, Color::YELLOW);
        let picture = show.picture();
        let seen =
            [Color::WHITE, Color::YELLOW, Color::ORANGE, Color::GREEN, Color::RED, Color::BLUE];
        assert_eq!(seen.map(|it| count(&picture, it)), [4, 12, 48, 192, 144, 500]);
        assert_eq!(show.engine.stats().breaks.particles, 1);
    });
}

#[test]
fn every_kind_of_camera_shows_them() {
    on_both("particle cameras", |show| {
        let frame = show.image(gradient(200), Filter::Nearest);
        let emitter = Emitter::new(frame).rate(12.0).speed(10.0..25.0).spin(-3.0..3.0).prewarm(1.0);
        let entity = show.add(emitter.clone(), frame, Vec2::ZERO);
        let hud = Layer::new(0).on_screen();
        show.add(emitter.layer(hud), frame, vec2(20.0, 20.0));
        show.last().layer = hud;
        let cameras: [&dyn Fn(&mut Camera); 4] = [
            &|camera| (camera.zoom, camera.rotation) = (1.7, 0.6),
            &|camera| camera.set_resolution(Some(UVec2::new(48, 40))),
            &|camera| (camera.pixels, camera.position) = (Pixels::Smooth, vec2(0.4, -2.3)),
            &|camera| camera.viewport = Rect::new(0.5, 0.0, 0.5, 1.0),
        ];
        for (step, change) in cameras.into_iter().enumerate() {
            show.camera(change);
            show.put(entity, vec2(step as f32 * 3.0, 1.0), 0.0);
            show.run(0.2);
            show.check(step);
        }
        let mut second = Camera::default();
        second.viewport = Rect::new(0.0, 0.0, 0.5, 1.0);
        show.engine.unique::<Cameras>().add(second);
        show.run(0.2);
        show.check("two cameras");
    });
}

#[test]
fn they_are_lit_unless_they_add() {
    on_both("lit particles", |show| {
        show.camera(|camera| camera.set_ambient(Color::hex(0x202030)));
        let lamp = show.spawn(Sprite::empty().at(vec2(-10.0, 0.0)));
        show.engine.world.add_component(lamp, Light::point(40.0));
        let frame = show.image(gradient(255), Filter::Linear);
        let emitter = Emitter::new(frame).burst(9).area(Area::Line(80.0));
        show.add(emitter.clone(), frame, vec2(0.0, -8.0));
        show.add(emitter.blend(Blend::Additive), frame, vec2(0.0, 8.0));
        show.run(STEP);
        show.check("");
    });
}

#[test]
fn moving_the_world_and_the_camera_together_changes_nothing() {
    let picture = |show: &mut Show, origin: Vec2| {
        let frame = show.image(gradient(0), Filter::Linear);
        let entity = show.add(Emitter::new(frame).rate(30.0).speed(30.0), frame, origin);
        show.camera(|camera| camera.position = origin);
        for step in 0..10 {
            show.put(entity, origin + vec2(3.0, 1.0) * step as f32, 0.0);
            show.run(0.05);
        }
        show.screenshot().unwrap()
    };
    let near = picture(&mut Show::new(&mut Rig::software(SIZE)), Vec2::ZERO);
    on_both("far particles", |show| {
        let far = picture(show, vec2(4e6, -3e6));
        show.same(&near, &far, 3.0, "");
    });
}

#[test]
fn a_new_context_shows_the_same_particles() {
    on_both("lost context", |show| {
        let entity = show.add(dots(200.0, 1.0).speed(20.0), FrameId::WHITE, Vec2::ZERO);
        for step in 0..20 {
            show.put(entity, vec2(step as f32, 0.0), 0.0);
            particles(&show.engine).emit(&dots(0.0, 0.2).burst(40).speed(90.0), Vec2::ZERO);
            show.run(0.05);
        }
        let before = show.screenshot().unwrap();
        let fresh =
            if show.name.contains("software") { Some(Offscreen::software()) } else { egl() };
        let after = fresh.unwrap().screenshot(&mut show.engine).unwrap();
        show.same(&before, &after, 0.0, "");
        assert!(count(&after, Color::WHITE) > 150);
    });
}

#[test]
fn a_seed_gives_the_same_particles_and_no_seed_gives_others() {
    let mut rig = Rig::software(SIZE);
    let mut play = |emitter: &Emitter| {
        particles(&rig.engine).clear();
        particles(&rig.engine).emit(emitter, Vec2::ZERO);
        rig.try_step(0.123).and(rig.try_step(0.5)).unwrap();
        white(&mut rig)
    };
    let burst = dots(0.0, 1.0).burst(30).speed(20.0..70.0);
    let [a, b, c] = [7, 7, 8].map(|seed| play(&burst.clone().seed(seed)));
    assert!(a == b && a != c && a.len() > 25);
    assert_ne!(play(&burst), play(&burst));
}
