//! Says why a line of a bindings file is not TOML. The parser's own words can mislead: it takes
//! `insert` for a misspelled `inf`, and speaks of a float.

use super::error::{Fault, quoted};

pub(super) fn syntax_fault(text: &str, error: &toml::de::Error) -> Fault {
    let offset = error.span().map_or(0, |span| span.start);
    let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let (cause, remedy) = if line.contains(['“', '”', '„', '‘', '’']) {
        ("its quotes are curly", "use straight quotes (\")")
    } else if line.contains(|it: char| it.is_whitespace() && it > '\u{a0}') {
        ("it has an unusual space", "use ordinary spaces")
    } else if line.contains('\\') {
        (error.message(), "write the \\ key as \"Backslash\"")
    } else {
        match outside_quotes(line) {
            None => ("a quote is not closed", "end each name with the quote that it begins with"),
            Some(bare) if has_bare_name(line, &bare) => {
                ("quotes are missing", "put each name in quotes, as in jump = [\"Space\", \"W\"]")
            }
            Some(_) => (
                error.message(),
                "give each name once, like jump = [\"Space\", \"W\"], and start comments with #",
            ),
        }
    };
    Fault::new(format!("{} is not valid TOML ({cause})", quoted(line.trim())), remedy)
        .at(text, offset)
}

/// The line without its strings and its comment, or `None` if a string has no end.
fn outside_quotes(line: &str) -> Option<String> {
    let mut bare = String::new();
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match character {
            '#' => break,
            '"' | '\'' => _ = characters.find(|it| *it == character)?,
            // Other languages begin a comment like this, and its words are not names.
            ';' | '/' if line.contains(['"', '\'']) => break,
            _ => bare.push(character),
        }
    }
    Some(bare)
}

/// Whether a word stands where a name in quotes belongs: after `=`, or in a list's later line.
fn has_bare_name(line: &str, bare: &str) -> bool {
    let value = match bare.split_once('=') {
        Some((_, value)) => value,
        None if line.contains(',') && !bare.contains(':') => bare,
        None => return false,
    };
    value.contains(char::is_alphabetic)
}
