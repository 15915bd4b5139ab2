//! Sends turns between the search and a worker.

use std::io::{self, BufReader, Read, Write};
use std::os::unix::net::UnixStream;

use super::Parent;
use crate::memory::{Bytes, MAX_BYTES};
use crate::turn::Turn;

const STATUS_OF_BROKEN_WIRE: i32 = 70;

pub struct Wire {
    stream: BufReader<UnixStream>,
    buffer: Vec<u8>,
    /// The parts of the state that last went either way. One that has not changed is not sent again.
    shared: Vec<Bytes>,
}

impl Wire {
    pub fn new(stream: UnixStream) -> Self {
        Self {
            stream: BufReader::with_capacity(1 << 16, stream),
            buffer: Vec::new(),
            shared: Vec::new(),
        }
    }

    pub fn send(&mut self, turn: &mut Turn) -> io::Result<()> {
        let parts = std::mem::take(&mut turn.world.image.parts);
        let is_new = |(place, part): &(usize, &Bytes)| self.shared.get(*place) != Some(part);
        let changed: Vec<_> = parts.iter().enumerate().filter(is_new).collect();
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.clear();
        buffer.extend([0; 4]);
        let encoded = postcard::to_extend(&(&*turn, changed), buffer);
        self.shared.clone_from(&parts);
        turn.world.image.parts = parts;
        self.buffer = encoded.map_err(io::Error::other)?;
        let length = self.buffer.len() as u32 - 4;
        self.buffer[..4].copy_from_slice(&length.to_ne_bytes());
        self.stream.get_mut().write_all(&self.buffer)
    }

    pub fn receive(&mut self) -> io::Result<Turn> {
        let mut length = [0; 4];
        self.stream.read_exact(&mut length)?;
        // A game that writes where it should not may have damaged what its process sends.
        self.buffer.resize((u32::from_ne_bytes(length) as usize).min(2 * MAX_BYTES), 0);
        self.stream.read_exact(&mut self.buffer)?;
        let (mut turn, changed): (Turn, Vec<(usize, Bytes)>) =
            postcard::from_bytes(&self.buffer).map_err(io::Error::other)?;
        for (place, part) in changed {
            match self.shared.get_mut(place) {
                Some(known) => *known = part,
                None => self.shared.push(part),
            }
        }
        turn.world.image.parts.clone_from(&self.shared);
        Ok(turn)
    }
}

/// A worker's end of the wire.
pub struct ToSearch {
    wire: Wire,
    owes_answer: bool,
}

impl ToSearch {
    pub fn new(stream: UnixStream) -> Self {
        Self { wire: Wire::new(stream), owes_answer: false }
    }
}

impl Parent for ToSearch {
    fn trade(&mut self, turn: &mut Turn) {
        let sent = if std::mem::replace(&mut self.owes_answer, true) {
            self.wire.send(turn)
        } else {
            Ok(())
        };
        match sent.and_then(|()| self.wire.receive()) {
            Ok(next) => *turn = next,
            // Nobody hears this status if it is the search that has gone.
            Err(_) => end_process(STATUS_OF_BROKEN_WIRE),
        }
    }

    fn leave(&self) -> ! {
        end_process(0)
    }
}

/// The program's exit handlers must not run, since its window belongs to the search's process.
fn end_process(status: i32) -> ! {
    // SAFETY: this ends the process at once.
    unsafe { libc::_exit(status) }
}
