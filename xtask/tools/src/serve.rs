//! What `cargo xtask web` serves its site with: `serve SITE PORT`.

use std::path::PathBuf;
use std::process::ExitCode;

use browser_rig::Server;

fn main() -> ExitCode {
    serve()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn serve() -> Result<(), String> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [site, port] = &arguments[..] else { return Err("run this as `cargo xtask web`".into()) };
    let port = port.to_string_lossy();
    let server = Server::bind(site, port.parse().map_err(|_| format!("{port} is no port"))?)?;
    println!("Open {} to play. Ctrl-C stops the server.", server.url());
    server.run();
    Ok(())
}
