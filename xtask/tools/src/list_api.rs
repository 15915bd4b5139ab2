//! Prints the public API in the rustdoc JSON file that it is given, an item a line.

use std::collections::BTreeSet;

use public_api::PublicItem;
use public_api::tokens::Token;

/// Auto traits that no program relies on.
const UNUSED: [&str; 5] =
    ["Freeze for", "UnwindSafe for", "Unpin for", "StructuralPartialEq for", " !S"];

/// Methods that follow from the `impl` line above them.
const IMPLIED: [&str; 9] = [
    "::clone(",
    "::fmt(",
    "::eq(",
    "::cmp(",
    "::partial_cmp(",
    "::hash<",
    "::serialize<",
    "::deserialize<",
    "__clap",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("name a file of rustdoc's JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut seen = BTreeSet::new();
    for line in api.items().map(shorten) {
        let is_noise = UNUSED.iter().chain(&IMPLIED).any(|part| line.contains(part));
        if !is_noise && seen.insert(line.clone()) {
            println!("{line}");
        }
    }
    Ok(())
}

/// Leaves out the modules in the paths that an item mentions, since those of other crates are often
/// private ones, which may move. The path of the item itself stays whole.
fn shorten(item: &PublicItem) -> String {
    let mut line = String::new();
    let mut path = String::new();
    let mut is_own_name = !item.to_string().starts_with("impl");
    for token in item.tokens() {
        let text = token.text();
        let is_module =
            matches!(token, Token::Identifier(_)) && text.starts_with(char::is_lowercase);
        if !is_own_name && (is_module || (text == "::" && !path.is_empty())) {
            path += text;
            continue;
        }
        if path.ends_with("::") {
            path.clear();
        }
        line += &std::mem::take(&mut path);
        line += text;
        is_own_name &= !matches!(text, "(" | ":" | "<" | "=");
    }
    line + &path
}
