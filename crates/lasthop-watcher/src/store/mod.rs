//! All SQL, the rows that it gives, and the names of the queues. It decides nothing.
