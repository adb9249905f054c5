//! The engine's public API and the tool's flags are as listed in `ci/listings`, so that a change to
//! either shows in a diff.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use bowsprite_oracle::not_run;

use super::{is_in_word, root};
use crate::Project;

/// Few programs depend on these, and Rust adds more.
const MINOR_TRAITS: [&str; 4] =
    ["Freeze for", "Unpin for", "UnwindSafe for", "StructuralPartialEq for"];

fn is_updating() -> bool {
    env::var_os("BOWSPRITE_UPDATE_LISTINGS").is_some()
}

fn kept(name: &str) -> String {
    fs::read_to_string(root().join("ci/listings").join(name)).unwrap_or_default().replace('\r', "")
}

fn assert_as_kept(name: &str, found: &str) {
    if is_updating() {
        return fs::write(root().join("ci/listings").join(name), found).unwrap();
    }
    let kept = kept(name);
    let [old, new] = [&kept, found].map(|text| text.lines().collect::<BTreeSet<_>>());
    let removed = old.difference(&new).map(|line| format!("- {line}\n"));
    let added = new.difference(&old).map(|line| format!("+ {line}\n"));
    let changes: String = removed.chain(added).collect();
    assert!(kept == found, "{changes}If that is meant, run ci/update-listings and commit {name}.");
}

#[test]
fn the_flags_of_the_tool() {
    let project = Project::new();
    let mut help = project.run("--help", 0).out;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = lines.map_while(|line| line.split_whitespace().next());
    let commands = commands.filter(|command| *command != "help");
    let pages: Vec<_> = commands.map(|it| project.run(&format!("{it} --help"), 0).out).collect();
    help.extend(pages.iter().map(|page| format!("\n----\n{page}")));
    assert_as_kept("flags.txt", &help.replace("bowsprite.exe", "bowsprite"));
}

#[test]
fn the_public_api() {
    if !cfg!(target_os = "linux") {
        return not_run("the check of the public API, whose listing is of Linux");
    }
    let rustdoc = Command::new("rustdoc").arg("--version").output().unwrap().stdout;
    let rustdoc = String::from_utf8(rustdoc).unwrap();
    let heading =
        format!("# From {}\n", rustdoc.splitn(3, '.').take(2).collect::<Vec<_>>().join("."));
    // Rustdoc's JSON, and the paths of the standard library's items, change between releases.
    let kept = kept("api.txt");
    if !kept.starts_with(&heading) && !is_updating() {
        let (other, this) = (kept.lines().next().unwrap_or_default(), rustdoc.trim());
        return not_run(format!(
            "the check of the public API: ci/listings/api.txt says {other:?}, and this is {this}. \
             Use that release of Rust, or move to this one with ci/update-listings."
        ));
    }

    let flags = "doc --locked --no-deps -p bowsprite -p workspace-hack --all-features";
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(flags.split(' ')).env("RUSTDOC", root().join("ci/unstable-rustdoc"));
    cargo.env("RUSTDOCFLAGS", "-Dwarnings -Zunstable-options --output-format=json");
    let output = cargo.current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let json = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("doc/bowsprite.json");
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.expect("the `public-api` crate reads this Rust's JSON; if not, update the crate");

    assert_as_kept("api.txt", &(heading + &shortened(&api)));
}

/// Without the methods that a trait declares, and with the prelude's items only named.
fn shortened(api: &public_api::PublicApi) -> String {
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let trait_impls: HashSet<_> =
        api.items().filter(|item| is_trait_impl(&item.to_string())).map(|item| item.id()).collect();
    let lines = api.items().filter_map(|item| {
        let line = item.to_string() + "\n";
        let is_declared = line.contains(" fn ")
            && item.parent_id().is_some_and(|parent| trait_impls.contains(&parent));
        let is_in_prelude_item = line
            .split_once("bowsprite::prelude::")
            .is_some_and(|(_, path)| path.trim_start_matches(is_in_word).starts_with("::"));
        let is_minor = MINOR_TRAITS.iter().any(|name| line.contains(name));
        (!is_declared && !is_in_prelude_item && !is_minor).then_some(line)
    });
    // Methods come first under the prelude, and again where they belong.
    let (mut lines, mut seen) = (Vec::from_iter(lines), HashSet::new());
    lines.reverse();
    lines.retain(|line| seen.insert(line.clone()));
    lines.into_iter().rev().collect()
}
