//! The game that a host runs for an online match. It holds the real game, and talks to the other machines.

mod checks;
mod running;

use tickwell::host::{Rollback, keep_desync};
use tickwell::{
    Context, Difference, Draw, Event, Failure, Frame, FrameContext, Game, Input, Report, Settings,
    Tick,
};

use self::running::{PlayersOf, Running};
use crate::controls::Pending;
use crate::error::{Desync, OnlineError};
use crate::lobby::Lobby;
use crate::online::{Choices, Online};
use crate::packet::{Hello, MachineId};
use crate::play::Play;
use crate::players::{Connection, Players, read};
use crate::transport::Transport;
use crate::wire::Wire;

/// A game that has not read its players by this tick is taken to have forgotten to.
const READ_BY_TICK: u64 = 120;

/// A game in an online match, which any host can run. [`Online::play`] makes one.
///
/// The host's recording, its report and its overlay are those of the match. Its `run` returns an
/// [`OnlineError`] if the match is refused, or ends in a desync.
///
/// | the game | online |
/// |---|---|
/// | its ticks | They get the input through [`Players`] alone, and may run several times. They cannot call `recorded`. What they ask of the host, such as a rumble, is ignored, so emit an effect for that. |
/// | `claim`, `frame` and `draw` | They run at each machine, with its own input. They may change what lies outside the game's state, and no tick may read that. |
/// | tasks and messages | Those of the ticks and those of the other hooks are kept apart, so a menu stops no timer of the match. Messages from other threads reach only frames. Only ticks can start scripts, and only the other hooks can start real-time timers and frame tasks. The start hook can start them all. |
/// | a pause | The match goes on, and this machine's players do nothing meanwhile. A tick cannot pause. |
/// | the speed, slow motion and steps | They have no effect. Hit-stop works. |
/// | saving, loading, snapshots and rewinding | They are refused with [`SaveError::Online`](tickwell::SaveError::Online). |
/// | `exit` | In a tick it ends the match for all, once that tick is confirmed. In any other hook, this machine leaves. |
/// | jobs | They do not run. |
pub struct Match<G: Game, A> {
    new_game: Box<dyn FnMut() -> G>,
    players_of: PlayersOf<G, A>,
    choices: Choices,
    autopilot: Option<Autopilot<G, A>>,
    name: String,
    version: Option<String>,
    /// This waits here for the start hook.
    first_game: Option<G>,
    running: Option<Running<G, A>>,
    phase: Phase,
}

type Autopilot<G, A> = Box<dyn FnMut(&G, usize) -> Vec<A>>;

enum Phase {
    Unopened(Box<dyn Transport>),
    Waiting(Box<Lobby>, Wire),
    Playing(Box<Play>),
    Ended,
}

impl Online {
    /// Makes the match of a game that has declared its [`State`](tickwell::State). `players` leads to the
    /// [`Players`] in that state.
    ///
    /// `new_game` is called twice, or more often if machines come and go. The first game is started at
    /// once and drawn during the wait, but has no ticks. When the machines have agreed on a seed, a
    /// new game takes its place, and gets its players' controls.
    pub fn play<G: Game, A>(
        self,
        mut new_game: impl FnMut() -> G + 'static,
        players: fn(&mut G) -> &mut Players<A>,
    ) -> Match<G, A> {
        let game = new_game();
        Match {
            new_game: Box::new(new_game),
            players_of: players,
            choices: self.choices,
            autopilot: None,
            name: game.name().into(),
            version: game.version().map(Into::into),
            first_game: Some(game),
            running: None,
            phase: Phase::Unopened(self.transport),
        }
    }
}

impl<G: Game, A: Clone + PartialEq + 'static> Match<G, A> {
    /// Lets a function play in place of this machine's devices. In each tick it gets the game and the number
    /// of a local player, and returns the actions that the player holds.
    #[must_use]
    pub fn autopilot(mut self, choose: impl FnMut(&G, usize) -> Vec<A> + 'static) -> Self {
        self.autopilot = Some(Box::new(choose));
        self
    }

    /// The game after its latest tick. Once the match has ended, that is its last confirmed tick. It is
    /// `None` only if the game has failed to start.
    pub fn game(&self) -> Option<&G> {
        self.running.as_ref().map(|it| it.rollback.game()).or(self.first_game.as_ref())
    }

    fn open(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let (Some(mut game), Phase::Unopened(mut transport)) =
            (self.first_game.take(), std::mem::replace(&mut self.phase, Phase::Ended))
        else {
            return Err("a match can be run only once".into());
        };
        let players = (self.players_of)(&mut game);
        let (count, actions) = (players.len(), players.actions.len());
        let role = checks::role(&self.choices, count, actions).map_err(OnlineError::Setup)?;
        let (seed, tick_rate) = (cx.seed(), cx.tick_rate());
        let running =
            start(game, self.players_of, &Settings::new().seed(seed).tick_rate(tick_rate), cx)?;
        if !self.running.insert(running).has_players_in_state() {
            let why = "its `Players` must be a part of the game's declared state";
            return Err(OnlineError::Setup(why.into()).into());
        }
        let (game, release) = (self.name.clone(), self.version.clone().unwrap_or_default());
        let version = match Rollback::<G>::STATE_VERSION {
            1 => release,
            state => format!("{release} (state {state})").trim_start().into(),
        };
        let hello = Hello { game, version, players: count, role, seed, tick_rate, ready: None };
        let lobby = Lobby::new(hello, self.choices.spectators, self.choices.longest_wait);
        let id = MachineId(transport.open().map_err(OnlineError::Transport)?);
        self.phase = Phase::Waiting(Box::new(lobby), Wire::new(transport, id));
        Ok(())
    }

    fn wait(&mut self, tick: &mut Tick<Self>) -> Result<(), Failure> {
        let Phase::Waiting(lobby, wire) = &mut self.phase else { return Ok(()) };
        let delta = tick.delta();
        let roster = lobby.tick(wire, delta, &mut |settings| {
            // The old game goes first, so that it lets go of its devices.
            let local = self.running.take().map(|mut it| std::mem::take(&mut it.players().local));
            let new = start((self.new_game)(), self.players_of, &settings, tick)?;
            let new = self.running.insert(new);
            local.into_iter().for_each(|local| new.players().local = local);
            Ok(new.checksum)
        })?;
        if let Some((roster, running)) = roster.zip(self.running.as_mut())
            && let Phase::Waiting(_, wire) = std::mem::replace(&mut self.phase, Phase::Ended)
        {
            running.rollback.record(tick)?;
            let actions = running.players().actions.len().try_into()?;
            self.phase = Phase::Playing(Box::new(Play::new(wire, roster, actions, &self.choices)?));
        }
        Ok(())
    }

    fn play(&mut self, tick: &mut Tick<Self>) -> Result<(), Failure> {
        self.read_input(tick.input());
        let (Phase::Playing(play), Some(running)) = (&mut self.phase, &mut self.running) else {
            return Ok(());
        };
        // The exit hook tells of a desync, since it must also do that if the window is closed first.
        if running.without_local(|it| play.tick(it, tick.tick_rate()))? {
            tick.exit();
        }
        if running.rollback.confirmed_ticks() >= READ_BY_TICK && !running.players().is_in_match {
            return Err(OnlineError::Setup("every tick must call `Players::update`".into()).into());
        }
        Ok(())
    }

    /// Adds what this machine's players have done in a tick to what they have pending.
    fn read_input(&mut self, input: &Input) {
        let (Phase::Playing(play), Some(running)) = (&mut self.phase, &mut self.running) else {
            return;
        };
        let is_paused = running.rollback.is_paused();
        running.players().local.seats.iter_mut().for_each(|seat| seat.update(input));
        let is_alone = play.pending.len() == 1;
        for (place, (player, pending)) in play.own.iter().zip(&mut play.pending).enumerate() {
            let chosen = self.autopilot.as_mut().map(|it| it(running.rollback.game(), player));
            let Players { local, actions, .. } = running.players();
            let seats =
                if is_alone { &local.seats } else { local.seats.get(place..=place).unwrap_or(&[]) };
            match chosen {
                _ if is_paused => pending.hold(0),
                Some(chosen) => hold(&chosen, actions, pending),
                None => read(seats, actions, input, pending),
            }
        }
    }

    fn explain(&self, tick: u64, differences: Vec<Difference>) -> OnlineError {
        let recording = self.running.as_ref().and_then(|it| it.rollback.recording());
        let file = self.choices.desync_folder.as_ref().zip(recording.as_ref());
        let file = file.map(|(folder, recording)| keep_desync(folder, recording));
        OnlineError::Desync(Box::new(Desync { tick, differences, recording, file }))
    }
}

fn hold<A: PartialEq>(chosen: &[A], actions: &[A], pending: &mut Pending) {
    pending.hold(actions.iter().rfold(0, |held, it| held << 1 | u32::from(chosen.contains(it))));
}

fn start<G: Game, A, O>(
    game: G,
    players_of: PlayersOf<G, A>,
    settings: &Settings,
    cx: &mut Context<O>,
) -> Result<Running<G, A>, Failure> {
    let mut rollback = Rollback::start(game, settings, cx)?;
    let checksum = rollback.checksum_after(0)?;
    Ok(Running { rollback, players_of, checksum })
}

impl<G: Game, A: Clone + PartialEq + 'static> Game for Match<G, A> {
    const IS_ONLINE: bool = true;

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.open(cx)
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        self.running.as_mut().is_some_and(|it| it.rollback.claim(event, cx))
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.wait(tick).and_then(|()| self.play(tick)).unwrap_or_else(|error| tick.fail(error));
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        let Some(running) = &mut self.running else { return };
        if let Phase::Playing(play) = &mut self.phase {
            play.note_gap(frame.raw_delta());
        }
        let ticks = running.rollback.ticks();
        let play = if let Phase::Playing(play) = &self.phase { Some(play) } else { None };
        running.players().local.connections = std::array::from_fn(|player| {
            play.map_or(Connection::Waiting, |it| it.connection(player))
        });
        running.rollback.frame(frame, play.map(|it| it.report(ticks)).unwrap_or_default());
        let slowing = play.map_or(0.0, |it| it.slowing(ticks));
        let nudge = frame.delta().mul_f32(slowing.abs().min(1.0));
        if slowing > 0.0 { frame.nudge_behind(nudge) } else { frame.nudge_ahead(nudge) }
    }

    fn exit(&mut self, cx: &mut Context<Self>, report: &Report) -> Result<(), Failure> {
        let phase = std::mem::replace(&mut self.phase, Phase::Ended);
        let Some(running) = &mut self.running else { return Ok(()) };
        let desync = if let Phase::Playing(play) = phase { play.desync(running) } else { None };
        running.without_local(|it| it.rollback.roll_back(0))?;
        let exited = running.rollback.exit(cx, report);
        desync.map_or(exited, |(tick, differences)| Err(self.explain(tick, differences).into()))
    }

    fn checksum(&self) -> Option<u64> {
        self.running.as_ref().map(|it| it.checksum)
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }
}

impl<G: Game + Draw<Target>, A, Target: ?Sized> Draw<Target> for Match<G, A> {
    fn draw(&self, target: &mut Target, frame: &Frame) {
        self.running.iter().for_each(|it| it.rollback.draw(target, frame));
    }
}
