//! Web Push (RFC 8030), through the guarded client.

mod channel;
mod config;
mod encryption;
mod notification;
mod pusher;
mod subscription;
mod vapid;

pub(crate) use channel::Push;
pub use config::PushConfig;
pub use subscription::PushSubscription;
