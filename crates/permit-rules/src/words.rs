//! The office's reasons and the words of its bills, as messages that any language can fill.

use std::{fmt, sync::LazyLock};

use jiff::civil::{Date, DateTime, Time};
use lasthop_wording::{Language, Text, Variables, Wording};

use crate::money::{Amount, hundredths};

/// The built-in language files, which a town's own may add to.
pub const LANGUAGES: &[(&str, &str)] = &[
    ("en.ftl", include_str!("../languages/en.ftl")),
    ("de.ftl", include_str!("../languages/de.ftl")),
    ("es.ftl", include_str!("../languages/es.ftl")),
    ("fr.ftl", include_str!("../languages/fr.ftl")),
];

pub(crate) static BUILT_IN: LazyLock<Wording> =
    LazyLock::new(|| Wording::of(LANGUAGES).expect("the files are built in"));

/// `phrase!("refusal.too-long", most, kind = filing.kind)` is that message with two variables.
#[macro_export]
macro_rules! phrase {
    (@value $name:ident) => { ::std::convert::Into::<$crate::Value>::into($name) };
    (@value $name:ident $value:expr) => { ::std::convert::Into::<$crate::Value>::into($value) };
    ($id:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Phrase {
            id: $id,
            values: vec![$((stringify!($name), $crate::phrase!(@value $name $($value)?))),*],
        }
    };
}

/// It displays in English, for a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    pub id: &'static str,
    pub values: Vec<(&'static str, Value)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// A model or a command, which gets the names of arguments, and dates that it can send back.
    Program,
    /// Someone at a page. They get the message `page-ID` if there is one.
    Person,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Plain(String),
    Number(i64),
    /// In hundredths.
    Decimal(i64),
    Amount(Amount),
    Date(Date),
    DayOfYear(Date),
    Time(DateTime),
    TimeOfDay(Time),
    Phrase(Phrase),
    List(Vec<Value>),
    /// An argument's name. A person gets the message `field.NAME`.
    Field(&'static str),
    /// A name from the catalogue, and the title that a person gets in its place.
    Titled(String, Text),
}

impl Phrase {
    pub fn worded(&self, language: Language, audience: Audience) -> String {
        let mut variables = Variables::new();
        for (name, value) in &self.values {
            match value {
                // So that a translation can choose a plural.
                Value::Number(number) => variables.set(*name, number),
                value => variables.set(*name, value.worded(language, audience)),
            }
        }
        let on_a_page = || language.text(&format!("page-{}", self.id), &variables);
        let own = (audience == Audience::Person).then(on_a_page).flatten();
        let text = own.or_else(|| language.text(self.id, &variables));
        debug_assert!(text.is_some(), "no message `{}` for these variables", self.id);
        text.unwrap_or_else(|| self.id.to_owned())
    }

    pub fn for_a_person(&self, language: Language) -> String {
        self.worded(language, Audience::Person)
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.worded(BUILT_IN.usual(), Audience::Program))
    }
}

impl Value {
    pub(crate) fn percent(percent: f64) -> Self {
        Self::Decimal(hundredths(percent))
    }

    pub(crate) fn worded(&self, language: Language, audience: Audience) -> String {
        match (self, audience) {
            (Self::Plain(text), _) | (Self::Titled(text, _), Audience::Program) => text.clone(),
            (Self::Titled(_, title), Audience::Person) => title.of(language).to_owned(),
            (Self::Number(number), _) => number.to_string(),
            (Self::Decimal(hundredths), _) => match hundredths {
                whole if whole % 100 == 0 => language.formats.number(whole / 100, 0),
                tenths if tenths % 10 == 0 => language.formats.number(tenths / 10, 1),
                _ => language.formats.number(*hundredths, 2),
            },
            (Self::Amount(amount), _) => amount.written(language),
            (Self::Date(day), Audience::Program) => day.to_string(),
            (Self::Date(day), Audience::Person) => language.formats.date(*day),
            (Self::DayOfYear(day), _) => language.formats.day_and_month(*day),
            (Self::Time(time), Audience::Program) => time.strftime("%F %R").to_string(),
            (Self::Time(time), Audience::Person) => language.date_and_time(*time),
            (Self::TimeOfDay(time), Audience::Program) => time.strftime("%R").to_string(),
            (Self::TimeOfDay(time), Audience::Person) => language.formats.time(*time),
            (Self::Phrase(phrase), _) => phrase.worded(language, audience),
            (Self::Field(name), Audience::Program) => (*name).to_owned(),
            (Self::Field(name), Audience::Person) => {
                let label = language.attribute("field", name, &Variables::new());
                label.unwrap_or((*name).into()).into_owned()
            }
            (Self::List(values), _) => {
                let words = Vec::from_iter(values.iter().map(|it| it.worded(language, audience)));
                words.join(if words.iter().any(|it| it.contains(',')) { "; " } else { ", " })
            }
        }
    }
}

macro_rules! values {
    ($($from:ty => $variant:ident),+ $(,)?) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

values! {
    String => Plain, &str => Plain, &String => Plain,
    u8 => Number, u16 => Number, u32 => Number, i64 => Number,
    Amount => Amount, Date => Date, DateTime => Time, Time => TimeOfDay, Phrase => Phrase,
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count.try_into().unwrap_or(i64::MAX))
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}
