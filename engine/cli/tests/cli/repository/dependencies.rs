//! Every dependency is used.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{is_in_word, root, sources};

fn names(code: &str, library: &str) -> bool {
    [format!("{library}::"), format!("use {library};"), format!("use {library} as ")].iter().any(
        |usage| {
            let is_first = |before: &str| !before.ends_with(is_in_word) && !before.ends_with("::");
            code.match_indices(usage).any(|(at, _)| is_first(&code[..at]))
        },
    )
}

/// Those that only a derive names, or that are there for their features, are listed in `ignored`
/// under `[package.metadata.cargo-machete]`.
#[test]
fn each_is_named_by_the_code_that_may_use_it() {
    let flags =
        ["metadata", "--all-features", "--format-version=1", "--filter-platform=host-tuple"];
    let output = Command::new(env!("CARGO")).args(flags).current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let packages = list(&metadata["packages"]);
    let library_of = |name: &Value| {
        let package = packages.iter().find(|package| package["name"] == *name);
        let library = package.map_or(name, |package| &package["targets"][0]["name"]);
        library.as_str().unwrap().replace('-', "_")
    };

    let mut unused = Vec::new();
    for package in packages.iter().filter(|package| package["source"].is_null()) {
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        let ignored = list(&package["metadata"]["cargo-machete"]["ignored"]);
        let files = ["src", "tests", "examples"].map(|inner| sources(&folder.join(inner)));
        for dependency in list(&package["dependencies"]) {
            let (name, library) = (&dependency["name"], library_of(&dependency["name"]));
            let users = if dependency["kind"] == "dev" { &files[..] } else { &files[..1] };
            let is_used = users.iter().flatten().any(|(_, code)| names(code, &library));
            if !is_used && !ignored.contains(name) {
                unused.push(format!("{} does not use {name}", package["name"]));
            }
        }
    }
    assert!(unused.is_empty(), "{}", unused.join("\n"));
}
