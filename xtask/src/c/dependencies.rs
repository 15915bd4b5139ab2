//! Gets SDL 3 and raylib for the tests, since Debian has neither. Each function gives a prefix.

use std::env;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{failed_at, folder, install};
use crate::shell::{Outcome, host_cargo, output, run};
use crate::windows::LINKER;

/// Crates that hold the libraries' source, each with its version.
const SDL_SOURCE: [&str; 2] = ["sdl3-src", "3.4.18"];
const RAYLIB_SOURCE: [&str; 2] = ["raylib-sys", "6.0.0"];

/// The system's SDL 3, or else conda-forge's.
pub fn sdl() -> Outcome<PathBuf> {
    if Command::new("pkg-config").args(["--exists", "sdl3"]).status().is_ok_and(|it| it.success()) {
        let prefix = output(Command::new("pkg-config").args(["--variable=prefix", "sdl3"]))?;
        return Ok(prefix.trim().into());
    }
    let prefix = folder().join("sdl");
    if !prefix.join("include/SDL3").is_dir() {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "-qy", "-c", "conda-forge", "sdl3=3.4", "-p"]).arg(&prefix);
        run(&mut micromamba).map_err(|error| format!("{error}\nInstall SDL 3, or micromamba."))?;
    }
    Ok(prefix)
}

/// A static SDL with only what the tests use, which is far quicker to build.
pub fn sdl_for_mingw() -> Outcome<PathBuf> {
    let (prefix, build) = (folder().join("sdl-mingw"), folder().join("sdl-mingw-build"));
    if prefix.join("lib/libSDL3.a").is_file() {
        return Ok(prefix);
    }
    let left_out = "SHARED TEST_LIBRARY AUDIO GPU CAMERA HAPTIC HIDAPI SENSOR VULKAN DIRECTX OPENGL OPENGLES DIALOG TRAY";
    let cmake = || {
        let mut cmake = Command::new("cmake");
        cmake.stdout(Stdio::null());
        cmake
    };
    run(cmake()
        .args(["-GNinja", "-DCMAKE_SYSTEM_NAME=Windows", "-DSDL_STATIC=ON"])
        .args([
            format!("-DCMAKE_C_COMPILER={LINKER}"),
            "-DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++".into(),
        ])
        .args(left_out.split(' ').map(|part| format!("-DSDL_{part}=OFF")))
        .arg("--install-prefix")
        .arg(&prefix)
        .arg("-B")
        .arg(&build)
        .arg(source_of(SDL_SOURCE)?.join("SDL")))?;
    run(cmake().arg("--build").arg(build).args(["--target", "install", "--parallel", "2"]))?;
    Ok(prefix)
}

pub fn raylib() -> Outcome<PathBuf> {
    let prefix = folder().join("raylib");
    let library = prefix.join("lib");
    if library.join("libraylib.a").is_file() {
        return Ok(prefix);
    }
    let source = source_of(RAYLIB_SOURCE)?.join("raylib/src");
    install::copy(&source.join("raylib.h"), &prefix.join("include/raylib.h"))?;
    fs::create_dir_all(&library).map_err(failed_at(&library))?;
    let modules = ["rcore", "rshapes", "rtextures", "rtext", "rglfw"];
    run(Command::new("cc")
        .args(["-c", "-w", "-DPLATFORM_DESKTOP_GLFW", "-D_GLFW_X11", "-D_GNU_SOURCE", "-I"])
        .arg(source.join("external/glfw/include"))
        .args(modules.map(|it| source.join(format!("{it}.c"))))
        .current_dir(&library))?;
    let objects = modules.map(|it| format!("{it}.o"));
    run(Command::new("ar").args(["rcs", "libraylib.a"]).args(objects).current_dir(&library))?;
    Ok(prefix)
}

/// Has Cargo download and unpack a crate, and gives its folder.
fn source_of([name, version]: [&str; 2]) -> Outcome<PathBuf> {
    output(host_cargo("info").arg(format!("{name}@{version}")))?;
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = home.and_then(|home| fs::read_dir(home.join("registry/src")).ok());
    let mut folders = registries
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path().join(format!("{name}-{version}")));
    folders.find(|it| it.is_dir()).ok_or(format!("Cargo has not unpacked {name} {version}"))
}
