//! A watch that may have missed an event gets it, or its person is told.
