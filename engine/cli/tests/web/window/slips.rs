//! What ends a game in a window, and what does not.

use bowsprite::Color;

use super::Server;

#[test]
fn a_window_warns_once_of_each_slip_and_plays_on() {
    let Some(server) = Server::start("") else { return };
    let output = server.page().arg("slips").output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());

    let line = |color: Color| format!("middle {:?}\n", Some(color));
    assert_eq!(out, line(Color::RED) + &line(Color::GREEN).repeat(5), "{err}");
    let warnings = Vec::from_iter(err.lines().filter(|line| line.starts_with("warning: ")));
    let causes = ["refuses a shader", "are empty now", "not finite", "name a removed atlas"];
    assert_eq!(warnings.len(), causes.len(), "{err}");
    assert!(warnings.iter().zip(causes).all(|(warning, cause)| warning.contains(cause)), "{err}");

    // Only the missing unique ends it, with an error and no panic.
    assert_eq!(output.status.code(), Some(1), "{err}");
    assert!(err.lines().last().unwrap().contains("Audio"), "{err}");
}
