//! Every number that a game can set takes any value, with no panic, no hang and no lasting harm.

use bowsprite::prelude::*;
use bowsprite::{InputEvent, Instances, Mesh, MeshId, TouchId, TouchPhase, Vertex};

use crate::random::LAYERS;
use crate::rig::{Rig, STEP, everywhere, flat};

const NUMBERS: [f32; 10] =
    [f32::NAN, f32::INFINITY, -f32::INFINITY, f32::MAX, f32::MIN, 1e19, -3e9, 1e-40, -0.0, -1.0];

struct Props {
    frame: FrameId,
    clip: ClipId,
    mesh: MeshId,
}

impl Props {
    fn new(rig: &mut Rig) -> Self {
        let frame = rig.image(flat(6, 6, Color::RED), Filter::Mipmapped);
        let clip = rig.engine.add_clip(Clip::new([frame, frame], 10.0).mark(1)).unwrap();
        let mesh = Mesh::fan(&triangle(Vec2::ONE)).unwrap();
        Self { frame, clip, mesh: rig.engine.unique::<Assets>().add_mesh(mesh) }
    }

    fn kinds(&self) -> [Sprite; 6] {
        let (plain, size) = (Sprite::new(self.frame), Vec2::splat(9.0));
        let shaped = [plain.nine_slice(size), plain.tiled(size), plain.mesh(self.mesh)];
        [plain, plain.mark_static(), Sprite::animated(self.clip), shaped[0], shaped[1], shaped[2]]
    }
}

fn triangle(corner: Vec2) -> [Vertex; 3] {
    let vertex = |position| Vertex { position, uv: position, color: Color::RED };
    [corner, vec2(5.0, 0.0), vec2(0.0, 5.0)].map(vertex)
}

/// Steps with whatever `abuse` has done, which may fail. Once it is all taken away again, the
/// picture is what it was.
fn survives(name: &str, abuse: impl Fn(&mut Rig, &Props, f32, Vec2)) {
    everywhere(name, (24, 24), |rig| {
        let props = Props::new(rig);
        rig.engine.on_fixed(|| ()).unwrap();
        LAYERS.into_iter().for_each(|layer| rig.engine.unique::<Spatial>().track(layer));
        let witness = Sprite::solid(Color::GREEN, vec2(4.0, 6.0)).layer(Layer::y_sorted(0));
        let witness = rig.engine.world.add_entity(witness);
        let before = rig.picture();
        for (i, number) in NUMBERS.into_iter().enumerate() {
            let pair = [vec2(number, 2.0), vec2(2.0, number), Vec2::splat(number)];
            for pair in [pair[i % 2], pair[2]] {
                abuse(rig, &props, number, pair);
                _ = (rig.try_step(STEP), rig.try_step(STEP / 2.0));
                ask(&rig.engine, number, pair);

                let all = rig.engine.world.run(|all: EntitiesView| Vec::from_iter(all.iter()));
                for id in all.into_iter().filter(|&id| id != witness) {
                    rig.engine.world.delete_entity(id);
                }
                *rig.engine.unique::<Cameras>() = Cameras::default();
                *rig.engine.unique::<Time>() = Time::default();
                rig.engine.unique::<Screen>().set_scale(1.0);
                let after = rig.picture();
                rig.same(&before, &after, 0.0, pair);
            }
        }
    });
}

fn ask(engine: &Engine, number: f32, pair: Vec2) {
    let (spatial, mut found) = (engine.unique::<Spatial>(), Vec::new());
    for place in [pair, Vec2::ZERO] {
        spatial.pick(place, number, &engine.sprites(), &engine.unique::<Assets>());
        for index in LAYERS.map(|layer| spatial.on(layer).unwrap()) {
            index.in_rect(Rect { min: place, max: pair }, &mut found);
            index.in_radius(place, number, &mut found);
            assert!(index.nearest::<3>(place, number).all(|found| found.position.is_finite()));
        }
    }
}

#[test]
fn in_a_sprite() {
    survives("sprites", |rig, props, number, pair| {
        let tiles = [(pair, Vec2::ZERO), (Vec2::ONE, pair)];
        let tiles = tiles.map(|(scale, offset)| Shape::Tiled { scale, offset });
        let setters: [&dyn Fn(&mut bowsprite::SpriteMut); 15] = [
            &|it| it.set_position(pair),
            &|it| it.teleport(pair),
            &|it| it.set_rotation(number),
            &|it| it.set_scale(pair),
            &|it| it.set_size(pair),
            &|it| it.set_pivot(Some(pair)),
            &|it| it.set_depth(number),
            &|it| it.set_custom([number; 4]),
            &|it| it.set_flash(number),
            &|it| it.set_tint(Color::RED.with_alpha(number).lerp(Color::BLUE, number)),
            &|it| it.set_clip_time(number.into()),
            &|it| it.set_speed(number),
            &|it| it.set_shape(Shape::NineSlice { scale: number }),
            &|it| it.set_shape(tiles[0]),
            &|it| it.set_shape(tiles[1]),
        ];
        for (i, set) in setters.into_iter().enumerate() {
            for (j, kind) in props.kinds().into_iter().enumerate() {
                let id = rig.engine.world.add_entity(kind.layer(LAYERS[(i + j) % LAYERS.len()]));
                set(&mut rig.engine.sprites().get_mut(id).unwrap());
                rig.engine.world.add_entity((Sprite::new(props.frame), Parent::new(id)));
                let copy = rig.engine.sprites().get(id).unwrap().to_sprite();
                rig.engine.unique::<Canvas>().on(LAYERS[0]).sprite(copy);
            }
        }
    });
}

#[test]
fn on_the_canvas() {
    survives("canvas", |rig, &Props { frame, .. }, number, pair| {
        let (mut canvas, red) = (rig.engine.unique::<Canvas>(), Color::RED);
        let (mut pen, sane) = (canvas.on(LAYERS[0]), Rect::new(0.0, 0.0, 4.0, 4.0));
        for rect in [Rect { min: pair, ..sane }, Rect { max: pair, ..sane }] {
            pen.image(frame, rect, red);
            pen.region(frame, rect, sane, red);
            pen.region(frame, sane, rect, red);
            pen.nine_slice(frame, rect, red);
            pen.tiled(frame, rect, red);
        }
        pen.line(pair, Vec2::ONE, 1.0, red);
        pen.line(Vec2::ZERO, Vec2::ONE, number, red);
        pen.circle(pair, 1.0, red);
        pen.circle(Vec2::ZERO, number, red);
        _ = pen.mesh(frame, &triangle(pair), &[0, 1, 2]);
        let (pairs, numbers) = ([pair, Vec2::ONE], [0.0, number]);
        pen.instances(Instances::new(frame, &pairs).rotations(&numbers).scales(&pairs)).unwrap();
        let style = TextStyle::new(8.0);
        pen.text("a b", pair, style);
        pen.text("a b", Vec2::ZERO, TextStyle::new(number));
        pen.text("a b", Vec2::ZERO, style.wrap(number));
    });
}

#[test]
fn in_a_camera() {
    survives("cameras", |rig, props, number, pair| {
        let ids = LAYERS.map(|layer| rig.engine.spawn_all(props.kinds().map(|it| it.layer(layer))));
        rig.engine.world.add_entity(map(props));
        let (follow, rect) = (Follow::new(ids[0][0]), Rect { min: Vec2::ZERO, max: pair });
        let setters: [&dyn Fn(&mut Camera); 10] = [
            &|it| it.position = pair,
            &|it| it.zoom = number,
            &|it| it.rotation = number,
            &|it| it.viewport = rect,
            &|it| it.bounds = Some(rect),
            &|it| it.follow = Some(follow.lag(number)),
            &|it| it.follow = Some(follow.offset(pair)),
            &|it| it.shake(number, 1.0),
            &|it| it.shake(1.0, number),
            &|it| it.set_resolution(Some(pair.as_uvec2())),
        ];
        for set in setters {
            rig.camera(|camera| *camera = Camera::default());
            rig.camera(set);
            rig.engine.unique::<Canvas>().on(LAYERS[0]).text('a', Vec2::ZERO, TextStyle::new(8.0));
            _ = rig.try_step(STEP);
        }
        rig.camera(|camera| *camera = Camera::default());
        rig.engine.unique::<Screen>().set_scale(number);
    });
}

fn map(props: &Props) -> Tilemap {
    let mut map = Tilemap::new(TileGrid::orthogonal(6, 6)).unwrap();
    let tile = map.add_tile(props.clip).unwrap();
    for layer in [Layer::new(-1), Layer::y_sorted(0)] {
        let own = map.add_layer("");
        own.layer = layer;
        own.fill(IVec2::splat(-2), UVec2::splat(4), |_| tile).unwrap();
    }
    map
}

#[test]
fn in_a_map() {
    survives("maps", |rig, props, number, pair| {
        let setters: [&dyn Fn(&mut bowsprite::MapLayer); 5] = [
            &|it| it.offset = pair,
            &|it| it.parallax = pair,
            &|it| it.opacity = number,
            &|it| it.depth = number,
            &|it| _ = it.set(it.cell_at(pair), it.get(IVec2::ZERO)),
        ];
        for set in setters {
            let mut map = map(props);
            map.layers_mut().iter_mut().for_each(set);
            _ = (map.bounds(), map.layers()[0].cell_rect(pair.as_ivec2()));
            rig.engine.world.add_entity(map);
        }
    });
}

#[test]
fn in_time_and_input() {
    survives("time", |rig, props, number, pair| {
        let fast = rig.engine.add_clip(Clip::new([props.frame; 2], number).ping_pong().mark(1));
        rig.engine.spawn_all([props.clip].into_iter().chain(fast).map(Sprite::animated));
        let touch = InputEvent::Touch(TouchId(1), TouchPhase::Started, pair);
        for event in [InputEvent::MouseMoved(pair), InputEvent::Wheel(pair), touch] {
            rig.engine.unique::<Input>().apply(event);
        }
        _ = rig.try_step(number.into());
        rig.engine.unique::<Time>().scale = number;
        _ = rig.try_step(STEP);
        *rig.engine.unique::<Time>() = Time::default();
        rig.engine.unique::<Time>().fixed_step = number.into();
    });
}

#[test]
fn clips_and_fixed_steps_go_on_after_an_absurd_step() {
    for seconds in [1e12, 1e30, f64::MAX] {
        let mut rig = Rig::software((4, 4));
        let frames =
            rig.sheet(&[flat(4, 4, Color::RED), flat(4, 4, Color::GREEN)], Filter::Nearest);
        let clip = rig.engine.add_clip(Clip::new(frames.clone(), 10.0)).unwrap();
        rig.engine.on_fixed(|| ()).unwrap();
        _ = rig.try_step(seconds);
        let (id, tick) = (rig.spawn(Sprite::animated(clip)), rig.engine.unique::<Time>().tick);
        rig.try_step(0.0).unwrap();
        (0..7).for_each(|_| _ = rig.step());
        assert_eq!(rig.engine.sprites().get(id).unwrap().frame(), Some(frames[1]), "{seconds}");
        assert_eq!(rig.engine.unique::<Time>().tick, tick + 7);
    }
}
