//! Paths and flow fields.

use bowsprite::{MapObject, ObjectShape, Stagger};

use super::*;

const WALKER: Collider = Collider::rect(vec2(12.0, 12.0));
const MAZE: [&str; 7] = [
    "##########",
    "#   #    #",
    "# # # ## #",
    "# #   #  #",
    "# ##### ##",
    "#   # #  #",
    "##########",
];

fn grid_of(map: &Tilemap, solids: &Solids, walker: Collider) -> NavGrid {
    NavGrid::new(&Assets::default(), map, "Ground", solids, walker).unwrap()
}

fn middle(x: i32, y: i32) -> Vec2 {
    ivec2(x, y).as_vec2() * 16.0 + 8.0
}

fn length(from: Vec2, path: &[Vec2]) -> f32 {
    [from].iter().chain(path).zip(path).map(|(a, b)| a.distance(*b)).sum()
}

#[test]
fn a_path_goes_round_walls_cuts_no_corner_and_ends_at_its_goal() {
    let grid = grid_of(&map_of(&MAZE), &solids(), WALKER);
    let goal = middle(3, 2) + 2.0;
    let expected = [middle(1, 1), middle(2, 1), middle(3, 1), goal];
    assert_eq!(grid.path(middle(1, 2), goal).unwrap(), expected);
    assert_eq!(grid.path(goal - 3.0, goal).unwrap(), [goal]);
    assert_eq!(grid.path(middle(1, 1), middle(5, 5)), None);
    assert_eq!(grid.path(middle(1, 1), vec2(9e9, f32::NAN)), None);
    // A goal just inside a wall stands for the cell beside it.
    assert_eq!(grid.path(middle(1, 2), vec2(15.0, 24.0)).unwrap(), [middle(1, 1)]);
}

#[test]
fn costs_doors_edits_and_the_walkers_size_change_the_way() {
    let mut map = map_of(&["#######", "#     #", "# ### #", "#     #", "#######"]);
    let (mut grid, from, to) = (grid_of(&map, &solids(), WALKER), middle(1, 1), middle(5, 1));
    let steps = |grid: &NavGrid| grid.path(from, to).map(|path| path.len());
    assert_eq!(steps(&grid), Some(4));
    for (cost, expected) in [(4, 4), (6, 8), (0, 8)] {
        grid.set_cost(ivec2(3, 1), cost);
        assert_eq!(steps(&grid), Some(expected));
    }
    let ground = map.layer_mut("Ground").unwrap();
    ground.set_value(ivec2(3, 3), b'#'.into()).unwrap();
    let edited = ground.cell_rect(ivec2(3, 3));
    grid.refresh(&Assets::default(), &map, edited).unwrap();
    assert_eq!((steps(&grid), grid.is_open(ivec2(3, 3))), (None, false));
    assert_eq!(steps(&grid_of(&map, &solids(), Collider::circle(8.0))), Some(4));
    assert_eq!(steps(&grid_of(&map, &solids(), Collider::circle(8.1))), None);
}

#[test]
fn a_fence_between_two_cells_is_not_crossed() {
    let mut map = map_of(&["####", "#  #", "####"]);
    let mut fence = MapObject::default();
    fence.shape = ObjectShape::Polyline(vec![vec2(32.0, 0.0), vec2(32.0, 48.0)]);
    map.add_layer("Fences").objects_mut().push(fence);
    let grid = grid_of(&map, &solids().layer("Fences", Solid::BLOCK), WALKER);
    assert!(grid.is_open(ivec2(1, 1)) && grid.is_open(ivec2(2, 1)));
    assert_eq!(grid.path(middle(1, 1), middle(2, 1)), None);
    let mut field = FlowField::default();
    field.aim(&grid, [middle(2, 1)]);
    assert_eq!((field.direction(middle(1, 1)), field.distance(middle(1, 1))), (Vec2::ZERO, None));
}

#[test]
fn bodies_that_follow_a_flow_field_reach_the_nearest_goal() {
    for walker in [WALKER, Collider::rect(Vec2::splat(16.0)), Collider::circle(8.0)] {
        let (mut field, goals) = (FlowField::default(), [middle(8, 5), middle(3, 5)]);
        assert_eq!(field.direction(middle(1, 1)), Vec2::ZERO);
        field.aim(&grid_of(&map_of(&MAZE), &solids(), walker), goals);
        let mut level = Level::new(&MAZE);
        let bodies =
            [middle(5, 1), middle(3, 2)].map(|at| level.spawn(at, walker, Body::default()));
        for _ in 0..330 {
            for body in bodies {
                level.edit(body, |own| own.velocity = field.direction(level.at(body)) * 70.0);
            }
            level.step(1);
        }
        for (body, goal) in bodies.into_iter().zip(goals) {
            assert!(level.at(body).distance(goal) < 1.5, "{walker:?} is at {}", level.at(body));
        }
    }
}

#[test]
fn on_every_grid_a_path_is_as_short_as_the_flow_field_says_and_can_be_walked() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (shape, neighbors) in [
        (TileGrid::orthogonal(16, 12), 8),
        (TileGrid::isometric(32, 16), 8),
        (TileGrid::staggered(32, 16, Stagger::OddRows), 8),
        (TileGrid::hexagonal(28, 32, 16, Stagger::EvenRows), 6),
        (TileGrid::hexagonal(32, 28, 16, Stagger::OddColumns), 6),
    ] {
        let mut map = Tilemap::new(shape).unwrap();
        map.position = vec2(100.0, -50.0);
        let layer = map.add_layer("Ground");
        let cells = || (-6..6).flat_map(|x| (-6..6).map(move |y| ivec2(x, y)));
        for cell in cells() {
            let is_wall = cell.abs().max_element() > 2 && rng.u8(..4) == 0;
            layer.set_value(cell, if is_wall { b'#' } else { b'.' }.into()).unwrap();
        }
        let (walker, mut field) = (Collider::circle(2.0), FlowField::default());
        let grid = grid_of(&map, &solids(), walker);
        let (goal, mut lengths) = (grid.center(IVec2::ZERO), Vec::new());
        field.aim(&grid, [goal]);
        let mut level = Level::of(Engine::new(), map, solids());
        level.step(1);
        for from in cells().filter(|&cell| grid.is_open(cell)).map(|cell| grid.center(cell)) {
            let (path, distance) = (grid.path(from, goal), field.distance(from));
            assert_eq!(path.is_some(), distance.is_some());
            let Some((path, distance)) = path.zip(distance) else { continue };
            assert!((length(from, &path) - distance).abs() < 0.01, "{shape:?} {from}");
            for (&a, &b) in [from].iter().chain(&path).zip(&path) {
                assert_eq!(level.ask().matching(SOLID).cast(walker, a, b), None);
            }
            lengths.push(path.len());
        }
        assert!(lengths.len() > 80, "{shape:?}");
        assert_eq!(lengths.iter().filter(|&&steps| steps == 1).count(), 1 + neighbors, "{shape:?}");
    }
}

#[test]
fn a_grid_past_the_limit_is_refused() {
    let mut map = map_of(&["#"]);
    map.layers_mut()[0].set_value(ivec2(9999, 9999), 1).unwrap();
    let error = NavGrid::new(&Assets::default(), &map, "Ground", &solids(), WALKER).unwrap_err();
    assert!(error.to_string().contains("10000x10000 cells are over the limit of 16777216"));
}

#[test]
fn a_body_follows_a_path_to_its_very_end_at_any_speed() {
    let (from, to) = (middle(1, 1) + 1.0, middle(8, 5) - 1.5);
    for speed in [20.0, 130.0, 5000.0] {
        let mut level = Level::new(&MAZE);
        let mut path = grid_of(&map_of(&MAZE), &solids(), WALKER).path(from, to).unwrap();
        // Each turn may cost a step.
        let steps = (length(from, &path) / speed * 60.0) as usize + 14;
        let walker = level.spawn(from, WALKER, Body::default());
        for _ in 0..steps {
            let at = level.at(walker);
            level.edit(walker, |body| body.follow(&mut path, at, speed, STEP as f32));
            assert!(level.body(walker).velocity.length() <= speed * 1.001);
            level.step(1);
        }
        assert_near(level.at(walker), to);
        assert_eq!((path.len(), level.body(walker).velocity), (0, Vec2::ZERO));
    }
}

/// Where a walker is after following a path through the maze for 5 s, and how much of it is left.
fn walk(walker: Collider, from: Vec2, to: Vec2) -> (Vec2, usize) {
    let mut path = grid_of(&map_of(&MAZE), &solids(), walker).path(from, to).unwrap();
    let mut level = Level::new(&MAZE);
    let body = level.spawn(from, walker, Body::default());
    for _ in 0..300 {
        let at = level.at(body);
        level.edit(body, |own| own.follow(&mut path, at, 70.0, STEP as f32));
        level.step(1);
    }
    (level.at(body), path.len())
}

#[test]
fn paths_and_fields_are_of_the_walkers_positions_wherever_its_pivot_is() {
    let (from, to) = (middle(1, 2) + vec2(0.0, 7.0), middle(5, 1) + vec2(1.0, 7.5));
    let (end, left) = walk(HERO, from, to);
    assert_near(end, to);
    assert_eq!(left, 0);

    let mut field = FlowField::default();
    field.aim(&grid_of(&map_of(&MAZE), &solids(), HERO), [to]);
    // His feet are in the cell below.
    assert_eq!(field.direction(middle(1, 1) + vec2(0.0, 8.0)).round(), Vec2::X);
    assert_eq!(field.direction(middle(1, 1) + vec2(0.0, 7.0)), Vec2::X);
}

#[test]
fn a_path_to_a_place_too_near_a_wall_ends_as_near_as_the_body_can_be() {
    for (offset, end) in [(vec2(1.0, -7.0), vec2(1.0, -2.0)), (vec2(7.0, -6.0), vec2(2.0, -2.0))] {
        let (at, left) = walk(WALKER, middle(1, 2), middle(3, 1) + offset);
        assert!(left == 0 && at.distance(middle(3, 1) + end) < 0.1, "{at}, with {left} left");
    }
}
