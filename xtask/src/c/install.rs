//! Builds the static and the shared library, and lays them out as C programs expect.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use super::{failed_at, folder};
use crate::shell::{Outcome, host_cargo, root, run};
use crate::toolchain::Target;
use crate::windows;

#[derive(Clone, Copy)]
pub enum System {
    Host,
    MinGw,
}

/// What differs between the systems.
struct Layout {
    /// Cargo's name for the shared library, and its place in the prefix.
    shared: [&'static str; 2],
    /// The same for what programs link to, where that is another file.
    import: Option<[&'static str; 2]>,
    shared_link_argument: Option<&'static str>,
    /// What a program needs in order to find the shared library when it runs.
    run_path: &'static str,
    /// What a program needs besides the static library.
    static_libraries: &'static str,
    /// Has the linker leave out what the program does not use, such as the search.
    trim: &'static str,
}

const LINUX: Layout = Layout {
    shared: ["libtickwell_c.so", "lib/libtickwell.so"],
    import: None,
    shared_link_argument: Some("-Wl,-soname,libtickwell.so"),
    run_path: "-Wl,-rpath,${libdir}",
    static_libraries: "-lpthread -lm -ldl",
    trim: "-Wl,--gc-sections",
};

const MAC_OS: Layout = Layout {
    shared: ["libtickwell_c.dylib", "lib/libtickwell.dylib"],
    shared_link_argument: Some("-Wl,-install_name,@rpath/libtickwell.dylib"),
    static_libraries: "-liconv",
    trim: "-Wl,-dead_strip",
    ..LINUX
};

const MINGW: Layout = Layout {
    shared: ["tickwell_c.dll", "bin/tickwell_c.dll"],
    import: Some(["libtickwell_c.dll.a", "lib/libtickwell.dll.a"]),
    shared_link_argument: None,
    run_path: "",
    static_libraries: "-lntdll -luserenv -lws2_32 -ldbghelp",
    ..LINUX
};

impl System {
    pub fn name(self) -> String {
        match self {
            Self::Host => format!("{ARCH}-{OS}"),
            Self::MinGw => "x86_64-mingw".into(),
        }
    }

    fn layout(self) -> Outcome<Layout> {
        match (self, OS) {
            (Self::MinGw, _) => Ok(MINGW),
            (_, "windows") if cfg!(target_env = "gnu") => Ok(MINGW),
            (_, "linux") => Ok(LINUX),
            (_, "macos") => Ok(MAC_OS),
            _ => Err("the C library can be installed for Linux, macOS and MinGW only".into()),
        }
    }
}

pub fn install(system: System, prefix: &Path) -> Outcome {
    let layout = system.layout()?;
    let (mut cargo, built) = match system {
        System::Host => (host_cargo("rustc"), folder()),
        System::MinGw => {
            (windows::toolchain()?.cargo("rustc"), folder().join(Target::Windows.triple()))
        }
    };
    cargo.current_dir(root()).env("CARGO_TARGET_DIR", folder());
    cargo.args([
        "--locked",
        "--package=tickwell-c",
        "--profile=c",
        "--crate-type=staticlib,cdylib",
        "--",
    ]);
    run(cargo.args(layout.shared_link_argument.map(|it| format!("-Clink-arg={it}"))))?;

    let archive = ["libtickwell_c.a", "lib/libtickwell.a"];
    for [from, to] in [archive, layout.shared].into_iter().chain(layout.import) {
        copy(&built.join("c").join(from), &prefix.join(to))?;
    }
    if matches!((system, OS), (System::Host, "linux")) {
        // Rust's standard library brings its debugging data and its bitcode, which programs do not need.
        let unneeded = ["--strip-debug", "-R", ".llvmbc", "-R", ".llvmcmd"];
        run(Command::new("strip").args(unneeded).arg(prefix.join(archive[1])))?;
    }
    let package = root().join("crates/tickwell-c");
    copy_files(&package.join("include"), &prefix.join("include"))?;
    for (template, place) in [
        ("tickwell.pc", "lib/pkgconfig"),
        ("tickwell-static.pc", "lib/pkgconfig"),
        ("tickwell-config.cmake", "lib/cmake/tickwell"),
        ("tickwell-config-version.cmake", "lib/cmake/tickwell"),
    ] {
        let source = package.join("cmake").join(format!("{template}.in"));
        let text =
            fs::read_to_string(&source).map_err(|it| format!("cannot read {template}.in: {it}"))?;
        let (folder, file) = (prefix.join(place), prefix.join(place).join(template));
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&file, layout.fill(&text)))
            .map_err(failed_at(&file))?;
    }
    Ok(())
}

impl Layout {
    fn fill(&self, template: &str) -> String {
        let values = [
            ("@VERSION@", env!("CARGO_PKG_VERSION")),
            ("@SHARED@", self.shared[1]),
            ("@IMPORT@", self.import.unwrap_or(self.shared)[1]),
            ("@RUN_PATH@", self.run_path),
            ("@STATIC_LIBRARIES@", self.static_libraries),
            ("@TRIM@", self.trim),
        ];
        values.into_iter().fold(template.into(), |text, (name, value)| text.replace(name, value))
    }
}

pub fn copy(from: &Path, to: &Path) -> Outcome {
    // A program that is running may have the old library mapped, so that is not written over.
    let _ = fs::remove_file(to);
    let made = to.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::copy(from, to)).map(drop).map_err(failed_at(to))
}

pub fn copy_files(from: &Path, to: &Path) -> Outcome {
    let files =
        fs::read_dir(from).map_err(|error| format!("cannot read {}: {error}", from.display()))?;
    files.flatten().try_for_each(|file| copy(&file.path(), &to.join(file.file_name())))
}
