use std::sync::Arc;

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
