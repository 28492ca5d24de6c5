//! Turns terms into circuits.
//!
//! Beside its value, encoding a term notes the conditions under which it is undefined. Where it
//! is, the value means nothing.

mod binder;
mod expression;
mod fresh;
mod listing;
mod predicate;
mod region;
mod sequence;

use std::rc::Rc;

use gherkinz_z::{Kind, Name, Op, Term, Type};
use rustc_hash::FxHashMap;

pub use fresh::Unknown;

use super::circuit::{Bit, Circuit, Encoded, TooLarge};
use super::limits::Limits;
use super::number::Number;
use super::set::Set;
use super::shape::Shape;
use super::symbol::Symbol;
use crate::World;

/// A term, and the values of those of its free names that are bound around it.
type Occurrence = (Term, Vec<Option<Symbol>>);

pub struct Encoder<'a> {
    pub circuit: Circuit,
    /// The constants, the known variables and the unknowns.
    pub globals: FxHashMap<Name, Symbol>,
    world: &'a World,
    limits: &'a Limits,
    /// Bound variables, innermost last.
    locals: Vec<(Name, Symbol)>,
    /// Each makes the term being encoded undefined.
    faults: Vec<Bit>,
    free_names: FxHashMap<Term, Rc<[Name]>>,
    /// Results and their faults.
    encoded: FxHashMap<Occurrence, (Symbol, Bit)>,
}

impl<'a> Encoder<'a> {
    pub fn new(world: &'a World, limits: &'a Limits) -> Self {
        Self {
            circuit: Circuit::new(),
            globals: FxHashMap::default(),
            world,
            limits,
            locals: Vec::new(),
            faults: Vec::new(),
            free_names: FxHashMap::default(),
            encoded: FxHashMap::default(),
        }
    }

    /// The result, and whether it is undefined; the enclosing term is not affected.
    pub fn isolated<T>(
        &mut self,
        encode: impl FnOnce(&mut Self) -> Encoded<T>,
    ) -> Encoded<(T, Bit)> {
        let outer = self.faults.len();
        let result = encode(self);
        let fault = match self.faults.len() > outer {
            true => self.circuit.any(self.faults.drain(outer..)),
            false => Bit::FALSE,
        };
        Ok((result?, fault))
    }

    /// Encodes a part that is evaluated only where `guard` holds.
    fn guarded<T>(
        &mut self,
        guard: Bit,
        encode: impl FnOnce(&mut Self) -> Encoded<T>,
    ) -> Encoded<T> {
        let (result, fault) = self.isolated(encode)?;
        let reached = self.circuit.and(guard, fault);
        self.defined_only_if(!reached);
        Ok(result)
    }

    fn defined_only_if(&mut self, condition: Bit) {
        if condition != Bit::TRUE {
            self.faults.push(!condition);
        }
    }

    pub fn value(&mut self, term: &Term) -> Encoded<Symbol> {
        self.circuit.spend(1)?;
        match term.kind() {
            Kind::Int(value) => Ok(Symbol::Number((*value).into())),
            Kind::Atom { index, .. } => Ok(Symbol::alternative(*index, None)),
            Kind::Var(name) => self.variable(*name).cloned().ok_or(TooLarge),
            Kind::Carrier => self.once(term, |this| this.list_by_shape(term).map(Symbol::Set)),
            Kind::Op(op, operands) if *op == Op::Apply || term.ty().element().is_some() => {
                self.once(term, |this| this.expression(*op, operands, term))
            }
            Kind::Op(op, operands) => self.expression(*op, operands, term),
            Kind::Bind(binder, scope) => self.once(term, |this| this.collect(*binder, scope)),
            Kind::Bool(_) => Err(TooLarge),
        }
    }

    fn number(&mut self, term: &Term) -> Encoded<Number> {
        if let Symbol::Number(number) = self.value(term)? { Ok(number) } else { Err(TooLarge) }
    }

    fn set(&mut self, term: &Term) -> Encoded<Set> {
        self.value(term)?.set().cloned()
    }

    fn values(&mut self, terms: &[Term]) -> Encoded<Vec<Symbol>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    /// The option whose bit holds; undefined if none does.
    fn one_of<'s>(
        &mut self,
        options: impl IntoIterator<Item = (&'s Symbol, Bit)> + Clone,
        ty: &Type,
    ) -> Encoded<Symbol> {
        let exists = self.circuit.any(options.clone().into_iter().map(|(_, holds)| holds));
        self.defined_only_if(exists);
        Ok(self.circuit.select(options)?.unwrap_or_else(|| Symbol::blank(ty)))
    }

    fn local(&self, name: Name) -> Option<&Symbol> {
        self.locals.iter().rev().find(|(local, _)| *local == name).map(|(_, symbol)| symbol)
    }

    fn variable(&self, name: Name) -> Option<&Symbol> {
        self.local(name).or_else(|| self.globals.get(&name))
    }

    /// What the variables encoded so far say about a term's shape.
    pub fn known_shape(&self, term: &Term) -> Shape {
        match term.as_var().and_then(|name| self.variable(name)) {
            Some(symbol) => Shape::of_symbol(symbol, term.ty()),
            None => Shape::any(term.ty()),
        }
    }

    fn with_locals<T>(
        &mut self,
        locals: impl IntoIterator<Item = (Name, Symbol)>,
        encode: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.locals.len();
        self.locals.extend(locals);
        let result = encode(self);
        self.locals.truncate(outer);
        result
    }

    /// Spares a quantifier from encoding again the parts of its body that have not changed.
    fn once(
        &mut self,
        term: &Term,
        encode: impl FnOnce(&mut Self) -> Encoded<Symbol>,
    ) -> Encoded<Symbol> {
        let entry = self.free_names.entry(term.clone());
        let names = entry.or_insert_with(|| term.free_names().into_iter().collect()).clone();
        let key = (term.clone(), names.iter().map(|name| self.local(*name).cloned()).collect());
        let (symbol, fault) = match self.encoded.get(&key) {
            Some(result) => result.clone(),
            None => {
                let result = self.isolated(encode)?;
                self.encoded.insert(key, result.clone());
                result
            }
        };
        self.defined_only_if(!fault);
        Ok(symbol)
    }
}
