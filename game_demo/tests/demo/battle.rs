//! The battle, stepped with no display.

use std::collections::HashSet;

use bowsprite::prelude::*;
use bowsprite_demo::battle::{self, Team, Unit};

fn battle(units: u32) -> Engine {
    let mut engine = Engine::new();
    battle::build(&mut engine, Some(units), 1).unwrap();
    send(&mut engine, &[]);
    engine
}

fn send(engine: &mut Engine, events: &[InputEvent]) {
    events.iter().for_each(|&event| engine.unique::<Input>().apply(event));
    engine.step(0.05).unwrap();
}

fn army(engine: &Engine, team: Team) -> HashSet<EntityId> {
    let units = engine.world.borrow::<View<Unit>>().unwrap();
    units.iter().with_id().filter(|(_, unit)| unit.team == team).map(|(id, _)| id).collect()
}

#[test]
fn both_armies_lose_units_and_keep_their_strength_in_16_draws() {
    let mut engine = battle(3001);
    let before = [Team::Blue, Team::Red].map(|team| (team, army(&engine, team)));
    assert_eq!(before.each_ref().map(|(_, army)| army.len()), [1501, 1500]);
    for _ in 0..300 {
        send(&mut engine, &[]);
        assert!(engine.stats().draws <= 16, "{:?}", engine.stats());
    }
    for (team, before) in before {
        let now = army(&engine, team);
        assert_eq!(now.len(), before.len());
        assert!(before.difference(&now).count() > 20, "{team:?}");
    }
}

#[test]
fn the_smallest_armies_fight_too() {
    for units in [0, 1, 2] {
        let mut engine = battle(units);
        (0..30).for_each(|_| send(&mut engine, &[]));
        assert_eq!(engine.world.borrow::<View<Unit>>().unwrap().len(), units as usize);
    }
}

#[test]
fn a_drag_outlines_blue_units_and_the_minimap_moves_the_camera() {
    use InputEvent::{ButtonDown, ButtonUp, MouseMoved};
    let mut engine = battle(3000);
    let outlined = |engine: &Engine| -> HashSet<_> {
        let sprites = engine.sprites();
        sprites.ids().filter(|&id| sprites.get(id).unwrap().outline().is_some()).collect()
    };
    send(&mut engine, &[MouseMoved(vec2(100.0, 200.0)), ButtonDown(MouseButton::Right)]);
    send(&mut engine, &[MouseMoved(vec2(1200.0, 700.0)), ButtonUp(MouseButton::Right)]);
    let selected = outlined(&engine);
    assert!(selected.len() > 50 && selected.is_subset(&army(&engine, Team::Blue)));
    send(&mut engine, &[ButtonDown(MouseButton::Right), ButtonUp(MouseButton::Right)]);
    assert!(outlined(&engine).is_empty());

    let before = engine.unique::<Cameras>().main.position;
    send(&mut engine, &[MouseMoved(vec2(1030.0, 80.0)), ButtonDown(MouseButton::Left)]);
    assert!(engine.unique::<Cameras>().main.position.x < before.x - 300.0);
}
