//! Paints each screen's slip of paper and its buttons.

use std::time::Duration;

use tickwell::{Align, Canvas, Frame, GameInstant, Input, TextStyle};

use super::figures::swell;
use super::layout::{Area, LEFT, NAME_LINE, SEA_HEIGHT, SEA_WIDTH, TOP};
use super::paper::{Face, button, centred, shorten, slip};
use super::{ink, settings};
use crate::rules::Voyage;
use crate::screens::{NameField, Page};
use crate::{BestTimes, Choice, MobyDick, Screen};

/// The ending waits for the ship to finish its last glide.
const ENDING_DELAY: Duration = Duration::from_millis(350);

const STORY: [&str; 3] = [
    "The white whale swims unseen, until he blows",
    "or strays into the wake that your ship has left.",
    "Catch him there, before the rain washes it away.",
];
const STARVATION: [&str; 3] = [
    "At this priority a busy game runs ahead of all else,",
    "and can freeze the whole machine.",
    "It will not be restored at the next start.",
];

/// The screen on top, and the settings if they lie under it.
pub fn screens(canvas: &mut Canvas, game: &MobyDick, frame: &Frame) {
    let mut pages = game.screens.iter().rev();
    let Some(&top) = pages.next() else { return };
    if let Some(&under) = pages.find(|page| page.screen == Screen::Settings) {
        page(canvas, game, under, frame);
        canvas.fill_rect(LEFT, TOP, SEA_WIDTH, SEA_HEIGHT, ink::DEEP.with_alpha(0.6));
    }
    page(canvas, game, top, frame);
}

fn page(canvas: &mut Canvas, game: &MobyDick, Page { screen, focus }: Page, frame: &Frame) {
    let (area, now) = (game.slip_of(screen), frame.now());
    let just_ended =
        game.voyage().and_then(Voyage::ended).is_some_and(|end| now - end < ENDING_DELAY);
    match screen {
        Screen::Play => return,
        Screen::End if just_ended => return,
        Screen::Title => slip(canvas, area, "CALL ME ISHMAEL", &STORY),
        Screen::End => ending(canvas, area, game),
        Screen::Name => {
            slip(canvas, area, "SIGN THE LOG", &["Who struck the white whale?"]);
            name(canvas, &game.menus.name, now);
        }
        Screen::BestTimes => best_times(canvas, area, game),
        Screen::Settings => settings::sheet(canvas, area, game, frame.input()),
        Screen::Rebind(steer) => {
            let lines = ["Press a key or a button, or push a stick."];
            slip(canvas, area, &format!("Steer {steer}").to_uppercase(), &lines);
        }
        Screen::Levels(worker) => slip(canvas, area, &worker.to_string().to_uppercase(), &[]),
        Screen::Confirm(level) => {
            slip(canvas, area, &format!("{level}?").to_uppercase(), &STARVATION)
        }
    }
    for (index, it) in game.buttons_of(screen).iter().enumerate() {
        button(canvas, it.area, &face(it.choice, game, frame.input()), index == focus);
    }
}

fn face(choice: Choice, game: &MobyDick, input: &Input) -> Face {
    let label = match choice {
        Choice::Open(Screen::Rebind(steer)) => return settings::binding_face(steer, game, input),
        Choice::Open(Screen::Levels(worker)) => {
            let value = Some(game.priorities().of(worker).to_string());
            return Face { label: worker.to_string(), value, is_warning: false };
        }
        Choice::Set(level) => {
            let is_set = game.priorities().of(level.worker()) == level;
            let value = Some(if is_set { "in force" } else { "" }.to_owned());
            return Face { label: level.to_string(), value, is_warning: false };
        }
        Choice::Sail if game.voyage().is_some() => "Sail again",
        Choice::Sail => "Set sail",
        Choice::Open(Screen::Name) => "Sign the log",
        Choice::Open(Screen::BestTimes) => "Best times",
        Choice::Open(_) => "Settings",
        Choice::Sign => "Sign",
        Choice::ResetBindings => "Reset to defaults",
        Choice::Risk(_) => "Risk it",
        Choice::Back => "Back",
        Choice::Quit => "Quit",
    };
    Face { label: label.to_owned(), value: None, is_warning: matches!(choice, Choice::Risk(_)) }
}

fn ending(canvas: &mut Canvas, area: Area, game: &MobyDick) {
    let Some(outcome) = game.voyage().and_then(Voyage::outcome).filter(|it| it.won) else {
        return slip(
            canvas,
            area,
            "THE WHALE GOT AWAY",
            &["Next time, ring his spout with your wake."],
        );
    };
    let rank = match game.menus.unsigned.and_then(|win| game.best_times().place_for(win.time)) {
        Some(0) => " The best time yet!".to_owned(),
        Some(place) => format!(" That is number {} in the log.", place + 1),
        None => String::new(),
    };
    let line = format!("Caught in {:.1} seconds.{rank}", outcome.time.as_secs_f32());
    slip(canvas, area, "THE WHITE WHALE IS YOURS", &[&line]);
}

/// What is typed, then what is being composed, underlined in red, and then the caret.
fn name(canvas: &mut Canvas, field: &NameField, now: GameInstant) {
    let (style, y) = (TextStyle::new(28.0, ink::DEEP), NAME_LINE.y - 8.0);
    let typed = canvas.text_width(&field.text, style);
    let preedit = shorten(canvas, &field.preedit, style, 480.0 - typed);
    let composed = canvas.text_width(&preedit, style);
    let left = NAME_LINE.x - (typed + composed) / 2.0;
    if typed + composed == 0.0 {
        canvas.text(NameField::NOBODY, NAME_LINE.x, y, centred(28.0, ink::OLD_PAPER));
    }
    canvas.text(&field.text, left, y, style);
    canvas.text(&preedit, left + typed, y, TextStyle::new(28.0, ink::RED_INK));
    canvas.fill_rect(left + typed, y + 29.0, composed, 2.0, ink::RED_INK);
    canvas.fill_rect(NAME_LINE.x - 160.0, y + 35.0, 320.0, 1.0, ink::FADED_INK);
    if swell(now, 1.0, 0.0) > -0.3 {
        canvas.fill_rect(left + typed + composed + 1.0, y, 2.0, 28.0, ink::INK);
    }
}

fn best_times(canvas: &mut Canvas, area: Area, game: &MobyDick) {
    slip(canvas, area, "BEST TIMES", &[]);
    for place in 0..BestTimes::PLACES {
        let (x, y) = (area.at.x + 40.0, area.at.y + 72.0 + 27.5 * place as f32);
        let color = if game.menus.signed == Some(place) { ink::RED_INK } else { ink::INK };
        let (style, faded) = (TextStyle::new(18.0, color), TextStyle::new(14.0, ink::FADED_INK));
        canvas.fill_rect(x, y + 22.0, area.size.x - 80.0, 1.0, ink::OLD_PAPER);
        canvas.text(&(place + 1).to_string(), x + 20.0, y + 3.0, faded.align(Align::Right));
        if let Some(win) = game.best_times().entries().get(place) {
            let time = format!("{:.2} s", f64::from(win.milliseconds) / 1000.0);
            canvas.text(&shorten(canvas, &win.name, style, 220.0), x + 40.0, y, style);
            canvas.text(
                &format!("{} moves", win.moves),
                x + 340.0,
                y + 3.0,
                faded.align(Align::Right),
            );
            canvas.text(&time, x + 436.0, y, style.align(Align::Right));
        }
    }
}
