//! The tutorial's program, which has a test of its own.

#[expect(dead_code, reason = "its `main` opens a window")]
mod game;

#[test]
fn the_blocks_of_the_page_make_the_program() {
    let blocks = include_str!("../../../../docs/tutorial.md").split("```rust\n").skip(1);
    let blocks: Vec<_> = blocks.filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(blocks.join("\n"), include_str!("game.rs"));
}
