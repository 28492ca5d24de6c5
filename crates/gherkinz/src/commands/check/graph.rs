//! `--graph`: which state graph is drawn, and where it goes.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use gherkinz_analysis::check::Checked;
use gherkinz_analysis::check::graph::project;
use gherkinz_z::Variable;
use itertools::Itertools;

use crate::input::Loaded;
use crate::notation::{letters, plain};
use crate::output::Target;
use crate::render::graph::{dot, is_drawable, is_generated, merged, mermaid};
use crate::report::count;
use crate::report::markdown::fenced;
use crate::terminal;

#[derive(clap::Args)]
pub struct GraphArgs {
    /// Write the state graph to a file: DOT for *.dot and *.gv, else Mermaid. With `mermaid` or
    /// `dot`, print it instead of the report
    #[arg(long, value_name = "FILE|mermaid|dot", num_args = 0..=1, default_missing_value = "mermaid")]
    graph: Option<PathBuf>,
    /// The variables that the graph shows [default: as many as keep it small]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', requires = "graph")]
    project: Vec<String>,
}

impl GraphArgs {
    pub fn is_wanted(&self) -> bool {
        self.graph.is_some()
    }

    pub fn is_printed(&self) -> bool {
        self.graph.as_ref().is_some_and(|target| target == "mermaid" || target == "dot")
    }

    /// The variables that were asked for, spelled in any case and with any spacing.
    pub fn projection<'a>(&self, loaded: &'a Loaded) -> anyhow::Result<Vec<&'a Variable>> {
        let state = &loaded.machine().state.variables;
        let variable = |wanted: &String| {
            let exact = state.iter().find(|variable| plain(variable.name) == *wanted);
            exact
                .or(state.iter().find(|v| letters(v.name.as_str()) == letters(wanted)))
                .with_context(|| {
                    let names = state.iter().map(|variable| plain(variable.name)).join(", ");
                    format!("`{wanted}` is not a state variable; the state has {names}")
                })
        };
        self.project.iter().map(variable).collect()
    }

    pub fn write(
        &self,
        loaded: &Loaded,
        checked: &Checked,
        variables: &[&Variable],
    ) -> anyhow::Result<()> {
        let (Some(target), Some(graph), Some(world)) =
            (&self.graph, &checked.exploration.graph, checked.worlds.first())
        else {
            return Ok(());
        };
        let mut diagram = project(loaded.machine(), world, graph, variables, checked.is_complete());
        if variables.is_empty() && !is_drawable(&diagram) {
            terminal::note(
                "To keep the graph small, states that allow the same operations share a box.",
            );
            diagram = merged(diagram);
        }
        if !is_drawable(&diagram) {
            let arrows = count(diagram.arrows.len(), "arrow");
            terminal::note(&format!(
                "With {arrows}, the graph may be too large to draw; try other variables in --project."
            ));
        }
        let format = target.extension().unwrap_or(target.as_os_str()).to_ascii_lowercase();
        let (language, text) = match format.to_str() {
            Some("dot" | "gv") => ("DOT", dot(&diagram)),
            Some("md") => ("Mermaid", fenced("mermaid", &mermaid(&diagram)) + "\n"),
            _ => ("Mermaid", mermaid(&diagram)),
        };
        if self.is_printed() {
            return terminal::print(&text);
        }
        let target = Target::new(target, loaded.parsed.inputs())?;
        let old = target.read()?;
        ensure!(
            old.is_empty() || is_generated(&old),
            "{target} holds more than a graph that gherkinz wrote, so it is not overwritten; \
             choose another name"
        );
        target.write(&text)?;
        terminal::note(&format!("Wrote {target}, in {language}"));
        Ok(())
    }
}
