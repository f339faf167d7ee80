//! What servers say in words in place of a result.

use std::sync::LazyLock;

use regex::Regex;

use crate::value::{
    node::{Kind, Node},
    pointer::innermost,
};

const LONGEST_ERROR: usize = 4000;
const LONGEST_SENTENCE: usize = 200;

static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix-u) (?m:^<error>) | \A (?: (?:(?:api|http|mcp|tool|server)\ )?[a-z.]{0,30}(?:error|exception)(?:\ [\ -9;-~]{1,60})?:\s*[!-~]
        | an\ error\ occurred | (?:failed|unable)\ to\ (?:fetch|connect|get|read|load|retrieve|reach|list|search|query)
        | request\ (?:failed|timed\ out) | upstream\ [\ -~]*\b5\d\d\b
        | (?:http\ )?(?:[45]\d\d[\ :-]{1,3})? (?: too\ many\ requests | rate\ limit(?:ed|\ exceeded|\ reached)
            | service\ (?:temporarily\ )?unavailable | bad\ gateway | gateway\ time-?out
            | internal\ server\ error ) )";
    Regex::new(pattern).expect("it is valid")
});

static PASSING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?ix-u) (?:\A|status|http|code|error|answered|returned|responded\ with)[\ :="]{0,4}(?:408|429|50[0234])\b
        | rate[\ _-]?limit | too\ many\ requests | time[d\ _-]{0,2}out | temporar | unavailable | bad\ gateway
        | try\ (?:again\ )?later | overloaded | connection | \beconn | internal[\ _]server"#;
    Regex::new(pattern).expect("it is valid")
});

static NOTHING_FOUND: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix-u) \A (?: (?:found\ )?(?:no|0)\ (?:[a-z]+\ ){0,2}([a-z]+[a-rt-z]s|entries|data)
        (?:\.?\z | (?:\ were)?\ (?:found|match|for\ |in\ |yet)) | nothing\ (?:found|to\ show) )";
    Regex::new(pattern).expect("it is valid")
});

pub fn is_error(text: &str) -> bool {
    // A sign such as ❌ may come first.
    let text = text.trim_start_matches(|c: char| !c.is_ascii_graphic() && !c.is_alphabetic());
    text.starts_with("Traceback (most recent call last)")
        || (text.len() <= LONGEST_ERROR
            && text.trim_end().lines().nth(2).is_none()
            && ERROR.is_match(text))
}

/// Whether asking again may help, as after a 429.
pub fn may_pass(error: &str) -> bool {
    PASSING.is_match(error)
}

/// Such as "No issues found.", which stands for an empty list.
pub fn says_nothing_found(value: Node) -> bool {
    let is_one_line = |it: &Node| it.kind() == Kind::Text && !it.has_several_lines();
    let sentence = (value.json().len() <= LONGEST_SENTENCE).then(|| innermost(value));
    sentence.filter(is_one_line).is_some_and(|sentence| {
        let text = sentence.text().trim().to_lowercase();
        let is_about_access = |noun: &str| ["credentials", "permissions", "tokens"].contains(&noun);
        NOTHING_FOUND
            .captures(&text)
            .is_some_and(|it| !it.get(1).is_some_and(|noun| is_about_access(noun.as_str())))
    })
}
