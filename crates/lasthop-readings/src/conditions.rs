//! Whether conditions hold for a value. `unchanged_for` is left to the caller, who has a clock.

use serde_json::Value;

use crate::{
    changes::What,
    numbers::{Decimal, NotANumber},
    patterns::{self, Sought},
    value::{
        fingerprint,
        node::{Kind, Node},
        pointer::innermost,
        showing::{brief, each_leaf, one_line, text_in},
    },
    when::When,
};

/// Of a line, how much is quoted on each side of the words that were found.
const AROUND_A_MATCH: usize = 40;
/// As in `49 EUR`.
const LONGEST_UNIT: usize = 3;

#[derive(Default)]
pub struct Conditions {
    above: Option<Decimal>,
    below: Option<Decimal>,
    equals: Option<Value>,
    contains: Option<Sought>,
    lacks: Option<(Sought, String)>,
    matches: Option<Sought>,
    pub(crate) added: bool,
    pub(crate) succeeds: Option<bool>,
    mark: Option<char>,
}

/// A condition cannot hold for a value of this kind.
pub struct Misfit {
    pub message: String,
    /// Whether the condition might hold, if only the value could be read.
    pub is_unclear: bool,
}

impl Conditions {
    /// The error names the field, and says what to change.
    pub fn new(when: &When) -> Result<Self, String> {
        let When { above, below, equals, contains, lacks, matches, .. } = when;
        let mark = when.decimal_mark;
        if !matches!(mark, None | Some('.' | ',')) {
            return Err(r#"when.decimal_mark: expected "." or ",""#.into());
        }
        let bound = |name, bound: &Value| {
            let json = bound.to_string();
            let node = Node::written(&json);
            number_in(node, mark).map_err(|fault| misfit(name, node, &fault).message)
        };
        let conditions = Self {
            above: above.as_ref().map(|it| bound("when.above", it)).transpose()?,
            below: below.as_ref().map(|it| bound("when.below", it)).transpose()?,
            equals: equals.clone(),
            contains: contains.as_ref().map(|it| Sought::words("when.contains", it)).transpose()?,
            lacks: match lacks {
                Some(words) => Some((Sought::words("when.lacks", words)?, words.clone())),
                None => None,
            },
            matches: matches
                .as_ref()
                .map(|it| patterns::compile("when.matches", it, false).map(Sought::Pattern))
                .transpose()?,
            added: when.added,
            succeeds: when.succeeds,
            mark,
        };
        conditions.contradiction(when).map_or(Ok(conditions), |it| Err(format!("when: {it}")))
    }

    fn contradiction(&self, when: &When) -> Option<&'static str> {
        let only_fails = When { succeeds: Some(false), ..When::default() };
        let is_lacked =
            |words: &String| self.lacks.as_ref().is_some_and(|it| it.0.find(words).is_some());
        [
            (
                self.below.is_some() && self.above >= self.below,
                "no number is both so far above and below",
            ),
            (when.contains.as_ref().is_some_and(is_lacked), "no text both contains and lacks that"),
            (
                when.added && when.unchanged_for.is_some(),
                "what has something added is not unchanged",
            ),
            (when.succeeds == Some(false) && *when != only_fails, "`succeeds: false` goes alone"),
        ]
        .into_iter()
        .find_map(|(is_so, why)| is_so.then_some(why))
    }

    /// Whether they compare one value, and so cannot hold for a record or a list.
    pub fn need_one_value(&self) -> bool {
        self.above.is_some() || self.below.is_some() || self.equals.is_some()
    }

    pub fn need_a_number(&self) -> bool {
        self.above.is_some() || self.below.is_some()
    }

    pub(crate) fn look_at_text(&self) -> bool {
        self.contains.is_some() || self.lacks.is_some() || self.matches.is_some()
    }

    /// All but `added` and `succeeds`. `remarks` is further text beside the value.
    pub(crate) fn hold_for(&self, value: Node, remarks: &str) -> Result<bool, Misfit> {
        let (one, mut holds) = (innermost(value), true);
        if self.need_a_number() {
            let name = if self.above.is_some() { "when.above" } else { "when.below" };
            holds &= !one.is_blank() && {
                let number = number_in(one, self.mark).map_err(|it| misfit(name, one, &it))?;
                self.above.as_ref().is_none_or(|bound| number > *bound)
                    && self.below.as_ref().is_none_or(|bound| number < *bound)
            };
        }
        if let Some(wanted) = &self.equals {
            holds &= self.is_equal("when.equals", value, wanted)?;
        }
        if holds && self.look_at_text() {
            let text = text_in(value);
            let has = |sought: &Sought| {
                sought.find(&text).is_some()
                    || (!remarks.is_empty() && sought.find(remarks).is_some())
                    || field_with(sought, value).is_some()
            };
            holds = self.contains.iter().chain(&self.matches).all(has)
                && !self.lacks.as_ref().is_some_and(|(pattern, _)| has(pattern));
        }
        Ok(holds)
    }

    /// Whether they name what this value says.
    pub(crate) fn ask_for(&self, value: Node) -> bool {
        (self.contains.is_some() || self.matches.is_some() || self.equals.is_some())
            && self.hold_for(value, "").unwrap_or(false)
    }

    pub(crate) fn is_equal(&self, name: &str, value: Node, wanted: &Value) -> Result<bool, Misfit> {
        let json = wanted.to_string();
        let (one, wanted) = (innermost(value), Node::written(&json));
        let is_bare = |it: &Node| it.text().matches(char::is_alphabetic).count() <= LONGEST_UNIT;
        let number = |it| Some(it).filter(is_bare).and_then(|it| number_in(it, self.mark).ok());
        let is_plain =
            wanted.kind() == Kind::Number || !wanted.text().contains(char::is_alphabetic);
        let [text, wanted_text] = [one, wanted].map(|it| one_line(&it.text(), 2048).to_lowercase());
        let cannot = |why: &str| {
            let message = format!("{name}: the value is {}, which {why}", described(one));
            Err(Misfit { message, is_unclear: false })
        };
        match one.kind() {
            _ if wanted.is_container() => Ok(fingerprint::of(value) == fingerprint::of(wanted)),
            _ if text == wanted_text => Ok(true),
            _ if one.is_container() || one.has_several_lines() => {
                cannot("is not one value: give `pointer` or `pick`, or use `contains`")
            }
            Kind::Flag if !["true", "false"].contains(&&*wanted_text) => {
                cannot("is only ever true or false")
            }
            Kind::Number if number(wanted).is_none() => cannot("can equal only a number"),
            Kind::Text
                if is_plain
                    && number_in(one, self.mark) == Err(NotANumber::UnclearMark)
                    && number(wanted).is_some() =>
            {
                Err(misfit(name, one, &NotANumber::UnclearMark))
            }
            _ => Ok((is_plain || one.kind() == Kind::Number)
                && number(one).is_some_and(|it| Some(it) == number(wanted))),
        }
    }

    /// What to say of a value for which they hold.
    pub(crate) fn finding_in(&self, value: Node, remarks: &str) -> Option<What> {
        let Some(sought) = self.contains.as_ref().or(self.matches.as_ref()) else {
            return self.lacks.as_ref().map(|(_, words)| What::Lacks(one_line(words, 200)));
        };
        let text = [&text_in(value), "\n", remarks].concat();
        let Some(found) = sought.find(&text) else {
            return field_with(sought, value).map(What::Says);
        };
        let before = text[..found.start()].rsplit('\n').next().unwrap_or_default();
        let after = text[found.end()..].split('\n').next().unwrap_or_default();
        let start = before.ceil_char_boundary(before.len().saturating_sub(AROUND_A_MATCH));
        let end = after.floor_char_boundary(AROUND_A_MATCH);
        let mark = |is_cut| if is_cut { "…" } else { "" };
        let line = [
            mark(start > 0),
            &before[start..],
            found.as_str(),
            &after[..end],
            mark(end < after.len()),
        ];
        Some(What::Says(one_line(line.concat().replace("**", "").trim_start_matches('#'), 300)))
    }
}

/// The first field in which what is sought runs from the name into the value, as `state: done` does.
fn field_with(sought: &Sought, value: Node) -> Option<String> {
    let (mut found, mut line) = (None, String::new());
    each_leaf(value, &mut String::new(), &mut |path, leaf| {
        if found.is_some() || path.is_empty() {
            return;
        }
        let (name, text) = (path.rsplit('.').next().unwrap_or(path), leaf.text());
        for [quote, colon, value] in
            [["", ": ", &text], ["\"", ": ", leaf.json()], ["\"", ":", leaf.json()]]
        {
            line.clear();
            line.extend([quote, name, quote, colon, value]);
            if sought.find(&line).is_some_and(|it| it.end() > line.len() - value.len()) {
                found = Some(one_line(&format!("{name}: {text}"), 300));
            }
        }
    });
    found
}

fn number_in(node: Node, mark: Option<char>) -> Result<Decimal, NotANumber> {
    match node.kind() {
        Kind::Number => Decimal::parse(node.json()).ok_or(NotANumber::HasNone),
        Kind::Text => Decimal::in_text(&node.text(), mark),
        Kind::List | Kind::Record if !node.is_empty() => Err(NotANumber::HasSeveral),
        _ => Err(NotANumber::HasNone),
    }
}

fn misfit(name: &str, value: Node, fault: &NotANumber) -> Misfit {
    let advice = match fault {
        NotANumber::HasNone => "is no number",
        NotANumber::HasSeveral => "is not one number: give `pointer` or `pick` to choose one",
        NotANumber::UnclearMark => r#"is ambiguous: give `when.decimal_mark` as "." or ",""#,
        NotANumber::UnclearScale => "is ambiguous: `pick` its digits, and compare those",
    };
    let message = format!("{name}: the value is {}, which {advice}", described(value));
    Misfit { message, is_unclear: *fault != NotANumber::HasNone }
}

/// For a refusal.
pub fn described(value: Node) -> String {
    let kind = match value.kind() {
        Kind::Null | Kind::Flag => "",
        Kind::Number => "the number ",
        Kind::Text => "the text ",
        Kind::List => "the list ",
        Kind::Record => "the object ",
    };
    format!("{kind}{}", one_line(&brief(value), 400))
}
