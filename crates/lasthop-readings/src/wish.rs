//! All that a watch asks of a value, and the refusal of what can never come about.

use serde_json::Value;

use crate::{
    conditions::{Conditions, Misfit, described},
    lens::Lens,
    sentences::says_nothing_found,
    shape::is_data,
    value::{
        node::{Kind, Node},
        pointer::{follow, innermost},
        showing::each_leaf,
        tidying::{Ignored, tidy},
    },
};

#[derive(Default)]
pub struct Wish {
    pub lens: Lens,
    pub conditions: Conditions,
    /// Values that end the watch.
    pub until: Vec<Value>,
}

impl Wish {
    /// Whether an event with this JSON as its data is wanted. One that cannot be judged is.
    pub fn admits(&self, data: &str) -> bool {
        let (mut whole, mut watched) = (String::new(), String::new());
        tidy(Node::parse(data).unwrap_or(Node::NULL), &Ignored::default(), &mut whole);
        let value = follow(Node::written(&whole), &self.lens.steps).unwrap_or(Node::NULL);
        self.lens.write(value, &mut watched).is_err()
            || self
                .conditions
                .hold_for(Node::written(&watched), "")
                .unwrap_or_else(|it| it.is_unclear)
    }

    /// It is a misfit only if the value could be none of them.
    pub(crate) fn is_final(&self, value: Node) -> Result<bool, Misfit> {
        let (fits, mut misfits): (Vec<_>, Vec<_>) = self
            .until
            .iter()
            .map(|wanted| self.conditions.is_equal("until", value, wanted))
            .partition(Result::is_ok);
        match misfits.pop() {
            Some(misfit) if fits.is_empty() => misfit,
            _ => Ok(fits.into_iter().flatten().any(|is_equal| is_equal)),
        }
    }

    /// What is wrong with `added` or `key`, for the first value.
    pub(crate) fn misfit_with(&self, value: Node) -> Option<String> {
        if self.conditions.added && !can_grow(value, true) && !says_nothing_found(value) {
            let value = described(value);
            return Some(format!("when.added: the value is {value}, which is no list or text"));
        }
        if self.conditions.added
            && self.conditions.need_one_value()
            && let Some(item) = first_item(value).filter(|&item| innermost(item).is_container())
            && self.conditions.hold_for(item, "").is_err()
        {
            let item = described(item);
            return Some(format!(
                "when: with `added` it applies to each item, such as {item}, which is not one value: use `contains`, or `pick` the values"
            ));
        }
        let name = self.lens.key.as_ref()?.last()?;
        let (mut has_key, mut has_items) = (false, false);
        each_leaf(value, &mut String::new(), &mut |path, _| {
            has_key |= path.ends_with(name) || path.contains(&format!("{name}."));
            has_items |= path.split('.').any(|step| step.parse::<usize>().is_ok());
        });
        (has_items && !has_key).then(|| format!("key: no item of {} has it", described(value)))
    }
}

fn first_item(value: Node<'_>) -> Option<Node<'_>> {
    let mut first = None;
    value.each_item(|item| first = first.or(Some(item)));
    value.each_field(|_, value| first = first.or_else(|| first_item(value)));
    first
}

fn can_grow(value: Node, is_root: bool) -> bool {
    let mut has_such_a_field = false;
    value.each_field(|name, value| has_such_a_field |= is_data(&name) || can_grow(value, false));
    has_such_a_field
        || value.kind() == Kind::List
        || value.has_several_lines()
        || (is_root && (value.is_empty() || value.kind() == Kind::Text))
        || (value.kind() == Kind::Text && value.is_blank())
}
