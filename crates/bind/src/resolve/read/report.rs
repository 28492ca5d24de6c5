//! The error for a step that was not read.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_scenario::Vocabulary;
use gherkinz_scenario::sentence::{Clause, Problem};

use super::Reader;
use crate::DeclarationKind;
use crate::resolve::plot::Stage;

impl Reader<'_, '_> {
    pub(super) fn report(&self, problem: Problem) -> Diagnostic {
        let story = self.plot.story;
        let mut error =
            Diagnostic::error(problem.message).at(story.span(self.line, problem.range), "");
        error.hints.extend(problem.hint);
        if !problem.is_formless {
            return error;
        }
        let entry = Vocabulary::suggest(story.lines()[self.line].written);
        error
            .hint(format!("the nearest form is `{}`", self.nearest_form()))
            .hint(format!("or keep your wording, with this in gherkinz.toml:\n{entry}"))
    }

    fn nearest_form(&self) -> &'static str {
        let clauses = self.sentence().clauses().into_iter();
        let verb = clauses.map(Clause::base).next().unwrap_or_default();
        match (self.stage, verb) {
            _ if self.step().table.is_some() => {
                "these accounts:, with a table whose first column names them"
            }
            (Stage::When, _) => "the customer withdraws 20",
            (Stage::Declaration(DeclarationKind::Types), _) => "the credit is between 1 and 20",
            (Stage::Then, "add" | "subtract" | "set" | "remove") => "add 5 to the balance",
            (Stage::Then, "have" | "contain") => "the basket should have 8 cucumbers",
            (Stage::Then, _) => "the balance should be 80",
            (_, "have" | "contain") => "the basket has 8 cucumbers",
            (Stage::Given | Stage::Declaration(_), _) => "the balance is 100",
        }
    }
}
