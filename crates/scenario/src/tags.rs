//! The tags that have a meaning to gherkinz. All are written here without their `@`.

use crate::Scenario;

/// What a tagged scenario declares, in place of showing a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeclarationKind {
    Types,
    Initial,
    Invariant,
    Always,
    Reachable,
}

impl DeclarationKind {
    const ALL: [Self; 5] =
        [Self::Types, Self::Initial, Self::Invariant, Self::Always, Self::Reachable];

    pub fn tag(self) -> &'static str {
        match self {
            Self::Types => "types",
            Self::Initial => "initial",
            Self::Invariant => "invariant",
            Self::Always => "always",
            Self::Reachable => "reachable",
        }
    }

    fn of(tag: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.tag().eq_ignore_ascii_case(tag))
    }
}

impl Scenario {
    pub fn declared_kinds(&self) -> impl Iterator<Item = DeclarationKind> {
        self.tags.iter().filter_map(|tag| DeclarationKind::of(tag))
    }

    /// The names that its `@operation:` tags give.
    pub fn operation_tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().filter_map(|tag| operation(tag)).filter(|name| !name.is_empty())
    }

    /// The tags that mean nothing to gherkinz, such as requirement numbers.
    pub fn own_tags(&self) -> impl Iterator<Item = &String> {
        self.tags.iter().filter(|tag| !is_reserved_tag(tag))
    }
}

pub fn is_reserved_tag(tag: &str) -> bool {
    DeclarationKind::of(tag).is_some() || operation(tag).is_some()
}

fn operation(tag: &str) -> Option<&str> {
    const PREFIX: &str = "operation:";
    let (prefix, name) = tag.split_at_checked(PREFIX.len())?;
    prefix.eq_ignore_ascii_case(PREFIX).then_some(name)
}
