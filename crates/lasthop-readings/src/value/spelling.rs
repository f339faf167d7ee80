//! The fields that a notice keeps of a value, for its profile to use.

use serde_json::{Map, Number, Value};

use super::{
    node::{Kind, Node},
    showing::{cut, each_leaf},
    tidying::{Ignored, tidy},
};

const MOST_FIELDS: usize = 100;
const LONGEST_NAME: usize = 80;
const LONGEST_FIELD: usize = 8000;

/// At most 100, of about `room` bytes together. The field `…` says how many are left out.
pub struct Fields {
    all: Map<String, Value>,
    room: usize,
    left_out: usize,
}

/// Every text, number and flag in the JSON. A nested one has a name such as `status.steps.1`, and
/// what is no record is called `name`.
pub fn fields_of(name: &str, json: &str, fields: &mut Fields) {
    let Some(node) = Node::parse(json) else { return };
    let mut tidied = String::new();
    tidy(node, &Ignored::default(), &mut tidied);
    let node = Node::written(&tidied);
    let mut path = if node.kind() == Kind::Record { String::new() } else { name.to_owned() };
    each_leaf(node, &mut path, &mut |path, leaf| fields.add(path, leaf));
}

impl Fields {
    pub fn within(room: usize) -> Self {
        Self { all: Map::new(), room, left_out: 0 }
    }

    /// A profile can use a short list of plain values too, and nothing else that is nested.
    pub(crate) fn add(&mut self, name: &str, node: Node) {
        if node.is_blank() || node.kind() == Kind::Record || name.len() > LONGEST_NAME {
            return;
        }
        if self.all.len() >= MOST_FIELDS || self.room == 0 {
            self.left_out += usize::from(!node.is_container());
            return;
        }
        let most = self.room.min(LONGEST_FIELD);
        let value = match node.kind() {
            Kind::List if node.json().len() > most => return,
            Kind::List => {
                let mut items = Vec::new();
                node.each_item(|item| {
                    items.extend((!item.is_container()).then(|| plain(item, most)))
                });
                items.into()
            }
            _ => plain(node, most),
        };
        self.room = self.room.saturating_sub(name.len() + node.json().len().min(most));
        self.all.insert(name.to_owned(), value);
    }

    pub fn into_map(mut self) -> Map<String, Value> {
        if self.left_out > 0 {
            self.all.insert("…".into(), format!("[+{}]", self.left_out).into());
        }
        self.all
    }
}

/// A number stays one only if it would be written as the source wrote it.
fn plain(node: Node, most: usize) -> Value {
    let as_number = || node.json().parse().ok().filter(|it: &Number| it.to_string() == node.json());
    match node.kind() {
        Kind::Flag => (node.json() == "true").into(),
        Kind::Number if let Some(number) = as_number() => Value::Number(number),
        _ => cut(&node.text(), most).into(),
    }
}
