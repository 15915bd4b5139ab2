//! Tests that the cloud follows its messages and nothing else, however they arrive.

use moby_dick::rules::{Cell, Cloud};
use moby_dick::{MobyDick, Weather};
use tickwell::{Event, Headless, Host, Inactive, Key};

use crate::session::Session;

#[test]
fn bunched_steps_wipe_every_cell_and_those_of_another_voyage_none() {
    let mut play = Session::in_open_water();
    play.send(Weather::ThreadStarted);
    play.press(Key::ArrowRight);
    play.wait(900);
    play.release(Key::ArrowRight);
    play.send(Weather::Drift { voyage: 7, to: Cell::new(5, 5) });
    play.wait(1000);
    let marks = |play: &Session| Cell::all().filter(|&cell| play.voyage().is_marked(cell)).count();
    assert_eq!((marks(&play), play.voyage().cloud().motion().cell.column), (5, 18));
    (0..18).rev().for_each(|x| play.send(Weather::Drift { voyage: 0, to: Cell::new(x, 5) }));
    play.wait(50);
    assert_eq!(marks(&play), 0);
}

#[test]
fn late_and_bunched_messages_and_the_autopilots_plans_replay_exactly() {
    let mut play = Session::new(MobyDick::endless_autopilot(), MobyDick::settings().seed(3));
    play.send(Weather::ThreadStarted);
    let mut columns = (0..18).rev().cycle();
    for (millis, bunch) in [(250, 1), (1003, 4), (7, 1), (611, 2)].repeat(10) {
        play.wait(millis);
        let voyage = play.game.game().stats().voyages;
        for column in columns.by_ref().take(bunch) {
            play.send(Weather::Drift { voyage, to: Cell::new(column, 5) });
        }
    }
    play.wait(50);
    play.assert_replays_on(MobyDick::endless_autopilot());
}

#[test]
fn the_real_thread_moves_the_cloud_and_is_joined_at_the_end() {
    let limit = std::time::Duration::from_millis(900);
    let host = Headless::new().settings(MobyDick::settings().time_limit(limit));
    let game = MobyDick::endless_autopilot().with_cloud_thread(host.sender());
    let (game, report) = host.run(game).unwrap();
    assert!((14..18).contains(&game.voyage().unwrap().cloud().motion().cell.column));
    assert!(game.cloud_thread().is_none());
    assert!(report.accounts().iter().any(|it| it.name == "cloud" && it.cost.count() > 0));
}

#[test]
fn without_focus_the_thread_rests_only_if_the_policy_stops_game_time() {
    for policy in [Inactive::Run, Inactive::Throttle, Inactive::Pause] {
        let host = Headless::new();
        let game = MobyDick::endless_autopilot().with_cloud_thread(host.sender());
        let mut play = Session::new(game, MobyDick::settings().unfocused(policy));
        let beats_on = |play: &Session| {
            let count =
                || play.game.game().cloud_thread().unwrap().beats().unwrap().lateness.count();
            let before = count();
            (0..40).any(|_| {
                std::thread::sleep(Cloud::STEP / 20);
                count() > before
            })
        };
        play.wait(105);
        play.game.event(Event::Focused(false));
        play.wait(500);
        assert_eq!(beats_on(&play), policy != Inactive::Pause, "{policy:?}");
        play.game.event(Event::Focused(true));
        play.wait(100);
        assert!(beats_on(&play), "{policy:?}");
    }
}
