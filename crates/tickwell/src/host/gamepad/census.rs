//! The system's own list of joysticks, which gilrs's reports are compared with.

use std::path::PathBuf;

use super::identity::{Identity, connections};

/// The joysticks that are plugged in. Each has a path that is new whenever it is plugged in.
#[derive(Default)]
pub struct Census(Vec<(Identity, PathBuf)>);

impl Census {
    /// It is `None` where the system has no such list.
    pub fn take() -> Option<Self> {
        connections().map(Self)
    }

    pub fn devices(&self) -> impl Iterator<Item = &Identity> {
        self.0.iter().map(|it| &it.0)
    }

    /// The devices that the other census has not. One that was plugged in again counts as another.
    pub fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Identity> {
        self.0.iter().filter(|it| !other.0.contains(it)).map(|it| &it.0)
    }

    pub fn only(&self, is_kept: impl Fn(&Identity) -> bool) -> Self {
        Self(self.0.iter().filter(|it| is_kept(&it.0)).cloned().collect())
    }
}
