//! Serves a few files from memory to the user's browser.
//!
//! A game's viewer runs in a sandboxed frame, whose requests must be allowed from any origin. So all
//! that keeps other sites and users from the files is the random path that they lie under.

use anyhow::{Context, anyhow};
use stickler_referee::show::page::Site;
use stickler_referee::show::terminal::warn;
use tiny_http::{Header, Response, Server};

/// Opens the site's page in the browser, and serves it until Ctrl-C.
pub fn serve(site: &Site) -> anyhow::Result<()> {
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error));
    let server = server.context("cannot listen on 127.0.0.1")?;
    let origin = format!("http://{}", server.server_addr());
    let root = format!("/{:032x}/", rand::random::<u128>());
    let url = format!("{origin}{root}");
    say!("{url}")?;
    note!("serving the replay until Ctrl-C");
    let opened = match std::env::var("BROWSER") {
        Ok(browser) => open::with_detached(&url, browser),
        Err(_) => open::that_detached(&url),
    };
    if let Err(error) = opened {
        warn(format_args!("no browser was started ({error}); open the address yourself"));
    }
    let policy = format!("default-src {origin} data: blob: 'unsafe-inline' 'unsafe-eval'");
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().and_then(|path| path.strip_prefix(&root));
        let path = path.map(|it| percent_encoding::percent_decode_str(it).decode_utf8_lossy());
        // Some viewers import their modules without an extension.
        let file = path
            .and_then(|it| site.get_key_value(&*it).or(site.get_key_value(&format!("{it}.js"))));
        // A browser that has gone needs no answer.
        let _ = match file {
            None => request.respond(Response::empty(404)),
            Some((name, bytes)) => {
                let headers = [
                    ("Content-Type", media_type(name)),
                    ("Access-Control-Allow-Origin", "*"),
                    ("Content-Security-Policy", &policy),
                    ("Referrer-Policy", "no-referrer"),
                ];
                let headers =
                    headers.into_iter().flat_map(|(key, value)| Header::from_bytes(key, value));
                request
                    .respond(headers.fold(Response::from_data(&bytes[..]), Response::with_header))
            }
        };
    }
    Ok(())
}

/// Browsers tell pictures, sounds and fonts by their contents.
fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default() {
        "" | "html" => "text/html; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "css" => "text/css",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "fnt" | "xml" => "text/xml",
        _ => "application/octet-stream",
    }
}
