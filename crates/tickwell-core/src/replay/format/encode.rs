//! Encodes frames as records.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::wire::{put, put_change};
use super::{DeltaState, Extension, MAX_NAME_LEN, MAX_NAMES, flag, tag};
use crate::input::{Event, Vec2};
use crate::message::Envelope;
use crate::replay::{About, Arrival, Cuts, End, FrameRecord, Rules, Scheme, TickSum};
use crate::time::nanos;

/// Call `close`, and then `open` or `end`, for each record.
#[derive(Clone, Default)]
pub struct Encoder {
    state: DeltaState,
    record: Vec<u8>,
}

impl Encoder {
    pub fn about(&mut self, about: &About, rules: Rules) -> &[u8] {
        put(&mut self.record, &(about, rules));
        &self.record
    }

    /// Begins a record with what the loop decided during a frame.
    pub fn close(&mut self, frame: &FrameRecord) {
        let FrameRecord { cuts, skipped, slices, readings, saves, checksums, .. } = frame;
        let has_only_checksums = *cuts == Cuts::default()
            && skipped.is_empty()
            && slices.is_empty()
            && readings.is_empty()
            && checksums.iter().all(|sum| sum.is_some_and(|it| it.scheme == self.state.scheme));
        let Self { state, record } = self;
        let put_sum = |record: &mut Vec<u8>, sum: &TickSum| {
            record.extend(sum.sum.to_le_bytes());
            if sum.scheme == Scheme::State {
                record.extend(sum.digest.to_le_bytes());
            }
        };
        record.clear();
        state.begin_closing();
        match checksums.len() {
            _ if !has_only_checksums => {
                put(record, &(flag::CLOSING_FULL, cuts.ticks, skipped, slices, readings));
                put(record, &checksums.len());
                for sum in checksums {
                    record.push(sum.map_or(0, |it| it.scheme as u8));
                    state.closed_scheme = sum.map(|it| it.scheme).or(state.closed_scheme);
                    sum.iter().for_each(|sum| put_sum(record, sum));
                }
                put(record, &(cuts.repeats, cuts.real_firings, saves.len()));
                for save in saves {
                    let is_same =
                        |(_, known): &(_, &Rc<[u8]>)| Rc::ptr_eq(known, save) || *known == save;
                    let (place, known) = state.known_saves().enumerate().find(is_same).unzip();
                    put(record, &place);
                    if place.is_none() {
                        put(record, &save.len());
                        record.extend_from_slice(save);
                    }
                    state.closed_saves.push(Rc::clone(known.unwrap_or(save)));
                }
                return;
            }
            0 => record.push(flag::CLOSING_EMPTY),
            1 => record.push(flag::CLOSING_ONE_CHECKSUM),
            count => put(record, &(flag::CLOSING_CHECKSUMS, count)),
        }
        checksums.iter().flatten().for_each(|sum| put_sum(record, sum));
    }

    /// Completes the record with what the next frame is given.
    pub fn open(&mut self, frame: &FrameRecord) -> &[u8] {
        let Self { state, record } = self;
        state.accept_closing();
        let [gap, paced, forecast, allowance] =
            [frame.gap, frame.paced, frame.forecast, frame.allowance].map(nanos);
        if (allowance, frame.idle) != (state.allowance, state.idle) {
            record[0] |= flag::EXTENSION;
            put(record, &Extension::Limits { allowance, idle: frame.idle });
        }
        let change = match paced.wrapping_sub(state.paced) as i64 {
            0 => flag::PACED_SAME,
            1 => flag::PACED_LONGER,
            -1 => flag::PACED_SHORTER,
            _ => flag::PACED_FOLLOWS,
        };
        record[0] |= change;
        if change == flag::PACED_FOLLOWS {
            put_change(record, state.paced, paced);
        }
        for (flag, base, value) in
            [(flag::GAP, paced, gap), (flag::FORECAST, state.forecast, forecast)]
        {
            if value != base {
                record[0] |= flag;
                put_change(record, base, value);
            }
        }
        state.paced = paced;
        state.forecast = forecast;
        state.allowance = allowance;
        state.idle = frame.idle;
        if !frame.arrivals.is_empty() {
            self.arrivals(frame);
        }
        &self.record
    }

    /// Completes the last record.
    pub fn end(&mut self, end: End) -> &[u8] {
        self.extend(&Extension::End(end));
        if let End::Finished { derived, .. } = end {
            put(&mut self.record, &derived);
        }
        &self.record
    }

    /// A whole record that says how a frame has gone so far.
    pub fn draft(&mut self, frame: &FrameRecord) -> &[u8] {
        self.close(frame);
        self.extend(&Extension::Draft)
    }

    /// A whole record that adds one slice to the draft.
    pub fn draft_slice(&mut self, job: u64) -> &[u8] {
        self.record.clear();
        self.record.push(flag::CLOSING_EMPTY);
        self.extend(&Extension::DraftSlice(job))
    }

    fn extend(&mut self, extension: &Extension) -> &[u8] {
        self.record[0] |= flag::EXTENSION;
        put(&mut self.record, extension);
        &self.record
    }

    fn arrivals(&mut self, frame: &FrameRecord) {
        self.record[0] |= flag::ARRIVALS;
        put(&mut self.record, &frame.arrivals.len());
        let mut before = 0;
        for (at, arrival) in &frame.arrivals {
            put(&mut self.record, &nanos(*at).wrapping_sub(before));
            before = nanos(*at);
            if self.short_form(arrival).is_none() {
                put(&mut self.record, &(tag::ANY, arrival));
            }
        }
    }

    /// Writes an arrival in its short form, if it has one.
    fn short_form(&mut self, arrival: &Arrival) -> Option<()> {
        let Self { state, record } = self;
        match arrival {
            Arrival::Input(Event::MouseMotion(by)) => {
                put(record, &(tag::MOTION, exact_integers(*by)?))
            }
            Arrival::Input(Event::MouseMoved(to)) => {
                let position = exact_integers(to.window)?;
                let moved = [0, 1].map(|axis| position[axis] - state.pointer[axis]);
                state.pointer = position;
                if exact_integers(to.canvas) == Some(position) {
                    put(record, &(tag::POINTER, moved));
                } else {
                    put(record, &(tag::SCALED_POINTER, moved, to.canvas));
                }
            }
            Arrival::Message(Envelope { name, bytes }) => {
                if let Some(number) = state.names.iter().position(|it| it == name) {
                    put(record, &(tag::FIRST_NAME + number as u64, bytes));
                } else if state.names.len() < MAX_NAMES && name.len() <= MAX_NAME_LEN {
                    put(record, &(tag::NEW_NAME, name, bytes));
                    state.names.push(name.as_ref().into());
                } else {
                    return None;
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// Converts a vector to integers, if converting back gives exactly the same bits.
fn exact_integers(vector: Vec2) -> Option<[i64; 2]> {
    let exact = |part: f32| {
        let integer = part as i32;
        ((integer as f32).to_bits() == part.to_bits()).then_some(i64::from(integer))
    };
    Some([exact(vector.x)?, exact(vector.y)?])
}
