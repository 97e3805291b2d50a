//! Amounts in words.

use super::{built_rows, with_source};
use crate::support::{assert_holds, text};

const CONTRACT: &str = "contract amounts {
  quantity Time { second/seconds = 1, minute/minutes = 60, hour/hours = 3600, day/days = 86400, year/years = 31536000 }
  quantity Volume { millilitre/millilitres = 1, litre/litres = 1000 }
  quantity Load { crate/crates = 1 }
  state { time: Time = 0, volume: Volume = 0, load: Load = 0 }
}";

/// Each amount must be spelled as its words, which stand between `before` and `after`.
#[track_caller]
fn assert_spelled(language: &str, own_book: &str, [before, after]: [&str; 2], amounts: &[(&str, &str)]) {
    let step = |(amount, _): &(&str, &str)| {
        let field = match amount {
            _ if amount.contains("crate") => "load",
            _ if amount.contains("litre") => "volume",
            _ => "time",
        };
        format!("set {field} = {amount} @spelled\n")
    };
    let steps: String = amounts.iter().map(step).collect();
    let sandbox = with_source(&[language], &format!("{CONTRACT}\nscenario all {{ family words\n{steps} }}"));
    if !own_book.is_empty() {
        sandbox.write(&format!("suite/templates/{language}.yaml"), own_book);
    }
    let rows = built_rows(&sandbox);
    let lines: Vec<&str> = text(&rows[0]["instruction"]).lines().collect();
    assert_eq!(lines.len(), amounts.len());
    for (line, (_, words)) in lines.into_iter().zip(amounts) {
        assert_holds(line, &[&format!("{before}{words}{after}")]);
    }
}

const GERMAN: [&str; 2] = [" auf ", " setzen."];

#[test]
fn german() {
    let amounts = [
        ("0 minutes", "0 Minuten"),
        ("1 day 1 hour 1 second", "einen Tag, eine Stunde und eine Sekunde"),
        ("1 year", "ein Jahr"),
        ("16 days 21 hours", "sechzehn Tage und einundzwanzig Stunden"),
        ("101 minutes", "101 Minuten"),
        ("1037 seconds", "eintausendsiebenunddreißig Sekunden"),
        ("671999 seconds", "sechshunderteinundsiebzigtausendneunhundertneunundneunzig Sekunden"),
        ("1000000 seconds", "1000000 Sekunden"),
        ("0.5 hours", "eine halbe Stunde"),
        ("0.5 days", "einen halben Tag"),
        ("0.5 years", "ein halbes Jahr"),
        ("0.25 litres", "einen viertel Liter"),
        ("1.5 hours", "eineinhalb Stunden"),
        ("7/4 hours", "eindreiviertel Stunden"),
        ("1.1 hours", "1,1 Stunden"),
    ];
    assert_spelled("de", "", GERMAN, &amounts);
}

#[test]
fn spanish() {
    let amounts = [
        ("0 minutes", "cero minutos"),
        ("1 day 1 hour 1 second", "un día, una hora y un segundo"),
        ("21 hours 21 minutes", "veintiuna horas y veintiún minutos"),
        ("31 days 16 hours", "treinta y un días y dieciséis horas"),
        ("100 hours 101 seconds", "cien horas y ciento un segundos"),
        ("500 hours 700 seconds", "quinientas horas y setecientos segundos"),
        ("1000 hours", "mil horas"),
        ("200901 hours", "doscientas mil novecientas una horas"),
        ("0.5 hours", "media hora"),
        ("0.75 hours", "tres cuartos de hora"),
        ("1.5 hours", "una hora y media"),
        ("2.5 litres", "dos litros y medio"),
        ("1.1 hours", "1,1 horas"),
    ];
    assert_spelled("es", "", [" en ", "."], &amounts);
}

#[test]
fn japanese() {
    let amounts = [
        ("1 hour 10 minutes", "一時間十分"),
        ("10 minutes", "十分間"),
        ("1111 seconds", "千百十一秒"),
        ("10002030 seconds", "一千万二千三十秒"),
        ("100010000 seconds", "一億一万秒"),
        ("0.5 days", "半日"),
        ("2.5 hours", "二時間半"),
        ("1.5 litres", "1.5リットル"),
        ("0 minutes", "0分"),
        ("3 crates", "3crates"),
    ];
    assert_spelled("ja", "", ["を", "に設定する。"], &amounts);
}

const RUSSIAN: [&str; 2] = [" значение ", "."];

#[test]
fn russian() {
    let amounts = [
        ("0 minutes", "ноль минут"),
        ("1 hour 1 minute", "один час одна минута"),
        ("2 days 2 minutes", "два дня две минуты"),
        ("5 years 11 days 12 minutes", "пять лет одиннадцать дней двенадцать минут"),
        ("21 hours 43 minutes", "двадцать один час сорок три минуты"),
        ("1114 hours", "одна тысяча сто четырнадцать часов"),
        ("22002 hours", "двадцать две тысячи два часа"),
        ("911000 seconds", "девятьсот одиннадцать тысяч секунд"),
        ("0.5 hours", "полчаса"),
        ("0.5 litres", "пол-литра"),
        ("1.5 minutes", "полторы минуты"),
        ("1.5 hours", "полтора часа"),
        ("2.5 hours", "два с половиной часа"),
        ("5.5 hours", "пять с половиной часов"),
        ("2.25 hours", "два с четвертью часа"),
        ("3/4 hours", "три четверти часа"),
        ("1.1 hours", "1,1 часа"),
    ];
    assert_spelled("ru", "", RUSSIAN, &amounts);
}

#[test]
fn a_number_that_depends_on_gender_is_spelled_only_where_the_unit_has_one() {
    let german = "units: {crate: {one: Kiste, other: Kisten, gender: f}}";
    assert_spelled("de", german, GERMAN, &[("1 crate", "eine Kiste")]);
    let amounts = [("1 crate", "1 Kiste"), ("2 crates", "zwei Kisten")];
    assert_spelled("de", "units: {crate: [Kiste, Kisten]}", GERMAN, &amounts);

    let amounts = [("21 crates", "21 cajas"), ("22 crates", "veintidós cajas"), ("300 crates", "300 cajas")];
    assert_spelled("es", "units: {crate: [caja, cajas]}", [" en ", "."], &amounts);

    let russian = "units: {crate: {one: коробка, few: коробки, many: коробок, other: коробки}}";
    assert_spelled("ru", russian, RUSSIAN, &[("2 crates", "2 коробки"), ("3 crates", "три коробки")]);
}
