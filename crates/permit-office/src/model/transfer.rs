//! A bank transfer that a clerk has found on the statement, and when to ask before recording it.

use jiff::civil::Date;
use permit_rules::{Amount, Case, Cents, Phrase, Refusal, phrase};

use crate::model::{
    application::Application,
    error::{Error, Result},
    payment::{Payment, PaymentState, Provider},
};

const LONGEST_LINE: usize = 100;
/// So many times what is due is more likely a slip of the decimal point.
const IMPLAUSIBLE: u32 = 10;

pub struct Transfer<'a> {
    pub amount: Cents,
    /// Names the line of the statement, so that recording it twice counts once.
    pub statement: &'a str,
    pub value_date: Option<Date>,
    /// The application's revision when the clerk looked at it.
    pub revision: Option<i64>,
    pub confirmation: ConfirmationPolicy,
}

/// When a clerk must confirm a transfer before it is recorded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConfirmationPolicy {
    /// At the desk, where an answer is one click.
    OnAnyWarning,
    /// For commands and programs, which record part payments and surpluses as a matter of course.
    OnLikelySlips,
    /// The clerk has confirmed the transfer already.
    Confirmed,
}

/// Why a transfer is not recorded until the clerk has confirmed it.
#[derive(strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum TransferWarning {
    Changed,
    Shared {
        reference: String,
        amount: Amount,
    },
    /// This application has a transfer of the same amount.
    Twin,
    Ended {
        amount: Amount,
    },
    /// The place is closed, so the citizen cannot agree to the fees.
    Closed {
        amount: Amount,
    },
    Surplus {
        amount: Amount,
    },
    Short {
        amount: Amount,
    },
}

pub enum Recorded {
    Yes(Box<Application>),
    NotYet(Vec<TransferWarning>),
}

impl ConfirmationPolicy {
    pub fn unless(is_confirmed: bool) -> Self {
        if is_confirmed { Self::Confirmed } else { Self::OnLikelySlips }
    }
}

impl TransferWarning {
    pub fn into_reason(self) -> Phrase {
        match self {
            Self::Changed => phrase!("refusal.stale"),
            Self::Shared { reference, amount } => {
                phrase!("refusal.line-recorded", amount, reference)
            }
            Self::Twin => phrase!("refusal.twin-transfer"),
            Self::Ended { amount } | Self::Closed { amount } | Self::Surplus { amount } => {
                phrase!("refusal.would-be-owed", amount)
            }
            Self::Short { amount } => phrase!("refusal.would-be-due", amount),
        }
    }
}

impl Recorded {
    /// For a caller who cannot be asked. `how` says how they confirm.
    pub fn or_refuse(self, how: &str) -> Result<Application> {
        let warnings = match self {
            Self::Yes(application) => return Ok(*application),
            Self::NotYet(warnings) => warnings,
        };
        let advice = phrase!("refusal.confirm-it", how);
        Err(Refusal {
            reasons: warnings
                .into_iter()
                .map(TransferWarning::into_reason)
                .chain([advice])
                .collect(),
        }
        .into())
    }
}

/// A statement line's words and numbers, whatever the letter case, punctuation and leading zeros.
pub fn statement_key(statement: &str) -> String {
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

pub fn check_value_date(day: Option<Date>, today: Date) -> Result<()> {
    let fault = day.filter(|&day| day > today).map(|day| phrase!("refusal.value-date", day));
    Refusal::if_any(fault).map_err(Error::Invalid)
}

pub fn awaits_consent(case: &Case) -> bool {
    case.due() > Cents::ZERO && case.bill_to_pay().is_err()
}

/// Without the citizen's consent the case keeps none of a transfer. A clerk would have to refund the
/// whole amount, only for the citizen to send it again after agreeing.
pub fn refusal_until_agreed(warnings: Vec<TransferWarning>) -> Refusal {
    let shared = warnings.into_iter().filter(|it| matches!(it, TransferWarning::Shared { .. }));
    let advice = phrase!("refusal.record-after-consent");
    Refusal { reasons: shared.map(TransferWarning::into_reason).chain([advice]).collect() }
}

/// How much of a transfer the case would keep. `lacking` is what is missing or was overpaid.
pub fn wanted(case: &Case, lacking: Cents) -> Cents {
    let due = if awaits_consent(case) { Cents::ZERO } else { case.due() };
    due + lacking + case.written_off()
}

impl Transfer<'_> {
    /// The statement's line as it is stored, and its [`statement_key`].
    pub fn line(&self) -> Result<(&str, String)> {
        let (line, key) = (self.statement.trim(), statement_key(self.statement));
        if key.is_empty() || line.chars().count() > LONGEST_LINE || line.contains(char::is_control)
        {
            let advice = phrase!("refusal.statement-line", most = LONGEST_LINE);
            return Err(Error::Invalid(advice.into()));
        }
        Ok((line, key))
    }

    pub fn check_amount(&self, case: &Case) -> Result<()> {
        if self.amount == Cents::ZERO || !self.amount.is_a_price() {
            let advice = phrase!("refusal.transfer-amount", range = case.currency().range());
            return Err(Error::Invalid(advice.into()));
        }
        Ok(())
    }

    /// Whether it is among the payments `of_the_line` already. Refuses if its amount differs there.
    pub fn is_recorded(
        &self,
        application: &Application,
        of_the_line: &[Payment],
    ) -> Result<bool, Refusal> {
        match of_the_line.iter().find(|it| it.application_id == application.id) {
            Some(same) if same.amount_minor != self.amount => {
                let (amount, reference) =
                    (same.currency.of(same.amount_minor), &application.reference);
                let recorded = phrase!("refusal.line-recorded", amount, reference);
                Err(Refusal { reasons: vec![recorded, phrase!("refusal.reverse-it-first")] })
            }
            same => Ok(same.is_some()),
        }
    }

    pub fn is_stale(&self, application: &Application) -> bool {
        self.revision.is_some_and(|seen| seen != application.revision)
    }

    pub fn asks_about_the_amount(&self, case: &Case, wanted: Cents) -> bool {
        let is_implausible = self.amount > wanted
            && case.bill().is_ok_and(|bill| self.amount >= bill.total().times(IMPLAUSIBLE));
        self.confirmation != ConfirmationPolicy::OnLikelySlips || is_implausible
    }

    /// `payments` are the case's own.
    pub fn warnings_about_the_amount(
        &self,
        case: &Case,
        wanted: Cents,
        payments: &[Payment],
    ) -> Vec<TransferWarning> {
        let (amount, show) = (self.amount, |amount| case.currency().of(amount));
        let is_twin = |it: &Payment| {
            (it.provider, it.state, it.amount_minor)
                == (Provider::Transfer, PaymentState::Succeeded, amount)
        };
        let mut warnings =
            Vec::from_iter(payments.iter().any(is_twin).then_some(TransferWarning::Twin));
        if amount < wanted {
            warnings.push(TransferWarning::Short { amount: show(wanted - amount) });
        } else if amount > wanted {
            let amount = show(amount - wanted);
            warnings.push(match case.status().holds_the_place() {
                false => TransferWarning::Ended { amount },
                true if awaits_consent(case) => TransferWarning::Closed { amount },
                true => TransferWarning::Surplus { amount },
            });
        }
        warnings
    }
}
