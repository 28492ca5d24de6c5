//! Free types: one class for each branch of an expression's type.

use gherkinz_z::{Binder, Branch, Kind, Name, Op, Term, Type, TypeDefinition, Variable};

use super::{Partition, Tactic};

pub fn partition(value: &Term, types: &[TypeDefinition]) -> Option<Partition> {
    let is_its_type = |ty: &&TypeDefinition| Type::Named(ty.name) == *value.ty();
    let ty = types.iter().find(is_its_type).filter(|ty| !ty.is_given())?;
    let class = |(Branch { name, argument }, index): (&Branch, u32)| match argument {
        None => Some(vec![Term::equal(value.clone(), Term::atom(ty.name, index, *name))]),
        Some(set) => {
            let mut names =
                std::iter::successors(Some(Name::new("x")), |it| Some(it.decorated("x")));
            let unused = names.find(|unused| !value.has_free(*unused))?;
            let bound = Variable { name: unused, ty: set.ty().element()?.clone() };
            let built = Kind::Op(Op::Construct { index, name: *name }, vec![bound.term()]);
            let body = Term::equal(value.clone(), Term::new(built, value.ty().clone()));
            let declared = vec![(bound, set.clone())];
            Some(vec![Term::bind(Binder::Exists, declared, Term::bool(true), body)])
        }
    };
    Some(Partition::new(Tactic::FreeType, ty.branches.iter().zip(0..).filter_map(class)))
}
