//! Blocks to scenarios: hands backgrounds and tags down, and expands outlines.

use std::sync::Arc;

use gherkinz_diagnostic::{Diagnostic, Severity};

use super::MAX_MESSAGES;
use super::dialect::Dialect;
use super::layout::Block;
use super::line::Heading;
use super::parse::{Body, Examples, Parser};
use super::placeholder::Columns;
use super::size::Room;
use crate::{Feature, Row, Scenario, Step};

pub fn feature(
    blocks: &[Block<'_>],
    dialect: &Dialect,
    room: &Room,
    parser: &mut Parser,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Feature> {
    let head = blocks.first()?;
    let mut expander = Expander {
        dialect,
        diagnostics,
        parser,
        feature: Inherited::default(),
        rule: None,
        scenarios: Vec::with_capacity(blocks.len()),
        room,
    };
    if let Err(error) = blocks.iter().try_for_each(|block| expander.read(block)) {
        expander.scenarios = Vec::new();
        expander.diagnostics.push(error);
    }
    let line = head.entries[0].line;
    Some(Feature {
        file: line.span().file,
        title: line.rest.to_owned(),
        description: head.description.trim_end().to_owned(),
        language: dialect.code.clone(),
        scenarios: expander.scenarios,
    })
}

struct Expander<'r> {
    dialect: &'r Dialect,
    diagnostics: &'r mut Vec<Diagnostic>,
    parser: &'r mut Parser,
    feature: Inherited,
    rule: Option<Inherited>,
    scenarios: Vec<Scenario>,
    room: &'r Room,
}

/// What a feature or rule hands down.
#[derive(Clone, Default)]
struct Inherited {
    rule: Option<String>,
    tags: Vec<String>,
    background: Arc<[Step]>,
    damaged: bool,
}

impl Expander<'_> {
    fn read(&mut self, block: &Block<'_>) -> Result<(), Diagnostic> {
        let reported = self.diagnostics.len();
        if reported > MAX_MESSAGES {
            return Ok(());
        }
        let mut body = self.parser.body(block, self.diagnostics);
        let damaged = block.damaged || self.has_errors_since(reported);
        let line = block.entries[0].line;
        if block.heading == Heading::Rule {
            self.room.take(size_of_texts(&self.feature.tags), line.span())?;
            self.rule =
                Some(Inherited { rule: Some(line.rest.to_owned()), ..self.feature.clone() });
        }
        let above = self.rule.as_mut().unwrap_or(&mut self.feature);
        if let Some(last) = above.background.last() {
            body.steps[..body.inheriting].iter_mut().for_each(|step| step.keyword = last.keyword);
        }
        if let Heading::Feature | Heading::Rule | Heading::Background = block.heading {
            above.tags.append(&mut body.tags);
            above.damaged |= damaged;
            if body.steps.is_empty() {
                return Ok(());
            }
            above.background = above.background.iter().cloned().chain(body.steps).collect();
            let size = above.background.iter().map(|step| size_of_step(step, str::len)).sum();
            return self.room.take(size, line.span());
        }
        let above = self.rule.as_ref().unwrap_or(&self.feature);
        let scenario = Scenario {
            title: line.rest.to_owned(),
            description: block.description.trim_end().to_owned(),
            rule: above.rule.clone(),
            tags: above.tags.iter().cloned().chain(body.tags.drain(..)).collect(),
            span: line.span(),
            row: None,
            background: Arc::clone(&above.background),
            rule_background_from: self.feature.background.len(),
            steps: Vec::new(),
            damaged: damaged || above.damaged,
        };
        if body.examples.is_empty() {
            self.plain(scenario, body.steps, block.heading)
        } else {
            self.outline(&scenario, &body)
        }
    }

    fn plain(
        &mut self,
        mut scenario: Scenario,
        steps: Vec<Step>,
        heading: Heading,
    ) -> Result<(), Diagnostic> {
        let columns = Columns::default();
        if let Some((name, span)) = steps.iter().find_map(|step| columns.unknown(step)) {
            // Outside an outline, the brackets may be meant as they stand.
            let is_outline = heading == Heading::Outline;
            let severity = if is_outline { Severity::Error } else { Severity::Warning };
            let examples = self.dialect.heading(Heading::Examples);
            self.diagnostics.push(
                Diagnostic::new(severity, format!("no examples give `<{name}>` a value"))
                    .at(span, "")
                    .hint(format!("add `{examples}` below the steps, and a table under it")),
            );
            scenario.damaged |= is_outline;
        }
        self.room.take(size_of_heading(&scenario), scenario.span)?;
        self.scenarios.push(Scenario { steps, ..scenario });
        Ok(())
    }

    fn outline(&mut self, template: &Scenario, body: &Body) -> Result<(), Diagnostic> {
        let before = self.scenarios.len();
        for examples in &body.examples {
            if let Some([header, rows @ ..]) = examples.table.as_ref().map(|table| &table.rows[..])
                && !rows.is_empty()
                && self.diagnostics.len() <= MAX_MESSAGES
            {
                self.rows(template, &body.steps, examples, header, rows)?;
            }
        }
        if self.scenarios.len() == before && !body.steps.is_empty() {
            if !template.damaged {
                self.diagnostics.push(
                    Diagnostic::error("this outline has no rows of examples, so it says nothing")
                        .at(body.examples[0].span, "no values here")
                        .hint("add a table with a row of names, then a row for each example"),
                );
            }
            self.scenarios.push(Scenario { damaged: true, ..template.clone() });
        }
        Ok(())
    }

    fn rows(
        &mut self,
        template: &Scenario,
        steps: &[Step],
        examples: &Examples,
        header: &Row,
        rows: &[Row],
    ) -> Result<(), Diagnostic> {
        let reported = self.diagnostics.len();
        let columns = Columns::new(header, self.diagnostics);
        // A step with an unknown placeholder is left out, so that it is reported only once.
        let mut sound = Vec::with_capacity(steps.len());
        for step in steps {
            let Some((name, span)) = columns.unknown(step) else {
                sound.push(step);
                continue;
            };
            let hint = match columns.nearest(name) {
                Some(column) => format!("write `<{column}>`"),
                None => format!("add a column `{name}`, or write the name of one that is there"),
            };
            self.diagnostics.push(
                Diagnostic::error(format!("the examples have no column `{name}`"))
                    .at(span, "unknown placeholder")
                    .at(header.span, "the columns")
                    .hint(hint),
            );
        }
        let damaged = template.damaged || self.has_errors_since(reported);
        let shared = size_of_heading(template) + size_of_texts(&examples.tags);
        for row in rows {
            let filled = |text: &str| columns.filled_size(text, row);
            let sizes = steps.iter().map(|step| size_of_step(step, filled));
            let size = sizes.fold(shared + filled(&template.title), usize::saturating_add);
            self.room.take(size, examples.span)?;
        }
        self.scenarios.extend(rows.iter().map(|row| Scenario {
            title: columns.fill(&template.title, row).0,
            description: template.description.clone(),
            rule: template.rule.clone(),
            tags: [&template.tags[..], &examples.tags].concat(),
            span: template.span,
            row: Some(row.span),
            background: Arc::clone(&template.background),
            rule_background_from: template.rule_background_from,
            steps: sound.iter().map(|step| columns.fill_step(step, row)).collect(),
            damaged,
        }));
        Ok(())
    }

    fn has_errors_since(&self, count: usize) -> bool {
        self.diagnostics[count..].iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

fn size_of_texts(texts: &[String]) -> usize {
    texts.iter().map(|text| size_of::<String>() + text.len()).sum()
}

/// A background is shared, but later phases hold something for each of its steps in each scenario.
fn size_of_heading(scenario: &Scenario) -> usize {
    size_of::<Scenario>()
        + scenario.description.len()
        + scenario.rule.as_ref().map_or(0, String::len)
        + size_of_texts(&scenario.tags)
        + scenario.background.len() * size_of::<String>()
}

fn size_of_step(step: &Step, size_of_text: impl Fn(&str) -> usize) -> usize {
    let cells = step.table.iter().flat_map(|table| &table.rows).flat_map(|row| &row.cells);
    let texts = cells.chain(step.doc_string.iter().map(|doc| &doc.text)).chain([&step.text]);
    let sizes = texts.map(|text| size_of::<String>() + size_of_text(text));
    sizes.fold(size_of::<Step>(), usize::saturating_add)
}
