//! Gamepads through the real gilrs, udev and evdev, with devices that umockdev imitates.

mod bursts;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use gamepad_rig::{ABS, KEY, Order, Rig};
use tickwell::prelude::*;
use tickwell::{Command, Pad, PadAxis, PadButton, PadInfo, Rumble};

const PATIENCE: Duration = Duration::from_secs(10);

const RUMBLES: [(PadButton, Duration); 4] = [
    (PadButton::East, Duration::from_millis(2500)),
    (PadButton::Select, Duration::ZERO),
    (PadButton::Start, Duration::from_millis(500)),
    (PadButton::Guide, Duration::MAX),
];

/// Tells the test what its frames see, and rumbles a pad at the press of some of its buttons.
struct Witness(mpsc::Sender<Event>);

impl Game for Witness {
    fn tick(&mut self, _: &mut Tick<Self>) {}

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        for event in frame.input().events().iter().map(|it| it.event.clone()).collect::<Vec<_>>() {
            if let Event::Pressed(Button::Pad(pad, button)) = event
                && let Some((_, length)) = RUMBLES.into_iter().find(|it| it.0 == button)
            {
                frame.rumble(pad, Rumble { strong: 7.0, weak: 0.5, length });
            }
            let _ = self.0.send(event);
        }
    }
}

/// How often the threads of gilrs, of the reader and of the loop have gone to sleep.
fn sleeps() -> u64 {
    let threads = fs::read_dir("/proc/self/task").unwrap();
    let statuses = threads.filter_map(|it| fs::read_to_string(it.ok()?.path().join("status")).ok());
    let is_ours = |it: &String| it.starts_with("Name:\tgilrs") || it.starts_with("Name:\ttickwell");
    let count = |status: String| -> u64 {
        let line = status.lines().find_map(|it| it.strip_prefix("voluntary_ctxt_switches:"));
        line.unwrap().trim().parse().unwrap()
    };
    statuses.filter(is_ours).map(count).sum()
}

fn expect_sleep() {
    eventually("half a second with no wake-up", || {
        let before = sleeps();
        thread::sleep(Duration::from_millis(500));
        before > 0 && sleeps() == before
    });
}

/// A process can have only one rig, so the calling test is run again in a new one, with these variables.
/// There this returns the rig.
fn rig_in_own_process(variables: &[(&str, &Path)]) -> Option<Rig> {
    if std::env::var_os("HAS_OWN_RIG").is_some() {
        return Some(Rig::start());
    }
    let mut test = std::process::Command::new(std::env::current_exe().unwrap());
    test.arg("--ignored").args(crate::only_this_test()).envs(variables.iter().copied());
    let folder = tempfile::tempdir().unwrap();
    let output = test.env("HAS_OWN_RIG", "1").env("TMPDIR", folder.path()).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains(" 1 passed"), "{said}");
    None
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "never: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn pads_are_found_heard_unplugged_and_rumbled_and_an_idle_game_sleeps() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    rig.plug(0, "");
    let ((hand_over, senders), (tell, seen)) = (mpsc::channel(), mpsc::channel());
    let play = move || {
        let settings = Settings::new().frame_rate(FrameRate::OnDemand);
        let host = Headless::new().gamepads().settings(settings);
        hand_over.send(host.sender()).unwrap();
        host.run(Witness(tell)).is_ok()
    };
    let game = thread::Builder::new().name("tickwell-loop".into()).spawn(play).unwrap();
    let expect = |events: &[Event]| {
        events.iter().for_each(|it| assert_eq!(seen.recv_timeout(PATIENCE).as_ref(), Ok(it)));
    };
    let one = Pad(0);
    let two = Pad(1);
    expect(&[Event::PadConnected(one)]);

    let trigger = one.button(PadButton::RightTrigger);
    rig.send(0, ABS, 5, 255);
    expect(&[Event::PadMoved(one, PadAxis::RightTrigger, 1.0), Event::Pressed(trigger)]);
    rig.send(0, ABS, 5, 0);
    expect(&[Event::PadMoved(one, PadAxis::RightTrigger, 0.0), Event::Released(trigger)]);
    let [up, down] = [PadButton::DpadUp, PadButton::DpadDown].map(|it| one.button(it));
    [-1, 1, 0].into_iter().for_each(|hat| rig.send(0, ABS, 17, hat));
    expect(&[Event::Pressed(up), Event::Released(up), Event::Pressed(down), Event::Released(down)]);

    expect_sleep();

    rig.send(0, KEY, 304, 1);
    expect(&[Event::Pressed(one.button(PadButton::South))]);
    // A 32nd of the way down: gilrs's own dead zone would have hidden it.
    rig.send(0, ABS, 1, 1023);
    expect(&[Event::PadMoved(one, PadAxis::LeftY, 1.0 / 32.0)]);

    rig.plug(1, "");
    expect(&[Event::PadConnected(two)]);
    rig.unplug(0);
    expect(&[
        Event::Released(one.button(PadButton::South)),
        Event::PadMoved(one, PadAxis::LeftY, 0.0),
        Event::PadDisconnected(one),
    ]);
    rig.plug(0, "");
    expect(&[Event::PadConnected(one)]);

    let [east, select, start, guide] = [305, 314, 315, 316];
    let tap = |device, code| [1, 0].into_iter().for_each(|it| rig.send(device, KEY, code, it));
    let next_order =
        |device| desktop::wait_for("an order to the motors", || rig.next_order(device));
    let play = |millis| Order::Play([u16::MAX, u16::MAX / 2], millis);
    tap(0, start);
    assert_eq!(next_order(0), play(500));
    tap(1, east);
    assert_eq!([next_order(1), next_order(1)], [play(2500), play(500)]);
    assert_eq!(rig.next_order(0), None);
    tap(1, guide);
    assert_eq!(next_order(1), play(0x7fff));
    tap(1, select);
    desktop::wait_for("the rumble's end", || rig.next_order(1).filter(|it| *it == Order::Stop));

    let last_release = Event::Released(two.button(PadButton::Select));
    while seen.recv_timeout(PATIENCE).unwrap() != last_release {}
    rig.unplug(0);
    expect(&[Event::PadDisconnected(one)]);
    bursts::plug_amid(&rig, 0, || [2, 3].into_iter().for_each(|device| rig.plug(device, "")));
    let arrivals = [(); 3].map(|()| seen.recv_timeout(PATIENCE).unwrap());
    assert!(arrivals.iter().all(|it| matches!(it, Event::PadConnected(_))), "{arrivals:?}");
    for device in 0..4 {
        tap(device, start);
        assert_eq!(next_order(device), play(500));
    }

    expect_sleep();

    senders.recv().unwrap().command(Command::Exit).unwrap();
    assert!(game.join().unwrap());
}

/// Tells the test of each event that its ticks see, and which device each new pad is.
struct Greeter(mpsc::Sender<(Event, Option<PadInfo>)>);

impl Game for Greeter {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        for timed in tick.input().events() {
            let info = match timed.event {
                Event::PadConnected(pad) => tick.input().pad_info(pad).cloned(),
                _ => None,
            };
            let _ = self.0.send((timed.event.clone(), info));
        }
    }
}

/// Runs a game on a thread while `play` handles its pads and hears what it sees.
fn with_game(
    set_up: impl FnOnce(Headless) -> Headless + Send,
    play: impl FnOnce(&mpsc::Receiver<(Event, Option<PadInfo>)>),
) {
    let ((hand_over, senders), (tell, seen)) = (mpsc::channel(), mpsc::channel());
    thread::scope(|scope| {
        scope.spawn(move || {
            let settings = Settings::new().time_limit(6 * PATIENCE);
            let host = set_up(Headless::new().gamepads().settings(settings));
            hand_over.send(host.sender()).unwrap();
            host.run(Greeter(tell)).unwrap();
        });
        let sender = senders.recv().unwrap();
        let played = catch_unwind(AssertUnwindSafe(|| play(&seen)));
        sender.command(Command::Exit).unwrap();
        played.unwrap_or_else(|panic| resume_unwind(panic));
    });
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn pads_of_one_model_keep_their_numbers_and_a_replay_knows_them_without_their_serial_numbers() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    let recording = tempfile::NamedTempFile::new().unwrap();
    // The last device is the first pad again, in another port.
    let serials = ["a0:5a:5c:00:00:01", "", "", "a0:5a:5c:00:00:01"];
    let mut live = Vec::new();
    rig.plug(0, serials[0]);
    with_game(
        |host| host.record(recording.path()),
        |seen| {
            let mut expect = |event: Event| {
                live.push(seen.recv_timeout(PATIENCE).unwrap());
                assert_eq!(live.last().unwrap().0, event);
            };
            expect(Event::PadConnected(Pad(0)));
            for device in [1, 2] {
                rig.plug(device, serials[device]);
                expect(Event::PadConnected(Pad(device as u8)));
            }
            for device in [0, 1, 2] {
                rig.unplug(device);
                expect(Event::PadDisconnected(Pad(device as u8)));
            }
            for device in [2, 1] {
                rig.plug(device, serials[device]);
                expect(Event::PadConnected(Pad(device as u8)));
            }
            rig.plug(3, serials[3]);
            expect(Event::PadConnected(Pad(0)));
        },
    );
    let infos: Vec<&PadInfo> = live.iter().filter_map(|(_, info)| info.as_ref()).collect();
    let [a, b, c] = [0, 1, 2].map(|place| infos[place]);
    assert_eq!(infos[3..], [c, b, a]);
    assert!(a.id != b.id && b.id != c.id && a.name.contains("360"), "{infos:?}");

    let (tell, replayed) = mpsc::channel();
    Headless::new().replay(recording.path()).run(Greeter(tell)).unwrap();
    assert_eq!(replayed.try_iter().collect::<Vec<_>>(), live);
    assert!(!String::from_utf8_lossy(&fs::read(&recording).unwrap()).contains("a0:5a"));
}

/// Checks that the rig's pad, which gilrs knows too, gets its name and its layout from a file.
fn expect_layout_from_file(
    rig: &Rig,
    set_up: impl FnOnce(Headless) -> Headless + Send,
    name: &str,
) {
    rig.plug(0, "");
    with_game(set_up, |seen| {
        assert_eq!(seen.recv_timeout(PATIENCE).unwrap().1.unwrap().name, name);
        expect_layout(rig, 0, seen);
    });
}

/// Checks that a device, which is the first pad, has the layout of `mapping_file`.
fn expect_layout(rig: &Rig, device: usize, seen: &mpsc::Receiver<(Event, Option<PadInfo>)>) {
    // An imitated device gives each event to only one of those who have it open.
    let first_press = || {
        [1, 0].into_iter().for_each(|value| rig.send(device, KEY, 304, value));
        seen.try_iter().map(|it| it.0).find(|it| matches!(it, Event::Pressed(_)))
    };
    let press = desktop::wait_for("a press", first_press);
    assert_eq!(press, Event::Pressed(Pad(0).button(PadButton::North)));
    let first_move = || {
        rig.send(device, ABS, 1, 32767);
        seen.try_iter().map(|it| it.0).find(|it| matches!(it, Event::PadMoved(..)))
    };
    let moved = desktop::wait_for("a move", first_move);
    assert_eq!(moved, Event::PadMoved(Pad(0), PadAxis::LeftY, -1.0));
}

fn mapping_file(name: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line =
        format!("030081b85e0400008e02000014010000,{name},crc:b881,y:b0,lefty:a1~,platform:Linux,");
    fs::write(&file, format!("\u{feff}{line}\r\n")).unwrap();
    file
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn a_games_mapping_file_wins_over_the_built_in_layout() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    let file = mapping_file("The game's");
    expect_layout_from_file(&rig, |host| host.gamepad_mappings(file.path()), "The game's");
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn the_players_mapping_file_wins_over_the_games() {
    let [games, players] = ["The game's", "The player's"].map(mapping_file);
    let variable = ("SDL_GAMECONTROLLERCONFIG_FILE", players.path());
    let Some(rig) = rig_in_own_process(&[variable]) else { return };
    expect_layout_from_file(&rig, |host| host.gamepad_mappings(games.path()), "The player's");
}
