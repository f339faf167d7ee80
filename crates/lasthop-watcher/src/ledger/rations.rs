//! Counts the messages that have had an assistant's words, for each person.

use std::collections::{BTreeSet, HashMap};

use lasthop_db::{Reader, Result};

use super::handle::Ledger;
use crate::{
    model::{
        person::PersonId,
        voice::{AssistantRules, Voice},
        watch::Watch,
    },
    store::new_notices,
};

pub struct Rations {
    rules: AssistantRules,
    used: HashMap<PersonId, u32>,
}

impl Rations {
    /// It costs no statement if no assistant may speak in these watches.
    pub async fn of<'a>(
        ledger: &Ledger,
        reader: &Reader,
        watches: impl Iterator<Item = &'a Watch>,
    ) -> Result<Self> {
        let rules = ledger.policy.assistants;
        let people = BTreeSet::from_iter(
            watches.filter(|it| rules.let_speak(it.author)).map(|it| &it.person),
        );
        let used =
            new_notices::count_with_assistant_words(reader, people, ledger.clock.now()).await?;
        Ok(Self { rules, used: used.into_iter().collect() })
    }

    pub fn voice_of<'a>(&self, watch: &'a Watch) -> Voice<'a> {
        let has_some_left =
            || self.used.get(&watch.person).unwrap_or(&0) < &self.rules.messages_per_day;
        Voice::new(watch, self.rules.let_speak(watch.author) && has_some_left())
    }

    pub fn count(&mut self, person: &PersonId, has_assistant_words: bool) {
        if has_assistant_words {
            *self.used.entry(person.clone()).or_default() += 1;
        }
    }
}
