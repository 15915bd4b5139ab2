//! Gamepads through the real gilrs, udev and evdev, with devices that umockdev imitates.

use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use gamepad_rig::{ABS, KEY, Rig};
use tickwell::prelude::*;
use tickwell::{Command, Pad, PadAxis, PadButton, Rumble};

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
    let rig = Rig::start();
    rig.plug(0);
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

    eventually("half a second with no wake-up", || {
        let before = sleeps();
        thread::sleep(Duration::from_millis(500));
        before > 0 && sleeps() == before
    });

    rig.send(0, KEY, 304, 1);
    expect(&[Event::Pressed(one.button(PadButton::South))]);
    // A 32nd of the way down: gilrs's own dead zone would have hidden it.
    rig.send(0, ABS, 1, 1023);
    expect(&[Event::PadMoved(one, PadAxis::LeftY, 1.0 / 32.0)]);

    rig.plug(1);
    rig.announce(1, "add");
    expect(&[Event::PadConnected(two)]);
    rig.announce(0, "remove");
    expect(&[
        Event::Released(one.button(PadButton::South)),
        Event::PadMoved(one, PadAxis::LeftY, 0.0),
        Event::PadDisconnected(one),
    ]);
    rig.announce(0, "add");
    expect(&[Event::PadConnected(one)]);

    rig.send(1, KEY, 315, 1);
    expect(&[Event::Pressed(two.button(PadButton::Start))]);
    eventually("the second pad rumbles", || rig.motors(1) == [u16::MAX, u16::MAX / 2]);
    assert_eq!(rig.motors(0), [0, 0]);
    eventually("the rumble ends", || rig.motors(1) == [0, 0]);

    senders.recv().unwrap().command(Command::Exit).unwrap();
    assert!(game.join().unwrap());
}
