use crate::{Answer, Query, World};

pub(crate) fn solve(_world: &World, _query: &Query) -> Answer {
    todo!()
}
