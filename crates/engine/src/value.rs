use std::sync::Arc;

use gherkinz_z::Name;

/// A finite value. Values of one type are canonically ordered; the type says how to print one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Bool(bool),
    Int(i64),
    /// An element of a given set, or a free type's constant, by its index.
    Atom(u32),
    /// A free type's constructor, by its index, and the argument.
    Variant(u32, Arc<Value>),
    /// A tuple, or a binding's fields in name order.
    Tuple(Arc<[Value]>),
    /// Sorted, without repeats.
    Set(Arc<[Value]>),
}

impl Value {
    pub fn set(members: impl IntoIterator<Item = Value>) -> Value {
        let mut members: Vec<Value> = members.into_iter().collect();
        members.sort_unstable();
        members.dedup();
        Value::Set(members.into())
    }

    pub fn pair(left: Value, right: Value) -> Value {
        Value::Tuple(Arc::new([left, right]))
    }

    /// The items paired with their positions, from 1.
    pub fn sequence(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Set((1..).zip(items).map(|(at, item)| Value::pair(Value::Int(at), item)).collect())
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Value::Int(value) = self { Some(*value) } else { None }
    }

    pub fn as_set(&self) -> Option<&[Value]> {
        if let Value::Set(members) = self { Some(members) } else { None }
    }

    pub fn as_pair(&self) -> Option<(&Value, &Value)> {
        let Value::Tuple(parts) = self else { return None };
        if let [left, right] = &parts[..] { Some((left, right)) } else { None }
    }
}

/// Values for some variables, sorted by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding(Vec<(Name, Value)>);

impl Binding {
    pub fn get(&self, name: Name) -> Option<&Value> {
        // Interned names compare by address, which beats a search by spelling at these sizes.
        self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn insert(&mut self, name: Name, value: Value) {
        match self.0.binary_search_by(|(key, _)| key.cmp(&name)) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (name, value)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Name, &Value)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries for which `new_name` gives a name, under that name.
    #[must_use]
    pub fn renamed(&self, new_name: impl Fn(Name) -> Option<Name>) -> Binding {
        self.iter().filter_map(|(name, value)| Some((new_name(name)?, value.clone()))).collect()
    }

    /// Both bindings; where they share a name, `other` wins.
    #[must_use]
    pub fn with(&self, other: &Binding) -> Binding {
        let mut both = self.clone();
        both.extend(other.0.iter().cloned());
        both
    }
}

impl Extend<(Name, Value)> for Binding {
    fn extend<I: IntoIterator<Item = (Name, Value)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(name, value)| self.insert(name, value));
    }
}

impl FromIterator<(Name, Value)> for Binding {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(entries: I) -> Self {
        let mut binding = Binding::default();
        binding.extend(entries);
        binding
    }
}
