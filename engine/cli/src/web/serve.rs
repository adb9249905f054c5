//! `--serve`. It answers only for the names that the build wrote, so no path leads anywhere else.
//!
//! A connection gets a thread and one answer. tiny_http, the usual small server, leaves some of a
//! browser's parallel connections unanswered.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

use percent_encoding::percent_decode_str;

use crate::Outcome;

const LONGEST_HEAD: u64 = 64 * 1024;
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub struct Server(TcpListener);

impl Server {
    pub fn listen(port: u16) -> Outcome<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        Ok(Self(
            listener
                .map_err(|cause| format!("cannot serve on port {port}: {cause}; try --port"))?,
        ))
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    pub fn run(&self, folder: &Path, names: &HashSet<&str>) {
        std::thread::scope(|scope| {
            for stream in self.0.incoming().flatten() {
                // A browser may hang up at any time.
                scope.spawn(move || _ = answer(&stream, folder, names));
            }
        });
    }
}

fn answer(mut stream: &TcpStream, folder: &Path, names: &HashSet<&str>) -> io::Result<()> {
    stream.set_read_timeout(Some(LONGEST_SILENCE))?;
    let lines = BufReader::new(stream.take(LONGEST_HEAD)).lines();
    let head: Vec<_> = lines.map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some(request) = head.first() else { return Ok(()) };
    let mut words = request.split([' ', '?']);
    let (Some(method @ ("GET" | "HEAD")), Some(path)) = (words.next(), words.next()) else {
        return write_head(stream, "501 Not Implemented", "text/plain", 0);
    };
    let path = percent_decode_str(path).decode_utf8_lossy();
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let Some(Ok(mut file)) = names.get(name).map(|name| File::open(folder.join(name))) else {
        return write_head(stream, "404 Not Found", "text/plain", 0);
    };
    write_head(stream, "200 OK", media_type(name), file.metadata()?.len())?;
    if method == "GET" {
        io::copy(&mut file, &mut stream)?;
    }
    Ok(())
}

fn write_head(mut stream: &TcpStream, status: &str, kind: &str, length: u64) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n"
    );
    stream.write_all(head.as_bytes())
}

/// For the kinds of file that a browser refuses under another type.
fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}
