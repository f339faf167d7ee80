//! Bank transfers, which a clerk finds on the statement.

use jiff::civil::Date;
use lasthop_db::{Reader, sql};
use permit_rules::{Case, Cents, Refusal};
use serde::Serialize;

use super::{Payment, PaymentState, Provider, discrepancies, ledger::Note};
use crate::{
    Office,
    applications::Application,
    closures,
    error::{Error, Result, refuse},
    principals::Principal,
};

const LONGEST_MARK: usize = 100;
/// So many times what is due is more likely a slip of the decimal point.
const IMPLAUSIBLE: u32 = 10;

pub struct Transfer<'a> {
    pub amount: Cents,
    /// It names the line of the statement, so that recording it twice counts once.
    pub statement: &'a str,
    pub value_date: Option<Date>,
    /// The application's, when the clerk looked at it.
    pub revision: Option<i64>,
    pub asking: Asking,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asking {
    /// At the desk, where an answer is one click.
    AboutAnyDoubt,
    /// For commands and programs, which record part payments and surpluses as a matter of course.
    AboutLikelySlips,
    /// The clerk has confirmed it.
    Nothing,
}

/// Why a transfer is not recorded until the clerk has confirmed it.
#[derive(Serialize)]
#[serde(tag = "doubt", rename_all = "kebab-case")]
pub enum Doubt {
    Changed,
    Shared {
        reference: String,
        amount: String,
    },
    /// This application has a transfer of the same amount.
    Twin,
    Ended {
        amount: String,
    },
    /// The place is closed, so the citizen cannot agree to the fees.
    Closed {
        amount: String,
    },
    Surplus {
        amount: String,
    },
    Short {
        amount: String,
    },
}

pub enum Recorded {
    Yes(Box<Application>),
    NotYet(Vec<Doubt>),
}

impl Asking {
    pub fn unless(is_confirmed: bool) -> Self {
        if is_confirmed { Self::Nothing } else { Self::AboutLikelySlips }
    }
}

impl Doubt {
    fn in_words(self) -> String {
        match self {
            Self::Changed => Error::Stale.to_string(),
            Self::Shared { reference, amount } => {
                format!("That line of the statement is recorded already: {amount} for {reference}.")
            }
            Self::Twin => "A transfer of that amount is recorded already.".into(),
            Self::Ended { amount } | Self::Closed { amount } | Self::Surplus { amount } => {
                format!("{amount} of it would be owed back.")
            }
            Self::Short { amount } => format!("{amount} would still be due."),
        }
    }
}

impl Recorded {
    /// For a caller who cannot be asked. `how` says how they confirm.
    pub fn or_refuse(self, how: &str) -> Result<Application> {
        let doubts = match self {
            Self::Yes(application) => return Ok(*application),
            Self::NotYet(doubts) => doubts,
        };
        let advice = format!("If it is right, confirm it with {how}.");
        Err(Refusal { reasons: doubts.into_iter().map(Doubt::in_words).chain([advice]).collect() }
            .into())
    }
}

/// Its words and numbers, whatever the letter case, punctuation and leading zeros.
pub(super) fn key_of(statement: &str) -> String {
    let letters = Vec::from_iter(statement.to_lowercase().chars());
    let runs = letters.chunk_by(|a, b| {
        (a.is_numeric(), a.is_alphabetic()) == (b.is_numeric(), b.is_alphabetic())
    });
    let word = |run: &[char]| {
        let zeros = run[..run.len() - 1].iter().take_while(|&&c| c == '0').count();
        String::from_iter(&run[zeros..])
    };
    Vec::from_iter(runs.filter(|run| run[0].is_alphanumeric()).map(word)).join(" ")
}

impl Office {
    pub(super) fn check_value_date(&self, day: Option<Date>) -> Result<()> {
        let today = self.local(self.clock.now()).date();
        let fault = day
            .filter(|&day| day > today)
            .map(|day| format!("The value date, {day}, is yet to come."));
        Refusal::if_any(fault).map_err(Error::Invalid)
    }

    pub(crate) async fn record_transfer(
        &self,
        clerk: &Principal,
        id: &str,
        transfer: Transfer<'_>,
    ) -> Result<Recorded> {
        let Transfer { amount, value_date, .. } = transfer;
        let (mark, key) = (transfer.statement.trim(), key_of(transfer.statement));
        if key.is_empty() || mark.chars().count() > LONGEST_MARK || mark.contains(char::is_control)
        {
            let advice =
                format!("Name the line of the bank statement, in 1 to {LONGEST_MARK} characters.");
            return Err(Error::Invalid(Refusal::because(advice)));
        }
        self.check_value_date(value_date)?;
        let transaction = self.database.write().await?;
        let application = Application::named(&transaction, id).await?;
        application.refuse_if_erased()?;
        let case = &application.case;
        if amount == Cents::ZERO || !amount.is_a_price() {
            let advice = format!("The amount is {}, and not 0.", case.currency().range());
            return Err(Error::Invalid(Refusal::because(advice)));
        }
        let of_the_line = sql(
            "SELECT * FROM payments WHERE statement_key = $1 AND state = 'succeeded' ORDER BY created_at",
        );
        let of_the_line = of_the_line.bind(&key).all(&transaction, Payment::read).await?;
        if let Some(same) = of_the_line.iter().find(|it| it.application_id == application.id) {
            if same.amount_minor == amount {
                return Ok(transaction
                    .commit()
                    .await
                    .map(|()| Recorded::Yes(application.into()))?);
            }
            return refuse(format!(
                "That line of the statement is recorded already: {} for {}. If that is wrong, reverse it first.",
                same.currency.show(same.amount_minor),
                application.reference
            ));
        }
        let doubts = doubts(&transaction, &application, &transfer, &of_the_line).await?;
        // It would all be owed back, only for the citizen to send it again.
        if awaits_consent(case) && closures::on(&transaction, &application).await?.is_empty() {
            let shared = doubts.into_iter().filter(|it| matches!(it, Doubt::Shared { .. }));
            let advice = "Record it once the citizen has agreed to the fees that stand.".into();
            return Err(
                Refusal { reasons: shared.map(Doubt::in_words).chain([advice]).collect() }.into()
            );
        }
        if !doubts.is_empty() {
            return Ok(transaction.commit().await.map(|()| Recorded::NotYet(doubts))?);
        }
        let by = (Provider::Transfer, mark);
        let payment = self
            .add_payment(&transaction, &application, amount, by, PaymentState::Succeeded)
            .await?;
        let keyed = sql("UPDATE payments SET statement_key = $1 WHERE idempotency_key = $2");
        keyed.bind(key).bind(&payment.key).run(&transaction).await?;
        let note = Note { by: Some(clerk), words: "", value_date };
        let application = self.book(&transaction, &payment, clerk, note).await?;
        Ok(transaction.commit().await.map(|()| Recorded::Yes(application.into()))?)
    }
}

fn awaits_consent(case: &Case) -> bool {
    case.due() > Cents::ZERO && case.bill_to_pay().is_err()
}

async fn doubts(
    reader: &Reader,
    application: &Application,
    &Transfer { amount, revision, asking, .. }: &Transfer<'_>,
    of_the_line: &[Payment],
) -> Result<Vec<Doubt>> {
    let (case, mut doubts) = (&application.case, Vec::new());
    let show = |amount| case.currency().show(amount);
    doubts.extend(revision.filter(|&seen| seen != application.revision).map(|_| Doubt::Changed));
    if asking == Asking::Nothing && doubts.is_empty() {
        return Ok(doubts);
    }
    for other in of_the_line {
        let reference = Application::existing(reader, &other.application_id).await?.reference;
        doubts.push(Doubt::Shared { reference, amount: other.currency.show(other.amount_minor) });
    }
    let wanted = if awaits_consent(case) { Cents::ZERO } else { case.due() }
        + super::missing(reader, application).await?
        + discrepancies::overpaid(reader, application).await?
        + case.written_off();
    let is_implausible =
        amount > wanted && case.bill().is_ok_and(|bill| amount >= bill.total().times(IMPLAUSIBLE));
    if asking == Asking::AboutLikelySlips && !is_implausible {
        return Ok(doubts);
    }
    let is_twin = |it: &Payment| {
        (it.provider, it.state, it.amount_minor)
            == (Provider::Transfer, PaymentState::Succeeded, amount)
    };
    doubts.extend(super::of(reader, application).await?.iter().any(is_twin).then_some(Doubt::Twin));
    if amount < wanted {
        doubts.push(Doubt::Short { amount: show(wanted - amount) });
    } else if amount > wanted {
        let amount = show(amount - wanted);
        doubts.push(match case.status().holds_the_place() {
            false => Doubt::Ended { amount },
            true if awaits_consent(case) => Doubt::Closed { amount },
            true => Doubt::Surplus { amount },
        });
    }
    Ok(doubts)
}
