//! Reads the pieces of an encoded state. The bytes may come from a file, so each read is checked.

use alloc::vec::Vec;

use super::number::Kind;
use super::{Error, MAX_DEPTH, tag};

pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// Where the values end.
    end: usize,
    pub names: Vec<&'a str>,
    depth: u32,
}

impl<'a> Reader<'a> {
    /// A reader at the value that lies `offset` bytes into `state`.
    pub fn new(state: &'a [u8], offset: usize) -> Result<Self, Error> {
        let (state, length) = state.split_last_chunk().ok_or_else(Error::damaged)?;
        let start = state.len().checked_sub(u32::from_le_bytes(*length) as usize);
        let (values, table) = state.split_at(start.ok_or_else(Error::damaged)?);
        let mut this = Self { rest: table, end: values.len(), names: Vec::new(), depth: 0 };
        while !this.rest.is_empty() {
            let name = this.string()?;
            this.names.push(name);
        }
        this.rest = values.get(offset..).ok_or_else(Error::damaged)?;
        Ok(this)
    }

    /// A reader that leaves the table of names alone, for a caller that has them.
    pub fn without_names(state: &'a [u8]) -> Self {
        Self { rest: state, end: state.len(), names: Vec::new(), depth: 0 }
    }

    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..count).ok_or_else(Error::damaged)
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8, Error> {
        self.rest.split_off_first().copied().ok_or_else(Error::damaged)
    }

    /// Takes the next byte if it is this tag.
    #[inline]
    pub fn skips(&mut self, tag: u8) -> bool {
        self.rest.first() == Some(&tag) && self.byte().is_ok()
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Error> {
        let length = self.length()?;
        self.take(length)
    }

    pub fn string(&mut self) -> Result<&'a str, Error> {
        str::from_utf8(self.bytes()?).map_err(|_| Error::damaged())
    }

    /// The next name, which is stored as its place in `names`.
    #[inline]
    pub fn name(&mut self) -> Result<&'a str, Error> {
        let place = self.place_of_name()?;
        self.names.get(place).copied().ok_or_else(Error::damaged)
    }

    #[inline]
    pub fn place_of_name(&mut self) -> Result<usize, Error> {
        let mut number = 0_usize;
        for shift in [0, 7, 14, 21] {
            let byte = self.byte()?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        number.checked_sub(1).ok_or_else(Error::damaged)
    }

    /// The numbers with which a list begins, if it does.
    #[inline]
    pub fn run(&mut self) -> Result<Option<(Kind, &'a [u8])>, Error> {
        if !self.skips(tag::RUN) {
            return Ok(None);
        }
        let kind = Kind::from_tag(self.byte()?).ok_or_else(Error::damaged)?;
        let length = self.length()?.saturating_mul(kind.width());
        Ok(Some((kind, self.take(length)?)))
    }

    #[inline]
    pub fn descend(&mut self) -> Result<(), Error> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Error::too_deep()) } else { Ok(()) }
    }

    #[inline]
    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    fn length(&mut self) -> Result<usize, Error> {
        let (length, rest) = self.rest.split_first_chunk().ok_or_else(Error::damaged)?;
        self.rest = rest;
        Ok(u32::from_le_bytes(*length) as usize)
    }
}
