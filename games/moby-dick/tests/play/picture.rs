//! That the picture shows what a player may see, and no more.

use moby_dick::draw::{HEIGHT, HULL, WHALE_SKIN, WIDTH};
use tickwell::{Canvas, Draw};

use crate::session::Session;

fn shows(play: &mut Session, color: u32) -> bool {
    let mut canvas = Canvas::new(WIDTH as u32, HEIGHT as u32);
    play.game.redraw(|game, frame| game.draw(&mut canvas, frame));
    canvas.pixels().contains(&color)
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
