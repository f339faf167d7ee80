//! Reads an amount as a clerk types it, or copies it from a page.

use crate::{
    money::{Cents, Currency, LARGEST_PRICE},
    refusal::Refusal,
    words::Phrase,
};

impl Currency {
    /// Reads an amount with a decimal point or comma. In euros `1.200` is refused, since it may
    /// mean twelve hundred.
    pub fn read(self, typed: &str) -> Result<Cents, Refusal> {
        let bare = typed.to_uppercase().replace(self.code(), "");
        let bare = bare.replace(&self.symbol().to_uppercase(), "");
        let bare = ungrouped(bare.trim()).unwrap_or(bare);
        let figure = if self.decimals() < 3 { bare.replace(',', ".") } else { bare };
        let figure = figure.trim();
        let has_few_decimals =
            figure.split_once('.').is_none_or(|(_, minor)| minor.len() <= self.decimals());
        let amount = figure.parse().ok().filter(|_| has_few_decimals);
        amount.and_then(|amount| self.exactly(amount)).ok_or_else(|| self.form().into())
    }

    /// For a line of a bill, which is negative if it is a discount.
    pub fn read_signed(self, typed: &str) -> Result<Cents, Refusal> {
        match typed.trim().strip_prefix(['-', '−']) {
            Some(size) => self.read(size).map(|amount| -amount),
            None => self.read(typed),
        }
    }

    /// What to tell someone whose amount was refused.
    pub fn form(self) -> Phrase {
        let range = self.range();
        match self.decimals() {
            0 => phrase!("refusal.amount-whole", range),
            2 => phrase!("refusal.amount-two-decimals", range),
            _ => phrase!("refusal.amount-with-a-point", range),
        }
    }

    pub fn range(self) -> Phrase {
        phrase!("refusal.amount-range", most = LARGEST_PRICE.0 / self.unit(), code = self.code())
    }
}

/// For `1,950.00`, `1.950,00` and `1 950,00`, which can each be read in only one way.
fn ungrouped(figure: &str) -> Option<String> {
    let (whole, minor) = figure.rsplit_once(['.', ','])?;
    let separator = whole.chars().find(|it| !it.is_ascii_digit())?;
    let is_a_separator = (separator.is_whitespace() || ".,'’".contains(separator))
        && !figure[whole.len()..].starts_with(separator);
    let is_grouped = is_a_separator && whole.split(separator).skip(1).all(|group| group.len() == 3);
    is_grouped.then(|| format!("{}.{minor}", whole.replace(separator, "")))
}
