//! The Gregorian calendar, with days counted from 1 January 1970. No dependency decides these bytes.

pub const MINUTES_IN_A_DAY: i64 = 24 * 60;
/// The calendar repeats after 400 years.
const DAYS_IN_A_CYCLE: i64 = 146_097;
/// Counted from 1 March of the year 0. Years start in March here, so that the leap day comes last.
const DAYS_BEFORE_1970: i64 = 719_468;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub year: i64,
    /// January is 1.
    pub month: i64,
    pub day: i64,
}

impl Date {
    pub fn from_days(days: i64) -> Date {
        let days = days.saturating_add(DAYS_BEFORE_1970);
        let in_cycle = days.rem_euclid(DAYS_IN_A_CYCLE);
        let leap_days = in_cycle / 1460 - in_cycle / 36_524 + in_cycle / 146_096;
        let year_in_cycle = (in_cycle - leap_days) / 365;
        let in_year = in_cycle - days_before_year(year_in_cycle);
        let months_from_march = (5 * in_year + 2) / 153;
        let month = (months_from_march + 2) % 12 + 1;
        Date {
            year: days.div_euclid(DAYS_IN_A_CYCLE) * 400 + year_in_cycle + i64::from(month <= 2),
            month,
            day: in_year - days_before_month(months_from_march) + 1,
        }
    }

    /// The number of days since 1 January 1970. A day past the end of its month runs into the next.
    pub const fn days(self) -> i64 {
        let year = if self.month <= 2 { self.year - 1 } else { self.year };
        let in_cycle = days_before_year(year.rem_euclid(400)) + days_before_month((self.month + 9) % 12);
        year.div_euclid(400) * DAYS_IN_A_CYCLE + in_cycle + self.day - 1 - DAYS_BEFORE_1970
    }
}

/// Monday is 0.
pub fn weekday(days: i64) -> i64 {
    (days.rem_euclid(7) + 3) % 7
}

const fn days_before_year(year_in_cycle: i64) -> i64 {
    year_in_cycle * 365 + year_in_cycle / 4 - year_in_cycle / 100
}

const fn days_before_month(months_from_march: i64) -> i64 {
    (153 * months_from_march + 2) / 5
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_counting_the_days_one_by_one() {
        let mut days = -354_285;
        assert_eq!(weekday(days), 2, "1 January 1000 was a Wednesday");
        for year in 1000..=2500 {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let lengths = [31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
            for (month, length) in (1..).zip(lengths) {
                for day in 1..=length {
                    let date = Date { year, month, day };
                    assert_eq!((date.days(), Date::from_days(days)), (days, date));
                    days += 1;
                }
            }
        }
        assert_eq!(Date { year: 1970, month: 1, day: 1 }.days(), 0);
    }
}
