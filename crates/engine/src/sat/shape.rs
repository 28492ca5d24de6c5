//! What is known of a value before solving: enough to choose how many bits it needs.

use gherkinz_z::Type;

use super::symbol::Symbol;

/// Stands for no limit. Sums of two still fit.
pub const OPEN: i128 = 1 << 100;

/// Includes every value that is possible, and perhaps others.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shape {
    Number(Interval),
    /// Any element of a given set or free type.
    Named,
    Tuple(Vec<Shape>),
    Set(Box<SetShape>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SetShape {
    pub element: Shape,
    pub functional: bool,
    pub sequence: bool,
    /// The most members that it can have.
    pub most: i128,
}

/// Empty if `low > high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Interval = Interval { low: -OPEN, high: OPEN };

    /// An end beyond 64 bits becomes open.
    pub fn new(low: i128, high: i128) -> Interval {
        let (least, greatest) = (i64::MIN.into(), i64::MAX.into());
        Interval {
            low: if low < least { -OPEN } else { low.min(greatest) },
            high: if high > greatest { OPEN } else { high.max(least) },
        }
    }

    pub fn plus(self, other: Interval) -> Interval {
        Interval::new(self.low + other.low, self.high + other.high)
    }

    pub fn negated(self) -> Interval {
        Interval::new(-self.high, -self.low)
    }

    pub fn times(self, other: Interval) -> Interval {
        let [a, b] = [self.low, self.high].map(|end| end.saturating_mul(other.low));
        let [c, d] = [self.low, self.high].map(|end| end.saturating_mul(other.high));
        Interval::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    pub fn divided(self, divisor: Interval) -> Interval {
        if self.low >= 0 && divisor.low >= 0 {
            let high = if self.high == OPEN { OPEN } else { self.high / divisor.low.max(1) };
            return Interval::new(0, high);
        }
        let magnitude = self.low.abs().max(self.high.abs());
        Interval::new(-magnitude, magnitude)
    }

    /// The remainders after dividing by a number in this interval.
    pub fn remainders(self) -> Interval {
        Interval::new((self.low + 1).min(0), (self.high - 1).max(0))
    }
}

impl Shape {
    /// Any value of the type.
    pub fn any(ty: &Type) -> Shape {
        match ty {
            Type::Int => Shape::Number(Interval::ALL),
            Type::Bool | Type::Named(_) => Shape::Named,
            Type::Set(element) => Shape::set_of(Shape::any(element)),
            Type::Tuple(_) | Type::Binding(_) => Shape::Tuple(ty.parts().map(Shape::any).collect()),
        }
    }

    /// No value at all, as far as a shape can say so.
    pub fn none(ty: &Type) -> Shape {
        match ty {
            Type::Int => Shape::between(OPEN, -OPEN),
            Type::Bool | Type::Named(_) => Shape::Named,
            Type::Set(element) => {
                let element = Shape::none(element);
                SetShape { element, functional: true, sequence: true, most: 0 }.into()
            }
            Type::Tuple(_) | Type::Binding(_) => {
                Shape::Tuple(ty.parts().map(Shape::none).collect())
            }
        }
    }

    pub fn of_symbol(symbol: &Symbol, ty: &Type) -> Shape {
        match (symbol, ty) {
            (Symbol::Number(number), _) => Shape::between(number.low, number.high),
            (Symbol::Set(set), Type::Set(element)) => {
                let shapes = set.members().map(|(member, _)| Shape::of_symbol(member, element));
                Shape::listing(shapes, element)
            }
            (Symbol::Tuple(parts), _) => Shape::Tuple(
                parts.iter().zip(ty.parts()).map(|(a, ty)| Shape::of_symbol(a, ty)).collect(),
            ),
            (Symbol::Choice(_) | Symbol::Set(_), _) => Shape::any(ty),
        }
    }

    /// A set with at most one member of each of these shapes.
    pub fn listing(members: impl ExactSizeIterator<Item = Shape>, element: &Type) -> Shape {
        let most = members.len() as i128;
        let element = members.fold(Shape::none(element), |all, member| all.join(&member));
        SetShape { element, functional: most <= 1, sequence: most == 0, most }.into()
    }

    pub fn between(low: i128, high: i128) -> Shape {
        Shape::Number(Interval::new(low, high))
    }

    pub fn set_of(element: Shape) -> Shape {
        SetShape::of(element).into()
    }

    pub fn interval(&self) -> Interval {
        if let Shape::Number(interval) = self { *interval } else { Interval::ALL }
    }

    pub fn into_set(self) -> SetShape {
        if let Shape::Set(set) = self { *set } else { SetShape::of(self) }
    }

    pub fn element(self) -> Shape {
        self.into_set().element
    }

    pub fn part(&self, at: usize) -> Shape {
        if let Shape::Tuple(parts) = self { parts[at].clone() } else { self.clone() }
    }

    /// Includes what is in both.
    pub fn meet(&self, other: &Shape) -> Shape {
        self.combine(other, true)
    }

    /// Includes what is in either.
    pub fn join(&self, other: &Shape) -> Shape {
        self.combine(other, false)
    }

    fn combine(&self, other: &Shape, narrow: bool) -> Shape {
        let upper = |a: i128, b: i128| if narrow { a.min(b) } else { a.max(b) };
        let known = |a: bool, b: bool| if narrow { a || b } else { a && b };
        match (self, other) {
            (Shape::Number(a), Shape::Number(b)) => {
                Shape::between(-upper(-a.low, -b.low), upper(a.high, b.high))
            }
            (Shape::Tuple(a), Shape::Tuple(b)) => {
                Shape::Tuple(a.iter().zip(b).map(|(a, b)| a.combine(b, narrow)).collect())
            }
            (Shape::Set(a), Shape::Set(b)) => SetShape {
                element: a.element.combine(&b.element, narrow),
                functional: known(a.functional, b.functional),
                sequence: known(a.sequence, b.sequence),
                most: upper(a.most, b.most),
            }
            .into(),
            _ => self.clone(),
        }
    }
}

impl SetShape {
    pub fn of(element: Shape) -> SetShape {
        SetShape { element, functional: false, sequence: false, most: OPEN }
    }

    /// Any subset of a set of this shape.
    pub fn subset(self) -> Shape {
        SetShape { sequence: false, ..self }.into()
    }
}

impl From<SetShape> for Shape {
    fn from(set: SetShape) -> Shape {
        Shape::Set(Box::new(set))
    }
}
