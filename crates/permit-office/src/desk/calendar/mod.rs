//! What a clerk does on the calendar: closing or retiring a parcel, and clearing up the bookings that clash.

mod cancellations;
mod clashes;
mod closures;
mod handle;
mod retirement;

pub use handle::Calendar;
