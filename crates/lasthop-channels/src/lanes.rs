//! Names the lanes of the delivery queue, so that each lane belongs to exactly one channel.
//!
//! A lane is the channel's name, and then a space and the service if the channel has several. The
//! exception is push, whose lanes are stored as bare origins. No channel's name looks like an origin.

use crate::{channel::Channel, push::Push};

pub fn name(channel: &str, service: Option<String>) -> String {
    match service {
        Some(origin) if channel == Push::NAME => origin,
        Some(service) => format!("{channel} {service}"),
        None => channel.to_owned(),
    }
}

/// The name of the channel that `lane` belongs to.
pub fn channel_of(lane: &str) -> &str {
    match lane.starts_with("https://") || lane.starts_with("http://") {
        true => Push::NAME,
        false => lane.split_once(' ').map_or(lane, |(channel, _)| channel),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_channel_that_posts_to_a_push_services_origin_still_has_its_own_lane() {
        for (channel, service, lane) in [
            ("email", None, "email"),
            ("push", Some("https://a.example"), "https://a.example"),
            ("push", Some("http://127.0.0.1:8080"), "http://127.0.0.1:8080"),
            ("chat", Some("https://a.example"), "chat https://a.example"),
            ("chat", Some("email"), "chat email"),
        ] {
            assert_eq!(name(channel, service.map(String::from)), lane);
            assert_eq!(channel_of(lane), channel);
        }
    }
}
