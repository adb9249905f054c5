//! The engine's imports follow the folder table of `docs/architecture.md`.

use std::collections::BTreeMap;
use std::fs;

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

#[test]
fn a_nested_import_gives_each_first_name() {
    assert_eq!(first_names("{a::{b, c}, D as E,\n f::g,\n}; h, i"), ["a", "D", "f"]);
    assert_eq!(first_names("a::{b, c}"), ["a"]);
}
