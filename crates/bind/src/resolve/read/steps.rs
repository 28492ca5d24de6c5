//! Decides what each step of a story is: a claim, a call or a verdict on a call.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_scenario::Keyword;
use gherkinz_scenario::sentence::{Clause, Determiner, Problem, Statement};
use gherkinz_z::Op;

use super::action::repetition;
use super::{Aliases, Read, Reader, formless, words_of};
use crate::DeclarationKind;
use crate::resolve::claim::{Expr, Node, Source, Time};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Lexicon};
use crate::resolve::names::text_name;
use crate::resolve::plot::{Action, Claim, Plot, Stage, Turn, Verdict};
use crate::resolve::story::{Story, title_start};

/// What is waiting for the next call.
#[derive(Default)]
struct Pending {
    turn: Turn,
    /// Whether the last call can still take inputs.
    is_open: bool,
}

pub fn read<'a>(
    story: &'a Story<'a>,
    known: &Lexicon,
    aliases: &Aliases,
) -> (Plot<'a>, Vec<Lesson>) {
    let plot = Plot {
        story,
        given: Vec::new(),
        calls: Vec::new(),
        named_facts: Vec::new(),
        fresh: None,
        errors: Vec::new(),
        assumptions: Vec::new(),
    };
    let mut reader = Reader {
        known,
        aliases,
        lessons: Vec::new(),
        plot,
        line: 0,
        stage: Stage::Given,
        bound: Vec::new(),
        cast: Default::default(),
        spellings: Default::default(),
        person: None,
        thing: None,
    };
    reader.notice_names();
    reader.notice_things();
    reader.notice_people();
    let mut pending = Pending::default();
    for line in 0..story.lines().len() {
        reader.line = line;
        reader.stage = story.declares.map_or_else(|| reader.stage_of_line(), Stage::Declaration);
        reader.bound.clear();
        if let Err(problem) = reader.read_line(&mut pending) {
            let error = reader.report(problem);
            reader.plot.errors.push((line, error));
        }
    }
    reader.finish(pending);
    (reader.plot, reader.lessons)
}

impl Reader<'_, '_> {
    /// A `*` step with no keyword before it goes by its verb.
    fn stage_of_line(&self) -> Stage {
        let clauses = self.sentence().clauses().into_iter();
        let verb = clauses.filter_map(|clause| Some((clause, clause.verb.as_ref()?))).next();
        match (self.step().keyword, verb) {
            (Keyword::Given, _) => Stage::Given,
            (Keyword::When, _) => Stage::When,
            (Keyword::Then, _) => Stage::Then,
            (Keyword::Unknown, Some((_, verb))) if verb.expected => Stage::Then,
            (Keyword::Unknown, Some((clause, verb)))
                if clause.subject.is_some() && !verb.past && self.is_deed(clause) =>
            {
                Stage::When
            }
            (Keyword::Unknown, _) if self.plot.calls.is_empty() => Stage::Given,
            (Keyword::Unknown, _) => Stage::Then,
        }
    }

    fn read_line(&mut self, pending: &mut Pending) -> Read<()> {
        let (step, whole) = (self.step(), 0..self.step().text.len());
        if step.doc_string.is_some()
            && Label::new(&step.text).is_among("thishold thisshouldhold thismusthold")
        {
            self.claim(Expr::leaf(Node::Inline, whole), pending);
            return Ok(());
        }
        if let Some(text) = &step.doc_string {
            return self.read_with_text(&text.text, pending);
        }
        if self.stage != Stage::When {
            self.refuse_exceptions()?;
        }
        if self.sentence().negations.len() == 1
            && Label::new(&step.text).is("nootherscenarioapply")
            && self.stage != Stage::Then
        {
            let open = self.plot.calls.last_mut().filter(|_| pending.is_open);
            open.unwrap_or(&mut pending.turn).otherwise = Some(self.line);
            return Ok(());
        }
        let statement = match &self.sentence().statement {
            Ok(statement) => statement,
            Err(problem)
                if problem.is_formless && step.table.is_none() && self.stage != Stage::When =>
            {
                let fact = self.named_fact(None).map_err(|_| problem.clone())?;
                self.claim(fact, pending);
                return Ok(());
            }
            Err(problem) => return Err(problem.clone()),
        };
        match (statement, &step.table) {
            (Statement::Clause(clause), Some(table)) => {
                if let Some(mut action) = self.call_in(clause)? {
                    self.table_arguments(table, &mut action)?;
                    self.call(action, pending);
                } else {
                    let expr = self.table(clause, table)?;
                    self.claim(expr, pending);
                }
                Ok(())
            }
            (_, Some(_)) => formless(&whole),
            (_, None) => self.read_statement(statement, pending),
        }
    }

    /// A doc string is one long quoted value, for `the message is:` or `I send:`.
    fn read_with_text(&mut self, text: &str, pending: &mut Pending) -> Read<()> {
        let value = Expr::word(&text_name(text), 0..0);
        let unread =
            Problem::new("this step has no place for a doc string", 0..self.step().text.len())
                .hint("write `this holds:` before Z, or `the message is:` before a text");
        let Ok(Statement::Clause(clause)) = &self.sentence().statement else { return Err(unread) };
        if let Some(mut action) = self.call_in(clause)? {
            action.arguments.push(self.argument("text", value, Some(Label::new("text"))));
            self.call(action, pending);
            return Ok(());
        }
        let is_plain = clause.complements.is_empty()
            && clause.verb.as_ref().is_none_or(|verb| verb.base == "be" && !verb.negated);
        let Some(subject) =
            clause.subject_phrase().filter(|subject| is_plain && subject.is_all_words())
        else {
            return Err(unread);
        };
        let place = self.place(subject, self.time())?;
        self.claim(Expr::equal(place, value), pending);
        Ok(())
    }

    fn read_statement(&mut self, statement: &Statement, pending: &mut Pending) -> Read<()> {
        let is_types = self.stage == Stage::Declaration(DeclarationKind::Types);
        let expr = match statement {
            Statement::All(parts) => {
                return parts.iter().try_for_each(|part| self.read_statement(part, pending));
            }
            Statement::Clause(clause) if is_types => self.declaration(clause)?,
            Statement::Clause(clause) => {
                if self.read_call_or_verdict(clause, pending)? {
                    self.remember_subject(clause);
                    return Ok(());
                }
                self.fact(statement)?
            }
            Statement::Any(_) | Statement::If(..) => self.fact(statement)?,
        };
        statement.clauses().into_iter().for_each(|clause| self.remember_subject(clause));
        self.claim(expr, pending);
        Ok(())
    }

    fn read_call_or_verdict(&mut self, clause: &Clause, pending: &mut Pending) -> Read<bool> {
        let repeated = repetition(clause)?;
        let (once, repeats) =
            repeated.as_ref().map_or((clause, 1), |(once, repeats)| (once, *repeats));
        let Some(action) = self.call_in(once)? else {
            let verdict = self.verdict(clause).filter(|_| self.stage == Stage::Then);
            return Ok(verdict.map(|verdict| self.judge(verdict, pending)).is_some());
        };
        // `I attack and do 5 damage` is one deed.
        let earlier = self
            .plot
            .calls
            .last_mut()
            .filter(|turn| turn.line == self.line && action.verb.is("do"));
        if let Some(earlier) = earlier.and_then(|turn| turn.action.as_mut()) {
            earlier.arguments.extend(action.arguments);
            return Ok(true);
        }
        // `Then I cannot buy it` is about the purchase just tried.
        let last = self.plot.calls.last().and_then(|turn| turn.action.as_ref());
        let is_the_same = self.stage == Stage::Then
            && clause.verb.as_ref().is_some_and(|verb| verb.able && verb.negated)
            && pending.is_open
            && action.arguments.is_empty()
            && last.is_some_and(|last| last.verb == action.verb && clause.complements.len() <= 1);
        if !is_the_same {
            std::iter::repeat_n(action, repeats).for_each(|action| self.call(action, pending));
        }
        if let Some(verb) = clause.verb.as_ref().filter(|_| self.stage == Stage::Then) {
            pending.is_open = false;
            if verb.able {
                self.judge(Verdict::new(verb.negated, None, Some(self.line)), pending);
            }
        }
        Ok(true)
    }

    fn remember_subject(&mut self, clause: &Clause) {
        let is_dummy = clause.subject_phrase().is_some_and(|s| s.items.is_empty());
        let object = clause.after("").and_then(|object| object.as_phrase());
        let subject = clause.subject_phrase().filter(|_| !is_dummy);
        if let Some(person) = subject.filter(|subject| self.is_person(subject)) {
            self.person = Some(person.clone());
        }
        let is_thing = |phrase: &&_| !self.is_person(phrase) && !words_of(phrase).is_empty();
        let thing = subject.filter(is_thing).or(object.filter(|_| is_dummy).filter(is_thing));
        if let Some(thing) = thing.filter(|thing| thing.numbers().next().is_none()) {
            self.thing = Some(thing.with_determiner(Determiner::Definite));
        }
    }

    fn call(&mut self, action: Action, pending: &mut Pending) {
        if self.stage == Stage::When {
            self.learn(Lesson::Action(action.verb));
        }
        let waiting = self.plot.calls.last().is_some_and(|last| last.action.is_none());
        if !(pending.is_open && waiting) {
            self.begin_turn(pending);
        }
        if let Some(turn) = self.plot.calls.last_mut() {
            (turn.action, turn.line) = (Some(action), self.line);
        }
        pending.is_open = self.stage != Stage::Given;
    }

    fn begin_turn(&mut self, pending: &mut Pending) {
        self.plot.calls.push(Turn { line: self.line, ..std::mem::take(&mut pending.turn) });
    }

    /// The call that a `Then` is about, which is implied if there has been none.
    fn last_turn(&mut self, pending: &mut Pending) -> &mut Turn {
        if self.plot.calls.is_empty() || !pending.turn.late_given.is_empty() {
            self.begin_turn(pending);
        }
        pending.is_open = false;
        let last = self.plot.calls.len() - 1;
        &mut self.plot.calls[last]
    }

    fn judge(&mut self, verdict: Verdict, pending: &mut Pending) {
        if verdict.is_refusal {
            self.learn(Lesson::Refusal);
        }
        self.last_turn(pending).verdicts.push(verdict);
    }

    fn claim(&mut self, expr: Expr, pending: &mut Pending) {
        self.learn_from(&expr);
        let line = self.line;
        let claims = expr.into_conjuncts().into_iter().map(|expr| Claim::new(expr, line));
        match self.stage {
            Stage::Then => self.last_turn(pending).expected.extend(claims),
            Stage::When => {
                if !pending.is_open {
                    self.begin_turn(pending);
                    pending.is_open = true;
                }
                let last = self.plot.calls.len() - 1;
                self.plot.calls[last].conditions.extend(claims);
            }
            Stage::Given if !self.plot.calls.is_empty() => {
                pending.is_open = false;
                pending.turn.late_given.extend(claims);
            }
            Stage::Given | Stage::Declaration(_) => self.plot.given.extend(claims),
        }
    }

    fn learn_from(&mut self, claim: &Expr) {
        claim.visit(&mut |expr| {
            if let Some(noun) = expr.as_noun().filter(|noun| noun.source == Source::Written) {
                self.learn(Lesson::Noun(noun.label));
                if self.time() == Time::Before {
                    self.learn(Lesson::Prior(noun.label));
                }
            }
            if let Some(value) = expr.as_value().filter(|value| !value.is_individual) {
                self.learn(Lesson::Value(value.key));
                if self.time() == Time::Before {
                    self.learn(Lesson::PriorValue(value.key));
                }
            }
            if let Some((place, value)) = expr.as_equation()
                && value.as_value().is_some_and(|word| word.key.as_str() == "empty")
            {
                self.lessons.extend(place.as_noun().map(|noun| Lesson::Empty(noun.label)));
            }
            let is_number = |operand: &Expr| {
                matches!(
                    operand.node,
                    Node::Number(_) | Node::Scaled(..) | Node::Op(Op::Upto | Op::Add | Op::Sub)
                )
            };
            let is_sum = matches!(expr.node, Node::Op(Op::Lt | Op::Le | Op::Gt | Op::Ge));
            if is_sum || is_number(expr) || expr.operands.iter().any(is_number) {
                let nouns = expr.operands.iter().filter_map(Expr::place_noun);
                nouns.for_each(|noun| self.learn(Lesson::Numeric(noun.label)));
            }
        });
    }

    fn finish(&mut self, pending: Pending) {
        let story = self.plot.story;
        let scenario = story.first().scenario;
        let is_whole = self.plot.errors.is_empty() && story.first().errors.is_empty();
        if story.declares.is_some() {
            return;
        }
        if let Some(turn) = self.plot.calls.last_mut() {
            if title_start(&scenario.title).words().next() == Some("unsuccessfully") {
                turn.verdicts.push(Verdict::new(true, None, None));
                self.lessons.push(Lesson::Refusal);
            }
            let stray = pending.turn.late_given.first().map(|claim| claim.line);
            if let Some(line) = stray.or(pending.turn.otherwise).filter(|_| is_whole) {
                let error = Diagnostic::error("no call follows this `Given` step")
                    .at(story.line_span(line), "")
                    .hint("move it up, or make it a `Then` step");
                self.plot.errors.push((line, error));
            }
        } else if is_whole && !scenario.damaged {
            let error = Diagnostic::error("this scenario calls no operation")
                .at(scenario.span, "")
                .hint("add a `When` step, or a tag such as `@types`, `@initial` or `@invariant`");
            self.plot.errors.push((usize::MAX, error));
        }
    }
}
