//! A steady frame allocates nothing. A program of its own with one test, since the count is of the
//! whole process.

use bowsprite::prelude::*;
use bowsprite::{Bloom, DrawPath, Emitter, Grading, Occluder, Particles, RichText, Settings};
use bowsprite_oracle::CountingAllocator;

/// The frames run in rayon's pool. The harness allocates on its own thread, to report a slow test.
#[global_allocator]
static ALLOCATOR: CountingAllocator =
    CountingAllocator::on_threads(|| rayon::current_thread_index().is_some());

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Unique)]
struct Spawner {
    rng: fastrand::Rng,
    clips: Vec<ClipId>,
}

const LAYERS: [Layer; 3] = [Layer::y_sorted(0), Layer::y_sorted(0), Layer::grouped(1)];

const BUTTONS: Layer = Layer::new(5);

impl Spawner {
    fn next(&mut self) -> (Sprite, Velocity) {
        let (clip, layer) = (self.clips[self.rng.usize(..4)], LAYERS[self.rng.usize(..3)]);
        let place = (vec2(self.rng.f32(), self.rng.f32()) - 0.5) * 800.0;
        (
            Sprite::animated(clip).clip_time(self.rng.f64()).at(place).layer(layer),
            Velocity(place / 90.0),
        )
    }
}

fn fly(time: UniqueView<Time>, velocities: View<Velocity>, mut sprites: SpritesMut) {
    (&velocities, sprites.positions_mut())
        .par_for_each(|(velocity, at)| *at += velocity.0 * time.delta);
}

fn churn(
    mut spawner: UniqueViewMut<Spawner>,
    velocities: View<Velocity>,
    mut sprites: SpritesMut,
    mut commands: Commands,
) {
    for (id, _) in velocities.iter().with_id().skip(spawner.rng.usize(..20)).step_by(20) {
        commands.despawn(id);
        commands.spawn(spawner.next());
    }
    for (id, _) in velocities.iter().with_id().step_by(500) {
        sprites.get_mut(id).unwrap().set_layer(LAYERS[spawner.rng.usize(..3)]);
    }
}

#[derive(Component)]
struct Drift;

fn drift(drifting: View<Drift>, mut sprites: SpritesMut) {
    (&drifting, sprites.positions_mut()).iter().for_each(|(_, at)| at.x += 0.1);
}

fn doodle(mut canvas: UniqueViewMut<Canvas>) {
    canvas.on(Layer::new(2)).circle(Vec2::ZERO, 30.0, Color::RED);
    canvas.on(Layer::new(3)).tiled(FrameId::WHITE, Rect::new(0.0, 0.0, 9.0, 9.0), Color::RED);
}

fn damage(time: UniqueView<Time>, mut canvas: UniqueViewMut<Canvas>) {
    let mut pen = canvas.on(Layer::new(4));
    for i in 0..5000 {
        let style = TextStyle::new(12.0 + ((i + time.frame) % 3) as f32).outline(1.0, Color::BLACK);
        let fade = Color::WHITE.with_alpha(((i + time.frame) % 50) as f32 / 25.0);
        pen.text(100 + (i * 7 + time.frame) % 900, vec2(i as f32, 0.0), style.color(fade));
    }
}

fn hit(time: UniqueView<Time>, mut sprites: SpritesMut) {
    let mut flashes = sprites.flashes_mut();
    flashes.slices_mut().for_each(|slice| slice[0] = (time.frame % 9) as f32 / 9.0);
}

fn point(spatial: UniqueView<Spatial>, sprites: Sprites, assets: UniqueView<Assets>) {
    let picked = spatial.pick(vec2(-200.0, 200.0), 0.5, &sprites, &assets);
    assert_eq!(
        picked.is_some(),
        spatial.on(BUTTONS).unwrap().nearest::<1>(Vec2::ZERO, 999.0).count() == 1
    );
}

/// Enough queries to build a grid in each frame.
fn seek(spatial: UniqueView<Spatial>) {
    let units = spatial.on(LAYERS[0]).unwrap().without_children();
    (0..20).for_each(|x| assert_eq!(units.nearest::<2>(vec2(x as f32, 0.0), 999.0).count(), 2));
}

/// Draws the panel's layer, with a sprite that has a material, into a target that has an effect.
fn film(engine: &mut Engine) -> Result<(), Error> {
    let material = Material::new("").tiled("noise", FrameId::WHITE);
    let material = engine.unique::<Assets>().add_material(material)?;
    for map in (&mut engine.world.borrow::<ViewMut<Tilemap>>()?).iter() {
        let layer = map.layer_mut("styled")?;
        (layer.material, layer.outline) = (Some(material), Some((Color::BLACK, 1.0)));
    }
    let target = engine.unique::<Assets>().add_target(UVec2::splat(64), Filter::Linear)?;
    engine.world.add_entity(Sprite::new(target.frame()).material(material).layer(Layer::new(3)));
    let mut camera = Camera::default();
    (camera.target, camera.effects) = (Some(target), vec![material]);
    (camera.bloom, camera.grading) = (Some(Bloom::new()), Some(Grading::new().vignette(0.5)));
    camera.layers = LayerMask::only([Layer::new(3)]);
    engine.unique::<Cameras>().add(camera);
    Ok(())
}

fn map(clip: ClipId) -> Result<Tilemap, Error> {
    let mut map = Tilemap::new(TileGrid::orthogonal(16, 16))?;
    let tile = map.add_tile(clip)?;
    for (name, layer) in [("", Layer::new(-1)), ("", LAYERS[0]), ("styled", LAYERS[0])] {
        let own = map.add_layer(name);
        own.layer = layer;
        own.fill(IVec2::splat(-128), UVec2::splat(256), |_| tile)?;
    }
    Ok(map)
}

/// Moves the map so far that chunks come and go, and sets a tile.
fn wander(time: UniqueView<Time>, mut maps: ViewMut<Tilemap>) {
    for layer in (&mut maps).iter().flat_map(Tilemap::layers_mut) {
        layer.offset.x = (time.frame % 50) as f32 * 30.0 - 750.0;
        let tile = layer.get(IVec2::ZERO).map(|tile| tile.flip_x(time.frame.is_multiple_of(2)));
        layer.set(IVec2::ZERO, tile).unwrap();
    }
}

fn allocations(sprites: usize, path: DrawPath) -> u64 {
    let mut engine = Engine::new();
    engine.unique::<Screen>().resize(600, 600);
    engine.unique::<Settings>().path = path;
    let clips = (0..4).map(|_| {
        let sheet = Atlas::grid(Image::from_fn(4, 1, |_, _| Color::RED)?, Grid::new(4, 1))?;
        let atlas = engine.add_atlas(sheet)?;
        let first = engine.unique::<Assets>().frame_at(atlas, 0)?;
        engine.add_clip(Clip::run(first, 4, 8.0).mark(1))
    });
    let clips = clips.collect::<Result<_, Error>>().unwrap();
    let mut spawner = Spawner { rng: fastrand::Rng::with_seed(1), clips };
    engine.spawn_all((0..sprites).map(|_| spawner.next()));
    let panel = Sprite::new(FrameId::WHITE).nine_slice(Vec2::splat(9.0)).layer(Layer::new(3));
    let panel = engine.world.add_entity((panel, Drift));
    engine.world.add_entity((spawner.next().0, Parent::new(panel)));
    engine.on_fixed(drift).unwrap();
    engine.world.add_entity(map(spawner.clips[0]).unwrap());
    engine.on_update(damage).unwrap().add_overlay(Key::F3).unwrap();
    engine.unique::<Input>().apply(bowsprite::InputEvent::KeyDown(Key::F3));
    engine.on_update(wander).unwrap().on_update(hit).unwrap();
    let button = Sprite::new(FrameId::WHITE).nine_slice(Vec2::splat(9.0)).layer(BUTTONS);
    engine.world.add_entity(button.at(vec2(-200.0, 200.0)));
    engine.unique::<Spatial>().track(BUTTONS);
    engine.unique::<Spatial>().track(LAYERS[0]);
    engine.step(0.0).unwrap();
    engine.on_update(point).unwrap().on_update(seek).unwrap();
    film(&mut engine).unwrap();
    engine.world.add_component(panel, Occluder::rect(Rect::new(0.0, 0.0, 9.0, 9.0)));
    engine.world.add_entity((Sprite::empty(), Drift, Light::cone(200.0, 2.0).soft_shadows(2.0)));
    engine.world.add_unique(spawner);
    engine.on_update(fly).unwrap().on_update(churn).unwrap().on_update(doodle).unwrap();

    steady_allocations(engine, 150, 60)
}

fn steady_allocations(mut engine: Engine, warm_up: usize, frames: usize) -> u64 {
    // Inside the pool, since rayon allocates now and then on the way in.
    rayon::scope(|_| {
        let mut run = |frames| (0..frames).for_each(|_| engine.step(1.0 / 60.0).unwrap());
        run(warm_up);
        let before = ALLOCATOR.count();
        run(frames);
        ALLOCATOR.count() - before
    })
}

/// A rich text that is built again in each frame and revealed, on the canvas and in a label.
fn dialogue_allocations() -> u64 {
    #[derive(Unique)]
    struct Speech(RichText);
    let speak = |time: UniqueView<Time>,
                 mut speech: UniqueViewMut<Speech>,
                 mut ui: UniqueViewMut<Ui>,
                 mut canvas: UniqueViewMut<Canvas>| {
        let text = std::mem::take(&mut speech.0).cleared().text("Take ").icon(FrameId::WHITE);
        speech.0 = text.text(1000 + time.frame).color(Color::RED).scale(2.0).text(" coins");
        speech.0.reveal(time.frame as usize % 20);
        ui.rich_label(&speech.0);
        canvas.on(Layer::new(0)).rich_text(&speech.0, Vec2::ZERO, TextStyle::new(16.0).wrap(90.0));
    };
    let mut engine = Engine::new();
    engine.world.add_unique(Speech(RichText::new()));
    engine.add_ui().unwrap().on_update(speak).unwrap();
    steady_allocations(engine, 150, 60)
}

/// 500 bursts a second, among emitters that move, come and go.
fn particle_allocations() -> u64 {
    let mut engine = Engine::new();
    let burst = Emitter::new(FrameId::WHITE).burst(30).life(0.2..0.6).speed(90.0);
    let rare = burst.clone().burst_at(0.1, 5).life(0.05);
    let smoke = Emitter::new(FrameId::WHITE).rate(100.0).life(0.5);
    let play = move |time: UniqueView<Time>,
                     emitters: View<Emitter>,
                     mut particles: Particles,
                     mut commands: Commands| {
        for i in 0..8 + u64::from(time.frame.is_multiple_of(3)) {
            particles.emit(&burst.clone().tint(Color::RED), Vec2::splat(i as f32));
        }
        if time.frame.is_multiple_of(20) {
            particles.emit(&rare, Vec2::ZERO);
        }
        emitters.iter().ids().skip(time.frame as usize % 20).take(1).for_each(|id| {
            commands.despawn(id);
        });
        let more =
            (emitters.len()..21).map(|_| (Sprite::empty(), Velocity(Vec2::X), smoke.clone()));
        commands.spawn_all(more);
    };
    engine.on_update(play).unwrap().on_update(fly).unwrap();
    steady_allocations(engine, 300, 120)
}

#[test]
fn a_steady_frame_allocates_nothing_even_with_churn() {
    assert_eq!(dialogue_allocations(), 0, "dialogue");
    for (sprites, path) in
        [(2000, DrawPath::Instanced), (2000, DrawPath::Vertices), (60_000, DrawPath::Instanced)]
    {
        assert_eq!(allocations(sprites, path), 0, "{sprites} sprites, {path:?}");
    }
    assert_eq!(particle_allocations(), 0, "particles");
}
