//! What the whole model says about its words, which decides how any one sentence is read.

use std::collections::{BTreeMap, BTreeSet};

use gherkinz_scenario::english::Measure;
use gherkinz_z::{Op, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::label::{Key, Label};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Set,
    Queue,
    Function,
    Relation,
}

/// One thing that reading a sentence teaches about the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lesson {
    /// Some step says something of this noun.
    Noun(Label),
    /// A specification has this yes/no variable, whose words are not to be taken apart.
    Fact(Label),
    /// It has a value before a call.
    Prior(Label),
    Numeric(Label),
    Shaped(Label, Shape),
    /// The first holds the number that the second names.
    Holds(Label, Label),
    Measured(Label, Measure),
    Kind(Label),
    /// Something is at a numbered one of these: `at floor 3`.
    Position(Label),
    /// Some step calls it empty.
    Empty(Label),
    /// Things of the kind have the attribute.
    Attribute(Label, Label),
    Individual(Key, Option<Label>),
    /// The collection's members are of the kind.
    Members(Label, Label),
    Value(Key),
    /// The word describes some state before a call.
    PriorValue(Key),
    /// One scenario quotes this word in two spellings, so the difference is meant.
    SpelledApart(Key),
    Action(Label),
    /// The verb is done to a number of these things.
    Counted(Label, Label),
    /// The noun has this word in front of it: `a gold customer`.
    Described(Label, Label),
    /// The relation goes from things of one kind to things of another.
    Links(Label, Label, Label),
    /// Some scenario tells people apart by name.
    NamesMatter,
    /// A capitalised name in quotes does something.
    Actor(Key),
    Refusal,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lexicon {
    nouns: FxHashSet<Key>,
    /// The keys of nouns, and of all that they end in.
    endings: FxHashSet<Key>,
    prior: FxHashSet<Key>,
    numeric: FxHashSet<Key>,
    shapes: FxHashMap<Key, (Label, Shape)>,
    holdings: BTreeMap<Key, BTreeMap<Key, Label>>,
    holders: FxHashSet<Key>,
    held: FxHashSet<Key>,
    measures: FxHashMap<Key, Measure>,
    kinds: FxHashSet<Key>,
    positions: FxHashSet<Key>,
    ever_empty: FxHashSet<Key>,
    attributes: BTreeMap<Key, Label>,
    individuals: FxHashMap<Key, BTreeSet<Label>>,
    members: FxHashMap<Key, Label>,
    values: FxHashSet<Key>,
    prior_values: FxHashSet<Key>,
    spelled_apart: FxHashSet<Key>,
    actions: FxHashSet<Key>,
    actors: FxHashSet<Key>,
    counted: FxHashSet<(Key, Key)>,
    descriptions: FxHashMap<Key, BTreeSet<Key>>,
    links: FxHashMap<(Key, Key), BTreeSet<Label>>,
    pub names_matter: bool,
    pub has_refusals: bool,
}

pub fn with_endings(label: Label) -> impl Iterator<Item = Key> {
    std::iter::once(label).chain(label.endings()).map(|label| label.key)
}

impl Shape {
    /// What a declared set says of its members, if they are sequences or functions.
    pub fn declared_by(set: &Term) -> Option<Shape> {
        match set.as_op()?.0 {
            Op::Seq | Op::Seq1 | Op::InjectiveSeq => Some(Shape::Queue),
            Op::Arrow(arrow) if arrow.functional => Some(Shape::Function),
            _ => None,
        }
    }
}

impl Lexicon {
    /// Where lessons disagree about a shape, the first stands, but a queue or a relation is surer.
    pub fn learn(&mut self, lesson: Lesson) {
        match lesson {
            Lesson::Noun(label) => {
                if self.nouns.insert(label.key) {
                    self.endings.extend(with_endings(label));
                }
            }
            Lesson::Fact(label) => self.nouns.extend([label.key]),
            Lesson::Prior(label) => self.prior.extend([label.key]),
            Lesson::Numeric(label) => self.numeric.extend(with_endings(label)),
            Lesson::Shaped(label, shape) => {
                let (_, known) = self.shapes.entry(label.key).or_insert((label, shape));
                if matches!(
                    (*known, shape),
                    (Shape::Set, Shape::Queue) | (Shape::Function, Shape::Relation)
                ) {
                    *known = shape;
                }
            }
            Lesson::Holds(holder, noun) => {
                self.holders.insert(holder.key);
                self.held.insert(noun.key);
                for key in with_endings(holder) {
                    self.holdings.entry(key).or_default().entry(noun.key).or_insert(noun);
                }
            }
            Lesson::Measured(noun, measure) => self.measures.extend([(noun.key, measure)]),
            Lesson::Kind(kind) => self.kinds.extend([kind.key]),
            Lesson::Position(place) => self.positions.extend([place.key]),
            Lesson::Empty(noun) => self.ever_empty.extend([noun.key]),
            Lesson::Attribute(kind, attribute) => {
                self.attributes.entry(kind.key).or_insert(attribute);
            }
            Lesson::Individual(key, kind) => {
                self.individuals.entry(key).or_default().extend(kind.map(Label::singular));
            }
            Lesson::Members(collection, kind) => {
                self.members.entry(collection.key).or_insert(kind.singular());
            }
            Lesson::Value(key) => self.values.extend([key]),
            Lesson::PriorValue(key) => self.prior_values.extend([key]),
            Lesson::SpelledApart(key) => self.spelled_apart.extend([key]),
            Lesson::Action(verb) => self.actions.extend([verb.key]),
            Lesson::Counted(verb, things) => self.counted.extend([(verb.key, things.key)]),
            Lesson::Described(noun, word) => {
                self.descriptions.entry(noun.key).or_default().extend([word.key])
            }
            Lesson::Links(relation, from, to) => {
                self.links.entry((from.key, to.key)).or_default().extend([relation])
            }
            Lesson::Actor(name) => self.actors.extend([name]),
            Lesson::NamesMatter => self.names_matter = true,
            Lesson::Refusal => self.has_refusals = true,
        }
    }

    pub fn has_noun(&self, label: Label) -> bool {
        self.nouns.contains(&label.key)
    }

    /// Whether it is a noun, or may join one.
    pub fn knows(&self, label: Label) -> bool {
        self.endings.contains(&label.key) || label.endings().any(|end| self.has_noun(end))
    }

    pub fn is_prior(&self, label: Label) -> bool {
        self.prior.contains(&label.key)
    }

    pub fn is_numeric(&self, label: Label) -> bool {
        self.numeric.contains(&label.key)
    }

    pub fn shape(&self, label: Label) -> Option<Shape> {
        self.shapes.get(&label.key).map(|(_, shape)| *shape)
    }

    /// Sets a singular apart from the collection that its plural names.
    pub fn singled_out(&self, label: Label) -> Label {
        let has_plural = self.shapes.get(&label.key).is_some_and(|(many, _)| many.is_plural());
        if has_plural && !label.is_plural() { label.as_one() } else { label }
    }

    pub fn is_collection(&self, label: Label) -> bool {
        matches!(self.shape(label), Some(Shape::Set | Shape::Queue))
    }

    /// Whether things can be in it: a collection, or what a relation gives for an owner.
    pub fn has_members(&self, label: Label) -> bool {
        self.shape(label).is_some_and(|shape| shape != Shape::Function)
    }

    /// The numbers that something holds: the `basket cucumbers` of a `basket`.
    pub fn holdings(&self, holder: Label) -> Vec<Label> {
        let is_whole_name = |key: &Key| *key == holder.key || self.holders.contains(key);
        let held =
            with_endings(holder).filter(is_whole_name).find_map(|key| self.holdings.get(&key));
        held.into_iter().flat_map(|held| held.values().copied()).collect()
    }

    pub fn measure(&self, noun: Label) -> Option<Measure> {
        self.measures.get(&noun.key).copied()
    }

    /// Whether it is a number that something holds.
    pub fn is_held(&self, noun: Label) -> bool {
        self.held.contains(&noun.key)
    }

    pub fn is_counted(&self, verb: Label, things: Label) -> bool {
        self.counted.contains(&(verb.key, things.key))
    }

    /// Whether it is a noun, or different words are put in front of it.
    pub fn is_described(&self, noun: Label) -> bool {
        self.has_noun(noun) || self.descriptions.get(&noun.key).is_some_and(|words| words.len() > 1)
    }

    /// The relation from one kind to another, if there is just one.
    pub fn link_between(&self, from: Label, to: Label) -> Option<Label> {
        self.links.get(&(from.key, to.key)).filter(|links| links.len() == 1)?.first().copied()
    }

    pub fn is_kind(&self, label: Label) -> bool {
        self.kinds.contains(&label.key)
    }

    pub fn is_position(&self, label: Label) -> bool {
        self.positions.contains(&label.key)
    }

    pub fn is_ever_empty(&self, label: Label) -> bool {
        self.ever_empty.contains(&label.key)
    }

    /// The kind that a phrase is, or ends in.
    pub fn kind_in(&self, label: Label) -> Option<Label> {
        let mut candidates = std::iter::once(Label::new(label.text())).chain(label.endings());
        candidates.find(|end| self.is_kind(*end)).map(Label::singular)
    }

    /// The first attribute that things of a kind have, whose domain says which of them exist.
    pub fn attribute_of(&self, kind: Label) -> Option<Label> {
        self.attributes.get(&kind.key).copied()
    }

    pub fn is_individual(&self, key: Key) -> bool {
        self.individuals.contains_key(&key)
    }

    /// An individual's kind, if it has just one.
    pub fn kind_of(&self, key: Key) -> Option<Label> {
        self.individuals.get(&key).filter(|kinds| kinds.len() == 1)?.first().copied()
    }

    pub fn member_kind(&self, collection: Label) -> Option<Label> {
        self.members.get(&collection.key).copied()
    }

    pub fn is_value(&self, key: Key) -> bool {
        self.values.contains(&key)
    }

    pub fn is_prior_value(&self, key: Key) -> bool {
        self.prior_values.contains(&key)
    }

    /// Whether case and spacing matter in a quoted word. They never do in an individual's name.
    pub fn is_spelled_apart(&self, key: Key) -> bool {
        self.spelled_apart.contains(&key) && !self.is_individual(key)
    }

    pub fn has_several_actors(&self) -> bool {
        self.actors.len() > 1
    }

    /// The label of an attribute, which a specification may call `nameOf`.
    pub fn attribute(&self, label: Label) -> Label {
        Some(label.then(Label::new("of"))).filter(|of| self.shape(*of).is_some()).unwrap_or(label)
    }

    pub fn is_action(&self, verb: Label) -> bool {
        self.actions.contains(&verb.key)
    }
}
