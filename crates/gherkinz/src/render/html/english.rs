//! A block's schemas in plain English.

use gherkinz_bind::wording::Wording;
use gherkinz_draft::{Draft, SectionKind};
use gherkinz_z::{Kind, Machine, Name, Op, OriginId, Term, Type};

use crate::render::boxes::Line;
use crate::render::page::Block;

pub struct Sentence {
    pub text: String,
    pub origin: Option<OriginId>,
    pub inferred: bool,
}

/// What must hold, then what results, each under its opening words.
pub fn readings(
    block: &Block,
    section: SectionKind,
    draft: &Draft,
    wording: &Wording,
) -> Vec<(&'static str, Vec<Sentence>)> {
    let operation = if let SectionKind::Operation(name) = section { Some(name) } else { None };
    let is_result = |name: Name| name.is_primed() || name.is_output();
    let (mut conditions, mut results) = (Vec::new(), Vec::new());
    for line in block.lines() {
        let Some(term) = line.origin.map(|id| &draft.origin(id).term) else {
            if line.one_line().starts_with('Ξ') {
                results.push(Sentence {
                    text: "nothing changes".into(),
                    origin: None,
                    inferred: false,
                });
            }
            continue;
        };
        let term = match section {
            SectionKind::Init => term.rename(&Name::unprimed),
            // What an output is says more than which set it is in.
            _ if is_declared_output(block, line, term) => continue,
            SectionKind::Operation(_) if is_any_value(term) => continue,
            _ => spelled_out(term, &draft.machine),
        };
        let text = wording.reading(&term, operation);
        let list = if operation.is_some() && term.mentions(&is_result) {
            &mut results
        } else {
            &mut conditions
        };
        list.push(Sentence { text, origin: line.origin, inferred: line.inferred });
    }
    let opening = match section {
        SectionKind::Operation(_) => "When",
        SectionKind::Init => "At first",
        SectionKind::Properties => "Claimed",
        SectionKind::Scope => "Searched while",
        SectionKind::Types | SectionKind::Constants | SectionKind::State => "Always",
    };
    let lists = [(opening, conditions), ("Then", results)];
    lists.into_iter().filter(|(_, sentences)| !sentences.is_empty()).collect()
}

fn is_declared_output(block: &Block, line: &Line, term: &Term) -> bool {
    let mut declarations = block.boxes.iter().flat_map(|paragraph| &paragraph.declarations);
    term.mentions(&Name::is_output) && declarations.any(|declared| declared.origin == line.origin)
}

fn is_any_value(term: &Term) -> bool {
    term.as_binary(Op::In).is_some_and(|(_, set)| *set.kind() == Kind::Carrier)
}

/// Puts a free type's constants in place of its name.
fn spelled_out(term: &Term, machine: &Machine) -> Term {
    let declared = term.as_binary(Op::In).filter(|_| is_any_value(term));
    let listed = declared.and_then(|(member, _)| {
        let own = machine.types.iter().find(|ty| *member.ty() == Type::Named(ty.name))?;
        let atoms = (0..).zip(&own.branches).map(|(at, it)| Term::atom(own.name, at, it.name));
        let set = Term::set_of(member.ty().clone(), atoms.collect());
        (!own.is_given()).then(|| Term::op(Op::In, [member.clone(), set]))
    });
    listed.unwrap_or_else(|| term.clone())
}
