//! Serves a folder to this machine alone.

use std::fs;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use tiny_http::{Header, Request, Response};

/// A server of static files, on loopback.
pub struct Server {
    http: tiny_http::Server,
    site: PathBuf,
    /// Runs first in each page.
    script: Option<String>,
}

impl Server {
    /// Listens on `port`, or on any that is free if that is 0.
    pub fn bind(site: &Path, port: u16) -> Result<Self, String> {
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            format!("cannot listen on port {port}: {error}; choose another with --port")
        })?;
        Ok(Self { http, site: site.to_owned(), script: None })
    }

    /// Puts a script at the top of each page, after its doctype.
    pub(crate) fn with_script(self, script: String) -> Self {
        Self { script: Some(script), ..self }
    }

    /// Where the site's first page is.
    pub fn url(&self) -> String {
        format!("http://{}/", self.http.server_addr())
    }

    /// Answers requests until the process ends.
    pub fn run(&self) {
        // A browser that has gone needs no answer.
        self.http.incoming_requests().for_each(|request| drop(self.answer(request)));
    }

    fn answer(&self, request: Request) -> std::io::Result<()> {
        let path = request.url().split('?').next().unwrap_or_default().to_owned();
        let Some(mut file) = within(&self.site, &path) else { return not_found(request) };
        if file.is_dir() {
            if !path.ends_with('/') {
                // The page's script is found from its folder.
                let folder = header("Location", &format!("/{}/", path.trim_start_matches('/')));
                return request.respond(Response::empty(302).with_header(folder));
            }
            file.push("index.html");
        }
        let Ok(mut content) = fs::read(&file) else { return not_found(request) };
        if let Some(script) = self.script.as_ref().filter(|_| file.ends_with("index.html")) {
            let top = content.iter().position(|byte| *byte == b'\n').unwrap_or(0);
            content.splice(top..top, format!("<script>{script}</script>").into_bytes());
        }
        let response = Response::from_data(content)
            .with_header(header("Content-Type", content_type(&file)))
            .with_header(header("Cache-Control", "no-cache"));
        request.respond(response)
    }
}

/// The file that a URL's path names, if that is made of plain names only.
fn within(site: &Path, path: &str) -> Option<PathBuf> {
    let is_plain = |name: &str| {
        !name.starts_with('.')
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    };
    path.split('/').try_fold(site.to_owned(), |folder, name| match name {
        "" => Some(folder),
        _ => is_plain(name).then(|| folder.join(name)),
    })
}

fn content_type(file: &Path) -> &'static str {
    match file.extension().and_then(|it| it.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("both are ASCII")
}

fn not_found(request: Request) -> std::io::Result<()> {
    request.respond(Response::from_string("There is no such file.").with_status_code(404))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_out_of_the_site() {
        let site = Path::new("site");
        assert_eq!(within(site, "//bounce/game.js"), Some(site.join("bounce").join("game.js")));
        for path in ["/../secret", "/a/../../secret", "/%2e%2e/secret", "/..\\secret", "/C:/secret"]
        {
            assert_eq!(within(site, path), None, "{path}");
        }
    }
}
