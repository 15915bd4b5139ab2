//! How a game says what its state is.

use alloc::vec::Vec;
use core::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Fields;
use super::encoding::Encoded;
use super::error::SaveError;
use super::form::Form;
use super::save_file::OldState;
use crate::failure::Failure;

/// Says what a game's state is. Give it as [`Game::STATE`](crate::Game::STATE).
///
/// With it the loop can [save](crate::Context::save), [load](crate::Context::load_save) and
/// [rewind](crate::Context::rewind) the game. A replay is checked against the state and can seek, a
/// crash recording keeps only its last minutes, and a search for bugs can branch. The picture
/// [looks ahead](crate::Context::set_look_ahead), so a tick may run more than once.
///
/// The loop adds its own part: game time, the random numbers, timers, scripts, frame tasks, the
/// game's own messages, hit-stop and slow motion.
///
/// | a game holds | such as | rewound and saved | copied for a seek or for look-ahead |
/// |---|---|---|---|
/// | its state | positions, the score | yes | yes |
/// | its [session](Self::session) | the open menu, the volume | no | yes |
/// | local things | a speaker, textures | no | they should be shared, as in an `Rc` |
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use tickwell_core::{Game, Key, State, Tick};
///
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Walker {
///     x: f32,
/// }
///
/// impl Game for Walker {
///     const STATE: State<Self> = State::whole();
///
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         if tick.input().held(Key::KeyR) {
///             return tick.rewind();
///         }
///         if tick.input().pressed(Key::F2) {
///             tick.save("quick");
///         }
///         if tick.input().pressed(Key::F4) {
///             tick.load_save("quick");
///         }
///         self.x += tick.input().axis(Key::KeyA, Key::KeyD);
///     }
/// }
/// ```
#[must_use]
pub struct State<G: 'static> {
    pub(crate) form: Option<&'static dyn Form<G>>,
    pub(crate) session: Option<&'static dyn Form<G>>,
    pub(crate) rest: Rest,
    pub(crate) cloner: Option<Cloner<G>>,
    pub(crate) history: Duration,
    pub(crate) version: u32,
    pub(crate) same_order_since: Option<u32>,
    pub(crate) upgrade: Option<Upgrade<G>>,
    pub(crate) may_save: fn(&G) -> Result<(), Failure>,
    fields: Option<fn(&G) -> Option<Fields>>,
    is_declared: fn(&G) -> bool,
}

type Upgrade<G> = fn(&mut G, OldState) -> Result<(), Failure>;

/// What a game holds besides its state and its declared session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rest {
    Nothing,
    /// Only things that no tick depends on.
    Local,
    /// Perhaps a session, which can be cloned but not stored.
    Unknown,
}

/// The `Clone` of a game, which the loop itself does not ask for.
pub(crate) struct Cloner<G> {
    pub clone: fn(&G) -> G,
    pub clone_from: fn(&mut G, &G),
}

impl<G: Clone> Cloner<G> {
    pub const fn new() -> Self {
        Self { clone: G::clone, clone_from: G::clone_from }
    }
}

impl<G> Clone for Cloner<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Cloner<G> {}

/// A whole game as bytes: its state, and its session if it has declared one.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct EncodedGame {
    pub state: Vec<u8>,
    pub session: Vec<u8>,
}

impl EncodedGame {
    pub fn len(&self) -> usize {
        self.state.len() + self.session.len()
    }
}

impl<G> State<G> {
    /// No state, which is the default. Such a game runs, records and replays, but cannot be saved,
    /// rewound or sought.
    pub const NONE: Self = Self {
        form: None,
        session: None,
        rest: Rest::Unknown,
        cloner: None,
        history: Duration::from_secs(10),
        version: 1,
        same_order_since: None,
        upgrade: None,
        may_save: |_| Ok(()),
        fields: None,
        is_declared: |_| true,
    };

    /// The whole game is its state.
    ///
    /// A field that serde skips gets its default at each load and rewind. If the game has one that
    /// must stay, such as its textures, declare a [`part`](Self::part).
    pub const fn whole() -> Self
    where
        G: Clone + Serialize + DeserializeOwned,
    {
        Self { rest: Rest::Nothing, ..Self::part(&|game| game) }
    }

    /// One field of the game is its state. The other fields stay as they are at a load or a rewind.
    ///
    /// A seek and look-ahead clone the whole game. So keep large things that never change in an
    /// `Rc`, and share nothing else between clones that a hook changes.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # #[derive(Clone, serde::Serialize, serde::Deserialize)] struct Level;
    /// #[derive(Clone)]
    /// struct Quest {
    ///     level: Level,
    ///     volume: f32,
    /// }
    ///
    /// impl Game for Quest {
    ///     const STATE: State<Self> = State::part(&|quest: &mut Self| &mut quest.level);
    /// }
    /// ```
    pub const fn part<T, F>(field: &'static F) -> Self
    where
        G: Clone,
        T: Serialize + DeserializeOwned,
        F: Fn(&mut G) -> &mut T,
    {
        Self { form: Some(field), cloner: Some(Cloner::new()), ..Self::NONE }
    }

    /// One function takes the state out of the game, and another puts it back. This is for a game
    /// that cannot be cloned, as with an emulator's core or an ECS. The state can be plain bytes.
    ///
    /// The loop then seeks and looks ahead within the one game. So all that a hook changes must be in
    /// this state or in the [`session`](Self::session), and must come back from it exactly. Look-ahead
    /// puts both back in most frames, so neither may have a field that serde skips.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # struct Core;
    /// # impl Core {
    /// #     fn dump(&self) -> Vec<u8> { Vec::new() }
    /// #     fn restore(&mut self, _: &[u8]) -> Result<(), Failure> { Ok(()) }
    /// # }
    /// struct Emulator {
    ///     core: Core,
    /// }
    ///
    /// impl Emulator {
    ///     fn save(&self) -> Vec<u8> {
    ///         self.core.dump()
    ///     }
    ///
    ///     fn load(&mut self, bytes: Vec<u8>) -> Result<(), Failure> {
    ///         self.core.restore(&bytes)
    ///     }
    /// }
    ///
    /// impl Game for Emulator {
    ///     const STATE: State<Self> = State::pair(&(Self::save, Self::load));
    /// }
    /// ```
    pub const fn pair<T, Save, Load>(functions: &'static (Save, Load)) -> Self
    where
        T: Serialize + DeserializeOwned,
        Save: Fn(&G) -> T,
        Load: Fn(&mut G, T) -> Result<(), Failure>,
    {
        Self { form: Some(functions), rest: Rest::Local, ..Self::NONE }
    }

    /// A state that can be looked at but not put back, as in an engine's world. It lets check mode
    /// and `tickwell replay diff` name a field, and nothing more.
    pub const fn read_only(fields: fn(&G) -> Option<Fields>) -> Self {
        Self { fields: Some(fields), ..Self::NONE }
    }

    /// For an engine whose games declare their states as they are set up. A game for which
    /// `is_declared` is false is not saved, rewound, sought or compared by this state.
    pub const fn only_if(self, is_declared: fn(&G) -> bool) -> Self {
        Self { is_declared, ..self }
    }

    /// Has each [save](crate::Context::save) ask `check` first. Its error is then the save's outcome, and an
    /// earlier save of that name stays. A replay gets the recorded outcome, so `check` may look at anything.
    pub const fn save_if(self, check: fn(&G) -> Result<(), Failure>) -> Self {
        Self { may_save: check, ..self }
    }

    /// Names the field that holds all else that hooks change, such as the open menu and the bindings.
    /// It does not go back at a load or a rewind, and is in no save.
    ///
    /// With it, a seek copies only the state and the session, and a crash recording can begin in the
    /// middle of a run. So leave out nothing that a tick depends on. Without it, the recording of a
    /// [`part`](Self::part) holds the run from its start, for as long as that fits in 32 MiB.
    pub const fn session<T, F>(self, field: &'static F) -> Self
    where
        T: Serialize + DeserializeOwned,
        F: Fn(&mut G) -> &mut T,
    {
        let rest = if matches!(self.rest, Rest::Unknown) { Rest::Local } else { self.rest };
        Self { session: Some(field), rest, ..self }
    }

    /// How much game time can be [rewound](crate::Context::rewind), in place of ten seconds. With
    /// zero, the loop keeps no history and spends no time on one.
    ///
    /// A history takes at most 64 MiB, and is shorter where it would need more. It takes about a
    /// sixteenth of the game's time at most. For that, a state of more than a megabyte or so is copied
    /// only every few ticks, and so rewinds in steps of that many, at its true speed.
    pub const fn history(self, length: Duration) -> Self {
        Self { history: length, ..self }
    }

    /// The version of the state's form, in place of 1. Raise it when that form changes, or the steps of
    /// a script. A save of a higher version is neither loaded nor replaced.
    ///
    /// A save with a lower version, with another [`Game::version`](crate::Game::version) or from another
    /// build is refused if only their order tells its [steps](crate::Script::named) or its
    /// [timers](crate::Schedule::named) apart.
    pub const fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Vouches that the steps of scripts, and the timers with no name, have kept their order since this
    /// [`version`](Self::version). Saves from then on load although they lack names.
    ///
    /// This rescues the saves of a game that was released before it had named them.
    pub const fn same_order_since(self, version: u32) -> Self {
        Self { same_order_since: Some(version), ..self }
    }

    /// Loads a state of a lower [`version`](Self::version). It should change nothing if it fails.
    ///
    /// Without this, an older state is read as a present one. That is enough for a field that has
    /// gone, and for a new one with `#[serde(default)]`. A field with a new name needs
    /// `#[serde(alias)]`. In case that was forgotten, a save of the same version is refused if one of its
    /// structs has lost a field, and gained one that could hold its value.
    ///
    /// ```
    /// # use serde::{Deserialize, Serialize};
    /// # use tickwell_core::*;
    /// #[derive(Clone, Serialize, Deserialize)]
    /// struct Purse { cents: u32 }
    ///
    /// #[derive(Deserialize)]
    /// struct FirstPurse { dollars: u32 }
    ///
    /// impl Game for Purse {
    ///     const STATE: State<Self> = State::<Self>::whole().version(2).upgrade(|purse, old| {
    ///         purse.cents = 100 * old.read::<FirstPurse>()?.dollars;
    ///         Ok(())
    ///     });
    /// }
    /// ```
    pub const fn upgrade(self, upgrade: fn(&mut G, OldState) -> Result<(), Failure>) -> Self {
        Self { upgrade: Some(upgrade), ..self }
    }

    /// Whether a game with this declaration has saves. A host need not prepare for them otherwise.
    pub const fn can_be_saved(&self) -> bool {
        self.form.is_some()
    }

    /// The state by name.
    pub(crate) fn fields(&self, game: &mut G) -> Option<Fields> {
        match self.form {
            Some(form) => form.fields(game),
            None => self.fields?(game),
        }
    }

    pub(crate) fn declared(&self, game: &G) -> Result<&'static dyn Form<G>, SaveError> {
        self.form.filter(|_| (self.is_declared)(game)).ok_or(SaveError::NoState)
    }

    /// Encodes the state and the session `into` earlier memory. `buffer` is only room to work in.
    pub(crate) fn encode_all(
        &self,
        game: &mut G,
        buffer: &mut Encoded,
        into: &mut EncodedGame,
    ) -> Result<(), SaveError> {
        let state = self.declared(game)?;
        for (form, bytes) in [(self.session, &mut into.session), (Some(state), &mut into.state)] {
            if let Some(form) = form {
                form.encode(game, buffer)?;
                bytes.clone_from(&buffer.bytes);
            }
        }
        Ok(())
    }

    pub(crate) fn decode_all(&self, game: &mut G, all: &EncodedGame) -> Result<(), SaveError> {
        self.declared(game)?.decode(game, &all.state, None)?;
        self.session.map_or(Ok(()), |session| session.decode(game, &all.session, None))
    }
}
