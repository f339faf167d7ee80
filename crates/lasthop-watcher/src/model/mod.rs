//! Ids, states and the decisions that need no I/O.
