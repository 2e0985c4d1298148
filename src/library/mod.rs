//! The game libraries, written in the language and compiled into the program.

pub struct Library {
    pub name: &'static str,
    pub text: &'static str,
    /// One line for lists of libraries.
    pub about: &'static str,
    /// Its page of the manual, in Markdown.
    pub page: &'static str,
}

macro_rules! library {
    ($name:literal, $about:literal) => {
        Library {
            name: $name,
            text: include_str!(concat!($name, ".dice")),
            about: $about,
            page: include_str!(concat!("../../docs/libraries/", $name, ".md")),
        }
    };
}

pub const LIBRARIES: &[Library] = &[
    library!("w40k10", "Warhammer 40,000, 10th edition: weapons against a unit"),
    library!("aos4", "Age of Sigmar, 4th edition: weapons against a unit"),
    library!("whfb8", "Warhammer Fantasy Battle, 8th edition: melee, shooting and casting"),
    library!("dnd5e", "Dungeons & Dragons, 5th edition (2014): attacks, checks and saves"),
    library!("wow", "World of Warcraft: the melee attack table"),
];

/// What several libraries share, as names and texts. Only a library can `use` one.
pub const SHARED: &[(&str, &str)] =
    &[("arguments", include_str!("arguments.dice")), ("wargame", include_str!("wargame.dice"))];
