//! What can be wrong with a post itself, beside its snippets.

use crate::diagnostic::codes;

codes! {
    UNCLOSED_SNIPPET = Syntax "unclosed-snippet",
        "A snippet in a post has no end, such as `[/dice]` or a closing fence, so it was not run.", "";
    NO_INLINE_RESULT = Type "no-inline-result",
        "A snippet in `[[…]]` has room for one figure. Tables and rolls of symbols need a block snippet.", "";
    UNCLOSED_INLINE = Warning "unclosed-inline",
        "A `[[` in a post has no `]]` on its line, so it was left as it is.", "";
    WIKI_LINK = Warning "wiki-link",
        "`[[Some Page]]` holds only words that mean nothing here, so it was taken for a wiki link and left as it is.", "";
    LOOSE_RESULTS = Warning "loose-results",
        "Results in a post do not stand straight after a snippet, so they were neither checked nor replaced.", "";
    NO_SNIPPETS = Warning "no-snippets",
        "A post holds no snippet in the markup that it was read as. `--format` chooses another.", "";
    STALE_RESULT = Assert "stale-result",
        "`oddsmith post --check` found a result that is missing, or is not what its snippet gives.", "";
}
