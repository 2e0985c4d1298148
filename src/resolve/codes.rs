//! The errors that are found before anything runs, other than those of syntax.

use crate::diagnostic::codes;

codes! {
    UNKNOWN_NAME = Name "unknown-name",
        "Nothing of this name has been defined above. A word that is meant as a symbol needs quotes the first time.",
        "let horse = d2\nd6 + hrose";
    AMBIGUOUS_WORD = Name "ambiguous-word",
        "A word alone as an outcome or a chart's key is a symbol, but this word also has a value. Quotes choose the symbol, and brackets the value.",
        "let dodge = 10%\noneroll <dodge: dodge, hit: ...>";
    REPEATED_BINDING = Name "repeated-binding",
        "One pattern gives the same name to two of its parts. A part that is not needed is written `_`.",
        "let (a, a) = (1, 2)";
    UNKNOWN_COLUMN = Name "unknown-column",
        "The columns after `with` are `chance`, `at_least`, `at_most`, `exact` and `ways`.",
        "show 2d6 with atmost";
    UNKNOWN_LIBRARY = Name "unknown-library",
        "There is no library of this name. A file's name needs quotes.",
        "use w40k99";
    UNREADABLE_FILE = Io "unreadable-file",
        "A file could not be read. A path after `use` is relative to the file that names it, and posts and links cannot use files.",
        "use \"no-such-file.dice\"";
    CIRCULAR_USE = Io "circular-use",
        "Files `use` one another in a circle. Move what they share to a file of its own.",
        "";
}
