//! Chooses the way by what a subscription is about.

use super::{
    callbacks,
    check::{Check, Fault, Finding},
    events, readings, tasks,
};
use crate::model::topic::Target;

pub async fn follow(check: &mut Check<'_>) -> Result<Finding, Fault> {
    match check.subscription.topic.target.clone() {
        Target::Event { event } => events::follow(check, &event).await,
        Target::Polled(polled) => readings::read(check, &polled).await,
        Target::Task { .. } => tasks::follow(check).await,
    }
}

/// For a subscription that has no watch left.
pub async fn leave(check: &Check<'_>) -> Result<(), Fault> {
    check.close_stream().await?;
    callbacks::give_up(check).await
}
