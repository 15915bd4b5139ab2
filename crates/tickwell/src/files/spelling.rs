//! Compares names as people type them.

/// A name without its letter case, spaces, underscores and hyphens.
pub(super) fn normalise(name: &str) -> String {
    let is_separator = |it: char| it.is_whitespace() || it == '_' || it == '-';
    // A hyphen at the end is kept, because there it is the minus key, as in `Numpad-`.
    let minus = name.trim_end().ends_with('-').then_some('-');
    name.chars().filter(|it| !is_separator(*it)).flat_map(char::to_lowercase).chain(minus).collect()
}

/// Returns the value of the name most similar to `typed`, or `None` if none is close. The first name
/// wins a tie.
pub(super) fn nearest<'a, T>(
    typed: &str,
    names: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<T> {
    // The comparison's cost grows with the length, and no typo makes a name this long.
    let typed: String = normalise(typed).chars().take(100).collect();
    let similarity = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &normalise(name));
    let scored = names.into_iter().map(|(name, value)| (similarity(name), value));
    scored.filter(|it| it.0 >= 0.5).min_by(|a, b| b.0.total_cmp(&a.0)).map(|it| it.1)
}
