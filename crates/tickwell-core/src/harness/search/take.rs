//! A whole recording in memory, from which frames and events can be cut.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::failure::Failure;
use crate::input::{Event, Input};
use crate::replay::{About, Arrival, Encoder, End, FrameRecord, Replay, Rules, Tape};

/// Over four hours at 60 frames a second. They take about 250 MB.
const MAX_FRAMES: usize = 1 << 20;

#[derive(Clone)]
pub(super) struct Take {
    about: About,
    rules: Rules,

    /// The first is the start hook's record. Cuts share those that they leave as they are.
    frames: Vec<Rc<FrameRecord>>,
}

impl Take {
    /// Reads a recording, and leaves out its checksums.
    pub fn read(recording: &[u8]) -> Result<Self, Failure> {
        let mut replay = Replay::from_bytes(Vec::from(recording))?;
        let mut take =
            Self { about: replay.about().clone(), rules: replay.rules, frames: Vec::new() };
        let mut record = FrameRecord::default();
        while replay.next_to_play(&mut record) {
            if take.frames.len() == MAX_FRAMES {
                return Err("a recording of over a million frames is too long to shrink".into());
            }
            record.checksums.clear();
            take.frames.push(Rc::new(record.clone()));
        }
        replay.into_end()?;
        Ok(take)
    }

    pub fn about(&self) -> &About {
        &self.about
    }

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
        self.frames.len() - 1
    }

    pub fn end_after(&mut self, frame: u64) {
        self.frames.truncate((frame as usize).saturating_add(1));
    }

    pub fn events(&self) -> u64 {
        let arrivals = self.frames.iter().flat_map(|frame| &frame.arrivals);
        arrivals.filter(|(_, arrival)| matches!(arrival, Arrival::Input(_))).count() as u64
    }

    /// The frame of each arrival of one kind.
    pub fn frames_with(&self, kind: Kind) -> Vec<usize> {
        let of_frame = |(number, frame): (usize, &Rc<FrameRecord>)| {
            let count = frame.arrivals.iter().filter(|(_, it)| Kind::of(it) == kind).count();
            core::iter::repeat_n(number, count)
        };
        self.frames.iter().enumerate().flat_map(of_frame).collect()
    }

    /// Without some arrivals of one kind, which are counted through the whole recording.
    pub fn without_arrivals(&self, kind: Kind, cut: Range<usize>) -> Self {
        let mut numbers = 0..;
        let mut take = self.clone();
        take.retain(|it| {
            Kind::of(it) != kind || !numbers.next().is_some_and(|it| cut.contains(&it))
        });
        take.tidy();
        take
    }

    /// Without some frames, and so without their time and their presses. The frame that follows
    /// must exist. It gets what ended in them, so that no key sticks.
    pub fn without_frames(&self, cut: Range<usize>) -> Self {
        let mut take = self.clone();
        let gone: Vec<_> = take.frames.drain(cut.clone()).collect();
        let arrivals = gone.iter().flat_map(|frame| &frame.arrivals).map(|(_, arrival)| arrival);
        let kept = arrivals.filter(|it| Kind::of(it) != Kind::Start);
        let kept = kept.map(|it| (core::time::Duration::ZERO, it.clone()));
        Rc::make_mut(&mut take.frames[cut.start]).arrivals.splice(0..0, kept);
        take.tidy();
        take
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
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A press, a move, a message and the like.
    Start,
    /// A release. Without it the key stays down, and its next press goes too.
    Release,
    /// What the rest depends on, or what ends a state. It goes only with that state's beginning.
    Fixed,
}

impl Kind {
    fn of(arrival: &Arrival) -> Self {
        match arrival {
            Arrival::Input(Event::Released(_)) => Self::Release,
            Arrival::Input(Event::Focused(true) | Event::TextEntry(false))
            | Arrival::Suspended(false)
            | Arrival::Rules(_)
            | Arrival::Keyframe(_) => Self::Fixed,
            _ => Self::Start,
        }
    }
}
