//! The sentences that answer an operator's "were they told?".

use jiff::Timestamp;

use super::{
    contact::ContactState,
    delivery::DeliveryState,
    reach::Reach,
    selection::Listed,
    watch::{Watch, WatchState},
};

const NO_CONTACT: &str = "They have given no contact.";

/// Whether one notice has reached its person, and the same in words.
pub fn for_notice(
    seen_at: Option<Timestamp>,
    deliveries: &[Listed],
    contacts: &[Reach],
) -> (bool, String) {
    let first_in =
        |state| deliveries.iter().filter(|it| it.state == state).min_by_key(|it| it.reminder);
    let because = |it: &Listed| {
        it.reason
            .clone()
            .unwrap_or("it waits for its turn, or `lasthop serve` is not running".into())
    };
    let answer = if let Some(at) = seen_at {
        return (true, format!("Yes. They saw it at {at:.0}."));
    } else if let Some(Listed { to, sent_at: Some(at), .. }) = first_in(DeliveryState::Sent) {
        return (
            true,
            format!("Yes. It was sent to {to} at {at:.0}, and is not known to have been seen."),
        );
    } else if let Some(queued) = first_in(DeliveryState::Queued) {
        format!("Not yet. It is queued for {}: {}.", queued.to, because(queued))
    } else if let Some(ended) = first_in(DeliveryState::Failed).or(deliveries.first()) {
        format!("No. The delivery to {} is {}: {}.", ended.to, ended.state, because(ended))
    } else {
        format!(
            "No. {}",
            unreachable(contacts).unwrap_or("They had no active contact at the time.".into())
        )
    };
    (false, answer)
}

/// Qualifies the answer for the latest news by the state of the watches that were asked about.
pub fn with_news(told: bool, latest: String, watches: &[&Watch]) -> (bool, String) {
    match stopped_watch(watches) {
        Some(stopped) if watches.iter().all(|it| it.stopped_at.is_some()) => {
            (false, format!("Not any more. {stopped} Of the last news before that: {latest}"))
        }
        stopped => match broken_watch(watches).or(stopped) {
            Some(caveat) => (told, format!("{latest} Later news may be missing. {caveat}")),
            None => (told, latest),
        },
    }
}

pub fn without_news(watches: &[&Watch], contacts: &[Reach]) -> String {
    let also = unreachable(contacts).map_or(String::new(), |why| format!(" {why}"));
    let is_waiting = watches.iter().any(|watch| watch.state != WatchState::Done);
    let cause = match (broken_watch(watches), stopped_watch(watches)) {
        (Some(broken), _) => broken,
        (_, Some(stopped)) if !is_waiting => return format!("No. {stopped}{also}"),
        _ if is_waiting => "They are waiting for news from the source.".into(),
        _ => "They have no watch that is running.".into(),
    };
    format!("There has been nothing to tell. {cause}{also}")
}

/// For a person who had contacts, and has none left.
pub fn with_removed(answer: &str, removed: &[String]) -> String {
    let gone = format!("Their contacts have been removed: {}.", removed.join(", "));
    match answer.contains(NO_CONTACT) {
        true => answer.replace(NO_CONTACT, &gone),
        false => format!("{answer} {gone}"),
    }
}

fn stopped_watch(watches: &[&Watch]) -> Option<String> {
    let (watch, at) = watches.iter().find_map(|it| Some((it, it.stopped_at?)))?;
    let whose = if watch.is_resumable { ", which they can undo on their page" } else { "" };
    Some(format!("Watch {} was stopped at {at:.0}{whose}.", watch.id))
}

fn broken_watch(watches: &[&Watch]) -> Option<String> {
    let is_broken = |it: &&&Watch| {
        it.state != WatchState::Done && (it.state != WatchState::Active || it.reason.is_some())
    };
    let Watch { id, state, reason, .. } = watches.iter().find(is_broken)?;
    let cause = match state {
        WatchState::Paused => "its news waits until it is resumed",
        _ => reason.as_deref().unwrap_or("its source has not been asked yet"),
    };
    Some(format!("Watch {id} is {state}: {cause}."))
}

fn unreachable(contacts: &[Reach]) -> Option<String> {
    let states = Vec::from_iter(contacts.iter().map(Reach::in_words));
    match contacts {
        [] => Some(NO_CONTACT.into()),
        _ if contacts.iter().any(|contact| contact.state == ContactState::Active) => None,
        _ => Some(format!("They have no active contact: {}.", states.join(", "))),
    }
}
