//! Gives a type the entries of a map, or the fields of a struct.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::Deserialize;
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess};

use super::{Decoder, Error, Renaming, tag};

/// What the keys of a map are.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Values,
    Names,
    OneName,
    NoneLeft,
}

pub(super) struct Map<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    keys: Keys,
    /// The fields of the struct that it is read as, while fields are being compared.
    comparison: Option<Box<Comparison<'de>>>,
}

struct Comparison<'de> {
    fields: &'static [&'static str],
    /// The names that have been read.
    saved: Vec<&'de str>,
    trial: Option<Renaming<'de>>,
}

impl<'a, 'de> Map<'a, 'de> {
    /// The names of a struct are compared with its type's `fields`, if there are any.
    #[inline]
    pub fn open(
        decoder: &'a mut Decoder<'de>,
        tag: u8,
        fields: &'static [&'static str],
    ) -> Result<Self, Error> {
        decoder.from.descend()?;
        let keys = match tag {
            tag::STRUCT => Keys::Names,
            tag::VARIANT => Keys::OneName,
            _ => Keys::Values,
        };
        let renamings =
            decoder.renamings.as_ref().filter(|_| keys == Keys::Names && !fields.is_empty());
        let comparison = renamings.map(|it| {
            let trial = it.trial.filter(|it| it.fields == fields);
            Box::new(Comparison { fields, saved: Vec::new(), trial })
        });
        Ok(Self { decoder, keys, comparison })
    }

    #[inline]
    pub fn close(mut self) -> Result<(), Error> {
        if self.keys != Keys::NoneLeft || self.comparison.is_some() {
            self.finish()?;
        }
        self.decoder.from.ascend();
        Ok(())
    }

    #[cold]
    fn finish(&mut self) -> Result<(), Error> {
        while self.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        if let Some(Comparison { fields, saved, .. }) = self.comparison.as_deref() {
            self.decoder.compare_fields(saved, fields);
        }
        Ok(())
    }

    /// The tables and trees of maps are about half full.
    fn count<T>(&mut self) -> Result<(), Error> {
        self.decoder.count(if self.keys == Keys::Values { 2 * size_of::<T>() } else { 0 })
    }

    #[inline]
    fn next_name(&mut self) -> Result<Option<&'de str>, Error> {
        let from = &mut self.decoder.from;
        match self.keys {
            Keys::Names if !from.skips(0) => {
                let name = from.name()?;
                Ok(Some(self.comparison.as_mut().map_or(name, |it| it.note(name))))
            }
            Keys::Values if !from.skips(tag::END) => {
                <&str>::deserialize(&mut *self.decoder).map(Some)
            }
            keys => {
                self.keys = Keys::NoneLeft;
                (keys == Keys::OneName).then(|| from.name()).transpose()
            }
        }
    }
}

impl<'de> Comparison<'de> {
    /// Gives the name under which a saved field is to be read.
    #[cold]
    fn note(&mut self, name: &'de str) -> &'de str {
        let name = self.trial.filter(|it| it.gone == name).map_or(name, |it| it.new);
        self.saved.push(name);
        name
    }
}

impl<'de> MapAccess<'de> for Map<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.count::<S::Value>()?;
        if self.keys != Keys::Values {
            return NamedFields(self).next_key_seed(seed);
        }
        if self.decoder.from.skips(tag::END) {
            self.keys = Keys::NoneLeft;
            return Ok(None);
        }
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.count::<S::Value>()?;
        seed.deserialize(&mut *self.decoder)
    }
}

/// A map that is read as a struct, whose keys can only be names.
pub(super) struct NamedFields<'m, 'a, 'de>(pub &'m mut Map<'a, 'de>);

impl<'de> MapAccess<'de> for NamedFields<'_, '_, 'de> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let name = self.0.next_name()?;
        name.map(|it| seed.deserialize(BorrowedStrDeserializer::new(it))).transpose()
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.0.decoder)
    }
}
