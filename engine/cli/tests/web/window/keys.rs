//! A key is a place, and a repeat is no press.

use bowsprite::Key;
use bowsprite_scenes::KEYS;

use super::Server;

/// Without GLX, miniquad draws through EGL.
const SERVERS: [&str; 2] = ["", "-extension GLX"];

/// xdotool takes a number of two digits or more for a keycode.
fn keycode(key: Key) -> String {
    format!("{:03}", KEYS.iter().find(|it| it.0 == key).unwrap().1 + 8)
}

#[test]
fn every_key_is_its_place_on_every_layout() {
    let layouts = ["us", "ru", "fr", "de", "us -variant dvorak", "gr,us -option ctrl:swapcaps"];
    for (flags, layouts) in SERVERS.into_iter().zip([&layouts[..], &layouts[1..2]]) {
        let Some(server) = Server::start(flags) else { return };
        server.run("setxkbmap ru");
        let probe = server.probe(&[]);
        for layout in layouts {
            server.run(&format!("setxkbmap {layout}"));
            for (key, _) in KEYS {
                server.run(&format!("xdotool key --delay 0 {}", keycode(key)));
                assert_eq!(probe.hear("pressed"), format!("pressed {key:?}"), "{layout} {flags}");
                assert_eq!(probe.hear("released"), format!("released {key:?}"), "{layout} {flags}");
            }
        }
    }
}

#[test]
fn a_repeat_is_no_press_and_a_press_after_a_change_of_focus_is_one() {
    for flags in SERVERS {
        let Some(server) = Server::start(&format!("-ardelay 50 -arinterval 10 {flags}")) else {
            return;
        };
        let (probe, w, x) = (server.probe(&[]), keycode(Key::W), keycode(Key::X));
        let root = server.run("xdotool search --maxdepth 0 --name .*");
        let focus = |window: &str| server.run(&format!("xdotool windowfocus --sync {window}"));

        server.run(&format!("xdotool keydown {w} sleep 1 keyup {w}"));
        assert_eq!([probe.hear(" W"), probe.hear(" W")], ["pressed W", "released W"]);

        // It comes up in another window.
        server.run(&format!("xdotool keydown {w}"));
        assert_eq!(probe.hear(" W"), "pressed W");
        focus(&root);
        assert_eq!(probe.hear(" W"), "released W");
        server.run(&format!("xdotool keyup {w}"));
        focus(&probe.window);
        server.run(&format!("xdotool key {w}"));
        assert_eq!([probe.hear(" W"), probe.hear(" W")], ["pressed W", "released W"]);

        // It goes down in another window.
        focus(&root);
        server.run(&format!("xdotool keydown {x}"));
        focus(&probe.window);
        assert_eq!(probe.hear(" X"), "only held X");
    }
}
