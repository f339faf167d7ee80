//! A value as JSON text: finding it in a result, walking it, and showing it.

pub mod content;
pub mod entries;
pub mod fingerprint;
pub mod node;
pub mod pointer;
pub mod showing;
pub mod spelling;
pub mod tidying;
