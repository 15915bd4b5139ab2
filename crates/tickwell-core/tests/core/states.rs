//! A stack of screens: who gets an event, and whose tasks run.

use tickwell_core::host::*;
use tickwell_core::*;

use crate::player::*;
use crate::rig::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Screen {
    Play,
    /// Opened by M and closed by Space. It takes everything.
    Menu,
    /// An overlay, opened by C and closed by Escape. It takes only Enter.
    Chat,
}

#[derive(Default)]
struct Quest {
    screens: States<Screen>,
    offers: Vec<Screen>,
    /// How often each screen's 10 ms timer has fired.
    beats: [u32; 3],
    ticks: Vec<Input>,
    unclaimed: Vec<Input>,
}

impl Quest {
    fn open(&mut self, cx: &mut Context<Self>, screen: Screen) {
        let group = match screen {
            Screen::Chat => self.screens.overlay(cx, screen),
            _ => self.screens.push(cx, screen),
        };
        cx.in_group(group, |cx| {
            cx.every(ms(10), move |quest, _| quest.beats[screen as usize] += 1).unwrap();
        });
    }
}

impl Game for Quest {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.open(cx, Screen::Play);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let key = if let Event::Pressed(Button::Key(key)) = *event { Some(key) } else { None };
        let offer = |quest: &mut Self, screen| {
            quest.offers.extend(key.and(Some(screen)));
            match (screen, key) {
                (Screen::Menu, Some(Key::Space)) | (Screen::Chat, Some(Key::Escape)) => {
                    quest.screens.pop(cx);
                }
                (Screen::Menu, _) | (Screen::Chat, Some(Key::Enter)) => return Flow::Take,
                (_, Some(Key::KeyM)) => quest.open(cx, Screen::Menu),
                (Screen::Play, Some(Key::KeyC)) => quest.open(cx, Screen::Chat),
                (Screen::Play, _) => return Flow::Play,
                (Screen::Chat, _) => {}
            }
            Flow::Pass
        };
        States::route(self, |quest| &quest.screens, event, offer)
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.ticks.push(tick.input().clone());
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.unclaimed.push(frame.unclaimed_input().clone());
    }
}

/// Plays an event every 100 ms, the first at 100 ms, and goes on for 100 ms more.
fn quest(story: &[Event]) -> Loop<Quest> {
    let clock = ManualClock::new();
    let mut game = Loop::start(Quest::default(), clock.clone(), tens()).unwrap();
    game.frame(|_, _| {});
    for event in story.iter().map(Some).chain([None]) {
        for _ in 0..10 {
            clock.advance(ms(10));
            game.frame(|_, _| {});
        }
        event.into_iter().for_each(|event| game.event(event.clone()));
    }
    game
}

#[test]
fn the_top_state_is_asked_first_and_what_it_passes_on_reaches_the_ticks() {
    use Screen::{Chat, Play};
    let game = quest(&[Key::KeyC, Key::Enter, Key::KeyW].map(down));
    assert_eq!(game.game().offers, [Play, Chat, Chat, Play]);
    assert_eq!(game.game().ticks.iter().flat_map(events).collect::<Vec<_>>(), [down(Key::KeyW)]);
}

#[test]
fn a_covered_states_tasks_pause_and_those_of_one_that_is_left_end() {
    assert_eq!(quest(&[Key::KeyM, Key::Space].map(down)).game().beats, [20, 10, 0]);
}

#[test]
fn tasks_go_on_under_an_overlay_and_a_menu_pauses_both() {
    let game = quest(&[Key::KeyC, Key::KeyM, Key::Space, Key::Escape].map(down));
    assert_eq!(game.game().beats, [40, 10, 20]);
    assert!(game.game().screens.iter().eq(&[Screen::Play]));
}

#[test]
fn the_press_that_closed_a_menu_leaks_neither_as_a_press_nor_as_held() {
    let game = quest(&[down(Key::KeyM), up(Key::KeyM), down(Key::Space), up(Key::Space)]);
    assert_eq!(game.game().screens.top(), Some(&Screen::Play));
    for inputs in [&game.game().ticks, &game.game().unclaimed] {
        assert!(inputs.iter().all(|input| input.events().is_empty() && !input.held(Key::Space)));
        assert!(acts(inputs).iter().all(|actions| actions.value(Act::Jump) == 0.0));
    }
}

#[test]
fn a_key_let_go_under_a_menu_is_released_in_the_game() {
    let game = quest(&[down(Key::KeyW), down(Key::KeyM), up(Key::KeyW)]);
    for inputs in [&game.game().ticks, &game.game().unclaimed] {
        assert_eq!(total(inputs, |input| input.releases(Key::KeyW)), 1);
    }
}

#[test]
fn a_menu_that_takes_everything_does_not_keep_the_window_open() {
    assert_eq!(quest(&[down(Key::KeyM), Event::CloseRequested]).next_frame(), Wake::Never);
}
