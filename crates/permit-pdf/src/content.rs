//! What a permit says.

pub struct Content {
    /// A language tag, such as `de`.
    pub language: String,
    pub town: String,
    pub reference: String,
    pub title: String,
    /// Each is a label and a value.
    pub facts: Vec<(String, String)>,
    /// Empty if there are none.
    pub conditions: String,
    /// A long list with its heading, which comes last so that it pushes nothing off the first page.
    pub annex: Option<(String, String)>,
    /// Where anyone can check the permit. It is printed, and is also the QR code.
    pub validity_url: String,
    /// Gives the words around the facts, in that language.
    pub translate: Box<dyn Fn(Phrase) -> String + Send>,
}

#[derive(Clone, Copy)]
pub enum Phrase {
    /// Names the document: above the title, and in each footer.
    Caption,
    /// Says that the town grants the permit.
    Grant,
    /// Describes the QR code to a screen reader.
    QrCode,
    CheckHeading,
    HowToCheck,
    ConditionsHeading,
    NoConditions,
    /// Explains that `sign` is printed for each character that no font has.
    MissingGlyphs {
        sign: char,
    },
    PageNumber {
        page: usize,
        pages: usize,
    },
}

impl Content {
    /// All that may be printed, in no order.
    pub(crate) fn all_words(&self) -> String {
        let phrases = [
            Phrase::Caption,
            Phrase::Grant,
            Phrase::CheckHeading,
            Phrase::HowToCheck,
            Phrase::ConditionsHeading,
            Phrase::NoConditions,
            Phrase::MissingGlyphs { sign: ' ' },
            Phrase::PageNumber { page: 1, pages: 1 },
        ];
        let facts = self.facts.iter().chain(&self.annex).flat_map(|(label, fact)| [label, fact]);
        let own = [&self.town, &self.title, &self.conditions].into_iter().chain(facts);
        own.cloned().chain(phrases.map(|phrase| self.say(phrase))).collect()
    }

    pub(crate) fn say(&self, phrase: Phrase) -> String {
        (self.translate)(phrase)
    }
}
