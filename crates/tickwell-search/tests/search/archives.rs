//! The folder that a search goes on from, and its page.

use std::fs;
use std::path::{Path, PathBuf};

use tickwell_core::*;
use tickwell_search::Screenshot;

use crate::maze::Maze;
use crate::*;

/// Too few ticks to win in from nothing.
const SHORT: u64 = 30_000;

fn files(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn wins_within(ticks: u64, archive: &Path) -> bool {
    let search = search_of(Maze::default).seed(9).archive(archive).shrinks_for(ms(0));
    search.max_ticks(ticks).reach(Maze::is_won, LIMIT).is_ok()
}

#[test]
fn the_folders_of_two_machines_merge_and_a_short_search_goes_on_from_them() {
    let [one, other, none] = ["one", "other", "none"].map(|name| folder().join(name));
    empty_folder();
    assert!(wins_within(1_000_000, &one));
    let _ = search_of(Maze::default).seed(2).archive(&other).max_ticks(5000).survey(LIMIT);
    let [from_one] = &files(&one)[..] else { panic!() };
    fs::copy(from_one, other.join("copied.search")).unwrap();

    assert!(!wins_within(SHORT, &none));
    // A search that has no time to play it all again loses nothing either.
    assert!(!wins_within(100, &other));
    assert_eq!(files(&other).len(), 1);
    assert!(wins_within(SHORT, &other));
}

#[test]
fn an_archive_of_format_1_still_leads_to_the_end() {
    let archive = empty_folder().join("archive");
    fs::create_dir_all(&archive).unwrap();
    fs::write(archive.join("old.search"), include_bytes!("../samples/version-1.search")).unwrap();
    assert!(wins_within(SHORT, &archive));
}

#[test]
fn a_file_that_cannot_be_used_is_left_as_it_is() {
    let archive = empty_folder();
    let whole = include_bytes!("../samples/version-1.search");
    let newer = [&whole[..16], &[2], &whole[17..]].concat();
    let unusable = [&b""[..], b"a letter", &whole[..18], &whole[..whole.len() - 1], &newer];
    fs::create_dir_all(&archive).unwrap();
    for (bytes, name) in unusable.iter().zip(0..) {
        fs::write(archive.join(format!("{name}.search")), bytes).unwrap();
    }
    fs::write(archive.join("maze.search"), whole).unwrap();
    struct Other;
    impl Game for Other {}
    search_of(|| Other).archive(&archive).max_ticks(100).run(LIMIT).unwrap();
    assert_eq!(files(&archive).len(), unusable.len() + 2);
}

#[test]
fn the_page_has_a_map_a_chart_and_each_find_with_its_picture_and_keeps_text_as_text() {
    struct Dot(u32);
    impl Screenshot for Dot {
        fn size(&self) -> [u32; 2] {
            [1, 1]
        }

        fn screenshot(&self) -> Vec<u32> {
            vec![self.0]
        }
    }
    impl Draw<Dot> for Maze {
        fn draw(&self, dot: &mut Dot, _: &Frame) {
            dot.0 = self.room as u32;
        }
    }
    let file = empty_folder().join("page.html");
    let search =
        search_of(Maze::default).invariant("<script>is in room 0</script>", |it| it.room == 0);
    let bug = search.page(&file).pictures(Dot(0)).shrinks_for(ms(100)).run(LIMIT).unwrap_err();
    let page = fs::read_to_string(file).unwrap();
    let command = format!("--run-to {} --replay {}", bug.tick(), bug.file().unwrap().display());
    for part in [
        "&lt;script&gt;is in room 0",
        "data:image/png",
        "<polyline",
        "Across: x. Down: y",
        "has_key_gone = 1",
        &command,
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script"));
}

#[test]
fn what_was_reached_from_a_save_does_not_count_for_a_new_game() {
    let mut play = Harness::new(Maze::default());
    play.game_mut().room = 2;
    play.tap(Key::F2);
    play.advance_ticks(2);
    let archive = empty_folder().join("archive");
    let search =
        search_of(Maze::default).from_save(play.saves()["quick"].clone()).archive(&archive);
    search.shrinks_for(ms(0)).reach(Maze::is_won, LIMIT).unwrap();
    assert!(!wins_within(SHORT, &archive));
}
