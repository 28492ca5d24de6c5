//! A number and the things that it counts.

use gherkinz_scenario::sentence::{Determiner, Expression, Item, Number, Phrase};

use crate::resolve::label::Label;

/// A number, or a bound on one, and the things that it counts.
pub(super) struct Count {
    /// Without the things.
    pub amount: Expression,
    /// Without the number.
    pub things: Phrase,
}

impl Count {
    pub fn of(expression: &Expression) -> Option<Count> {
        let boxed = |count: &Count| Box::new(count.amount.clone());
        match expression {
            Expression::Compared(way, inner) => Count::of(inner)
                .map(|count| Count { amount: Expression::Compared(*way, boxed(&count)), ..count }),
            Expression::Between(low, high) => Count::of(high).map(|count| Count {
                amount: Expression::Between(low.clone(), boxed(&count)),
                ..count
            }),
            Expression::Phrase(phrase) => {
                let zero =
                    || Item::Number(Number { range: phrase.range.clone(), ..Number::default() });
                let (number, rest) = match &phrase.items[..] {
                    [number @ Item::Number(_), rest @ ..] => (number.clone(), rest),
                    [Item::Word(word), rest @ ..]
                        if Label::new(&word.text).is_among("none nothing") =>
                    {
                        (zero(), rest)
                    }
                    rest if phrase.determiner == Determiner::No => (zero(), rest),
                    _ => return None,
                };
                let amount = Phrase {
                    items: vec![number],
                    range: phrase.range.clone(),
                    ..Phrase::default()
                };
                let things =
                    Phrase { determiner: Determiner::Bare, items: rest.to_vec(), ..phrase.clone() };
                Some(Count { amount: Expression::Phrase(amount), things })
            }
            _ => None,
        }
    }

    pub fn number(&self) -> Option<&Number> {
        self.amount.phrases().into_iter().flat_map(Phrase::numbers).last()
    }

    /// Whether it is `no X`, which counts only things that are counted elsewhere.
    pub fn is_worded_as_none(&self) -> bool {
        self.number().is_some_and(|number| {
            number.range == self.things.range && number.digits == 0 && !self.things.items.is_empty()
        })
    }

    /// A name for a number with a unit and nothing counted.
    pub fn unit_name(&self) -> Option<Label> {
        let measure = self.number()?.measure?;
        Some(Label::new(match measure.name {
            _ if measure.is_money => "balance",
            _ if measure.milliseconds.is_some() => "time",
            _ => "level",
        }))
    }
}
