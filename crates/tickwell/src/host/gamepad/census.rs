//! The system's own list of joysticks, which gilrs's reports are compared with.

use std::path::PathBuf;

use super::identity::{Identity, connections};

/// The joysticks that are plugged in. Each has a path that is new whenever it is plugged in.
pub struct Census(Vec<(Identity, PathBuf)>);

/// A device that has come or gone.
pub struct Change {
    pub identity: Identity,
    pub has_come: bool,
}

impl Census {
    /// It is `None` where the system has no such list.
    pub fn take() -> Option<Self> {
        connections().map(Self)
    }

    /// Takes the census again. A device that was plugged in again has both gone and come.
    pub fn update(&mut self) -> Option<Vec<Change>> {
        let now = connections()?;
        let gone = self.0.iter().filter(|it| !now.contains(it)).map(|it| (it, false));
        let come = now.iter().filter(|it| !self.0.contains(it)).map(|it| (it, true));
        let change =
            |(it, has_come): (&(Identity, _), _)| Change { identity: it.0.clone(), has_come };
        let changes = gone.chain(come).map(change).collect();
        self.0 = now;
        Some(changes)
    }
}
