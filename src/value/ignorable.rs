//! Unicode's default-ignorable characters, which have no shape, and the places where they do real work.
//!
//! The ranges are those of Unicode 17. They decide a release's bytes, so they come from no dependency.

const ZERO_WIDTH_NON_JOINER: char = '\u{200c}';
const ZERO_WIDTH_JOINER: char = '\u{200d}';
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';
const BLACK_FLAG: char = '\u{1f3f4}';
const CANCEL_TAG: char = '\u{e007f}';
/// A tag character is an ASCII one, moved up by this much.
const TAG_OFFSET: u32 = 0xe0000;
/// Two letters for the country and up to three for its part.
const LONGEST_REGION: usize = 5;

/// ISO 3166-1. Tags that name no country would be a way to hide a word behind a flag.
const COUNTRIES: &str = "\
    ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bl bm bn bo bq br bs bt bv \
    bw by bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm do dz ec ee eg eh er es \
    et fi fj fk fm fo fr ga gb gd ge gf gg gh gi gl gm gn gp gq gr gs gt gu gw gy hk hm hn hr ht hu id ie \
    il im in io iq ir is it je jm jo jp ke kg kh ki km kn kp kr kw ky kz la lb lc li lk lr ls lt lu lv ly \
    ma mc md me mf mg mh mk ml mm mn mo mp mq mr ms mt mu mv mw mx my mz na nc ne nf ng ni nl no np nr nu \
    nz om pa pe pf pg ph pk pl pm pn pr ps pt pw py qa re ro rs ru rw sa sb sc sd se sg sh si sj sk sl sm \
    sn so sr ss st sv sx sy sz tc td tf tg th tj tk tl tm tn to tr tt tv tw tz ua ug um us uy uz va vc ve \
    vg vi vn vu wf ws ye yt za zm zw";

pub fn is_default_ignorable(character: char) -> bool {
    matches!(u32::from(character),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
        | 0x202a..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfff8
        | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}

/// Whether a default-ignorable character between these texts changes how its neighbours are drawn.
pub fn is_needed(before: &str, character: char, after: &str) -> bool {
    is_part_of_emoji(before, character, after) || is_part_of_script(before, character, after)
}

fn is_part_of_emoji(before: &str, character: char, after: &str) -> bool {
    match character {
        AS_EMOJI if after.starts_with(KEYCAP) => before.ends_with(|key| matches!(key, '0'..='9' | '#' | '*')),
        AS_EMOJI | AS_TEXT => before.ends_with(is_emoji),
        ZERO_WIDTH_JOINER => {
            before.strip_suffix(AS_EMOJI).unwrap_or(before).ends_with(is_emoji) && after.starts_with(is_emoji)
        }
        _ => is_part_of_flag(before, character, after),
    }
}

/// The flag of a region, such as Wales: a black flag, the region's code in tags, and a closing tag.
fn is_part_of_flag(before: &str, character: char, after: &str) -> bool {
    let earlier_tags = before.chars().rev().take(LONGEST_REGION).take_while(|&one| untagged(one).is_some());
    let (flag, earlier_tags) =
        before.split_at(before.len() - earlier_tags.map(char::len_utf8).sum::<usize>());
    if !flag.ends_with(BLACK_FLAG) {
        return false;
    }
    let mut tags = earlier_tags.chars().chain([character]).chain(after.chars());
    let region: String = tags.clone().take(LONGEST_REGION).map_while(untagged).collect();
    tags.nth(region.len()) == Some(CANCEL_TAG)
        && region.len() > 2
        && COUNTRIES.split(' ').any(|country| region.starts_with(country))
}

/// The small letter or digit that a tag stands for.
fn untagged(tag: char) -> Option<char> {
    let plain = char::from_u32(u32::from(tag).checked_sub(TAG_OFFSET)?)?;
    matches!(plain, 'a'..='z' | '0'..='9').then_some(plain)
}

fn is_part_of_script(before: &str, character: char, after: &str) -> bool {
    let is_between =
        |is_letter: fn(char) -> bool| before.ends_with(is_letter) && after.starts_with(is_letter);
    match character {
        // A joiner picks the joined form of a single letter too, so one neighbour is enough.
        ZERO_WIDTH_JOINER if before.ends_with(is_cursive) || after.starts_with(is_cursive) => true,
        ZERO_WIDTH_JOINER | ZERO_WIDTH_NON_JOINER => {
            before.ends_with(is_virama)
                || is_between(is_cursive)
                || is_between(is_brahmic)
                || is_between(is_hebrew)
        }
        // The combining grapheme joiner keeps two vowel marks in their written order.
        '\u{34f}' => is_between(is_hebrew_or_arabic_mark),
        '\u{180b}'..='\u{180d}' | '\u{180f}' => before.ends_with(is_mongolian),
        // The Mongolian vowel separator.
        '\u{180e}' => {
            let before =
                before.strip_suffix(['\u{180b}', '\u{180c}', '\u{180d}', '\u{180f}']).unwrap_or(before);
            before.ends_with(is_mongolian) && after.starts_with(is_mongolian)
        }
        // Fillers stand for the missing consonant or vowel of a Hangul syllable.
        '\u{115f}' => after.starts_with(|vowel| matches!(vowel, '\u{1161}'..='\u{11a7}')),
        '\u{1160}' => before.ends_with(|consonant| matches!(consonant, '\u{1100}'..='\u{115e}')),
        '\u{fe00}'..='\u{fe06}' => before.ends_with(is_ideograph) || before.ends_with(has_variant_forms),
        '\u{e0100}'..='\u{e01ef}' => before.ends_with(is_ideograph),
        // The overlaps and steps of Duployan shorthand.
        '\u{1bca0}'..='\u{1bca3}' => is_between(|letter| matches!(letter, '\u{1bc00}'..='\u{1bc9f}')),
        _ => false,
    }
}

/// Skin tones count as emoji. The blocks of pictures are taken whole, since Unicode is still filling them.
fn is_emoji(character: char) -> bool {
    matches!(u32::from(character),
        0xa9 | 0xae | 0x203c | 0x2049 | 0x2122 | 0x2139 | 0x2194..=0x2199 | 0x21a9..=0x21aa
        | 0x231a..=0x231b | 0x2328 | 0x23cf | 0x23e9..=0x23f3 | 0x23f8..=0x23fa | 0x24c2 | 0x25aa..=0x25ab
        | 0x25b6 | 0x25c0 | 0x25fb..=0x25fe | 0x2600..=0x2604 | 0x260e | 0x2611 | 0x2614..=0x2615 | 0x2618
        | 0x261d | 0x2620 | 0x2622..=0x2623 | 0x2626 | 0x262a | 0x262e..=0x262f | 0x2638..=0x263a | 0x2640
        | 0x2642 | 0x2648..=0x2653 | 0x265f..=0x2660 | 0x2663 | 0x2665..=0x2666 | 0x2668 | 0x267b
        | 0x267e..=0x267f | 0x2692..=0x2697 | 0x2699 | 0x269b..=0x269c | 0x26a0..=0x26a1 | 0x26a7
        | 0x26aa..=0x26ab | 0x26b0..=0x26b1 | 0x26bd..=0x26be | 0x26c4..=0x26c5 | 0x26c8 | 0x26ce..=0x26cf
        | 0x26d1 | 0x26d3..=0x26d4 | 0x26e9..=0x26ea | 0x26f0..=0x26f5 | 0x26f7..=0x26fa | 0x26fd | 0x2702
        | 0x2705 | 0x2708..=0x270d | 0x270f | 0x2712 | 0x2714 | 0x2716 | 0x271d | 0x2721 | 0x2728
        | 0x2733..=0x2734 | 0x2744 | 0x2747 | 0x274c | 0x274e | 0x2753..=0x2755 | 0x2757 | 0x2763..=0x2764
        | 0x2795..=0x2797 | 0x27a1 | 0x27b0 | 0x27bf | 0x2934..=0x2935 | 0x2b05..=0x2b07 | 0x2b1b..=0x2b1c
        | 0x2b50 | 0x2b55 | 0x3030 | 0x303d | 0x3297 | 0x3299 | 0x1f004 | 0x1f0cf | 0x1f170..=0x1f171
        | 0x1f17e..=0x1f17f | 0x1f18e | 0x1f191..=0x1f19a | 0x1f201..=0x1f202 | 0x1f21a | 0x1f22f
        | 0x1f232..=0x1f23a | 0x1f250..=0x1f251 | 0x1f300..=0x1f64f | 0x1f680..=0x1f6ff | 0x1f7e0..=0x1f7f0
        | 0x1f90c..=0x1f9ff | 0x1fa70..=0x1faff)
}

/// Letters and marks of Arabic, Syriac, N'Ko, Mandaic, Mongolian, Phags-pa, Hanifi Rohingya and Adlam.
fn is_cursive(character: char) -> bool {
    is_mongolian(character)
        || matches!(u32::from(character),
            0x620..=0x65f | 0x66e..=0x6d3 | 0x6d5..=0x6ef | 0x6fa..=0x6ff | 0x710..=0x77f | 0x7ca..=0x7f5
            | 0x840..=0x85b | 0x860..=0x8ff | 0xa840..=0xa873 | 0x10d00..=0x10d27 | 0x1e900..=0x1e94b)
}

/// Devanagari to Sinhala, Tibetan, Myanmar, Khmer, and their kin in the islands and in history.
fn is_brahmic(character: char) -> bool {
    matches!(u32::from(character),
        0x900..=0x963 | 0x970..=0xdff | 0xf40..=0xfbc | 0x1000..=0x109f | 0x1780..=0x17b3 | 0x17b6..=0x17d3
        | 0x1900..=0x1aaf | 0x1b00..=0x1c4f | 0xa800..=0xa82f | 0xa880..=0xa8ff | 0xa980..=0xaaff
        | 0xabc0..=0xabff | 0x11000..=0x11dff)
}

/// The mark that takes a consonant's vowel away. A joiner after it picks a form, even at a word's end.
fn is_virama(character: char) -> bool {
    matches!(
        u32::from(character),
        0x94d | 0x9cd | 0xa4d | 0xacd | 0xb4d | 0xbcd | 0xc4d | 0xccd | 0xd4d | 0xdca | 0x103a
    )
}

fn is_hebrew(character: char) -> bool {
    matches!(u32::from(character), 0x591..=0x5f2)
}

fn is_hebrew_or_arabic_mark(character: char) -> bool {
    matches!(u32::from(character), 0x591..=0x5c7 | 0x64b..=0x65f | 0x670)
}

fn is_mongolian(character: char) -> bool {
    matches!(u32::from(character), 0x1807 | 0x180a | 0x1820..=0x18aa)
}

pub fn is_ideograph(character: char) -> bool {
    matches!(u32::from(character), 0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x3ffff)
}

/// Myanmar, Phags-pa, Manichaean and Egyptian hieroglyphs.
fn has_variant_forms(character: char) -> bool {
    matches!(u32::from(character),
        0x1000..=0x109f | 0xa840..=0xa873 | 0xaa60..=0xaa7f | 0x10ac0..=0x10ae6 | 0x13000..=0x143ff)
}
