//! a permit as a PDF
