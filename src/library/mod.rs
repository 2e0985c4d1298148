//! The game libraries, written in the language and compiled into the program.

pub struct Library {
    pub name: &'static str,
    pub text: &'static str,
    /// One line for lists of libraries.
    pub about: &'static str,
    /// Its page of the manual, in Markdown.
    pub page: &'static str,
}

pub const LIBRARIES: &[Library] = &[];

/// What several libraries share, as names and texts. Only a library can `use` one.
pub const SHARED: &[(&str, &str)] = &[];
