//! Pairs each model of the work tree with what it was in a commit.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use itertools::Itertools;

use super::config::FILE_NAME;
use super::{Config, Document, Revision, Selection, walk};
use crate::paths::{absolute, relative, working_folder};

/// One model then and now. A side on which it does not exist has no documents.
pub struct Versions {
    pub name: String,
    pub old: Option<Selection>,
    pub new: Option<Selection>,
}

/// `select` chooses models from a configuration, for some paths. `paths` are those asked for.
pub fn since(
    revision: &Revision,
    config: &Config,
    paths: &[PathBuf],
    select: impl Fn(&Config, &[PathBuf]) -> anyhow::Result<Vec<Selection>>,
) -> anyhow::Result<Vec<Versions>> {
    let old_config = config_at(revision, config, paths)?;
    let (old, new) = (select(&old_config, paths), select(config, paths));
    // A model that is asked for by name need be in only one of the two.
    let (mut old, new) = match (old, new) {
        (Err(_), Err(error)) => return Err(error),
        (old, new) => (old.unwrap_or_default(), new.unwrap_or_default()),
    };
    if !paths.is_empty() || old_config.models.is_empty() && !config.models.is_empty() {
        old.clear();
    }
    let mut pairs = Vec::new();
    for new in &new {
        let namesake = old.iter().position(|old| old.name == new.name);
        pairs.push((namesake.map(|at| old.remove(at)), new));
    }
    let mut versions = Vec::new();
    for (namesake, new) in pairs {
        let earlier = match namesake {
            Some(namesake) => namesake,
            None => {
                let paths: Vec<_> =
                    new.paths.iter().map(|path| path_at(revision, path)).try_collect()?;
                match old.iter().position(|old| paths.iter().any(|path| old.paths.contains(path))) {
                    Some(at) => old.remove(at),
                    None => {
                        let unnamed = || old_config.select(&paths, None);
                        select(&old_config, &paths).or_else(|_| unnamed())?.remove(0)
                    }
                }
            }
        };
        versions.push(Versions {
            name: new.name.clone(),
            old: Some(earlier),
            new: Some(new.clone()),
        });
    }
    let gone =
        old.into_iter().map(|old| Versions { name: old.name.clone(), old: Some(old), new: None });
    Ok(versions.into_iter().chain(gone).collect())
}

impl Versions {
    /// The old documents and the new. A path may be missing from one side, but one that is in
    /// neither is a slip.
    pub fn read(&self, revision: &Revision) -> anyhow::Result<[Vec<Document>; 2]> {
        let [old, new] =
            [&self.old, &self.new].map(|it| it.as_ref().map_or(&[][..], |it| &it.paths));
        for path in new.iter().filter(|path| !path.exists()) {
            let name = &revision.name;
            ensure!(revision.has(path)?, "{} is neither here nor in {name}", path.display());
        }
        let present = new.iter().filter(|path| !walk::is_empty(path)).cloned().collect_vec();
        let documents = [revision.read_all(old)?, walk::read_all(&present)?];
        ensure!(
            documents.iter().any(|side| !side.is_empty()),
            "there are no .feature files in {}, here or in {}",
            self.name,
            revision.name
        );
        Ok(documents)
    }
}

/// The configuration that the same command would have used in the commit.
fn config_at(revision: &Revision, config: &Config, paths: &[PathBuf]) -> anyhow::Result<Config> {
    let here = working_folder()?;
    let file = config.settings.file.as_ref();
    if file.is_some_and(|file| !revision.covers(file)) {
        return Ok(config.clone());
    }
    let start = paths.first().map_or(Ok(here.clone()), |path| absolute(path))?;
    let nearest = start.ancestors().map(|folder| relative(&folder.join(FILE_NAME), &here));
    for file in file.cloned().into_iter().chain(nearest).filter(|file| revision.covers(file)) {
        if let Some(document) = revision.read_all(std::slice::from_ref(&file))?.pop() {
            return Ok(Config::parse(Document { path: file, ..document })?);
        }
    }
    Ok(Config { folder: config.folder.clone(), ..Config::default() })
}

fn path_at(revision: &Revision, path: &Path) -> anyhow::Result<PathBuf> {
    let former = if revision.has(path)? { None } else { revision.former_path(path)? };
    let here = working_folder()?;
    Ok(former.map_or(path.to_owned(), |former| relative(&former, &here)))
}
