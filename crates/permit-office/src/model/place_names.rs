//! Matches a query against every parcel's name. Each distinct word is compared only once.

use std::collections::{BTreeSet, HashMap};

/// How badly a name fits, where 0 is the very name that was asked for.
pub type Mismatch = u32;

const WHOLE_WORD: u8 = 0;
const START_OF_WORD: u8 = 1;
const INSIDE_WORD: u8 = 2;
const PER_TYPO: u8 = 4;

/// All text here is as `searchable` gives it.
#[derive(Default)]
pub struct Names {
    vocabulary: Vec<Word>,
    names: Vec<Name>,
}

struct Name {
    /// Indices into the vocabulary.
    words: Box<[u32]>,
    without_spaces: Word,
}

struct Word {
    text: Box<str>,
    /// A bit for each character that occurs, which rules out most words at a glance.
    characters: u64,
}

impl Word {
    fn new(text: &str) -> Self {
        let bit = |c: char| 1 << c.to_digit(36).unwrap_or(36);
        Self { text: text.into(), characters: text.chars().fold(0, |bits, c| bits | bit(c)) }
    }

    fn contains(&self, part: &Self) -> bool {
        part.characters & !self.characters == 0 && self.text.contains(&*part.text)
    }

    fn fit_as_typed(&self, typed: &Self) -> Option<u8> {
        self.contains(typed).then(|| match self.text.strip_prefix(&*typed.text) {
            Some("") => WHOLE_WORD,
            Some(_) => START_OF_WORD,
            None => INSIDE_WORD,
        })
    }

    fn fit_with_typos(&self, typed: &Self) -> Option<u8> {
        const DIGITS: u64 = (1 << 10) - 1;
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
        (typos <= forgiven).then(|| typos as u8 * PER_TYPO)
    }
}

impl Names {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let (mut all, mut known) = (Self::default(), HashMap::new());
        for name in names {
            let words = name.split(' ').map(|word| {
                *known.entry(word).or_insert_with(|| {
                    all.vocabulary.push(Word::new(word));
                    all.vocabulary.len() as u32 - 1
                })
            });
            let without_spaces = Word::new(&name.replace(' ', ""));
            all.names.push(Name { words: words.collect(), without_spaces });
        }
        all
    }

    /// The names that hold every word of the query, by their index. Typos are forgiven only if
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
                false => 2 * *mismatch + Mismatch::from(name.words.len() > typed_words),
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
                let best = self.names[*at].words.iter().filter_map(fit_of).min();
                best.inspect(|best| *mismatch += Mismatch::from(*best)).is_some()
            });
        }
        found
    }
}
