//! Arguments that several commands share. A command takes a group with `#[command(flatten)]`.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::builder::TypedValueParser;
use gherkinz_scenario::TagFilter;
use itertools::Itertools;

use crate::input::config::{FILE_NAME, MAX_SET_SIZE};
use crate::input::{Config, Selection};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// The model's files and folders [default: the models in gherkinz.toml, else features/]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub project: ProjectArgs,
}

impl ModelArgs {
    /// Every model that was asked for. `--tags` passes over those that it has no scenario in.
    pub fn all(&self) -> anyhow::Result<Vec<Selection>> {
        let models = self.project.select(&self.paths)?;
        if self.project.tags.is_none() || models.len() == 1 {
            return Ok(models);
        }
        let kept = models.iter().filter(|it| it.meets_tags()).cloned().collect_vec();
        ensure!(!kept.iter().all(Selection::is_tex), "no scenario of any model matches the tags");
        Ok(kept)
    }

    /// For a command that needs scenarios. It passes over a project's hand-written models.
    pub fn with_features(&self) -> anyhow::Result<Vec<Selection>> {
        let mut models = self.all()?;
        if !models.iter().all(Selection::is_tex) {
            models.retain(|model| !model.is_tex());
        }
        Ok(models)
    }

    /// For a command that cannot work on several models.
    pub fn one(&self) -> anyhow::Result<Selection> {
        self.all()?.into_iter().exactly_one().or_else(|models| {
            let names = models.map(|model| model.name).join(", ");
            bail!("this needs one model; give its path, or --model with one of {names}")
        })
    }
}

#[derive(clap::Args)]
pub struct ProjectArgs {
    /// Use this model of gherkinz.toml
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// Use only the scenarios that match, such as "@fast and not @wip"
    #[arg(long, value_name = "EXPR")]
    pub tags: Option<TagFilter>,
    /// Use this file instead of the nearest gherkinz.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl ProjectArgs {
    pub fn config(&self, paths: &[PathBuf]) -> anyhow::Result<Config> {
        self.config.as_deref().map_or_else(|| Config::find(paths), Config::read)
    }

    pub fn select(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Selection>> {
        let config = self.config(paths)?;
        ensure!(
            !paths.is_empty()
                || !config.models.is_empty()
                || config.folder.join("features").exists(),
            "there is no features/ folder, and no {FILE_NAME} that names a model; \
             give a path, or start with `gherkinz init`"
        );
        self.select_in(&config, paths)
    }

    /// Selects from a configuration that came from elsewhere, such as an older commit.
    pub fn select_in(&self, config: &Config, paths: &[PathBuf]) -> anyhow::Result<Vec<Selection>> {
        let mut models = config.select(paths, self.model.as_deref())?;
        for model in &mut models {
            model.settings.tags = self.tags.clone().or(model.settings.tags.take());
        }
        Ok(models)
    }
}

#[derive(clap::Args)]
pub struct BoundsArgs {
    /// The size of every given set [default: 2, or what the scenarios need]
    #[arg(long, value_name = "N", value_parser = set_size())]
    pub set_size: Option<u32>,
    /// The size of one given set; may be repeated
    #[arg(long, value_name = "SET=N", value_parser = named_size)]
    pub size: Vec<(String, u32)>,
}

impl BoundsArgs {
    /// The same model, under these bounds.
    pub fn on(&self, mut model: Selection) -> Selection {
        if self.set_size.is_some() {
            model.settings.set_size = self.set_size;
            model.settings.sizes.clear();
        }
        model.settings.sizes.extend(self.size.iter().cloned());
        model
    }
}

fn set_size() -> impl TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=i64::from(MAX_SET_SIZE))
}

fn named_size(text: &str) -> Result<(String, u32), String> {
    let parts = text.split_once('=').map(|(set, size)| (set.trim(), size.trim().parse()));
    match parts {
        Some((set, Ok(size @ 1..=MAX_SET_SIZE))) => Ok((set.to_owned(), size)),
        _ => Err(format!("write a set and a size from 1 to {MAX_SET_SIZE}, as in PERSON=3")),
    }
}
