//! Writes the confirmed ticks of a match as a recording, with one frame for each.

use alloc::vec::Vec;
use core::time::Duration;

use crate::failure::Failure;
use crate::message::Envelope;
use crate::replay::{
    About, Arrival, Derived, Door, End, FrameRecord, RollingJournal, Scheme, TickSum,
};
use crate::time::Rate;
use crate::world::RecordedValues;

pub(super) struct Transcript {
    about: About,
    /// What the start hook has read.
    start: FrameRecord,
    door: Door,
    ticks: u64,
    last_checksum: Option<(Scheme, u64)>,
}

impl Transcript {
    pub fn new(about: About, of_start: &mut RecordedValues) -> Self {
        let mut start = FrameRecord::default();
        of_start
            .collect(|bytes, saves| (start.readings, start.saves) = (bytes.into(), saves.into()));
        Self { about, start, door: Door::new(), ticks: 0, last_checksum: None }
    }

    pub fn begin(&mut self, door: Door) -> Result<(), Failure> {
        // No keyframes are made, so a rolling journal holds the match from its start. Its ticks see no text.
        self.door = match door.rolling() {
            Some(_) => door,
            None => door.record_rolling(RollingJournal::new(Duration::MAX).with_text()),
        };
        self.door.begin(self.about.clone())?;
        self.door.note_values(&self.start.readings, &self.start.saves);
        self.door.open_live(|record| record.arrivals.push((Duration::ZERO, Arrival::Match(true))));
        self.door.close_rolling();
        Ok(())
    }

    pub fn add_tick(&mut self, input: Option<Envelope>, rate: Rate, sum: Option<(u64, TickSum)>) {
        self.door.open_live(|record| {
            [record.gap, record.paced, record.forecast, record.allowance] = [rate.period(); 4];
            record.arrivals.extend(input.map(|it| (Duration::ZERO, Arrival::Message(it))));
        });
        sum.iter().for_each(|(_, sum)| self.door.write_checksum(0, *sum));
        self.door.close_rolling();
        self.ticks += 1;
        self.last_checksum = sum.map(|(checksum, sum)| (sum.scheme, checksum));
    }

    pub fn so_far(&self) -> Option<Vec<u8>> {
        self.door.rolling()?.excerpt()
    }

    pub fn end(&mut self) {
        let of = |scheme| self.last_checksum.filter(|it| it.0 == scheme).map(|it| it.1);
        let derived = Derived { state: of(Scheme::State), random: None };
        let end = End::Finished { ticks: self.ticks, checksum: of(Scheme::Own), derived };
        self.door.end_recording(end);
    }
}
