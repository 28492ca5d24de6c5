//! Names, schema references and declarations.

use super::parser::{Parsed, Parser};
use super::token::{Kind, Token};
use crate::Name;
use crate::toolkit::{IMAGE, NEGATION};
use crate::tree::{
    Declaration, Declared, Fixity, Formula, Level, Line, SchemaReference, SchemaText, Symbol,
};

impl Token {
    pub(super) fn symbol(&self, fixity: Fixity) -> Symbol {
        Symbol { name: self.name(), fixity, place: self.place }
    }

    /// The symbol of an operator that is not named by its token alone.
    pub(super) fn renamed(&self, name: &str, fixity: Fixity) -> Symbol {
        Symbol { name: Name::new(name).decorated(self.decoration()), fixity, place: self.place }
    }

    pub(super) fn is_word(&self) -> bool {
        self.kind == Kind::Symbol(Fixity::Word)
    }

    pub(super) fn is_minus(&self) -> bool {
        self.word.as_str() == "-"
    }
}

impl Parser<'_> {
    pub(super) fn word(&mut self) -> Parsed<Symbol> {
        if !self.peek().is_word() {
            return Err(self.unexpected("a name"));
        }
        Ok(self.advance().symbol(Fixity::Word))
    }

    /// A name as a declaration has it: `x`, or `\_ + \_`.
    pub(super) fn declared_name(&mut self) -> Parsed<Symbol> {
        use Fixity::*;
        let token = self.peek();
        if token.is_minus() {
            return Ok(self.advance().renamed(NEGATION, Negation));
        }
        // To fuzz `\power` is a keyword, so it names nothing.
        if let Kind::Symbol(fixity @ (PrefixGeneric | PrefixRelation)) = token.kind
            && token.name().as_str() != r"\power"
        {
            self.advance();
            self.expect(r"\_")?;
            return Ok(token.symbol(fixity));
        }
        if !self.eat(r"\_") {
            return self.word();
        }
        if self.eat(r"\limg") {
            self.expect(r"\_")?;
            self.expect(r"\rimg")?;
            return Ok(self.previous().renamed(IMAGE, Image));
        }
        let symbol = match self.peek().kind {
            Kind::Symbol(Postfix) => return Ok(self.advance().symbol(Postfix)),
            Kind::Symbol(fixity @ (InfixFunction(_) | InfixGeneric | InfixRelation)) => {
                self.advance().symbol(fixity)
            }
            _ if self.sees(r"\inrel") => self.underlined()?,
            _ => {
                let hint = "declare a new operator first, with a line such as `%%inop \\op 3`";
                return Err(self.unexpected("an operator symbol").hint(hint).into());
            }
        };
        self.expect(r"\_")?;
        Ok(symbol)
    }

    /// `\inrel{R}`
    pub(super) fn underlined(&mut self) -> Parsed<Symbol> {
        self.expect(r"\inrel")?;
        let opening = self.expect_brace()?;
        let name = self.word()?;
        self.expect(opening)?;
        Ok(name)
    }

    /// Takes `{`, which a typed predicate spells `\{`, and gives the mark that closes it.
    pub(super) fn expect_brace(&mut self) -> Parsed<&'static str> {
        if self.vocabulary.plain_braces && self.eat(r"\{") {
            return Ok(r"\}");
        }
        self.expect("{").map(|()| "}")
    }

    /// Whether `(\_ + \_)` or the like comes next.
    pub(super) fn sees_operator_name(&self) -> bool {
        let (first, second) = (self.ahead(1), self.ahead(2));
        self.sees("(")
            && (first.mark() == r"\_"
                || (matches!(first.kind, Kind::Symbol(_)) && second.mark() == r"\_")
                || (first.is_minus() && second.mark() == ")"))
    }

    /// A name as an expression has it: `x`, or `(\_ + \_)`.
    pub(super) fn variable_name(&mut self) -> Parsed<Symbol> {
        if !self.sees_operator_name() {
            return self.word();
        }
        let opening = self.advance().place;
        let name = self.declared_name()?;
        self.close(")", opening)?;
        Ok(name)
    }

    /// Whether `x, y :` comes next.
    pub(super) fn sees_variables(&self) -> bool {
        self.ahead(self.run_of_symbols(0, &[","])).mark() == ":"
    }

    pub(super) fn sees_schema(&self) -> bool {
        let token = self.peek();
        matches!(token.mark(), r"\Delta" | r"\Xi")
            || (token.is_word() && self.vocabulary.schemas.contains(&token.word))
    }

    /// A schema's name with any `\Delta` or `\Xi`, and its decoration.
    pub(super) fn schema_name(&mut self) -> Parsed<SchemaReference> {
        let start = self.peek();
        let prefixed = self.eat(r"\Delta") || self.eat(r"\Xi");
        self.word()?;
        let (word, decoration) = (self.previous().word, self.previous().decoration());
        let name = if prefixed { Name::new(&format!("{} {word}", start.word)) } else { word };
        Ok(SchemaReference {
            place: self.since(start.place),
            ..SchemaReference::new(name, decoration)
        })
    }

    pub(super) fn schema_reference(&mut self) -> Parsed<SchemaReference> {
        let mut reference = self.schema_name()?;
        if !self.sees_renames() {
            reference.actuals = self.actuals()?;
        }
        self.renamed(reference)
    }

    fn sees_renames(&self) -> bool {
        self.sees("[") && self.ahead(1 + self.run_of_symbols(1, &[])).mark() == "/"
    }

    /// Adds `[new/old, …]` to a reference, if that comes next.
    pub(super) fn renamed(&mut self, mut reference: SchemaReference) -> Parsed<SchemaReference> {
        reference.renames = self.parameters(|parser| {
            let new = parser.declared_name()?;
            parser.expect("/")?;
            Ok((new, parser.declared_name()?))
        })?;
        reference.place = self.since(reference.place);
        Ok(reference)
    }

    pub(super) fn actuals(&mut self) -> Parsed<Vec<Formula>> {
        self.parameters(Self::expression)
    }

    /// A list in square brackets, if one comes next.
    pub(super) fn parameters<T>(
        &mut self,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let opening = self.peek().place;
        if !self.eat("[") {
            return Ok(Vec::new());
        }
        let items = self.separated(",", item)?;
        self.close("]", opening)?;
        Ok(items)
    }

    pub(super) fn declaration(&mut self) -> Parsed<Declaration> {
        let named_alone = self.peek().is_word()
            && (self.at_line_end(1) || matches!(self.ahead(1).mark(), ";" | "|" | "@" | "[" | "]"));
        if named_alone || (self.sees_schema() && !self.sees_variables()) {
            return Ok(Declared::Schema(self.schema_reference()?).into());
        }
        if self.at_line_end(0) {
            return Err(self.unexpected("a declaration"));
        }
        let names = self.separated(",", Self::declared_name)?;
        self.expect(":").map_err(|error| {
            error.hint(r"a declaration is `name : set`; predicates go after `\where` or `|`")
        })?;
        Ok(Declared::Variables(names, self.expression()?).into())
    }

    /// `declarations | predicates`, inside a formula.
    pub(super) fn text(&mut self) -> Parsed<SchemaText> {
        let first = self.declaration()?;
        self.text_after(first)
    }

    pub(super) fn text_after(&mut self, first: Declaration) -> Parsed<SchemaText> {
        let mut declarations = vec![first];
        while self.eat(";") {
            declarations.push(self.declaration()?);
        }
        let lines = if self.eat("|") { self.separated(";", Self::line)? } else { Vec::new() };
        Ok(SchemaText::inline(declarations, lines))
    }

    pub(super) fn line(&mut self) -> Parsed<Line> {
        self.formula(Level::Quantifier).map(Line::from)
    }
}
