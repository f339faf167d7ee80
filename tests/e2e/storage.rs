//! A database that cannot keep a write is never taken for one that can.
