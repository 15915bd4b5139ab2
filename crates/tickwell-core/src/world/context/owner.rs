//! Which group a new task joins.

use crate::tasks::{Group, Status};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Owner {
    pub group: Option<Group>,
    /// The group that the task passes on to whatever it starts itself.
    pub scope: Option<Group>,
    /// What the running task has done to its own scope, which holds for its new tasks too.
    pub status: Status,
}

impl Owner {
    /// The owner of what is started by a task with this scope.
    #[inline]
    pub fn within(scope: Option<Group>) -> Self {
        Self { group: scope, scope, status: Status::Running }
    }

    /// The owner of a new task, which may have `named` a group of its own.
    pub fn of_new_task(self, named: Option<Group>) -> Self {
        let group = named.or(self.group);
        if group == self.scope { Self { group, ..self } } else { Self { group, ..Self::default() } }
    }
}
