//! Loads and saves a game's bindings, matching its actions to the names in a file.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwell_core::{Bindings, Context, Failure};

use super::error::{Fault, FileError, quoted};
use super::format::{self, bindings_to_toml};
use super::spelling::{nearest, normalise};
use super::update::update;
use super::write::keep_copy;
use super::{read_text, write_atomically};

/// Keeps [`Bindings`] in a TOML file that players can edit.
///
/// An action goes by its serde name, so it must be a unit variant or a string.
///
/// ```
/// use tickwell::{Bindings, BindingsFile, Key};
///
/// #[derive(Clone, PartialEq, serde::Serialize)]
/// #[serde(rename_all = "snake_case")]
/// enum Act { Jump, Duck }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("bindings.toml");
/// std::fs::write(&path, "[actions]\njump = 'w'")?;
/// let mut bindings = Bindings::new().with(Act::Jump, Key::Space).with(Act::Duck, Key::KeyS);
/// bindings.load(&path)?;
/// assert_eq!(bindings.of(Act::Jump), [Key::KeyW.into()]);
/// assert_eq!(bindings.of(Act::Duck), [Key::KeyS.into()]);
/// # Ok::<(), tickwell::Failure>(())
/// ```
///
/// Code fences and no-break spaces, which come with pasted text, are ignored. `Mouse2` and `Mouse3`
/// are refused, because games disagree on which is the right button. Only `+` makes a chord, so
/// `Ctrl-S` is refused.
pub trait BindingsFile: Sized {
    /// Applies the file on top of the defaults in `self`, and says whether there was a file.
    ///
    /// Actions that the file leaves out keep their bindings. It may name only actions that `self`
    /// lists, so [`set`](Bindings::set) an empty list for one that is unbound by default. After an
    /// error nothing has changed.
    fn load(&mut self, path: &Path) -> Result<bool, FileError>;

    /// As [`load`](Self::load), from a game's hook. A recording keeps the result, so that a replay
    /// has the same bindings, or the same error, and reads no file.
    fn load_recorded<G>(&mut self, cx: &mut Context<G>, path: &Path) -> Result<bool, Failure>
    where
        Self: Clone + Serialize + DeserializeOwned,
    {
        let read = || {
            let mut loaded = self.clone();
            loaded.load(path).map(|found| (loaded, found)).map_err(|error| error.to_string())
        };
        let found;
        (*self, found) = cx.recorded(read)??;
        Ok(found)
    }

    /// Writes the bindings, [atomically](write_atomically). In a file that is there, only the actions
    /// that have changed are rewritten, so the player's comments stay.
    ///
    /// A file that this game cannot load, such as one with a typing error or one from a newer build,
    /// is first copied to its name with `.old` added.
    fn save(&self, path: &Path) -> Result<(), FileError>;
}

impl<A: Clone + PartialEq + Serialize> BindingsFile for Bindings<A> {
    fn load(&mut self, path: &Path) -> Result<bool, FileError> {
        let Some(text) = read_text(path)? else { return Ok(false) };
        *self = apply_file(self, &text).map_err(|fault| fault.in_file(path))?;
        Ok(true)
    }

    fn save(&self, path: &Path) -> Result<(), FileError> {
        let mut named = Bindings::new();
        let names = names(self).map_err(|fault| fault.in_file(path))?;
        for ((name, _), (_, list)) in names.into_iter().zip(self.iter()) {
            named.set(name, list.iter().copied());
        }
        let text = bindings_to_toml(&named);
        // Never replace a good file with one that the next start would refuse.
        format::parse(&text).map_err(|fault| fault.in_file(path))?;
        let old = read_text(path);
        if old == Ok(None) {
            return write_atomically(path, &text);
        }
        match old.ok().flatten().and_then(|old| updated(&old, &named)) {
            Some(updated) => write_atomically(path, &updated),
            None => keep_copy(path).and_then(|()| write_atomically(path, &text)),
        }
    }
}

/// The `old` text with these bindings, unless that cannot be done without a loss.
fn updated(old: &str, bindings: &Bindings<String>) -> Option<String> {
    let known = names(bindings).ok()?;
    let mut entries = format::parse(old).ok()?;
    for entry in &mut entries {
        entry.name = find_action(&known, &entry.name).ok()?.clone();
    }
    let text = update(old, &entries, bindings);
    (apply_file(bindings, &text).ok()? == *bindings).then_some(text)
}

/// Reads a bindings file whatever its actions are, in its order. For tools: the file must exist.
pub fn read_bindings(path: &Path) -> Result<Bindings<String>, FileError> {
    let text = read_text(path)?.ok_or_else(|| Fault::new("no such file", "check the path"));
    let entries = text.and_then(|text| format::parse(&text)).map_err(|it| it.in_file(path))?;
    let mut bindings = Bindings::new();
    entries.into_iter().for_each(|entry| bindings.set(entry.name, entry.bindings));
    Ok(bindings)
}

fn apply_file<A>(defaults: &Bindings<A>, text: &str) -> Result<Bindings<A>, Fault>
where
    A: Clone + PartialEq + Serialize,
{
    let known = names(defaults)?;
    let mut bindings = defaults.clone();
    let mut seen = Vec::new();
    for entry in format::parse(text)? {
        let action =
            find_action(&known, &entry.name).map_err(|fault| fault.at(text, entry.offset))?;
        if seen.contains(&action) {
            let cause = format!("the action {} is given twice", quoted(&entry.name));
            return Err(Fault::new(cause, "put its bindings in one list").at(text, entry.offset));
        }
        seen.push(action);
        bindings.set(action.clone(), entry.bindings);
    }
    Ok(bindings)
}

/// Each action with its name, in order.
fn names<A>(bindings: &Bindings<A>) -> Result<Vec<(String, &A)>, Fault>
where
    A: Clone + PartialEq + Serialize,
{
    let mut names: Vec<(String, &A)> = Vec::new();
    for (action, _) in bindings.iter() {
        match toml::Value::try_from(action) {
            Ok(toml::Value::String(name)) if names.iter().all(|it| it.0 != name) => {
                names.push((name, action));
            }
            _ => {
                let cause = format!("the game's action {} has no name of its own", names.len() + 1);
                return Err(Fault::new(cause, "serialise each as a unit variant or a string"));
            }
        }
    }
    Ok(names)
}

/// The action with just this name, or else the only one that is spelled like it.
fn find_action<'a, A>(known: &[(String, &'a A)], name: &str) -> Result<&'a A, Fault> {
    let normalised = normalise(name);
    let mut alike = known.iter().filter(|it| normalise(&it.0) == normalised);
    let only_alike = || alike.next().filter(|_| alike.next().is_none());
    known.iter().find(|it| it.0 == name).or_else(only_alike).map(|it| it.1).ok_or_else(|| {
        let names = known.iter().map(|it| it.0.as_str());
        let remedy = match nearest(name, names.clone().zip(names.clone())) {
            Some(near) => format!("did you mean \"{near}\"?"),
            None => format!("remove it, or use one of [{}]", names.collect::<Vec<_>>().join(", ")),
        };
        Fault::new(format!("no action is called {}", quoted(name)), remedy)
    })
}
