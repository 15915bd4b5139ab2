//! Compares names as people type them.

/// A name without its letter case, spaces, underscores and hyphens.
pub(super) fn fold(name: &str) -> String {
    let is_joint = |it: char| it.is_whitespace() || it == '_' || it == '-';
    // At the end it joins nothing: it is the key in `Numpad-`.
    let minus = name.trim_end().ends_with('-').then_some('-');
    name.chars().filter(|it| !is_joint(*it)).flat_map(char::to_lowercase).chain(minus).collect()
}

/// The value of the first of the names that are most like `typed`, unless none is like it at all.
pub(super) fn nearest<'a, T>(
    typed: &str,
    names: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<T> {
    // The comparison's cost grows with the length, and no slip makes a name this long.
    let typed: String = fold(typed).chars().take(100).collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &fold(name));
    let scored = names.into_iter().map(|(name, value)| (likeness(name), value));
    scored.filter(|it| it.0 >= 0.5).min_by(|a, b| b.0.total_cmp(&a.0)).map(|it| it.1)
}
