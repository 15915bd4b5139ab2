//! An audio queue keeps its level, whatever happens to the game or to the card.

use std::time::Duration;

use tickwell_core::*;

use crate::rig::{at_fps, ms, secs};

const DELAY: Duration = ms(60);
const BOTH: [AudioSync; 2] = [AudioSync::FollowCard, AudioSync::Resample];

/// Its samples count up, so that a gap or a skip can be seen.
struct Counter {
    queue: AudioQueue,
    next: f32,
    ticks: u64,
}

impl Counter {
    fn on(queue: AudioQueue) -> Self {
        Self { queue, next: 0.0, ticks: 0 }
    }
}

impl Game for Counter {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.ticks += 1;
        if tick.input().pressed(Key::KeyH) {
            tick.hit_stop(30);
        }
        for _ in 0..self.queue.samples_for(tick.delta()) {
            self.next = self.next % 1e6 + 1.0;
            self.queue.push(std::iter::repeat_n(self.next, self.queue.channels()));
        }
    }
}

fn start_at(fps: u32, channels: u16, sync: AudioSync) -> (Harness<Counter>, AudioQueue) {
    let queue = AudioQueue::new(3000, channels, DELAY);
    let settings = at_fps(fps).tick_rate(Rate::new(600_988, 10_000).unwrap());
    let mut play = Harness::with_settings(Counter::on(queue.clone()), settings);
    play.audio(queue.clone(), sync);
    play.advance(secs(1));
    play.take_sound();
    (play, queue)
}

fn start(sync: AudioSync) -> (Harness<Counter>, AudioQueue) {
    start_at(60, 1, sync)
}

/// Just after a frame the queue holds the delay, but for the part of a tick that has yet to run.
/// Single readings also differ by the card's buffer.
#[track_caller]
fn assert_at_level(play: &mut Harness<Counter>, queue: &AudioQueue, when: &str) {
    let readings = (0..6).map(|_| {
        play.advance_frames(1);
        queue.level()
    });
    let level = readings.sum::<Duration>() / 6;
    assert!((DELAY - ms(17 + 5)..DELAY + ms(5)).contains(&level), "{level:?} {when}");
}

#[test]
fn an_hour_of_upsets_has_no_underrun_outside_a_stall_and_each_is_over_in_two_seconds() {
    for (sync, card) in BOTH.into_iter().flat_map(|sync| [(sync, 0.995), (sync, 1.005)]) {
        let (mut play, queue) = start(sync);
        play.set_sound_card_speed(card);
        let mut random = Random::new(17);
        let mut in_stalls = 0;
        while play.report().elapsed < secs(3600) {
            let longest = *random.pick(&[50, 300, 3000]).unwrap();
            let length = ms(random.range(1..=longest) as u64);
            let upset = random.range(0..4);
            match upset {
                0 => {
                    play.stall(length);
                    play.advance_frames(1);
                    assert!(play.report().audio_underruns <= in_stalls + 1);
                    in_stalls = play.report().audio_underruns;
                }
                1 => {
                    play.command(Command::Pause);
                    play.advance(length);
                    play.command(Command::Resume);
                }
                2 => {
                    let percent = *random.pick(&[50, 200, 400, 800]).unwrap();
                    play.command(Command::SetSpeed(Speed::percent(percent)));
                    play.advance(length);
                    play.command(Command::SetSpeed(Speed::NORMAL));
                }
                _ => {
                    play.tap(Key::KeyH);
                    play.advance(ms(500));
                }
            }
            let when = format!("after upset {upset} of {length:?}, {sync:?}, card at {card}");
            play.advance(ms(1900));
            assert_at_level(&mut play, &queue, &when);
            play.advance(secs(random.range(0..20) as u64));
            assert_eq!(play.report().audio_underruns, in_stalls, "{when}");
        }
        assert!(in_stalls > 10);
    }
}

#[test]
fn steady_play_loses_no_sample_and_adds_none_at_any_frame_rate() {
    for (sync, fps) in BOTH.into_iter().flat_map(|sync| [20, 60, 75, 144].map(|fps| (sync, fps))) {
        let (mut play, _) = start_at(fps, 2, sync);
        play.set_sound_card_speed(0.995);
        for _ in 0..6 {
            play.advance(secs(9));
            let sound = play.take_sound();
            let samples = sound.as_chunks::<2>().0;
            assert!(samples.len() > 26_000 && samples.iter().all(|[left, right]| left == right));
            assert!(samples.windows(2).all(|it| it[1][0] == it[0][0] + 1.0), "{sync:?} {fps}");
        }
    }
}

#[test]
fn ticks_follow_the_card_or_else_the_frames_and_the_ratio_makes_up_the_rest() {
    let ticks_and_ratio = |sync| {
        let (mut play, queue) = start(sync);
        play.set_sound_card_speed(1.005);
        play.advance(secs(20));
        let before = play.report().ticks;
        let ratios = (0..6000).map(|_| {
            play.advance_frames(1);
            queue.ratio()
        });
        let ratios: Vec<f64> = ratios.collect();
        let mean = ratios.iter().sum::<f64>() / 6000.0;
        assert!(ratios.iter().all(|it| (it - mean).abs() < 0.002), "the pitch wavers");
        (play.report().ticks - before, mean)
    };
    let (ticks, ratio) = ticks_and_ratio(AudioSync::FollowCard);
    assert!(ticks.abs_diff(6040) <= 1 && ratio == 1.0, "{ticks} {ratio}");
    let (ticks, ratio) = ticks_and_ratio(AudioSync::Resample);
    assert!(ticks == 6000 && (ratio - 1.005 * 60.0988 / 60.0).abs() < 1e-4, "{ticks} {ratio}");
}

#[test]
fn a_card_that_stops_is_reported_and_the_game_keeps_its_speed() {
    for sync in BOTH {
        let (mut play, queue) = start(sync);
        play.set_sound_card_speed(0.0);
        let before = play.report().ticks;
        play.advance(secs(10));
        assert!(play.report().audio_stopped);
        assert!(play.report().to_string().contains("sound device has stopped"));
        assert!((play.report().ticks - before).abs_diff(600) <= 3);
        play.set_sound_card_speed(1.0);
        play.advance(ms(1900));
        assert_at_level(&mut play, &queue, "once the card is back");
        assert!(!play.report().audio_stopped);
    }
}

#[test]
fn a_pause_is_silent_and_the_sound_goes_on_from_where_it_was() {
    let (mut play, _) = start(AudioSync::FollowCard);
    play.advance(ms(100));
    play.command(Command::Pause);
    play.advance(ms(50));
    let last = play.take_sound().into_iter().fold(0.0, f32::max);
    play.advance(secs(2));
    assert!(play.take_sound().iter().all(|it| *it == 0.0));
    play.command(Command::Resume);
    play.advance(ms(200));
    let first = play.take_sound().into_iter().find(|it| *it != 0.0).unwrap();
    assert!((1.0..100.0).contains(&(first - last)), "{last} {first}");
}

#[test]
fn a_run_that_followed_a_card_replays_without_one() {
    let (mut play, queue) = start(AudioSync::FollowCard);
    play.set_sound_card_speed(1.005);
    play.advance(secs(30));
    let ticks = play.report().ticks;
    let (_, recording) = play.finish();
    assert!(ticks > 31 * 60 + 8);
    let replayed = Harness::replay(Counter::on(queue), &recording).unwrap();
    assert_eq!(replayed.ticks, ticks);
}

#[test]
fn a_queue_that_nobody_empties_stays_within_its_size() {
    let queue = AudioQueue::new(1000, 3, DELAY);
    queue.push(std::iter::repeat(1.0));
    assert!((secs(1)..secs(2)).contains(&queue.level()));
    assert_eq!(queue.samples_for(Duration::MAX), 1000);
    assert_eq!(AudioQueue::new(0, 0, Duration::MAX).level(), Duration::ZERO);
}

/// The skips, the underruns and the last ratio in a minute of frames that come at a pace of their own,
/// with a card that is 0.3% fast and takes `burst` buffers at a time.
fn minute(rate: FrameRate, frame: Duration, burst: usize) -> (usize, u64, f64) {
    let (queue, clock) = (AudioQueue::new(3000, 1, DELAY), ManualClock::new());
    let settings = Settings::new().frame_rate(rate);
    let mut game = host::Loop::start(Counter::on(queue.clone()), clock.clone(), settings).unwrap();
    game.audio(queue.clone(), AudioSync::Resample);
    let (mut due, mut heard, mut settled) = (0.0, Vec::new(), (0, 0));
    while game.report().elapsed < secs(65) {
        clock.advance(frame);
        due += frame.as_secs_f64() * 3009.0;
        while due >= 16.0 * burst as f64 {
            due -= 16.0 * burst as f64;
            let start = heard.len();
            heard.resize(start + 16 * burst, 0.0);
            heard[start..].chunks_mut(16).for_each(|buffer| queue.fill(buffer));
        }
        game.frame(|_, _| {});
        if game.report().elapsed < secs(5) {
            settled = (heard.len(), game.report().audio_underruns);
        }
    }
    let skips = heard[settled.0..].windows(2).filter(|it| it[1] != it[0] + 1.0).count();
    (skips, game.report().audio_underruns - settled.1, queue.ratio())
}

#[test]
fn the_level_follows_the_frames_and_the_card_as_they_really_come() {
    let (planned, usual) = (FrameRate::from(Rate::hz(60)), Rate::hz(60).period());
    for (rate, frame, burst) in [
        (FrameRate::Uncapped, ms(2), 2),
        (FrameRate::Uncapped, usual, 2),
        (planned, ms(70), 2),
        (planned, usual, 4),
        (planned, usual, 8),
        (planned, usual, 16),
    ] {
        let (skips, underruns, ratio) = minute(rate, frame, burst);
        assert_eq!((skips, underruns), (0, 0), "{frame:?}, {burst}");
        assert!((ratio - 1.003).abs() < 0.01, "{ratio}, {frame:?}, {burst}");
    }
}
