//! The names that `cargo new` takes.

use unicode_ident::{is_xid_continue, is_xid_start};

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";
/// The folders that Cargo makes beside a program, whose names a program cannot have.
const FOLDERS: [&str; 4] = ["build", "deps", "examples", "incremental"];
const LIBRARIES: [&str; 3] = ["bowsprite", "shipyard", "test"];

/// Why a package cannot have this name.
pub fn fault(name: &str) -> Option<String> {
    let Some(first) = name.chars().next() else { return Some("it is empty".into()) };
    if let Some(odd) = name.chars().find(|&c| !is_xid_continue(c) && c != '-') {
        return Some(format!("it has {odd:?}, which is not a letter, a digit, `-` or `_`"));
    }
    let faults = [
        (!is_xid_start(first) && first != '_', "it does not start with a letter or `_`"),
        (KEYWORDS.split(' ').any(|word| word == name), "it is a keyword of Rust"),
        (FOLDERS.contains(&name), "Cargo builds into a folder of that name"),
        (LIBRARIES.contains(&name), "the game uses a library of that name"),
    ];
    faults.into_iter().find_map(|(holds, fault)| holds.then(|| fault.into()))
}
