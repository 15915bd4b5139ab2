//! Tests that the terminal shows what a player may see, and no more.

use moby_dick::rules::Cell;
use moby_dick::{Choice, MobyDick, Screen};
use tickwell::Key;
use tickwell_terminal::Grid;

use crate::session::Session;

fn picture(play: &mut Session) -> String {
    let mut grid = Grid::new(80, 24);
    play.game.draw(&mut grid);
    grid.to_string()
}

#[test]
fn the_whale_is_drawn_only_while_he_can_be_seen() {
    let mut play = Session::between(Cell::new(1, 1), Cell::new(12, 5), MobyDick::settings());
    let mut is_seen_after = |millis| {
        play.wait(millis);
        [">=o)", "(o=<"].iter().any(|whale| picture(&mut play).contains(whale))
    };
    assert_eq!([1000, 1000, 1000].map(&mut is_seen_after), [false, true, false]);
}

#[test]
fn a_win_is_signed_with_a_wide_name_and_the_table_keeps_its_shape() {
    let mut play = Session::just_won();
    play.wait(1000);
    assert!(picture(&mut play).contains("THE WHITE WHALE IS YOURS"));
    play.choose(Choice::Open(Screen::Name));
    let name = "白鯨".repeat(8);
    play.write(&name);
    assert!(picture(&mut play).contains(&name));
    play.keys(&[Key::Enter]);
    let table = picture(&mut play);
    let line = table.lines().find(|line| line.contains(&name)).expect(&table);
    assert!(line.contains("3 moves") && Grid::text_width(line) == 80, "{table}");
}
