//! The one menu, which each phase fills with its own items.

use bowsprite::prelude::*;

use super::Layout;
use crate::Scene;
use crate::game::Phase;
use crate::game::controls::MenuWish;
use crate::game::dice::Dice;
use crate::game::hero::Hero;
use crate::game::sounds::Sounds;
use crate::game::upgrades::Upgrade;
use crate::visit::Visit;

/// A menu that interrupts a fight waits for this many seconds with no press that could be a dash.
const CALM: f32 = 0.35;
/// A second tap within these seconds and points makes a double click.
const DOUBLE_CLICK: (f32, f32) = (0.5, 10.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Start,
    Resume,
    Take(Upgrade),
    ToggleSound,
    ToTitle,
    Visit(Scene),
}

impl Action {
    pub fn upgrade(self) -> Option<Upgrade> {
        if let Self::Take(upgrade) = self { Some(upgrade) } else { None }
    }
}

#[derive(Default, Unique)]
pub struct Menu {
    /// There are none during play.
    pub items: Vec<Action>,
    pub chosen: usize,
    /// What Escape does.
    back: Option<Action>,
    /// The seconds since it opened.
    pub age: f32,
    /// It takes no input before this age, so that a press meant for the fight chooses nothing.
    ready_at: f32,
    /// Which way the stick leant in the last frame.
    lean: isize,
    /// What [`act`] is to do.
    pub pending: Option<Action>,
}

/// Where the last tap on an item was, and the seconds since. It outlasts the menu, whose place the
/// next may take under the second half of a double click.
#[derive(Default, Unique)]
pub struct LastTap(Option<(Vec2, f32)>);

impl Menu {
    fn new(items: impl IntoIterator<Item = Action>, back: Option<Action>) -> Self {
        Self { items: Vec::from_iter(items), back, ..Self::default() }
    }

    /// Where an item is, in units.
    pub fn area(&self, index: usize, layout: Layout) -> Rect {
        let (middle, gap) = (layout.middle(), layout.at_least(3.0, 6.0));
        if self.items[index].upgrade().is_some() {
            let size = vec2(196.0, layout.at_least(44.0, Layout::FINGER));
            return Rect::centered(middle + vec2(0.0, index as f32 * (size.y + gap) - 40.0), size);
        }
        // Two columns where one would run off the bottom, as on a phone that is on its side.
        let (top, height) = (middle.y + 19.0, layout.at_least(22.0, Layout::FINGER));
        let fits = top + self.items.len() as f32 * (height + gap) <= layout.size.y;
        let columns = if fits { 1 } else { 2 };
        let width = (layout.size.x / columns as f32 - gap).floor().min(120.0);
        let left = middle.x - ((columns as f32 * (width + gap) - gap) / 2.0).floor();
        let (column, row) = ((index % columns) as f32, (index / columns) as f32);
        Rect::new(left + column * (width + gap), top + row * (height + gap), width, height)
    }
}

pub fn open_title(mut menu: UniqueViewMut<Menu>) {
    let [swarm, world] = [Scene::Swarm, Scene::World].map(Action::Visit);
    *menu = Menu::new([Action::Start, swarm, world, Action::ToggleSound], None);
}

pub fn open_pause(mut menu: UniqueViewMut<Menu>) {
    let items = [Action::Resume, Action::Start, Action::ToggleSound, Action::ToTitle];
    *menu = Menu::new(items, Some(Action::Resume));
}

pub fn open_result(mut menu: UniqueViewMut<Menu>) {
    let items = [Action::Start, Action::ToTitle];
    *menu = Menu { ready_at: 1.0, ..Menu::new(items, Some(Action::ToTitle)) };
}

pub fn open_upgrades(
    hero: UniqueView<Hero>,
    sounds: UniqueView<Sounds>,
    mut dice: UniqueViewMut<Dice>,
    mut audio: UniqueViewMut<Audio>,
    mut menu: UniqueViewMut<Menu>,
) {
    let cards = Upgrade::offer(&hero, &mut dice).into_iter().map(Action::Take);
    *menu = Menu { ready_at: CALM, ..Menu::new(cards, None) };
    audio.play(sounds.level_up);
}

pub fn navigate(
    time: UniqueView<Time>,
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    sounds: UniqueView<Sounds>,
    mut audio: UniqueViewMut<Audio>,
    mut menu: UniqueViewMut<Menu>,
    mut last_tap: UniqueViewMut<LastTap>,
) {
    let (wish, layout, count) = (MenuWish::read(&input), Layout::of(&screen), menu.items.len());
    let leant = std::mem::replace(&mut menu.lean, wish.lean);
    menu.age += time.real_delta;
    let aged = last_tap.0.map(|(at, age)| (at, age + time.real_delta));
    last_tap.0 = aged.filter(|&(_, age)| age < DOUBLE_CLICK.0);
    if count == 0 || menu.age < menu.ready_at {
        if wish.confirm_or_dash || wish.tap.is_some() {
            menu.ready_at = menu.ready_at.max(menu.age + CALM);
        }
        return;
    }
    let tap =
        wish.tap.filter(|at| last_tap.0.is_none_or(|last| at.distance(last.0) > DOUBLE_CLICK.1));
    let item_at = |at: Vec2| (0..count).find(|&i| menu.area(i, layout).contains(at / layout.unit));
    let (tapped, hovered) = (tap.and_then(item_at), wish.hover.and_then(item_at));
    let step = if wish.lean == leant { wish.step } else { wish.lean };
    let stepped = (menu.chosen + count).wrapping_add_signed(step) % count;
    let chosen = tapped.or(hovered).unwrap_or(stepped);

    if tapped.is_some() {
        last_tap.0 = tap.map(|at| (at, 0.0));
    }
    // However late a dash comes, Space takes no card. A pad has only the one button.
    let is_card = menu.items[chosen].upgrade().is_some();
    let is_dash = is_card && input.pressed(Key::Space);
    if wish.confirm || wish.confirm_or_dash && !is_dash || tapped.is_some() {
        menu.pending = Some(menu.items[chosen]);
    } else if wish.back {
        menu.pending = menu.back;
    }
    if std::mem::replace(&mut menu.chosen, chosen) != chosen || menu.pending.is_some() {
        audio.play(sounds.click);
    }
}

pub fn act(
    mut menu: UniqueViewMut<Menu>,
    mut hero: UniqueViewMut<Hero>,
    mut phase: UniqueViewMut<State<Phase>>,
    mut audio: UniqueViewMut<Audio>,
    mut visit: UniqueViewMut<Visit>,
) {
    match menu.pending.take() {
        Some(Action::Start) => phase.set(Phase::Dusk),
        Some(Action::Resume) => phase.set(Phase::Playing),
        Some(Action::Take(upgrade)) => {
            hero.take(upgrade);
            phase.set(Phase::Playing);
        }
        Some(Action::ToggleSound) => {
            let volume = 1.0 - audio.master_volume();
            audio.set_master_volume(volume);
        }
        Some(Action::ToTitle) => phase.set(Phase::Title),
        Some(Action::Visit(scene)) => visit.0 = Some(scene),
        None => {}
    }
}

pub fn close(mut menu: UniqueViewMut<Menu>) {
    menu.items.clear();
}
