//! Drops the space that would stand between two Chinese or Japanese characters where two texts are joined.

/// Whether a character is of the scripts that are written without spaces.
pub fn is_wide(character: char) -> bool {
    matches!(character, '\u{3000}'..='\u{9fff}' | '\u{f000}'..='\u{ffff}')
}

/// Chinese sets off Latin words with spaces, so a space that lands between two wide characters at `seam` goes.
#[inline(always)]
pub fn close_seam(out: &mut String, seam: usize) {
    // Whichever side of the seam the space is on, the second byte after the seam is part of a wide character.
    if out.as_bytes().get(seam + 1).is_some_and(|byte| !byte.is_ascii()) {
        close_wide_seam(out, seam);
    }
}

/// It looks at the first bytes of UTF-8 alone, since this runs at every seam of a Chinese prompt.
fn close_wide_seam(out: &mut String, seam: usize) {
    let is_wide = |lead: &u8| matches!(lead, 0xe3..=0xe9 | 0xef);
    let space = match out.as_bytes().split_at(seam) {
        ([.., before, _, _, b' '], [after, ..]) if is_wide(before) && is_wide(after) => seam - 1,
        ([.., before, _, _], [b' ', after, ..]) if is_wide(before) && is_wide(after) => seam,
        _ => return,
    };
    out.remove(space);
}
