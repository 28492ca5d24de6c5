//! A model's derived tests, and the documents that they are written as.

mod gherkin;
mod latex;

use std::borrow::Cow;

use gherkinz_analysis::derive::{Objective, Options, Standing, Tests, cover, derive};
use gherkinz_analysis::find::{open_range, with_open_constants};
use gherkinz_bind::Model;
use gherkinz_draft::OriginKind;
use gherkinz_engine::World;
use gherkinz_z::{Machine, Role, Term};
use itertools::Itertools;

pub use gherkin::Writer;

use crate::input::Loaded;
use crate::notation::{self, plain};

pub struct Suite<'a> {
    pub loaded: &'a Loaded,
    /// Constants that the axioms leave open are part of its state.
    pub machine: Cow<'a, Machine>,
    pub world: World,
    pub tests: Vec<Tests>,
    /// Scenarios from outside the model, bound to its names.
    pub others: Option<&'a Model>,
    /// Leaves out the objectives that a scenario covers.
    pub only_missing: bool,
}

impl<'a> Suite<'a> {
    /// Adds the partitions of `gherkinz.toml` to the options.
    pub fn derive(loaded: &'a Loaded, mut options: Options) -> anyhow::Result<Self> {
        let (machine, world) = with_open_constants(loaded.machine(), &loaded.bounds);
        options.partitions.extend(loaded.parsed.settings.partitions.iter().cloned());
        options.search_limits = search_limits(loaded);
        let tests = derive(&machine, &world, &options).map_err(|errors| loaded.reject(errors))?;
        Ok(Self { loaded, machine, world, tests, others: None, only_missing: false })
    }

    /// Marks the objectives that the model's own scenarios or the others cover.
    pub fn find_covered(&mut self, options: &Options) {
        for model in self.loaded.drafted().map(|it| &it.model).into_iter().chain(self.others) {
            cover(&self.machine, &self.world, &mut self.tests, &model.scenarios, options.budget);
        }
    }

    /// Whether a leaf is to be written.
    pub fn wants(&self, objective: &Objective) -> bool {
        !self.only_missing || objective.covered_by.is_none()
    }

    /// The places of the objectives to show: the wanted leaves, and all that they are part of.
    pub fn shown(&self, tests: &Tests, with_pruned: bool) -> Vec<usize> {
        let mut shown = vec![false; tests.objectives.len()];
        for (at, objective) in tests.objectives.iter().enumerate().rev() {
            shown[at] |= match objective.standing {
                Standing::Split => false,
                Standing::Unsatisfiable => with_pruned,
                Standing::Case(_) | Standing::Undecided(_) => self.wants(objective),
            };
            if let Some(parent) = objective.parent {
                shown[parent] |= shown[at];
            }
        }
        shown.into_iter().positions(|is_shown| is_shown).collect()
    }

    /// Those within which an objective is unsatisfiable.
    pub fn bounds(&self) -> String {
        let open = open_range(&self.machine, &self.world);
        notation::bounds(&self.machine, &self.world.bounds, Some(open))
    }

    fn title(&self) -> String {
        let features = self.loaded.drafted().map(|drafted| &drafted.model.features[..]);
        let name = match (&self.loaded.parsed.settings.title, features) {
            (Some(title), _) => title.clone(),
            (None, Some([only])) => only.title.clone(),
            (None, _) => plain(self.machine.state.name),
        };
        format!("Derived tests: {}", name.split_whitespace().format(" "))
    }
}

/// The sets that a draft gave to inputs whose range no step declares.
pub fn search_limits(loaded: &Loaded) -> Vec<Term> {
    let Some(drafted) = loaded.drafted() else { return Vec::new() };
    let inputs = drafted.model.operations.iter().flat_map(|signature| &signature.inputs);
    let undeclared =
        inputs.filter(|it| it.declared.is_none()).map(|it| it.variable.name).collect_vec();
    let cases = loaded.machine().operations.iter().flat_map(|operation| &operation.cases);
    let declared = cases.flat_map(|case| &case.conjuncts).filter(|it| it.role == Role::Declared);
    let assumed = declared.filter(|it| {
        loaded.origin(it).is_some_and(|origin| origin.kind == OriginKind::Inferred)
            || it.term.mentions(&|name| undeclared.contains(&name))
    });
    assumed.map(|conjunct| conjunct.term.clone()).unique().collect()
}
