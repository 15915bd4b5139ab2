//! Small crates, with and without planted circles.

use std::fs;

use crate::graph::circles;
use crate::modules::Modules;

/// The members of each circle, in a crate of these files.
fn circles_in(files: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source).unwrap();
    }
    let modules = Modules::read(&folder.path().join("lib.rs")).unwrap();
    circles(&modules).iter().map(|circle| circle.members.join(" ")).collect()
}

/// The crate's `sea` uses its `ship`, which holds this code.
fn with_ship(code: &str) -> Vec<String> {
    let root = "mod sea; mod ship; pub use sea::Wave as Swell; pub use sea::*; struct Chart;";
    let sea = "use crate::ship::Ship; pub struct Wave; pub fn tide() {}";
    circles_in(&[("lib.rs", root), ("sea.rs", sea), ("ship.rs", code)])
}

#[test]
fn a_circle_is_seen_however_the_name_is_reached() {
    for code in [
        "use crate::sea::Wave;",
        "use super::{Chart, sea::{self}};",
        "use crate::Swell;",
        "use crate::Wave;",
        "use crate::sea::*;",
        "use super::*; fn sail() { tide() }",
        "fn sail(_: Vec<crate::sea::Wave>) {}",
        "fn sail() { use crate::tide; }",
        "fn sail() { println!(\"{:?}\", (1, crate::sea::tide())) }",
        "mod mast { use super::super::sea::Wave; }",
        "#[cfg(not(test))] use crate::Wave;",
    ] {
        assert_eq!(with_ship(code), ["sea ship"], "{code}");
    }
}

#[test]
fn a_parents_items_unit_tests_and_names_that_only_look_alike_make_no_circle() {
    for code in [
        "use crate::Chart;",
        "#[cfg(test)] mod tests { use crate::sea::Wave; }",
        "#[test] fn sails() { crate::sea::tide() }",
        "use sea::Wave;",
        "use super::*; fn sail(sea: u8) -> u8 { sea }",
        "use super::*; struct Wave; fn sail(_: Wave) {}",
    ] {
        assert_eq!(with_ship(code), [""; 0], "{code}");
    }
}

#[test]
fn a_long_circle_inside_a_folder_is_named_without_the_modules_that_only_use_it() {
    let found = circles_in(&[
        ("lib.rs", "mod game;"),
        ("game/mod.rs", "mod a; mod b; #[path = \"../other.rs\"] mod c; mod user;"),
        ("game/a.rs", "mod inner;"),
        ("game/a/inner.rs", "use crate::game::b::B;"),
        ("game/b.rs", "use super::c::C;"),
        ("other.rs", "use super::a::A;"),
        ("game/user.rs", "use super::a::A;"),
    ]);
    assert_eq!(found, ["game::a game::b game::c"]);
}
