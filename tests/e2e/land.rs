//! Parcels that share land exclude each other, and a closure deals with the bookings in it.
