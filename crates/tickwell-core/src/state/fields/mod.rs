//! A game's state as named values, so that two states can be compared.

mod flatten;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::Serialize;

/// A state as a list of paths and values, such as `enemies[2].health` and `40`.
/// The loop makes one from the game's declared [`State`](crate::State).
///
/// It prints a line for each field, with a tab between the path and the value.
///
/// ```
/// use tickwell_core::Fields;
///
/// #[derive(serde::Serialize)]
/// struct Ship { hull: [u8; 2] }
///
/// let [one, other] = [[9, 9], [9, 4]].map(|hull| Fields::of(&Ship { hull }).unwrap());
/// assert_eq!(one.differences(&other)[0].to_string(), "hull.1 is 9 in one and 4 in the other");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields(Vec<(String, String)>);

/// A field in which two states differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `enemies[2].health`.
    pub path: String,
    /// Its value in each state, or `None` where there is no such field.
    pub values: [Option<String>; 2],
}

impl Fields {
    /// Lists all that `state` serialises. It is `None` if that fails.
    pub fn of<T: Serialize + ?Sized>(state: &T) -> Option<Self> {
        flatten::flatten(state).ok().map(Self)
    }

    /// Reads what [`Display`](fmt::Display) has printed. It is `None` if a line has no tab.
    pub fn parse(text: &str) -> Option<Self> {
        let field =
            |line: &str| line.split_once('\t').map(|(path, value)| (path.into(), value.into()));
        text.lines().map(field).collect::<Option<_>>().map(Self)
    }

    /// The fields that differ, in their order. The order of a map or of a `HashSet` is no difference.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let mut others: BTreeMap<_, _> =
            other.0.iter().map(|(path, value)| (path, value)).collect();
        let difference = |path: &String, values: [Option<&String>; 2]| Difference {
            path: path.clone(),
            values: values.map(Option::<&String>::cloned),
        };
        let mut differences = Vec::new();
        for (path, value) in &self.0 {
            let others = others.remove(path);
            if others != Some(value) {
                differences.push(difference(path, [Some(value), others]));
            }
        }
        let only_other = other.0.iter().filter(|(path, _)| others.contains_key(path));
        differences.extend(only_other.map(|(path, value)| difference(path, [None, Some(value)])));
        differences
    }

    /// What to tell a user of two states: their first difference, or else the first place at which
    /// they list their fields in another order, as two `HashMap`s do.
    pub(crate) fn first_difference(&self, other: &Self) -> Option<Difference> {
        self.differences(other).into_iter().next().or_else(|| {
            let (one, other) = self.0.iter().zip(&other.0).find(|(one, other)| one.0 != other.0)?;
            let values = [one, other].map(|(path, _)| Some(path.clone()));
            Some(Difference { path: "a map's next entry".into(), values })
        })
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(path, value)| writeln!(f, "{path}\t{value}"))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "the state" } else { &self.path };
        let [one, other] = self.values.each_ref().map(|it| it.as_deref().unwrap_or("absent"));
        write!(f, "{path} is {one} in one and {other} in the other")
    }
}
