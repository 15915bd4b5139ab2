//! What is still down after an interruption, and files that are dropped during one.

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::player::*;
use crate::rig::*;

const SPACE: Button = Button::Key(Key::Space);

#[test]
fn a_key_that_is_found_down_holds_its_action_and_is_no_press() {
    let ticks = play([(14, Event::Held(SPACE)), (35, up(SPACE))]);
    assert_eq!([0, 1, 2, 3].map(|n| ticks[n].held_for(SPACE)), [0, 6, 10, 5].map(ms));
    assert_eq!(total(&ticks, |tick| tick.presses(SPACE)), 0);
    let acts = acts(&ticks);
    assert_eq!([0, 1, 2, 3].map(|n| acts[n].held(Act::Jump)), [false, true, true, false]);
    assert_eq!(fired(&acts), []);
}

#[test]
fn a_key_that_is_found_down_in_a_pause_is_held_after_it_unless_it_was_let_go() {
    let found = [PAUSE, Event::Held(SPACE), Event::Held(Key::KeyD.into()), up(Key::KeyD), RESUME];
    let ticks = one_a_tick(found);
    assert_eq!(ticks.last().unwrap().all_held(), [SPACE]);
    assert_eq!(total(&ticks, |tick| tick.releases(Key::KeyD)), 0);
}

#[test]
fn a_pads_buttons_and_triggers_are_held_again_when_focus_returns() {
    let [south, east] = [PadButton::South, PadButton::East].map(|it| ONE.button(it));
    let away = [Event::Focused(false), up(east), Event::Focused(true)];
    let ticks = one_a_tick([down(south), down(east), trigger(1.0)].into_iter().chain(away));
    assert_eq!(ticks.last().unwrap().all_held(), [ONE.button(PadButton::RightTrigger), south]);
    assert_eq!(total(&ticks, |tick| tick.presses(south)), 1);
}

#[test]
fn files_that_are_dropped_in_a_pause_reach_a_tick_after_it() {
    let [one, two] = ["one", "two"].map(|path| Event::FileDropped(path.into()));
    let ticks = one_a_tick([PAUSE, one, two, RESUME]);
    assert_eq!(ticks.iter().flat_map(Input::dropped_files).collect::<Vec<_>>(), ["one", "two"]);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Interruption {
    /// A menu that takes every event, and closes in `claim`.
    Menu,
    PauseMenu,
    /// The same, but it closes in the next frame.
    LateMenu,
    TextEntry,
    Pause,
    HitStop,
    LossOfFocus,
    Load,
    Rewind,
    OtherWindow,
    TakeOver,
}

const INTERRUPTIONS: [Interruption; 11] = {
    use Interruption::*;
    [
        Menu,
        PauseMenu,
        LateMenu,
        TextEntry,
        Pause,
        HitStop,
        LossOfFocus,
        Load,
        Rewind,
        OtherWindow,
        TakeOver,
    ]
};

/// The last of the controls is a finger, and the one before it a stick.
const BUTTONS: [Button; 4] = [
    Button::Key(Key::KeyW),
    Button::Key(Key::ShiftLeft),
    Button::Mouse(MouseButton::Left),
    Button::Pad(ONE, PadButton::South),
];
const STICK: usize = 4;
const FINGER: usize = 5;
const CLOSER: usize = 6;

fn event_of(control: usize, is_down: bool) -> Event {
    let touch = Touch { id: 1, position: Position::new(5.0, 5.0) };
    match control {
        STICK => Event::PadMoved(ONE, PadAxis::LeftX, if is_down { 1.0 } else { 0.0 }),
        FINGER => {
            Event::Touch(if is_down { TouchPhase::Started } else { TouchPhase::Ended }, touch)
        }
        _ if is_down => Event::Pressed(BUTTONS[control]),
        _ => Event::Released(BUTTONS[control]),
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Hands(Actions<usize>);

/// T begins its interruption, and Enter ends it. Each control is bound to the action of its number.
#[derive(Clone)]
struct Interrupted {
    hands: Hands,
    kind: Interruption,
    is_on: bool,
    is_closing: bool,
    /// What the latest tick found held, and how many presses all ticks have seen.
    held: Vec<usize>,
    presses: usize,
}

impl Interrupted {
    fn new(kind: Interruption) -> Self {
        let bindings = (0..4).fold(Bindings::new(), |it, number| it.with(number, BUTTONS[number]));
        let stick = Control::Stick(Stick::Left, Direction::Right);
        let hands = Hands(Actions::new(bindings.with(STICK, stick).with(CLOSER, Key::Enter)));
        Self { hands, kind, is_on: false, is_closing: false, held: vec![], presses: 0 }
    }
}

impl Game for Interrupted {
    const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.hands);

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        use Interruption::*;
        let was_on = self.is_on;
        let (begins, ends) =
            (*event == Event::press(Key::KeyT), *event == Event::press(Key::Enter));
        self.is_closing |= ends && self.kind == LateMenu;
        self.is_on = begins || (was_on && (!ends || self.is_closing));
        match self.kind {
            PauseMenu | Pause if begins => cx.pause(),
            PauseMenu | Pause if ends => cx.resume(),
            TextEntry if begins || ends => cx.set_text_entry(begins),
            HitStop if begins => cx.hit_stop(15),
            Load if begins => _ = cx.save("it"),
            Load if ends => _ = cx.load_save("it"),
            _ => {}
        }
        match self.kind {
            Menu | PauseMenu | LateMenu => was_on,
            TextEntry => false,
            _ => ends,
        }
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if self.is_on && self.kind == Interruption::Rewind {
            return tick.rewind();
        }
        let (input, actions) = (tick.input(), &mut self.hands.0);
        actions.update(input);
        let is_held = |it: &usize| {
            if *it == FINGER { !input.touches().is_empty() } else { actions.held(*it) }
        };
        self.held = (0..=CLOSER).filter(is_held).collect();
        self.presses += (0..=CLOSER).filter(|it| actions.pressed(*it)).count();
        if !input.is_typing() {
            assert!((0..4).all(|it| input.held(BUTTONS[it]) == actions.held(it)));
        }
    }

    fn frame(&mut self, _: &mut FrameContext<Self>) {
        self.is_on &= !std::mem::take(&mut self.is_closing);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn after_any_interruption_what_is_down_is_held_with_no_press(
        kind in prop::sample::select(&INTERRUPTIONS[..]), frames in 20..200_u32,
        before: [bool; 6], after: [bool; 6],
    ) {
        let mut play = Harness::with_settings(Interrupted::new(kind), at_fps(frames));
        let (mut before, mut after) = (before, after);
        // The system cancels a touch when the focus goes, and never tells of it again. Nor is the
        // viewer's finger handed to a game that is taken over.
        before[FINGER] &= kind != Interruption::LossOfFocus;
        after[FINGER] &= !matches!(kind, Interruption::LossOfFocus | Interruption::TakeOver);
        (0..6).filter(|it| before[*it]).for_each(|it| play.event(event_of(it, true)));
        play.advance(ms(600));
        play.tap(Key::KeyT);
        match kind {
            Interruption::LossOfFocus => play.set_focus(false),
            Interruption::OtherWindow => play.event(Event::FromWindow(WindowId(1))),
            Interruption::TakeOver => {
                play = Harness::open_replay(move || Interrupted::new(kind), &play.finish().1).unwrap();
                play.seek(20);
                before = [false; 6];
            }
            _ => {}
        }
        play.advance(ms(100));
        // A host hears no keys or clicks without the focus, and finds them down when that comes back.
        let is_heard = |it: usize| kind != Interruption::LossOfFocus || it > 2;
        (0..6).filter(|it| before[*it] != after[*it] && is_heard(*it)).for_each(|it| play.event(event_of(it, after[it])));
        play.advance(ms(300));

        let presses = play.game().presses;
        play.set_focus(true);
        (0..3).filter(|it| after[*it] && !is_heard(*it)).for_each(|it| play.event(Event::Held(BUTTONS[it])));
        play.event(Event::FromWindow(WindowId::MAIN));
        play.press(Key::Enter);
        play.advance(ms(600));
        let down: Vec<usize> = (0..6).filter(|it| after[*it]).collect();
        prop_assert_eq!((&play.game().held, play.game().presses), (&down, presses));

        down.iter().for_each(|it| play.event(event_of(*it, false)));
        play.advance(ms(100));
        let (game, recording) = play.finish();
        prop_assert_eq!((&game.held[..], game.presses), (&[][..], presses));
        prop_assert_eq!(Harness::replay(Interrupted::new(kind), &recording).unwrap().presses, presses);
    }
}

#[test]
fn a_press_that_is_claimed_for_itself_or_dragged_off_a_widget_never_reaches_the_ticks() {
    let mut play = Harness::new(Probe::claiming(|_, event, cx| {
        let is_over_panel = cx.event_input().pointer().is_some_and(|it| it.window.x < 100.0);
        match event {
            Event::Pressed(Button::Mouse(_)) | Event::Held(Button::Mouse(_)) => is_over_panel,
            _ => *event == Event::press(Key::F2),
        }
    }));
    play.move_mouse(50.0, 0.0);
    play.press(MouseButton::Left);
    play.advance(secs(1));
    play.move_mouse(150.0, 0.0);
    play.advance(secs(1));
    play.press(Key::F2);
    play.advance(secs(1));
    assert!(play.game().ticks.iter().all(|tick| tick.all_held().is_empty()));
}

#[test]
fn a_key_that_was_pressed_under_a_menu_is_held_when_a_timer_closes_it() {
    let mut probe = Probe::claiming(|probe, _, _| probe.log.is_empty());
    probe.on_start = Some(|_, cx| _ = cx.after(secs(1), |probe, _| probe.note("closed")));
    let mut play = Harness::new(probe);
    play.press(Key::KeyD);
    play.advance_ticks(62);
    assert_eq!(play.game().ticks_where(|tick| tick.held(Key::KeyD)), [61, 62]);
}
