//! The TOML of the settings file and the best times file.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::DeTable;

use crate::player_name::tidy_name;
use crate::{BestTime, BestTimes, Priorities, Priority, PriorityTarget};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: Option<toml::Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    priority: PriorityTable,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct PriorityTable {
    process: Option<Spanned<String>>,
    main_thread: Option<Spanned<String>>,
    cloud_thread: Option<Spanned<String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BestTimesFile {
    version: u32,
    #[serde(default)]
    win: Vec<BestTime>,
}

pub fn settings(priorities: Priorities) -> String {
    let [process, main, cloud] = PriorityTarget::ALL.map(|target| priorities.of(target));
    format!(
        "version = {VERSION}\n\n[priority]\nprocess = \"{process}\"\nmain_thread = \"{main}\"\n\
         cloud_thread = \"{cloud}\"\n"
    )
}

pub fn parse_settings(text: &str) -> Result<Priorities, String> {
    let PriorityTable { process, main_thread, cloud_thread } =
        parse::<SettingsFile>(text)?.priority;
    let mut priorities = Priorities::default();
    for (target, name) in PriorityTarget::ALL.into_iter().zip([process, main_thread, cloud_thread])
    {
        let Some(name) = name else { continue };
        let level = level(target, name.get_ref());
        priorities.set(level.map_err(|why| on_line(text, name.span().start, &why))?);
    }
    Ok(priorities)
}

pub fn best_times(times: &BestTimes) -> Result<String, toml::ser::Error> {
    toml::to_string(&BestTimesFile { version: VERSION, win: times.entries().to_vec() })
}

pub fn parse_best_times(text: &str) -> Result<BestTimes, String> {
    let mut times = BestTimes::default();
    for win in parse::<BestTimesFile>(text)?.win {
        times.enter(BestTime { name: tidy_name(&win.name), ..win });
    }
    Ok(times)
}

/// Checks the version first, since a file of another version may have any shape.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let stripped = strip_paste_artifacts(text);
    let text = if DeTable::parse(text).is_ok() { text } else { &stripped };
    let offset = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
    let explain = |error: toml::de::Error| on_line(text, offset(&error), error.message().trim());
    if let Err(error) = DeTable::parse(text) {
        let line = text.lines().nth(line_number(text, offset(&error)) - 1);
        return Err(match line.and_then(slip_in) {
            Some(slip) => on_line(text, offset(&error), &slip),
            None => explain(error),
        });
    }
    match toml::from_str::<Versioned>(text).map_err(explain)?.version {
        Some(toml::Value::Integer(version)) if version == i64::from(VERSION) => {
            toml::from_str(text).map_err(explain)
        }
        Some(toml::Value::Integer(other)) => {
            Err(format!("it has version {other}, and this game reads version {VERSION}"))
        }
        _ => Err(format!("it must begin with the line version = {VERSION}, with no quotes")),
    }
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

/// The usual slip that keeps a line from being TOML. The parser's own words can mislead: it takes
/// `idle` for a misspelled `inf`, and speaks of a float.
fn slip_in(line: &str) -> Option<String> {
    let (key, value) = line.split_once('=')?;
    let key = key.trim();
    let value = value.trim();
    match value.chars().next() {
        None | Some('#') => Some("the value is missing after the =".into()),
        Some('“' | '”' | '„' | '‘' | '’') => {
            Some("use straight quotes (\"), not curly ones".into())
        }
        Some(quote @ ('"' | '\'')) if !value[1..].contains(quote) => {
            Some(format!("a quote is not closed: end the value with {quote}"))
        }
        Some(first) if first.is_alphabetic() => {
            let words = value.split('#').next()?.trim_end().trim_end_matches(['"', '\'']);
            Some(format!("quotes are missing: write {} = {words:?}", key.escape_debug()))
        }
        Some(_) => None,
    }
}

/// Finds a priority by name. `Below normal`, `below-normal` and `BelowNormal` all mean the same.
fn level(target: PriorityTarget, name: &str) -> Result<Priority, String> {
    let letters = |name: &str| name.to_lowercase().replace([' ', '\u{a0}', '-', '_'], "");
    let levels = target.levels();
    levels.iter().copied().find(|level| letters(&level.to_string()) == letters(name)).ok_or_else(
        || {
            let names: Vec<String> = levels.iter().map(Priority::to_string).collect();
            format!("{name:.40?} is not one of {}", names.join(", "))
        },
    )
}

fn on_line(text: &str, offset: usize, why: &str) -> String {
    format!("line {}: {why:.300}", line_number(text, offset))
}

fn line_number(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
