//! Seeded random sequences of tools, decisions and faults, against a mock of Stripe. After every
//! step: no review unpaid, no charge without consent, the accounts balance, and no exported row changes.
//!
//! Several sequences run at once, and some steps have a rival on the same case.

use futures_util::future::join_all;
use jiff::SignedDuration;
use lasthop_db::{Database, FromRow, sql};

use crate::{ledger::sum, papers::export, support::*};

const SEEDS: u64 = 24;
const STEPS: usize = 40;
const AT_ONCE: usize = 4;

struct Run<'a> {
    stripe: &'a Stripe,
    office: &'a Office,
    assistant: &'a Assistant,
    books: &'a Database,
    application: &'a Application,
    random: fastrand::Rng,
    /// The time that its last step wants to pass, once no request is under way.
    pause: SignedDuration,
    story: Vec<String>,
    /// As the test itself has counted them, from 1.
    totals: Vec<i64>,
    agreed_versions: Vec<usize>,
    open_pages: Vec<String>,
    /// The ledger, as it was last exported.
    exported: Vec<Value>,
}

/// Read in one statement, so that no commit can fall in between.
#[derive(FromRow)]
struct Account {
    #[row(json, rename = "state")]
    case: Value,
    received: i64,
    /// Without what is listed or settled as a refund without a payment.
    refunded: i64,
    overpaid: i64,
    unsettled: i64,
    /// What the office lacks, by its list of discrepancies.
    shortfall: i64,
    owed: i64,
    /// The fees and deposit in the ledger, once the refunds are sent.
    booked: i64,
    fee_lines: i64,
}

impl Run<'_> {
    async fn tool(&self, name: &str) -> Value {
        self.assistant.call(name, json!({"application_id": self.application.id})).await
    }

    async fn step_against_a_rival(&mut self) {
        let Self { office, assistant, application, .. } = *self;
        let choice = self.random.u8(..48);
        let rival = async {
            let answer = match choice {
                0..3 => assistant.pay(application, "pm_ok").await["paid"].to_string(),
                3..6 => {
                    let statement = format!("{} {}", application.id, choice - 3);
                    let transfer =
                        json!({"amount_minor": 47_000, "statement": statement, "confirmed": true});
                    office.as_clerk(application, "transfers", transfer).await.status.to_string()
                }
                6 | 7 => {
                    let decision = json!({"decision": if choice == 6 { "MORE_INFO" } else { "DENIED" }, "detail": "Why"});
                    office.decide(application, decision).await.status.to_string()
                }
                _ => return None,
            };
            assert!(!answer.starts_with('5'), "rival {choice}: {answer}");
            Some(format!("  against rival {choice}: {answer}"))
        };
        let ((), told) = tokio::join!(self.step(), rival);
        self.story.extend(told);
    }

    async fn step(&mut self) {
        let Self { stripe, office, assistant, application, .. } = *self;
        let random = &mut self.random.fork();
        let amount = [0, 20_000, 47_000, 60_000][random.usize(..4)];
        let told = match random.u8(..136) {
            0..10 => {
                assistant.file(application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await["status"]
                    .to_string()
            }
            10..26 => {
                let outcome = self.tool("acknowledge_fees").await["outcome"].take();
                self.agreed_versions.extend((outcome == "accepted").then_some(self.totals.len()));
                format!("consent {outcome}")
            }
            26..46 => {
                let methods = [0; 2].map(|_| {
                    ["pm_ok", "pm_ok", "pm_declined", "pm_confirm", "pm_slow"][random.usize(..5)]
                });
                tokio::join!(
                    assistant.pay(application, methods[0]),
                    assistant.pay(application, methods[1])
                );
                format!("pay by {methods:?} at once")
            }
            46..54 => {
                let page = office.check_out(application).await;
                self.open_pages.extend(page.clone());
                format!("check out: {page:?}")
            }
            54..61 => {
                let session = random.choice(&self.open_pages).and_then(|url| stripe.pay_at(url));
                if let Some(session) = session.as_ref().filter(|_| random.bool()) {
                    stripe.tell(office, "checkout.session.completed", session).await;
                }
                format!("pay at an old or new page: {}", session.is_some())
            }
            61..69 => {
                let faults = [Fault::NeverArrives, Fault::ReplyIsLost, Fault::Crashes];
                let books = &mut *stripe.books();
                (books.fault, books.is_down) = (random.choice(faults), random.u8(..4) == 0);
                format!("{:?}, down: {}", books.fault, books.is_down)
            }
            69..76 => {
                self.finish_slow_payments(
                    ["succeeded", "requires_payment_method"][random.usize(..2)],
                );
                self.pause = SignedDuration::from_mins([1, 30, 1500][random.usize(..3)]);
                "time passes".into()
            }
            76..85 => {
                let is_taken = office.reassess(application, amount).await.status == 200;
                self.totals.extend(is_taken.then_some(amount));
                format!("reassess to {amount}: {is_taken}")
            }
            85..90 | 100..106 => {
                let transfer = json!({"amount_minor": amount, "statement": format!("{} {}", application.id, random.u8(..3)), "confirmed": random.bool()});
                format!(
                    "transfer {amount}: {}",
                    office.as_clerk(application, "transfers", transfer).await.status
                )
            }
            90..98 => {
                let decision = ["MORE_INFO", "MORE_INFO", "APPROVED", "DENIED"][random.usize(..4)];
                format!(
                    "{decision}: {}",
                    office
                        .decide(application, json!({"decision": decision, "detail": "Why"}))
                        .await
                        .status
                )
            }
            98..100 => {
                format!("withdraw: {}", self.tool("withdraw_application").await["withdrawn"])
            }
            106..114 => {
                let reopening = office.as_clerk(application, "reopening", json!({"detail": "Why"}));
                let is_taken = reopening.await.status == 200;
                self.totals.extend(self.totals.last().copied().filter(|_| is_taken));
                format!("reopen: {is_taken}")
            }
            114..128 => self.correct(random).await,
            _ => self.take_money_back_at_stripe(random).await,
        };
        self.story.push(told);
    }

    /// A clerk reverses an entry, sends a refund, or settles a discrepancy.
    async fn correct(&self, random: &mut fastrand::Rng) -> String {
        let open = sql("SELECT 'reverse' AS form, idempotency_key AS id, amount_minor FROM payments
                 WHERE application_id = $1 AND provider = 'transfer' AND state = 'succeeded'
             UNION ALL SELECT CASE WHEN state = 'repaid' THEN 'reverse' ELSE 'repaid' END, idempotency_key, amount_minor
                 FROM refunds WHERE application_id = $1 AND state IN ('owed', 'repaid', 'cancelled')
             UNION ALL SELECT 'discrepancies', id, amount_minor FROM discrepancies WHERE application_id = $1
             ORDER BY 1, 3");
        let open: Vec<(String, String, i64)> =
            open.bind(&self.application.id).all(self.books).await.unwrap();
        let Some((form, id, amount)) = random.choice(open) else {
            return "nothing to correct".into();
        };
        let (path, fields) = match &*form {
            "discrepancies" => {
                (form.clone(), [("discrepancy", &*id), ("refund", ["0", "1"][random.usize(..2)])])
            }
            _ => (format!("{}/{form}", self.application.id), [("entry", &*id), ("refund", &*id)]),
        };
        let shown = amount.to_string();
        let revision = self.office.status(self.application).await["revision"].to_string();
        let mut fields = [&fields[..], &[("reason", "Why"), ("shown", &shown)]].concat();
        if form == "repaid" {
            fields.extend([("confirmed", "on"), ("revision", &revision)]);
        }
        let url = self.office.url(&format!("/desk/{path}"));
        let answer =
            send(request(reqwest::Method::POST, url).bearer_auth(&self.office.clerk).form(&fields))
                .await;
        assert!(answer.status < 500, "{answer:?}");
        format!("{form} {amount}: {}", answer.status)
    }

    async fn take_money_back_at_stripe(&self, random: &mut fastrand::Rng) -> String {
        let Some(charge) = random.choice(self.charges()) else { return "no charge".into() };
        let what = ["needs_response", "won", "lost", "refund"][random.usize(..4)];
        if what == "refund" {
            let refund = self.stripe.refund_by_hand(&charge, 100);
            self.stripe.tell(self.office, "refund.created", &refund).await;
        } else {
            self.stripe.dispute(self.office, &charge, what).await;
        }
        format!("at Stripe: {what}")
    }

    fn charges(&self) -> Vec<Value> {
        let mut charges = self.stripe.books().intents.clone();
        charges.retain(|it| {
            it["status"] == "succeeded"
                && it["metadata"]["permit_office_application"] == self.application.id
        });
        charges
    }

    fn finish_slow_payments(&self, status: &str) {
        for intent in
            self.stripe.books().intents.iter_mut().filter(|it| it["status"] == "processing")
        {
            intent["status"] = json!(status);
        }
    }

    async fn account(&self) -> Account {
        let query = sql("SELECT state,
                 (SELECT CAST(COALESCE(SUM(amount_minor), 0) AS BIGINT) FROM payments WHERE application_id = $1 AND state = 'succeeded') AS received,
                 (SELECT CAST(COALESCE(SUM(amount_minor), 0) AS BIGINT) FROM refunds WHERE application_id = $1 AND state <> 'cancelled') AS refunded,
                 CAST((SELECT COALESCE(SUM(amount_minor), 0) FROM discrepancies WHERE application_id = $1 AND kind = 'refund_without_payment')
                     + (SELECT COALESCE(SUM(amount_minor), 0) FROM ledger WHERE application_id = $1 AND state = 'refund_without_payment'
                         AND subject IN (SELECT idempotency_key FROM refunds WHERE state = 'repaid')) AS BIGINT) AS overpaid,
                 (SELECT COUNT(*) FROM refunds WHERE application_id = $1 AND state = 'owed') AS owed,
                 COALESCE((SELECT amount_minor FROM discrepancies WHERE id = $1), 0) AS shortfall,
                 CAST((SELECT COALESCE(SUM(fees_minor + deposit_minor), 0) FROM ledger WHERE application_id = $1)
                     - (SELECT COALESCE(SUM(fees_minor + deposit_minor), 0) FROM refunds
                         WHERE application_id = $1 AND state IN ('unresolved', 'owed', 'held')) AS BIGINT) AS booked,
                 (SELECT CAST(COALESCE(SUM(amount_minor), 0) AS BIGINT) FROM ledger WHERE application_id = $1 AND kind = 'fee_line') AS fee_lines,
                 (SELECT COUNT(*) FROM payments WHERE application_id = $1 AND state = 'unresolved')
                     + (SELECT COUNT(*) FROM refunds WHERE application_id = $1 AND state = 'unresolved')
                     + (SELECT COUNT(*) FROM jobs WHERE subject LIKE 'charge:%') AS unsettled
             FROM applications WHERE id = $1");
        let account: Account = query.bind(&self.application.id).one(self.books).await.unwrap();
        Account { refunded: account.refunded - account.overpaid, ..account }
    }

    async fn check(&self) {
        let (Account { case, received, refunded, shortfall, owed, booked, fee_lines, .. }, story) =
            (self.account().await, self.story.join("\n"));
        let (kept, total) = (received - refunded, self.totals[self.totals.len() - 1]);
        assert_eq!(case["paid"], kept + shortfall, "the accounts do not balance\n{story}");
        assert_eq!([booked, fee_lines], [kept + shortfall, kept], "the ledger differs\n{story}");
        assert!(owed == 0 || case["status"] != "AwaitingPayment", "it is due and owed\n{story}");
        assert!(kept <= total, "more is kept than the bill asks\n{story}");
        // Only a transfer that is reversed or sent back afterwards can leave a permit unpaid.
        if case["status"] == "UnderReview"
            || (case["status"] == "Approved"
                && !story.contains("reverse")
                && !story.contains("repaid"))
        {
            assert_eq!(kept, total, "it is under review unpaid\n{story}");
        }
        let most_agreed = self.agreed_versions.iter().map(|version| self.totals[version - 1]).max();
        assert!(kept <= most_agreed.unwrap_or(0), "money is kept without consent\n{story}");
    }

    async fn check_the_export(&mut self) {
        let rows = export(self.office, "payments.csv").await.as_array().unwrap().clone();
        assert!(
            rows.starts_with(&self.exported),
            "an exported row has changed\n{}",
            self.story.join("\n")
        );
        self.exported = rows;
    }

    fn check_what_has_moved_at_stripe(&self) {
        let (charges, books) = (self.charges(), self.stripe.books());
        let gone = books.refunds.iter().chain(&books.disputes).filter(|it| {
            it["status"] != "won"
                && charges.iter().any(|charge| charge["id"] == it["payment_intent"])
        });
        let amount = |it: &Value| it["amount"].as_i64().unwrap();
        let theirs = charges.iter().map(amount).sum::<i64>() - gone.map(amount).sum::<i64>();
        // A clerk sends a refund from the bank, and reverses only that.
        let ours = self.exported.iter().filter(|it| {
            it["application_id"] == self.application.id
                && it["provider"] == "stripe"
                && it["booked_by"] == ""
        });
        assert_eq!(sum(ours, "moved"), theirs, "{}", self.story.join("\n"));
    }

    /// Once Stripe is well again, its books and ours agree. Gives how much it has moved.
    async fn close(mut self) -> [usize; 2] {
        self.stripe.books().fault = None;
        self.stripe.books().is_down = false;
        self.finish_slow_payments("succeeded");
        for session in self.stripe.books().sessions.iter_mut().filter(|it| it["status"] == "open") {
            session["status"] = json!("expired");
        }
        // One that came before we knew of its charge found nothing.
        for charge in self.charges() {
            self.office.show(self.application).await;
            let refunded = json!({"id": "ch_1", "payment_intent": charge["id"]});
            self.stripe.tell(self.office, "charge.refunded", &refunded).await;
        }
        eventually("all to settle", async || {
            (self.account().await.unsettled == 0).then_some(()).or_else(|| {
                self.office.clock.advance(SignedDuration::from_mins(15));
                None
            })
        })
        .await;
        self.check().await;
        self.check_the_export().await;
        self.check_what_has_moved_at_stripe();

        let (shown, story) = (self.office.show(self.application).await, self.story.join("\n"));
        let books = self.stripe.books();
        [("payments", &books.intents), ("refunds", &books.refunds)].map(|(list, theirs)| {
            let ours =
                shown[list].as_array().unwrap().iter().filter(|it| it["provider"] != "transfer");
            let moved = ours.map(|one| {
                let same =
                    theirs.iter().filter(|it| it["metadata"]["permit_office_key"] == one["id"]);
                let moved = Vec::from_iter(
                    same.filter(|it| it["status"] == "succeeded").map(|it| &it["amount"]),
                );
                assert_eq!(
                    moved,
                    Vec::from_iter((one["state"] == "succeeded").then_some(&one["amount_minor"])),
                    "{story}"
                );
                let version = one["bill_version"].as_u64().map(|version| version as usize);
                assert!(
                    version.is_none_or(|it| self.agreed_versions.contains(&it)),
                    "a charge without consent\n{story}"
                );
                moved.len()
            });
            moved.sum()
        })
    }
}

#[tokio::test]
async fn no_sequence_reaches_review_unpaid_charges_without_consent_or_unbalances_the_accounts() {
    let (stripe, mut office) = Stripe::with_office(Mode::InProcess).await;
    office.allow_unpaid_holds(SEEDS as usize).await;
    let (books, assistant, mut matched) =
        (office.open_database().await, office.assistant().await, [0; 2]);
    for first_seed in (0..SEEDS).step_by(AT_ONCE) {
        let mut applications = Vec::new();
        for _ in 0..AT_ONCE {
            applications.push(assistant.apply_and_file().await);
        }
        let run = |(seed, application)| Run {
            application,
            pause: SignedDuration::ZERO,
            random: fastrand::Rng::with_seed(seed),
            story: vec![format!("seed {seed}")],
            totals: vec![47_000],
            agreed_versions: Vec::new(),
            open_pages: Vec::new(),
            exported: Vec::new(),
            stripe: &stripe,
            office: &office,
            assistant: &assistant,
            books: &books,
        };
        let mut runs = Vec::from_iter((first_seed..).zip(&applications).map(run));
        for step in 0..STEPS {
            join_all(runs.iter_mut().map(async |run| {
                run.step_against_a_rival().await;
                run.check().await;
                if step % 10 == 0 {
                    run.check_the_export().await;
                }
            }))
            .await;
            // They share the clock, so one moves it for all.
            office.clock.advance(std::mem::take(&mut runs[0].pause));
        }
        for run in runs {
            let [charges, refunds] = run.close().await;
            matched = [matched[0] + charges, matched[1] + refunds];
        }
    }

    let by_hand = stripe.books().refunds.iter().filter(|it| it["metadata"] == json!({})).count();
    assert_eq!(
        stripe.moved().map(|amounts| amounts.len()),
        [matched[0], matched[1] + by_hand],
        "Stripe has moved money that we know nothing of"
    );
    assert!(matched.iter().all(|&count| count >= 5), "the sequences try too little: {matched:?}");
    let kinds = each(&export(&office, "payments.csv").await, "/kind");
    for kind in ["reversal", "dispute", "outside_refund", "settlement"] {
        assert_mentions(&kinds, kind);
    }
}
