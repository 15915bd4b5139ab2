//! Copies that go into the memory of an earlier copy, so that a steady frame allocates nothing.

/// Implements `Clone` with a `clone_from` that keeps the memory of the fields that are named. A derived
/// one makes a new value instead. All other fields must be `Copy`.
///
/// The fields after a semicolon are trees. A tree cannot be refilled, so it is copied only if it differs.
macro_rules! clone_in_place {
    ($([$($generics:tt)*] for)? $type:path: $($field:tt),* $(; $($tree:tt),*)?) => {
        #[allow(clippy::needless_update, reason = "a type may have no other fields")]
        impl$(<$($generics)*>)? Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* $($($tree: self.$tree.clone(),)*)? ..*self }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
                $($($crate::reuse::clone_if_different(&mut self.$tree, &source.$tree);)*)?
                *self = Self {
                    $($field: core::mem::take(&mut self.$field),)*
                    $($($tree: core::mem::take(&mut self.$tree),)*)?
                    ..*source
                };
            }
        }
    };
}

pub(crate) use clone_in_place;

pub(crate) fn clone_if_different<T: Clone + PartialEq>(copy: &mut T, source: &T) {
    if copy != source {
        copy.clone_from(source);
    }
}
