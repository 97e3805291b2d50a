//! Dates, clock times and money.
