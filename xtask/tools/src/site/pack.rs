//! Makes the static folder.

use std::fs;
use std::path::{Path, PathBuf};

use wasm_bindgen_cli_support::Bindgen;

/// Gives each compiled game a folder of its name in `site`, with a page, its script and its module.
pub fn pack(games: &[PathBuf], site: &Path) -> Result<(), String> {
    for game in games {
        let folder = site.join(game.file_stem().unwrap_or_default());
        let mut bindgen = Bindgen::new();
        bindgen.input_path(game).out_name("game").typescript(false).omit_default_module_path(false);
        bindgen
            .web(true)
            .and_then(|bindgen| bindgen.generate(&folder))
            .map_err(|error| format!("cannot prepare {}: {error:#}", game.display()))?;
        write_page(&folder, include_str!("game.html"))?;
    }
    write_page(site, include_str!("index.html"))
}

fn write_page(folder: &Path, text: &str) -> Result<(), String> {
    let path = folder.join("index.html");
    fs::write(&path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
}
