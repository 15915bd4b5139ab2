//! Fetches from another machine what is too large for one packet.

use lz4_flex::block::{compress_prepend_size, decompress, uncompressed_size};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::packet::{Chunk, Topic};

/// With its header, a chunk fits in one packet on any network.
const CHUNK_BYTES: usize = 1000;
const CHUNKS_IN_A_TICK: usize = 32;
/// On a round trip of 100 ms this takes about ten seconds.
const MOST_BYTES: usize = 2 << 20;
const MOST_UNPACKED_BYTES: usize = 256 << 20;

/// What this machine has to offer on a topic.
pub(super) struct Parcel {
    pub topic: Topic,
    bytes: Vec<u8>,
}

impl Parcel {
    /// A value that is too large makes a parcel that does not open.
    pub fn new(topic: Topic, value: &impl Serialize) -> Self {
        let bytes = postcard::to_allocvec(value).unwrap_or_default();
        let packed = Some(compress_prepend_size(&bytes)).filter(|it| it.len() <= MOST_BYTES);
        Self { topic, bytes: packed.unwrap_or(vec![0]) }
    }

    /// What to send in this tick, to a machine that has so many chunks.
    pub fn chunks_from(&self, first: u32) -> impl Iterator<Item = Chunk> {
        let count = self.bytes.len().div_ceil(CHUNK_BYTES);
        let chunks = self.bytes.chunks(CHUNK_BYTES).enumerate().skip(first as usize);
        chunks.take(CHUNKS_IN_A_TICK).map(move |(place, bytes)| Chunk {
            topic: self.topic,
            place: place as u32,
            is_last: place + 1 == count,
            bytes: bytes.into(),
        })
    }
}

/// A parcel on its way here.
pub(super) struct Order {
    pub topic: Topic,
    chunks: u32,
    bytes: Vec<u8>,
    pub is_complete: bool,
}

impl Order {
    pub fn new(topic: Topic) -> Self {
        Self { topic, chunks: 0, bytes: Vec::new(), is_complete: false }
    }

    /// What to ask the other machine for.
    pub fn wants(&self) -> Option<(Topic, u32)> {
        (!self.is_complete).then_some((self.topic, self.chunks))
    }

    pub fn take(&mut self, chunk: &Chunk) {
        if self.wants() == Some((chunk.topic, chunk.place)) {
            self.bytes.extend_from_slice(&chunk.bytes);
            self.chunks += 1;
            self.is_complete = chunk.is_last || self.bytes.len() > MOST_BYTES;
        }
    }

    pub fn open<T: DeserializeOwned>(&self) -> Option<T> {
        let (size, packed) = uncompressed_size(&self.bytes).ok()?;
        let bytes = (size <= MOST_UNPACKED_BYTES).then(|| decompress(packed, size))?;
        postcard::from_bytes(&bytes.ok()?).ok()
    }
}
