//! What a clerk does on the calendar: closing a parcel, and clearing up the bookings that clash.

mod cancellations;
mod clashes;
mod closures;
mod handle;

pub use handle::Calendar;
