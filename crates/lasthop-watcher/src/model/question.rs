//! A notice may ask its person to choose. The first answer stands.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MOST_CHOICES: usize = 20;
const LONGEST_CHOICE: usize = 200;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    pub choices: Vec<String>,
    /// Its choices are ours, and are shown in the person's language.
    pub is_yes_or_no: bool,
    pub expires_at: Option<Timestamp>,
    pub task: Option<TaskReplies>,
}

/// How an answer is passed on to the task that has asked.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TaskReplies {
    /// The fingerprint of the task's reading while it asks this.
    pub reading: String,
    /// Of the whole request, in case the task uses its key again.
    pub request_hash: String,
    /// The `inputResponses` for each choice.
    pub responses: Vec<Value>,
}

impl Question {
    pub fn of(choices: &[String]) -> Result<Self, String> {
        if !(1..=MOST_CHOICES).contains(&choices.len()) {
            return Err(format!("give 1 to {MOST_CHOICES}"));
        }
        let is_a_line = |it: &String| {
            !it.trim().is_empty() && it.len() <= LONGEST_CHOICE && !it.contains(char::is_control)
        };
        if !choices.iter().all(is_a_line) {
            return Err(format!("each is one line of 1 to {LONGEST_CHOICE} bytes"));
        }
        if BTreeSet::from_iter(choices.iter().map(|it| it.trim())).len() < choices.len() {
            return Err("two of them are the same".into());
        }
        Ok(Self { choices: choices.to_vec(), ..Self::default() })
    }

    pub fn response_for(&self, answer: &str) -> Option<&Value> {
        self.task.as_ref()?.responses.get(self.choices.iter().position(|it| it == answer)?)
    }
}
