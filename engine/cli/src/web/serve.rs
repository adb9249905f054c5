//! `--serve`. It answers only for the names that the build wrote, so no path leads anywhere else.

use std::collections::HashSet;
use std::fs::File;
use std::net::Ipv4Addr;
use std::path::Path;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, ListenAddr, Method, Request, Response, ResponseBox};

use crate::Outcome;

pub struct Server(tiny_http::Server);

impl Server {
    pub fn listen(port: u16) -> Outcome<Self> {
        let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port));
        Ok(Self(
            server.map_err(|cause| format!("cannot serve on port {port}: {cause}; try --port"))?,
        ))
    }

    pub fn address(&self) -> ListenAddr {
        self.0.server_addr()
    }

    pub fn run(&self, folder: &Path, names: &HashSet<&str>) {
        std::thread::scope(|scope| {
            for request in self.0.incoming_requests() {
                let response = answer(&request, folder, names);
                // A browser may be slow to read, or hang up.
                scope.spawn(|| _ = request.respond(response));
            }
        });
    }
}

fn answer(request: &Request, folder: &Path, names: &HashSet<&str>) -> ResponseBox {
    if !matches!(request.method(), Method::Get | Method::Head) {
        return Response::empty(405).boxed();
    }
    let path = request.url().split('?').next().unwrap_or_default();
    let path = percent_decode_str(path).decode_utf8_lossy();
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let Some(Ok(file)) = names.get(name).map(|name| File::open(folder.join(name))) else {
        return Response::from_string("not found\n").with_status_code(404).boxed();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    let header = |name, value| Header::from_bytes(name, value).expect("they are ASCII");
    Response::from_file(file)
        .with_header(header("Content-Type", kind))
        .with_header(header("Cache-Control", "no-store"))
        .boxed()
}
