//! Gamepads through the real gilrs, udev and evdev, with devices that umockdev imitates.

use std::convert::identity;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use gamepad_rig::{ABS, KEY, Rig, Stall};
use tickwell::prelude::*;
use tickwell::{Command, Pad, PadAxis, PadButton, PadInfo, Rumble};

const PATIENCE: Duration = Duration::from_secs(10);

/// Tells the test what its frames see, and rumbles a pad whose Start is pressed.
struct Witness(mpsc::Sender<Event>);

impl Game for Witness {
    fn tick(&mut self, _: &mut Tick<Self>) {}

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        for event in frame.input().events().iter().map(|it| it.event.clone()).collect::<Vec<_>>() {
            if let Event::Pressed(Button::Pad(pad, PadButton::Start)) = event {
                let length = Duration::from_millis(500);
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

/// A process can have only one rig, so the calling test is run again in a new one, with these variables.
/// There this returns the rig.
fn rig_in_own_process(variables: &[(&str, &Path)]) -> Option<Rig> {
    if std::env::var_os("HAS_OWN_RIG").is_some() {
        return Some(Rig::start());
    }
    let mut test = std::process::Command::new(std::env::current_exe().unwrap());
    test.arg("--ignored").args(crate::only_this_test()).envs(variables.iter().copied());
    let output = test.env("HAS_OWN_RIG", "1").output().unwrap();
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

    let tap_start = |device| [1, 0].into_iter().for_each(|value| rig.send(device, KEY, 315, value));
    tap_start(1);
    expect(&[Event::Pressed, Event::Released].map(|it| it(two.button(PadButton::Start))));
    eventually("the second pad rumbles", || rig.motors(1) == [u16::MAX, u16::MAX / 2]);
    assert_eq!(rig.motors(0), [0, 0]);
    eventually("the rumble ends", || rig.motors(1) == [0, 0]);

    rig.unplug(0);
    expect(&[Event::PadDisconnected(one)]);
    plug_amid(&rig, 0, || [2, 3].into_iter().for_each(|device| rig.plug(device, "")));
    for _ in 0..3 {
        assert!(matches!(seen.recv_timeout(PATIENCE), Ok(Event::PadConnected(_))));
    }
    for device in 0..4 {
        tap_start(device);
        eventually("each pad rumbles after several came together", || rig.motors(device) != [0, 0]);
    }

    eventually("half a second with no wake-up", || {
        let before = sleeps();
        thread::sleep(Duration::from_millis(500));
        before > 0 && sleeps() == before
    });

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

/// Waits for these events, in any order.
fn expect_all(seen: &mpsc::Receiver<(Event, Option<PadInfo>)>, events: &[Event]) {
    let mut missing = events.to_vec();
    while !missing.is_empty() {
        let (event, _) =
            seen.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("never: {missing:?}"));
        let place = missing.iter().position(|it| *it == event);
        missing.remove(place.unwrap_or_else(|| panic!("{event:?} is none of {missing:?}")));
    }
}

/// Plugs in a pad, and makes other changes while that one is being opened.
fn plug_amid(rig: &Rig, device: usize, changes: impl FnOnce()) {
    let stall = Stall::begin();
    rig.plug(device, "");
    stall.end_after(|| {
        changes();
        // This lets their news pile up. A shorter wait would only make the test easier.
        thread::sleep(Duration::from_millis(50));
    });
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn a_pad_that_is_plugged_in_while_the_game_starts_is_found() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    rig.plug(0, "");
    let stall = Stall::begin();
    with_game(identity, |seen| {
        stall.end_after(|| rig.plug(1, ""));
        expect_all(seen, &[Pad(0), Pad(1)].map(Event::PadConnected));
    });
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn pads_that_come_and_go_together_are_all_noticed_and_disturb_no_other() {
    use Event::{PadConnected as Came, PadDisconnected as Went};

    let Some(rig) = rig_in_own_process(&[]) else { return };
    with_game(identity, |seen| {
        // The last pad stays. gilrs's number for it changes as the others come and go.
        for device in 0..4 {
            rig.plug(device, "");
            expect_all(seen, &[Came(Pad(device as u8))]);
        }
        rig.unplug(0);
        expect_all(seen, &[Went(Pad(0))]);
        let held = [PadButton::South, PadButton::DpadUp].map(|it| Pad(3).button(it));
        let bursts: [&[Event]; 5] = [
            &[Went(Pad(1)), Went(Pad(2))],
            &[Came(Pad(1)), Came(Pad(2))],
            &[Went(Pad(1)), Came(Pad(1))],
            &[Went(Pad(2)), Went(Pad(1)), Came(Pad(1))],
            &[Came(Pad(2)), Went(Pad(1))],
        ];
        for burst in bursts {
            rig.send(3, KEY, 304, 1);
            rig.send(3, ABS, 17, -1);
            expect_all(seen, &held.map(Event::Pressed));
            plug_amid(&rig, 0, || {
                for change in burst {
                    match *change {
                        Came(Pad(device)) => rig.plug(device.into(), ""),
                        Went(Pad(device)) => rig.unplug(device.into()),
                        _ => unreachable!(),
                    }
                }
            });
            expect_all(seen, &[burst, &[Came(Pad(0))]].concat());
            rig.send(3, KEY, 304, 0);
            rig.send(3, ABS, 17, 0);
            expect_all(seen, &held.map(Event::Released));
            rig.unplug(0);
            expect_all(seen, &[Went(Pad(0))]);
        }
    });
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
        // An imitated device gives each event to only one of those who have it open.
        let first_press = || {
            [1, 0].into_iter().for_each(|value| rig.send(0, KEY, 304, value));
            seen.try_iter().map(|it| it.0).find(|it| matches!(it, Event::Pressed(_)))
        };
        let press = desktop::wait_for("a press", first_press);
        assert_eq!(press, Event::Pressed(Pad(0).button(PadButton::North)));
        let first_move = || {
            rig.send(0, ABS, 1, 32767);
            seen.try_iter().map(|it| it.0).find(|it| matches!(it, Event::PadMoved(..)))
        };
        let moved = desktop::wait_for("a move", first_move);
        assert_eq!(moved, Event::PadMoved(Pad(0), PadAxis::LeftY, -1.0));
    });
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
