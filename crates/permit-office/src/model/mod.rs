//! Ids, records and the decisions that need no I/O. The permit rules are in `permit-rules`.
