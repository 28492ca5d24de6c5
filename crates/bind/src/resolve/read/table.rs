//! Data tables: attributes by key, whole collections, and records.

use std::ops::Range;

use gherkinz_scenario::Table;
use gherkinz_scenario::english::third_person;
use gherkinz_scenario::sentence::{Clause, Item, Number, Problem, literal};
use gherkinz_z::Op;
use itertools::Itertools;

use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};
use crate::resolve::plot::Action;

/// Words that introduce a table without naming it.
const INTRODUCING: &str = "following table exactly as follows below";
const NAMES: &str = "name id title key code";

type Rows<'t> = Vec<&'t [String]>;

impl Reader<'_, '_> {
    pub(super) fn table(&mut self, clause: &Clause, table: &Table) -> Read<Expr> {
        let whole = 0..self.step().text.len();
        if clause.verb.as_ref().is_some_and(|verb| verb.negated)
            || !self.sentence().quantities.is_empty()
        {
            return formless(&whole);
        }
        let phrases = clause.phrases();
        let named = phrases
            .iter()
            .filter(|phrase| !self.is_nobody(phrase))
            .map(|phrase| (words_of(phrase), phrase));
        let named: Vec<_> =
            named.filter(|(label, _)| !label.without(INTRODUCING).is_empty()).collect();
        let introduced = named.iter().find(|(label, phrase)| {
            label.words().any(|word| word == "following")
                || self.step().text[phrase.range.clone()].starts_with("these ")
        });
        let Some((label, phrase)) = introduced.or(named.first()) else { return formless(&whole) };
        if phrases.iter().any(|phrase| phrase.quoted().next().is_some()) {
            return formless(&whole);
        }
        let label = self.aliases.noun(label.without(INTRODUCING));
        let rows: Rows = table.rows.iter().map(|row| row.cells.as_slice()).collect();
        let range = &phrase.range;
        let Some((header, body)) = rows.split_first() else { return formless(&whole) };
        let is_heading =
            |cell: &String| matches!(literal(cell), Item::Word(word) if !word.text.is_empty());
        let has_heading = |name: Label| header.iter().any(|cell| Label::new(cell).key == name.key);
        let is_whole = matches!(self.known.shape(label), Some(Shape::Function | Shape::Relation));
        let verb = clause.verb.as_ref().filter(|verb| {
            self.is_deed(clause)
                && !verb.passive
                && named.len() == 2
                && named
                    .iter()
                    .zip(*header)
                    .all(|((noun, _), heading)| noun.head().key == Label::new(heading).head().key)
        });
        let starts_with_value = header.last().is_some_and(|cell| {
            !is_heading(cell) || Label::new(cell).is_among("yes no true false")
        });
        if let (Some(verb), [from, to]) = (verb, header) {
            let preposition = clause.complements.first().map_or("", |part| &part.preposition);
            let relation = Label::of([&third_person(&verb.base), preposition]);
            self.link_table(
                relation,
                [from, to].map(|kind| Label::new(kind).singular()),
                body,
                range,
            )
        } else if header.len() == 2 && starts_with_value && label.is_plural() {
            self.column(label, None, 1, &rows, 1, range)
        } else if header.len() == 1 {
            let first = Label::new(&header[0]);
            let skip = usize::from(
                first.is_among(NAMES) || has_heading(label.head()) || self.known.is_kind(first),
            );
            let members =
                rows[skip..].iter().map(|row| self.member(&row[0], None, range)).collect();
            let place = self.noun(label, self.time(), range);
            Ok(self.whole(place, members))
        } else if header.len() == 2 && (is_whole || self.step().text.contains("exactly")) {
            self.column(label, None, 1, body, 1, range)
        } else if header.iter().all(is_heading)
            && header.iter().all(|cell| cell.split(' ').count() <= 3)
            && (label.is_plural() || body.len() != 1)
            && !Label::new(&header[1]).is("value")
        {
            self.attributes(label, header, body, range)
        } else {
            let each = fields(&rows)
                .filter(|_| {
                    !label.is_plural() || label.head().is_among("detail setting value parameter")
                })
                .ok_or(Problem::formless(whole))?
                .into_iter()
                .map(|(field, cell)| {
                    Expr::equal(
                        self.noun(label.then(field), self.time(), range),
                        self.cell(cell, range),
                    )
                });
            Ok(Expr::all(each.collect()))
        }
    }

    /// `these routes use these tracks:` gives the link that the verb names.
    fn link_table(
        &mut self,
        relation: Label,
        [from, to]: [Label; 2],
        body: &[&[String]],
        range: &Range<usize>,
    ) -> Read<Expr> {
        self.lessons.extend([
            Lesson::Shaped(relation, Shape::Relation),
            Lesson::Links(relation, from, to),
            Lesson::Members(relation, to),
            Lesson::Kind(to),
        ]);
        self.column(relation, Some(from), 1, body, 1, range)
    }

    /// One function or relation for each column after the key.
    fn attributes(
        &mut self,
        name: Label,
        header: &[String],
        body: &[&[String]],
        range: &Range<usize>,
    ) -> Read<Expr> {
        let first = self.aliases.noun(Label::new(&header[0]));
        let kind = if first.is_among(NAMES) { name.head().singular() } else { first.singular() };
        let is_unique = |keys: usize| body.iter().map(|row| &row[..keys]).all_unique();
        let is_number =
            |column: usize| body.iter().any(|row| matches!(literal(&row[column]), Item::Number(_)));
        let keys = (1..header.len()).find(|keys| is_unique(*keys));
        let keys = match keys {
            Some(keys) if (1..keys).all(|column| !is_number(column)) => keys,
            _ if header.len() == 2 && !is_number(1) => 1,
            _ => {
                return Err(Problem::new(
                    "the rows of this table have no key to tell them apart",
                    range.clone(),
                )
                .hint("give each row a name of its own in the first column"));
            }
        };
        let each = (keys..header.len()).map(|column| {
            let label = self.aliases.noun(Label::new(&header[column]));
            if keys == 1 {
                self.learn(Lesson::Attribute(kind, label));
            }
            self.column(label, (keys == 1).then_some(kind), keys, body, column, range)
        });
        Ok(Expr::all(each.collect::<Read<_>>()?))
    }

    /// A column as a function of the keys, or a relation if a key has several values.
    fn column(
        &mut self,
        label: Label,
        kind: Option<Label>,
        keys: usize,
        body: &[&[String]],
        column: usize,
        range: &Range<usize>,
    ) -> Read<Expr> {
        let cells = |row: &[String]| -> Vec<String> {
            match literal(&row[column]) {
                Item::Word(_) => row[column]
                    .split(',')
                    .flat_map(|part| part.split(" and "))
                    .map(|part| part.trim().to_owned())
                    .filter(|part| !part.is_empty() && part != "-")
                    .collect(),
                Item::Quoted(_) | Item::Number(_) => vec![row[column].clone()],
            }
        };
        let has_numbers = body.iter().any(|row| matches!(literal(&row[column]), Item::Number(_)));
        let is_many = !body.iter().map(|row| &row[..keys]).all_unique()
            || body.iter().any(|row| cells(row).len() > 1);
        let is_relation = is_many
            || self
                .known
                .shape(label)
                .map_or(label.is_plural() && !has_numbers, |shape| shape == Shape::Relation);
        let label = if is_relation && self.known.is_kind(label) { label.plural() } else { label };
        self.learn(Lesson::Shaped(
            label,
            if is_relation { Shape::Relation } else { Shape::Function },
        ));
        let value_kind = self.known.kind_in(label).or(self.known.member_kind(label));
        self.lessons.extend(value_kind.map(|kind| Lesson::Members(label, kind)));
        let mut pairs = Vec::new();
        for row in body {
            let mut key: Vec<Expr> =
                row[..keys].iter().map(|cell| self.member(cell, kind, range)).collect();
            let key = if keys == 1 { key.remove(0) } else { Expr::op(Op::Tuple, key) };
            for cell in cells(row).iter().filter(|cell| !(is_relation && *cell == "none")) {
                let value = if is_relation {
                    self.member(cell, value_kind, range)
                } else {
                    self.cell(cell, range)
                };
                pairs.push(Expr::op(Op::Tuple, [key.clone(), value]));
            }
        }
        let table = Expr { range: range.clone(), ..Expr::op(Op::SetOf, pairs) };
        Ok(Expr::equal(self.noun(label, self.time(), range), table))
    }

    fn cell(&mut self, text: &str, range: &Range<usize>) -> Expr {
        let mut value = match literal(text) {
            Item::Number(number) => {
                Expr::leaf(Node::Number(Number { range: 0..0, ..number }), range.clone())
            }
            item => Expr { range: range.clone(), ..self.value_of(&item, None) },
        };
        if value.as_value().is_some_and(|value| self.known.is_individual(value.key)) {
            self.mark_individual(&mut value);
        }
        value
    }

    /// A cell that names an individual. A number does so only if it is said to be of a kind.
    fn member(&mut self, text: &str, kind: Option<Label>, range: &Range<usize>) -> Expr {
        let mut member = match kind {
            Some(_) => Expr { range: range.clone(), ..self.value_of(&literal(text), kind) },
            None => self.cell(text, range),
        };
        self.individualise(&mut member);
        member
    }

    /// Under a call, a record gives one argument for each field.
    pub(super) fn table_arguments(&mut self, table: &Table, action: &mut Action) -> Read<()> {
        let rows: Rows = table.rows.iter().map(|row| row.cells.as_slice()).collect();
        let whole = 0..self.step().text.len();
        let Some(fields) = fields(&rows) else {
            return Err(Problem::new("a table under a call must hold one record", whole)
                .hint("write one step for each row, or use a Scenario Outline"));
        };
        for (field, cell) in fields {
            action.objects.retain(|(_, object)| object.head().key != field.head().key);
            let value = self.cell(cell, &(0..0));
            action.arguments.push(self.argument(field.text(), value, Some(field)));
        }
        Ok(())
    }
}

/// The fields of a table that holds one record, across or down.
fn fields<'t>(rows: &Rows<'t>) -> Option<Vec<(Label, &'t str)>> {
    let is_name = |cell: &String| cell.starts_with(char::is_alphabetic);
    let fields: Vec<(&String, &String)> = match rows[..] {
        [[_, value], ref rest @ ..] if value.eq_ignore_ascii_case("value") => {
            rest.iter().map(|row| (&row[0], &row[1])).collect()
        }
        [header, values] if header.iter().all(is_name) => header.iter().zip(values).collect(),
        [[_, _], ..] => rows.iter().map(|row| (&row[0], &row[1])).collect(),
        _ => return None,
    };
    let is_record = fields.iter().all(|(name, _)| is_name(name) && name.split(' ').count() <= 3)
        && fields.iter().map(|(name, _)| name).all_unique();
    is_record.then(|| {
        fields.into_iter().map(|(name, value)| (Label::new(name), value.as_str())).collect()
    })
}
