//! Keeps a search's archive in a folder, so that a later search goes on from it.
//!
//! A file holds trails, and no states. So it outlasts changes to the game, and the files of several
//! machines can simply lie side by side. `docs/formats.md` describes it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tickwell_core::Failure;

use crate::findings::write_whole;
use crate::shared::Shared;
use crate::trail::{Move, Origin, Trail};
use crate::util::{Map, lock};

const SIGNATURE: &[u8; 16] = b"Tickwell search\n";
const VERSION: u8 = 1;
const EXTENSION: &str = "search";
const MAX_FILE_BYTES: u64 = 256 << 20;
/// A search plays again all that it has loaded, so each of a file's three parts has no more than about this
/// many stretches of play.
const MAX_LINKS: usize = 1 << 17;
/// No search makes a run this long, which is 19 hours at 60 ticks a second.
const MAX_STEPS: u32 = 1 << 22;

/// This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
struct Contents {
    game: String,
    /// Each comes after its parent.
    links: Vec<Link>,
}

/// This is stored data: add new variants at the end.
#[derive(Serialize, Deserialize)]
enum Link {
    Root(Origin),
    After { parent: usize, moves: Vec<Move> },
}

pub(crate) struct Folder {
    path: PathBuf,
    game: String,
    /// The files that have been loaded, which the new one replaces.
    loaded: Vec<PathBuf>,
    /// Their trails, with each file's in its own order, and the files in turns.
    trails: Vec<Trail>,
}

impl Folder {
    /// Loads the plan's folder, if it has one. A file that cannot be used is named, and left as it is.
    pub fn open(shared: &Shared) -> Option<Self> {
        let mut this = Self {
            path: shared.plan.archive_folder.clone()?,
            game: shared.subject.name(),
            loaded: Vec::new(),
            trails: Vec::new(),
        };
        let files = files_in(&this.path).unwrap_or_else(|error| {
            shared.console.say(format_args!(
                "warning: cannot read the search's folder {:?}: {error}",
                this.path
            ));
            Vec::new()
        });
        let (mut all, mut room) = (Vec::new(), shared.plan.memory_for_archive());
        for file in files {
            match read(&file, &this.game, &mut room) {
                Ok(trails) => {
                    all.extend(trails.into_iter().enumerate());
                    this.loaded.push(file);
                }
                Err(problem) => shared
                    .console
                    .say(format_args!("warning: the search leaves out {file:?}: {problem}")),
            }
        }
        all.sort_by_key(|(place, _)| *place);
        this.trails = all.into_iter().map(|(_, trail)| trail).collect();
        let own = this.trails.iter().rev().filter(|it| it.origin().is_like(shared.root.origin()));
        lock(&shared.stored).extend(own.cloned());
        Some(this)
    }

    /// Writes one file with the finds, the places and what was loaded. The furthest places come first, so
    /// that the next search is soon back at them.
    pub fn write(self, shared: &Shared) {
        let finds: Vec<_> = lock(&shared.entries).iter().map(|entry| entry.trail.clone()).collect();
        let archive = lock(&shared.archive);
        let mut regions: Vec<_> = archive.regions().iter().collect();
        regions.sort_by_key(|it| Reverse((it.is_novel, it.depth)));
        let places: Vec<_> =
            regions.iter().flat_map(|it| it.place_nodes()).map(|it| it.trail.clone()).collect();
        drop(archive);
        // A search that had no time to play it all again may not have come as far as the earlier ones.
        let parts = match lock(&shared.stored).is_empty() {
            true => [&finds, &places, &self.trails],
            false => [&finds, &self.trails, &places],
        };
        let mut listing = Listing::default();
        let fits = parts.map(|trails| listing.add(trails));
        if fits.contains(&false) {
            shared.console.say("warning: the search's archive is full, so it leaves out the places nearest the start");
        }
        if let Err(problem) = self.replace_files(listing.links) {
            shared
                .console
                .say(format_args!("warning: cannot keep the search in {:?}: {problem}", self.path));
        }
    }

    fn replace_files(&self, links: Vec<Link>) -> Result<(), Failure> {
        let body = postcard::to_allocvec(&Contents { game: self.game.clone(), links })?;
        let bytes =
            [&SIGNATURE[..], &[VERSION], &crc32fast::hash(&body).to_le_bytes(), &body].concat();
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err("it would take more than 256 MiB".into());
        }
        let name =
            format!("{:016x}.{EXTENSION}", tickwell_core::checksum(&body).unwrap_or_default());
        let path = self.path.join(name);
        write_whole(&path, &bytes)?;
        for old in self.loaded.iter().filter(|old| **old != path) {
            fs::remove_file(old).or_else(ignore_missing)?;
        }
        Ok(())
    }
}

fn ignore_missing<T: Default>(error: io::Error) -> io::Result<T> {
    if error.kind() == io::ErrorKind::NotFound { Ok(T::default()) } else { Err(error) }
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listing.or_else(ignore_missing)?;
    files.retain(|path| path.extension().is_some_and(|it| it == EXTENSION) && path.is_file());
    files.sort();
    Ok(files)
}

/// `room` is the memory that is left for trails.
fn read(path: &Path, game: &str, room: &mut usize) -> Result<Vec<Trail>, Failure> {
    const DAMAGED: &str = "it is damaged";
    if fs::metadata(path)?.len() > MAX_FILE_BYTES {
        return Err("it is larger than 256 MiB".into());
    }
    let bytes = fs::read(path)?;
    let rest = bytes.strip_prefix(SIGNATURE).ok_or("it is not the archive of a search")?;
    let ([version, crc @ ..], body) = rest.split_first_chunk::<5>().ok_or(DAMAGED)?;
    if *version != VERSION {
        return Err(format!("it has format {version}, which needs a newer Tickwell").into());
    }
    let is_whole = crc32fast::hash(body) == u32::from_le_bytes(*crc);
    let contents: Contents =
        is_whole.then(|| postcard::from_bytes(body).ok()).flatten().ok_or(DAMAGED)?;
    if contents.game != game {
        return Err(format!("it is of the game {:?}, and not of {game:?}", contents.game).into());
    }
    let mut trails: Vec<Trail> = Vec::new();
    for link in contents.links {
        trails.push(match link {
            Link::Root(origin) => Trail::new(origin),
            Link::After { parent, moves } => trails.get(parent).ok_or(DAMAGED)?.then(&moves),
        });
    }
    if trails.iter().any(|trail| trail.length().steps > MAX_STEPS) {
        return Err(DAMAGED.into());
    }
    let bytes: usize = trails.iter().map(Trail::own_bytes).sum();
    *room = room.checked_sub(bytes).ok_or("the search has too little memory for it")?;
    Ok(trails)
}

#[derive(Default)]
struct Listing {
    links: Vec<Link>,
    /// The place of each trail's link, by its id.
    places: Map<usize, usize>,
}

impl Listing {
    /// Says whether there was room for all of them.
    fn add(&mut self, trails: &[Trail]) -> bool {
        let most = self.links.len() + MAX_LINKS;
        trails.iter().filter(|trail| trail.length().steps <= MAX_STEPS).all(|trail| {
            let unlisted: Vec<_> =
                trail.ancestry().take_while(|it| !self.places.contains_key(&it.id())).collect();
            for link in unlisted.into_iter().rev() {
                self.links.push(match link.parent() {
                    None => Link::Root(link.origin().clone()),
                    Some(parent) => Link::After {
                        parent: self.places[&parent.id()],
                        moves: link.last_moves().to_vec(),
                    },
                });
                self.places.insert(link.id(), self.links.len() - 1);
            }
            self.links.len() < most
        })
    }
}
