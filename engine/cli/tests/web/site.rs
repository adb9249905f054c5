//! Builds sites with the tool, and hosts them as someone else's server would.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use flate2::{Compression, write::GzEncoder};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, Server};

use crate::not_run;

const SUB_PATH: &str = "/games/1234/";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// `bowsprite web` in a folder.
pub fn tool(folder: &Path) -> Command {
    let mut tool = Command::new(env!("CARGO_BIN_EXE_bowsprite"));
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("wasm");
    tool.arg("web").current_dir(folder).env("CARGO_TARGET_DIR", target);
    tool
}

/// Returns all that it said, and whether it succeeded. `None` if Rust cannot build for the web.
pub fn outcome(tool: &mut Command) -> Option<(bool, String)> {
    let output = tool.output().unwrap();
    let said = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    if said.contains("rustup target add") {
        not_run(said)
    } else {
        Some((output.status.success(), said))
    }
}

pub struct Site {
    pub folder: PathBuf,
    /// Of its folder, which is not the server's root.
    pub url: String,
}

impl Site {
    pub fn build(tool: &mut Command, name: &str) -> Option<Self> {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sites").join(name);
        _ = fs::remove_dir_all(&folder);
        let (succeeded, said) = outcome(tool.arg("--out").arg(&folder))?;
        assert!(succeeded, "{said}");
        Some(Self { url: host(folder.as_path().into()), folder })
    }

    /// Of all its files, each gzipped as a server would.
    pub fn gzipped_size(&self) -> usize {
        let record = fs::read(self.folder.join(".bowsprite-site")).unwrap();
        let size = |name: String| {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&fs::read(self.folder.join(name)).unwrap()).unwrap();
            encoder.finish().unwrap().len()
        };
        serde_json::from_slice::<Vec<String>>(&record).unwrap().into_iter().map(size).sum()
    }
}

/// It knows no type but HTML, and lasts as long as the tests.
fn host(folder: Arc<Path>) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}{SUB_PATH}", server.server_addr());
    let answer = move |request: tiny_http::Request| {
        let path = percent_decode_str(request.url().split('?').next().unwrap()).decode_utf8_lossy();
        let name = path
            .strip_prefix(SUB_PATH)
            .map(|name| if name.is_empty() { "index.html" } else { name });
        let kind = if name == Some("index.html") { "text/html" } else { "text/plain" };
        let kind = Header::from_bytes("Content-Type", kind).unwrap();
        _ = match name.and_then(|name| File::open(folder.join(name)).ok()) {
            Some(file) => request.respond(Response::from_file(file).with_header(kind)),
            None => request.respond(Response::empty(404)),
        };
    };
    std::thread::spawn(move || server.incoming_requests().for_each(answer));
    url
}
