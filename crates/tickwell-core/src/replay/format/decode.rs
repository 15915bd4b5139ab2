//! Decodes records into frames. The bytes are untrusted, so every count and value is checked.

use alloc::rc::Rc;
use alloc::string::String;

use super::wire::{Malformed, Reader};
use super::{DeltaState, Extension, MAX_NAME_LEN, MAX_NAMES, flag, tag};
use crate::input::{Event, Position, Vec2};
use crate::message::Envelope;
use crate::replay::{Arrival, End, FrameRecord, Scheme, TickSum};
use crate::time::span;

/// Twice what the loop's queues let into one frame.
const MAX_ARRIVALS: usize = 1 << 18;
/// The bound on any other list of a record.
const MAX_LIST_LEN: usize = 16 << 20;

/// What follows a frame's closing.
#[derive(Clone, Copy)]
pub enum NextRecord {
    /// The opening of another frame, with these flags.
    Frame(u8),
    End(End),
    /// The closing was a draft. Another follows, unless the run crashed.
    Closing,
}

#[derive(Clone)]
pub struct Decoder {
    version: u16,

    state: DeltaState,
}

impl Decoder {
    pub fn new(version: u16) -> Self {
        Self { version, state: DeltaState::default() }
    }

    /// Reads the first half of a record, which completes `frame`.
    #[inline]
    pub fn close(
        &mut self,
        from: &mut Reader,
        frame: &mut FrameRecord,
    ) -> Result<NextRecord, Malformed> {
        let flags: u8 = from.get()?;
        if flags == flag::EXTENSION
            && let Ok(Extension::DraftSlice(job)) = Reader(from.0).get()
        {
            from.get::<Extension>()?;
            frame.add_slice(job);
            return Ok(NextRecord::Closing);
        }
        frame.clear_closing();
        self.state.begin_closing();
        let scheme = self.state.scheme;
        let checksum = |from: &mut Reader| tick_sum(scheme, from);
        match flags & flag::CLOSING {
            flag::CLOSING_EMPTY => {}
            flag::CLOSING_ONE_CHECKSUM => frame.checksums.push(checksum(from)?),
            flag::CLOSING_CHECKSUMS => from.list(&mut frame.checksums, MAX_LIST_LEN, checksum)?,
            _ => {
                frame.cuts.ticks = from.get()?;
                from.list(&mut frame.skipped, MAX_LIST_LEN, Reader::get)?;
                from.list(&mut frame.slices, MAX_LIST_LEN / 2, Reader::get)?;
                frame.readings.extend_from_slice(from.get()?);
                from.list(&mut frame.checksums, MAX_LIST_LEN, |from| {
                    let scheme = match from.get::<u8>()? {
                        0 => return Ok(None),
                        1 => Scheme::Own,
                        2 => Scheme::State,
                        3 => Scheme::Random,
                        _ => return Err(Malformed),
                    };
                    self.state.closed_scheme = Some(scheme);
                    tick_sum(scheme, from)
                })?;
                if self.version >= 2 {
                    (frame.cuts.repeats, frame.cuts.real_firings) = from.get()?;
                }
                if self.version >= 3 {
                    from.list(&mut frame.saves, MAX_ARRIVALS, |from| self.save(from))?;
                }
            }
        }
        if flags & flag::EXTENSION != 0 {
            match from.get()? {
                Extension::Limits { allowance, idle } => {
                    self.state.allowance = allowance;
                    self.state.idle = idle;
                }
                Extension::End(mut end) => {
                    if let (3.., End::Finished { derived, .. }) = (self.version, &mut end) {
                        *derived = from.get()?;
                    }
                    return Ok(NextRecord::End(end));
                }
                Extension::Draft => return Ok(NextRecord::Closing),
                Extension::DraftSlice(_) => return Err(Malformed),
            }
        }
        Ok(NextRecord::Frame(flags))
    }

    /// Reads the second half, which begins a `frame`.
    #[inline]
    pub fn open(
        &mut self,
        flags: u8,
        from: &mut Reader,
        frame: &mut FrameRecord,
    ) -> Result<(), Malformed> {
        let state = &mut self.state;
        state.accept_closing();
        state.paced = match flags & flag::PACED {
            flag::PACED_SAME => state.paced,
            flag::PACED_LONGER => state.paced.wrapping_add(1),
            flag::PACED_SHORTER => state.paced.wrapping_sub(1),
            _ => from.change(state.paced)?,
        };
        let gap = if flags & flag::GAP == 0 { state.paced } else { from.change(state.paced)? };
        if flags & flag::FORECAST != 0 {
            state.forecast = from.change(state.forecast)?;
        }
        [frame.gap, frame.paced, frame.forecast, frame.allowance] =
            [gap, state.paced, state.forecast, state.allowance].map(span);
        frame.idle = state.idle;
        if flags & flag::ARRIVALS != 0 {
            let mut at = 0_u64;
            from.list(&mut frame.arrivals, MAX_ARRIVALS, |from| {
                at = at.wrapping_add(from.get()?);
                Ok((span(at), self.arrival(from)?))
            })?;
        }
        Ok(())
    }

    fn save(&mut self, from: &mut Reader) -> Result<Rc<[u8]>, Malformed> {
        let save = match from.get()? {
            Some(place) => self.state.known_saves().nth(place).cloned().ok_or(Malformed)?,
            None => from.get::<&[u8]>()?.into(),
        };
        self.state.closed_saves.push(Rc::clone(&save));
        Ok(save)
    }

    fn arrival(&mut self, from: &mut Reader) -> Result<Arrival, Malformed> {
        let state = &mut self.state;
        let vector = |[x, y]: [i64; 2]| Vec2::new(x as f32, y as f32);
        let message = |name: &String, from: &mut Reader| {
            let bytes = from.get::<&[u8]>()?.into();
            Ok(Arrival::Message(Envelope { name: name.clone().into(), bytes }))
        };
        match from.get()? {
            tag::ANY => match from.get()? {
                Arrival::Input(event) if !event.is_well_formed() => Err(Malformed),
                arrival => Ok(arrival),
            },
            tag::MOTION => Ok(Arrival::Input(Event::MouseMotion(vector(from.get()?)))),
            form @ (tag::POINTER | tag::SCALED_POINTER) => {
                let moved: [i64; 2] = from.get()?;
                state.pointer = [0, 1].map(|axis| state.pointer[axis].wrapping_add(moved[axis]));
                let window = vector(state.pointer);
                let canvas = if form == tag::POINTER { window } else { from.get()? };
                let event = Event::MouseMoved(Position { window, canvas });
                event.is_well_formed().then_some(Arrival::Input(event)).ok_or(Malformed)
            }
            tag::NEW_NAME => {
                let name: &str = from.get()?;
                if state.names.len() == MAX_NAMES || name.len() > MAX_NAME_LEN {
                    return Err(Malformed);
                }
                state.names.push(name.into());
                message(&state.names[state.names.len() - 1], from)
            }
            number => {
                let index = number.checked_sub(tag::FIRST_NAME).and_then(|it| it.try_into().ok());
                message(index.and_then(|it: usize| state.names.get(it)).ok_or(Malformed)?, from)
            }
        }
    }
}

#[inline]
fn tick_sum(scheme: Scheme, from: &mut Reader) -> Result<Option<TickSum>, Malformed> {
    let sum = u32::from_le_bytes(from.get()?);
    let digest = if scheme == Scheme::State { u64::from_le_bytes(from.get()?) } else { 0 };
    Ok(Some(TickSum { scheme, sum, digest }))
}
