//! What this machine knows of one other.

use super::comparison::Comparison;
use super::parcel::Order;
use super::timing::Timing;
use crate::packet::{Absent, MachineId, Seats, Topic};
use crate::transport::Peer;

pub(super) struct Remote {
    pub peer: Peer,
    pub id: MachineId,
    /// A spectator has none.
    pub seats: Seats,
    pub timing: Timing,
    pub comparison: Comparison,
    /// What this machine is fetching from it.
    pub order: Option<Order>,
    /// When it began to count players as absent who are present here.
    pub disagrees_since: Option<u32>,
    /// The rest is as in its latest packet.
    pub absent: Absent,
    pub wants: Option<(Topic, u32)>,
    pub knows_of_desync: bool,
    pub leaves_after: Option<u64>,
}

impl Remote {
    pub fn new((peer, id, seats): (Peer, MachineId, Seats)) -> Self {
        Self {
            peer,
            id,
            seats,
            timing: Timing::default(),
            comparison: Comparison::default(),
            order: None,
            disagrees_since: None,
            absent: Absent::default(),
            wants: None,
            knows_of_desync: false,
            leaves_after: None,
        }
    }

    pub fn is_player(&self) -> bool {
        !self.seats.is_empty()
    }

    pub fn has_delivered(&self) -> bool {
        self.order.as_ref().is_none_or(|it| it.is_complete)
    }
}
