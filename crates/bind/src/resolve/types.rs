//! Turns the sorts of words and individuals into free types and given sets.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::{Branch, Kind, Name, Term, Type, TypeDefinition};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::claim::{Expr, Node, Value};
use super::label::{Key, Label, listing, nearest, value_key};
use super::names::{Namer, type_names, word_names};
use super::plot::{Claim, Plot, Stage};
use super::sorts::{Body, Sort, Sorts};
use super::typing::Typing;
use super::variables::{Entry, Role, Variables};
use crate::DeclarationKind;

#[derive(Debug, Default)]
pub struct Types {
    pub definitions: Vec<TypeDefinition>,
    /// The place among the definitions of each sort of words or individuals.
    of_sort: FxHashMap<Sort, usize>,
    of_name: FxHashMap<Name, usize>,
    constants: FxHashMap<(usize, Key), u32>,
    /// The types with just two values, one of which only says that the other does not hold.
    binary: Vec<Name>,
}

/// All that is known of one sort of words or individuals.
#[derive(Default)]
struct Class {
    label: Option<Label>,
    words: Vec<Value>,
    /// How many of the words, from the front, `@types` lists as the only ones.
    listed: Option<usize>,
    is_kind: bool,
    is_declared_kind: bool,
    is_passed: bool,
    is_named_in_property: bool,
    is_kept: bool,
    /// Some `Then` names one of its words.
    is_observed: bool,
    /// Some call leaves an output of this type unmentioned.
    needs_none: bool,
}

#[derive(Default)]
struct Classes {
    order: Vec<Sort>,
    by_sort: FxHashMap<Sort, Class>,
    seen: rustc_hash::FxHashSet<(Sort, Key)>,
}

impl Classes {
    fn at(&mut self, sort: Sort) -> &mut Class {
        self.by_sort.entry(sort).or_insert_with(|| {
            self.order.push(sort);
            Class::default()
        })
    }

    /// Says whether the word is new to its class.
    fn add_word(&mut self, sort: Sort, word: Value) -> bool {
        let is_new = self.seen.insert((sort, word.key));
        self.at(sort).words.extend(is_new.then_some(word));
        is_new
    }

    fn label_within(&mut self, sorts: &Sorts, sort: Sort, label: Label) {
        match sorts.body(sort) {
            Body::Entity(None) => drop(self.at(sorts.root(sort)).label.get_or_insert(label)),
            Body::Set(element) => self.label_within(sorts, *element, label.singular()),
            Body::Tuple(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    let is_key = at + 1 < parts.len();
                    self.label_within(
                        sorts,
                        *part,
                        if is_key { label.then(Label::new("key")) } else { label },
                    );
                }
            }
            Body::Unknown | Body::Number | Body::Entity(Some(_)) | Body::Opaque(_) => {}
        }
    }
}

/// A lone `none` or `empty` is a word, and so are the members of a collection that has no others.
pub fn settle(plots: &[Plot], typing: &mut Typing) {
    for (_, expr) in plots.iter().flat_map(Plot::exprs) {
        expr.visit(&mut |part| {
            let inner = match typing.sorts.body(part.sort) {
                Body::Unknown if part.as_value().is_some() => part.sort,
                Body::Set(element) => *element,
                _ => return,
            };
            let parts = match typing.sorts.body(inner) {
                Body::Tuple(parts) => parts.clone(),
                _ => vec![inner],
            };
            for part in parts {
                if *typing.sorts.body(part) == Body::Unknown {
                    let entity = typing.sorts.fresh(Body::Entity(None));
                    typing.sorts.unify(part, entity);
                }
            }
        });
    }
}

impl Types {
    pub fn given(definitions: &[TypeDefinition]) -> Self {
        let mut types = Self::default();
        for definition in definitions {
            types.define(definition.clone());
        }
        types.binary = definitions
            .iter()
            .filter(|d| {
                d.branches.len() == 2
                    && d.branches
                        .iter()
                        .any(|b| b.name.as_str() == "yes" || b.name.as_str().starts_with("not"))
            })
            .map(|d| d.name)
            .collect();
        types
    }

    pub fn infer(
        plots: &mut [Plot],
        typing: &Typing,
        variables: &Variables,
        namer: &mut Namer,
    ) -> Self {
        let mut classes = gather(plots, typing, variables);
        let mut types = Self::default();
        let mut by_words: FxHashMap<Vec<Key>, usize> = FxHashMap::default();
        for sort in classes.order {
            let Some(mut class) = classes.by_sort.remove(&sort) else { continue };
            let is_answer = !class.words.is_empty()
                && !class.is_kind
                && class.words.iter().all(|word| word.truth().is_some());
            let mut label = class.label.unwrap_or(Label::new("item"));
            let mut is_binary = is_answer;
            if is_answer {
                (label, class.words) =
                    (Label::new("yesno"), ["yes", "no"].map(Value::word).to_vec());
            } else if class.is_given_set() {
                class.words.clear();
            } else if class.needs_none && class.words.iter().all(|word| word.key.as_str() != "none")
            {
                is_binary = class.words.len() == 1;
                class.words.push(Value::word("none"));
            } else if let ([only], None, true) =
                (&class.words[..], class.listed, class.is_kept && !class.is_kind)
            {
                is_binary = true;
                class.words.push(Value::word(&format!("not {}", only.text)));
            }
            let keys: Vec<Key> = class.words.iter().map(|word| word.key).sorted().collect();
            let shared = by_words.get(&keys).copied().filter(|_| !keys.is_empty());
            let at = shared.unwrap_or_else(|| {
                let branch = |word: &Value| Branch {
                    name: namer.claim(&word_names(&word.wording(), label)),
                    argument: None,
                };
                let branches = class.words.iter().map(branch).collect();
                let name = namer.claim(&type_names(label));
                types.binary.extend(is_binary.then_some(name));
                let at = types.define(TypeDefinition { name, branches });
                types.constants.extend(
                    class.words.iter().zip(0..).map(|(word, index)| ((at, word.key), index)),
                );
                at
            });
            by_words.insert(keys, at);
            types.of_sort.insert(sort, at);
        }
        types
    }

    /// Gives the new type's place.
    pub fn define(&mut self, definition: TypeDefinition) -> usize {
        let at = self.definitions.len();
        let constants =
            definition.branches.iter().zip(0..).filter(|(branch, _)| branch.argument.is_none());
        self.constants
            .extend(constants.map(|(branch, index)| ((at, plain_key(branch.name)), index)));
        self.of_name.insert(definition.name, at);
        self.definitions.push(definition);
        at
    }

    /// A sort that nothing settles is a number.
    pub fn of(&self, sort: Sort, sorts: &Sorts) -> Type {
        match sorts.body(sort) {
            Body::Unknown | Body::Number => Type::Int,
            Body::Entity(Some(name)) => Type::Named(*name),
            Body::Entity(None) => self
                .of_sort
                .get(&sorts.root(sort))
                .map_or(Type::Bool, |at| Type::Named(self.definitions[*at].name)),
            Body::Set(element) => Type::set(self.of(*element, sorts)),
            Body::Tuple(parts) => {
                Type::Tuple(parts.iter().map(|part| self.of(*part, sorts)).collect())
            }
            Body::Opaque(ty) => ty.clone(),
        }
    }

    pub fn branches(&self, ty: Name) -> &[Branch] {
        self.of_name.get(&ty).map_or(&[], |at| &self.definitions[*at].branches)
    }

    /// The constant that a word names, also where its Z name had to be changed.
    pub fn constant(&self, ty: Name, word: Value) -> Option<Term> {
        let (at, branches) = (*self.of_name.get(&ty)?, self.branches(ty));
        let by_key =
            |key: &str| self.constants.get(&(at, Key::new(key))).map(|index| *index as usize);
        let index = by_key(word.key.as_str()).or_else(|| match word.truth() {
            Some(true) => ["yes", "true", "ztrue"].into_iter().find_map(by_key),
            Some(false) => ["no", "false", "zfalse"].into_iter().find_map(by_key),
            None => None,
        });
        let index = index.or_else(|| {
            let [plain, prefixed] =
                word_names(&word.wording(), Label::new(&ty.as_str().replace("\\_TYPE", "")));
            let ending = prefixed.get(prefixed.len().saturating_sub(plain.len())..)?;
            let is_escaped =
                |branch: &Branch| {
                    !plain.is_empty()
                        && branch.name.as_str().strip_suffix(ending).is_some_and(|front| {
                            value_key(front) == plain_key(ty) || front == "word"
                        })
                };
            branches.iter().position(|branch| {
                [&plain, &prefixed].contains(&&branch.name.as_str().to_owned())
                    || is_escaped(branch)
            })
        })?;
        Some(Term::atom(ty, index as u32, branches[index].name))
    }

    /// For a yes/no type and its like, the value that this one is not.
    pub fn opposite(&self, value: &Term) -> Option<Term> {
        let (Kind::Atom { index, .. }, Type::Named(ty)) = (value.kind(), value.ty()) else {
            return None;
        };
        let other = 1_u32.checked_sub(*index).filter(|_| self.binary.contains(ty))?;
        Some(Term::atom(*ty, other, self.branches(*ty)[other as usize].name))
    }
}

pub fn plain_key(name: Name) -> Key {
    value_key(&name.as_str().replace('\\', ""))
}

impl Class {
    /// A given set has no named elements, so a type whose members a property names cannot be one.
    fn is_given_set(&self) -> bool {
        let has_individuals = self.is_kind || self.words.iter().any(|word| word.is_individual);
        let is_open = self.listed.is_none()
            && !self.is_named_in_property
            && !self.words.iter().any(|word| word.is_nothing());
        self.words.is_empty()
            || has_individuals
                && is_open
                && (self.is_declared_kind || self.is_passed || self.is_kind && !self.is_observed)
    }
}

fn gather(plots: &mut [Plot], typing: &Typing, variables: &Variables) -> Classes {
    let sorts = &typing.sorts;
    let mut classes = Classes::default();
    let is_entity = |sort: Sort| *sorts.body(sort) == Body::Entity(None);
    for (kind, sort) in &typing.kinds {
        let class = classes.at(sorts.root(*sort));
        (class.label, class.is_kind) = (class.label.or(Some(*kind)), true);
    }
    let is_plain = |entry: &&Entry| is_entity(entry.sort);
    for entry in variables.entries().filter(is_plain).chain(variables.entries()) {
        classes.label_within(sorts, entry.sort, entry.label);
        if is_entity(sorts.innermost(entry.sort)) {
            let class = classes.at(sorts.innermost(entry.sort));
            class.is_kept |= entry.role == Role::State;
            class.is_passed |= entry.role == Role::Input;
        }
    }
    for (_, claim) in
        plots.iter().flat_map(Plot::claims).filter(|(_, claim)| claim.expr.node == Node::Declared)
    {
        claim.expr.operands[1].visit(&mut |part| match part.node {
            Node::Kind(_) => classes.at(sorts.innermost(part.sort)).is_declared_kind = true,
            Node::Word(word) if is_entity(part.sort) => {
                classes.add_word(sorts.root(part.sort), word);
                let class = classes.at(sorts.root(part.sort));
                class.listed = Some(class.words.len());
            }
            _ => {}
        });
    }
    for plot in plots.iter_mut() {
        let is_property = plot.story.declares.is_some_and(|kind| kind != DeclarationKind::Initial);
        let passed = plot.calls.iter().flat_map(|turn| {
            turn.arguments()
                .iter()
                .filter(|argument| argument.input.is_some())
                .map(|argument| (argument.line, &argument.value))
        });
        let mut errors = Vec::new();
        for (line, expr) in plot.claims().map(|(_, claim)| (claim.line, &claim.expr)).chain(passed)
        {
            expr.visit(&mut |part| {
                let Some(word) = part.as_value().filter(|_| is_entity(part.sort)) else { return };
                let sort = sorts.root(part.sort);
                classes.add_word(sort, word);
                let class = classes.at(sort);
                class.is_named_in_property |= is_property;
                if let Some(listed) = class.listed.map(|count| &class.words[..count])
                    && listed.iter().all(|known| known.key != word.key)
                    && word.key.as_str() != "none"
                {
                    errors.push((
                        line,
                        unknown_word(
                            plot,
                            line,
                            part,
                            listed.iter().map(|known| known.text.as_str()).collect(),
                        ),
                    ));
                }
            });
        }
        for turn in &plot.calls {
            for claim in &turn.expected {
                claim.expr.visit(&mut |part| {
                    if part.as_value().is_some() && is_entity(part.sort) {
                        classes.at(sorts.root(part.sort)).is_observed = true;
                    }
                });
            }
            let outputs = variables.operations[turn.operation]
                .outputs
                .iter()
                .filter(|output| is_entity(output.sort));
            for output in outputs {
                let is_fixed = |(stage, claim): (Stage, &Claim)| {
                    stage == Stage::Then
                        && claim
                            .expr
                            .as_equation()
                            .and_then(|(place, _)| place.as_noun())
                            .is_some_and(|noun| noun.label.key == output.label.key)
                };
                classes.at(sorts.root(output.sort)).needs_none |= !turn.claims().any(is_fixed);
            }
        }
        plot.errors.extend(errors);
    }
    classes
}

pub fn unknown_word(plot: &Plot, line: usize, word: &Expr, choices: Vec<&str>) -> Diagnostic {
    let text = word.as_value().map_or("", |word| word.text.as_str());
    let hint = match nearest(text, choices.iter().copied()) {
        Some(meant) => format!("write `{meant}`"),
        None => format!("write one of {}", listing(choices)),
    };
    Diagnostic::error(format!("`{text}` is not among the declared values"))
        .at(plot.span(line, word), "")
        .hint(hint)
}
