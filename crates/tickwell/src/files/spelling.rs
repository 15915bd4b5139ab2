//! Compares names as people type them.

/// A name without its letter case, spaces, underscores and hyphens.
pub(super) fn normalise(name: &str) -> String {
    let is_separator = |it: char| it.is_whitespace() || it == '_' || it == '-';
    // A hyphen at the end is kept, because there it is the minus key, as in `Numpad-`.
    let minus = name.trim_end().ends_with('-').then_some('-');
    name.chars().filter(|it| !is_separator(*it)).flat_map(char::to_lowercase).chain(minus).collect()
}

/// The value of the name that `typed` is a typo for. A wrong hint is worse than none, so there is
/// none if names with different values fit.
pub(super) fn nearest<'a, T: PartialEq>(
    typed: &str,
    names: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<T> {
    let typed = normalise(typed);
    let mut fitting = names.into_iter().filter(|(name, _)| is_typo(&typed, &normalise(name)));
    let (_, first) = fitting.next()?;
    fitting.all(|(_, value)| value == first).then_some(first)
}

/// Whether one slip of a finger turns `name` into `typed`, and is unlikely to be another word.
fn is_typo(typed: &str, name: &str) -> bool {
    let non_letters = |text: &str| text.replace(char::is_alphabetic, "");
    // A new last letter adds a meaning, as in `CtrlS`, unless it only repeats the one before.
    let is_extended = typed.strip_prefix(name).is_some_and(|extra| !name.ends_with(extra));
    // The comparison's cost grows with the length, and no name is this long.
    (4..100).contains(&typed.chars().count())
        && typed.chars().next() == name.chars().next()
        && non_letters(typed) == non_letters(name)
        && !is_extended
        && strsim::osa_distance(typed, name) <= 1
}
