//! Writes an encoded value as text for people, in Rust's syntax.

use core::fmt::{self, Write};

use super::bare_number::BareNumber;
use super::number::Kind;
use super::reader::Reader;
use super::{Error, tag};

const NUMBERS_IN_A_LINE: usize = 16;

/// An encoded value. The alternate form, `{:#}`, gives each field and element a line.
pub(crate) struct ValueText<'a>(pub &'a [u8]);

impl fmt::Display for ValueText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = Reader::new(self.0, 0)
            .map_err(Stop::Damage)
            .and_then(|from| Printer { from, to: f, indent: 0 }.value());
        match written {
            Ok(()) => Ok(()),
            Err(Stop::Output(error)) => Err(error),
            Err(Stop::Damage(cause)) => write!(f, "<the rest cannot be read: {cause}>"),
        }
    }
}

/// The name of an encoded value's variant, if it is an enum.
pub(crate) fn variant_of(bytes: &[u8]) -> Option<&str> {
    let mut from = Reader::new(bytes, 0).ok()?;
    let is_enum = from.skips(tag::UNIT_VARIANT) || from.skips(tag::VARIANT);
    is_enum.then(|| from.name().ok())?
}

enum Stop {
    Output(fmt::Error),
    Damage(Error),
}

impl From<fmt::Error> for Stop {
    fn from(error: fmt::Error) -> Self {
        Self::Output(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Damage(error)
    }
}

struct Printer<'a, 'b, 'f> {
    from: Reader<'a>,
    to: &'b mut fmt::Formatter<'f>,
    indent: usize,
}

impl Printer<'_, '_, '_> {
    fn value(&mut self) -> Result<(), Stop> {
        let tag = self.from.byte()?;
        if let Some(kind) = Kind::from_tag(tag) {
            let bytes = self.from.take(kind.width())?;
            return Ok(write_number(self.to, BareNumber(kind, bytes))?);
        }
        self.from.descend()?;
        match tag {
            tag::UNIT => self.to.write_str("()")?,
            tag::NONE => self.to.write_str("None")?,
            tag::STRING => write!(self.to, "{:?}", self.from.string()?)?,
            tag::BYTES => write!(self.to, "b\"{}\"", self.from.bytes()?.escape_ascii())?,
            tag::SETTING | tag::LOCAL => self.value()?,
            tag::UNIT_VARIANT => self.name()?,
            tag::SOME | tag::VARIANT => {
                if tag == tag::SOME {
                    self.to.write_str("Some")?
                } else {
                    self.name()?
                }
                self.to.write_char('(')?;
                self.value()?;
                self.to.write_char(')')?;
            }
            tag::LIST | tag::SET => self.items(tag, ['[', ']'])?,
            tag::MAP | tag::STRUCT => self.items(tag, ['{', '}'])?,
            _ => return Err(Error::damaged().into()),
        }
        self.from.ascend();
        Ok(())
    }

    fn name(&mut self) -> Result<(), Stop> {
        Ok(write!(self.to, "{}", self.from.name()?.escape_debug())?)
    }

    fn items(&mut self, tag: u8, [open, close]: [char; 2]) -> Result<(), Stop> {
        self.to.write_char(open)?;
        self.indent += 1;
        let (mut count, mut has_lines) = (0, false);
        if let Some((kind, numbers)) =
            (tag == tag::LIST).then(|| self.from.run()).transpose()?.flatten()
        {
            has_lines = numbers.len() > NUMBERS_IN_A_LINE * kind.width();
            for bytes in numbers.chunks_exact(kind.width()) {
                self.separate(count, has_lines && count.is_multiple_of(NUMBERS_IN_A_LINE))?;
                write_number(self.to, BareNumber(kind, bytes))?;
                count += 1;
            }
        }
        while !self.from.skips(if tag == tag::STRUCT { 0 } else { tag::END }) {
            self.separate(count, true)?;
            if tag == tag::STRUCT {
                self.name()?
            } else {
                self.value()?
            }
            if matches!(tag, tag::STRUCT | tag::MAP) {
                self.to.write_str(": ")?;
                self.value()?;
            }
            (count, has_lines) = (count + 1, true);
        }
        self.indent -= 1;
        self.separate(0, has_lines)?;
        Ok(self.to.write_char(close)?)
    }

    /// Writes what comes before the item that has `count` others in front of it.
    fn separate(&mut self, count: usize, begins_line: bool) -> fmt::Result {
        let comma = if count > 0 { "," } else { "" };
        match begins_line && self.to.alternate() {
            true => write!(self.to, "{comma}\n{:1$}", "", 4 * self.indent),
            false if count > 0 => self.to.write_str(", "),
            false => Ok(()),
        }
    }
}

fn write_number(to: &mut fmt::Formatter<'_>, it: BareNumber) -> fmt::Result {
    macro_rules! write_as {
        ($($kind:ident $type:ty),*) => {
            match it.0 {
                Kind::Bool => write!(to, "{}", it.bytes() != [0]),
                Kind::Char => {
                    let character = char::from_u32(u32::from_le_bytes(it.bytes()));
                    write!(to, "{:?}", character.unwrap_or(char::REPLACEMENT_CHARACTER))
                }
                $(Kind::$kind => write!(to, "{:?}", <$type>::from_le_bytes(it.bytes())),)*
            }
        };
    }
    write_as!(U8 u8, U16 u16, U32 u32, U64 u64, U128 u128, I8 i8, I16 i16, I32 i32, I64 i64, I128 i128, F32 f32, F64 f64)
}
