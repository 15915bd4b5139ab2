//! Gives a type the elements of a list.

use serde::de::{self, DeserializeSeed, IgnoredAny, SeqAccess};

use super::super::number::Kind;
use super::{BLOCK_OVERHEAD, BareNumber, Decoder, Error, tag};

pub(super) struct List<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    kind: Kind,
    width: usize,
    /// The numbers at its beginning that have not been read yet.
    run: &'de [u8],
    has_ended: bool,
}

impl<'a, 'de> List<'a, 'de> {
    #[inline]
    pub fn open(decoder: &'a mut Decoder<'de>) -> Result<Self, Error> {
        decoder.from.descend()?;
        let (kind, run) = decoder.from.run()?.unwrap_or((Kind::U8, &[]));
        decoder.heap_bytes += BLOCK_OVERHEAD;
        Ok(Self { decoder, kind, width: kind.width(), run, has_ended: false })
    }

    #[inline]
    pub fn close(&mut self) -> Result<(), Error> {
        if !(self.run.is_empty() && self.is_at_end()) {
            self.next_element::<IgnoredAny>()?;
            return Err(de::Error::custom("a list or a tuple is longer than its type"));
        }
        self.decoder.from.ascend();
        Ok(())
    }

    #[inline]
    fn is_at_end(&mut self) -> bool {
        self.has_ended = self.has_ended || self.decoder.from.skips(tag::END);
        self.has_ended
    }
}

impl<'de> SeqAccess<'de> for List<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if let Some(bytes) = self.run.split_off(..self.width) {
            self.decoder.count(size_of::<S::Value>())?;
            return seed.deserialize(BareNumber(self.kind, bytes)).map(Some);
        }
        if self.is_at_end() {
            return Ok(None);
        }
        self.decoder.count(size_of::<S::Value>())?;
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        (!self.run.is_empty()).then(|| self.run.len() / self.width)
    }
}
