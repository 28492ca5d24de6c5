//! One Pratt parser for predicates, expressions and schema expressions.

use std::sync::Arc;

use gherkinz_diagnostic::Diagnostic;

use super::parser::{Parsed, Parser};
use super::token::{Kind, Token};
use crate::limits::MAX_NESTING;
use crate::toolkit::{IMAGE, NEGATION};
use crate::tree::{
    Brackets, Connective, Declared, Fixity, Formula, Level, Node, Place, Quantifier,
    SchemaReference, Symbol,
};

/// A way in which a formula goes on after its left operand.
#[derive(Clone, Copy)]
enum Continuation {
    Connect(Connective),
    Hide,
    Chain,
    Cross,
    Operator(Fixity),
    Apply,
    Select,
    Iterate,
}

impl Continuation {
    fn of(token: &Token) -> Option<Self> {
        Some(match (token.kind, token.mark()) {
            (Kind::Symbol(Fixity::InfixRelation), _) | (_, "=" | r"\in" | r"\inrel") => Self::Chain,
            (Kind::Symbol(Fixity::PrefixGeneric | Fixity::PrefixRelation), _) => return None,
            (Kind::Symbol(Fixity::Word) | Kind::Number, _)
            | (_, "(" | r"\{" | r"\langle" | r"\lbag" | r"\theta" | r"\Delta" | r"\Xi") => {
                Self::Apply
            }
            (Kind::Symbol(fixity), _) => Self::Operator(fixity),
            (_, r"\limg") => Self::Operator(Fixity::Image),
            (_, r"\hide") => Self::Hide,
            (_, r"\cross") => Self::Cross,
            (_, ".") => Self::Select,
            (_, "^" | r"\bsup") => Self::Iterate,
            (_, mark) => Self::Connect(Connective::ALL.into_iter().find(|c| c.latex() == mark)?),
        })
    }

    /// Its own level, and the loosest left operand that it takes.
    fn levels(self) -> (Level, Level) {
        match self {
            Self::Connect(connective) => (connective.level(), Level::Pipe),
            Self::Hide => (Level::Hide, Level::Pipe),
            Self::Chain => (Level::Relation, Level::Expression),
            Self::Cross => (Level::Cross, Level::Cross),
            Self::Operator(Fixity::Image) => (Level::Prefix, Level::Atom),
            Self::Operator(fixity) => (fixity.level(), fixity.level()),
            Self::Apply => (Level::Application, Level::Application),
            Self::Select | Self::Iterate => (Level::Atom, Level::Atom),
        }
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Formula> {
        self.formula(Level::Expression)
    }

    /// The longest formula that binds at least as tightly as `least`.
    pub(super) fn formula(&mut self, least: Level) -> Parsed<Formula> {
        let start = self.peek().place;
        let height_beside = std::mem::take(&mut self.height);
        self.depth += 1;
        self.limit(self.depth, start)?;
        let mut level = self.opening_level(least)?;
        let mut node = self.opening()?;
        loop {
            self.height += 1;
            self.limit(self.height, start)?;
            let formula = Formula { node: node.into(), place: self.since(start) };
            let next = Continuation::of(self.peek()).filter(|next| {
                let (own, left) = next.levels();
                own >= least && level >= left
            });
            let Some(next) = next else {
                self.depth -= 1;
                self.height = self.height.max(height_beside);
                return Ok(formula);
            };
            level = next.levels().0;
            node = self.continuation(next, formula)?;
        }
    }

    fn limit(&self, nesting: usize, place: Place) -> Parsed<()> {
        if nesting <= MAX_NESTING {
            return Ok(());
        }
        let error = Diagnostic::error(format!("this formula nests more than {MAX_NESTING} deep"));
        Err(error.at(place, "").hint("name a part of it with `==`").into())
    }

    /// The level of the construct that the next token opens, if it may stand here.
    fn opening_level(&self, least: Level) -> Parsed<Level> {
        let token = self.peek();
        let level = match (token.kind, token.mark()) {
            _ if token.is_minus() => Level::Prefix,
            (Kind::Symbol(fixity @ (Fixity::PrefixGeneric | Fixity::PrefixRelation)), _) => {
                fixity.level()
            }
            (_, r"\forall" | r"\exists" | r"\exists_1" | r"\LET" | r"\lambda" | r"\mu") => {
                Level::Quantifier
            }
            (_, r"\lnot" | r"\pre") => Level::Not,
            (_, "[" | "true" | "false") => Level::Relation,
            (_, r"\IF") => Level::Expression,
            _ => Level::Atom,
        };
        let bare = matches!(token.mark(), r"\lambda" | r"\mu")
            && !matches!(self.previous().mark(), "(" | r"\limg");
        match token.mark() {
            _ if level >= least && !bare => Ok(level),
            "true" | "false" => Err((self.unexpected("an expression"))
                .hint("Z has no Boolean values: define a free type, such as `FLAG ::= yes | no`")
                .into()),
            "[" | r"\lnot" | r"\pre" => Err(self.unexpected("an expression")),
            _ => Err(Diagnostic::error(format!("`{}` needs brackets here", token.word))
                .at(token.place, "")
                .hint(format!("write `({} …)`", token.word))
                .into()),
        }
    }

    fn opening(&mut self) -> Parsed<Node> {
        let token = self.peek();
        match token.kind {
            _ if token.is_minus() => self.prefix(token.renamed(NEGATION, Fixity::Negation)),
            _ if self.sees_schema() => self.schema_reference().map(Node::Schema),
            _ if token.is_word() || self.sees_operator_name() => {
                Ok(Node::Reference(self.variable_name()?, self.actuals()?))
            }
            Kind::Symbol(fixity @ (Fixity::PrefixGeneric | Fixity::PrefixRelation)) => {
                self.prefix(token.symbol(fixity))
            }
            Kind::Number => self.number(),
            _ => self.keyword(),
        }
    }

    fn prefix(&mut self, symbol: Symbol) -> Parsed<Node> {
        self.advance();
        let is_relation = symbol.fixity == Fixity::PrefixRelation;
        let operand = self.formula(if is_relation { Level::Expression } else { Level::Atom })?;
        Ok(Node::Operator(symbol, vec![operand]))
    }

    fn number(&mut self) -> Parsed<Node> {
        let token = self.advance();
        token.word.as_str().parse().map(Node::Number).map_err(|_| {
            let error = Diagnostic::error("this number is too large").at(token.place, "");
            error.hint(format!("numbers go up to {}", i64::MAX)).into()
        })
    }

    fn keyword(&mut self) -> Parsed<Node> {
        let rule: fn(&mut Self) -> Parsed<Node> = match self.peek().mark() {
            "true" => |_| Ok(Node::Truth(true)),
            "false" => |_| Ok(Node::Truth(false)),
            r"\lnot" => |parser| parser.formula(Level::Not).map(Node::Not),
            r"\pre" => |parser| parser.formula(Level::Not).map(Node::Precondition),
            r"\forall" => |parser| parser.bind(Quantifier::ForAll, Level::Quantifier),
            r"\exists" => |parser| parser.bind(Quantifier::Exists, Level::Quantifier),
            r"\exists_1" => |parser| parser.bind(Quantifier::ExistsOne, Level::Quantifier),
            r"\lambda" => |parser| parser.bind(Quantifier::Lambda, Level::Expression),
            r"\mu" => |parser| parser.bind(Quantifier::Mu, Level::Expression),
            r"\LET" => Self::local_definitions,
            r"\IF" => Self::conditional,
            r"\theta" => |parser| parser.theta().map(Node::Theta),
            "(" => Self::parenthesised,
            "[" => Self::schema_text,
            r"\{" => Self::set,
            r"\langle" => Self::sequence,
            r"\lbag" => |parser| parser.display(Brackets::Bag),
            _ => return Err(self.unexpected("a predicate or an expression")),
        };
        self.advance();
        rule(self)
    }

    fn bind(&mut self, quantifier: Quantifier, body: Level) -> Parsed<Node> {
        let text = self.text()?;
        if quantifier == Quantifier::Mu && !self.sees("@") {
            return Ok(Node::Bind(quantifier, text, None));
        }
        self.expect("@")?;
        Ok(Node::Bind(quantifier, text, Some(self.formula(body)?)))
    }

    fn local_definitions(&mut self) -> Parsed<Node> {
        let definitions = self.separated(";", |parser| {
            let name = parser.variable_name()?;
            parser.expect("==")?;
            Ok((name, parser.expression()?))
        })?;
        self.expect("@")?;
        Ok(Node::Let(definitions, self.formula(Level::Quantifier)?))
    }

    fn conditional(&mut self) -> Parsed<Node> {
        let test = self.formula(Level::Quantifier)?;
        self.expect(r"\THEN")?;
        let yes = self.expression()?;
        self.expect(r"\ELSE")?;
        Ok(Node::If(test, yes, self.expression()?))
    }

    fn theta(&mut self) -> Parsed<SchemaReference> {
        let reference = self.schema_name()?;
        self.renamed(reference)
    }

    fn parenthesised(&mut self) -> Parsed<Node> {
        let opening = self.previous().place;
        let first = self.formula(Level::Quantifier)?;
        if self.sees(",") {
            return self.display_after(Brackets::Tuple, opening, vec![first]);
        }
        self.close(")", opening)?;
        Ok(Arc::unwrap_or_clone(first.node))
    }

    fn schema_text(&mut self) -> Parsed<Node> {
        let opening = self.previous().place;
        let text = self.text()?;
        self.close("]", opening)?;
        Ok(Node::Text(text))
    }

    fn set(&mut self) -> Parsed<Node> {
        let opening = self.previous().place;
        let first = if self.sees_variables() {
            self.declaration()?
        } else if self.sees_schema() {
            let member = self.expression()?;
            match &*member.node {
                Node::Schema(schema) if !self.sees(",") => Declared::Schema(schema.clone()).into(),
                _ => return self.display_after(Brackets::Set, opening, vec![member]),
            }
        } else {
            return self.display(Brackets::Set);
        };
        let text = self.text_after(first)?;
        let body = if self.eat("@") { Some(self.expression()?) } else { None };
        self.close(r"\}", opening)?;
        Ok(Node::Bind(Quantifier::Comprehension, text, body))
    }

    fn sequence(&mut self) -> Parsed<Node> {
        let opening = self.previous().place;
        if self.ahead(self.run_of_symbols(0, &[])).mark() != r"\bind" {
            return self.display(Brackets::Sequence);
        }
        let fields = self.separated(",", |parser| {
            let name = parser.declared_name()?;
            parser.expect(r"\bind")?;
            Ok((name, parser.expression()?))
        })?;
        self.close(r"\rangle", opening)?;
        Ok(Node::Binding(fields))
    }

    fn display(&mut self, brackets: Brackets) -> Parsed<Node> {
        let opening = self.previous().place;
        let first = if self.sees(brackets.latex().1) { vec![] } else { vec![self.expression()?] };
        self.display_after(brackets, opening, first)
    }

    fn display_after(
        &mut self,
        brackets: Brackets,
        opening: Place,
        mut members: Vec<Formula>,
    ) -> Parsed<Node> {
        while self.eat(",") {
            members.push(self.expression()?);
        }
        self.close(brackets.latex().1, opening)?;
        Ok(Node::Display(brackets, members))
    }

    fn continuation(&mut self, next: Continuation, left: Formula) -> Parsed<Node> {
        match next {
            Continuation::Connect(connective) => self.connect(connective, left),
            Continuation::Hide => self.hide(left),
            Continuation::Chain => self.chain(left),
            Continuation::Cross => {
                self.operands(left, r"\cross", Level::Function(0)).map(Node::Cross)
            }
            Continuation::Operator(fixity) => self.operator(fixity, left),
            Continuation::Apply => self.formula(Level::Atom).map(|right| Node::Apply(left, right)),
            Continuation::Select => self.select(left),
            Continuation::Iterate => self.iterate(left),
        }
    }

    fn operands(&mut self, first: Formula, mark: &str, least: Level) -> Parsed<Vec<Formula>> {
        let mut operands = vec![first];
        while self.eat(mark) {
            operands.push(self.formula(least)?);
        }
        Ok(operands)
    }

    fn connect(&mut self, connective: Connective, left: Formula) -> Parsed<Node> {
        let right = match connective {
            Connective::And => Level::Not,
            Connective::Or => Level::And,
            Connective::Implies | Connective::Iff => Level::Implies,
            Connective::Project => Level::Iff,
            Connective::Compose => Level::Hide,
            Connective::Pipe => Level::Compose,
        };
        let operands = if matches!(connective, Connective::And | Connective::Or) {
            self.operands(left, connective.latex(), right)?
        } else {
            self.advance();
            vec![left, self.formula(right)?]
        };
        Ok(Node::Connect(connective, operands))
    }

    fn hide(&mut self, schema: Formula) -> Parsed<Node> {
        self.advance();
        self.expect("(")?;
        let names = self.separated(",", Self::declared_name)?;
        self.expect(")")?;
        Ok(Node::Hide(schema, names))
    }

    fn chain(&mut self, first: Formula) -> Parsed<Node> {
        let mut links = Vec::new();
        self.joining_minus = None;
        while let Some(Continuation::Chain) = Continuation::of(self.peek()) {
            if let Some(minus) = self.joining_minus {
                return Err(Diagnostic::error("fuzz joins this line to the one before it")
                    .at(minus, "it reads this as a subtraction")
                    .hint("put brackets around the negative number, or the `-` on the line before")
                    .into());
            }
            let relation = match self.sees(r"\inrel") {
                true => self.underlined()?,
                false => self.advance().symbol(Fixity::InfixRelation),
            };
            links.push((relation, self.expression()?));
        }
        Ok(Node::Chain(first, links))
    }

    fn operator(&mut self, fixity: Fixity, left: Formula) -> Parsed<Node> {
        let token = self.advance();
        let right = match fixity {
            Fixity::InfixFunction(priority) => Level::Function(u16::from(priority) + 1),
            Fixity::InfixGeneric => Level::Generic,
            Fixity::Image => {
                let set = self.formula(Level::Quantifier)?;
                self.close(r"\rimg", token.place)?;
                return Ok(Node::Operator(self.previous().renamed(IMAGE, fixity), vec![left, set]));
            }
            Fixity::Postfix => return Ok(Node::Operator(token.symbol(fixity), vec![left])),
            Fixity::Word
            | Fixity::InfixRelation
            | Fixity::PrefixGeneric
            | Fixity::PrefixRelation
            | Fixity::Negation => return Err(self.unexpected("an operator")),
        };
        let right = self.formula(right)?;
        if token.is_minus() && token.starts_line {
            self.joining_minus = Some(token.place);
        }
        Ok(Node::Operator(token.symbol(fixity), vec![left, right]))
    }

    fn select(&mut self, binding: Formula) -> Parsed<Node> {
        self.advance();
        if self.eat(r"\theta") {
            return Ok(Node::SelectTheta(binding, self.theta()?.into()));
        }
        Ok(Node::Select(binding, self.variable_name()?))
    }

    fn iterate(&mut self, relation: Formula) -> Parsed<Node> {
        let opening = self.advance();
        let closing = if opening.mark() == "^" { self.expect_brace()? } else { r"\esup" };
        let times = self.expression()?;
        self.close(closing, opening.place)?;
        Ok(Node::Iterate(relation, times))
    }
}
