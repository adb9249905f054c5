//! The world scene, stepped with no display and edited through its input.

use bowsprite::prelude::*;
use bowsprite::{InputEvent, TouchId, TouchPhase};
use bowsprite_demo::world::{self, ACTORS, ANIMALS};

const PROPS: usize = 5000;

struct Game(Engine);

#[derive(Clone, Copy, Debug)]
enum Device {
    Mouse,
    Finger,
}

impl Game {
    fn new(props: usize, seed: u64) -> Self {
        let mut engine = Engine::new();
        world::build(&mut engine, Some(props as u32), seed).unwrap();
        Self(engine)
    }

    /// No time passes, so no animal walks under the pointer.
    fn step(&mut self, events: &[InputEvent]) {
        events.iter().for_each(|&event| self.0.unique::<Input>().apply(event));
        self.0.step(0.0).unwrap();
    }

    /// Goes down at the first point of the screen, and up at the last.
    fn stroke(&mut self, device: Device, points: &[Vec2]) {
        let (first, last) = (points[0], points[points.len() - 1]);
        let finger = |phase, point| InputEvent::Touch(TouchId(1), phase, point);
        match device {
            Device::Mouse => {
                self.step(&[
                    InputEvent::MouseMoved(first),
                    InputEvent::ButtonDown(MouseButton::Left),
                ]);
                points.iter().for_each(|&point| self.step(&[InputEvent::MouseMoved(point)]));
                self.step(&[InputEvent::ButtonUp(MouseButton::Left)]);
            }
            Device::Finger => {
                self.step(&[finger(TouchPhase::Started, first)]);
                points.iter().for_each(|&point| self.step(&[finger(TouchPhase::Moved, point)]));
                self.step(&[finger(TouchPhase::Ended, last)]);
            }
        }
    }

    fn props(&mut self) -> usize {
        self.0.fold_report().unwrap().folded
    }

    fn camera(&self) -> Camera {
        self.0.unique::<Cameras>().main.clone()
    }

    fn position(&self, prop: EntityId) -> Vec2 {
        self.0.sprites().get(prop).unwrap().position()
    }

    fn under(&self, point: Vec2) -> Option<EntityId> {
        let place = self.camera().screen_to_world(&self.0.unique::<Screen>(), point);
        self.0.unique::<Spatial>().pick(place, 0.5, &self.0.sprites(), &self.0.unique::<Assets>())
    }

    /// Points of the screen near its middle, which is always land.
    fn points(&self) -> impl Iterator<Item = Vec2> + use<> {
        let middle = self.0.unique::<Screen>().size() / 2.0 + 0.5;
        (0..10_000).map(move |i| middle + vec2((i % 100) as f32, -(i / 100) as f32) * 2.0)
    }

    fn a_prop(&self) -> (Vec2, EntityId) {
        let found = self.points().filter_map(|point| Some((point, self.under(point)?)));
        let mut props = found.filter(|&(_, id)| self.0.sprites().get(id).unwrap().is_static());
        props.next().expect("a prop")
    }

    fn bare_ground(&self) -> Vec2 {
        self.points().find(|&point| self.under(point).is_none()).expect("a gap")
    }
}

#[test]
fn any_seed_gives_exactly_the_props_that_were_asked_for() {
    for (props, seed) in [(0, 1), (1, u64::MAX), (777, 3), (30_000, 4)] {
        let mut game = Game::new(props, seed);
        game.step(&[]);
        let report = game.0.fold_report().unwrap();
        assert_eq!(report.folded + report.outnumbered, props);
        assert_eq!(game.0.stats().sprites, props + ANIMALS);
    }
}

#[test]
fn animals_walk_and_leave_the_props_folded() {
    let mut game = Game::new(PROPS, 1);
    let places = |game: &Game| Vec::from_iter(game.0.sprites().positions().iter().copied());
    let before = places(&game);
    (0..5).for_each(|_| game.0.step(0.1).unwrap());
    let moved = before.iter().zip(places(&game)).filter(|&(&before, after)| before != after);
    assert!((ANIMALS * 9 / 10..=ANIMALS).contains(&moved.count()));
    let report = game.0.fold_report().unwrap();
    assert_eq!((report.folded, report.rebuilt_chunks), (PROPS, 0));
    assert!(report.submitted < PROPS / 2, "{report}");
}

#[test]
fn the_prop_under_the_mouse_is_brighter() {
    let mut game = Game::new(PROPS, 1);
    let (point, _) = game.a_prop();
    let mut brightness = |mouse| {
        game.step(&[InputEvent::MouseMoved(mouse)]);
        let picture = Offscreen::software().screenshot(&mut game.0).unwrap();
        let Color { r, g, b, .. } = picture.get(point.x as u32, point.y as u32).unwrap();
        u32::from(r) + u32::from(g) + u32::from(b)
    };
    assert!(brightness(point) > brightness(Vec2::ONE));
}

#[test]
fn a_click_plants_or_removes_and_a_drag_moves_or_pans() {
    for device in [Device::Mouse, Device::Finger] {
        let mut game = Game::new(PROPS, 1);
        let (home, slide) = (game.camera().position, vec2(-40.0, 24.0));

        let gap = game.bare_ground();
        game.stroke(device, &[gap]);
        assert_eq!(game.props(), PROPS + 1, "{device:?}");

        let (point, prop) = game.a_prop();
        game.stroke(device, &[point, point + 2.0]);
        assert!(game.props() == PROPS && game.0.sprites().get(prop).is_err(), "{device:?}");

        let (point, prop) = game.a_prop();
        let foot = game.position(prop);
        game.stroke(device, &[point, point + slide / 2.0, point + slide]);
        assert_eq!(game.position(prop), foot + slide / game.camera().zoom, "{device:?}");
        assert_eq!(game.camera().position, home, "{device:?}");

        let gap = game.bare_ground();
        game.stroke(device, &[gap, gap + slide]);
        assert_eq!(game.camera().position, home - slide / game.camera().zoom, "{device:?}");
        assert_eq!(game.props(), PROPS, "{device:?}");
    }
}

#[test]
fn a_pinch_zooms_and_edits_nothing() {
    let mut game = Game::new(PROPS, 1);
    let ((point, prop), zoom) = (game.a_prop(), game.camera().zoom);
    let foot = game.position(prop);
    let finger = |id, phase, x| InputEvent::Touch(TouchId(id), phase, point + vec2(x, 0.0));
    game.step(&[finger(1, TouchPhase::Started, 0.0)]);
    game.step(&[finger(2, TouchPhase::Started, 100.0)]);
    game.step(&[finger(2, TouchPhase::Moved, 200.0)]);
    game.step(&[finger(2, TouchPhase::Ended, 200.0)]);
    game.step(&[finger(1, TouchPhase::Ended, 0.0)]);
    assert_eq!((game.camera().zoom, game.props(), game.position(prop)), (2.0 * zoom, PROPS, foot));
}

#[test]
fn zooming_out_stops() {
    let mut game = Game::new(PROPS, 1);
    game.step(&[InputEvent::Wheel(vec2(0.0, -100.0))]);
    let view = game.camera().world_rect(&game.0.unique::<Screen>());
    assert_eq!(view.size().x, 10_240.0);
    let mut seen = Vec::new();
    game.0.unique::<Spatial>().on(ACTORS).unwrap().in_rect(view, &mut seen);
    assert!(seen.len() > PROPS / 2);
}
