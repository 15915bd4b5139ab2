//! The ways in which a C project finds the library.

use std::fs;
use std::path::Path;

use crate::header::compile;
use crate::rig::{Home, WARNINGS, given, source, succeed};

const PROGRAM: &str = r#"
#include <stdio.h>
#include <tickwell.h>

int main(void) {
    int ticks = 0;
    tw_loop *loop = tw_start(NULL);
    TW_STATE(loop, ticks);
    while (tw_frame(loop))
        while (tw_tick(loop))
            if (++ticks == 3) tw_quit(loop);
    printf("%d ticks", ticks);
    return tw_end(loop);
}
"#;

fn run(home: &Home, program: &Path) {
    let mut command = home.command(if home.is_mingw { Path::new("wine") } else { program });
    command
        .args(home.is_mingw.then(|| program.with_extension("exe")))
        .env("WINEPATH", home.path("tickwell/bin"));
    assert_eq!(succeed(&mut command), "3 ticks");
}

/// Builds a program against each library, in a project that gets Tickwell by these `lines`.
fn build_with_cmake(home: &Home, lines: &str) {
    let targets = ["tickwell", "shared"];
    let programs = targets.map(|it| {
        format!("add_executable({it} main.c)\ntarget_link_libraries({it} tickwell::{it})\n")
    });
    let project = format!(
        "cmake_minimum_required(VERSION 3.24)\nproject(game C)\ninclude(FetchContent)\n{lines}\n"
    );
    fs::write(home.path("CMakeLists.txt"), project + &programs.concat()).unwrap();
    fs::write(home.path("main.c"), PROGRAM).unwrap();
    let _ = fs::remove_dir_all(home.path("build"));
    let mut cmake = home.command("cmake");
    cmake.args(["-GNinja", "-Bbuild", "-DCMAKE_PREFIX_PATH=tickwell"]);
    if home.is_mingw {
        cmake.args(["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc"]);
    }
    match lines.contains("SOURCE_DIR") {
        // The library has just been built in this target folder.
        true => {
            cmake.env("CARGO_TARGET_DIR", given("TICKWELL_C_ARCHIVE").ancestors().nth(2).unwrap())
        }
        // An archive needs no Rust.
        false => cmake.env("PATH", "/usr/bin:/bin"),
    };
    succeed(&mut cmake);
    succeed(home.command("cmake").args(["--build", "build"]));
    targets.into_iter().for_each(|it| run(home, &home.path("build").join(it)));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn both_archives_work_with_pkg_config_find_package_and_fetch_content() {
    for (home, archive) in
        [(Home::linux(), "TICKWELL_C_ARCHIVE"), (Home::mingw(), "TICKWELL_C_MINGW_ARCHIVE")]
    {
        fs::write(home.path("main.c"), PROGRAM).unwrap();
        for package in ["tickwell", "tickwell-static"] {
            run(&home, home.build("main", &home.path("main.c"), package, "").as_ref());
        }
        build_with_cmake(&home, "find_package(tickwell 0.1 REQUIRED)");
        let fetch = format!("FetchContent_Declare(tickwell URL {})", given(archive).display());
        build_with_cmake(&home, &format!("{fetch}\nFetchContent_MakeAvailable(tickwell)"));
    }
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn fetch_content_builds_it_from_the_source() {
    let fetch = format!("FetchContent_Declare(tickwell SOURCE_DIR {})", source("../..").display());
    build_with_cmake(&Home::linux(), &format!("{fetch}\nFetchContent_MakeAvailable(tickwell)"));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn the_library_exports_only_its_own_names_and_needs_no_window_system() {
    let home = Home::linux();
    let library = "tickwell/lib/libtickwell.so";
    let exported = succeed(home.command("nm").args(["-Dj", "--defined-only", library]));
    let header = fs::read_to_string(home.path("tickwell/include/tickwell.h")).unwrap();
    assert!(exported.lines().count() > 40);
    exported.lines().for_each(|name| assert!(header.contains(&format!("{name}(")), "{name}"));
    let bytes = String::from_utf8_lossy(&fs::read(home.path(library)).unwrap()).into_owned();
    assert!(!bytes.contains("libX11") && !bytes.contains("libwayland"));
}

#[test]
#[ignore = "run by `cargo xtask c --test`"]
fn every_header_compiles_without_warnings_as_c99_and_as_cpp17() {
    let [sdl, raylib] = ["TICKWELL_C_SDL", "TICKWELL_C_RAYLIB"]
        .map(|it| format!("-isystem{}/include", given(it).display()));
    let uses_raylib = "void f(void) { if (IsKeyUp(KEY_A) && IsGestureDetected(GESTURE_TAP)) SetTargetFPS(GetMouseX()); }";
    for (header, code) in [
        ("tickwell.h", ""),
        ("tickwell_sdl3.h", ""),
        ("tickwell_raylib.h", uses_raylib),
        ("tickwell.hpp", ""),
    ] {
        for (file, standard) in [("a.cpp", "-std=c++17"), ("a.c", "-std=c99")]
            .iter()
            .take(if header.ends_with(".h") { 2 } else { 1 })
        {
            let flags = [&WARNINGS[..], &[standard, &sdl, &raylib]].concat();
            compile(file, &format!("#include <{header}>\n{code}"), &flags);
        }
    }
}
