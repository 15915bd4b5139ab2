//! The state as saves and recordings hold it. All of this is stored data.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickwell::{Actions, Bindings, Failure, Random, Vec2};

use crate::buttons::Action;
use crate::memory::{Bytes, OWN_NAME, Shape};
use crate::names;
use crate::turn::{NumberedTimers, World};

/// Which builds lay out the state alike.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    OfBuild(u64),
    /// The game's `state_version`.
    Version(u32),
}

/// The parts of an image, each with its name.
pub type NamedParts = Vec<(Cow<'static, str>, Bytes)>;

/// A struct with a field for each part, so that a replay which differs can name that part.
pub struct Stored {
    pub parts: NamedParts,
    pub own: Own,
}

/// Tickwell's own share of the state.
#[derive(Serialize, Deserialize)]
pub struct Own {
    pub layout: Layout,
    pub literals: Bytes,
    pub tick: u64,
    pub random: Random,
    pub timers: NumberedTimers,
    /// A game with no actions does not pay for encoding these in each tick.
    pub actions: Option<Actions<Action>>,
    pub pointer: Vec2,
    pub wants_text: bool,
}

/// How a run began. Its recording holds this, so the game may set itself up from a clock or a file.
#[derive(Serialize, Deserialize)]
pub struct Beginning {
    pub layout: Layout,
    pub bindings: Bindings<Action>,
    names: Vec<String>,
    /// A compressed [`World`], unless that is too large for a recording.
    world: Option<Bytes>,
}

impl Beginning {
    const MAX_BYTES: usize = 900 << 10;

    pub fn new(
        layout: Layout,
        bindings: Bindings<Action>,
        shapes: &[Shape],
        world: &World,
    ) -> Self {
        let packed =
            postcard::to_allocvec(world).map(|it| lz4_flex::block::compress_prepend_size(&it));
        let world = packed.ok().filter(|it| it.len() <= Self::MAX_BYTES).map(|it| Bytes(it.into()));
        Self { layout, bindings, names: shapes.iter().map(|it| it.name.into()).collect(), world }
    }

    pub fn has_world(&self) -> bool {
        self.world.is_some()
    }

    /// The recorded world, if there is one and it has the parts that this build has declared.
    pub fn world(&self, shapes: &[Shape]) -> Option<World> {
        let (size, packed) = lz4_flex::block::uncompressed_size(self.world.as_ref()?).ok()?;
        let bytes =
            lz4_flex::block::decompress(packed, size.min(2 * crate::memory::MAX_BYTES)).ok()?;
        let mut world: World = postcard::from_bytes(&bytes).ok()?;
        let names = self.names.iter().map(|name| Cow::Owned(name.clone()));
        world.image.parts = fit(names.zip(world.image.parts).collect(), shapes).ok()?;
        Some(world)
    }
}

/// Checks that the parts are those that have been declared, and gives their bytes.
pub fn fit(parts: NamedParts, shapes: &[Shape]) -> Result<Vec<Bytes>, Failure> {
    let names: Vec<&str> = parts.iter().map(|(name, _)| &**name).collect();
    let declared: Vec<&str> = shapes.iter().map(|it| it.name).collect();
    if names != declared {
        return Err(format!("it holds {names:?}, and the game declares {declared:?}").into());
    }
    let check = |((name, bytes), shape): ((Cow<str>, Bytes), &Shape)| match shape.size {
        Some(size) if size != bytes.len() => {
            Err(format!("its {name:?} has {} bytes, and the game's has {size}", bytes.len()).into())
        }
        _ => Ok(bytes),
    };
    parts.into_iter().zip(shapes).map(check).collect()
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Stored", self.parts.len() + 1)?;
        for (name, bytes) in &self.parts {
            let name = match name {
                Cow::Borrowed(name) => name,
                Cow::Owned(name) => names::keep(name),
            };
            fields.serialize_field(name, bytes)?;
        }
        fields.serialize_field(OWN_NAME, &self.own)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(StoredVisitor)
    }
}

struct StoredVisitor;

impl<'de> Visitor<'de> for StoredVisitor {
    type Value = Stored;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the state of a C game")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Stored, A::Error> {
        let (mut parts, mut own) = (Vec::new(), None);
        while let Some(name) = map.next_key::<String>()? {
            match name.as_str() {
                OWN_NAME => own = Some(map.next_value()?),
                _ => parts.push((name.into(), map.next_value()?)),
            }
        }
        Ok(Stored { parts, own: own.ok_or_else(|| A::Error::missing_field(OWN_NAME))? })
    }
}
