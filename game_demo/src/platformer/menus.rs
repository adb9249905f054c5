//! The pages, other than the dialogue.

use bowsprite::prelude::*;
use bowsprite::{Device, Fade, Saves};

use super::art::{Art, GOLD, Sounds};
use super::progress::{self, BUSES};
use super::{Act, Mode, Page, Progress};

const WIDTH: f32 = 260.0;

type Pages<'v> = UniqueViewMut<'v, State<Page>>;

pub fn add_to(engine: &mut Engine) -> Result<(), Error> {
    engine.add_ui()?.world.add_unique(Name::default());
    let skin = &mut engine.unique::<Ui>().skin;
    (skin.heading_color, skin.fill.tint, skin.focus.tint) = (GOLD, GOLD, GOLD);
    Ok(())
}

pub fn start(mode: UniqueView<State<Mode>>, mut page: Pages) {
    page.set(if mode.get() == Mode::Title { Page::Title } else { Page::None });
}

/// Sounds the widgets, and stops the game under its menus.
pub fn update(
    (ui, sounds, mut audio): (UniqueView<Ui>, UniqueView<Sounds>, UniqueViewMut<Audio>),
    (mode, page): (UniqueView<State<Mode>>, UniqueView<State<Page>>),
    mut time: UniqueViewMut<Time>,
) {
    if ui.focus_moved() || ui.activated() {
        audio.play(sounds.blip.pitch(if ui.activated() { 1.5 } else { 1.0 }));
    }
    time.paused = mode.get() == Mode::Play && matches!(page.get(), Page::Pause | Page::Options);
}

pub fn title(
    (mut ui, art, progress): (UniqueViewMut<Ui>, UniqueView<Art>, UniqueView<Progress>),
    (mut page, mut fade, mut screen): (Pages, UniqueViewMut<Fade>, UniqueViewMut<Screen>),
    actions: UniqueView<Actions<Act>>,
) {
    if actions.device() != Device::Touch {
        let [left, right, jump, talk, pause] =
            [Act::Left, Act::Right, Act::Jump, Act::Talk, Act::Pause]
                .map(|act| actions.prompt(act));
        ui.label(format_args!(
            "Walk: {left}, {right}   Jump: {jump}   Talk: {talk}   Pause: {pause}"
        ))
        .width(720.0)
        .align(Align::Center)
        .anchor(Align::Bottom);
    }
    let menu = ui.menu("", |ui| {
        ui.image(art.logo).width(248.0);
        ui.space().height(8.0);
        if progress.checkpoint.is_some() && ui.button("Continue").clicked() {
            fade.to(Mode::Play);
        }
        if ui.button("New game").clicked() {
            page.set(Page::Name);
        }
        if ui.button("Options").clicked() {
            page.set(Page::Options);
        }
        if !cfg!(target_family = "wasm") && ui.button("Quit").clicked() {
            screen.quit();
        }
    });
    menu.anchor(Align::TopLeft).offset(vec2(24.0, 0.0)).tint(Color::CLEAR).backdrop(Color::CLEAR);
}

/// What has been typed so far.
#[derive(Default, Unique)]
pub struct Name(String);

/// The old save stays until the new game's first lamp.
pub fn name(
    (mut ui, mut name): (UniqueViewMut<Ui>, UniqueViewMut<Name>),
    (mut progress, mut page, mut fade): (UniqueViewMut<Progress>, Pages, UniqueViewMut<Fade>),
) {
    ui.menu("Who are you?", |ui| {
        let field = ui.text_field("Name", &mut name.0).max_length(16).hint(&progress.name).focus();
        if field.submitted() | ui.button("Set out").clicked() {
            let typed = Some(name.0.trim()).filter(|typed| !typed.is_empty());
            let name = typed.unwrap_or(&progress.name).to_owned();
            *progress = Progress { name, ..Progress::default() };
            fade.to(Mode::Play);
        }
        if ui.button("Back").clicked() | ui.back() && !fade.is_leaving() {
            page.set(Page::Title);
        }
    });
}

pub fn options(
    (mut ui, mut page, mode): (UniqueViewMut<Ui>, Pages, UniqueView<State<Mode>>),
    (mut audio, mut actions): (UniqueViewMut<Audio>, UniqueViewMut<Actions<Act>>),
) {
    let menu = ui.menu("Options", |ui| {
        for (label, bus) in BUSES {
            let mut volume = audio.bus_volume(bus);
            if ui.slider(label, &mut volume, 0.0..=1.0).changed() {
                audio.set_bus_volume(bus, volume);
            }
        }
        ui.row(|ui| {
            for action in [Act::Left, Act::Right, Act::Jump, Act::Drop, Act::Talk] {
                // Unlike that of `Actions`, a player's prompt is never a button on the screen.
                let player = &actions.players()[0];
                let is_waiting = player.rebinding() == Some(action);
                let key = if is_waiting { "press one".into() } else { player.prompt(action) };
                let label = |ui: &mut Ui| _ = ui.label(format_args!("{action:?}: {key}"));
                if ui.button_with(action as u8, label).width(WIDTH).clicked() {
                    actions.rebind(action);
                }
            }
            if ui.button("Reset controls").width(WIDTH).clicked() {
                actions.reset();
            }
        });
        if ui.button("Back").clicked() | ui.back() {
            actions.cancel_rebind();
            page.set(if mode.get() == Mode::Title { Page::Title } else { Page::Pause });
        }
    });
    menu.width(2.0 * WIDTH + 48.0);
}

pub fn hud(
    (mut ui, art, progress): (UniqueViewMut<Ui>, UniqueView<Art>, UniqueView<Progress>),
    (mode, mut page, actions): (UniqueView<State<Mode>>, Pages, UniqueView<Actions<Act>>),
) {
    if mode.get() != Mode::Play {
        return;
    }
    ui.row(|ui| {
        ui.image(art.ember).width(24.0);
        ui.label(progress.embers.len()).text_size(24.0).color(GOLD);
    });
    let is_tapped =
        actions.device() == Device::Touch && ui.button("Pause").anchor(Align::TopRight).clicked();
    if is_tapped || actions.pressed(Act::Pause) {
        page.set(Page::Pause);
    }
}

pub fn pause(
    (mut ui, mut page, mut fade): (UniqueViewMut<Ui>, Pages, UniqueViewMut<Fade>),
    (actions, saves, progress): (UniqueView<Actions<Act>>, UniqueView<Saves>, UniqueView<Progress>),
) {
    let menu = ui.menu("Paused", |ui| {
        if ui.button("Resume").clicked() | ui.back() || actions.pressed(Act::Pause) {
            page.set(Page::None);
        }
        if ui.button("Options").clicked() {
            page.set(Page::Options);
        }
        if ui.button("Back to the title").clicked() {
            if progress.checkpoint.is_some() {
                progress::store(&saves, &progress);
            }
            fade.to(Mode::Title);
        }
    });
    menu.width(WIDTH + 80.0);
}

pub fn result(
    (mut ui, mut fade): (UniqueViewMut<Ui>, UniqueViewMut<Fade>),
    progress: UniqueView<Progress>,
) {
    let Progress { name, embers, falls, seconds, .. } = &*progress;
    let (minutes, seconds) = (*seconds as u32 / 60, *seconds as u32 % 60);
    let menu = ui.menu("The end", |ui| {
        ui.label(format_args!("The boats see the light, and turn for home. Well done, {name}."));
        let embers = embers.len();
        ui.label(format_args!("Embers: {embers}\nFalls: {falls}\nTime: {minutes}:{seconds:02}"))
            .color(GOLD);
        if ui.button("Back to the title").clicked() {
            fade.to(Mode::Title);
        }
    });
    menu.width(WIDTH + 80.0).anchor(Align::BottomLeft).backdrop(Color::CLEAR);
}
