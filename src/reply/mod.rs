//! The forms that a reply can take.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reply {
    #[default]
    Json,
    /// The answer in the words of the prompt's language.
    Text,
    /// The letter of an option.
    Choice,
}

impl Reply {
    pub fn word(self) -> &'static str {
        match self {
            Reply::Json => "json",
            Reply::Text => "text",
            Reply::Choice => "choice",
        }
    }
}
