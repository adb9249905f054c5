//! `Screen::resize` and `Screen::set_scale`.

use super::Server;

#[test]
fn the_game_resizes_and_scales_its_window() {
    let Some(server) = Server::start("") else { return };
    let probe = server.probe(&[]);
    let geometry = || server.run(&format!("xdotool getwindowgeometry {}", probe.window));
    server.run("xdotool key F2");
    assert_eq!(probe.hear("screen"), "screen [1, 50] at 1, can resize: true");
    server.run("xdotool key F1");
    assert_eq!(probe.hear("screen"), "screen [321, 123] at 1, can resize: true");
    assert!(geometry().ends_with("321x123"), "{}", geometry());

    server.run("xdotool key F3");
    probe.hear("screen [321, 123] at 2");
    server.run("xdotool mousemove 50 60 click 1");
    assert_eq!(probe.hear("click"), "click at [25, 30]");

    // The player still has the last word, and the game can ask for the same size again.
    server.run(&format!("xdotool windowsize --sync {} 400 300", probe.window));
    probe.hear("screen [400, 300] at 2");
    server.run("xdotool key F1");
    probe.hear("screen [321, 123] at 2");
}

#[test]
fn in_full_screen_the_call_says_that_it_cannot() {
    let Some(server) = Server::start("") else { return };
    let probe = server.probe(&["--fullscreen"]);
    server.run("xdotool key F1");
    probe.hear(
        "Screen::resize cannot make the window 321x123: the window system keeps it at 200x100",
    );
    server.run("xdotool key F3");
    assert_eq!(probe.hear("screen ["), "screen [200, 100] at 2, can resize: false");
}
