//! Matches a query against every parcel's name and address. Each distinct word is compared only once.

use std::collections::{BTreeSet, HashMap};

/// How badly a name fits, where 0 is the very name that was asked for.
pub type Mismatch = u32;

const WHOLE_WORD: u8 = 0;
const START_OF_WORD: u8 = 1;
const INSIDE_WORD: u8 = 2;
/// So that a place with the word in its name comes first.
const IN_ADDRESS: u8 = 3;
const PER_TYPO: u8 = 4;

const DIGITS: u64 = (1 << 10) - 1;

/// All text here is as `searchable` gives it.
#[derive(Default)]
pub struct Names {
    /// A word that is in both a name and an address is here twice.
    vocabulary: Vec<Word>,
    /// Indices into the vocabulary: of each parcel in turn, those of its name and of its address.
    words: Vec<u32>,
    /// Where each parcel's part of `words` ends.
    ends: Vec<u32>,
    names: Vec<Name>,
}

struct Name {
    word_count: usize,
    without_spaces: Word,
}

struct Word {
    text: Box<str>,
    /// A bit for each character that occurs, which rules out most words at a glance.
    characters: u64,
    is_of_an_address: bool,
}

impl Word {
    fn new(text: &str) -> Self {
        let bit = |c: char| 1 << c.to_digit(36).unwrap_or(36);
        let characters = text.chars().fold(0, |bits, c| bits | bit(c));
        Self { text: text.into(), characters, is_of_an_address: false }
    }

    fn contains(&self, part: &Self) -> bool {
        part.characters & !self.characters == 0 && self.text.contains(&*part.text)
    }

    fn fit_as_typed(&self, typed: &Self) -> Option<u8> {
        if self.is_of_an_address {
            // House 1 is not house 12, and a letter inside a street's name says nothing.
            let could_be = typed.characters & !self.characters == 0;
            return match could_be.then(|| self.text.strip_prefix(&*typed.text))?? {
                "" => Some(IN_ADDRESS + WHOLE_WORD),
                _ => (typed.characters & DIGITS == 0).then_some(IN_ADDRESS + START_OF_WORD),
            };
        }
        self.contains(typed).then(|| match self.text.strip_prefix(&*typed.text) {
            Some("") => WHOLE_WORD,
            Some(_) => START_OF_WORD,
            None => INSIDE_WORD,
        })
    }

    fn fit_with_typos(&self, typed: &Self) -> Option<u8> {
        let forgiven = match self.text.len().max(typed.text.len()) {
            // Plot 112 is not plot 113.
            _ if self.characters & DIGITS != 0 => return None,
            ..3 => return None,
            3..9 => 1,
            9.. => 2,
        };
        let could_be = self.text.len().abs_diff(typed.text.len()) <= forgiven
            && (self.characters & !typed.characters).count_ones() as usize <= forgiven
            && (typed.characters & !self.characters).count_ones() as usize <= forgiven;
        let typos = could_be.then(|| strsim::osa_distance(&self.text, &typed.text))?;
        (typos <= forgiven)
            .then(|| typos as u8 * PER_TYPO + u8::from(self.is_of_an_address) * IN_ADDRESS)
    }
}

impl Names {
    /// Takes each parcel's name and its address.
    pub fn new<'a>(parcels: impl Iterator<Item = (&'a str, String)>) -> Self {
        let (mut all, mut known) = (Self::default(), [HashMap::new(), HashMap::new()]);
        for (name, address) in parcels {
            for (text, is_of_an_address) in [(name, false), (&address, true)] {
                let known: &mut HashMap<Box<str>, u32> = &mut known[usize::from(is_of_an_address)];
                for word in text.split_whitespace() {
                    if !known.contains_key(word) {
                        known.insert(word.into(), all.vocabulary.len() as u32);
                        all.vocabulary.push(Word { is_of_an_address, ..Word::new(word) });
                    }
                    all.words.push(known[word]);
                }
            }
            all.ends.push(all.words.len() as u32);
            let without_spaces = Word::new(&name.replace(' ', ""));
            all.names.push(Name { word_count: name.split(' ').count(), without_spaces });
        }
        all
    }

    fn words_of(&self, at: usize) -> &[u32] {
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.words[start as usize..self.ends[at] as usize]
    }

    /// The parcels that have every word of the query, by their index. Typos are forgiven only if
    /// there is none, so that Hill Common is never offered in place of a Mill Common that exists.
    pub fn matching(&self, query: &str) -> Vec<(usize, Mismatch)> {
        let whole = Word::new(&query.replace(' ', ""));
        let mut found = self.with_every_word(query, Word::fit_as_typed);
        if found.is_empty() {
            let run_together = |at: &usize| self.names[*at].without_spaces.contains(&whole);
            found.extend((0..self.names.len()).filter(run_together).map(|at| (at, 1)));
        }
        if found.is_empty() {
            let fit = |word: &Word, typed: &Word| {
                word.fit_as_typed(typed).or_else(|| word.fit_with_typos(typed))
            };
            found = self.with_every_word(query, fit);
        }
        let typed_words = query.split(' ').count();
        for (at, mismatch) in found.iter_mut().filter(|_| !query.is_empty()) {
            let name = &self.names[*at];
            *mismatch = match name.without_spaces.text == whole.text {
                true => 0,
                false => 2 * *mismatch + Mismatch::from(name.word_count > typed_words),
            };
        }
        found
    }

    fn with_every_word(
        &self,
        query: &str,
        fit: impl Fn(&Word, &Word) -> Option<u8>,
    ) -> Vec<(usize, Mismatch)> {
        let mut found = Vec::from_iter((0..self.names.len()).map(|at| (at, 1)));
        for typed in BTreeSet::from_iter(query.split_whitespace()).into_iter().map(Word::new) {
            // Worked out only for the words of names that are still in the running.
            let mut fits = vec![None; self.vocabulary.len()];
            found.retain_mut(|(at, mismatch)| {
                let fit_of = |word: &u32| {
                    let word = *word as usize;
                    *fits[word].get_or_insert_with(|| fit(&self.vocabulary[word], &typed))
                };
                let best = self.words_of(*at).iter().filter_map(fit_of).min();
                best.inspect(|best| *mismatch += Mismatch::from(*best)).is_some()
            });
        }
        found
    }
}
