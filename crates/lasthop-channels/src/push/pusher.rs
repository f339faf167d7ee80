//! Posts one message to a push service, and classifies the answer.

use jiff::{SignedDuration, Timestamp};
use lasthop_net::{Destinations, Guard, GuardedClient, NetworkConfig, Refused};
use reqwest::{
    StatusCode,
    header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue},
};

use super::{
    config::PushConfig, encryption, notification, subscription::PushSubscription, vapid::Subject,
    vapid::Vapid,
};
use crate::channel::{Brief, KeyId, Keyring, Outcome, Scope};

const BROWSER_SERVICES: [&str; 6] = [
    "fcm.googleapis.com",
    "jmt17.google.com",
    "android.googleapis.com",
    "updates.push.services.mozilla.com",
    "*.notify.windows.com",
    "*.push.apple.com",
];
/// How long a push service keeps the message for a device that is switched off.
const TTL: SignedDuration = SignedDuration::from_hours(7 * 24);

const TTL_HEADER: HeaderName = HeaderName::from_static("ttl");
const TOPIC: HeaderName = HeaderName::from_static("topic");
const URGENCY: HeaderName = HeaderName::from_static("urgency");

pub(crate) struct Pusher {
    client: GuardedClient,
    vapid: Vapid,
}

impl Pusher {
    pub fn new(
        config: &PushConfig,
        contact: Subject,
        network: &NetworkConfig,
    ) -> reqwest::Result<Self> {
        let built_in =
            BROWSER_SERVICES.map(|host| host.to_owned().try_into().expect("a host pattern"));
        let services = built_in.into_iter().chain(config.services.clone()).collect();
        let client = GuardedClient::new(Guard::new(network, Destinations::PushServices(services)))?;
        Ok(Self { client, vapid: Vapid::new(contact) })
    }

    pub async fn vet(&self, subscription: &PushSubscription) -> Result<(), Refused> {
        self.client.vet(subscription.endpoint()).await.map(drop)
    }

    /// `key_id` must name the key that the subscription was made with. With another key the outcome
    /// is [`Outcome::Misconfigured`], with an unclear scope.
    pub async fn send<K: Keyring>(
        &self,
        to: &PushSubscription,
        brief: &Brief,
        key_id: KeyId,
        keyring: &K,
        now: Timestamp,
    ) -> Result<Outcome, K::Error> {
        let key = keyring.get(key_id).await?;
        let Ok(body) = encryption::encrypt(&to.keys, notification::to_json(brief)) else {
            return Ok(Outcome::Refused("cannot encrypt for this subscription's keys".into()));
        };
        let urgency = if brief.is_urgent { "high" } else { "normal" };
        let sending = self.client.post(to.endpoint(), |request| {
            request
                .header(AUTHORIZATION, self.vapid.authorization(key_id, &key, to.origin(), now))
                .header(CONTENT_ENCODING, HeaderValue::from_static("aes128gcm"))
                .header(CONTENT_TYPE, HeaderValue::from_static("application/octet-stream"))
                .header(TTL_HEADER, TTL.as_secs())
                .header(TOPIC, &brief.id)
                .header(URGENCY, HeaderValue::from_static(urgency))
                .body(body)
        });
        Ok(match sending.await {
            Ok(response) => classify(response.status(), response.headers(), now),
            Err(error) => Outcome::unanswered("push service", error),
        })
    }
}

fn classify(status: StatusCode, headers: &HeaderMap, now: Timestamp) -> Outcome {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let reason = format!("the push service answered {status}");
    let retry = |reason, scope| Outcome::retry(reason, scope, headers, now);
    // Windows answers 200 also for a message that it has not kept.
    let statuses = ["x-wns-status", "x-wns-notificationstatus"].map(header);
    let is_dropped = statuses.into_iter().flatten().any(|given| {
        ["dropped", "channelthrottled"].iter().any(|it| given.eq_ignore_ascii_case(it))
    });
    match status.as_u16() {
        200..300 if is_dropped => {
            retry(format!("{reason}, and dropped the message"), Scope::Message)
        }
        200..300 => Outcome::Sent,
        404 | 410 => Outcome::Dead(reason),
        401 | 403 => Outcome::Misconfigured {
            reason: format!("{reason}: was the subscription made with our public key?"),
            scope: Scope::Unclear,
        },
        // Windows says 406 for "slow down".
        406 | 408 | 425 | 429 | 500.. => retry(reason, Scope::Unclear),
        413 => Outcome::Refused(reason),
        // A bad request, a redirect or a proxy's demand says nothing against this message.
        _ => Outcome::Misconfigured { reason, scope: Scope::Unclear },
    }
}

#[cfg(test)]
mod tests {
    use reqwest::header::RETRY_AFTER;

    use super::*;

    fn outcome(status: u16, retry_after: Option<&str>) -> Outcome {
        let headers =
            HeaderMap::from_iter(retry_after.map(|it| (RETRY_AFTER, it.parse().unwrap())));
        classify(StatusCode::from_u16(status).unwrap(), &headers, Timestamp::UNIX_EPOCH)
    }

    #[test]
    fn only_404_and_410_condemn_a_subscription() {
        let dead: Vec<_> = (200..600)
            .filter(|&status| matches!(outcome(status, None), Outcome::Dead(_)))
            .collect();
        assert_eq!(dead, [404, 410]);
    }

    #[test]
    fn only_413_is_final_for_a_message() {
        let refused = (200..600).filter(|&it| matches!(outcome(it, None), Outcome::Refused(_)));
        assert_eq!(Vec::from_iter(refused), [413]);
    }

    #[test]
    fn retry_after_is_read_as_seconds_or_a_date_and_capped_at_a_day() {
        for (header, seconds) in [
            ("120", Some(120)),
            ("Thu, 01 Jan 1970 00:05:00 GMT", Some(300)),
            ("99999999999", Some(86_400)),
            ("x", None),
        ] {
            let Outcome::Retry { not_before, .. } = outcome(429, Some(header)) else {
                panic!("429 is retried")
            };
            assert_eq!(not_before.map(Timestamp::as_second), seconds, "{header}");
        }
    }
}
