//! Tells a name from an ordinary word or number that is spelled the same.
//!
//! A remark or a `say` is written for its scenario, so a word there is a name unless it plainly is not.
//! Rules and phrasings serve every scenario, so a word there is a name only if little else explains it.

use std::collections::BTreeSet;

use super::scan::{InContext, folded, is_unspaced, words};
use crate::check::Contract;
use crate::value::{Field, Name, Type};

const DETERMINERS: &str = "\
    a an another any das dem den der des die each ein eine einen el every its la las le les los the their \
    un une your";
/// Words that can follow a name, but never the article "a".
const LINKING_WORDS: &str = "\
    also always and are as at but by can cannot did does for from gets goes had has have holds if in into \
    is may must never nor now of on only or should stays still than then to was were will with would";
/// Words that any instruction needs.
const PLAIN_WORDS: &str = "\
    about above add after again all am answer anything back be because been before below between both \
    clear correct do done down drop either else even everything false first he her here him his how \
    however i it just keep last leave many me more most much my neither next no none not note nothing null \
    off once one order other our out over please put remember remove same set she so some something state \
    step steps such take that them there these they this those too true under unless until up update us \
    value very we what when whenever where whether which while who whose why within without yes yet you";
/// Words that rules and phrasings often use for their own ends.
const COMMON_WORDS: &str = "\
    account amount apply bag ball bank bar base bin block board book bottom box call card carry cart case \
    cell change check clock close closed column copy cost count current data date day default different \
    door empty end enter event file fill find flag free front full get give go good got group half hand \
    handle head high hold home hour house id inside job key kind label left letter level line link load \
    lock log long look low machine made main make mark match minute moment money move name need new number \
    old open outside page pair part pass pay person pick pile place play point price push reach read ready \
    record reject remain request reset rest return right room row rule run say second see send service \
    shelf shop short show side size slot sort stack start status stay stop store swap switch system tag \
    taken task team test thing three ticket time top total touch track turn two type unit use used user \
    wait walk way whole word work world write zero 东西 位置 名字 开始 房间 时间 物品 现在 盒子 箱子 结束";

pub const CONJUNCTIONS: &str =
    "and or nor either neither both & 和 或 者 与 及 以 跟 、 , ， / und oder et ou y o e и или と や";
const WORDS_FOR_TIME: [&str; 6] = ["time", "clock", "instant", "时间", "时刻", "时点"];
const WORDS_BEFORE_A_TIME: &str = "at until till before after since";
const VERBS_BEFORE_A_LEVEL: &str =
    "start starts starting begin begins beginning stay stays stop stops capped fixed priced valued";
const WORDS_BEFORE_A_COUNT: &str = "step steps line rule number most least than 第 $ € £ ¥ #";
const WORDS_AFTER_A_COUNT: &str = "% = more of 个 步 次 件 条 行 位 项 种 只 本 张 间 元 分 秒 小 天 岁";

/// Whether the word is in a list of words that spaces separate.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Who a passage is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    OneScenario,
    EveryScenario,
}

/// The words that a suite's wording has its own reasons to use.
pub struct Vocabulary {
    /// What the built-in phrasebooks say, without their template logic.
    built_in_prose: String,
    built_in_words: foldhash::HashSet<String>,
    /// The words in the names of the contract's types, fields, routines and units.
    contract_words: BTreeSet<String>,
    /// The names that a rule may quote: the keys and the actions of an answer.
    keys: BTreeSet<Name>,
    /// The words in the names of instant types, and of fields and parameters that hold one.
    time_words: BTreeSet<String>,
    enums: Vec<Type>,
}

impl Vocabulary {
    pub fn new<'a>(contract: &Contract, built_in_books: impl Iterator<Item = &'a str>) -> Self {
        let built_in_prose: String = built_in_books.map(prose_of).collect();
        let mut vocabulary = Vocabulary {
            built_in_words: words(&built_in_prose).flat_map(|word| [word.into(), folded(word)]).collect(),
            built_in_prose,
            contract_words: BTreeSet::new(),
            keys: BTreeSet::new(),
            time_words: BTreeSet::new(),
            enums: contract.types.iter().filter(|ty| matches!(ty, Type::Enum(_))).cloned().collect(),
        };
        for ty in contract.types.iter().chain([&contract.shown, &contract.answer]) {
            vocabulary.learn_type(ty);
        }
        vocabulary.contract_words.extend(contract.state.iter().flat_map(|field| words_of_name(&field.name)));
        vocabulary.contract_words.extend(contract.paths.iter().map(|path| folded(&path.name)));
        for routine in &contract.routines {
            vocabulary.contract_words.extend(words_of_name(routine.name()));
            routine
                .params
                .fields
                .iter()
                .chain(routine.answer.fields())
                .for_each(|field| vocabulary.learn_field(field));
        }
        vocabulary
    }

    fn learn_type(&mut self, ty: &Type) {
        let name = ty.name().map_or("", Name::as_str);
        self.contract_words.extend(words_of_name(name));
        match ty {
            Type::Instant(_) => self.time_words.extend(words_of_name(name)),
            Type::Record(record) => record.fields.iter().for_each(|field| self.learn_field(field)),
            Type::Action(actions) => {
                self.keys.extend(actions.members.iter().map(|member| member.name.clone()))
            }
            Type::Quantity(quantity) => {
                let names = quantity.units.iter().flat_map(|unit| [&unit.singular, &unit.plural]);
                self.contract_words.extend(names.flat_map(|name| words_of_name(name)));
            }
            _ => {}
        }
    }

    fn learn_field(&mut self, field: &Field) {
        self.keys.insert(field.name.clone());
        self.contract_words.extend(words_of_name(&field.name));
        if matches!(field.ty.required(), Type::Instant(_)) {
            // A parameter named `to` does not make "0 to 9" a time.
            self.time_words.extend(words_of_name(&field.name).into_iter().filter(|word| !is_plain(word)));
        }
    }

    /// Whether a word that is spelled as a symbol or member of `ty` stands for it here.
    pub fn is_name(&self, ty: &Type, found: &InContext, audience: Audience) -> bool {
        let word = folded(found.word);
        let is_shared = audience == Audience::EveryScenario;
        if is_shared && self.is_member_of_another_enum(ty, found.word) {
            return false;
        }
        if found.is_quoted() {
            return !(is_shared && self.keys.contains(found.word));
        }
        if word.parse::<i64>().is_ok() {
            return !self.is_count(found) && (!is_shared || self.is_contract_word(&found.previous()));
        }
        if words(&word).next().is_none() {
            // An emoji may be a name, and punctuation is not.
            return !word.is_ascii() && !self.built_in_prose.contains(&word);
        }
        if is_shared && word.len() == 1 && found.after.starts_with(')') && found.starts_sentence() {
            // The label of an item, as in "(b)".
            return false;
        }
        if word == "a" {
            return !is_article(found);
        }
        let has_own_capital = word != found.word && !found.starts_sentence();
        let is_known_with_capital = self.built_in_words.contains(found.word)
            || self.keys.contains(found.word)
            || (is_shared && self.is_contract_word(&word));
        if has_own_capital && !is_known_with_capital {
            return true;
        }
        let is_member = matches!(ty, Type::Enum(_));
        match audience {
            // A plain word is an enum's member only if no word follows it, as in "The lamp is on."
            Audience::OneScenario if is_member && is_plain(&word) => {
                !found.next().starts_with(char::is_alphanumeric)
            }
            Audience::OneScenario => !is_plain(&word) && !self.is_contract_word(&word),
            Audience::EveryScenario => !self.is_ordinary_in_shared_wording(found, is_member),
        }
    }

    fn is_ordinary_in_shared_wording(&self, found: &InContext, is_member: bool) -> bool {
        let word = folded(found.word);
        if word.contains(is_unspaced) {
            // One character is as likely to be a part of another word.
            let is_fragment = !is_member && word.chars().count() == 1;
            return is_fragment || self.built_in_prose.contains(&word) || self.is_common(&word);
        }
        if words(&word)
            .all(|one| is_plain(one) || self.built_in_words.contains(one) || self.is_contract_word(one))
        {
            return true;
        }
        let previous = found.previous();
        let has_determiner = is_among(DETERMINERS, &previous);
        if is_member {
            // "What is left" speaks of no side, and "the left door" does.
            return self.is_common(&word) && !has_determiner && !self.is_contract_word(&previous);
        }
        let is_participle = word.len() > 5 && ["ed", "ing"].iter().any(|ending| word.ends_with(ending));
        self.is_common(&word) || is_participle || (has_determiner && word == found.word)
    }

    /// Whether a number stands for an instant here. `is_known` says that the scenario has that instant.
    pub fn is_instant(&self, found: &InContext, audience: Audience, is_known: bool) -> bool {
        let previous = found.previous();
        let before = found.before.trim_end().trim_end_matches(['为', '是', '到', '：']).trim_end();
        let is_called_a_time = self.time_words.contains(&previous)
            || WORDS_FOR_TIME
                .iter()
                .any(|word| *word == previous || (!word.is_ascii() && before.ends_with(word)))
            || ["o'clock", "点"].iter().any(|word| found.after.trim_start().starts_with(word));
        match audience {
            Audience::OneScenario if is_called_a_time => true,
            _ if !is_known => false,
            _ if is_called_a_time => true,
            _ if self.is_count(found) || is_level(found) => false,
            // "Revision 1" is something else that the contract counts.
            Audience::OneScenario => is_plain(&previous) || !self.keys.contains(previous.as_str()),
            Audience::EveryScenario => is_among(WORDS_BEFORE_A_TIME, &previous),
        }
    }

    /// Whether a number counts something, as in "step 2", "2 rooms" and "两个".
    fn is_count(&self, number: &InContext) -> bool {
        let next = number.next();
        let is_noun = next.ends_with('s') || self.is_contract_word(&next) || self.is_common(&next);
        is_among(WORDS_BEFORE_A_COUNT, &number.previous())
            || number.before.trim_end().ends_with("步骤")
            || is_among(WORDS_AFTER_A_COUNT, &next)
            || (is_noun && !is_plain(&next))
    }

    fn is_member_of_another_enum(&self, ty: &Type, word: &str) -> bool {
        let mut others = self.enums.iter().filter(|other| other.name() != ty.name());
        others.any(
            |other| matches!(other, Type::Enum(declared) if declared.members.iter().any(|one| one == word)),
        )
    }

    fn is_contract_word(&self, word: &str) -> bool {
        with_other_number(word).iter().any(|form| self.contract_words.contains(form))
    }

    fn is_common(&self, word: &str) -> bool {
        is_among(COMMON_WORDS, word)
            || singulars(word).any(|form| is_among(COMMON_WORDS, form) || is_among(PLAIN_WORDS, form))
    }
}

/// Whether a number is a level and no time, as in "each counter starts at 1" but not in "the clock starts at
/// 1".
fn is_level(number: &InContext) -> bool {
    let before: Vec<String> = words(number.before).map(folded).collect();
    matches!(&before[..], [.., verb, at] if at == "at" && is_among(VERBS_BEFORE_A_LEVEL, verb))
        && !before.iter().any(|word| WORDS_FOR_TIME.contains(&word.as_str()))
}

fn is_plain(word: &str) -> bool {
    [DETERMINERS, LINKING_WORDS, PLAIN_WORDS].iter().any(|list| is_among(list, word))
}

/// Whether an "a" is the article, as in "A proposal" and "give it a name", and no name as in "room A holds"
/// or "a is open".
fn is_article(found: &InContext) -> bool {
    let next = found.next();
    let starts_noun =
        |one: char| (one.is_alphanumeric() || matches!(one, '"' | '[' | '{' | '$')) && !is_unspaced(one);
    if !found.after.starts_with(' ') || !next.starts_with(starts_noun) || is_among(LINKING_WORDS, &next) {
        return false;
    }
    let is_verb = next.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| next.ends_with(ending));
    found.word == "a" || (found.starts_sentence() && !is_verb)
}

fn singulars(word: &str) -> impl Iterator<Item = &str> {
    ["s", "es"].into_iter().filter_map(|ending| word.strip_suffix(ending)).filter(|stem| stem.len() > 1)
}

/// The word, and what it may be in the singular or the plural.
fn with_other_number(word: &str) -> Vec<String> {
    let plurals = ["s", "es"].into_iter().filter(|_| word.len() > 2).map(|ending| format!("{word}{ending}"));
    plurals.chain(singulars(word).chain([word]).map(str::to_string)).collect()
}

/// `GuestId` gives "guestid", "guest" and "id". One letter, as in `swap(a, b)`, is no word.
fn words_of_name(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character == '_' || (character.is_uppercase() && spaced.ends_with(char::is_lowercase)) {
            spaced.push(' ');
        }
        spaced.extend(Some(character).filter(|&one| one != '_'));
    }
    spaced.split(' ').chain([name]).filter(|word| word.len() > 1).map(folded).collect()
}

/// A phrasebook without its comments, its guards, and all but the strings in its template tags.
fn prose_of(book: &str) -> String {
    let is_prose = |line: &&str| {
        !["#", "when:"].iter().any(|start| line.trim_start_matches([' ', '-']).starts_with(start))
    };
    let mut prose = String::new();
    for line in book.lines().filter(is_prose) {
        let line = line.replace("\\n", " ").replace("{%", "{{").replace("%}", "}}");
        for (index, part) in line.split("{{").enumerate() {
            let (tag, text) = part.split_once("}}").filter(|_| index > 0).unwrap_or(("", part));
            for said in tag.split(['"', '\'']).skip(1).step_by(2).chain([text]) {
                prose += said;
                prose.push(' ');
            }
        }
    }
    prose
}
