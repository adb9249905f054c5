//! Which program to build, and its settings.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::Args;
use super::compile::output_of;
use crate::Outcome;

pub struct Game {
    /// As `--package` takes it. Cargo refuses its own id for a name that is not ASCII.
    pub package: String,
    pub name: String,
    pub kind: Kind,
    pub settings: Settings,
    /// Where a path in the settings is looked for: the package's folder, then the workspace's.
    pub roots: [PathBuf; 2],
    pub target_folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bin,
    Example,
}

impl Kind {
    /// Cargo's, in its flags and its metadata.
    pub fn word(self) -> &'static str {
        match self {
            Self::Bin => "bin",
            Self::Example => "example",
        }
    }
}

/// `[package.metadata.bowsprite]`
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub assets: Option<Vec<String>>,
    pub exclude: Vec<String>,
    pub later: Vec<String>,
    pub page: Option<String>,
}

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    manifest_path: PathBuf,
    default_run: Option<String>,
    targets: Vec<Target>,
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
}

impl Game {
    pub fn find(args: &Args) -> Outcome<Self> {
        let metadata = ["metadata", "--no-deps", "--format-version=1"];
        let workspace: Workspace =
            serde_json::from_str(&output_of(Command::new("cargo").args(metadata))?)?;
        let kind = if args.example.is_some() { Kind::Example } else { Kind::Bin };
        let (package, name) = workspace.choose(args, kind)?;
        let manifest = &package.manifest_path;
        let settings = package.metadata.get("bowsprite").map(Settings::deserialize).transpose();
        let settings = settings.map_err(|cause| {
            format!("{}: [package.metadata.bowsprite]: {cause}", manifest.display())
        })?;
        let folder = manifest.parent().ok_or("a manifest is in a folder")?;
        Ok(Self {
            package: format!("{}@{}", package.name, package.version),
            name: name.into(),
            kind,
            settings: settings.unwrap_or_default(),
            roots: [folder.into(), workspace.workspace_root.clone()],
            target_folder: workspace.target_directory.clone(),
        })
    }

    /// Finds a path in the settings, whether its accents are stored composed or decomposed.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        self.roots.iter().find_map(|root| {
            Path::new(path).iter().try_fold(root.clone(), |folder, part| {
                let part = part.to_string_lossy();
                let spellings = [part.to_string(), part.nfc().collect(), part.nfd().collect()];
                spellings.iter().map(|part| folder.join(part)).find(|place| place.exists())
            })
        })
    }
}

impl Workspace {
    fn choose(&self, args: &Args, kind: Kind) -> Outcome<(&Package, &str)> {
        let (word, named) = (kind.word(), args.example.as_ref().or(args.bin.as_ref()));
        let all = self.packages.iter().flat_map(|package| {
            let targets = package.targets.iter().filter(|target| target.kind == [word]);
            targets.map(move |target| (package, target.name.as_str()))
        });
        let fits = |&(package, name): &(&Package, &str)| {
            let is_wanted = named.or(package.default_run.as_ref()).is_none_or(|it| it == name);
            is_wanted
                && match &args.package {
                    Some(wanted) => *wanted == package.name,
                    None => named.is_some() || self.workspace_default_members.contains(&package.id),
                }
        };
        let problem = match all.clone().filter(fits).collect::<Vec<_>>()[..] {
            [only] => return Ok(only),
            [] => "no program",
            _ => "more than one program",
        };
        let choices = all.map(|(package, name)| format!("\n  -p {} --{word} {name}", package.name));
        Err(match String::from_iter(choices) {
            none if none.is_empty() => format!("the workspace has no {word} target to build"),
            choices => format!("{problem} fits; choose one of:{choices}"),
        }
        .into())
    }
}
