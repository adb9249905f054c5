//! What a tilemap refuses or reports.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, TileKind};

use crate::maps::{edit, filled};
use crate::rig::{Rig, count, flat};

const GRID: TileGrid = TileGrid::orthogonal(4, 4);

#[test]
fn stale_handles_and_limits_are_errors() {
    let mut rig = Rig::software((16, 16));
    let frames =
        [Color::RED, Color::BLUE].map(|color| rig.image(flat(4, 4, color), Filter::Nearest));
    let mut map = filled(GRID, &frames.map(TileKind::from), IVec2::ZERO, 8);
    let mut other = Tilemap::new(GRID).unwrap();
    let (own, foreign) = (map.kinds().next().unwrap().0, other.add_tile(frames[0]).unwrap());
    let layer = map.layer_mut("a").unwrap();
    assert_eq!(layer.set(IVec2::ZERO, foreign).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(layer.set(IVec2::MAX, own).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(
        layer.fill(IVec2::ZERO, UVec2::splat(9000), |_| own).unwrap_err().kind(),
        ErrorKind::Limit
    );
    assert_eq!(map.kind(foreign).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(map.layer("b").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(Tilemap::new(TileGrid::isometric(0, 8)).unwrap_err().kind(), ErrorKind::Invalid);

    let map = rig.engine.world.add_entity(map);
    let blue = count(&rig.picture(), Color::BLUE);
    rig.engine.unique::<Assets>().remove(frames[0].atlas()).unwrap();
    rig.image(flat(4, 4, Color::GREEN), Filter::Nearest);
    let error = rig.try_step(0.0).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Stale && error.to_string().contains(r#"layer "a""#),
        "{error}"
    );
    assert_eq!(
        [Color::BLUE, Color::BLACK].map(|color| count(&rig.picture(), color)),
        [blue, 256 - blue]
    );

    edit(&rig, map, |map| map.position.x = f32::NAN);
    assert_eq!(rig.try_step(0.0).unwrap_err().kind(), ErrorKind::Invalid);
    edit(&rig, map, |map| {
        map.position.x = 0.0;
        std::mem::swap(&mut map.layers_mut()[0], other.add_layer("b"));
    });
    assert_eq!(rig.try_step(0.0).unwrap_err().kind(), ErrorKind::Stale);
}
