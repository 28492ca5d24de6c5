//! Paragraphs as rows of text, ready for a template to put a box around.

use super::formula::Printer;
use super::wrap::{Doc, Row};
use super::{Notation, print_name};
use crate::OriginId;
use crate::tree::{
    Declaration, Declared, Fixity, Formula, Level, Line, Node, Paragraph, Quantifier, SchemaText,
    Symbol,
};

/// A paragraph, printed and broken into rows.
///
/// In LaTeX, `\\` goes between all the rows of a part, and `\where` between two parts that both
/// have rows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    pub kind: BoxKind,
    /// A schema box's name; otherwise empty.
    pub name: String,
    /// A box's generic parameters with their square brackets; otherwise empty.
    pub formals: String,
    pub declarations: Vec<Item>,
    /// The predicate part of a box, or the whole of a paragraph that has no box.
    pub predicates: Vec<Item>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoxKind {
    /// No box: the `zed` environment.
    Zed,
    Axdef,
    Gendef,
    Schema,
    /// A `%%` line, which stands outside any environment.
    Directive,
}

/// One declaration or predicate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub origin: Option<OriginId>,
    pub rows: Vec<Row>,
}

impl BoxKind {
    /// The name of the LaTeX environment; empty for a directive.
    pub fn environment(self) -> &'static str {
        match self {
            Self::Zed => "zed",
            Self::Axdef => "axdef",
            Self::Gendef => "gendef",
            Self::Schema => "schema",
            Self::Directive => "",
        }
    }
}

/// Lays a paragraph out in rows of about `width` characters as they are seen, so that both
/// notations break at the same places.
pub fn lay_out(paragraph: &Paragraph, notation: Notation, width: usize) -> Layout {
    let printer = Printer { notation };
    let sheet = Sheet { printer, width };
    let loose = |formula| printer.formula(formula, Level::Quantifier);
    let doc = match paragraph {
        Paragraph::Axioms { formals, text } => {
            let kind = if formals.is_empty() { BoxKind::Axdef } else { BoxKind::Gendef };
            return sheet.boxed(kind, formals, text);
        }
        Paragraph::Schema { name, formals, text } => {
            let name = print_name(name.name, notation).into_owned();
            return Layout { name, ..sheet.boxed(BoxKind::Schema, formals, text) };
        }
        Paragraph::Directive { keyword, words } => {
            let start = Doc::default().plain("%%").plain(keyword.as_str());
            let doc =
                words.iter().fold(start, |doc, word| doc.plain(" ").plain(word.name.as_str()));
            return Layout { kind: BoxKind::Directive, ..unboxed(vec![sheet.item(&doc, None)]) };
        }
        Paragraph::Abbreviation { name, formals, body } => {
            return unboxed(sheet.abbreviation(name, formals, body));
        }
        Paragraph::GivenSets(names) => sheet.names(names),
        Paragraph::FreeType { name, branches } => {
            let branches = branches.iter().map(|(name, set)| match set {
                Some(set) => (printer.variable(name).plain(" "))
                    .then(printer.enclose((r"\ldata", r"\rdata"), printer.expression(set))),
                None => printer.variable(name),
            });
            printer.join(printer.infix(printer.variable(name), "::="), branches, "|")
        }
        Paragraph::Definition { name, formals, body } => {
            let head = printer.variable(name).then(sheet.names(formals));
            printer.infix(head, r"\defs").then(loose(body))
        }
        Paragraph::Constraint(predicate) => loose(predicate),
        Paragraph::Conjecture { schema, claim } => {
            loose(schema).plain(" ").then(printer.prefix(r"\vdash", loose(claim)))
        }
    };
    unboxed(vec![sheet.item(&doc, None)])
}

fn unboxed(predicates: Vec<Item>) -> Layout {
    let (name, formals, declarations) = Default::default();
    Layout { kind: BoxKind::Zed, name, formals, declarations, predicates }
}

struct Sheet {
    printer: Printer,
    width: usize,
}

impl Sheet {
    fn item(&self, doc: &Doc, origin: Option<OriginId>) -> Item {
        Item { origin, rows: doc.rows(0, self.width) }
    }

    fn names(&self, names: &[Symbol]) -> Doc {
        self.printer.parameters(names.iter().map(|name| self.printer.declared(name)))
    }

    fn boxed(&self, kind: BoxKind, formals: &[Symbol], text: &SchemaText) -> Layout {
        let printer = self.printer;
        let declaration = |(at, declaration): (usize, &Declaration)| {
            // fuzz would join a line that starts with a minus sign to this one.
            let next = text.declarations.get(at + 1).map(|next| &next.declared);
            let joins = matches!(next, Some(Declared::Variables(names, _)) if names[0].fixity == Fixity::Negation);
            let doc = printer.declaration(declaration).plain(if joins { ";" } else { "" });
            self.item(&doc, declaration.origin)
        };
        Layout {
            kind,
            name: String::new(),
            formals: self.names(formals).flat(),
            declarations: text.declarations.iter().enumerate().map(declaration).collect(),
            predicates: text.lines.iter().map(|line| self.line(line)).collect(),
        }
    }

    fn line(&self, Line { formula, origin }: &Line) -> Item {
        match self.short_equation(formula) {
            Some(text) => Item { origin: *origin, rows: vec![Row { indent: 0, text }] },
            None => self.item(&self.printer.formula(formula, Level::Quantifier), *origin),
        }
    }

    /// Most lines of a large model are frames, `x' = x`, which need no laying out.
    fn short_equation(&self, formula: &Formula) -> Option<String> {
        let [left, right] =
            formula.as_equated_names()?.map(|it| print_name(it.name, self.printer.notation));
        // No name is seen as wider than its spelling is long.
        Some([&left, " = ", &right].concat()).filter(|text| text.len() <= self.width)
    }

    fn abbreviation(&self, name: &Symbol, formals: &[Symbol], body: &Formula) -> Vec<Item> {
        let printer = self.printer;
        let head = match (name.fixity, formals) {
            (Fixity::PrefixGeneric, [formal]) => {
                printer.juxtapose(name.name.as_str(), printer.declared(formal))
            }
            (Fixity::InfixGeneric, [left, right]) => printer
                .infix(printer.declared(left), name.name.as_str())
                .then(printer.declared(right)),
            _ => printer.variable(name).then(self.names(formals)),
        };
        let head = printer.infix(head, "==");
        match &*body.node {
            Node::Bind(Quantifier::Comprehension, text, None) if !text.lines.is_empty() => {
                self.binding_set(head, text)
            }
            _ => vec![self.item(&head.then(printer.expression(body)), None)],
        }
    }

    /// Gives each predicate rows of its own, so that each keeps its origin.
    fn binding_set(&self, head: Doc, text: &SchemaText) -> Vec<Item> {
        let printer = self.printer;
        let opening =
            printer.word(r"\{").then(printer.declarations(&text.declarations)).plain(" |");
        let lines = text.lines.iter().enumerate().map(|(at, line)| {
            let doc = Doc::default().then(printer.conjunct(&line.formula, text));
            let doc = if at + 1 == text.lines.len() {
                doc.then(printer.word(r"\}"))
            } else {
                doc.plain(" ").then(printer.word(r"\land"))
            };
            Item { origin: line.origin, rows: doc.rows(1, self.width) }
        });
        std::iter::once(self.item(&head.then(opening), None)).chain(lines).collect()
    }
}
