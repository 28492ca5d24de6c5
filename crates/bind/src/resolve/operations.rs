//! Which operation each call belongs to.

use gherkinz_scenario::english::inflection;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::label::{Key, Label};
use super::lexicon::Lexicon;
use super::plot::{ACTOR, Action, Plot};
use super::story::{ADVERBS, Story, title_start};

/// Objects that say nothing about which job a verb does.
const VAGUE: &str = "money cash amount fund sum";

/// What a call says about its operation.
#[derive(Debug, Clone)]
pub struct Naming {
    pub label: Label,
    /// The verb with all its objects.
    pub in_full: Label,
    /// As a tag spells it.
    pub tag: Option<String>,
    /// Whether nothing but the feature's name is to go by.
    pub is_default: bool,
}

/// For each plot, for each call.
pub fn name_calls(
    plots: &[Plot],
    lexicon: &Lexicon,
    is_input: &dyn Fn(Label) -> bool,
) -> Vec<Vec<Naming>> {
    let actions =
        || plots.iter().flat_map(|plot| &plot.calls).filter_map(|turn| turn.action.as_ref());
    let mut variety: FxHashMap<(Key, String), FxHashSet<Key>> = FxHashMap::default();
    for action in actions() {
        for (role, object) in objects(action, lexicon, is_input) {
            variety.entry((action.verb.key, role)).or_default().insert(object.key);
        }
    }
    // `logs in` and `logs in with a wrong password` are different jobs.
    for action in actions() {
        for role in ["with", "without", "that"] {
            let has_role = action.objects.iter().any(|(other, _)| other == role)
                || action.arguments.iter().any(|one| one.role == role);
            if !has_role && let Some(objects) = variety.get_mut(&(action.verb.key, role.to_owned()))
            {
                objects.insert(Key::new(""));
            }
        }
    }
    let job = |action: &Action| {
        let mut telling = objects(action, lexicon, is_input);
        telling.retain(|(role, _)| {
            variety.get(&(action.verb.key, role.clone())).is_some_and(|objects| objects.len() > 1)
        });
        with_objects(action.verb, telling)
    };
    let tags: Vec<Vec<Option<&str>>> = plots.iter().map(tags_of_calls).collect();
    // An untagged call is of the operation that the same words are tagged with elsewhere.
    let mut tagged: FxHashMap<(Key, Option<Vec<Key>>), FxHashSet<&str>> = FxHashMap::default();
    for (turn, tag) in plots.iter().zip(&tags).flat_map(|(plot, tags)| plot.calls.iter().zip(tags))
    {
        if let (Some(action), Some(tag)) = (&turn.action, tag) {
            for words in [None, Some(words(action))] {
                tagged.entry((job(action).key, words)).or_default().insert(tag);
            }
        }
    }
    let titled: FxHashSet<Key> =
        plots.iter().filter_map(|plot| title_verb(plot.story, true)).map(|verb| verb.key).collect();
    let name = |story: &Story, action: Option<&Action>, tag: Option<&str>| {
        let elsewhere = |action: &Action| {
            let sole =
                |words| tagged.get(&(job(action).key, words))?.iter().exactly_one().ok().copied();
            sole(Some(words(action))).or_else(|| sole(None))
        };
        let tag = tag.or_else(|| elsewhere(action.filter(|action| !action.is_exact)?));
        let label = tag.map(Label::new).or(action.map(job)).or_else(|| {
            title_verb(story, true)
                .or(title_verb(story, false).filter(|verb| titled.contains(&verb.key)))
        });
        Naming {
            label: label.unwrap_or(Label::new(&story.first().feature.title)),
            in_full: action.map_or(Label::new(""), |action| {
                with_objects(action.verb, objects(action, lexicon, &|_| false))
            }),
            tag: tag.map(str::to_owned),
            is_default: label.is_none(),
        }
    };
    let of_plot = |(plot, tags): (&Plot, Vec<Option<&str>>)| {
        plot.calls
            .iter()
            .zip(tags)
            .map(|(turn, tag)| name(plot.story, turn.action.as_ref(), tag))
            .collect()
    };
    plots.iter().zip(tags.clone()).map(of_plot).collect()
}

/// For each role, what an action is done to. An individual counts as its kind.
fn objects(
    action: &Action,
    lexicon: &Lexicon,
    is_input: &dyn Fn(Label) -> bool,
) -> Vec<(String, Label)> {
    let named = action.objects.iter().filter_map(|(role, object)| {
        let object = if is_input(*object) { lexicon.kind_in(*object)? } else { *object };
        (!object.is_among(VAGUE)).then(|| (role.clone(), object))
    });
    let kinds = action
        .arguments
        .iter()
        .filter_map(|argument| Some((argument.role.clone(), argument.value.as_value()?.kind?)));
    let by_role = named
        .chain(kinds)
        .unique_by(|(role, object)| (role.clone(), object.key))
        .sorted_by(|a, b| a.0.cmp(&b.0));
    by_role
        .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1.then(b.1))) } else { Err((a, b)) })
        .collect()
}

fn with_objects(verb: Label, mut objects: Vec<(String, Label)>) -> Label {
    objects.sort_by_key(|(role, _)| (!role.is_empty(), role == ACTOR, role != "that"));
    objects.into_iter().fold(verb, |name, (role, object)| {
        let role = match role.as_str() {
            ACTOR => "by",
            "that" => "",
            role => role,
        };
        name.then(Label::new(role)).then(object.singular())
    })
}

fn words(action: &Action) -> Vec<Key> {
    let values = action.arguments.iter().filter_map(|argument| argument.value.as_value());
    values.filter(|value| !value.is_individual).map(|value| value.key).collect()
}

/// As many tags as calls name them in order. Otherwise the innermost tag names the calls whose verb
/// it starts with, or failing that the last call and those like it.
fn tags_of_calls<'a>(plot: &Plot<'a>) -> Vec<Option<&'a str>> {
    let (tags, calls) = (&plot.story.operations, &plot.calls);
    let own = calls.iter().filter(|turn| plot.story.layer(turn.line).is_none()).count();
    if tags.len() == own && own > 1 {
        return std::iter::repeat_n(None, calls.len() - own)
            .chain(tags.iter().copied().map(Some))
            .collect();
    }
    let (Some(tag), Some(last)) = (tags.last(), calls.last()) else {
        return vec![None; calls.len()];
    };
    let verb = |action: &Option<Action>| action.as_ref().map(|action| action.verb.key);
    let starts_tag = |verb: &Option<Key>| {
        verb.is_some_and(|verb| Label::new(tag).key.as_str().starts_with(verb.as_str()))
    };
    let meant = calls.iter().rev().find(|turn| starts_tag(&verb(&turn.action))).unwrap_or(last);
    let job = |action: &Option<Action>| {
        action.as_ref().map(|action| {
            (action.verb.key, action.objects.iter().map(|(_, o)| o.key).collect::<Vec<_>>())
        })
    };
    let is_named = |action: &Option<Action>| {
        action.as_ref().is_none_or(|one| !one.is_exact)
            && (action.is_none() || job(action) == job(&meant.action))
    };
    calls.iter().map(|turn| is_named(&turn.action).then_some(*tag)).collect()
}

/// The verb after `Successfully` or `Unsuccessfully`, or else the title's first word.
fn title_verb(story: &Story, after_adverb: bool) -> Option<Label> {
    let start = title_start(&story.first().scenario.title);
    let rest = if after_adverb { start.after_any(ADVERBS)? } else { start };
    Some(Label::new(&inflection(rest.words().next()?).0))
}
