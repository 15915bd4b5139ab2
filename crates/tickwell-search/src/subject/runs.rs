//! Starts and replays the runs of a game that has been set up.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tickwell_core::host::{Door, Loop, OnDivergence, Wake};
use tickwell_core::{
    CheckError, Command, Failure, Game, ManualClock, Replay, Settings, check_determinism,
};

use super::instance::Instance;
use super::{Mode, Reached, Running, Setup, Subject};
use crate::cause::Cause;
use crate::picture::Picture;
use crate::pulse::Pulse;
use crate::trail::Origin;

fn replaying(door: Door, recording: &[u8]) -> Result<Door, Failure> {
    Ok(door.replay(Replay::from_bytes(Vec::from(recording))?).on_divergence(OnDivergence::Ignore))
}

impl<G: Game> Subject for Setup<G> {
    fn name(&self) -> String {
        self.new_game().name().into()
    }

    fn goals(&self) -> Vec<&'static str> {
        self.goals.iter().map(|(name, _)| *name).collect()
    }

    fn has_cells(&self) -> bool {
        self.cells.is_some()
    }

    fn has_progress(&self) -> bool {
        self.progress.is_some()
    }

    fn start(
        self: Arc<Self>,
        origin: &Origin,
        mode: &Mode,
        pulse: &Pulse,
    ) -> Result<Box<dyn Running>, Cause> {
        let door = match mode {
            Mode::Quick => Door::new().without_history(),
            Mode::Whole => Door::new(),
            Mode::Recorded(tape) => Door::new().record(tape.clone()),
        };
        // The run is the same without look-ahead, which changes only the picture.
        let settings = self.settings.clone().look_ahead(false);
        let (door, settings) = match origin {
            Origin::NewGame { seed } => (door, settings.or_seed(*seed)),
            Origin::Save { seed, save } => (door.from_save(save.clone()), settings.or_seed(*seed)),
            Origin::Recording(recording) => (replaying(door, recording)?, settings),
        };
        let game = self.new_game();
        pulse.during(|| {
            let mut instance = Instance::start(self, game, settings, door)?;
            instance.frame()?;
            if instance.running.playback().is_some() {
                instance.running.command(Command::TakeOver);
                instance.frame()?;
            }
            Ok(Box::new(instance) as Box<dyn Running>)
        })
    }

    fn replay(
        self: Arc<Self>,
        recording: &[u8],
        pulse: &Pulse,
        reached: &mut Reached,
    ) -> Result<(), Cause> {
        let (game, door) = (self.new_game(), replaying(Door::new(), recording)?);
        let mut instance = pulse.during(|| Instance::start(self, game, Settings::new(), door))?;
        while instance.running.next_frame() != Wake::Never {
            reached.frame = instance.running.report().frames + 1;
            let outcome = pulse.during(|| instance.frame());
            reached.frame = instance.running.report().frames;
            reached.tick = instance.running.playback().map_or(reached.tick, |it| it.tick);
            pulse.tick.store(reached.tick, Relaxed);
            outcome?;
        }
        pulse.during(|| Box::new(instance).finish())
    }

    fn picture(&self, recording: &[u8], tick: u64, pulse: &Pulse) -> Option<Picture> {
        let draw = self.picturing.as_ref()?;
        let door = replaying(Door::new(), recording).ok()?;
        let game = self.new_game();
        let mut running = pulse
            .during(|| Loop::start_with(game, ManualClock::new(), Settings::new(), door))
            .ok()?;
        while running.next_frame() != Wake::Never && running.playback()?.tick < tick {
            pulse.during(|| running.frame(|_, _| {}));
        }
        let mut picture = None;
        pulse.during(|| running.redraw(|game, frame| picture = draw.in_turn(game, frame)));
        picture
    }

    fn check_determinism(&self, recording: &[u8]) -> Result<u64, CheckError> {
        check_determinism(|| self.new_game(), recording)
    }
}
