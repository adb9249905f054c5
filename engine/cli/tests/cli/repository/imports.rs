//! The engine's imports follow the folder table of `docs/architecture.md`, and make no cycle within
//! the folders that a frame passes through.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::{is_in_word, root, sources, words};

/// For each module in the table, those that it may import: its own row, the first row, and what its
/// last column says.
fn allowed(page: &str) -> BTreeMap<&str, Vec<&str>> {
    let lines = page.lines().skip_while(|line| !line.ends_with("| May import |")).skip(2);
    let rows = lines.take_while(|line| line.starts_with('|')).map(|line| {
        let cells: Vec<_> = line.split('|').collect();
        (words(cells[1]).filter(|word| *word != "rs").collect(), cells[3].trim())
    });
    let rows: Vec<(Vec<_>, _)> = rows.collect();
    let modules = |count| rows[..count].iter().flat_map(|(modules, _)| modules.clone());
    let mut allowed = BTreeMap::new();
    for (place, (own, rule)) in rows.iter().enumerate() {
        let mut others: Vec<_> = match (*rule, rule.strip_prefix("all but ")) {
            ("all", _) => modules(rows.len()).collect(),
            ("all of the above", _) => modules(place).collect(),
            (_, Some(but)) => {
                modules(rows.len()).filter(|it| words(but).all(|w| w != *it)).collect()
            }
            _ => words(rule).collect(),
        };
        others.extend(modules(1).chain(own.clone()));
        allowed.extend(own.iter().map(|module| (*module, others.clone())));
    }
    allowed
}

/// The first names of the paths that `tree` starts with: `a::b` or `{a::{b, c}, D}`.
fn first_names(tree: &str) -> Vec<&str> {
    if !tree.starts_with('{') {
        return words(tree).take(1).collect();
    }
    let mut depth = 0;
    let inside = tree.char_indices().map_while(|(at, c)| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        (depth > 0).then_some((depth == 1 && "{,".contains(c)).then(|| tree[at + 1..].trim_start()))
    });
    inside.flatten().filter(|rest| rest.starts_with(is_in_word)).flat_map(first_names).collect()
}

#[test]
fn they_follow_the_table_of_folders() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let (allowed, folder) = (allowed(&page), root().join("engine/src"));
    let exports = fs::read_to_string(folder.join("lib.rs")).unwrap();
    let exporter_of = |name: &str| {
        let mut lists = exports.split("\npub use ").skip(1).flat_map(|it| it.split(';').next());
        lists.find(|list| words(list).any(|word| word == name)).and_then(|list| words(list).next())
    };

    let mut faults = Vec::new();
    for module in allowed.keys().map(|module| folder.join(module)) {
        if !module.exists() && !module.with_extension("rs").exists() {
            faults.push(format!("the table has {}, which does not exist", module.display()));
        }
    }
    for (path, code) in sources(&folder) {
        let file = path.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/");
        let parts: Vec<_> = words(&file).filter(|part| !["mod", "rs"].contains(part)).collect();
        if parts == ["lib"] || parts.contains(&"tests") {
            continue;
        }
        let Some(may) = allowed.get(parts[0]) else {
            faults.push(format!("{file} is in no row of the table"));
            continue;
        };
        let code = code.split("\nmod tests {").next().unwrap();
        let code = code.replace(&"super::".repeat(parts.len()), "crate::");
        for name in code.split("crate::").skip(1).flat_map(first_names) {
            let module = if allowed.contains_key(name) { Some(name) } else { exporter_of(name) };
            if module.is_some_and(|module| allowed.contains_key(module) && !may.contains(&module)) {
                faults.push(format!("{file} may not import {name}"));
            }
        }
        let may_name_miniquad = file.starts_with("backend/gl/") || file.starts_with("platform/");
        if !may_name_miniquad && code.contains("miniquad::") {
            faults.push(format!("{file} may not import miniquad"));
        }
    }
    assert!(faults.is_empty(), "by docs/architecture.md:\n{}", faults.join("\n"));
}

/// Which of a folder's modules import which. What its `mod.rs` defines is shared by them all.
fn imports_within(folder: &str) -> BTreeSet<(String, String)> {
    let path = root().join("engine/src").join(folder);
    let top = fs::read_to_string(path.join("mod.rs")).unwrap().replace("self::", "");
    let is_module =
        |name: &&str| path.join(name).is_dir() || path.join(format!("{name}.rs")).exists();
    let owner_of = |name: &str| {
        let lists = top.split("use ").skip(1).flat_map(|it| it.split(';').next());
        let mut lists = lists.filter(|list| words(list).any(|word| word == name));
        let exporter = lists.find_map(|list| words(list).next().filter(is_module));
        Some(name).filter(is_module).or(exporter).map(str::to_owned)
    };
    let mut imports = BTreeSet::new();
    for (file, code) in sources(&path) {
        let file = file.strip_prefix(&path).unwrap().to_str().unwrap();
        let parts: Vec<_> = words(file).filter(|part| !["mod", "rs"].contains(part)).collect();
        let Some(&own) = parts.first() else { continue };
        let prefix = format!("crate::{}::", folder.replace('/', "::"));
        let lines = code.lines().take_while(|line| *line != "mod tests {");
        let code: String = lines.filter(|line| !line.trim().starts_with("//")).collect();
        let code = code.replace(&"super::".repeat(parts.len()), &prefix);
        let others = code.split(&prefix).skip(1).flat_map(first_names).filter_map(owner_of);
        imports.extend(others.filter(|other| other != own).map(|other| (own.to_owned(), other)));
    }
    imports
}

fn with_subfolders(folder: String) -> Vec<String> {
    let entries = root().join("engine/src").join(&folder).read_dir().unwrap().flatten();
    let inner = entries.filter(|entry| Path::exists(&entry.path().join("mod.rs")));
    let inner = inner.map(|entry| format!("{folder}/{}", entry.file_name().display()));
    inner.flat_map(with_subfolders).chain([folder.clone()]).collect()
}

#[test]
fn the_modules_of_a_folder_make_no_cycle() {
    let folders = ["frame", "shape", "pipeline", "spatial", "render", "backend", "schedule"];
    let mut faults = Vec::new();
    for folder in folders.map(String::from).into_iter().flat_map(with_subfolders) {
        // An import that nothing leads to, or that leads to nothing, is in no cycle.
        let (mut imports, mut before) = (imports_within(&folder), BTreeSet::new());
        while imports != before {
            before = imports.clone();
            imports.retain(|(from, to)| {
                before.iter().any(|it| it.1 == *from) && before.iter().any(|it| it.0 == *to)
            });
        }
        faults.extend(imports.iter().map(|(from, to)| format!("{folder}: {from} imports {to}")));
    }
    assert!(faults.is_empty(), "these make a cycle:\n{}", faults.join("\n"));
}

#[test]
fn no_source_of_draws_imports_another() {
    let is_source = |name: &str| root().join("engine/src/render").join(name).is_dir();
    let imports = imports_within("render");
    assert!(imports.contains(&("batch".into(), "targets".into())), "the search finds imports");
    let faults: Vec<_> = imports.iter().filter(|(_, to)| is_source(to)).collect();
    assert!(faults.is_empty(), "only the schedule may import a source: {faults:?}");
}

#[test]
fn a_nested_import_gives_each_first_name() {
    assert_eq!(first_names("{a::{b, c}, D as E,\n f::g,\n}; h, i"), ["a", "D", "f"]);
    assert_eq!(first_names("a::{b, c}"), ["a"]);
}
