//! Changes the bindings in a player's file, and leaves its comments, order and spelling as they are.

use tickwell_core::Bindings;

use super::format::{self, Entry, entry_to_toml, list_to_toml};

/// `text` with these bindings. `entries` are those of the text, under the names that the game has for
/// their actions. Actions that it lacks are added at its end, so the result must be checked.
pub(super) fn update(text: &str, entries: &[Entry], bindings: &Bindings<String>) -> String {
    let mut changes = Vec::new();
    let mut added = String::new();
    for (name, list) in bindings.iter() {
        match entries.iter().find(|entry| entry.name == *name) {
            Some(entry) if entry.bindings == list => {}
            Some(entry) => changes.push((entry.span.clone(), list_to_toml(list).to_string())),
            None => added += &entry_to_toml(name, list),
        }
    }
    match (format::version_needed_by(bindings), format::version_span(text)) {
        (1, _) => {}
        (version, Some(span)) => changes.push((span, version.to_string())),
        (version, None) => changes.push((0..0, format!("version = {version}\n\n"))),
    }
    // The last change is made first, so that the places of the others stay right.
    changes.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = text.to_owned();
    changes.into_iter().for_each(|(span, new)| text.replace_range(span, &new));
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    // A file with nothing but comments has no table yet.
    if format::parse(&format!("{text}[actions]")).is_ok() {
        text += "[actions]\n";
    }
    text + &added
}
