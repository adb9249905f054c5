//! Static sprites: the same picture, for less work.

use bowsprite::prelude::*;
use bowsprite::{Mesh, Settings, Vertex};

use crate::random::Dice;
use crate::rig::{Rig, everywhere, flat};

const SIZE: (u32, u32) = (120, 90);

fn mark_most(rig: &Rig, dice: &mut Dice, from: usize) {
    for &id in rig.oracle.spawned.iter().skip(from) {
        rig.engine.sprites().get_mut(id).unwrap().set_static(dice.rng.u32(..8) > 0);
    }
}

#[test]
fn the_picture_is_the_oracles_through_any_edits() {
    for (seed, sprites, spread) in [(0, 200, 70.0), (1, 5500, 500.0)] {
        everywhere(&format!("folding {seed}"), SIZE, |rig| {
            let mut dice = Dice { spread, ..Dice::new(rig, seed) };
            (0..sprites).for_each(|_| dice.spawn(rig));
            let backdrop = Sprite::solid(Color::hex(0x203040), vec2(3000.0, 700.0));
            rig.spawn(backdrop.at(vec2(1400.0, 0.0)).layer(Layer::new(-5)));
            mark_most(rig, &mut dice, 0);
            for round in 0..16 {
                rig.check(round);
                let edits = dice.pick(&[0, 0, 1, 20, sprites / 3]);
                (0..edits).for_each(|_| dice.edit(rig));
                let newest = rig.oracle.spawned.len() - edits / 4;
                mark_most(rig, &mut dice, newest);
                match dice.rng.u32(..4) {
                    0 => dice.aim(rig),
                    1 => rig.camera(|camera| camera.position.x += 5.0),
                    _ => {}
                }
                rig.engine.unique::<Settings>().folding = round != 9;
            }
            assert!(rig.engine.fold_report().unwrap().folded > sprites / 2);
        });
    }
}

#[test]
fn folding_on_equals_folding_off_under_two_cameras_and_churn() {
    let mut rigs = [true, false].map(|folding| {
        let mut rig = Rig::software(SIZE);
        rig.engine.unique::<Settings>().folding = folding;
        let mut second = Camera::default();
        (second.position, second.viewport) = (vec2(60.0, 30.0), Rect::new(0.5, 0.0, 0.5, 0.5));
        rig.engine.unique::<Cameras>().add(second);
        let dice = Dice { spread: 300.0, ..Dice::new(&mut rig, 5) };
        (rig, dice)
    });
    for round in 0..40 {
        let [on, off] = rigs.each_mut().map(|(rig, dice)| {
            // Ids are used again at once, and packs are compacted, emptied and filled.
            let gone = dice.pick(&[0, 3, 300, 1500]).min(rig.oracle.spawned.len());
            for _ in 0..gone {
                let id = rig.oracle.spawned.swap_remove(dice.rng.usize(..rig.oracle.spawned.len()));
                rig.engine.world.delete_entity(id);
            }
            if round == 20 {
                rig.engine.world.clear();
                rig.oracle.spawned.clear();
            }
            let first = rig.oracle.spawned.len();
            (0..dice.pick(&[0, 5, 1800])).for_each(|_| dice.spawn(rig));
            mark_most(rig, dice, first);
            (0..dice.pick(&[0, 30])).for_each(|_| dice.edit(rig));
            if dice.rng.bool() {
                dice.aim(rig);
            }
            rig.picture()
        });
        rigs[0].0.same(&off, &on, 0.0, round);
    }
}

/// 90,000 trees, 16 apart, about the origin.
fn forest(layer: Layer) -> (Rig, FrameId) {
    let mut rig = Rig::software(SIZE);
    let tree = rig.image(flat(8, 24, Color::GREEN), Filter::Nearest);
    let place = |i: i32| (IVec2::new(i % 300, i / 300) - 150).as_vec2() * 16.0;
    let trees = (0..90_000).map(|i| Sprite::new(tree).at(place(i)).layer(layer).mark_static());
    rig.oracle.spawned = rig.engine.spawn_all(trees);
    rig.step();
    (rig, tree)
}

#[test]
fn an_edit_rebuilds_its_chunk_and_uploads_only_if_it_is_near() {
    type Edit = fn(&mut Engine, EntityId);
    let edits: [Edit; 3] = [
        |engine, id| engine.sprites().get_mut(id).unwrap().translate(Vec2::ONE),
        |engine, id| engine.sprites().get_mut(id).unwrap().set_visible(false),
        |engine, id| _ = engine.world.delete_entity(id),
    ];
    for layer in [Layer::new(0), Layer::y_sorted(0)] {
        let (mut rig, _) = forest(layer);
        let report = rig.engine.fold_report().unwrap();
        assert_eq!((report.folded, report.chunks, report.rebuilt_chunks), (90_000, 400, 400));
        assert_eq!((report.draws, report.draws_removed), (1, report.submitted - 1));
        assert!((40..120).contains(&report.submitted), "{report}");
        assert_eq!(rig.step().uploaded_bytes, 0);

        for (i, edit) in edits.into_iter().enumerate() {
            for (row, near) in [(5 + i, false), (151 * 300 + 151 + i, true)] {
                edit(&mut rig.engine, rig.oracle.spawned[row]);
                assert_eq!(rig.step().uploaded_bytes > 0, near);
                assert_eq!(rig.engine.fold_report().unwrap().rebuilt_chunks, 1);
            }
        }
        rig.check("edited");
    }
}

#[test]
fn movers_leave_the_folded_alone_and_walk_among_them() {
    let layer = Layer::y_sorted(0);
    let (mut rig, _) = forest(layer);
    let actor = rig.image(flat(12, 12, Color::RED), Filter::Nearest);
    let id = rig.spawn(Sprite::new(actor).layer(layer));
    for step in 0..30 {
        let away = if step < 20 { 0.0 } else { 900.0 };
        rig.engine.sprites().get_mut(id).unwrap().set_position(vec2(away, step as f32 - 8.0));
        rig.check(step);
        let stats = rig.engine.stats();
        assert_eq!((stats.draws, stats.uploaded_bytes == 0), (1, step > 20), "{step}");
    }
    rig.engine.sprites().get_mut(id).unwrap().translate(Vec2::ONE);
    rig.step();
    assert_eq!(rig.engine.fold_report().unwrap().rebuilt_chunks, 0);

    let uploads = (0..60).filter(|_| {
        rig.camera(|camera| camera.position.x += 1.0);
        rig.step().uploaded_bytes > 0
    });
    assert!(uploads.count() <= 5);
}

#[test]
fn the_report_says_what_was_left_and_why() {
    let mut rig = Rig::software(SIZE);
    let frame = rig.image(flat(2, 2, Color::RED), Filter::Nearest);
    let clip = rig.engine.add_clip(Clip::new([frame], 1.0)).unwrap();
    let (prop, crowded) = (Sprite::new(frame).mark_static(), Layer::new(1));
    rig.engine.spawn_all([
        prop,
        prop,
        prop.visible(false),
        prop.play(clip),
        prop.at(Vec2::NAN),
        prop.layer(crowded),
    ]);
    rig.engine.spawn_all([Sprite::new(frame).layer(crowded); 5]);
    assert_eq!(
        rig.engine.fold_report().unwrap().to_string(),
        "2 folded into 1 chunks; 2 near the view in 1 draws, 1 fewer than one each; left 1 hidden or \
         empty; left 1 animated; left 1 not finite; left 1 outnumbered in their layer"
    );
}

#[test]
fn four_hundred_static_meshes_take_one_draw_and_many_more_are_split_only_as_vertices() {
    everywhere("static meshes", (200, 200), |rig| {
        let frame = rig.image(flat(4, 4, Color::WHITE), Filter::Nearest);
        let add = |rig: &mut Rig, i: usize, sides: usize| {
            let color = Color::hex(0x404040 + i as u32 * 0x6d35);
            let turn = |corner: usize| {
                Vec2::from_angle(
                    (corner as f32 + i as f32 * 0.37) * std::f32::consts::TAU / sides as f32,
                )
            };
            let corners: Vec<_> = (0..sides)
                .map(|corner| Vertex { position: turn(corner) * 4.5, uv: Vec2::ZERO, color })
                .collect();
            let mesh = rig.engine.unique::<Assets>().add_mesh(Mesh::fan(&corners).unwrap());
            let place = vec2((i % 20) as f32, (i / 20) as f32) * 10.0 - 95.0;
            rig.spawn(Sprite::new(frame).mesh(mesh).at(place).mark_static());
        };
        (0..400).for_each(|i| add(rig, i, 3 + i % 9));
        let folded = rig.picture();
        assert_eq!((rig.engine.stats().draws, rig.step().uploaded_bytes), (1, 0));
        assert_eq!(rig.engine.fold_report().unwrap().draws_removed, 399);
        rig.engine.unique::<Settings>().folding = false;
        assert!(rig.picture() == folded);

        rig.engine.unique::<Settings>().folding = true;
        rig.engine.world.clear();
        (0..400).for_each(|i| add(rig, i, 120));
        let picture = rig.picture();
        let as_vertices = rig.engine.unique::<Settings>().path == bowsprite::DrawPath::Vertices;
        assert_eq!(rig.engine.stats().breaks.indices > 0, as_vertices);
        assert!((0..400).all(|i| picture.get(i % 20 * 10 + 5, i / 20 * 10 + 5)
            == Some(Color::hex(0x404040 + i * 0x6d35))));
    });
}
