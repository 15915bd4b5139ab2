//! What the doctests cannot see: a page or a snippet that escapes them, and a link to nowhere.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = "../..";

/// The top README, docs/, and the READMEs that continue the manual beside what they describe.
const PLACES: [&str; 6] = [
    "README.md",
    "docs",
    "crates/tickwell/examples/README.md",
    "crates/tickwell-cli/README.md",
    "games/moby-dick/README.md",
    "integrations/README.md",
];

/// All Markdown in those places, each with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let mut waiting = PLACES.map(|place| Path::new(ROOT).join(place)).to_vec();
    let mut pages = Vec::new();
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "md") {
            let text = fs::read_to_string(&path).unwrap();
            pages.push((path, text));
        }
    }
    pages
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|it| it.is_alphanumeric() || "-_".contains(*it)).collect()
}

#[test]
fn every_rust_snippet_is_a_doctest() {
    let included = include_str!(concat!(env!("OUT_DIR"), "/pages.rs"));
    for (path, text) in pages() {
        let page = path.strip_prefix(ROOT).unwrap().to_str().unwrap().replace('\\', "/");
        for fence in text.lines().filter_map(|line| line.trim_start().strip_prefix("```")) {
            let escapes = fence.contains("ignore") || fence == "rs";
            assert!(!escapes, "{page}: mark code `rust` to compile it, or else `text`: {fence}");
            let is_wired = included.contains(&format!("{page:?}"));
            assert!(
                is_wired || !fence.starts_with("rust"),
                "{page} must be in docs/ or docs/guide/"
            );
        }
    }
}

#[test]
fn every_link_within_the_repository_leads_somewhere() {
    let mut broken = Vec::new();
    for (path, text) in pages() {
        let prose = text.split('`').step_by(2).collect::<String>();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !target.exists()
                || !(heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading))
            {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
