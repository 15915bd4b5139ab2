//! `tickwell web`: builds a game for the browser, and makes a folder of static files from it.

mod bindgen;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Message, PackageId};
use tickwell::Failure;

use self::bindgen::Bindgen;
use crate::programs::{output_of, workspace};

const TARGET: &str = "wasm32-unknown-unknown";
const PAGE: &str = include_str!("index.html");

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to fill; several games each get a folder of their name in it [default: target/site]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cargo: cargo_options::Build,
}

/// What Cargo has built.
#[derive(Default)]
struct Built {
    modules: Vec<PathBuf>,
    bindgen: Option<PackageId>,
}

pub fn run(Arguments { out, mut cargo }: Arguments) -> Result<(), Failure> {
    if let Some(other) = cargo.target.iter().find(|it| *it != TARGET) {
        return Err(format!(
            "a browser needs the target {TARGET}, and not {other}: leave out --target"
        )
        .into());
    }
    let usual_folder = workspace(cargo.manifest_path.as_deref())?.target_directory;
    let target_folder = cargo.target_dir.clone().unwrap_or(usual_folder.into());
    add_target()?;
    cargo.target = vec![TARGET.into()];
    cargo.release = cargo.profile.is_none();
    let Built { modules, bindgen } = build(cargo)?;
    let Some(library) = bindgen.filter(|_| !modules.is_empty()) else {
        return Err("Cargo built no program that uses Tickwell: name one with --package, --bin or --example".into());
    };
    let bindgen = Bindgen::matching(&library, &target_folder)?;
    let out = out.unwrap_or_else(|| target_folder.join("site"));
    for module in &modules {
        let own = module.file_stem().filter(|_| modules.len() > 1);
        let folder = own.map_or(out.clone(), |name| out.join(name));
        bindgen.prepare(module, &folder)?;
        add_page(&folder)?;
        println!("{} is ready to upload. To try it, serve it over HTTP.", folder.display());
    }
    Ok(())
}

/// Installs the standard library for the web, if the toolchain lacks it.
fn add_target() -> Result<(), Failure> {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let folder =
        output_of(Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]))?;
    let add = || output_of(Command::new("rustup").args(["target", "add", TARGET]));
    if Path::new(String::from_utf8(folder.stdout)?.trim()).is_dir()
        || add().is_ok_and(|it| it.status.success())
    {
        return Ok(());
    }
    Err(format!("this Rust cannot build for the web, and rustup could not add that: install the target {TARGET}").into())
}

fn build(mut cargo: cargo_options::Build) -> Result<Built, Failure> {
    cargo.message_format = vec!["json-render-diagnostics".into()];
    let output = output_of(&mut cargo.command())?;
    if !output.status.success() {
        return Err("the game does not build for the web, as Cargo says above".into());
    }
    let mut built = Built::default();
    for message in Message::parse_stream(&output.stdout[..]) {
        let Message::CompilerArtifact(artifact) = message? else { continue };
        built.modules.extend(artifact.executable.map(Into::into));
        if artifact.target.name == "wasm_bindgen" {
            built.bindgen = Some(artifact.package_id);
        }
    }
    Ok(built)
}

/// A page that is there may have been edited, so it stays.
fn add_page(folder: &Path) -> Result<(), Failure> {
    let path = folder.join("index.html");
    if path.exists() {
        return Ok(());
    }
    fs::write(&path, PAGE).map_err(|cause| format!("cannot write {path:?}: {cause}").into())
}
