//! A payment provider that moves no money. Like a real one, it keeps books of its own, in
//! transactions of its own, and replays a key's first result. Each write is one insert under a unique
//! key, so it takes no lock.

use std::sync::Arc;

use lasthop_db::{Database, Error};
use permit_providers::{Answer, Attempt, PaymentProvider, RefundAnswer, RefundOrder, Reply};

use crate::store::sandbox;

pub const OK: &str = "sandbox_ok";
const DECLINED: &str = "sandbox_declined";
/// Takes the money, and loses the first reply.
const TIMEOUT: &str = "sandbox_timeout";

pub struct Sandbox(pub Arc<Database>);

impl Sandbox {
    pub fn is_a_method(method: &str) -> bool {
        [OK, DECLINED, TIMEOUT].contains(&method)
    }
}

impl PaymentProvider<Error> for Sandbox {
    fn charge<'a>(&'a self, attempt: Attempt<'a>, _purpose: &'a str) -> Reply<'a, Answer, Error> {
        Box::pin(async move {
            let transaction = self.0.write().await?;
            let is_new =
                sandbox::add_charge(&transaction, attempt, attempt.method != DECLINED).await?;
            transaction.commit().await?;

            if is_new && attempt.method == TIMEOUT {
                return Ok(Answer::Unknown);
            }
            self.look_up(attempt).await
        })
    }

    fn look_up<'a>(&'a self, attempt: Attempt<'a>) -> Reply<'a, Answer, Error> {
        Box::pin(async move {
            Ok(match sandbox::is_taken(&self.0, attempt).await? {
                Some(true) => Answer::Taken { charge_id: format!("sandbox_{}", attempt.key) },
                Some(false) => Answer::Declined,
                None => Answer::NeverHeardOf,
            })
        })
    }

    fn refund<'a>(&'a self, order: RefundOrder<'a>) -> Reply<'a, RefundAnswer, Error> {
        Box::pin(async move {
            let transaction = self.0.write().await?;
            sandbox::add_refund(&transaction, order).await?;
            transaction.commit().await.map(|()| RefundAnswer::Sent)
        })
    }
}
