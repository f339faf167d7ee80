//! One result, read as a watch asks.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    changes::{Change, Changes, What},
    conditions::{Misfit, described},
    difference::{self, Collector},
    sentences::says_nothing_found,
    shape::{Failure, Shape, failure_in},
    value::{
        content::Content,
        fingerprint,
        node::{Kind, Node, quoted},
        pointer::{follow, innermost, is_ambiguous},
        showing::{brief, summary},
        spelling::Fields,
    },
    wish::Wish,
};

const LONGEST_SHORT_VALUE: usize = 80;
const ROOM_FOR_FIELDS: usize = 32 << 10;
/// The value is compared as the nameless field of a record, which also has the remarks.
const BEFORE_VALUE: &str = r#"{"":"#;

/// What the next observation needs to know of this one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub fingerprint: String,
    shape: Shape,
    has_match: bool,
}

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub last: Option<&'a Trace>,
    /// The tool has never answered for this wish, so what cannot work is refused.
    pub is_first: bool,
    /// The result before this one was [`Fault::Doubtful`].
    pub was_doubtful: bool,
    pub output_schema: &'a Value,
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// The wish cannot work, for this reason.
    Refused(String),
    /// The tool gave an error, in these words.
    Failed(String),
    /// It is believed if it comes again.
    Doubtful(&'static str),
    Unreadable(String),
}

pub struct Observation {
    pub trace: Trace,
    /// Whether the conditions hold, leaving aside `added` and `unchanged_for`.
    pub holds: bool,
    pub is_final: bool,
    /// The fields of the result, and those beside the watched value.
    pub fields: Map<String, Value>,
    /// What to say if there is no difference to tell: at a first reading, or when conditions come to hold.
    pub statement: Change,
    compared: String,
    value_end: usize,
}

impl Observation {
    pub fn of(content: &Content, wish: &Wish, setting: Setting) -> Result<Self, Fault> {
        if let Some(failure) = failure_of(content, wish, setting)? {
            return Self::of_failure(failure, wish, setting);
        }
        let Wish { lens, conditions, .. } = wish;
        let at_pointer = value_at_pointer(content, wish, setting)?;
        let mut compared = BEFORE_VALUE.to_owned();
        let unfit = if setting.is_first { Fault::Refused } else { Fault::Unreadable };
        lens.write(at_pointer, &mut compared).map_err(unfit)?;
        let value_end = compared.len();
        let remarks = if lens.takes_remarks() { &content.remarks[..] } else { "" };
        if !remarks.is_empty() && !conditions.added {
            compared.push_str(r#","text":"#);
            lens.write_unignored(Node::written(&quoted(remarks)), &mut compared);
        }
        compared.push('}');
        let value = Node::written(&compared[BEFORE_VALUE.len()..value_end]);

        let has_match = !lens.picks() || value.kind() != Kind::Null;
        if setting.is_first {
            if !has_match && !conditions.added {
                return Err(Fault::Refused(format!(
                    "pick: it matches nothing in {}",
                    described(at_pointer)
                )));
            }
            wish.misfit_with(value).map_or(Ok(()), |it| Err(Fault::Refused(it)))?;
        }
        if !has_match && setting.last.is_some_and(|it| it.has_match) && !setting.was_doubtful {
            return Err(Fault::Doubtful("`pick` matches nothing"));
        }
        // A price that turns into "sold out" is below nothing, but one that cannot be read is trouble.
        let judged = |verdict: Result<bool, Misfit>| match verdict {
            Err(misfit) if setting.is_first || misfit.is_unclear => Err(unfit(misfit.message)),
            verdict => Ok(verdict.unwrap_or(false)),
        };
        let holds = conditions.succeeds != Some(false)
            && (conditions.added || judged(conditions.hold_for(value, remarks))?);
        let fingerprint = format!("{:016x}", fingerprint::of(Node::written(&compared)));
        Ok(Self {
            trace: Trace { fingerprint, shape: Shape::of(content.value()), has_match },
            holds,
            is_final: judged(wish.is_final(value))?,
            fields: fields_around(content, wish),
            statement: Change::of_the_value(statement_of(value, remarks, wish, holds)),
            compared,
            value_end,
        })
    }

    /// For a tool's error, which may also have come as an error of the protocol.
    pub fn of_error(words: &str, wish: &Wish, setting: Setting) -> Result<Self, Fault> {
        Self::of_failure(Failure::in_words_of(Node::written(&quoted(words))), wish, setting)
    }

    fn of_failure(failure: Failure, wish: &Wish, setting: Setting) -> Result<Self, Fault> {
        let Failure { words, may_pass } = failure;
        let had_worked = setting.last.is_some_and(|last| last.shape != Shape::Error);
        match wish.conditions.succeeds {
            _ if may_pass => Err(Fault::Failed(words)),
            None if setting.is_first => Err(Fault::Refused(format!(
                "the source gave an error: {words} (to wait until it gives none, add `when.succeeds`)"
            ))),
            None => Err(Fault::Failed(words)),
            Some(_) if had_worked && !setting.was_doubtful => {
                Err(Fault::Doubtful("the source gave an error"))
            }
            Some(succeeds) => Ok(Self {
                trace: Trace { fingerprint: "error".into(), shape: Shape::Error, has_match: false },
                holds: !succeeds,
                is_final: false,
                fields: Map::new(),
                statement: Change::of_the_value(What::Fails(words)),
                compared: format!("{BEFORE_VALUE}null}}"),
                value_end: BEFORE_VALUE.len() + "null".len(),
            }),
        }
    }

    fn value(&self) -> Node<'_> {
        Node::written(&self.compared[BEFORE_VALUE.len()..self.value_end])
    }

    /// The value as JSON, shortened if it is long.
    pub fn brief(&self) -> String {
        brief(self.value())
    }

    /// The value, if it is fit for a subject.
    pub fn short_value(&self) -> Option<String> {
        short(self.value())
    }

    /// At most 256 KiB, whatever the value.
    pub fn snapshot(&self, wish: &Wish) -> String {
        difference::snapshot_of(Node::written(&self.compared), wish.lens.key.as_deref())
    }

    /// With `added`, only the additions that meet the other conditions.
    pub fn changes_since(&self, snapshot: &str, wish: &Wish) -> Changes {
        let mut collector = Collector::new(&wish.conditions, wish.lens.key.as_deref());
        difference::compare(&mut collector, snapshot, Node::written(&self.compared));
        collector.finish()
    }
}

fn failure_of(content: &Content, wish: &Wish, setting: Setting) -> Result<Option<Failure>, Fault> {
    let (value, last) = (content.value(), setting.last.map(|trace| &trace.shape));
    if content.is_flagged_as_error {
        return Ok(Some(Failure::in_words_of(value)));
    }
    if value.is_blank() {
        return match last {
            None | Some(Shape::Blank | Shape::Error) => Ok(None),
            Some(Shape::Record(_)) if content.has_blocks => {
                Err(Fault::Failed("an empty text".into()))
            }
            Some(_) if setting.was_doubtful => Ok(None),
            Some(_) => Err(Fault::Doubtful("the tool gave an empty text")),
        };
    }
    let failure = failure_in(value, last, &wish.lens.steps);
    if failure.is_some() && says_nothing_found(value) {
        let doubt = Fault::Doubtful("the tool has found nothing");
        return if setting.was_doubtful { Ok(None) } else { Err(doubt) };
    }
    if failure.is_none()
        && !value.is_container()
        && !content.is_structured
        && setting.output_schema["type"] == "object"
        && setting.output_schema["properties"].get("result").is_none()
    {
        return Err(Fault::Unreadable("the tool's result is not what it declares".into()));
    }
    Ok(failure.filter(|_| !is_awaited(value, wish, last)))
}

/// Whether the watch waits for just this value, which is then no error whatever it says.
fn is_awaited(value: Node, wish: &Wish, last: Option<&Shape>) -> bool {
    let will_last = || !Failure::in_words_of(value).may_pass;
    let is_asked_for = wish.conditions.ask_for(value) || wish.is_final(value).unwrap_or(false);
    let is_in_a_log = wish.conditions.added
        && matches!(last, Some(Shape::Blank | Shape::Plain))
        && value.text().starts_with("ERROR");
    wish.lens.steps.is_empty()
        && ((is_asked_for && !value.is_container())
            || ((is_asked_for || is_in_a_log) && will_last()))
}

fn value_at_pointer<'a>(
    content: &'a Content,
    wish: &Wish,
    setting: Setting,
) -> Result<Node<'a>, Fault> {
    let (pointer, steps, value) = (&wish.lens.pointer, &wish.lens.steps, content.value());
    if steps.is_empty() {
        return Ok(value);
    }
    // A field that the tool's schema names may simply not be there yet.
    let is_declared =
        || setting.output_schema.pointer(&pointer.replace('/', "/properties/")).is_some();
    // The value's own field comes before a wrapper of the same name.
    let own = value.field(&steps[0]).and_then(|_| follow(value, steps));
    match own.or_else(|| follow(content.whole(), steps)) {
        Some(found) => Ok(found),
        None if setting.is_first && !is_declared() => Err(Fault::Refused(nothing_at(wish, value))),
        None if is_ambiguous(value, steps) => Err(Fault::Unreadable(format!(
            "pointer: several items have {pointer}; give a position, such as /0, or leave it out"
        ))),
        None if value.is_container() || says_nothing_found(value) => Ok(Node::NULL),
        None => Err(Fault::Unreadable(nothing_at(wish, value))),
    }
}

/// Names what there is at the last step that leads somewhere.
fn nothing_at(wish: &Wish, value: Node) -> String {
    let (pointer, steps) = (&wish.lens.pointer, &wish.lens.steps);
    let reach = |depth| Some((depth, follow(value, &steps[..depth])?));
    let (depth, reached) = (0..steps.len()).rev().find_map(reach).unwrap_or((0, value));
    let (so_far, mut fields) =
        (String::from_iter(steps[..depth].iter().flat_map(|it| ["/", it])), Vec::new());
    reached.each_field(|name, _| {
        fields.extend((fields.len() < 50).then(|| format!("{so_far}/{name:.80}")))
    });
    let has = match reached.kind() {
        Kind::Record => format!("it has [{}]", fields.join(", ")),
        _ if depth > 0 => format!("{so_far} is {}", described(reached)),
        Kind::List => format!("it is {}", described(reached)),
        _ => format!("it is {}, so leave the pointer out, or use `pick`", described(reached)),
    };
    format!("pointer: the tool's result has nothing at {pointer}; {has}")
}

/// A watched value that is long is left out, since it is told by its changes.
fn fields_around(content: &Content, wish: &Wish) -> Map<String, Value> {
    let (mut fields, last) = (Fields::within(ROOM_FOR_FIELDS), wish.lens.steps.split_last());
    let parent = last
        .filter(|(_, rest)| !rest.is_empty())
        .and_then(|(_, rest)| follow(content.whole(), rest));
    for record in [content.value()].into_iter().chain(parent) {
        record.each_field(|name, value| {
            if last.is_none_or(|(watched, _)| *watched != name) || short(value).is_some() {
                fields.add(&name, value);
            }
        });
    }
    fields.into_map()
}

fn short(value: Node) -> Option<String> {
    let text = (!value.is_container() && value.json().len() < 1000).then(|| value.text())?;
    let text = text.trim();
    let fits = (1..=LONGEST_SHORT_VALUE).contains(&text.chars().count());
    (fits && !text.contains(char::is_control)).then(|| text.to_owned())
}

fn statement_of(value: Node, remarks: &str, wish: &Wish, holds: bool) -> What {
    let conditions = &wish.conditions;
    match short(innermost(value)) {
        _ if conditions.succeeds.is_some() && !conditions.need_one_value() => {
            What::Answers(summary(value))
        }
        Some(text) => What::from_to(String::new(), text),
        None if holds
            && conditions.look_at_text()
            && let Some(what) = conditions.finding_in(value, remarks) =>
        {
            what
        }
        None => What::Differs(summary(value)),
    }
}
