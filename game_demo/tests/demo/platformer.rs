//! The platformer, stepped with no display and played through its input.

use bowsprite::prelude::*;
use bowsprite::{Bus, PadAxis, Saves, TouchPhase};
use bowsprite_demo::platformer::{self, Dialogue, Hero, Levels, Mode, Page, Progress};

use crate::player::{Game, finger};

const LONG_FRAME: f64 = 4.0 / 60.0;
/// Longer than a fade, and than the guard on a new menu.
const SETTLE: f64 = 0.8;
const START: Vec2 = vec2(152.0, -48.0);

fn open(saves: &Saves, autoplay: bool) -> Game {
    let mut game = Game(Engine::new());
    platformer::build(&mut game.0, saves.clone(), autoplay).unwrap();
    game.wait(SETTLE);
    game
}

impl Game {
    /// In long frames, which are quicker to test.
    #[track_caller]
    fn wait_until(&mut self, seconds: f64, mut is_done: impl FnMut(&Self) -> bool) {
        let mut frames = 0..(seconds / LONG_FRAME) as u32;
        while !is_done(self) {
            assert!(frames.next().is_some(), "it is on {:?} at {}", self.page(), self.feet());
            self.0.step(LONG_FRAME).unwrap();
        }
    }

    fn finger(&mut self, id: u64, phase: TouchPhase, at: Vec2) {
        self.send(&[finger(id, phase, at)]);
    }

    fn tap(&mut self, at: Vec2) {
        self.finger(9, TouchPhase::Started, at);
        self.finger(9, TouchPhase::Ended, at);
        self.wait(SETTLE);
    }

    #[track_caller]
    fn choose(&mut self, label: &str) {
        self.tap(self.find(label).center());
    }

    /// How high the hero gets within a moment of an event.
    fn rise_after(&mut self, event: InputEvent) -> f32 {
        let (ground, mut top) = (self.feet().y, f32::MAX);
        self.send(&[event]);
        for _ in 0..50 {
            self.send(&[]);
            top = top.min(self.feet().y);
        }
        ground - top
    }

    fn feet(&self) -> Vec2 {
        self.0.unique::<Hero>().position
    }

    fn page(&self) -> Page {
        self.0.unique::<State<Page>>().get()
    }

    fn progress(&self) -> Progress {
        self.0.unique::<Progress>().clone()
    }

    fn levels(&self) -> String {
        Vec::from_iter(self.0.unique::<Levels>().names()).join(" ")
    }
}

#[test]
fn autoplay_goes_through_every_level_to_the_ending_and_starts_again() {
    let (mut game, mut levels) = (open(&Saves::in_memory(), true), Vec::new());
    game.wait_until(90.0, |game| {
        levels.push(game.levels());
        game.page() == Page::Result
    });
    levels.dedup();
    assert_eq!(levels, ["Shore Grotto", "Grotto Shore Cliff", "Cliff Grotto Point", "Point Cliff"]);
    let progress = game.progress();
    assert_eq!((progress.falls, progress.lamps.len()), (0, 5));
    assert!(progress.embers.len() >= 3);
    game.wait_until(10.0, |game| game.levels() == "Shore Grotto");
    assert!(game.progress().embers.is_empty());
}

#[test]
fn a_saved_checkpoint_resumes_and_a_fall_leads_back_to_it() {
    let saves = Saves::in_memory();
    let mut game = open(&saves, true);
    game.wait_until(60.0, |game| game.progress().lamps.len() == 2);
    let (saved, lamp) = (game.progress(), game.feet());

    let mut game = open(&saves, false);
    game.choose("Continue");
    assert_eq!((game.page(), game.levels()), (Page::None, "Grotto Shore Cliff".into()));
    assert_eq!((game.progress().embers, game.progress().lamps), (saved.embers, saved.lamps));
    let resumed = game.feet();
    assert!(resumed.distance(lamp) < 20.0, "{resumed} is not by {lamp}");

    // The hero runs into the water, from the bank or from the raft.
    game.send(&[InputEvent::KeyDown(Key::D)]);
    game.wait_until(5.0, |game| game.progress().falls == 1);
    game.send(&[InputEvent::KeyUp(Key::D)]);
    game.wait(SETTLE);
    assert_eq!((game.feet(), game.progress().falls), (resumed, 1));
}

#[test]
fn a_save_from_other_levels_starts_at_the_beginning() {
    let saves = Saves::in_memory();
    let mut game = open(&saves, true);
    game.wait_until(30.0, |game| game.progress().checkpoint.is_some());
    let mut progress = game.progress();
    progress.checkpoint.as_mut().unwrap().level = "Atlantis".into();
    saves.store("progress", &progress).unwrap();
    let mut game = open(&saves, false);
    game.choose("Continue");
    assert_eq!(game.feet(), START);
}

#[test]
fn the_keeper_says_the_name_that_was_typed_as_it_was_typed() {
    let mut game = open(&Saves::in_memory(), false);
    game.key(Key::Enter);
    game.wait(SETTLE);
    game.send(&Vec::from_iter("Zoë *jump*-9".chars().map(InputEvent::Typed)));
    game.key(Key::Enter);
    game.wait(SETTLE);
    game.send(&[InputEvent::KeyDown(Key::Right)]);
    game.wait(0.4);
    game.send(&[InputEvent::KeyUp(Key::Right)]);
    game.key(Key::E);
    game.wait(0.5);
    let line = |game: &Game| game.0.unique::<Dialogue>().text().to_owned();
    assert!(line(&game).starts_with("Zoë *jump*-9! The beacon"), "{}", line(&game));

    // The first press shows the rest of a line, and the second goes on.
    game.key(Key::Space);
    game.send(&[]);
    assert!(line(&game).starts_with("Zoë"));
    for start in ["My knees", "Hold Space to"] {
        game.key(Key::E);
        game.wait(3.0);
        assert!(line(&game).starts_with(start), "{}", line(&game));
    }
    game.key(Key::E);
    game.wait(SETTLE);
    assert_eq!(game.page(), Page::None);
}

#[test]
fn a_new_key_and_a_volume_hold_in_the_next_run() {
    let saves = Saves::in_memory();
    let mut game = open(&saves, false);
    game.choose("Options");
    game.choose("Music");
    game.choose("Jump: Space");
    game.key(Key::K);
    game.wait(SETTLE);
    game.key(Key::Escape);
    game.wait(SETTLE);
    assert_eq!(game.page(), Page::Title);

    let mut game = open(&saves, false);
    let volumes = [Bus::MUSIC, Bus::EFFECTS].map(|bus| game.0.unique::<Audio>().bus_volume(bus));
    assert_eq!(volumes, [0.5, 1.0]);
    game.choose("New game");
    game.choose("Set out");
    assert_eq!(game.rise_after(InputEvent::KeyDown(Key::Space)), 0.0);
    assert!(game.rise_after(InputEvent::KeyDown(Key::K)) > 48.0);
}

#[test]
fn two_thumbs_start_walk_talk_jump_and_pause_on_a_phone() {
    let mut game = open(&Saves::in_memory(), false);
    let screen = vec2(844.0, 390.0);
    game.0.unique::<Screen>().resize(screen.x as u32, screen.y as u32);
    game.wait(SETTLE);
    game.choose("New game");
    game.choose("Set out");
    let stick = vec2(110.0, screen.y - 110.0);
    let [jump, talk] = [64.0, 152.0].map(|left| screen - vec2(left, 64.0));
    game.finger(1, TouchPhase::Started, stick);
    game.finger(1, TouchPhase::Moved, stick + vec2(70.0, 0.0));
    game.wait_until(1.0, |game| game.feet().x > START.x + 30.0);
    game.finger(1, TouchPhase::Ended, stick + vec2(70.0, 0.0));
    game.tap(talk);
    assert_eq!(game.page(), Page::Dialogue);
    for _ in 0..3 {
        game.wait(2.5);
        game.choose("Next");
    }
    let before = game.feet();
    game.finger(1, TouchPhase::Started, stick);
    game.finger(1, TouchPhase::Moved, stick - vec2(70.0, 0.0));
    assert!(game.rise_after(finger(2, TouchPhase::Started, jump)) > 48.0);
    assert!(game.feet().x < before.x - 60.0);

    game.choose("Pause");
    assert!(game.page() == Page::Pause && game.0.unique::<Time>().paused);
    game.choose("Back to the title");
    assert_eq!((game.page(), game.0.unique::<State<Mode>>().get()), (Page::Title, Mode::Title));
}

#[test]
fn a_pad_starts_walks_jumps_and_pauses() {
    let (mut game, pad) = (open(&Saves::in_memory(), false), PadId(0));
    let press = |game: &mut Game, button| {
        game.send(&[InputEvent::PadDown(pad, button), InputEvent::PadUp(pad, button)]);
        game.wait(SETTLE);
    };
    // The first letter of the keyboard on the screen, and then out of that and on to "Set out".
    use PadButton::{Down, East, South};
    for button in [South, South, East, Down, South] {
        press(&mut game, button);
    }
    assert_eq!((game.page(), game.progress().name.chars().count()), (Page::None, 1));
    game.send(&[InputEvent::PadMoved(pad, PadAxis::LeftX, 1.0)]);
    assert!(game.rise_after(InputEvent::PadDown(pad, PadButton::South)) > 48.0);
    assert!(game.feet().x > START.x + 60.0);
    for page in [Page::Pause, Page::None] {
        press(&mut game, PadButton::Start);
        assert_eq!(game.page(), page);
    }
}
