//! The line for a variable that a case's scenarios leave alone.

use gherkinz_bind::Noun;
use gherkinz_z::{Name, Term, Type};

use super::predicates::{Predicate, Subject};
use super::{Basis, body};
use crate::behaviour::Behaviour;
use crate::evidence::Clause;
use crate::setting::Setting;
use crate::{effect, place};

/// What silence says of a variable: that it stays, or for an output that it is blank.
pub struct Silence {
    pub name: Name,
    variable: Term,
    after: Name,
    frame: Term,
}

impl Silence {
    pub fn of(noun: &Noun, setting: &Setting<'_>) -> Option<Self> {
        let variable = noun.variable.term();
        let after = place::after(&variable);
        let frame = Term::equal(after.clone(), effect::silence(&variable, setting)?.clone());
        Some(Silence { name: noun.variable.name, variable, after: after.as_var()?, frame })
    }
}

impl Subject<'_, '_> {
    pub(super) fn frame(
        &mut self,
        Silence { name, variable, after, frame }: &Silence,
        constraints: &[&Clause],
    ) -> Option<Predicate> {
        let effect = self.behaviour.effect(variable);
        let stated =
            effect.and_then(|_| self.members.iter().find_map(|member| member.change(variable)));
        if let Some(stated) = stated {
            return Some(Predicate::new(frame.clone(), Basis::Stated, [stated.span]));
        }
        let frame = body::otherwise_unchanged(frame.clone(), *after, constraints)?;
        let computes = |other: &Behaviour| {
            other.refusal.is_none()
                && other
                    .effect(variable)
                    .is_some_and(|effect| effect.inferred && effect.formula != *variable)
        };
        let is_doubtful = self.behaviour.refusal.is_none()
            && effect.is_none()
            && *variable.ty() == Type::Int
            && !name.is_output()
            && self.behaviours.iter().any(computes);
        if !is_doubtful {
            return Some(Predicate::new(frame, Basis::Frame, []));
        }
        let operation = Some(self.signature.name);
        let text = format!(
            "In {}, {}: its scenarios are silent, though another case changes it.",
            self.name,
            self.builder.worded(&frame, operation)
        );
        let confirmation = self.builder.step("Then", &frame, operation);
        let assumption = self.notes.assume(text, confirmation, Some(self.members[0].call.span));
        Some(Predicate::new(frame, Basis::Assumed(assumption), []))
    }
}
