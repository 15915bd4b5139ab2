//! The wake, the whale, the cloud and the clock.

use std::collections::BTreeSet;

use moby_dick::MobyDick;
use moby_dick::rules::{Cell, TIME_LIMIT};
use tickwell::{Key, Rate};

use crate::session::Session;

#[test]
fn the_wake_marks_the_cells_that_the_ship_has_crossed() {
    let mut play = Session::in_open_water();
    play.press(Key::ArrowRight);
    play.wait(500);
    let marked: Vec<Cell> = Cell::all().filter(|&cell| play.voyage().is_marked(cell)).collect();
    assert_eq!(marked, [Cell::new(5, 5), Cell::new(6, 5), Cell::new(7, 5)]);
}

#[test]
fn sailing_onto_the_whale_wins_only_in_a_marked_cell() {
    let mut play = Session::between(Cell::new(5, 5), Cell::new(6, 5), MobyDick::settings());
    play.tap(Key::ArrowRight);
    play.wait(100);
    assert_eq!((play.ship(), play.voyage().outcome()), ((6, 5), None));
    play.tap(Key::ArrowRight);
    play.wait(200);
    assert_eq!(play.voyage().observation().whale, Some(Cell::new(6, 5)));
    play.tap(Key::ArrowLeft);
    play.wait(200);
    let outcome = play.voyage().outcome().unwrap();
    assert_eq!(outcome.to_string(), "Won: caught the whale after 0.5 s and 3 moves");
}

#[test]
fn the_whale_is_seen_only_in_the_wake_or_when_it_blows() {
    let mut in_wake = 0;
    let mut blowing = 0;
    let mut unseen = 0;
    for seed in 0..10 {
        let settings = MobyDick::settings().seed(seed);
        Session::new(MobyDick::one_voyage_on_autopilot(), settings).watch(61_000, |_, voyage| {
            let whale = voyage.whale().cell;
            let (count, expected) = match (voyage.is_marked(whale), voyage.is_blowing()) {
                (true, _) => (&mut in_wake, Some(whale)),
                (_, true) => (&mut blowing, Some(whale)),
                _ => (&mut unseen, None),
            };
            *count += 1;
            assert_eq!(voyage.observation().whale, expected, "seed {seed}");
        });
    }
    assert!(in_wake > 0 && blowing > 0 && unseen > in_wake + blowing);
}

#[test]
fn the_whale_wanders_twice_a_second_blows_now_and_then_and_keeps_clear_of_the_ship() {
    let mut play = Session::between(Cell::new(1, 1), Cell::new(0, 0), MobyDick::settings());
    let mut moves = 0;
    let mut blows = 0;
    play.watch(50_100, |before, after| {
        let whale = after.whale().cell;
        assert!(whale.is_on_chart() && whale != after.ship().cell);
        moves += before.whale().cell.moves_to(whale);
        blows += u32::from(after.is_blowing() && !before.is_blowing());
    });
    assert_eq!(moves, 100);
    assert!((7..=13).contains(&blows), "{blows} blows");
}

#[test]
fn ship_and_whale_both_move_but_never_in_the_same_tick() {
    for rate in [1, 4, 5, 7, 10, 60, 240] {
        let settings = MobyDick::settings().tick_rate(Rate::hz(rate)).seed(rate.into());
        let mut sailed = 0;
        let mut swam = 0;
        Session::new(MobyDick::endless_autopilot(), settings).watch(60_000, |before, after| {
            if before.outcome().is_none() {
                let ship = after.ship();
                let whale = after.whale();
                let have_moved = ship.from != ship.cell && whale.from != whale.cell;
                assert!(!have_moved || ship.since != whale.since, "{rate} ticks a second");
                sailed += u32::from(before.ship() != ship);
                swam += u32::from(before.whale() != whale);
            }
        });
        assert!(sailed >= 20 && swam >= 20, "{sailed} and {swam} moves at {rate} ticks a second");
    }
}

#[test]
fn the_cloud_wipes_the_marks_under_it_and_no_others() {
    let mut wiped = 0;
    Session::new(MobyDick::endless_autopilot(), MobyDick::settings()).watch(600_000, |was, is| {
        let is_under = |cell: Cell| is.cloud().covered_cells().any(|under| under == cell);
        assert!(is.cloud().covered_cells().all(|cell| !is.is_marked(cell)));
        for cell in Cell::all().filter(|&cell| was.is_marked(cell) && !is.is_marked(cell)) {
            assert!(is_under(cell) || was.outcome().is_some());
            wiped += u32::from(is_under(cell));
        }
    });
    assert!(wiped > 10, "{wiped} marks wiped");
}

#[test]
fn the_cloud_crosses_whole_rows_at_random_on_a_timer_of_its_own() {
    let mut play = Session::in_open_water();
    let mut covered = BTreeSet::new();
    play.watch(52_500, |_, voyage| {
        covered.extend(voyage.cloud().covered_cells().map(|cell| (cell.row, cell.column)));
    });
    let rows: BTreeSet<i32> = covered.iter().map(|&(row, _)| row).collect();
    assert!(rows.len() > 3 && covered.len() == rows.len() * 18, "{covered:?}");
    assert!(play.game.report().accounts().iter().any(|account| account.name == "cloud"));
}

#[test]
fn a_voyage_is_lost_after_sixty_seconds_and_then_nothing_moves() {
    let mut play = Session::in_open_water();
    play.wait(59_950);
    assert_eq!(play.voyage().outcome(), None);
    play.wait(100);
    let outcome = play.voyage().outcome().unwrap();
    assert_eq!((outcome.won, outcome.time), (false, TIME_LIMIT));
    assert!(outcome.to_string().starts_with("Lost"));
    play.watch(2000, |before, after| assert_eq!(before, after));
}
