//! Parses and writes the TOML of a bindings file.

use std::ops::Range;

use tickwell_core::{Binding, Bindings, Control, MouseButton};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::chord;
use super::error::{Fault, quoted};
use super::spelling::{nearest, normalise};

/// The newest version of the format that can be read.
const VERSION: i64 = 2;

/// Each press, and the search for conflicts, scans all the bindings, so their number is limited.
const MAX_ACTIONS: usize = 1024;
const MAX_BINDINGS: usize = 64;

/// One action as a file gives it.
pub(super) struct Entry {
    pub name: String,
    /// Where its name stands in the text, in bytes.
    pub offset: usize,
    /// Where its bindings stand.
    pub span: Range<usize>,
    pub bindings: Vec<Binding>,
}

/// The normal form of a bindings file: a list for each action, and each control by its own name.
///
/// It states a version only if it needs more than the first, so that older programs can read it.
pub fn bindings_to_toml(bindings: &Bindings<String>) -> String {
    let actions: String = bindings.iter().map(|(name, list)| entry_to_toml(name, list)).collect();
    match version_needed_by(bindings) {
        1 => format!("[actions]\n{actions}"),
        version => format!("version = {version}\n\n[actions]\n{actions}"),
    }
}

/// One action's line.
pub(super) fn entry_to_toml(name: &str, list: &[Binding]) -> String {
    toml::Table::from_iter([(name.to_owned(), list_to_toml(list))]).to_string()
}

pub(super) fn list_to_toml(list: &[Binding]) -> toml::Value {
    list.iter().map(Binding::to_string).collect::<Vec<_>>().into()
}

pub(super) fn version_needed_by(bindings: &Bindings<String>) -> i64 {
    let all = bindings.iter().flat_map(|(_, list)| list);
    let controls = all.flat_map(|binding| binding.holding.into_iter().chain([binding.control]));
    controls.map(first_version_with).max().unwrap_or(1)
}

/// Where the text gives its version's number, if it does.
pub(super) fn version_span(text: &str) -> Option<Range<usize>> {
    let stripped = strip_paste_artifacts(text);
    let top = DeTable::parse(&stripped).ok()?.into_inner();
    top.iter().find(|(key, _)| normalise(key.get_ref()) == "version").map(|(_, it)| it.span())
}

/// The oldest version of the format that has a name for the control.
fn first_version_with(control: Control) -> i64 {
    match control {
        Control::Letter(_) => 2,
        Control::Mouse(button) if button > MouseButton::Forward => 2,
        _ => 1,
    }
}

/// The actions in `text`, in its order.
pub(super) fn parse(text: &str) -> Result<Vec<Entry>, Fault> {
    let stripped = strip_paste_artifacts(text);
    let top = DeTable::parse(text).or_else(|_| DeTable::parse(&stripped));
    let top = top.map_err(|error| syntax_fault(text, &error))?.into_inner();
    // This comes first: a newer file may hold anything, and its version is then the true cause.
    for (_, version) in top.iter().filter(|(key, _)| normalise(key.get_ref()) == "version") {
        check_version(version.get_ref()).map_err(|fault| fault.at(text, version.span().start))?;
    }
    let mut entries = None;
    for (key, value) in &top {
        let fault = match (normalise(key.get_ref()).as_str(), value.get_ref()) {
            ("version", _) => continue,
            ("actions", DeValue::Table(table)) if entries.is_none() => {
                entries = Some(actions(text, table)?);
                continue;
            }
            ("actions", _) => {
                Fault::new("the actions must be one table", "put them under one [actions] line")
            }
            (_, value) => unknown_entry_fault(key.get_ref(), value),
        };
        return Err(fault.at(text, key.span().start));
    }
    Ok(entries.unwrap_or_default())
}

/// Quotes the line at fault, with the parser's own words for what is wrong there.
fn syntax_fault(text: &str, error: &toml::de::Error) -> Fault {
    let offset = error.span().map_or(0, |span| span.start);
    let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = quoted(text[start..].lines().next().unwrap_or_default().trim());
    let remedy = "give each action once, with its keys in straight quotes, as in \
                  jump = [\"Space\", \"Backslash\"], and start comments with #";
    Fault::new(format!("{line} is not valid TOML ({})", error.message()), remedy).at(text, offset)
}

/// Undoes what pasting from a web page or a chat adds: code fences and no-break spaces. Every byte
/// keeps its offset, so that errors point to the right line of the original.
fn strip_paste_artifacts(text: &str) -> String {
    let strip_line = |line: &str| match line.strip_prefix("```") {
        Some(language) => format!("###{language}"),
        None => line.replace('\u{a0}', "  "),
    };
    text.split_inclusive('\n').map(strip_line).collect()
}

fn check_version(value: &DeValue) -> Result<(), Fault> {
    let number =
        value.as_integer().and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok());
    match number.or_else(|| value.as_str()?.trim().parse().ok()) {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(Fault::new(
            format!("the file is version {newer}, and this program reads up to version {VERSION}"),
            "update the program, or move the file away",
        )),
        _ => Err(Fault::new("the version must be a whole number from 1", "write version = 1")),
    }
}

/// The error for an unknown key or table at the top level of the file.
fn unknown_entry_fault(name: &str, value: &DeValue) -> Fault {
    if value.is_table() {
        Fault::new(format!("unknown table {}", quoted(name)), "the only table is [actions]")
    } else if nearest(name, [("version", ())]).is_some() {
        Fault::new(format!("unknown key {}", quoted(name)), "did you mean \"version\"?")
    } else {
        Fault::new(format!("unknown key {}", quoted(name)), "put actions under an [actions] line")
    }
}

fn actions(text: &str, table: &DeTable) -> Result<Vec<Entry>, Fault> {
    let mut entries = Vec::new();
    for (key, value) in table {
        let name = key.get_ref().to_string();
        let offset = key.span().start;
        let fault = if entries.len() == MAX_ACTIONS {
            Fault::new(format!("there are more than {MAX_ACTIONS} actions"), "remove some")
        } else if name.trim().is_empty() || name.contains(char::is_control) {
            Fault::new(format!("{} cannot name an action", quoted(&name)), "use a plain word")
        } else if normalise(&name) == "version" && value.get_ref().is_integer() {
            Fault::new("the version is among the actions", "move it above the [actions] line")
        } else {
            let bindings = bindings(text, &name, value)?;
            entries.push(Entry { name, offset, span: value.span(), bindings });
            continue;
        };
        return Err(fault.at(text, offset));
    }
    Ok(entries)
}

fn bindings(text: &str, action: &str, value: &Spanned<DeValue>) -> Result<Vec<Binding>, Fault> {
    let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| &list[..]);
    let mut all = Vec::new();
    for item in items {
        let parsed = match item.get_ref() {
            _ if all.len() >= MAX_BINDINGS => Err(Fault::new(
                format!("{} has more than {MAX_BINDINGS} bindings", quoted(action)),
                "remove some",
            )),
            DeValue::String(chord) => chord::parse(chord),
            other => Err(Fault::new(
                format!("expected a name for {}, found {}", quoted(action), other.type_str()),
                "write names in quotes, as in \"1\" or [\"Space\", \"W\"], or [] for none",
            )),
        };
        all.extend(parsed.map_err(|fault| fault.at(text, item.span().start))?);
    }
    Ok(all)
}
