//! Turns the sorts of words and individuals into free types and given sets.

use gherkinz_z::{Branch, Kind, Name, Term, Type, TypeDefinition};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::claim::Value;
use super::classes::gather;
use super::label::{Key, Label, value_key};
use super::names::{Namer, type_names, word_names};
use super::plot::Plot;
use super::sorts::{Body, Sort, Sorts};
use super::typing::Typing;
use super::variables::Variables;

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
