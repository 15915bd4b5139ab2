//! Which group a new task joins.

use crate::tasks::Group;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Owner {
    pub group: Option<Group>,
    /// The group that the task passes on to whatever it starts itself.
    pub scope: Option<Group>,
}

impl Owner {
    /// The owner of what is started by a task with this scope.
    #[inline]
    pub fn within(scope: Option<Group>) -> Self {
        Self { group: scope, scope }
    }

    /// The owner of a new task, which may have `named` a group of its own.
    pub fn of_new_task(self, named: Option<Group>) -> Self {
        let group = named.or(self.group);
        Self { group, scope: self.scope.filter(|_| self.scope == group) }
    }
}
