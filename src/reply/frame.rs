//! The text around the options, at the end of an instruction.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OptionFrame {
    pub before: String,
    /// For each letter, what stands before its option and what stands after.
    pub around: Vec<[String; 2]>,
    pub between: String,
    pub after: String,
}

impl OptionFrame {
    pub fn write(&self, out: &mut String, options: &[String]) {
        out.push_str(&self.before);
        for (place, (option, [opening, closing])) in options.iter().zip(&self.around).enumerate() {
            out.extend([if place == 0 { "" } else { &self.between }, opening, option, closing]);
        }
        out.push_str(&self.after);
    }

    /// The instruction without its options, and the text of each of the `count` options.
    pub fn split<'t>(&self, instruction: &'t str, count: usize) -> Option<(&'t str, Vec<&'t str>)> {
        let mut rest = instruction.strip_suffix(&self.after)?;
        let mut options = Vec::new();
        for (place, [opening, closing]) in self.around.get(..count)?.iter().enumerate().rev() {
            let start = format!("{}{opening}", if place == 0 { &self.before } else { &self.between });
            let option;
            (rest, option) = rest.strip_suffix(closing)?.rsplit_once(&start)?;
            options.push(option);
        }
        options.reverse();
        Some((rest, options))
    }
}
