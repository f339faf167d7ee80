//! The books only grow, and whatever does not add up is a discrepancy.
