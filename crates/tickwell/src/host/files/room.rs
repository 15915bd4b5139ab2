//! Says how large a file that grows all through a run may become.

use std::fmt;
use std::path::Path;

use crate::os::free_space;

/// How many more bytes a file may take, and what bounds that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Room {
    pub bytes: u64,
    bound: Bound,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bound {
    Limit(u64),
    Disk,
}

impl Room {
    /// For a file that has this `length`, and may have a `limit` of its own.
    pub fn of(path: &Path, length: u64, limit: Option<u64>) -> Option<Self> {
        // The file may have been deleted, and then still takes room on its folder's disk.
        Self::within(length, limit, free_space(path).or_else(|| free_space(path.parent()?)))
    }

    /// A file never grows larger than the space that it leaves free. That suits a disk of any size.
    fn within(length: u64, limit: Option<u64>, free: Option<u64>) -> Option<Self> {
        let own =
            limit.map(|it| Self { bytes: it.saturating_sub(length), bound: Bound::Limit(it) });
        let disk = free.map(|it| Self { bytes: it.saturating_sub(length) / 2, bound: Bound::Disk });
        own.into_iter().chain(disk).min_by_key(|room| room.bytes)
    }
}

/// Says why a file that has used up this room is not written further.
impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bound {
            Bound::Limit(limit) => write!(f, "it has reached its limit of {} MiB", limit >> 20),
            Bound::Disk => f.write_str("it has taken half of the room on its disk"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_stops_at_its_limit_or_when_it_is_as_large_as_what_is_free() {
        let room = |length, limit, free| Room::within(length, limit, free).map(|it| it.bytes);
        assert_eq!(room(0, None, Some(1000)), Some(500));
        assert_eq!(room(400, None, Some(600)), Some(100));
        assert_eq!(room(400, None, Some(300)), Some(0));
        assert_eq!(room(400, Some(450), Some(600)), Some(50));
        assert_eq!(room(400, Some(450), None), Some(50));
        assert_eq!(room(400, None, None), None);
    }
}
