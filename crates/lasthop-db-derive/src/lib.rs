//! derives for rows and columns
