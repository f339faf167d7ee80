//! JSON pointers, which also look through a record that has one field.

use super::node::{Kind, Node};

pub fn steps_of(pointer: &str) -> Vec<String> {
    pointer.split('/').skip(1).map(|it| it.replace("~1", "/").replace("~0", "~")).collect()
}

pub fn follow<'a>(node: Node<'a>, steps: &[String]) -> Option<Node<'a>> {
    steps.iter().try_fold(node, |node, step| take(node, step))
}

fn take<'a>(node: Node<'a>, step: &str) -> Option<Node<'a>> {
    if node.kind() != Kind::List {
        return node.field(step).or_else(|| take(node.only_field()?.1, step));
    }
    // Several blocks make a list, in which a name leads to the one block that has it.
    let (wanted, mut position, mut found, mut count) = (step.parse().ok(), 0_usize, None, 0);
    node.each_item(|item| {
        let fit =
            wanted.map_or_else(|| item.field(step), |it: usize| (it == position).then_some(item));
        (position, found, count) =
            (position + 1, fit.or(found), count + usize::from(fit.is_some()));
    });
    found.filter(|_| count == 1)
}

/// Whether the steps lead nowhere only because several items of a list have the next one.
pub fn is_ambiguous(node: Node, steps: &[String]) -> bool {
    (0..steps.len()).filter_map(|depth| Some((follow(node, &steps[..depth])?, &steps[depth]))).any(
        |(reached, next)| {
            let mut count = 0;
            innermost(reached).each_item(|item| count += usize::from(item.field(next).is_some()));
            count > 1
        },
    )
}

/// What is inside any number of records that have one field.
pub fn innermost(node: Node<'_>) -> Node<'_> {
    node.only_field().map_or(node, |(_, inner)| innermost(inner))
}
