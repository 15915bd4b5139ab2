//! The text of the screens, which the window and the terminal share.

use std::time::Duration;

use tickwell::{Binding, GameInstant, Input};

use crate::rules::{TIME_LIMIT, Voyage};
use crate::screens::CloudPreview;
use crate::{Choice, MobyDick, Screen, Stats, Steer};

pub const NEAR_MISS: &str = "He slips under the keel! He can only be caught in your wake.";
pub const PAUSE_HINT: &str = "Becalmed until you come back to this window";
pub const LATENESS_HEADING: &str = "How late the cloud's thread wakes";

const NEAR_MISS_SHOWN: Duration = Duration::from_millis(2500);
/// The end screen waits this long, so that the ship can finish its last move.
const ENDING_DELAY: Duration = Duration::from_millis(350);
/// With this little time left, the clock turns red.
pub const RUNNING_OUT: Duration = Duration::from_secs(10);

const STORY: &str = "The white whale swims unseen, until he blows\n\
                     or strays into the wake that your ship has left.\n\
                     Catch him there, before the rain washes it away.";
const STARVATION_WARNING: &str = "At this priority a busy game runs ahead of all else,\n\
                          and can freeze the whole machine.\n\
                          It will not be restored at the next start.";

/// The text of a panel, above its buttons.
pub struct PanelText {
    pub headline: String,
    /// Broken into lines.
    pub body: String,
}

/// The text of a button.
pub struct ButtonText {
    pub label: String,
    /// If there is a value, the label is aligned to the left and the value to the right.
    pub value: Option<String>,
    pub is_warning: bool,
}

/// The text of a screen's panel, or `None` while no panel should cover the sea.
pub fn panel_text(screen: Screen, game: &MobyDick, now: GameInstant) -> Option<PanelText> {
    let just_ended =
        game.voyage().and_then(Voyage::ended).is_some_and(|end| now - end < ENDING_DELAY);
    let panel = |headline: &str, body: &str| PanelText {
        headline: headline.to_uppercase(),
        body: body.to_owned(),
    };
    Some(match screen {
        Screen::Play => return None,
        Screen::End if just_ended => return None,
        Screen::End => match win_summary(game) {
            Some(line) => panel("The white whale is yours", &line),
            None => panel("The whale got away", "Next time, ring his spout with your wake."),
        },
        Screen::Title => panel("Call me Ishmael", STORY),
        Screen::Name => panel("Sign the log", "Who struck the white whale?"),
        Screen::BestTimes => panel("Best times", ""),
        Screen::Settings => panel("", ""),
        Screen::Rebind(steer) => {
            panel(&format!("Steer {steer}"), "Press a key or a button, or push a stick.")
        }
        Screen::Levels(target) => panel(&target.to_string(), ""),
        Screen::Confirm(level) => panel(&format!("{level}?"), STARVATION_WARNING),
    })
}

fn win_summary(game: &MobyDick) -> Option<String> {
    let outcome = game.voyage()?.outcome().filter(|it| it.won)?;
    let rank = match game.menus.pending_record.and_then(|win| game.best_times().place_for(win.time))
    {
        Some(0) => " The best time yet!".to_owned(),
        Some(place) => format!(" That is number {} in the log.", place + 1),
        None => String::new(),
    };
    Some(format!("Caught in {:.1} seconds.{rank}", outcome.time.as_secs_f32()))
}

pub fn button_text(choice: Choice, game: &MobyDick, input: &Input) -> ButtonText {
    let label = match choice {
        Choice::Open(Screen::Rebind(steer)) => return binding_text(steer, game, input),
        Choice::Open(Screen::Levels(target)) => {
            let value = Some(game.priorities().of(target).to_string());
            return ButtonText { label: target.to_string(), value, is_warning: false };
        }
        Choice::Set(level) => {
            let is_set = game.priorities().of(level.target()) == level;
            let value = Some(if is_set { "in force" } else { "" }.to_owned());
            return ButtonText { label: level.to_string(), value, is_warning: false };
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
    ButtonText {
        label: label.to_owned(),
        value: None,
        is_warning: matches!(choice, Choice::Risk(_)),
    }
}

/// The button for one steering direction, which lists its bindings.
fn binding_text(steer: Steer, game: &MobyDick, input: &Input) -> ButtonText {
    let names: Vec<String> = game.bindings().of(steer).iter().map(|it| label(*it, input)).collect();
    ButtonText {
        label: steer.to_string(),
        value: Some(if names.is_empty() { "nothing".to_owned() } else { names.join(" · ") }),
        is_warning: game.bindings().conflicts().any(|conflict| conflict.actions.contains(&steer)),
    }
}

fn label(binding: Binding, input: &Input) -> String {
    let name = binding.label(input).to_string();
    name.replace("GamepadDpad", "D-pad ")
        .replace("Gamepad", "Pad ")
        .replace("LeftStick", "L-stick ")
        .replace("RightStick", "R-stick ")
}

/// Describes the first two conflicts of bindings, since there is no room for more.
pub fn conflicts(game: &MobyDick, input: &Input) -> Vec<String> {
    let lines = game.bindings().conflicts().take(2).map(|conflict| {
        let [first, second] = conflict.actions;
        let name = label(conflict.binding, input);
        format!("{name} steers both {first} and {second}.")
    });
    lines.collect()
}

/// How well the cloud's thread keeps time, as names and values.
pub fn timing_stats(preview: &CloudPreview) -> [(&'static str, String); 3] {
    let mut sorted = Vec::from(preview.lateness.clone());
    sorted.sort();
    let millis = |late: Option<&Duration>| {
        late.map_or("–".to_owned(), |it| format!("{:.2} ms", it.as_secs_f32() * 1e3))
    };
    [
        ("Typical", millis(sorted.get(sorted.len() / 2))),
        ("Worst", millis(sorted.last())),
        ("Missed beats", preview.missed.to_string()),
    ]
}

/// The time that the voyage has left, and how a clock shows it.
pub fn clock(game: &MobyDick) -> (Duration, String) {
    let left = TIME_LIMIT - game.voyage().map_or(Duration::ZERO, Voyage::elapsed);
    let seconds = left.as_millis().div_ceil(1000);
    (left, format!("{}:{:02}", seconds / 60, seconds % 60))
}

/// The line with the score, or `None` before the first win.
pub fn score(Stats { voyages, wins, best }: Stats) -> Option<String> {
    Some(format!("Won {wins} of {voyages}  ·  Best {:.1} s", best?.as_secs_f32()))
}

/// Whether [`NEAR_MISS`] is to be shown.
pub fn has_just_missed(game: &MobyDick, now: GameInstant) -> bool {
    let missed = game.voyage().and_then(Voyage::near_miss);
    game.screen() == Screen::Play && missed.is_some_and(|missed| now - missed < NEAR_MISS_SHOWN)
}

/// Breaks `text` between words, into lines of about `columns` characters.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < columns => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// What the last quick-save or quick-load has done, for two seconds.
pub fn remark(game: &MobyDick, now: GameInstant) -> Option<&'static str> {
    let (remark, since) = game.menus.remark?;
    (now - since < Duration::from_secs(2)).then_some(remark)
}
