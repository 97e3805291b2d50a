//! What each key of `suite.yaml` and of a phrasebook is for, in a line.

pub const SETTINGS: [(&str, &str); 26] = [
    ("edition", "The version of the language, which fixes the defaults and the built-in wording. Write `2`."),
    ("name", "The suite's name. The files of its release are named after it."),
    ("version", "The suite's own version, such as `1.0.0`."),
    ("title", "The title of the dataset card."),
    ("description", "What the suite tests, for the dataset card."),
    ("licence", "The licence of the release, such as `Apache-2.0`."),
    ("license", "The same as `licence`."),
    ("credit", "Whom the dataset card and `NOTICE` credit."),
    ("wording_by", "Who or what wrote the wording. The dataset card states it."),
    ("split", "The name of the dataset's split. Default `evaluation`."),
    ("languages", "The languages to word each scenario in, such as `[en, zh]`."),
    ("phrasebooks", "The folder of the phrasebooks, from the suite's own folder. Default `templates`."),
    ("seed", "The seed for choosing phrasings and drawing variants. Default 0."),
    (
        "failed_calls",
        "Whether a failed request counts as a wrong answer (`fail`), or leaves no pass rate (`void`).",
    ),
    (
        "csv_formulas",
        "What to do with a CSV cell that a spreadsheet would run: `refuse`, `keep` or `escape`.",
    ),
    ("variants", "The variants that `build` adds, each with a `base` and a `transform`."),
    ("accept_warnings", "The kinds of warning to silence for this suite."),
    ("thin", "Cheap wrong solvers. `generate` drops some of the scenarios that they solve."),
    ("levels", "Named levels of difficulty for `generate`, each with `steps`, `relevant` or `expose`."),
    ("reply", "The form of the model's reply: `json`, `text` or `choice`."),
    ("options", "The most options that a question has under `reply: choice`. Default 4."),
    ("deliver", "How a scenario reaches the model: as one `prompt`, in `turns`, or as a task with `tools`."),
    ("steps_per_turn", "How many steps each message of a conversation has."),
    ("calls_per_turn", "The most tool calls that a model may make in one turn."),
    ("system", "Whether the rules go in a system message: `true` or `false`."),
    ("shots", "How many worked examples come before each prompt."),
];

pub const BOOK: [(&str, &str); 23] = [
    ("extends", "The built-in book to start from, such as `en`."),
    ("rules", "The preamble, as named rules. `none` gives a prompt with no preamble."),
    ("layout", "The whole prompt, made from `preamble`, `initial_state` and `instruction`."),
    ("initial", "The initial state in words. Its variables are the fields of the state."),
    ("steps", "The phrasings of the built-in steps, such as `set` and `dont`."),
    ("tests", "The phrasings of the conditions of `if`, such as `==` and `has`."),
    ("operations", "The phrasings of each operation, event and action. Their variables are its parameters."),
    ("questions", "The phrasings of each function that a scenario asks."),
    ("remarks", "The phrasings of each `remark`."),
    ("tools", "The description of each tool, and of its parameters."),
    ("conversation", "The texts of a conversation, in place of the built-in ones."),
    ("values", "The word for each value, or its grammatical forms. The filter `bare` prints it."),
    ("units", "The word for each unit, or its forms."),
    ("quantities", "How an amount prints: `written` in numerals, and `spelled` in words."),
    ("joiners", "The texts around and between steps, rules and the items of a list."),
    ("replies", "The words for replies that are not JSON."),
    ("notation", "How dates, clock times and money print."),
    ("style", "Quotes, capitals, spaces, sentence ends, the decimal mark and plurals."),
    ("words", "Other words that have several forms, such as verbs and articles."),
    ("features", "The keys of a word that are properties, as `gender` is, and not forms."),
    ("other_names", "The forms of every name that `values` does not list. `*` stands for the name."),
    ("macros", "Macros for all the book's templates."),
    ("themes", "Several settings in which to word a whole scenario."),
];

#[cfg(test)]
mod tests {
    #[test]
    fn every_key_that_is_read_is_described() {
        assert_eq!(super::SETTINGS.map(|(key, _)| key), crate::suite::SETTING_KEYS);
        assert_eq!(super::BOOK.map(|(key, _)| key), crate::wording::BOOK_KEYS);
    }
}
