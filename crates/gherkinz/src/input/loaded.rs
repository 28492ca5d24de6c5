//! A model as a machine, whether it was drafted or written by hand.

use std::sync::OnceLock;

use gherkinz_bind::wording::{Steps, Wording};
use gherkinz_bind::{Bound, Model, Options, Unit, units_named_in};
use gherkinz_diagnostic::{Diagnostic, FileId, Severity, Sources, Span};
use gherkinz_draft::{Draft, Origin};
use gherkinz_engine::Bounds;
use gherkinz_z::tree::Specification;
use gherkinz_z::{Conjunct, Machine, Name};
use itertools::Itertools;

use super::config::SET_SIZES;
use super::own_steps::OwnSteps;
use super::parsed::has_errors;
use super::{Document, Parsed, Settings};
use crate::notation::{letters, plain};
use crate::render::prob;
use crate::report::{Finding, Rejected};

#[derive(Debug, Clone)]
pub struct Loaded {
    pub parsed: Parsed,
    /// The draft's own, then those of `gherkinz.toml`, then those of the command line.
    pub bounds: Bounds,
    /// What did not stop the loading.
    pub warnings: Vec<Diagnostic>,
    z: Z,
    own_steps: OnceLock<OwnSteps>,
}

#[derive(Debug, Clone)]
enum Z {
    Drafted(Box<Drafted>),
    Written(Box<Written>),
}

#[derive(Debug, Clone)]
struct Written {
    tree: Specification,
    machine: Machine,
    units: Vec<(Name, Unit)>,
}

/// What only a model made from features has.
#[derive(Debug, Clone)]
pub struct Drafted {
    pub model: Model,
    pub draft: Draft,
}

impl Loaded {
    /// Loads feature files in any order, or one `.tex` file, without touching the disk.
    pub fn from_documents(documents: Vec<Document>, settings: &Settings) -> anyhow::Result<Self> {
        Parsed::new(documents, settings)?.load()
    }

    pub fn sources(&self) -> &Sources {
        &self.parsed.sources
    }

    pub fn machine(&self) -> &Machine {
        match &self.z {
            Z::Drafted(drafted) => &drafted.draft.machine,
            Z::Written(written) => &written.machine,
        }
    }

    pub fn tree(&self) -> &Specification {
        match &self.z {
            Z::Drafted(drafted) => &drafted.draft.specification,
            Z::Written(written) => &written.tree,
        }
    }

    pub fn drafted(&self) -> Option<&Drafted> {
        match &self.z {
            Z::Drafted(drafted) => Some(drafted),
            Z::Written(_) => None,
        }
    }

    /// The team's own wording for a draft, and the Z names for a `.tex` file.
    pub fn wording(&self) -> Wording {
        match self.drafted() {
            Some(drafted) => Wording::of_model(&drafted.model).checked_on(self.machine()),
            None => Wording::of_machine(self.machine()),
        }
    }

    /// The wording of a run that may be pasted in among the features. Drafting needs each change
    /// to a collection to name its member.
    pub(crate) fn wording_of_runs(&self) -> Wording {
        if self.drafted().is_some() { self.wording().by_member() } else { self.wording() }
    }

    pub(crate) fn own_steps(&self) -> &OwnSteps {
        let Parsed { settings, features, .. } = &self.parsed;
        self.own_steps.get_or_init(|| OwnSteps::new(&settings.vocabulary, features))
    }

    /// A `Scenario:` block, with the team's own steps in place of what its vocabulary reads them as.
    pub(crate) fn scenario(&self, steps: &Steps, title: &str) -> String {
        self.own_steps().in_gherkin(&steps.to_gherkin(title))
    }

    /// Binds scenarios to this machine's names and units. Gives them with their warnings.
    pub(crate) fn bind(&self, scenarios: &Parsed) -> anyhow::Result<(Model, Vec<Diagnostic>)> {
        let (specification, units) = (Some(self.machine()), &self.units());
        let Bound { model, diagnostics, .. } =
            scenarios.bind(Options { specification, units, ..Options::default() });
        if has_errors(&diagnostics) {
            return Err(Rejected::new(&scenarios.sources, diagnostics).into());
        }
        Ok((model, diagnostics))
    }

    /// The operation that a user means, in any case and with any spacing.
    pub(crate) fn operation_named(&self, wanted: &str) -> anyhow::Result<Name> {
        let names = || self.machine().operations.iter().map(|operation| operation.name);
        let exact = names().find(|name| plain(*name) == wanted);
        let alike = names().filter(|name| letters(name.as_str()) == letters(wanted));
        exact.or(alike.exactly_one().ok()).ok_or_else(|| {
            let hint = match names().map(plain).join(", ") {
                names if names.is_empty() => "this model has no operations".to_owned(),
                names => format!("the operations are {names}"),
            };
            self.reject([Diagnostic::error(format!("there is no operation `{wanted}`")).hint(hint)])
        })
    }

    /// What the numbers count: as the scenarios have it, or as the `.tex` file's prose says.
    pub fn units(&self) -> Vec<(Name, Unit)> {
        match &self.z {
            Z::Drafted(drafted) => drafted.model.units(),
            Z::Written(written) => written.units.clone(),
        }
    }

    pub fn origin(&self, conjunct: &Conjunct) -> Option<&Origin> {
        Some(self.drafted()?.draft.origin(conjunct.origin?))
    }

    /// Where a conjunct came from: its first step or scenario, or its place in the `.tex` file.
    pub fn place(&self, conjunct: &Conjunct) -> Option<Span> {
        let Some(origin) = self.origin(conjunct) else { return conjunct.span };
        origin.steps.first().copied().or(origin.scenarios.first().map(|heading| heading.span))
    }

    /// Where an operation is defined in the `.tex` file, or first called in a scenario.
    pub fn operation_place(&self, operation: Name) -> Option<Span> {
        let Some(drafted) = self.drafted() else {
            return self.machine().operation(operation)?.span;
        };
        let mut calls = drafted.model.scenarios.iter().flat_map(|scenario| &scenario.script.calls);
        calls.find(|call| call.operation == operation).map(|call| call.span)
    }

    pub fn finding(&self, diagnostic: Diagnostic) -> Finding {
        Finding::new(self.sources(), diagnostic)
    }

    /// What did not stop the loading, ready to show.
    pub fn findings(&self) -> Vec<Finding> {
        Rejected::new(self.sources(), self.warnings.iter().cloned()).findings
    }

    /// An error that stops the command and shows these diagnostics.
    pub fn reject(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> anyhow::Error {
        Rejected::new(self.sources(), diagnostics).into()
    }

    pub(super) fn specification(parsed: Parsed, file: FileId) -> anyhow::Result<Self> {
        let reject = |diagnostics| Rejected::new(&parsed.sources, diagnostics);
        let tree = gherkinz_z::read(&parsed.sources, file).map_err(reject)?;
        let machine = gherkinz_z::elaborate(&tree).map_err(reject)?;
        let units = units_named_in(&parsed.sources.get(file).text);
        let z = Z::Written(Box::new(Written { tree, machine, units }));
        let mut bounds = Bounds::default();
        let stated = prob::set_size_in(&parsed.sources.get(file).text);
        bounds.set_size = stated.filter(|size| SET_SIZES.contains(size)).unwrap_or(bounds.set_size);
        Self { parsed, bounds, warnings: Vec::new(), z, own_steps: OnceLock::new() }.bounded()
    }

    pub(super) fn draft(
        parsed: Parsed,
        model: Model,
        mut warnings: Vec<Diagnostic>,
    ) -> anyhow::Result<Self> {
        let draft = match gherkinz_draft::draft(&model) {
            Ok(draft) => draft,
            Err(errors) => {
                return Err(Rejected::new(&parsed.sources, [warnings, errors].concat()).into());
            }
        };
        warnings.iter_mut().for_each(|passed| passed.severity = Severity::Warning);
        warnings.extend(draft.warnings.iter().cloned());
        let bounds = draft.bounds.clone();
        let z = Z::Drafted(Box::new(Drafted { model, draft }));
        Self { parsed, bounds, warnings, z, own_steps: OnceLock::new() }.bounded()
    }

    fn bounded(mut self) -> anyhow::Result<Self> {
        let sizes = self.parsed.settings.sizes.clone();
        if let Some(size) = self.parsed.settings.set_size {
            self.bounds.set_size = size;
            self.bounds.sizes.clear();
        }
        for (set, size) in sizes {
            let name = self.given_set(&set)?;
            self.bounds.sizes.insert(name, size);
        }
        Ok(self)
    }

    fn given_set(&self, wanted: &str) -> anyhow::Result<Name> {
        let sets = || self.machine().given_sets();
        sets().find(|set| plain(*set) == wanted || set.as_str() == wanted).ok_or_else(|| {
            let hint = match sets().map(plain).join(", ") {
                sets if sets.is_empty() => "this model has no given sets".to_owned(),
                sets => format!("its given sets are {sets}"),
            };
            let message = format!("a size is given for `{wanted}`, which is not a given set");
            self.reject([Diagnostic::error(message).hint(hint)])
        })
    }
}
