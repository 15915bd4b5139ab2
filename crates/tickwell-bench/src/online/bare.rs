//! GGRS used by hand, with one byte of input and a clone for each saved state.

use std::cell::RefCell;
use std::rc::Rc;

use ggrs::{
    Config, DesyncDetection, GgrsEvent, GgrsRequest, Message, NonBlockingSocket, P2PSession,
    PlayerType, PredictRepeatLast, SessionBuilder, SessionState,
};
use tickwell::Failure;

use super::world::World;

pub enum Types {}

impl Config for Types {
    /// The running total of the player's taps, so that none is lost.
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = (World, [u8; 2]);
    type Address = ();
}

/// The packets that one machine has sent, and those that it is yet to read.
#[derive(Default)]
pub struct Packets {
    pub sent: Vec<Vec<u8>>,
    pub arrived: Vec<Vec<u8>>,
}

struct Socket(Rc<RefCell<Packets>>);

/// It encodes messages as GGRS's own socket does.
impl NonBlockingSocket<()> for Socket {
    fn send_to(&mut self, message: &Message, (): &()) {
        self.0.borrow_mut().sent.extend(bincode::serialize(message));
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        let arrived = &mut self.0.borrow_mut().arrived;
        arrived.drain(..).filter_map(|it| Some(((), bincode::deserialize(&it).ok()?))).collect()
    }
}

pub struct Bare {
    pub session: P2PSession<Types>,
    pub packets: Rc<RefCell<Packets>>,
    pub world: World,
    totals: [u8; 2],
    player: usize,
    is_checked: bool,
    pub taps: u32,
    pub desyncs: u32,
}

impl Bare {
    /// It may predict as far as a match does. If it `is_checked`, it compares the checksum of every tick.
    pub fn new(
        player: usize,
        bodies: usize,
        delay: usize,
        is_checked: bool,
    ) -> Result<Self, Failure> {
        let packets = Rc::default();
        let detection =
            if is_checked { DesyncDetection::On { interval: 1 } } else { DesyncDetection::Off };
        let session = SessionBuilder::<Types>::new()
            .with_max_prediction_window(12)
            .with_input_delay(delay)
            .with_desync_detection_mode(detection)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(()), 1 - player)?
            .start_p2p_session(Socket(Rc::clone(&packets)))?;
        let world = World::new(bodies);
        Ok(Self {
            session,
            packets,
            world,
            totals: [0; 2],
            player,
            is_checked,
            taps: 0,
            desyncs: 0,
        })
    }

    /// Runs for a tick that is due, and returns how many ticks it has undone.
    pub fn tick(&mut self) -> Result<i32, Failure> {
        if self.session.current_state() != SessionState::Running {
            self.session.poll_remote_clients();
            return Ok(0);
        }
        let (present, mut undone) = (self.session.current_frame(), 0);
        self.session.add_local_input(self.player, self.taps as u8)?;
        for request in self.session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.is_checked.then(|| self.world.checksum().into());
                    cell.save(frame, Some((self.world.clone(), self.totals)), checksum);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    (self.world, self.totals) = cell.load().ok_or("GGRS has lost a state")?;
                    undone = present - frame;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let totals = [0, 1].map(|player| inputs[player].0);
                    self.world
                        .step([0, 1].map(|it| totals[it].wrapping_sub(self.totals[it]).into()));
                    self.totals = totals;
                }
            }
        }
        let desyncs =
            self.session.events().filter(|it| matches!(it, GgrsEvent::DesyncDetected { .. }));
        self.desyncs += desyncs.count() as u32;
        Ok(undone)
    }
}
