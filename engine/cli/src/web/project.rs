//! Which program to build, and its settings.

use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, MetadataCommand, Package, TargetKind};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::Args;
use super::compile::output_of;
use crate::Outcome;

pub struct Game {
    /// As `--package` takes it. Cargo refuses its own id for a name that is not ASCII.
    pub package: String,
    pub name: String,
    /// A binary or an example.
    pub kind: TargetKind,
    pub settings: Settings,
    /// Where a path in the settings is looked for: the package's folder, then the workspace's.
    pub roots: [PathBuf; 2],
    pub target_folder: PathBuf,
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

impl Game {
    pub fn find(args: &Args) -> Outcome<Self> {
        let mut cargo = MetadataCommand::new().cargo_path("cargo").no_deps().cargo_command();
        let workspace = MetadataCommand::parse(output_of(&mut cargo)?)?;
        let kind = if args.example.is_some() { TargetKind::Example } else { TargetKind::Bin };
        let (package, name) = choose(&workspace, args, &kind)?;
        let manifest = &package.manifest_path;
        let settings = package.metadata.get("bowsprite").map(Settings::deserialize).transpose();
        let settings = settings
            .map_err(|cause| format!("{manifest}: [package.metadata.bowsprite]: {cause}"))?;
        let folder = manifest.parent().ok_or("a manifest is in a folder")?;
        Ok(Self {
            package: format!("{}@{}", package.name, package.version),
            name: name.into(),
            kind,
            settings: settings.unwrap_or_default(),
            roots: [folder.into(), workspace.workspace_root.clone().into()],
            target_folder: workspace.target_directory.clone().into(),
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

/// The one package and target that the arguments select.
fn choose<'a>(
    workspace: &'a Metadata,
    args: &Args,
    kind: &TargetKind,
) -> Outcome<(&'a Package, &'a str)> {
    let named = args.example.as_ref().or(args.bin.as_ref());
    let all = workspace.packages.iter().flat_map(|package| {
        let targets = package.targets.iter().filter(|target| target.kind.contains(kind));
        targets.map(move |target| (package, target.name.as_str()))
    });
    let fits = |&(package, name): &(&Package, &str)| {
        let is_wanted = named.or(package.default_run.as_ref()).is_none_or(|it| it == name);
        is_wanted
            && match &args.package {
                Some(wanted) => *wanted == *package.name,
                None => {
                    named.is_some() || workspace.workspace_default_members.contains(&package.id)
                }
            }
    };
    let problem = match all.clone().filter(fits).collect::<Vec<_>>()[..] {
        [only] => return Ok(only),
        [] => "no program",
        _ => "more than one program",
    };
    let choices = all.map(|(package, name)| format!("\n  -p {} --{kind} {name}", package.name));
    Err(match String::from_iter(choices) {
        none if none.is_empty() => format!("the workspace has no {kind} target to build"),
        choices => format!("{problem} fits; choose one of:{choices}"),
    }
    .into())
}
