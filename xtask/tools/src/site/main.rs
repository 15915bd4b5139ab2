//! What `cargo xtask web` runs: `site pack SITE GAME.wasm...`, or `site serve SITE PORT`.

mod pack;

use std::path::PathBuf;
use std::process::ExitCode;

use browser_rig::Server;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let done = match &arguments[..] {
        [verb, site, games @ ..] if verb == "pack" => pack::pack(games, site),
        [verb, site, port] if verb == "serve" => serve(site, &port.to_string_lossy()),
        _ => Err("run this as `cargo xtask web`".into()),
    };
    done.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn serve(site: &std::path::Path, port: &str) -> Result<(), String> {
    let server = Server::bind(site, port.parse().map_err(|_| format!("{port} is no port"))?)?;
    println!("Open {} to play. Ctrl-C stops the server.", server.url());
    server.run();
    Ok(())
}
