//! Tests that the canvas shows what a player may see, and no more.

use moby_dick::draw::{HEIGHT, HULL, WHALE_SKIN, WIDTH};
use moby_dick::{Choice, Screen, Steer, Weather};
use tickwell::{Canvas, Event, Key, Label, Preedit};

use crate::session::Session;

fn picture(play: &mut Session) -> Vec<u32> {
    let mut canvas = Canvas::new(WIDTH as u32, HEIGHT as u32);
    play.game.draw(&mut canvas);
    canvas.pixels().to_vec()
}

fn shows(play: &mut Session, color: u32) -> bool {
    picture(play).contains(&color)
}

/// Whether `event` makes a difference to the picture, 100 ms after `screen` was opened from a win.
fn is_seen(screen: Screen, event: Event) -> bool {
    let [with, without] = [Some(event), None].map(|event| {
        let mut play = Session::just_won();
        play.wait(1000);
        play.choose(Choice::Open(screen));
        if screen == Screen::Settings {
            play.choose(Choice::Open(Screen::Rebind(Steer::North)));
            play.keys(&[Key::KeyW]);
        }
        event.into_iter().for_each(|event| play.game.event(event));
        play.wait(100);
        picture(&mut play)
    });
    with != without
}

#[test]
fn what_an_input_method_composes_is_shown() {
    assert!(is_seen(Screen::Name, Event::Preedit(Preedit { text: "ku".into(), cursor: None })));
}

#[test]
fn keys_are_shown_as_the_layout_labels_them() {
    assert!(is_seen(Screen::Settings, Event::Label(Key::KeyW, Label::Character('z'))));
}

#[test]
fn the_title_shows_the_ship_and_the_whale() {
    let mut play = Session::at_title();
    assert!(shows(&mut play, HULL) && shows(&mut play, WHALE_SKIN));
}

#[test]
fn the_whale_is_drawn_while_it_blows_and_not_before_or_after() {
    let mut play = Session::in_open_water();
    for (wait, is_drawn) in [(1400, false), (400, true), (200, true), (1000, false)] {
        play.wait(wait);
        assert_eq!(shows(&mut play, WHALE_SKIN), is_drawn, "{:?}", play.voyage().elapsed());
    }
}

#[test]
fn a_lost_voyage_shows_where_the_whale_was() {
    let mut play = Session::in_open_water();
    play.wait(61_000);
    assert!(shows(&mut play, WHALE_SKIN));
}

#[test]
fn the_cloud_sails_behind_the_settings_and_a_late_beat_is_drawn_in_red() {
    let cloud = 0x8e94ab;
    let red = 0xa8322a;
    let mut play = Session::at_title();
    play.choose(Choice::Open(Screen::Settings));
    assert!(!shows(&mut play, cloud));
    play.wait(2000);
    assert!(shows(&mut play, cloud) && !shows(&mut play, red));
    play.send(Weather::Beat { late: std::time::Duration::from_millis(90), missed: 1 });
    play.wait(50);
    assert!(shows(&mut play, red));
}
