//! Fluent messages in several languages
