//! Formulas as breakable text, bracketed so that fuzz reads them as they are meant.

use super::wrap::Doc;
use super::{Notation, spelling};
use crate::toolkit::{self, IMAGE, NEGATION};
use crate::tree::{
    Brackets, Connective, Declaration, Declared, Fixity, Formula, Level, Node, Quantifier,
    SchemaReference, SchemaText, Symbol,
};

#[derive(Clone, Copy)]
pub(super) struct Printer {
    pub notation: Notation,
}

impl Printer {
    /// Prints a formula where nothing looser than `least` may stand without brackets.
    pub fn formula(self, formula: &Formula, least: Level) -> Doc {
        let doc = self.node(&formula.node);
        if self.needs_brackets(&formula.node, least) { bracketed(doc) } else { doc }
    }

    /// Prints an expression that a keyword or bracket ends, so that even `\IF` needs no brackets.
    pub fn expression(self, formula: &Formula) -> Doc {
        let is_conditional = matches!(*formula.node, Node::If(..));
        self.formula(formula, if is_conditional { Level::Quantifier } else { Level::Expression })
    }

    fn needs_brackets(self, node: &Node, least: Level) -> bool {
        let level = match node {
            Node::Bind(Quantifier::Lambda | Quantifier::Mu, ..) | Node::Let(..) => return true,
            // fuzz joins a line that starts with a minus sign to the line before it.
            Node::Operator(Symbol { fixity: Fixity::Negation, .. }, _) => {
                return self.notation == Notation::Latex || least > Level::Cross;
            }
            Node::Bind(Quantifier::ForAll | Quantifier::Exists | Quantifier::ExistsOne, ..) => {
                Level::Quantifier
            }
            Node::If(..) => return least > Level::Quantifier,
            Node::Connect(connective, _) => connective.level(),
            Node::Hide(..) => Level::Hide,
            Node::Not(_) | Node::Precondition(_) => Level::Not,
            Node::Chain(..) | Node::Truth(_) | Node::Text(_) => Level::Relation,
            Node::Cross(_) => Level::Cross,
            Node::Operator(symbol, _) => symbol.fixity.level(),
            Node::Apply(..) => Level::Application,
            Node::Number(_)
            | Node::Reference(..)
            | Node::Schema(_)
            | Node::Iterate(..)
            | Node::Display(..)
            | Node::Binding(_)
            | Node::Theta(_)
            | Node::Select(..)
            | Node::SelectTheta(..)
            | Node::Bind(Quantifier::Comprehension, ..) => Level::Atom,
        };
        level < least
    }

    fn node(self, node: &Node) -> Doc {
        let loose = |formula| self.formula(formula, Level::Quantifier);
        let atom = |formula| self.formula(formula, Level::Atom);
        let dotted = |binding| atom(binding).then_apart(Doc::default().plain("."));
        match node {
            Node::Truth(value) => self.word(if *value { "true" } else { "false" }),
            Node::Number(value) => {
                let digits = value.to_string();
                let width = digits.len();
                Doc::default().text(digits, width)
            }
            Node::Reference(symbol, actuals) => self.variable(symbol).then(self.actuals(actuals)),
            Node::Schema(reference) => self.schema(reference),
            Node::Text(text) => self.word("[").then(self.text(text)).plain("]"),
            Node::Not(inner) => self.prefix(r"\lnot", self.formula(inner, Level::Expression)),
            Node::Precondition(inner) => self.prefix(r"\pre", self.formula(inner, Level::Not)),
            Node::Connect(connective, operands) => self.connect(*connective, operands),
            Node::Hide(schema, names) => {
                let names = self.list(names.iter().map(|name| self.declared(name)));
                self.infix(self.formula(schema, Level::Not), r"\hide").then(bracketed(names))
            }
            Node::Chain(first, links) => self.chain(first, links),
            Node::Operator(symbol, operands) => self.operator(symbol, operands),
            Node::Apply(function, argument) => self.apply(function, argument),
            Node::Iterate(relation, times) => {
                atom(relation).plain("^{").then(self.expression(times)).plain("}")
            }
            Node::Cross(sets) => {
                let sets = sets.iter().map(|set| self.formula(set, Level::Function(0)));
                self.join(Doc::default(), sets, r"\cross")
            }
            Node::Display(brackets, members) => self.display(*brackets, members),
            Node::Binding(fields) => {
                let fields = fields.iter().map(|(name, value)| {
                    let name = self.declared(name).plain(" ").then(self.word(r"\bind"));
                    name.plain(" ").then(self.expression(value))
                });
                self.enclose(Brackets::Sequence.latex(), self.list(fields))
            }
            Node::Theta(reference) => self.theta(reference),
            Node::Select(binding, field) => dotted(binding).then_apart(self.variable(field)),
            Node::SelectTheta(binding, fields) => dotted(binding).then(self.theta(fields)),
            Node::Bind(quantifier, text, body) => self.bind(*quantifier, text, body.as_ref()),
            Node::Let(definitions, body) => {
                let definitions = definitions.iter().map(|(name, value)| {
                    self.infix(self.variable(name), "==").then(self.expression(value))
                });
                let head = self.prefix(r"\LET", separated(definitions, ";"));
                self.infix(head, "@").then(loose(body))
            }
            Node::If(test, yes, no) => {
                let head = self.infix(self.prefix(r"\IF", loose(test)), r"\THEN");
                self.infix(head.then(self.formula(yes, Level::Generic)), r"\ELSE")
                    .then(self.expression(no))
            }
        }
    }

    /// One symbol, keyword or name, given in LaTeX.
    pub fn word(self, latex: &'static str) -> Doc {
        let unicode = spelling::unicode(latex);
        let width = unicode.chars().count();
        match self.notation {
            Notation::Latex => Doc::default().text(latex, width),
            Notation::Unicode => Doc::default().text(unicode, width),
        }
    }

    /// A space that only LaTeX needs, to end a command.
    fn command_end(self, doc: Doc) -> Doc {
        if self.notation == Notation::Latex { doc.text(" ", 0) } else { doc }
    }

    pub fn prefix(self, symbol: &'static str, operand: Doc) -> Doc {
        self.word(symbol).plain(" ").then(operand)
    }

    /// Adds an infix symbol, after which the row may end.
    pub fn infix(self, left: Doc, symbol: &'static str) -> Doc {
        self.add_infix(Doc::default().then(left), symbol)
    }

    fn add_infix(self, doc: Doc, symbol: &'static str) -> Doc {
        // fuzz rejects two words with only a space between them.
        let is_word = self.notation == Notation::Latex && symbol.starts_with(char::is_alphabetic);
        let tie = if is_word { "~" } else { "" };
        doc.plain(" ").text(tie, 0).then(self.word(symbol)).text(tie, 0).gap()
    }

    pub fn join(self, into: Doc, parts: impl Iterator<Item = Doc>, symbol: &'static str) -> Doc {
        parts.enumerate().fold(into, |doc, (at, part)| {
            if at == 0 { doc } else { self.add_infix(doc, symbol) }.then(part)
        })
    }

    pub fn list(self, members: impl Iterator<Item = Doc>) -> Doc {
        separated(members, ",")
    }

    pub fn enclose(self, (open, close): (&'static str, &'static str), inside: Doc) -> Doc {
        let pad = |doc| if open.len() > 2 { self.command_end(doc) } else { doc };
        pad(pad(self.word(open)).then(inside)).then(self.word(close))
    }

    fn connect(self, connective: Connective, operands: &[Formula]) -> Doc {
        // Few readers know how the looser connectives rank, so mixtures get brackets.
        let least = match connective {
            Connective::Implies | Connective::Iff => Level::Or,
            Connective::And
            | Connective::Or
            | Connective::Project
            | Connective::Compose
            | Connective::Pipe => Level::Not,
        };
        let names_only = operands.iter().all(|operand| matches!(*operand.node, Node::Schema(_)));
        let is_list = matches!(connective, Connective::And | Connective::Or);
        let doc = if is_list && !names_only { Doc::stacked() } else { Doc::default() };
        self.join(doc, operands.iter().map(|part| self.formula(part, least)), connective.latex())
    }

    fn chain(self, first: &Formula, links: &[(Symbol, Formula)]) -> Doc {
        let start = Doc::default().then(self.formula(first, Level::Expression));
        links.iter().fold(start, |doc, (relation, right)| {
            let name = relation.name.as_str();
            match relation.fixity {
                Fixity::Word if self.notation == Notation::Latex => {
                    doc.text(r" \inrel{", 1).then(self.word(name)).text("} ", 1)
                }
                _ => self.add_infix(doc, name),
            }
            .then(self.formula(right, Level::Expression))
        })
    }

    fn operator(self, symbol: &Symbol, operands: &[Formula]) -> Doc {
        let name = symbol.name.as_str();
        let operand = |at: usize, least| self.formula(&operands[at], least);
        match symbol.fixity {
            Fixity::InfixFunction(priority) => {
                let tighter = Level::Function(u16::from(priority) + 1);
                let plain = match &*operands[0].node {
                    Node::Operator(left, _) => reads_leftwards(left, symbol),
                    _ => true,
                };
                let left = operand(0, if plain { symbol.fixity.level() } else { tighter });
                self.infix(left, name).then(operand(1, tighter))
            }
            Fixity::InfixGeneric | Fixity::InfixRelation => {
                self.infix(operand(0, Level::Cross), name).then(operand(1, Level::Cross))
            }
            Fixity::PrefixRelation => self.juxtapose(name, operand(0, Level::Generic)),
            Fixity::PrefixGeneric | Fixity::Word => self.juxtapose(name, operand(0, Level::Atom)),
            Fixity::Negation => self.minus(symbol).then_apart(operand(0, Level::Atom)),
            Fixity::Postfix => match self.notation {
                Notation::Latex => operand(0, Level::Atom).text("~", 0).then(self.word(name)),
                Notation::Unicode => operand(0, Level::Atom).then(self.word(name)),
            },
            Fixity::Image => self
                .command_end(operand(0, Level::Atom))
                .then(self.enclose((r"\limg", r"\rimg"), operand(1, Level::Quantifier)))
                .plain(&name[IMAGE.len()..]),
        }
    }

    fn minus(self, symbol: &Symbol) -> Doc {
        self.word("-").plain(&symbol.name.as_str()[NEGATION.len()..])
    }

    /// `f~x`, or `\dom x` where the name is a command.
    pub fn juxtapose(self, name: &'static str, argument: Doc) -> Doc {
        let function = self.word(name);
        match self.notation {
            Notation::Unicode if name == r"\#" => function,
            Notation::Latex if !name.starts_with('\\') => function.plain("~"),
            Notation::Latex | Notation::Unicode => function.plain(" "),
        }
        .then(argument)
    }

    fn apply(self, function: &Formula, argument: &Formula) -> Doc {
        if let Some(name) = toolkit_function(function) {
            return self.juxtapose(name, self.formula(argument, Level::Atom));
        }
        // `head~s(1)` would look like the head of `s(1)`.
        let is_juxtaposed =
            matches!(&*function.node, Node::Apply(inner, _) if toolkit_function(inner).is_some());
        let head =
            self.formula(function, if is_juxtaposed { Level::Atom } else { Level::Application });
        let inside = self.node(&argument.node);
        let is_tuple = matches!(*argument.node, Node::Display(Brackets::Tuple, _));
        Doc::default().then(head).then(if is_tuple { inside } else { bracketed(inside) })
    }

    fn display(self, brackets: Brackets, members: &[Formula]) -> Doc {
        let mut inside = self.list(members.iter().map(|m| self.expression(m)));
        // `\{ S \}` would be the set of the schema's bindings.
        if let (Brackets::Set, [only]) = (brackets, members)
            && matches!(*only.node, Node::Schema(_))
        {
            inside = bracketed(inside);
        }
        self.enclose(brackets.latex(), inside)
    }

    fn bind(self, quantifier: Quantifier, text: &SchemaText, body: Option<&Formula>) -> Doc {
        let mut inside = self.text(text);
        if let Some(body) = body {
            let body = match quantifier.of_predicate() {
                Some(_) => self.formula(body, Level::Quantifier),
                None => self.expression(body),
            };
            inside = self.infix(inside, "@").then(body);
        }
        match quantifier {
            Quantifier::Comprehension => self.enclose(Brackets::Set.latex(), inside),
            _ => self.prefix(quantifier.latex(), inside),
        }
    }

    fn text(self, text: &SchemaText) -> Doc {
        let declarations = self.declarations(&text.declarations);
        if text.lines.is_empty() {
            return declarations;
        }
        let lines = text.lines.iter().map(|line| self.conjunct(&line.formula, text));
        self.infix(declarations, "|").then(self.join(Doc::stacked(), lines, r"\land"))
    }

    /// One line of a text inside a formula.
    pub fn conjunct(self, line: &Formula, text: &SchemaText) -> Doc {
        self.formula(line, if text.lines.len() == 1 { Level::Pipe } else { Level::Not })
    }

    pub fn declarations(self, declarations: &[Declaration]) -> Doc {
        separated(declarations.iter().map(|declaration| self.declaration(declaration)), ";")
    }

    pub fn declaration(self, declaration: &Declaration) -> Doc {
        match &declaration.declared {
            Declared::Variables(names, set) => self
                .infix(self.list(names.iter().map(|name| self.declared(name))), ":")
                .then(self.formula(set, Level::Expression)),
            Declared::Schema(reference) => self.schema(reference),
        }
    }

    /// A name as a declaration has it: `x`, or `\_ + \_`.
    pub fn declared(self, symbol: &Symbol) -> Doc {
        let name = || self.word(symbol.name.as_str());
        let slot = || self.word(r"\_");
        let before = |doc| slot().plain(" ").then(doc);
        let after = |doc: Doc| doc.plain(" ").then(slot());
        match symbol.fixity {
            Fixity::Word => name(),
            Fixity::InfixFunction(_) | Fixity::InfixGeneric | Fixity::InfixRelation => {
                after(before(name()))
            }
            Fixity::PrefixGeneric | Fixity::PrefixRelation => after(name()),
            Fixity::Postfix => before(name()),
            Fixity::Negation => self.minus(symbol),
            Fixity::Image => before(self.enclose((r"\limg", r"\rimg"), slot()))
                .plain(&symbol.name.as_str()[IMAGE.len()..]),
        }
    }

    /// A name as an expression has it: `x`, or `(\_ + \_)`.
    pub fn variable(self, symbol: &Symbol) -> Doc {
        let name = self.declared(symbol);
        if symbol.fixity == Fixity::Word { name } else { bracketed(name) }
    }

    fn theta(self, reference: &SchemaReference) -> Doc {
        self.command_end(self.word(r"\theta")).then(self.schema(reference))
    }

    fn schema(self, reference: &SchemaReference) -> Doc {
        let renames = (reference.renames.iter())
            .map(|(new, old)| self.declared(new).plain("/").then(self.declared(old)));
        self.word(reference.name.decorated(reference.decoration.as_str()).as_str())
            .then(self.actuals(&reference.actuals))
            .then(self.parameters(renames))
    }

    fn actuals(self, actuals: &[Formula]) -> Doc {
        self.parameters(actuals.iter().map(|actual| self.expression(actual)))
    }

    /// A list in square brackets, or nothing for an empty list.
    pub fn parameters(self, members: impl ExactSizeIterator<Item = Doc>) -> Doc {
        if members.len() == 0 {
            Doc::default()
        } else {
            self.enclose(("[", "]"), self.list(members))
        }
    }
}

fn toolkit_function(formula: &Formula) -> Option<&'static str> {
    toolkit::named(formula.as_word()?.name).map(|tool| tool.name)
}

/// Whether `a left b right c` is plain to a reader without brackets.
fn reads_leftwards(left: &Symbol, right: &Symbol) -> bool {
    let additive = |symbol: &Symbol| matches!(symbol.name.as_str(), "+" | "-");
    left.name == right.name || (additive(left) && additive(right))
}

fn bracketed(inside: Doc) -> Doc {
    Doc::default().plain("(").then(inside).plain(")")
}

fn separated(parts: impl Iterator<Item = Doc>, mark: &'static str) -> Doc {
    parts.enumerate().fold(Doc::default(), |doc, (at, part)| {
        if at == 0 { doc } else { doc.plain(mark).gap() }.then(part)
    })
}
