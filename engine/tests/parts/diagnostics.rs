//! What the engine offers to a tool, with no feature: the list of draws, the overdraw view, single
//! steps, and the lists of layers and atlases.

use bowsprite::prelude::*;
use bowsprite::{Bloom, Break, DrawKind, DrawPath, Draws, Emitter, LayerIndex, Settings};
use bowsprite_oracle::not_run;

const SIZE: UVec2 = uvec2(64, 32);
const HUD: Layer = Layer::new(0).on_screen();

/// GL where there is any, and software.
pub fn backends() -> impl Iterator<Item = Offscreen> {
    let egl = Offscreen::egl().inspect_err(|error| not_run(format!("on GL: {error}")));
    egl.into_iter().chain([Offscreen::software()])
}

fn small_engine() -> Engine {
    let engine = Engine::new();
    engine.unique::<Screen>().resize(SIZE.x, SIZE.y);
    engine
}

fn square(color: Color, x: f32) -> Sprite {
    Sprite::solid(color, Vec2::splat(8.0)).at(vec2(x, 0.0))
}

#[test]
fn the_list_of_draws_agrees_with_the_stats_and_names_each_cause() -> Result<(), Error> {
    let mut engine = small_engine();
    let mut map = Tilemap::new(TileGrid::orthogonal(8, 8))?;
    let grass = engine.unique::<Assets>().add_blank(UVec2::splat(8), Filter::Nearest)?;
    let grass = map.add_tile(grass)?;
    map.add_layer("ground").fill(IVec2::ZERO, uvec2(2, 1), |_| grass)?;
    engine.world.add_entity(map);
    engine.spawn_all(
        [Blend::Alpha, Blend::Alpha, Blend::Screen].map(|it| square(Color::RED, 0.0).blend(it)),
    );
    engine.world.add_entity((Sprite::empty(), Light::point(20.0)));
    engine
        .world
        .add_entity((Sprite::empty().layer(Layer::new(1)), Emitter::new(FrameId::WHITE).burst(3)));
    let mut camera = Camera::default();
    camera.set_resolution(Some(SIZE / 2));
    camera.set_ambient(Color::GRAY);
    camera.bloom = Some(Bloom::new());
    engine.unique::<Cameras>().main = camera;
    engine.on_update(|mut canvas: UniqueViewMut<Canvas>| {
        let area = Rect::new(0.0, 0.0, 9.0, 9.0);
        canvas.on(HUD).rect(area, Color::RED);
        canvas.on(HUD).clip(area).rect(area, Color::RED);
    })?;
    Offscreen::software().step(&mut engine, 0.016)?;

    let (stats, draws) = (engine.stats(), engine.world.borrow::<Draws>()?.to_vec());
    assert_eq!(draws.len(), stats.draws);
    for (name, count) in stats.breaks.iter() {
        let causes = draws.iter().filter_map(|draw| draw.cause);
        let own = causes.filter(|cause| format!("{cause:?}").eq_ignore_ascii_case(name));
        assert_eq!(own.count(), count, "{name}");
    }
    let mut found = Vec::from_iter(draws.iter().map(|it| (it.pass, it.kind, it.cause)));
    found.dedup();
    let expected = [
        (0, DrawKind::Lighting, Some(Break::Camera)),
        (0, DrawKind::Tiles, None),
        (0, DrawKind::Sprites, Some(Break::Chunks)),
        (0, DrawKind::Sprites, Some(Break::Blend)),
        (0, DrawKind::Particles, Some(Break::Layer)),
        (0, DrawKind::Enlargement, Some(Break::Camera)),
        (0, DrawKind::Post, Some(Break::Material)),
        (1, DrawKind::Canvas, Some(Break::Layer)),
        (1, DrawKind::Canvas, Some(Break::Clip)),
    ];
    assert_eq!(found, expected);
    assert_eq!([draws[1].count, draws[2].count, draws[3].count], [2, 2, 1]);
    assert_eq!(draws.last().and_then(|draw| draw.layer), Some(HUD));

    // Each of those kinds has a shader for the overdraw view.
    engine.unique::<Settings>().overdraw = true;
    for mut backend in backends() {
        assert_eq!(backend.screenshot(&mut engine)?.get(56, 28), Some(Settings::OVERDRAW_STEP));
    }
    Ok(())
}

#[test]
fn overdraw_counts_every_quad_whatever_it_shows() -> Result<(), Error> {
    for mut backend in backends() {
        for (path, resolution) in [(DrawPath::Instanced, None), (DrawPath::Vertices, Some(SIZE))] {
            let mut engine = small_engine();
            let clear = engine.unique::<Assets>().add_blank(UVec2::splat(8), Filter::Linear)?;
            let material = Material::new("vec4 material(vec4 color) { return color.bgra; }");
            let material = engine.unique::<Assets>().add_material(material)?;
            engine.spawn_all([
                square(Color::RED, -16.0).material(material),
                square(Color::BLUE, -12.0).blend(Blend::Multiply),
                Sprite::new(clear).at(vec2(-10.0, 0.0)),
                square(Color::GREEN, 56.0).at(vec2(56.0, 16.0)).layer(HUD),
            ]);
            // Enough to go as points, and to be ordered by the depth test.
            engine.spawn_all(
                (0..5000).map(|_| {
                    square(Color::RED, 8.0).size(Vec2::splat(2.0)).layer(Layer::y_sorted(1))
                }),
            );
            let mut camera = Camera::default();
            camera.set_resolution(resolution);
            camera.set_ambient(Color::GRAY);
            (camera.background, camera.bloom) = (Some(Color::BLUE), Some(Bloom::new()));
            engine.unique::<Cameras>().main = camera;
            engine.unique::<Settings>().path = path;
            engine.unique::<Settings>().overdraw = true;

            let picture = backend.screenshot(&mut engine)?;
            let blues = [2, 13, 17, 19, 25, 40, 42].map(|x| picture.get(x, 16).map(|own| own.b));
            let counts = [0, 1, 2, 3, 1, 32, 0u8];
            let expected =
                counts.map(|count| Some(count.saturating_mul(Settings::OVERDRAW_STEP.b)));
            assert_eq!(blues, expected, "{} by {path:?}", backend.renderer());
            assert_eq!(picture.get(56, 16), Some(Color::GREEN));
        }
    }
    Ok(())
}

#[test]
fn one_layer_can_be_shown_alone_and_a_target_keeps_its_own_picture() -> Result<(), Error> {
    let mut engine = small_engine();
    engine.spawn_all([square(Color::RED, 0.0), square(Color::BLUE, 0.0).layer(Layer::new(1))]);
    let target = engine.unique::<Assets>().add_target(UVec2::splat(4), Filter::Nearest)?;
    let mut camera = Camera::default();
    camera.target = Some(target);
    engine.unique::<Cameras>().add(camera);
    engine.world.add_entity(Sprite::new(target.frame()).pivot(Vec2::ZERO).layer(HUD));
    engine.unique::<Settings>().only_layer = Some(Layer::new(0));
    for (overdraw, middle) in [(false, Color::RED), (true, Settings::OVERDRAW_STEP)] {
        engine.unique::<Settings>().overdraw = overdraw;
        let picture = Offscreen::software().screenshot(&mut engine)?;
        assert_eq!([picture.get(32, 16), picture.get(1, 1)], [middle, Color::BLUE].map(Some));
    }
    Ok(())
}

#[test]
fn a_single_step_is_one_fixed_step_at_any_frame_time_pause_and_scale() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.on_fixed(|_: UniqueView<Time>| {})?.step(0.025)?;
    engine.unique::<Time>().paused = true;
    for (tick, (seconds, scale)) in (2..).zip([(0.0, 1.0), (0.001, 0.0), (0.25, 9.0)]) {
        engine.unique::<Time>().scale = scale;
        engine.unique::<Time>().step_once();
        for delta in [1.0 / 60.0, 0.0] {
            engine.step(seconds)?;
            let time = *engine.unique::<Time>();
            assert_eq!((time.tick, time.delta, time.paused), (tick, delta, true));
        }
    }
    Ok(())
}

#[test]
fn layers_and_atlases_are_listed() -> Result<(), Error> {
    let mut engine = Engine::new();
    let gone = engine.unique::<Assets>().add_blank(UVec2::ONE, Filter::Linear)?;
    let sheet = engine.load(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/game/vermin.json"))?;
    let (bat, grouped) = (engine.unique::<Assets>().frame(sheet, "bat_2")?, Layer::grouped(-3));
    let on = [HUD, grouped, grouped, Layer::new(7)];
    let ids = engine.spawn_all(on.map(|layer| square(Color::RED, 0.0).layer(layer)));
    let bat_id = engine.world.add_entity(Sprite::new(bat).layer(grouped));
    [1, 3].into_iter().for_each(|index| _ = engine.world.delete_entity(ids[index]));
    engine.unique::<Assets>().remove(gone.atlas())?;

    let (sprites, assets) = (engine.sprites(), engine.unique::<Assets>());
    assert_eq!(Vec::from_iter(sprites.layers()), [(grouped, 2), (HUD, 1)]);
    assert_eq!(Vec::from_iter(sprites.ids_on(grouped)), [ids[2], bat_id]);
    assert_eq!(Vec::from_iter(assets.atlases()), [sheet]);
    assert!(assets.atlas_files(sheet)?[0].ends_with("vermin.json"));
    assert_eq!(assets.frame_name(bat)?, "bat_2");
    assert!(assets.frame_name(gone).is_err());
    // No step has run, and the layer is not tracked.
    let index = LayerIndex::new(HUD, &sprites, &assets);
    assert_eq!(
        [3.0, 5.0].map(|x| index.pick(vec2(x, 0.0), 0.5, &sprites, &assets)),
        [Some(ids[0]), None]
    );
    Ok(())
}
