//! Which part of a result is watched: `pointer`, `pick`, `ignore` and `key`.

use regex::Regex;

use crate::{
    patterns,
    value::{
        content::WRAPPERS,
        node::{Node, quoted},
        pointer::steps_of,
        tidying::{Ignored, tidy},
    },
};

const MOST_IGNORED: usize = 20;
const MOST_MATCHES: usize = 1000;
/// Finding every match can take this many bytes times their number.
const LONGEST_PICKED_TEXT: usize = 2 << 20;

#[derive(Default)]
pub struct Lens {
    pub(crate) pointer: String,
    pub(crate) steps: Vec<String>,
    pick: Option<Regex>,
    ignored: Ignored,
    /// The steps from an item to its key.
    pub(crate) key: Option<Vec<String>>,
}

impl Lens {
    /// The error names the field, and says what to change.
    pub fn new(
        pointer: &str,
        pick: Option<&str>,
        ignore: &[String],
        key: Option<&str>,
    ) -> Result<Self, String> {
        let steps = steps_of(pointer);
        let as_steps =
            |key: &str| if key.starts_with('/') { steps_of(key) } else { vec![key.into()] };
        Ok(Self {
            pointer: pointer.to_owned(),
            pick: pick.map(|pattern| patterns::compile("pick", pattern, false)).transpose()?,
            ignored: ignored(ignore, &steps)?,
            key: key.map(as_steps),
            steps,
        })
    }

    pub(crate) fn picks(&self) -> bool {
        self.pick.is_some()
    }

    /// Whether text and images beside the JSON count.
    pub(crate) fn takes_remarks(&self) -> bool {
        self.steps.is_empty() && !self.picks()
    }

    pub(crate) fn write_unignored(&self, node: Node, out: &mut String) {
        tidy(node, &self.ignored.fitted_to(node), out);
    }

    /// Writes what is watched of the value at the pointer. A `pick` with no match gives null.
    pub(crate) fn write(&self, node: Node, out: &mut String) -> Result<(), String> {
        let start = out.len();
        self.write_unignored(node, out);
        let Some(pattern) = &self.pick else { return Ok(()) };
        let picked = pick(pattern, &Node::written(&out[start..]).text())?;
        out.replace_range(start.., &picked);
        Ok(())
    }
}

fn pick(pattern: &Regex, text: &str) -> Result<String, String> {
    if text.len() > LONGEST_PICKED_TEXT {
        return Err(format!("pick: it takes a text of at most {} MiB", LONGEST_PICKED_TEXT >> 20));
    }
    let mut matches = Vec::new();
    for (count, groups) in pattern.captures_iter(text).filter(|it| !it[0].is_empty()).enumerate() {
        if count == MOST_MATCHES {
            return Err(format!("pick: it matches more than {MOST_MATCHES} times"));
        }
        let found = groups.iter().skip(1).flatten().next().map_or(&groups[0], |it| it.as_str());
        matches.push(quoted(found.trim()));
    }
    Ok(match matches.len() {
        0 => "null".into(),
        1 => matches.remove(0),
        _ => format!("[{}]", matches.join(",")),
    })
}

/// An entry is read as a name, a path and a pattern. A pointer may begin at the watched value, or at
/// the whole result.
fn ignored(entries: &[String], pointer: &[String]) -> Result<Ignored, String> {
    if entries.len() > MOST_IGNORED {
        return Err(format!("ignore: it takes at most {MOST_IGNORED} entries"));
    }
    let mut ignored = Ignored::default();
    for entry in entries {
        let (as_pattern, is_pointer) =
            (patterns::compile("ignore", entry, true), entry.starts_with('/'));
        ignored.lines.extend(if is_pointer { as_pattern.ok() } else { Some(as_pattern?) });
        ignored.names.push(entry.clone());
        let steps =
            if is_pointer { steps_of(entry) } else { entry.split('.').map(String::from).collect() };
        let unwrapped = steps.split_first().filter(|it| WRAPPERS.contains(&&**it.0)).map(|it| it.1);
        for steps in [Some(&steps[..]), unwrapped].into_iter().flatten() {
            ignored.paths.extend(steps.strip_prefix(pointer).map(<[_]>::to_vec));
            ignored.paths.push(steps.to_vec());
        }
    }
    Ok(ignored)
}
