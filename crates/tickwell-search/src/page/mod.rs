//! The page about a search: its finds, its progress over time, and maps of where it has been.
//!
//! It is one file, with no script. All that comes from the game or its author is escaped.

mod chart;
mod maps;

use std::fmt::Write;
use std::sync::Arc;

use base64::Engine;
use html_escape::encode_text;

pub(crate) use self::chart::History;
use crate::cause::{Cause, attempt};
use crate::crew::{Outcome, watched};
use crate::findings::{Effort, Find, write_whole};
use crate::shared::Shared;
use crate::util::lock;

const STYLE: &str = include_str!("style.css");

/// Writes the page, if the plan has one.
pub(crate) fn write(shared: &Arc<Shared>, effort: Effort, history: &History, finds: &[Find]) {
    let Some(path) = &shared.plan.page else { return };
    let title = encode_text(&format!("A search of {}", shared.subject.name())).into_owned();
    let controls = lock(&shared.controls).names();
    let controls = if controls.is_empty() { "keys at random".into() } else { controls.join(", ") };
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n<style>\n{STYLE}</style>\n\
         <h1>{title}</h1>\n<p>It played {effort}. Its controls were {}.</p>\n<h2>Finds</h2>\n",
        encode_text(&controls)
    );
    if finds.is_empty() {
        page += "<p>It found nothing wrong.</p>\n";
    }
    finds.iter().for_each(|find| page += &describe(shared, find));
    let _ = write!(
        page,
        "<h2>Progress</h2>\n{}<h2>Where it has been</h2>\n{}</html>\n",
        history.chart(finds),
        maps::draw(shared)
    );
    match write_whole(path, page.as_bytes()) {
        Ok(()) => shared.console.say(format_args!("The search's page is {path:?}.")),
        Err(error) => shared
            .console
            .say(format_args!("warning: cannot write the search's page {path:?}: {error}")),
    }
}

fn describe(shared: &Arc<Shared>, find: &Find) -> String {
    let (class, name) =
        if matches!(find.cause, Cause::Goal(_)) { ("route", "Route") } else { ("bug", "Bug") };
    let picture = picture_of(shared, find).map_or_else(String::new, |png| {
        let data = base64::prelude::BASE64_STANDARD.encode(png);
        format!(
            "<img alt=\"The game after tick {}\" src=\"data:image/png;base64,{data}\">",
            find.tick
        )
    });
    let command = match find.file() {
        Some(_) => format!("<pre>cargo run --release -- {}</pre>", encode_text(&find.options())),
        None => "<p>Its recording could not be written.</p>".into(),
    };
    format!(
        "<section class=\"{class}\">{picture}<div><p><b>{name}:</b> {}</p>\
         <p>It was found after {:.1} s, and its run has {} events.</p>{command}</div></section>\n",
        encode_text(&find.headline()),
        find.effort.elapsed.as_secs_f64(),
        find.events
    )
}

/// Drawing may be the very thing that goes wrong, so it is watched like any other run.
fn picture_of(shared: &Arc<Shared>, find: &Find) -> Option<Vec<u8>> {
    let (subject, recording, tick) =
        (Arc::clone(&shared.subject), find.recording.clone(), find.tick);
    let outcome = watched(shared.plan.patience, move |pulse| {
        attempt(|| Ok::<_, Cause>(subject.picture(&recording, tick, &pulse))).ok()??.to_png().ok()
    });
    let Ok(Outcome::Done(png)) = outcome else { return None };
    png
}
