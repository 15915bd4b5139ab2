//! Keys in time, modifiers, layouts and typing.

use tickwell_core::*;

use crate::player::*;
use crate::rig::*;

#[test]
fn a_press_knows_its_moment_and_a_key_how_long_it_was_down_in_each_tick() {
    let key = Key::KeyD;
    let ticks = play([(2, down(key)), (4, up(key)), (7, down(key)), (23, up(key))]);
    assert_eq!((ticks[0].pressed_at(key), ticks[1].pressed_at(key)), (Some(ms(2)), None));
    assert_eq!([0, 1, 2, 3].map(|n| ticks[n].held_for(key)), [5, 10, 3, 0].map(ms));
}

#[test]
fn a_key_let_go_and_taken_again_in_a_pause_is_held_for_the_rest_of_the_tick() {
    let key = Key::KeyD;
    let ticks = play([(1, down(key)), (14, PAUSE), (30, up(key)), (40, down(key)), (50, RESUME)]);
    assert_eq!(ticks[1].held_for(key), ms(10));
    assert!(!ticks[1].pressed(key) && acts(&ticks)[1].held(Act::Right));
}

#[test]
fn a_modifier_lasts_until_both_of_its_sides_are_up() {
    let left = Key::ShiftLeft;
    let right = Key::ShiftRight;
    let ticks = one_a_tick([down(left), down(right), up(left), up(right)]);
    assert_eq!([0, 1, 2, 3].map(|n| ticks[n].modifiers().shift), [true, true, true, false]);
    assert!(ticks[2].held(right) && !ticks[2].held(left));
}

#[test]
fn altgr_and_2_fire_no_alt_chord_but_a_plain_right_alt_does() {
    let chord = [down(Key::AltRight), down(Key::Digit2), up(Key::Digit2), up(Key::AltRight)];
    assert_eq!(fired(&acts(&one_a_tick(chord.clone()))), [Act::Dash]);
    let spanish = [Event::Label(Key::AltRight, Label::AltGraph)];
    let ticks = one_a_tick(spanish.into_iter().chain(chord));
    assert_eq!(fired(&acts(&ticks)), []);
    assert!(ticks.iter().all(|tick| tick.modifiers() == Modifiers::default()));
    assert_eq!(ticks[4].all_held(), []);
}

#[test]
fn on_a_french_layout_the_key_in_the_place_of_w_moves_and_is_labelled_z() {
    let ticks = play([(1, Event::Label(Key::KeyW, Label::Character('z'))), (2, down(Key::KeyW))]);
    assert_eq!(events(&ticks[0]), [down(Key::KeyW)]);
    assert_eq!(fired(&acts(&ticks)), [Act::Up]);
    assert_eq!(Binding::from(Key::KeyW).ctrl().label(&ticks[9]).to_string(), "Ctrl+z");
    assert_eq!(ticks[9].label(Key::ArrowUp).to_string(), "Up");
}

#[test]
fn typing_gives_text_and_fires_no_action_but_for_the_mouse() {
    let ticks = one_a_tick([
        Event::Text('x'),
        TYPE,
        down(Key::KeyW),
        Event::Text('w'),
        Event::Text('\u{8}'),
        Event::Text('@'),
        down(MouseButton::Left),
        STOP_TYPING,
        Event::Text('y'),
    ]);
    assert_eq!(ticks.iter().map(Input::text).collect::<String>(), "w@");
    assert_eq!(fired(&acts(&ticks)), [Act::Fire]);
    let is_typing = ticks.iter().map(Input::is_typing);
    assert!(
        acts(&ticks)
            .iter()
            .zip(is_typing)
            .skip(2)
            .all(|(it, is_typing)| it.held(Act::Up) != is_typing)
    );
    let mut shortcuts = Actions::new(bindings());
    shortcuts.while_typing = true;
    assert_eq!(fired(&follow(shortcuts, &ticks)), [Act::Up, Act::Fire]);
}

#[test]
fn starting_to_type_releases_an_action_that_a_key_holds() {
    let ticks = acts(&one_a_tick([down(Key::KeyW), TYPE]));
    assert_eq!(ticks.iter().filter(|tick| tick.released(Act::Up)).count(), 1);
    assert!(!ticks[5].held(Act::Up));
}

#[test]
fn typing_within_a_pause_does_not_swallow_the_press_made_just_before_it() {
    let ticks =
        play([(2, down(Key::Space)), (4, PAUSE), (30, TYPE), (60, STOP_TYPING), (90, RESUME)]);
    assert_eq!(fired(&acts(&ticks)), [Act::Jump]);
}

#[test]
fn a_composition_lasts_until_it_is_committed_or_typing_or_the_focus_ends() {
    for end in [composing(""), STOP_TYPING, Event::Focused(false)] {
        let ticks = play([(1, TYPE), (25, composing("に")), (55, end)]);
        assert_eq!((&ticks[4].preedit().text[..], ticks[4].text()), ("に", ""));
        assert_eq!(*ticks[9].preedit(), Preedit::default());
    }
}

#[test]
fn a_ship_that_looks_every_twelfth_tick_sees_each_tap_once_with_its_moment() {
    let key = Key::Space;
    let ticks = play([(15, down(key)), (18, up(key)), (95, down(key)), (125, up(key))]);
    let mut helm = Backlog::default();
    let mut look = |ticks: &[Input]| {
        ticks.iter().for_each(|tick| helm.add(tick));
        let seen = helm.look();
        (seen.presses(key), seen.pressed_at(key), seen.held_for(key), seen.span())
    };
    assert_eq!(look(&ticks[..12]), (2, Some(ms(15)), ms(28), ms(120)));
    assert_eq!(look(&ticks[12..24]), (0, None, ms(5), ms(120)));
    assert_eq!(look(&[]), (0, None, ms(0), ms(0)));
}

#[test]
fn a_full_backlog_reports_it_and_keeps_the_release_the_sums_and_the_listed_text() {
    let mut input = Input::default();
    input.apply(ms(0), down(Key::KeyA));
    input.apply(ms(0), Event::Text('a'));
    (0..5000).for_each(|_| input.apply(ms(0), wheel(0.0, 1.0)));
    input.apply(ms(0), up(Key::KeyA));
    let mut backlog = Backlog::default();
    backlog.add(&input);
    assert_eq!(backlog.overflows(), 5002 - 4096);
    let seen = backlog.look();
    assert!(seen.released(Key::KeyA));
    assert_eq!((seen.wheel_notches(), seen.text()), ([0, 5000], "a"));
}
