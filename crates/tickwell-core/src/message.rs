//! Typed messages, and the queue in which they wait for the game.

use alloc::borrow::Cow;
use alloc::collections::VecDeque;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::state::{SaveError, ValueForm};
use crate::time::GameInstant;

/// Data that can be sent to a game: from another thread, from drawing, or from a frame to a tick.
///
/// A message is encoded when it is sent and decoded when it is received, so the game gets the very
/// same value in a replay.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Chat(String);
///
/// impl tickwell_core::Message for Chat {
///     const NAME: &'static str = "chat";
/// }
/// ```
pub trait Message: Serialize + DeserializeOwned {
    /// What recordings call this type. Each of a game's message types needs its own name, and
    /// should keep it.
    const NAME: &'static str;
}

/// An encoded [`Message`], as a host carries it from one thread to the loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    pub(crate) name: Cow<'static, str>,
    pub(crate) bytes: Vec<u8>,
}

impl Envelope {
    /// The most bytes that one encoded message may take.
    pub const MAX_BYTES: usize = 1 << 20;
    /// The most messages that may wait for a game to receive them.
    pub const MAX_WAITING: usize = 1 << 16;

    /// Encodes a message.
    pub fn new<M: Message>(message: &M) -> Result<Self, SendError> {
        let bytes = postcard::to_allocvec(message).map_err(|_| SendError::Unencodable)?;
        if bytes.len() > Self::MAX_BYTES {
            return Err(SendError::TooLarge);
        }
        Ok(Self { name: Cow::Borrowed(M::NAME), bytes })
    }
}

/// Why a message was not sent. Messages that were sent are never dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SendError {
    /// [`Envelope::MAX_WAITING`] messages already wait.
    Full,
    /// The message takes more than [`Envelope::MAX_BYTES`].
    TooLarge,
    /// The message's `Serialize` failed, or does not know a sequence's length in advance.
    Unencodable,
    /// The loop has ended.
    Ended,
}

impl fmt::Display for SendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "65,536 messages are waiting: the game must receive some first",
            Self::TooLarge => "the message takes more than 1 MiB: send it in parts",
            Self::Unencodable => "the message cannot be encoded: avoid `#[serde(flatten)]` in it",
            Self::Ended => "the loop has ended",
        })
    }
}

impl core::error::Error for SendError {}

/// A message did not decode as the type that bears its name.
#[derive(Debug)]
pub(crate) struct Undecodable(pub &'static str);

impl fmt::Display for Undecodable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a message named {:?} does not decode: two types share the name, the type has changed \
             since it was recorded, or it uses `untagged`, `tag` or `skip_serializing_if`",
            self.0
        )
    }
}

impl core::error::Error for Undecodable {}

/// Where a message has come from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// It is part of the game's state, and so of a snapshot.
    Game(ValueForm),
    /// It is input, which a jump in time neither loses nor repeats.
    Outside,
}

/// The game's own waiting messages, each with its moment unless it can be received already.
pub(crate) type SavedMessages = Vec<(Option<GameInstant>, ValueForm, Envelope)>;

/// Messages that have passed the door and that the game has not yet received.
#[derive(Clone, Default)]
pub(crate) struct Messages {
    /// Waiting for the tick that holds their moment.
    early: VecDeque<(GameInstant, Origin, Envelope)>,
    /// A queue for each name, none of them empty.
    ready: Vec<VecDeque<(Origin, Envelope)>>,
    len: usize,
    /// Whether any has arrived since the last tick began.
    unseen_by_ticks: bool,
}

impl Messages {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn wait_for_a_tick(&self) -> bool {
        self.len > 0 && self.unseen_by_ticks
    }

    pub fn push(&mut self, at: GameInstant, origin: Origin, envelope: Envelope) {
        let place = self.early.partition_point(|(other, ..)| *other <= at);
        self.early.insert(place, (at, origin, envelope));
        self.len += 1;
        self.unseen_by_ticks = true;
    }

    /// Moves each message that waits for its tick to another moment, in the same order.
    pub fn retime(&mut self, moved: impl Fn(GameInstant) -> GameInstant) {
        self.early.iter_mut().for_each(|(at, ..)| *at = moved(*at));
    }

    #[inline]
    pub fn release_to_tick(&mut self, before: GameInstant) {
        self.release(before);
        self.unseen_by_ticks = !self.early.is_empty();
    }

    /// Lets the game receive all that arrived before `before`.
    #[inline]
    pub fn release(&mut self, before: GameInstant) {
        if !self.early.is_empty() {
            self.release_waiting(before);
        }
    }

    fn release_waiting(&mut self, before: GameInstant) {
        while self.early.front().is_some_and(|(at, ..)| *at < before)
            && let Some((_, origin, envelope)) = self.early.pop_front()
        {
            self.make_ready(origin, envelope);
        }
    }

    fn make_ready(&mut self, origin: Origin, envelope: Envelope) {
        match self.queue_of(&envelope.name) {
            Some(index) => self.ready[index].push_back((origin, envelope)),
            None => self.ready.push(VecDeque::from([(origin, envelope)])),
        }
    }

    pub fn to_saved(&self) -> SavedMessages {
        let ready = self.ready.iter().flatten().map(|(origin, it)| (None, origin, it));
        let early = self.early.iter().map(|(at, origin, it)| (Some(*at), origin, it));
        let own = ready.chain(early).filter_map(|(at, origin, envelope)| match origin {
            Origin::Game(form) => Some((at, *form, envelope.clone())),
            Origin::Outside => None,
        });
        own.collect()
    }

    /// Puts `saved` in place of the game's own messages. Those from outside follow them.
    pub fn restore(&mut self, saved: SavedMessages) {
        let Self { early, ready, .. } = core::mem::take(self);
        let saved = saved.into_iter().map(|(at, form, it)| (at, Origin::Game(form), it));
        let ready = ready.into_iter().flatten().map(|(origin, it)| (None, origin, it));
        let early = early.into_iter().map(|(at, origin, it)| (Some(at), origin, it));
        let kept = ready.chain(early).filter(|(_, origin, _)| matches!(origin, Origin::Outside));
        for (at, origin, envelope) in saved.chain(kept) {
            match at {
                Some(at) => self.push(at, origin, envelope),
                None => {
                    self.make_ready(origin, envelope);
                    self.len += 1;
                    self.unseen_by_ticks = true;
                }
            }
        }
    }

    pub fn receive<M: Message>(&mut self) -> Option<Result<M, Failure>> {
        let index = self.queue_of(M::NAME)?;
        let (origin, envelope) = self.ready[index].pop_front()?;
        if self.ready[index].is_empty() {
            self.ready.swap_remove(index);
        }
        self.len -= 1;
        Some(match origin {
            Origin::Game(form @ ValueForm::Described) => {
                form.decode(&envelope.bytes).map_err(|cause| {
                    let change = format!("the waiting message {:?} has changed: {cause}", M::NAME);
                    SaveError::Changed(change).into()
                })
            }
            _ => postcard::from_bytes(&envelope.bytes).map_err(|_| Undecodable(M::NAME).into()),
        })
    }

    fn queue_of(&self, name: &str) -> Option<usize> {
        self.ready.iter().position(|queue| queue.front().is_some_and(|it| it.1.name == name))
    }
}
