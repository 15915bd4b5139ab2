//! Seeded random games that mix all that a loop can do. They replay exactly, however the replay is
//! steered or taken over, and so do those that earlier releases recorded.

mod game;
mod host;

use std::path::Path;

use proptest::prelude::*;
use tickwell_core::*;

use self::game::RandomGame;
use self::host::RandomHost;
use crate::rig::*;

/// A recording, and how the recorded run ended.
struct Run {
    recording: Vec<u8>,
    frames: u64,
    ticks: u64,
    hash: u64,
}

impl Run {
    fn of(host: RandomHost) -> Self {
        let (Finished { game, report, failure, .. }, recording) = host.finish();
        assert!(failure.is_none(), "{failure:?}");
        Self { recording, frames: report.frames, ticks: report.ticks, hash: game.hash }
    }

    fn live(seed: u64) -> Self {
        let mut host = RandomHost::start(seed, Door::new());
        host.play(400);
        Self::of(host)
    }

    /// The games that were recorded in each version of the format. Each line of `ends.txt` has a seed, the frames, the
    /// ticks and the last checksum.
    fn stored() -> Vec<Self> {
        [("random-1", 48), ("random-2", 12)].into_iter().flat_map(Self::stored_in).collect()
    }

    fn stored_in((name, count): (&str, usize)) -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name);
        let ends = std::fs::read_to_string(folder.join("ends.txt")).unwrap();
        let read = |line: &str| {
            let numbers: Vec<u64> = line.split(' ').map(|it| it.parse().unwrap()).collect();
            let [seed, frames, ticks, hash] = numbers[..] else { panic!("bad line: {line}") };
            let recording = std::fs::read(folder.join(format!("{seed:02}.replay"))).unwrap();
            Self { recording, frames, ticks, hash }
        };
        let runs: Vec<Self> = ends.lines().map(read).collect();
        assert_eq!(runs.len(), count);
        runs
    }

    fn replaying(&self, seed: u64) -> RandomHost {
        let replay = Replay::from_bytes(self.recording.clone()).unwrap();
        RandomHost::start(seed, Door::new().replay(replay))
    }

    #[track_caller]
    fn assert_replays(&self) {
        let game = Harness::replay(RandomGame::default(), &self.recording).unwrap();
        assert_eq!(game.hash, self.hash);
    }

    /// Replays among random commands, events, messages and stalls.
    fn steer_to_end(host: &mut RandomHost) {
        host.play(120);
        host.game.command(Command::RunToTick(u64::MAX));
        while host.game.next_frame() != Wake::Never {
            host.frame();
        }
    }

    fn assert_survives_steering(&self, seed: u64) {
        let mut host = self.replaying(seed);
        Self::steer_to_end(&mut host);
        let again = Self::of(host);
        assert_eq!((again.frames, again.ticks, again.hash), (self.frames, self.ticks, self.hash));
        again.assert_replays();
    }

    /// Seeks to and fro, and takes over wherever that ends.
    fn assert_can_be_sought(&self, seed: u64) {
        let mut replay = Harness::open_replay(RandomGame::default, &self.recording).unwrap();
        let mut hashes = vec![];
        while replay.step_tick() {
            hashes.push(replay.game().hash);
        }
        assert_eq!(hashes.len() as u64, self.ticks);
        let mut dice = Random::new(seed);
        for _ in 0..hashes.len().min(4) {
            let index = dice.range(0..hashes.len() as i32) as usize;
            replay.seek(index as u64 + 1);
            assert_eq!(replay.game().hash, hashes[index], "at tick {}", index + 1);
        }
        replay.command(Command::TakeOver);
        replay.advance(ms(300));
        let (game, recording) = replay.finish();
        assert_eq!(Harness::replay(RandomGame::default(), &recording).unwrap().hash, game.hash);
    }

    /// Takes over at a random tick, plays on, and replays the recording of both parts.
    fn assert_can_be_taken_over(&self, seed: u64) {
        let mut host = self.replaying(seed);
        host.game.command(Command::RunToTick(seed % self.ticks.max(1)));
        while let Wake::At(_) = host.game.next_frame() {
            host.frame();
        }
        let frames = host.game.report().frames;
        host.game.command(Command::TakeOver);
        while host.game.playback().is_some() {
            host.game.frame(|_, _| {});
        }
        host.play(120);
        let whole = Self::of(host);
        assert!(whole.frames > frames + 1, "the player never got a frame");
        whole.assert_replays();
    }
}

#[test]
fn stored_games_replay_exactly() {
    Run::stored().iter().for_each(Run::assert_replays);
}

#[test]
fn stored_games_can_be_steered_and_taken_over() {
    for (run, seed) in Run::stored().iter().zip((1000..).step_by(37)) {
        run.assert_survives_steering(seed);
        run.assert_can_be_taken_over(seed);
        run.assert_can_be_sought(seed);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_random_game_replays_exactly(seed: u64) {
        Run::live(seed).assert_replays();
    }

    #[test]
    fn frames_that_are_run_a_phase_at_a_time_make_the_same_recording(seed: u64) {
        let mut host = RandomHost::start(seed, Door::new());
        host.phased_ticks = Some(0);
        host.play(400);
        prop_assert_eq!(host.phased_ticks, Some(host.game.report().ticks));
        prop_assert!(Run::of(host).recording == Run::live(seed).recording);
    }

    #[test]
    fn a_host_that_steers_a_replay_a_phase_at_a_time_sees_every_tick(seed: u64, steering: u64) {
        let run = Run::live(seed);
        let mut host = run.replaying(steering);
        host.phased_ticks = Some(0);
        Run::steer_to_end(&mut host);
        prop_assert_eq!(host.phased_ticks, Some(run.ticks));
        prop_assert_eq!(Run::of(host).hash, run.hash);
    }

    #[test]
    fn a_random_game_that_cannot_be_cloned_seeks_from_its_start(seed: u64, steering: u64) {
        Run::live(seed).assert_can_be_sought(steering);
    }

    #[test]
    fn steering_a_replay_does_not_change_a_random_game(seed: u64, steering: u64) {
        Run::live(seed).assert_survives_steering(steering);
    }

    #[test]
    fn a_random_game_that_was_taken_over_replays_as_a_whole(seed: u64, player: u64) {
        Run::live(seed).assert_can_be_taken_over(player);
    }
}
