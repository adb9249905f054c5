//! Queries by place, against a scan of every sprite.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, Mesh, Turn, Vertex};
use bowsprite_oracle::Art;

use crate::random::{Dice, LAYERS};
use crate::rig::{Rig, letter};

const LAYER: Layer = Layer::y_sorted(0);

/// A sprite as a scan sees it.
struct Known {
    id: EntityId,
    position: Vec2,
    bounds: Rect,
}

fn scan(rig: &Rig) -> Vec<Known> {
    let sprites = rig.engine.sprites();
    let known = rig.oracle.spawned.iter().filter_map(|&id| {
        let sprite = sprites.get(id).ok().filter(|sprite| sprite.layer() == LAYER)?;
        let size = sprite.size().filter(|_| sprite.is_visible()).unwrap_or_default();
        Some(Known {
            id,
            position: sprite.position(),
            bounds: Rect::centered(sprite.position(), size),
        })
    });
    let mut known: Vec<_> = known.filter(|known| known.position.is_finite()).collect();
    known.sort_by_key(|known| (known.position.y * 64.0).floor() as i32);
    known
}

#[test]
fn every_query_equals_a_scan_through_any_edits() {
    for seed in 0..4 {
        let mut rig = Rig::software((8, 8));
        let mut dice = Dice::new(&mut rig, seed);
        let place = |dice: &mut Dice| match (seed, dice.rng.u32(..200)) {
            (_, 0) => Vec2::NAN,
            (_, 1) => dice.pair(-1e6, 1e6).round(),
            (0, _) => vec2(7.0, dice.number(-900.0, 900.0).round()),
            (1, 2..150) => vec2(40.0, 40.0),
            _ => (dice.pair(-900.0, 900.0) * 4.0).round() / 4.0,
        };
        let mut found = Vec::new();
        for round in 0..40 {
            let edits = if round == 0 { 9000 } else { dice.pick(&[0, 1, 1, 40, 40, 3000]) };
            for _ in 0..edits {
                let (at, pick) =
                    (place(&mut dice), dice.rng.usize(..rig.oracle.spawned.len().max(1)));
                let size =
                    dice.pair(1.0, 12.0).round() * dice.pick(&[1.0, 1.0, 1.0, 1.0, 16.0, 256.0]);
                let sprite = Sprite::solid(Color::RED, size).at(at).layer(LAYER);
                match if round == 0 { 0 } else { dice.rng.u32(..6) } {
                    0 => _ = rig.spawn(if seed == 3 { sprite.mark_static() } else { sprite }),
                    1 => _ = rig.engine.world.delete_entity(rig.oracle.spawned.remove(pick)),
                    kind => {
                        let mut sprites = rig.engine.sprites();
                        let mut sprite = sprites.get_mut(rig.oracle.spawned[pick]).unwrap();
                        match kind {
                            2 => sprite.set_position(at),
                            3 => sprite.set_size(size),
                            4 => sprite.set_visible(dice.rng.bool()),
                            _ => sprite.set_layer(dice.pick(&[LAYER, LAYER, LAYER, Layer::new(3)])),
                        }
                    }
                }
            }
            if round == 2 {
                rig.engine.unique::<Spatial>().track(LAYER);
            }
            rig.engine.step(0.01).unwrap();
            let (known, spatial) = (scan(&rig), rig.engine.unique::<Spatial>());
            let Ok(index) = spatial.on(LAYER) else { continue };
            for _ in 0..10 {
                let center = Some(place(&mut dice)).filter(|at| at.is_finite()).unwrap_or_default();
                let radius = dice.pick(&[0.0, 3.3, 60.1, 700.7, f32::INFINITY]);
                let area = Rect::centered(center, vec2(radius, radius / 3.0));
                index.in_rect(area, &mut found);
                let touching = known.iter().filter(|known| known.bounds.overlaps(area));
                assert!(
                    found.iter().map(|found| found.entity).eq(touching.map(|known| known.id)),
                    "{seed} {round}"
                );

                index.in_radius(center, radius, &mut found);
                let within = known.iter().filter(|k| {
                    center.clamp(k.bounds.min, k.bounds.max).distance(center) <= radius
                });
                assert!(
                    found.iter().map(|found| found.entity).eq(within.map(|known| known.id)),
                    "{seed} {round}"
                );

                let distances = known.iter().map(|known| known.position.distance_squared(center));
                let mut distances: Vec<_> =
                    distances.filter(|own| *own <= radius * radius).collect();
                distances.sort_by(f32::total_cmp);
                distances.truncate(5);
                let nearest: Vec<_> = index.nearest::<5>(center, radius).collect();
                assert!(
                    nearest
                        .iter()
                        .map(|found| found.position.distance_squared(center))
                        .eq(distances),
                    "{seed} {round}"
                );
                assert!(
                    nearest
                        .iter()
                        .all(|a| nearest.iter().filter(|b| a.entity == b.entity).count() == 1)
                );
            }
        }
    }
}

#[test]
fn picking_finds_what_the_picture_shows() {
    let mut rig = Rig::software((96, 96));
    let mut dice = Dice { spread: 44.0, ..Dice::new(&mut rig, 3) };
    // White where it is drawn, so that a pixel has the tint of its sprite.
    let mask = letter((12, 14), (3, 2), Color::WHITE);
    let mask = Image::from_fn(12, 14, |x, y| {
        if mask.get(x, y).unwrap().a > 0 { Color::WHITE } else { Color::CLEAR }
    });
    let art = Art::new(mask.unwrap(), Filter::Nearest);
    let frames = [(None, false), (Some(Turn::Clockwise), true)]
        .map(|(turn, trim)| rig.stored(art.clone(), turn, trim));
    let clip = rig.engine.add_clip(Clip::new([frames[1]], 5.0)).unwrap();
    let corners = [vec2(0.0, -6.0), vec2(7.0, 5.0), vec2(-4.0, 3.0)];
    let mesh = Mesh::fan(&corners.map(|position| Vertex {
        position,
        uv: Vec2::ZERO,
        color: Color::WHITE,
    }));
    let mesh = rig.engine.unique::<Assets>().add_mesh(mesh.unwrap());
    for i in 1..200 {
        let sprite = match i % 5 {
            0 => Sprite::new(FrameId::WHITE).mesh(mesh),
            1 => Sprite::new(frames[1]).tiled(vec2(30.0, 20.0)),
            2 => Sprite::animated(clip).mark_static(),
            _ => Sprite::new(dice.pick(&frames)).scale(dice.pair(1.0, 2.0)).mark_static(),
        };
        let sprite = sprite
            .at(dice.pair(-44.0, 44.0))
            .rotation(dice.number(0.0, 6.0))
            .flip_x(dice.rng.bool());
        rig.spawn(
            sprite
                .layer(dice.pick(&LAYERS))
                .depth(dice.number(0.0, 9.0))
                .visible(i % 11 != 0)
                .tint(Color::rgb(i, 0, 0)),
        );
    }
    LAYERS.into_iter().for_each(|layer| rig.engine.unique::<Spatial>().track(layer));
    let picture = rig.picture();
    let (spatial, sprites, assets) =
        (rig.engine.unique::<Spatial>(), rig.engine.sprites(), rig.engine.unique::<Assets>());
    let (mut wrong, mut only_by_quad) = (0, 0);
    for (x, y) in (0..96 * 96).map(|i| (i % 96, i / 96)) {
        let place = vec2(x as f32, y as f32) - 47.5;
        let shown =
            picture.get(x, y).unwrap().r.checked_sub(1).map(|i| rig.oracle.spawned[usize::from(i)]);
        wrong += usize::from(spatial.pick(place, 0.5, &sprites, &assets) != shown);
        only_by_quad +=
            usize::from(shown.is_none() && spatial.pick(place, 0.0, &sprites, &assets).is_some());
    }
    // A sample within 1/256 px of an edge may fall on either side.
    assert!(wrong < 40 && only_by_quad > 100, "{wrong} {only_by_quad}");
}

#[test]
fn movers_ask_for_their_neighbours_from_a_parallel_system() {
    #[derive(Component)]
    struct Crowding(usize);

    fn look_around(
        spatial: UniqueView<Spatial>,
        mut crowding: ViewMut<Crowding>,
        mut sprites: SpritesMut,
    ) -> Result<(), Error> {
        let index = spatial.on(LAYER)?;
        (&mut crowding, sprites.positions_mut()).par_for_each(|(crowding, position)| {
            crowding.0 = index.nearest::<8>(*position, 10.5).count();
            position.x += 1.0;
        });
        Ok(())
    }
    let mut engine = Engine::new();
    engine.on_update(look_around).unwrap();
    let place = |i: i32| IVec2::new(i % 250, i / 250).as_vec2() * 10.0;
    engine.spawn_all((0..50_000).map(|i| (Sprite::empty().at(place(i)).layer(LAYER), Crowding(0))));
    assert_eq!(engine.step(0.01).unwrap_err().kind(), ErrorKind::NotFound);
    engine.unique::<Spatial>().track(LAYER);
    (0..4).for_each(|_| engine.step(0.01).unwrap());
    let total: usize =
        engine.world.run(|crowding: View<Crowding>| crowding.iter().map(|own| own.0).sum());
    assert_eq!(total, 5 * 50_000 - 2 * (250 + 200), "itself and four more, but for the edges");
}

#[test]
fn a_screen_layer_is_picked_only_by_itself() {
    let (mut engine, layers) = (Engine::new(), [Layer::new(0), Layer::new(1).on_screen()]);
    let ids = engine.spawn_all(layers.map(|it| Sprite::solid(Color::RED, Vec2::ONE).layer(it)));
    layers.into_iter().for_each(|layer| engine.unique::<Spatial>().track(layer));
    engine.step(0.0).unwrap();
    let (spatial, sprites, assets) =
        (engine.unique::<Spatial>(), engine.sprites(), engine.unique());
    assert_eq!(spatial.pick(Vec2::ZERO, 0.0, &sprites, &assets), Some(ids[0]));
    assert_eq!(
        spatial.on(layers[1]).unwrap().pick(Vec2::ZERO, 0.0, &sprites, &assets),
        Some(ids[1])
    );
}
