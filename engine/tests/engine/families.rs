//! Parents and children.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, Found};

use crate::rig::{Rig, count, everywhere};

const ACTORS: Layer = Layer::y_sorted(0);

fn square(color: Color, side: f32) -> Sprite {
    Sprite::solid(color, Vec2::splat(side)).layer(ACTORS)
}

#[test]
fn a_character_sorts_as_one_even_on_a_tie_and_is_picked_as_it_is_drawn() {
    everywhere("character", (40, 40), |rig| {
        let hero = rig.spawn(square(Color::RED, 8.0).at(vec2(5.0, 0.0)));
        let rival = rig.spawn(square(Color::BLUE, 4.0).at(vec2(5.0, 0.0)));
        let hat = square(Color::GREEN, 6.0).at(vec2(0.0, 1.0));
        let hat = rig.engine.world.add_entity((hat, Parent::new(hero)));
        rig.engine.unique::<Spatial>().track(ACTORS);
        let seen = |rig: &mut Rig| [Color::BLUE, Color::GREEN].map(|c| count(&rig.picture(), c));
        let listed = |rig: &Rig| {
            let mut found = Vec::<Found>::new();
            rig.engine.unique::<Spatial>().on(ACTORS).unwrap().in_radius(
                Vec2::X * 5.0,
                1.0,
                &mut found,
            );
            found.iter().map(|found| found.entity).collect::<Vec<_>>()
        };
        assert_eq!((seen(rig), listed(rig)), ([16, 20], vec![hero, hat, rival]));
        let picked = rig.engine.world.run(
            |spatial: UniqueView<Spatial>, sprites: Sprites, assets: UniqueView<Assets>| {
                spatial.pick(vec2(7.5, 3.5), 0.5, &sprites, &assets)
            },
        );
        assert_eq!(picked, Some(hat));

        rig.engine.sprites().get_mut(hat).unwrap().set_depth(-1.0);
        assert_eq!((seen(rig), listed(rig)), ([16, 0], vec![hat, hero, rival]));
        assert_eq!(rig.engine.sprites().get(hat).unwrap().position(), vec2(0.0, 1.0));
        let stats = rig.step();
        assert_eq!((stats.draws, stats.uploaded_bytes), (1, 0));
    });
}

#[test]
fn the_children_of_a_hidden_parent_are_found_and_followed_but_not_drawn_or_picked() {
    let mut rig = Rig::software((40, 40));
    let hero = rig.spawn(square(Color::RED, 2.0).at(vec2(5.0, 0.0)).visible(false));
    let arm = rig.engine.world.add_entity((Sprite::empty().at(Vec2::X), Parent::new(hero)));
    let hand = rig.engine.world.add_entity((square(Color::BLUE, 4.0), Parent::new(arm)));
    rig.engine.unique::<Spatial>().track(ACTORS);
    rig.camera(|camera| camera.follow = Some(Follow::new(hand)));
    let place = vec2(6.0, 0.0);
    for visible in [false, true, false] {
        rig.engine.sprites().get_mut(hero).unwrap().set_visible(visible);
        assert_eq!(count(&rig.picture(), Color::BLUE), if visible { 16 } else { 0 });
        assert_eq!(rig.engine.unique::<Cameras>().main.position, place);
        let (spatial, sprites) = (rig.engine.unique::<Spatial>(), rig.engine.sprites());
        let near = spatial.on(ACTORS).unwrap().nearest::<1>(place, 0.5).next();
        assert_eq!(near.map(|found| found.entity), Some(hand));
        let picked = spatial.pick(place + 0.5, 0.0, &sprites, &rig.engine.unique::<Assets>());
        assert_eq!(picked, visible.then_some(hand));
        assert!(sprites.get(hand).unwrap().is_visible());
    }
}

#[test]
fn a_long_line_is_placed_and_despawned_without_recursion() {
    let mut rig = Rig::software((40, 40));
    let root = rig.spawn(Sprite::empty().at(vec2(100_005.0, 0.0)).flip_x(true));
    let link = Sprite::empty().at(Vec2::X);
    let last =
        (0..100_000).fold(root, |above, _| rig.engine.world.add_entity((link, Parent::new(above))));
    let tip = rig.engine.world.add_entity((square(Color::RED, 2.0), Parent::new(last)));
    assert_eq!(rig.picture().get(25, 20), Some(Color::RED));
    let place =
        |sprites: Sprites, parents: View<Parent>| sprites.to_world(tip, Vec2::ONE, &parents);
    assert_eq!(rig.engine.world.run(place).unwrap(), vec2(4.0, 1.0));

    rig.engine.unique::<bowsprite::CommandQueue>().despawn(root);
    assert_eq!(rig.step().sprites, 0);
    assert_eq!(rig.engine.world.run(|entities: EntitiesView| entities.iter().count()), 0);
}

#[test]
fn a_cycle_is_an_error_and_hides_only_its_own() {
    let mut rig = Rig::software((40, 40));
    let a = rig.spawn(square(Color::RED, 4.0));
    let b = rig.engine.world.add_entity((square(Color::RED, 4.0), Parent::new(a)));
    let group = rig.engine.world.add_entity(());
    rig.engine.world.add_entity((square(Color::BLUE, 2.0), Parent::new(group)));
    for parent in [b, a] {
        rig.engine.world.add_component(a, Parent::new(parent));
        let error = rig.try_step(0.0).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Invalid && error.to_string().contains("cycle"),
            "{error}"
        );
        let place =
            |sprites: Sprites, parents: View<Parent>| sprites.to_world(b, Vec2::ZERO, &parents);
        assert_eq!(rig.engine.world.run(place).unwrap_err().kind(), ErrorKind::Invalid);
        let picture = rig.picture();
        assert_eq!([count(&picture, Color::RED), count(&picture, Color::BLUE)], [0, 4]);
    }
    rig.engine.world.remove::<Parent>(a);
    assert_eq!(count(&rig.picture(), Color::RED), 12);
}
