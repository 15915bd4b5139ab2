//! Puts packets on a transport, and takes from it those that are whole.

use crate::packet::{MachineId, Packet};
use crate::transport::{MAX_PACKET, Peer, Transport};

/// Every packet begins with these, and ends with the CRC-32 of all the rest.
const MAGIC: [u8; 3] = *b"TWO";
const PROTOCOL: u8 = 1;

pub(crate) struct Wire {
    pub transport: Box<dyn Transport>,
    pub id: MachineId,
    buffer: Vec<u8>,
}

/// A packet that was not damaged on its way.
pub(crate) enum Received {
    Packet(MachineId, Box<Packet>),
    OfOtherProtocol,
}

impl Wire {
    pub fn new(transport: Box<dyn Transport>, id: MachineId) -> Self {
        Self { transport, id, buffer: Vec::new() }
    }

    pub fn send(&mut self, to: Peer, packet: &Packet) {
        let mut bytes = std::mem::take(&mut self.buffer);
        bytes.clear();
        let Ok(mut bytes) = postcard::to_extend(&(MAGIC, PROTOCOL, self.id, packet), bytes) else {
            return;
        };
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if bytes.len() <= MAX_PACKET {
            self.transport.send(to, &bytes);
        }
        self.buffer = bytes;
    }

    /// The packets that have come since the last call.
    pub fn receive(&mut self) -> Vec<(Peer, Received)> {
        let mut received = Vec::new();
        self.transport
            .receive(&mut |from, bytes| received.extend(read(bytes).map(|it| (from, it))));
        received
    }
}

fn read(bytes: &[u8]) -> Option<Received> {
    let (whole, sum) = bytes.split_last_chunk().filter(|_| bytes.len() <= MAX_PACKET)?;
    let (protocol, body) = whole.strip_prefix(&MAGIC)?.split_first()?;
    if crc32fast::hash(whole).to_le_bytes() != *sum {
        return None;
    }
    match *protocol {
        PROTOCOL => postcard::from_bytes(body).ok().map(|(id, it)| Received::Packet(id, it)),
        _ => Some(Received::OfOtherProtocol),
    }
}
