//! Recordings: the stored sample, who steers in a replay, check mode, and taking over.

use std::time::Duration;

use moby_dick::rules::Cell;
use moby_dick::{Choice, MobyDick, Screen, Storage, Weather};
use tickwell::host::{Next, Runner};
use tickwell::{Command, Failure, Harness, Headless, Host, Key, check_determinism};

use crate::session::Session;

#[test]
fn a_kept_voyage_still_goes_the_same_way() -> Result<(), Failure> {
    let game = Harness::replay(MobyDick::for_player(), include_bytes!("../samples/voyage.replay"))?;
    assert_eq!(game.voyage().map(|voyage| voyage.ship().cell), Some(Cell::new(5, 3)));
    Ok(())
}

#[test]
fn the_recording_says_who_steers() {
    let mut player = Session::at_title();
    player.keys(&[Key::ArrowUp, Key::ArrowRight]);
    player.assert_replays_on(MobyDick::one_voyage_on_autopilot());
    let mut autopilot = Session::new(MobyDick::endless_autopilot(), MobyDick::settings());
    autopilot.wait(70_000);
    autopilot.assert_replays_on(MobyDick::for_player());
}

#[test]
fn the_autopilot_passes_the_check() -> Result<(), Failure> {
    let mut play = Harness::new(MobyDick::endless_autopilot());
    play.advance(Duration::from_secs(60));
    assert_eq!(check_determinism(MobyDick::for_player, &play.finish().1)?, 3600);
    Ok(())
}

#[test]
fn a_game_that_was_taken_over_saves_nothing_over_the_players_files() -> Result<(), Failure> {
    let mut play = Session::at_title();
    play.choose(Choice::Open(Screen::Settings));
    play.keys(&[Key::Enter, Key::KeyW]);
    let last = play.game.report().ticks;
    let recording = play.game.finish().1;
    let folder = tempfile::tempdir()?;
    for tick in 0..=last {
        let game = MobyDick::for_player().with_storage(Storage::at(folder.path()));
        let mut play =
            Session { game: Harness::take_over(game, MobyDick::settings(), &recording, tick)? };
        play.wait(100);
        if tick == last {
            play.keys(&[Key::Enter, Key::KeyE]);
            let mut all = play.game.game().bindings().iter().flat_map(|(_, list)| list);
            assert!(all.any(|binding| *binding == Key::KeyE.into()));
        }
        assert_eq!(folder.path().read_dir()?.count(), 0);
    }
    Ok(())
}

#[test]
fn after_a_take_over_the_clouds_thread_goes_on_from_where_the_cloud_is() -> Result<(), Failure> {
    let cloud = |game: &MobyDick| game.voyage().map(|voyage| voyage.cloud().motion().cell);
    let mut play = Session::new(MobyDick::endless_autopilot(), MobyDick::settings());
    play.wait(20);
    let row = play.voyage().cloud().motion().cell.row;
    play.send(Weather::ThreadStarted);
    (8..18).rev().for_each(|x| play.send(Weather::Drift { voyage: 0, to: Cell::new(x, row) }));
    play.wait(1000);
    let folder = tempfile::tempdir()?;
    let [first, both] = ["first", "both"].map(|name| folder.path().join(name));
    std::fs::write(&first, play.game.finish().1)?;

    let mut host = Headless::new().leave_signals().replay(first).record(&both);
    let game = MobyDick::for_player().with_cloud_thread(host.sender());
    let mut runner = Runner::start(game, std::mem::take(host.setup_mut()), || {})?;
    while runner.game.report().ticks < 30 {
        runner.game.frame(|_, _| {});
    }
    runner.game.command(Command::TakeOver);
    while cloud(runner.game.game()) == Some(Cell::new(8, row)) {
        assert!(runner.game.report().elapsed < Duration::from_secs(30), "the cloud stands still");
        match runner.poll() {
            Next::Frame(_) => _ = runner.game.frame(|_, _| {}),
            _ => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    let (game, _) = runner.finish()?;
    assert!(cloud(&game).is_some_and(|cell| cell.column < 8), "{:?}", cloud(&game));
    let again = Harness::replay(MobyDick::for_player(), &std::fs::read(both)?)?;
    assert_eq!(again.voyage(), game.voyage());
    Ok(())
}
