//! What a form showed is what it does, and nothing that was typed or uploaded is dropped.
