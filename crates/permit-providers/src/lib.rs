//! payment providers
