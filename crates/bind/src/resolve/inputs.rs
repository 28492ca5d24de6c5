//! Lines up the arguments of an operation's calls, and names its inputs and outputs.

use gherkinz_diagnostic::Span;
use gherkinz_scenario::english::ORDINALS;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::Census;
use super::claim::{Mention, Node, Port, Source};
use super::label::{Key, Label};
use super::lexicon::Lexicon;
use super::plot::{ACTOR, Argument, Plot, Turn};
use super::sorts::{Body, Sort};
use super::typing::Typing;
use super::variables::{Entry, Operation, Role};

/// A plot, a call in it, and an argument of that.
type Place = (usize, usize, usize);

/// The arguments that stand in the same position in different calls.
struct Slot<'a> {
    arguments: Vec<&'a Argument>,
    places: Vec<Place>,
    first: Span,
}

pub struct Inputs<'a> {
    typing: &'a mut Typing,
    lexicon: &'a Lexicon,
    census: &'a Census,
    roles: &'a FxHashMap<Key, Role>,
    /// The sorts that each word is a value of.
    homes: FxHashMap<Key, Vec<Sort>>,
}

/// An individual of no known kind that does things is a person.
fn take_actors_for_people(plots: &[Plot], typing: &mut Typing) {
    let arguments = plots.iter().flat_map(|plot| &plot.calls).flat_map(Turn::arguments);
    for actor in arguments.filter(|one| {
        one.role == ACTOR && one.value.as_value().is_some_and(|value| value.is_individual)
    }) {
        if typing.kind_of(actor.value.sort).is_none() {
            let person = typing.kind(Label::new("person"));
            typing.sorts.unify(person, actor.value.sort);
        }
    }
}

fn homes(plots: &[Plot], typing: &Typing) -> FxHashMap<Key, Vec<Sort>> {
    let mut homes: FxHashMap<Key, Vec<Sort>> = FxHashMap::default();
    for (_, claim) in plots.iter().flat_map(Plot::claims) {
        claim.expr.visit(&mut |expr| {
            if let Some(value) =
                expr.as_value().filter(|value| !value.is_nothing() && value.truth().is_none())
            {
                let (home, sort) =
                    (homes.entry(value.key).or_default(), typing.sorts.root(expr.sort));
                home.extend((!home.contains(&sort)).then_some(sort));
            }
        });
    }
    homes
}

impl<'a> Inputs<'a> {
    pub fn new(
        plots: &[Plot],
        typing: &'a mut Typing,
        lexicon: &'a Lexicon,
        census: &'a Census,
        roles: &'a FxHashMap<Key, Role>,
    ) -> Self {
        take_actors_for_people(plots, typing);
        Self { homes: homes(plots, typing), typing, lexicon, census, roles }
    }

    /// `calls` are the operation's, each as a plot and a place in it.
    pub fn fill(
        &mut self,
        operation: &mut Operation,
        calls: &[(usize, usize)],
        plots: &mut [Plot],
    ) {
        let turns: Vec<&Turn> =
            calls.iter().map(|&(plot, turn)| &plots[plot].calls[turn]).collect();
        let mentioned: Vec<Label> = turns
            .iter()
            .flat_map(|turn| self.input_nouns(turn))
            .unique_by(|label| label.key)
            .collect();
        let slots = slots(calls, plots);
        let mut bindings = Vec::new();
        for (slot, label) in slots.iter().zip(self.names(&slots, &mentioned, plots)) {
            let sort = self.sort(slot, label);
            bindings.extend(slot.places.iter().map(|place| (*place, operation.inputs.len())));
            operation.inputs.push(Entry::new(label, Role::Input, sort, slot.first));
        }
        let outputs =
            turns.iter().flat_map(|turn| &turn.expected).flat_map(|claim| claim.expr.mentions());
        let outputs =
            outputs.map(|noun| noun.label).filter(|label| self.role(*label) == Some(Role::Output));
        let outputs: Vec<Label> = outputs.unique_by(|label| label.key).collect();
        let unbound: Vec<Label> = mentioned
            .into_iter()
            .filter(|label| operation.inputs.iter().all(|input| input.label.key != label.key))
            .collect();
        operation
            .inputs
            .extend(unbound.into_iter().filter_map(|label| self.entry(label, Role::Input)));
        operation
            .outputs
            .extend(outputs.into_iter().filter_map(|label| self.entry(label, Role::Output)));
        operation.is_refusable = turns.iter().any(|turn| turn.is_refused());
        for ((plot, turn, argument), input) in bindings {
            if let Some(action) = &mut plots[plot].calls[turn].action {
                action.arguments[argument].input = Some(input);
            }
        }
    }

    fn role(&self, label: Label) -> Option<Role> {
        self.roles.get(&label.key).copied()
    }

    fn entry(&mut self, label: Label, role: Role) -> Option<Entry> {
        let usage = self.census.get(label.key)?;
        Some(Entry::new(usage.label, role, self.typing.noun(label, self.lexicon), usage.first))
    }

    /// A label as the input noun that it is, if it is one.
    fn as_input(&self, label: Label) -> Option<Label> {
        [label.as_one(), label].into_iter().find(|label| self.role(*label) == Some(Role::Input))
    }

    fn input_nouns(&self, turn: &Turn) -> Vec<Label> {
        let objects = turn
            .action
            .iter()
            .flat_map(|action| &action.objects)
            .filter_map(|(_, object)| self.as_input(*object));
        let exprs = turn
            .claims()
            .map(|(_, claim)| &claim.expr)
            .chain(turn.arguments().iter().map(|argument| &argument.value));
        let is_input = |noun: &Mention| {
            noun.port == Some(Port::Input) || self.role(noun.label) == Some(Role::Input)
        };
        objects
            .chain(exprs.flat_map(|expr| expr.mentions()).filter(is_input).map(|noun| noun.label))
            .collect()
    }

    /// One for each slot, all different.
    fn names(&self, slots: &[Slot], mentioned: &[Label], plots: &[Plot]) -> Vec<Label> {
        let mut names: Vec<Label> =
            slots.iter().map(|slot| self.name(slot, slots, mentioned, plots)).collect();
        let counts = names.iter().map(|name| name.key).counts();
        let mut taken = FxHashSet::default();
        for at in 0..slots.len() {
            let name = names[at];
            let peers = || {
                (0..slots.len()).filter(|other| slots[*other].is_number() == slots[at].is_number())
            };
            let role = slots[at].arguments[0].role.as_str();
            let rank = peers()
                .take_while(|other| *other < at)
                .filter(|other| counts.get(&names[*other].key) != Some(&1))
                .count();
            let is_set_apart = slots[at].is_supplied_beside(name, plots);
            let choices = match role {
                _ if counts[&name.key] == 1 && !is_set_apart => vec![name],
                "from" | "to" if peers().any(|other| slots[other].arguments[0].role == "from") => {
                    vec![Label::new(role)]
                }
                _ if slots[at].is_number() => ORDINALS
                    .get(rank)
                    .map(|ordinal| Label::new(ordinal).then(name))
                    .into_iter()
                    .collect(),
                _ => vec![name, Label::new("other").then(name)],
            };
            let numbered = (2..).map(|number| name.then(Label::new(&number.to_string())));
            names[at] = choices
                .into_iter()
                .chain(numbered)
                .find(|name| taken.insert(name.key))
                .unwrap_or(name);
        }
        names
    }

    fn name(&self, slot: &Slot, slots: &[Slot], mentioned: &[Label], plots: &[Plot]) -> Label {
        let first = |pick: fn(&Argument) -> Option<Label>| {
            slot.arguments.iter().find_map(|argument| pick(argument))
        };
        let fits = |label: &Label| {
            let sort = self.typing.nouns.get(&label.key).map(|sort| self.typing.sorts.body(*sort));
            !slot.is_supplied_beside(*label, plots)
                && sort.is_none_or(|body| {
                    *body == Body::Unknown || (*body == Body::Number) == slot.is_number()
                })
        };
        let spoken = slot
            .arguments
            .iter()
            .flat_map(|argument| argument.names())
            .filter_map(|name| self.as_input(name))
            .find(fits);
        // `withdraws 4` stands where another call has `withdraws an amount`.
        let is_alone =
            slots.iter().filter(|other| other.is_number() == slot.is_number()).count() == 1;
        let is_named = |label: &&Label| {
            self.census
                .get(label.key)
                .is_some_and(|noun| noun.ways.object || noun.ways.supplied || label.is("amount"))
        };
        let left_over = mentioned
            .iter()
            .filter(is_named)
            .copied()
            .filter(fits)
            .exactly_one()
            .ok()
            .filter(|_| is_alone);
        let kind = self.typing.kind_of(slot.arguments[0].value.sort);
        let home = || {
            let home = self.home(slot)?;
            let is_there = |key| {
                self.typing
                    .nouns
                    .get(key)
                    .is_some_and(|sort| self.typing.sorts.innermost(*sort) == home)
            };
            let noun = self.census.nouns.iter().find(|noun| {
                noun.source == Source::Written && noun.ways.before && is_there(&noun.label.key)
            });
            noun.map(|noun| noun.label)
        };
        let role = slot.arguments[0].role.as_str();
        let fallback = match role {
            _ if slot.is_number() => "amount",
            ACTOR => "person",
            "from" | "to" => role,
            _ if slot.is_individual() => "item",
            _ => "choice",
        };
        spoken
            .or(left_over.filter(|_| slot.is_number() || kind.is_none()))
            .or(kind.filter(|_| slot.is_individual()))
            .or(first(|argument| argument.placeholder))
            .or(first(|argument| argument.noun))
            .or(first(|argument| argument.counted))
            .or_else(|| home().filter(|_| !slot.is_individual()))
            .unwrap_or(Label::new(fallback))
    }

    /// The sort that has the most of a slot's words as values.
    fn home(&self, slot: &Slot) -> Option<Sort> {
        let words = slot
            .arguments
            .iter()
            .filter_map(|argument| argument.value.as_value())
            .unique_by(|word| word.key);
        let homes = words
            .flat_map(|word| self.homes.get(&word.key))
            .flatten()
            .map(|sort| self.typing.sorts.root(*sort));
        homes
            .counts()
            .into_iter()
            .max_by_key(|(sort, count)| (*count, std::cmp::Reverse(*sort)))
            .map(|(sort, _)| sort)
    }

    fn sort(&mut self, slot: &Slot, name: Label) -> Sort {
        let sort = self.typing.sorts.fresh(if slot.is_number() {
            Body::Number
        } else {
            Body::Entity(None)
        });
        let nouns =
            slot.arguments.iter().filter_map(|argument| argument.noun).chain(self.as_input(name));
        let nouns: Vec<Sort> = nouns
            .filter_map(|noun| self.typing.nouns.get(&noun.key))
            .map(|sort| self.typing.sorts.innermost(*sort))
            .collect();
        let home = self.home(slot).filter(|_| nouns.is_empty() && !slot.is_individual());
        for other in
            slot.arguments.iter().map(|argument| argument.value.sort).chain(nouns).chain(home)
        {
            // A noun of another type only lends its name.
            self.typing.sorts.unify(sort, other);
        }
        sort
    }
}

impl Slot<'_> {
    fn is_number(&self) -> bool {
        self.arguments[0].is_number
    }

    fn is_individual(&self) -> bool {
        self.arguments
            .iter()
            .any(|argument| argument.value.as_value().is_some_and(|value| value.is_individual))
    }

    /// Whether a call gives the noun a value of its own, so that it cannot be this slot.
    fn is_supplied_beside(&self, label: Label, plots: &[Plot]) -> bool {
        self.places.iter().flat_map(|&(plot, turn, _)| &plots[plot].calls[turn].conditions).any(
            |claim| {
                claim.expr.as_equation().is_some_and(|(place, value)| {
                    value.is_literal()
                        && place.as_noun().is_some_and(|noun| noun.label.key == label.key)
                })
            },
        )
    }
}

/// The slots that are inputs: all but words that are the same in every call.
fn slots<'a>(calls: &[(usize, usize)], plots: &'a [Plot]) -> Vec<Slot<'a>> {
    let arguments = |&(plot, turn): &(usize, usize)| plots[plot].calls[turn].arguments();
    let has_one_number =
        calls.iter().all(|call| arguments(call).iter().filter(|a| a.is_number).count() <= 1);
    let mut slots: Vec<((bool, &str, usize), Slot)> = Vec::new();
    for call in calls {
        let mut seen: Vec<(bool, &str)> = Vec::new();
        for (at, argument) in arguments(call).iter().enumerate() {
            let role =
                if argument.is_number && has_one_number { "" } else { argument.role.as_str() };
            let position = (
                argument.is_number,
                role,
                seen.iter().filter(|s| **s == (argument.is_number, role)).count(),
            );
            seen.push((argument.is_number, role));
            let found =
                slots.iter().position(|(known, _)| *known == position).unwrap_or_else(|| {
                    let first = plots[call.0].span(argument.line, &argument.value);
                    slots.push((
                        position,
                        Slot { arguments: Vec::new(), places: Vec::new(), first },
                    ));
                    slots.len() - 1
                });
            slots[found].1.arguments.push(argument);
            slots[found].1.places.push((call.0, call.1, at));
        }
    }
    let varies = |slot: &Slot| {
        !slot
            .arguments
            .iter()
            .map(|a| if let Node::Word(word) = a.value.node { Some(word.key) } else { None })
            .all_equal()
    };
    slots
        .into_iter()
        .map(|(_, slot)| slot)
        .filter(|slot| slot.is_number() || slot.is_individual() || varies(slot))
        .collect()
}
