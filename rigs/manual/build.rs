//! Makes each page of the manual the documentation of a module, so that none can be forgotten.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec!["README.md".to_owned()];
    for folder in ["docs", "docs/guide"] {
        for entry in fs::read_dir(format!("../../{folder}"))? {
            pages.push(format!("{folder}/{}", entry?.file_name().display()));
        }
    }
    pages.sort();

    let mut modules = String::new();
    for page in &pages {
        let Some(name) = page.strip_suffix(".md") else { continue };
        let name = name.to_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/../../\", {page:?})");
        writeln!(modules, "#[doc = include_str!({path})] mod {name} {{}}")?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("pages.rs"), modules)?)
}
