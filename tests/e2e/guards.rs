//! One caller cannot use the office up, and gets no further than their token allows.
