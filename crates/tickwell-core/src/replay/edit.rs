//! A whole recording in memory, from which frames and events can be cut.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;
use core::time::Duration;

use super::{About, Arrival, Encoder, End, FrameRecord, Replay, Rules, Tape};
use crate::failure::Failure;
use crate::input::{Event, Input};

/// Over four hours at 60 frames a second. They take about 250 MB.
const MAX_FRAMES: usize = 1 << 20;

/// A whole recording in memory, from which frames and events can be cut. The search for bugs shrinks a
/// player's recording with it. Frames count from 1.
#[derive(Clone)]
pub struct Edit {
    about: About,
    rules: Rules,
    /// The first is the start hook's record. Cuts share those that they leave as they are.
    frames: Vec<Rc<FrameRecord>>,
}

impl Edit {
    /// Reads a recording, and leaves out its checksums.
    pub fn read(recording: &[u8]) -> Result<Self, Failure> {
        let mut replay = Replay::from_bytes(Vec::from(recording))?;
        let mut edit =
            Self { about: replay.about().clone(), rules: replay.rules, frames: Vec::new() };
        let mut record = FrameRecord::default();
        while replay.next_to_play(&mut record) {
            if edit.frames.len() == MAX_FRAMES {
                return Err("a recording of over a million frames is too long to edit".into());
            }
            record.checksums.clear();
            edit.frames.push(Rc::new(record.clone()));
        }
        replay.into_end()?;
        Ok(edit)
    }

    /// What the recording says of itself.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// The recording as a file would hold it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut encoder = Encoder::default();
        let mut tape = Tape::default();
        // These records are no longer than those that were read.
        let _ = tape.append(encoder.about(&self.about, self.rules));
        for (place, frame) in self.frames.iter().enumerate() {
            encoder.close(frame);
            let _ = tape.append(match self.frames.get(place + 1) {
                Some(next) => encoder.open(next),
                None => encoder.end(End::Excerpt),
            });
        }
        let mut bytes = Vec::new();
        tape.take(&mut bytes);
        bytes
    }

    /// The number of its last frame.
    pub fn last_frame(&self) -> usize {
        self.frames.len().saturating_sub(1)
    }

    /// Cuts all that follows a frame.
    pub fn end_after(&mut self, frame: u64) {
        self.frames.truncate((frame as usize).saturating_add(1));
    }

    /// The input events, each with its frame and its time since the first frame. Time that the loop
    /// dropped in a stall is left out.
    pub fn events(&self) -> impl Iterator<Item = (usize, Duration, &Event)> {
        let mut end = Duration::ZERO;
        self.frames.iter().enumerate().flat_map(move |(number, frame)| {
            let length = if number > 1 { frame.paced.min(frame.allowance) } else { Duration::ZERO };
            let start = end;
            end = end.saturating_add(length);
            frame.arrivals.iter().filter_map(move |(after, arrival)| match arrival {
                Arrival::Input(event) => {
                    Some((number, start.saturating_add(length.min(*after)), event))
                }
                _ => None,
            })
        })
    }

    /// The frame of each arrival of one kind.
    pub fn frames_with(&self, kind: ArrivalKind) -> Vec<usize> {
        let of_frame = |(number, frame): (usize, &Rc<FrameRecord>)| {
            let count = frame.arrivals.iter().filter(|(_, it)| ArrivalKind::of(it) == kind).count();
            core::iter::repeat_n(number, count)
        };
        self.frames.iter().enumerate().flat_map(of_frame).collect()
    }

    /// Without some arrivals of one kind, which are counted through the whole recording.
    pub fn without_arrivals(&self, kind: ArrivalKind, cut: Range<usize>) -> Self {
        let mut numbers = 0..;
        let mut edit = self.clone();
        edit.retain(|it| {
            ArrivalKind::of(it) != kind || !numbers.next().is_some_and(|it| cut.contains(&it))
        });
        edit.tidy();
        edit
    }

    /// Without some frames, and so without their time and their presses. The frame that follows gets
    /// what ended in them, so that no key sticks. The last frame is never cut.
    pub fn without_frames(&self, cut: Range<usize>) -> Self {
        let mut edit = self.clone();
        let cut = cut.start.max(1)..cut.end.min(self.last_frame());
        if cut.is_empty() {
            return edit;
        }
        let gone: Vec<_> = edit.frames.drain(cut.clone()).collect();
        let arrivals = gone.iter().flat_map(|frame| &frame.arrivals).map(|(_, arrival)| arrival);
        let kept = arrivals.filter(|it| ArrivalKind::of(it) != ArrivalKind::Start);
        let kept = kept.map(|it| (Duration::ZERO, it.clone()));
        Rc::make_mut(&mut edit.frames[cut.start]).arrivals.splice(0..0, kept);
        edit.tidy();
        edit
    }

    /// Drops what no longer follows from the arrivals before it, such as a release with no press.
    fn tidy(&mut self) {
        // What was held before a keyframe is not known here.
        let begins_midway = self
            .frames
            .iter()
            .take(2)
            .flat_map(|it| &it.arrivals)
            .any(|(_, it)| matches!(it, Arrival::Keyframe(_)));
        let mut seen = Vec::new();
        let mut input = Input::default();
        let mut is_suspended = false;
        self.retain(|arrival| match arrival {
            Arrival::Suspended(on) => core::mem::replace(&mut is_suspended, *on) != *on,
            Arrival::Input(event) => {
                let is_first = match event {
                    Event::Pressed(it) | Event::Held(it) | Event::Released(it)
                        if !seen.contains(it) =>
                    {
                        seen.push(*it);
                        true
                    }
                    _ => false,
                };
                let follows = match event {
                    Event::Focused(on) => *on != input.is_focused() || begins_midway,
                    Event::TextEntry(on) => *on != input.is_typing(),
                    Event::Text(_) | Event::Repeated(_) | Event::Preedit(_) => input.is_typing(),
                    _ => input.follows(event) || (is_first && begins_midway),
                };
                input.begin(Default::default());
                input.catch_up(event);
                follows
            }
            _ => true,
        });
    }

    fn retain(&mut self, mut keeps: impl FnMut(&Arrival) -> bool) {
        let mut verdicts = Vec::new();
        for frame in self.frames.iter_mut().filter(|frame| !frame.arrivals.is_empty()) {
            verdicts.clear();
            verdicts.extend(frame.arrivals.iter().map(|(_, arrival)| keeps(arrival)));
            if verdicts.contains(&false) {
                let mut verdicts = verdicts.iter();
                Rc::make_mut(frame).arrivals.retain(|_| verdicts.next() == Some(&true));
            }
        }
    }
}

/// How an arrival can be cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrivalKind {
    /// A press, a move, a message and the like.
    Start,
    /// A release. Without it the key stays down, and its next press goes too.
    Release,
    /// What the rest depends on, or what ends a state. It goes only with that state's beginning.
    Fixed,
}

impl ArrivalKind {
    fn of(arrival: &Arrival) -> Self {
        match arrival {
            Arrival::Input(Event::Released(_)) => Self::Release,
            Arrival::Input(Event::Focused(true) | Event::TextEntry(false))
            | Arrival::Suspended(false)
            | Arrival::Rules(_)
            | Arrival::Keyframe(_)
            | Arrival::Match(_)
            | Arrival::Loaded(_) => Self::Fixed,
            _ => Self::Start,
        }
    }
}
