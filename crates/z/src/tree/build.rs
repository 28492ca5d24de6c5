//! Constructors for Z that stands in no file.

use std::sync::Arc;

use super::*;

impl From<Node> for Formula {
    fn from(node: Node) -> Self {
        Self { node: node.into(), place: Place::default() }
    }
}

impl From<Formula> for Line {
    fn from(formula: Formula) -> Self {
        Self { formula, origin: None }
    }
}

impl From<Declared> for Declaration {
    fn from(declared: Declared) -> Self {
        Self { declared, origin: None }
    }
}

impl From<Name> for Symbol {
    fn from(name: Name) -> Self {
        Self { name, fixity: Fixity::Word, place: Place::default() }
    }
}

impl SchemaReference {
    pub fn new(name: Name, decoration: &str) -> Self {
        Self {
            name,
            decoration: Name::new(decoration),
            actuals: Vec::new(),
            renames: Vec::new(),
            place: Place::default(),
        }
    }
}

impl SchemaText {
    /// A text inside a formula. Its lines are printed with `\land` between them, so a lone
    /// conjunction is held as its parts.
    pub fn inline(declarations: Vec<Declaration>, mut lines: Vec<Line>) -> Self {
        while let [Line { formula, origin }] = &mut lines[..]
            && let Node::Connect(Connective::And, parts) = Arc::make_mut(&mut formula.node)
        {
            lines = parts.drain(..).map(|formula| Line { formula, origin: *origin }).collect();
        }
        Self { declarations, lines }
    }
}

impl Declaration {
    /// `name : set`
    pub fn variable(name: Name, set: Formula, origin: Option<OriginId>) -> Self {
        Self { declared: Declared::Variables(vec![name.into()], set), origin }
    }

    /// A schema included by its LaTeX name and decoration: `("State", "'")`, `("\\Delta State", "")`.
    pub fn include(schema: &str, decoration: &str) -> Self {
        Declared::Schema(SchemaReference::new(Name::new(schema), decoration)).into()
    }
}

impl Paragraph {
    /// `[A, B]`
    pub fn given_sets(names: Vec<Name>) -> Self {
        Self::GivenSets(names.into_iter().map(Symbol::from).collect())
    }

    /// `T ::= a | b`
    pub fn free_type(name: Name, constants: Vec<Name>) -> Self {
        let branches = constants.into_iter().map(|constant| (constant.into(), None)).collect();
        Self::FreeType { name: name.into(), branches }
    }

    /// An `axdef` box.
    pub fn axioms(declarations: Vec<Declaration>, lines: Vec<Line>) -> Self {
        Self::Axioms { formals: Vec::new(), text: SchemaText { declarations, lines } }
    }

    /// A `schema` box.
    pub fn schema(name: Name, declarations: Vec<Declaration>, lines: Vec<Line>) -> Self {
        let text = SchemaText { declarations, lines };
        Self::Schema { name: name.into(), formals: Vec::new(), text }
    }

    /// `Name \defs A \lor B`
    pub fn disjunction(name: Name, cases: Vec<Name>) -> Self {
        let case = |case| Node::Schema(SchemaReference::new(case, "")).into();
        let body = match cases[..] {
            [only] => case(only),
            _ => Node::Connect(Connective::Or, cases.into_iter().map(case).collect()).into(),
        };
        Self::Definition { name: name.into(), formals: Vec::new(), body }
    }

    /// `Name == \{ declarations | lines \}`, which ProZ does not take for an operation.
    pub fn binding_set(name: Name, declarations: Vec<Declaration>, lines: Vec<Line>) -> Self {
        let text = SchemaText::inline(declarations, lines);
        let body = Node::Bind(Quantifier::Comprehension, text, None).into();
        Self::Abbreviation { name: name.into(), formals: Vec::new(), body }
    }
}
