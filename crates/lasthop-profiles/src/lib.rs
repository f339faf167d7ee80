//! profiles, which put an event into words
