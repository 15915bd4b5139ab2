//! Stands between GGRS and the wire.
//!
//! GGRS times its retries, its pings and its handshake by the system's clock, which a test cannot
//! drive. A match has its own handshake, and sends a packet in every tick anyway. So the mailbox answers
//! GGRS's handshake itself, and keeps only the latest input and acknowledgement for each machine.
//! Each of those makes the earlier ones needless, and they go out with every packet.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};

use crate::packet::Letter;
use crate::transport::Peer;

/// GGRS keeps the parts of a message private. These are the numbers of its kinds, as it is serialised.
mod kind {
    pub const SYNC_REQUEST: u32 = 0;
    pub const SYNC_REPLY: u32 = 1;
    pub const INPUT: u32 = 2;
    pub const INPUT_ACK: u32 = 3;
}

/// GGRS begins each message with a random number of its session, and drops those with another number than
/// its handshake had. The wire tells sessions apart, so all messages get this one.
const SESSION_NUMBER: u8 = 1;

#[derive(Clone, Default)]
pub(super) struct Mailbox(Rc<RefCell<Boxes>>);

#[derive(Default)]
struct Boxes {
    incoming: Vec<(Peer, Message)>,
    latest: BTreeMap<Peer, [Letter; 2]>,
    buffer: Vec<u8>,
}

impl Mailbox {
    pub fn deliver(&self, from: Peer, letter: &[u8]) {
        if let Ok((kind::INPUT | kind::INPUT_ACK, _)) = postcard::take_from_bytes(letter) {
            self.0.borrow_mut().receive(from, letter);
        }
    }

    pub fn letters_for(&self, peer: Peer) -> [Letter; 2] {
        self.0.borrow().latest.get(&peer).cloned().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().incoming.is_empty()
    }
}

impl Boxes {
    fn receive(&mut self, from: Peer, letter: &[u8]) {
        self.buffer.clear();
        self.buffer.push(SESSION_NUMBER);
        self.buffer.extend_from_slice(letter);
        self.incoming.extend(postcard::from_bytes(&self.buffer).map(|message| (from, message)));
    }

    fn send(&mut self, message: &Message, to: Peer) -> postcard::Result<()> {
        self.buffer.clear();
        self.buffer = postcard::to_extend(message, std::mem::take(&mut self.buffer))?;
        let (_, letter) = postcard::take_from_bytes::<u16>(&self.buffer)?;
        let (kind, body) = postcard::take_from_bytes(letter)?;
        match kind {
            kind::SYNC_REQUEST => {
                let mut reply = postcard::to_allocvec(&kind::SYNC_REPLY)?;
                reply.extend_from_slice(body);
                self.receive(to, &reply);
            }
            kind::INPUT | kind::INPUT_ACK => {
                let latest = &mut self.latest.entry(to).or_default();
                letter.clone_into(&mut latest[usize::from(kind == kind::INPUT_ACK)]);
            }
            _ => {}
        }
        Ok(())
    }
}

impl NonBlockingSocket<Peer> for Mailbox {
    fn send_to(&mut self, message: &Message, to: &Peer) {
        // GGRS's messages hold only numbers and lists, which always encode.
        let _ = self.0.borrow_mut().send(message, *to);
    }

    fn receive_all_messages(&mut self) -> Vec<(Peer, Message)> {
        std::mem::take(&mut self.0.borrow_mut().incoming)
    }
}
