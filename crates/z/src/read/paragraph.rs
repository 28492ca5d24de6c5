//! Environments and directives.

use std::ops::Range;

use gherkinz_diagnostic::Diagnostic;

use super::parser::{Parsed, Parser};
use super::token::{Kind, Token};
use super::{Reader, scan};
use crate::Name;
use crate::tree::{Fixity, Level, Line, Paragraph, SchemaText, Symbol};

impl Parser<'_> {
    /// The paragraphs from a `\begin` to its `\end`.
    pub(super) fn environment(&mut self) -> Vec<Paragraph> {
        let begin = self.advance();
        let name = &begin.word.as_str()[r"\begin".len()..];
        let paragraphs = match name {
            "{axdef}" => Ok(vec![Paragraph::Axioms { formals: Vec::new(), text: self.boxed() }]),
            "{gendef}" => self
                .formals()
                .map(|formals| vec![Paragraph::Axioms { formals, text: self.boxed() }]),
            "{schema}" => self.schema_box().map(|schema| vec![schema]),
            _ => Ok(self.part(Self::unboxed)),
        };
        let end = format!(r"\end{name}");
        let ended = paragraphs.and_then(|paragraphs| {
            if self.peek().word.as_str() == end {
                return Ok(paragraphs);
            }
            Err(self.unexpected(&format!("`{end}`")).at(begin.place, "to close this").into())
        });
        ended.unwrap_or_else(|error| {
            self.report(*error);
            Vec::new()
        })
    }

    /// The lines of a typed predicate.
    pub(super) fn lines(&mut self) -> Vec<Line> {
        let lines = self.part(Self::line);
        if self.peek().kind != Kind::Finish {
            self.report(*self.unexpected("the end of the predicate"));
        }
        lines
    }

    fn schema_box(&mut self) -> Parsed<Paragraph> {
        self.expect("{")?;
        let name = self.new_schema()?;
        let mut formals = self.formals()?;
        self.expect("}")?;
        if formals.is_empty() {
            formals = self.formals()?;
        }
        Ok(Paragraph::Schema { name, formals, text: self.boxed() })
    }

    fn new_schema(&mut self) -> Parsed<Symbol> {
        let reference = self.schema_name()?;
        if !reference.decoration.as_str().is_empty() {
            let error =
                Diagnostic::error("a schema's name cannot be decorated where it is defined");
            return Err(error
                .at(reference.place, "")
                .hint(format!("write `{}`", reference.name))
                .into());
        }
        self.vocabulary.schemas.insert(reference.name);
        Ok(Symbol { place: reference.place, ..reference.name.into() })
    }

    fn formals(&mut self) -> Parsed<Vec<Symbol>> {
        self.parameters(Self::word)
    }

    fn boxed(&mut self) -> SchemaText {
        let declarations = self.part(Self::declaration);
        let lines = if self.eat(r"\where") { self.part(Self::line) } else { Vec::new() };
        SchemaText { declarations, lines }
    }

    fn unboxed(&mut self) -> Parsed<Paragraph> {
        let head = self.run_of_symbols(0, &["[", "]", ",", "(", ")", r"\Delta", r"\Xi"]);
        match self.ahead(head).mark() {
            r"\defs" => {
                let (name, formals) = (self.new_schema()?, self.formals()?);
                self.expect(r"\defs")?;
                Ok(Paragraph::Definition { name, formals, body: self.formula(Level::Quantifier)? })
            }
            "==" => self.abbreviation(),
            "::=" => self.free_type(),
            mark if self.sees("[") && !matches!(mark, ":" | "|" | r"\vdash") => {
                self.parameters(Self::declared_name).map(Paragraph::GivenSets)
            }
            _ => {
                let formula = self.formula(Level::Quantifier)?;
                if !self.eat(r"\vdash") {
                    return Ok(Paragraph::Constraint(formula));
                }
                Ok(Paragraph::Conjecture {
                    schema: formula,
                    claim: self.formula(Level::Quantifier)?,
                })
            }
        }
    }

    fn abbreviation(&mut self) -> Parsed<Paragraph> {
        let (name, formals) = match (self.peek().kind, self.ahead(1).kind) {
            (Kind::Symbol(fixity @ Fixity::PrefixGeneric), _) => {
                (self.advance().symbol(fixity), vec![self.word()?])
            }
            (_, Kind::Symbol(fixity @ Fixity::InfixGeneric)) => {
                let left = self.word()?;
                (self.advance().symbol(fixity), vec![left, self.word()?])
            }
            _ => (self.variable_name()?, self.formals()?),
        };
        self.expect("==")?;
        let hint = r"define a schema with `\defs`";
        let is_schema = self.sees("[");
        let body =
            self.expression().map_err(|e| if is_schema { e.hint(hint).into() } else { e })?;
        Ok(Paragraph::Abbreviation { name, formals, body })
    }

    fn free_type(&mut self) -> Parsed<Paragraph> {
        let name = self.word()?;
        self.expect("::=")?;
        let branches = self.separated("|", |parser| {
            let name = parser.variable_name()?;
            let opening = parser.peek().place;
            if name.fixity == Fixity::Word && !parser.sees(r"\ldata") {
                return Ok((name, None));
            }
            parser.expect(r"\ldata")?;
            let set = parser.expression()?;
            parser.close(r"\rdata", opening)?;
            Ok((name, Some(set)))
        })?;
        Ok(Paragraph::FreeType { name, branches })
    }
}

impl Reader {
    /// Obeys a `%%` line, and keeps it if later paragraphs depend on it.
    pub(super) fn directive(&mut self, text: &str, line: Range<usize>) -> Option<Paragraph> {
        let place = self.locator.place(line.clone());
        let tokens: Vec<_> =
            scan::directive(text, line).map(|lexeme| self.token(&lexeme)).collect();
        let (keyword, words) = tokens.split_first()?;
        let Err(hint) = self.obey(keyword.word, words) else {
            let words = words.iter().map(|word| word.symbol(Fixity::Word)).collect();
            return Some(Paragraph::Directive { keyword: keyword.word, words });
        };
        let message = format!("`%%{}` is not a directive that fuzz can follow", keyword.word);
        self.errors.push(Diagnostic::error(message).at(place, "").hint(hint));
        None
    }

    fn obey(&mut self, keyword: Name, mut words: &[Token]) -> Result<(), &'static str> {
        let fixity = match keyword.as_str() {
            "inop" => {
                let hint = r"end the line with a priority from 1 to 6, as in `%%inop \op 3`";
                let (priority, symbols) = words.split_last().ok_or(hint)?;
                words = symbols;
                Some(Fixity::InfixFunction(priority.word.as_str().parse().map_err(|_| hint)?))
            }
            "inrel" => Some(Fixity::InfixRelation),
            "ingen" => Some(Fixity::InfixGeneric),
            "prerel" => Some(Fixity::PrefixRelation),
            "pregen" => Some(Fixity::PrefixGeneric),
            "postop" => Some(Fixity::Postfix),
            "ignore" => None,
            // These change only how fuzz words its reports.
            "type" | "tame" | "pname" | "line" | "debug" => return Ok(()),
            _ => return Err("start a comment with a single `%`"),
        };
        if words.is_empty() || words.iter().any(|word| !matches!(word.kind, Kind::Symbol(_))) {
            return Err("follow it with one or more undecorated symbols that are not keywords");
        }
        for word in words {
            match fixity {
                Some(fixity) => self.vocabulary.fixities.extend([(word.word, fixity)]),
                None => self.vocabulary.ignored.extend([word.word]),
            }
        }
        Ok(())
    }
}
