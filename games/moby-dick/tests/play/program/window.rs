//! Plays the real program in a real window, with nothing but keys and screenshots.

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use desktop::{Desktop, Picture, Program, WindowId, wait_for};
use moby_dick::Storage;
use moby_dick::draw::{HULL, WHALE_SKIN, cell_at};
use moby_dick::rules::{COLUMNS, Cell, Heading, ROWS};
use tickwell::Random;

/// Time for four voyages. One is nearly always enough.
const HUNT_LIMIT: Duration = Duration::from_secs(250);
const CLOUD: u32 = 0x8e94ab;
const RECORDING: &str = "run.replay";

struct Player {
    program: Program,
    window: WindowId,
    desktop: Desktop,
    config: tempfile::TempDir,
}

impl Player {
    /// Starts the game, and leaves the title screen by one move to the east.
    fn set_sail() -> Self {
        let desktop = Desktop::start();
        let config = tempfile::tempdir().unwrap();
        let mut command = desktop.command(env!("CARGO_BIN_EXE_moby-dick"));
        command.arg("--record").arg(config.path().join(RECORDING));
        let program = Program::start_with_report(command.env("XDG_CONFIG_HOME", config.path()));
        let player = Self { program, window: desktop.find("Moby Dick"), desktop, config };
        wait_for("the title screen", || find(&player.look(), WHALE_SKIN));
        player.desktop.xdotool("key Right");
        player.wait_for_ship_in(Cell::new(3, 5));
        player
    }

    fn look(&self) -> Picture {
        self.desktop.screenshot(self.window)
    }

    fn wait_for_ship_in(&self, cell: Cell) {
        wait_for("the ship to arrive", || find(&self.look(), HULL).filter(|&ship| ship == cell));
    }

    /// Taps one arrow or two, and gives the ship a moment to leave `from`.
    fn steer(&self, from: Cell, heading: Heading) {
        let across = ["Left", "", "Right"][(heading.east() + 1) as usize];
        let along = ["Up", "", "Down"][(heading.south() + 1) as usize];
        let chord = format!("{across}+{along}");
        self.desktop.xdotool(&format!("key {}", chord.trim_matches('+')));
        let began = Instant::now();
        // The cloud can hide the ship, and an ending ignores the key, so this wait may be in vain.
        while began.elapsed() < Duration::from_millis(400)
            && find(&self.look(), HULL).is_none_or(|ship| ship == from)
        {
            sleep(Duration::from_millis(30));
        }
    }

    /// Quits, and checks that the whole run replays headless to the same end, and saves nothing.
    fn quit(mut self) {
        self.desktop.xdotool("key Escape");
        assert!(self.program.wait().success());
        let played = self.program.report();
        let elsewhere = tempfile::tempdir().unwrap();
        let mut replay = Command::new(env!("CARGO_BIN_EXE_moby-dick"));
        replay.args(["--headless", "--replay"]).arg(self.config.path().join(RECORDING));
        let mut replay =
            Program::start_with_report(replay.env("XDG_CONFIG_HOME", elsewhere.path()));
        assert!(replay.wait().success() && played["checksum"].is_string());
        let replayed = replay.report();
        for key in ["checksum", "ticks", "frames"] {
            assert_eq!(replayed[key], played[key], "{key}");
        }
        assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
    }
}

/// The cell in the middle of all that has this colour.
fn find(picture: &Picture, color: u32) -> Option<Cell> {
    let mut count = 0;
    let mut x = 0;
    let mut y = 0;
    for (index, _) in picture.pixels.iter().enumerate().filter(|&(_, &pixel)| pixel == color) {
        count += 1;
        x += index % picture.width;
        y += index / picture.width;
    }
    (count >= 20).then(|| cell_at((x / count) as f32, (y / count) as f32))
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_player_who_chases_the_whale_wins_signs_the_log_and_quits_with_escape() {
    let player = Player::set_sail();
    let began = Instant::now();
    let mut random = Random::new(1);
    let mut ship = Cell::new(3, 5);
    let mut last_seen = Cell::new(COLUMNS / 2, ROWS / 2);
    // After a loss, the same steering sets sail again.
    while !player.program.output().lines().any(|line| line.starts_with("Won")) {
        assert!(began.elapsed() < HUNT_LIMIT, "no win in:\n{}", player.program.output());
        let picture = player.look();
        let whale = find(&picture, WHALE_SKIN);
        ship = find(&picture, HULL).unwrap_or(ship);
        last_seen = whale.unwrap_or(last_seen);
        // Make for the whale, or else lay a wake around where it was.
        let is_searching = whale.is_none() && ship.moves_to(last_seen) <= 1;
        let heading = ship.heading_to(last_seen).filter(|_| !is_searching);
        let heading = heading.unwrap_or_else(|| *random.pick(&Heading::ALL).unwrap());
        player.steer(ship, heading);
        ship = Some(ship + heading).filter(|cell| cell.is_on_chart()).unwrap_or(ship);
    }
    player.desktop.xdotool("key Return sleep 0.5 key A h a x BackSpace b Return");
    let storage = Storage::at(&player.config.path().join("moby-dick"));
    let win =
        wait_for("the name to be saved", || storage.load().best_times.entries().first().cloned());
    assert_eq!(win.name, "Ahab");
    player.desktop.xdotool("key Escape");
    player.quit();
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn without_focus_it_shows_a_banner_and_stands_still_until_the_player_is_back() {
    let player = Player::set_sail();
    let playing = player.look();
    let _other = player.desktop.other_window();
    player.program.wait_until_idle();
    let paused = player.look();
    let middle = |picture: &Picture| picture.at(picture.width - 70, picture.height / 2);
    assert_eq!(middle(&paused), 0x33261c, "the banner's ink");
    assert_ne!(middle(&playing), middle(&paused));
    sleep(Duration::from_millis(1200));
    assert!(player.look() == paused, "something moved during the pause");
    let wake_ups = player.program.wake_ups();
    player.program.wait_until_idle();
    assert_eq!(player.program.wake_ups(), wake_ups, "the cloud's thread sleeps too");

    player.desktop.focus(player.window);
    wait_for("the banner to go", || (middle(&player.look()) != middle(&paused)).then_some(()));
    player.desktop.xdotool("key Up");
    player.wait_for_ship_in(Cell::new(3, 4));
    player.quit();
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_run_with_real_keys_and_the_clouds_thread_replays_headless_to_the_same_checksum() {
    let player = Player::set_sail();
    player.desktop.xdotool("key Up sleep 0.4 keydown Right sleep 0.9 keyup Right key Down");
    wait_for("the cloud to cross the chart's edge", || find(&player.look(), CLOUD));
    player.quit();
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn f12_writes_the_last_moments_and_the_game_goes_on() {
    let player = Player::set_sail();
    player.desktop.xdotool("key F12");
    let file = player.config.path().join("moby-dick/crashes/moment-1.replay");
    let game = wait_for("the whole file", || {
        let moment = std::fs::read(&file).ok()?;
        tickwell::Harness::replay(moby_dick::MobyDick::for_player(), &moment).ok()
    });
    assert_eq!(game.voyage().map(|voyage| voyage.ship().cell), Some(Cell::new(3, 5)));
    player.quit();
}
