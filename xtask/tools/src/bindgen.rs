//! As much of the `wasm-bindgen` command as `tickwell web` uses, on the same library. It builds in a
//! fraction of the time, because it has no test runner and no web server.

use std::path::PathBuf;
use std::process::ExitCode;

use wasm_bindgen_cli_support::Bindgen;

const OPTIONS: [&str; 4] = ["--target=web", "--no-typescript", "--out-name=game", "--out-dir"];

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), String> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    match &arguments[..] {
        [only] if only == "--version" => {
            println!("wasm-bindgen {}", wasm_bindgen_shared::version());
            Ok(())
        }
        [options @ .., folder, module] if options == OPTIONS.map(PathBuf::from) => {
            let mut bindgen = Bindgen::new();
            bindgen
                .input_path(module)
                .out_name("game")
                .typescript(false)
                .omit_default_module_path(false);
            let done = bindgen.web(true).and_then(|bindgen| bindgen.generate(folder));
            done.map_err(|error| format!("cannot prepare {}: {error:#}", module.display()))
        }
        _ => Err(format!("this stands in for wasm-bindgen, and does not know {arguments:?}")),
    }
}
