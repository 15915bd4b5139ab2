//! A game that changes only in ticks has the same ticks at any frame rate, whatever steers time.

use std::time::Duration;

use proptest::prelude::*;
use tickwell_core::*;

use crate::player::events;
use crate::rig::*;

/// Its ticks set the speed and pause. `claim` pauses, resumes, sets the speed and posts.
fn steering() -> Probe {
    let claim = Probe::claiming(|_, event, cx| {
        match *event {
            Event::Pressed(Button::Key(Key::KeyP)) => cx.pause(),
            Event::Pressed(Button::Key(Key::KeyR)) => cx.resume(),
            Event::Pressed(Button::Key(Key::KeyN)) => cx.set_speed(Speed::NORMAL),
            Event::Pressed(Button::Key(Key::KeyM)) => cx.post(&Note(0)).unwrap(),
            _ => return false,
        }
        true
    });
    let on_tick = |probe: &mut Probe, tick: &mut Tick<Probe>| {
        let notes: Vec<Note> = std::iter::from_fn(|| tick.receive()).collect();
        let input = tick.input();
        probe.note(format!(
            "{notes:?} {:?} {:?} {}",
            events(input),
            tick.speed(),
            tick.is_paused()
        ));
        if input.pressed(Key::KeyS) {
            let percent = *tick.random().pick(&[25, 70, 100, 300]).unwrap();
            tick.set_speed(Speed::percent(percent));
        }
        if input.pressed(Key::KeyT) {
            tick.pause();
        }
    };
    Probe { on_tick: Some(on_tick), ..claim }
}

fn ticks_at(fps: u32, seed: u64) -> Vec<String> {
    use Key::*;
    let mut rig = Rig::with(steering(), at_fps(fps).seed(seed));
    let mut dice = Random::new(seed);
    let mut now = Duration::ZERO;
    for number in 1..120 {
        now += Duration::from_micros(dice.range(100..40_000) as u64);
        let key = *dice.pick(&[KeyS, KeyS, KeyP, KeyR, KeyR, KeyR, KeyT, KeyN, KeyM]).unwrap();
        match dice.range(0..8) {
            0 | 1 => rig.message(now, number).unwrap(),
            2 => rig.command(now, Command::SetSpeed(Speed::percent(150))),
            _ => [Event::press(key), Event::release(key)]
                .into_iter()
                .for_each(|it| rig.send(now, it)),
        }
    }
    rig.command(now + ms(100), Command::Pause);
    rig.run_until(now + secs(1));
    rig.probe().log.clone()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn speeds_pauses_and_messages_meet_the_same_ticks_at_20_and_240_fps(seed: u64) {
        prop_assert_eq!(ticks_at(20, seed), ticks_at(240, seed));
    }
}

#[test]
fn a_message_that_is_passed_on_late_keeps_its_moment_among_the_events() {
    let probe = Probe::ticking(|probe, tick| probe.note(tick.receive::<Note>().is_some()));
    let mut rig = Rig::with(probe, at_fps(10));
    let sent = rig.clock.now() + ms(20);
    rig.stamp(ms(90), Event::press(Key::Space));
    rig.game.message_at(sent, Envelope::new(&Note(1)).unwrap()).unwrap();
    rig.frame_at(ms(101));
    assert_eq!(rig.probe().log, ["false", "true", "false", "false", "false", "false"]);
}

fn type_keys(rig: &mut Rig, from: u64, apart: u64, keys: &[(Key, char)]) {
    for (&(key, text), at) in keys.iter().zip((0..).map(|place| ms(from + place * apart))) {
        for event in [Event::press(key), Event::Text(text), Event::release(key)] {
            rig.stamp(at, event);
        }
    }
}

#[test]
fn what_is_typed_after_the_key_that_opens_a_chat_is_kept_and_nothing_before_it() {
    let in_tick = || {
        Probe::ticking(|_, tick| {
            _ = tick.input().pressed(Key::KeyT).then(|| tick.set_text_entry(true))
        })
    };
    let in_claim = || {
        Probe::claiming(|_, event, cx| {
            (*event == Event::press(Key::KeyT)).then(|| cx.set_text_entry(true)).is_some()
        })
    };
    let in_frame = || {
        Probe::framing(|_, frame| {
            _ = frame.input().pressed(Key::KeyT).then(|| frame.set_text_entry(true))
        })
    };
    let by_message = || {
        let mut probe = Probe::claiming(|_, event, cx| {
            let Event::Pressed(button) = *event else { return false };
            cx.post(&Note(u32::from(button == Key::KeyT.into()))).is_ok()
        });
        let open = Probe::ticking(|_, tick| {
            while let Some(Note(opens)) = tick.receive() {
                _ = (opens == 1).then(|| tick.set_text_entry(true));
            }
        });
        probe.on_tick = open.on_tick;
        probe
    };
    let chat = [(Key::KeyT, 't'), (Key::KeyH, 'h'), (Key::KeyI, 'i'), (Key::KeyT, 't')];
    for (probe, apart) in [
        (in_tick(), 40),
        (in_tick(), 0),
        (in_claim(), 40),
        (in_claim(), 0),
        (in_frame(), 40),
        (by_message(), 40),
        (by_message(), 0),
    ] {
        let mut rig = Rig::with(probe, at_fps(5));
        type_keys(&mut rig, 10, 0, &[(Key::KeyW, 'w')]);
        rig.run_until(ms(201));
        type_keys(&mut rig, 230, apart, &chat);
        rig.run_until(secs(1));
        for views in [&rig.probe().ticks, &rig.probe().frames] {
            assert_eq!(views.iter().map(Input::text).collect::<String>(), "hit");
        }
    }
}

#[test]
fn a_chat_that_a_message_opens_keeps_its_text_after_other_presses_that_posted() {
    let mut probe = Probe::claiming(|_, event, cx| {
        let Event::Pressed(button) = *event else { return false };
        cx.post(&Note(u32::from(button == Key::KeyT.into()))).is_ok()
    });
    let open = Probe::ticking(|_, tick| {
        _ = tick.receive::<Note>().filter(|note| note.0 == 1).map(|_| tick.set_text_entry(true))
    });
    probe.on_tick = open.on_tick;
    let mut rig = Rig::with(probe, at_fps(5));
    type_keys(&mut rig, 30, 40, &[(Key::KeyW, 'w'), (Key::KeyT, 't'), (Key::KeyH, 'h')]);
    rig.run_until(secs(1));
    assert_eq!(rig.probe().ticks.iter().map(Input::text).collect::<String>(), "h");
}

#[test]
fn text_from_before_a_chat_never_gets_in_although_events_always_wait_for_a_tick() {
    for waiting in [Event::MouseMotion(Vec2::new(1.0, 0.0)), Event::press(Key::ShiftLeft)] {
        let probe = Probe::ticking(|_, tick| {
            let opens = tick.number() > 60 && tick.input().pressed(Key::KeyT);
            _ = opens.then(|| tick.set_text_entry(true))
        });
        let mut rig = Rig::with(probe, at_fps(5));
        for frame in 0..10 {
            match frame {
                1 => type_keys(&mut rig, 230, 40, &[(Key::KeyT, 't'), (Key::KeyX, 'x')]),
                7 => type_keys(&mut rig, 1430, 40, &[(Key::KeyT, 't'), (Key::KeyH, 'h')]),
                _ => {}
            }
            rig.stamp(ms(frame * 200 + 204), Event::release(Key::ShiftLeft));
            rig.stamp(ms(frame * 200 + 204), waiting.clone());
            rig.frame_at(ms(frame * 200 + 205));
        }
        assert_eq!(rig.probe().ticks.iter().map(Input::text).collect::<String>(), "h");
    }
}

#[test]
fn keys_after_the_tick_that_opens_a_chat_count_as_typing_and_fire_no_actions() {
    let probe = Probe::ticking(|_, tick| {
        _ = tick.input().pressed(Key::KeyT).then(|| tick.set_text_entry(true))
    });
    let mut rig = Rig::with(probe, at_fps(5));
    type_keys(&mut rig, 30, 40, &[(Key::KeyT, 't'), (Key::KeyA, 'a')]);
    rig.run_until(secs(1));
    assert_eq!(crate::player::fired(&crate::player::acts(&rig.probe().ticks)), []);
}
