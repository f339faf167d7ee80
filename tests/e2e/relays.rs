//! What real relays and push services answer, and whose fault each answer is.
