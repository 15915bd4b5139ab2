//! A heat map of the places of each context.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use html_escape::encode_text;
use tickwell_core::host::Numbers;

use crate::archive::Region;
use crate::cause::{Stop, attempt};
use crate::cells::{Change, FLOAT, LARGEST_PLAIN_VALUE};
use crate::crew::{Outcome, watched};
use crate::play::Play;
use crate::shared::Shared;
use crate::subject::Mode;
use crate::trail::Trail;
use crate::util::lock;

const MAX_MAPS: usize = 36;
const MAX_SPOTS: usize = 8192;
const MAX_NAMED_CHANGES: usize = 4;

struct Map {
    /// The visits to each spot.
    visits: BTreeMap<[i32; 2], u64>,
    changes: Vec<Change>,
    axes: Vec<u64>,
    progress: Option<i64>,
    distance: u32,
    first: Option<Trail>,
}

impl Map {
    fn of(region: &Region) -> Self {
        let mut visits = BTreeMap::new();
        // The cells may have had other sizes at first, so only the size with the most places is drawn.
        let mut scales = BTreeMap::new();
        region.place_nodes().for_each(|node| *scales.entry(node.scale).or_insert(0_u32) += 1);
        let scale = scales.into_iter().max_by_key(|(_, places)| *places).map(|(scale, _)| scale);
        for node in region.place_nodes().filter(|node| Some(node.scale) == scale).take(MAX_SPOTS) {
            let Some(spot) = node.spot else { continue };
            *visits.entry(spot).or_insert(0) += 1 + u64::from(node.visits);
        }
        let first = region.nodes().first().map(|node| node.trail.clone());
        Self {
            visits,
            changes: region.changes.clone(),
            axes: region.grid.iter().flat_map(|it| &it.axes).map(|axis| axis.path).collect(),
            progress: region.depth.progress,
            distance: region.distance,
            first,
        }
    }

    fn to_svg(&self) -> String {
        let bounds = |axis: usize| {
            let along = self.visits.keys().map(|spot| i64::from(spot[axis]));
            let least = along.clone().min().unwrap_or(0);
            (least - 1, along.max().unwrap_or(0) - least + 3)
        };
        let ((left, width), (top, height)) = (bounds(0), bounds(1));
        let most = self.visits.values().copied().max().unwrap_or(0).max(2) as f64;
        let mut svg = format!(
            "<svg role=\"img\" shape-rendering=\"crispEdges\" viewBox=\"0 0 {width} {height}\">"
        );
        for ([x, y], visits) in &self.visits {
            let heat = (*visits as f64).ln() / most.ln();
            let (x, y, hue, light) = (
                i64::from(*x) - left,
                i64::from(*y) - top,
                250.0 + 160.0 * heat,
                35.0 + 35.0 * heat,
            );
            let _ =
                write!(svg, "<path d=\"M{x} {y}h1v1h-1\" fill=\"hsl({hue:.0} 85% {light:.0}%)\"/>");
        }
        svg + "</svg>"
    }

    /// Names the axes, and what has changed on the way in.
    fn caption(&self, numbers: &Numbers) -> String {
        let plain = self.changes.iter().filter(|change| change.to.abs() < LARGEST_PLAIN_VALUE);
        let named = plain.filter_map(|change| Some((numbers.path(change.path)?, change.to as f32)));
        let mut named: Vec<_> = named.collect();
        named.sort_by_key(|(path, _)| (path.matches('.').count(), *path));
        let values =
            named.iter().take(MAX_NAMED_CHANGES).map(|(path, value)| format!("{path} = {value}"));
        let values: Vec<_> =
            self.progress.map(|it| format!("progress = {it}")).into_iter().chain(values).collect();
        let mut caption = format!("From tick {}", self.distance);
        if !values.is_empty() {
            let _ = write!(caption, ", with {}", values.join(", "));
        }
        let names = self
            .axes
            .iter()
            .filter_map(|path| numbers.path(*path).or_else(|| numbers.path(path ^ FLOAT)));
        names
            .zip(["Across", "Down"])
            .for_each(|(name, way)| _ = write!(caption, ". {way}: {name}"));
        caption + "."
    }
}

pub(super) fn draw(shared: &Arc<Shared>) -> String {
    let archive = lock(&shared.archive);
    let mut regions: Vec<_> =
        archive.regions().iter().filter(|it| !it.is_paused && it.places > 1).collect();
    regions.retain(|it| it.grid.is_some());
    let count = regions.len();
    regions.sort_by_key(|it| (!it.is_novel, std::cmp::Reverse(it.spent)));
    let mut maps: Vec<_> = regions.into_iter().take(MAX_MAPS).map(Map::of).collect();
    drop(archive);
    if maps.is_empty() {
        return "<p>The search found no position in the game's state, so there is no map.</p>\n"
            .into();
    }
    maps.sort_by_key(|map| (map.progress, map.distance));
    let (shown, subject) = (maps.len(), Arc::clone(&shared.subject));
    let figures = watched(shared.plan.patience, move |pulse| {
        let (mut play, mut figures) = (Play::new(&subject, Mode::Quick, &pulse, 0), String::new());
        for map in &maps {
            let mut numbers = Numbers::with_paths();
            let _ = attempt::<_, Stop>(|| {
                map.first.iter().try_for_each(|trail| play.go_to(trail))?;
                play.running().read_numbers(&mut numbers);
                Ok(())
            });
            let caption = map.caption(&numbers);
            let _ = writeln!(
                figures,
                "<figure>{}<figcaption>{}</figcaption></figure>",
                map.to_svg(),
                encode_text(&caption)
            );
        }
        figures
    });
    let figures = if let Ok(Outcome::Done(figures)) = figures { figures } else { String::new() };
    format!(
        "<p>Each map is one context, such as a level with a certain door open. These are {shown} of {count}. \
         Yellow places were passed most often, and blue ones least.</p>\n<div class=\"maps\">\n{figures}</div>\n"
    )
}
