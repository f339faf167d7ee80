//! Text messages, by Twilio's API.

mod callbacks;
mod channel;
mod config;
mod number;
mod segments;
mod twilio;

pub use callbacks::Callback;
pub use channel::Sms;
pub use config::SmsConfig;
pub use number::{NumberFault, PhoneNumber};
pub use twilio::CALLBACK_PATH;
