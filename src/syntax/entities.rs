//! The HTML entities that text from a web page arrives with.

/// No entity that is read here is longer, in bytes.
const LONGEST: usize = 18;

#[rustfmt::skip]
const NAMED: &[(&str, char)] = &[
    ("lt", '<'), ("gt", '>'), ("amp", '&'), ("quot", '"'), ("apos", '\''),
    ("LT", '<'), ("GT", '>'), ("AMP", '&'), ("QUOT", '"'),
    ("nbsp", '\u{a0}'), ("ensp", '\u{2002}'), ("emsp", '\u{2003}'), ("numsp", '\u{2007}'),
    ("thinsp", '\u{2009}'), ("hairsp", '\u{200a}'),
    ("shy", '\u{ad}'), ("ZeroWidthSpace", '\u{200b}'), ("zwnj", '\u{200c}'), ("zwj", '\u{200d}'),
    ("lrm", '\u{200e}'), ("rlm", '\u{200f}'),
    ("times", '×'), ("middot", '·'), ("sdot", '⋅'), ("divide", '÷'), ("div", '÷'), ("frasl", '⁄'),
    ("minus", '−'), ("ndash", '–'), ("mdash", '—'), ("hyphen", '‐'),
    ("le", '≤'), ("leq", '≤'), ("ge", '≥'), ("geq", '≥'), ("ne", '≠'), ("rarr", '→'), ("rightarrow", '→'),
    ("ldquo", '“'), ("rdquo", '”'), ("bdquo", '„'), ("lsquo", '‘'), ("rsquo", '’'), ("sbquo", '‚'),
    ("laquo", '«'), ("raquo", '»'), ("hellip", '…'),
    ("half", '½'), ("frac12", '½'), ("frac13", '⅓'), ("frac23", '⅔'), ("frac14", '¼'), ("frac34", '¾'),
    ("frac16", '⅙'), ("frac56", '⅚'), ("sup1", '¹'), ("sup2", '²'), ("sup3", '³'),
    ("plus", '+'), ("equals", '='), ("percnt", '%'), ("ast", '*'), ("sol", '/'), ("excl", '!'), ("num", '#'),
    ("lpar", '('), ("rpar", ')'), ("lsqb", '['), ("rsqb", ']'), ("lbrack", '['), ("rbrack", ']'),
    ("lcub", '{'), ("rcub", '}'), ("lbrace", '{'), ("rbrace", '}'),
    ("colon", ':'), ("semi", ';'), ("comma", ','), ("period", '.'), ("lowbar", '_'),
];

/// The character that an entity at the start of `text` stands for, and the entity's length.
pub fn read(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix('&')?;
    let name = &rest[..rest.bytes().take(LONGEST).position(|byte| byte == b';')?];
    let character = match name.strip_prefix('#') {
        Some(number) => numbered(number)?,
        None => NAMED.iter().find(|(known, _)| *known == name)?.1,
    };
    Some((character, name.len() + "&;".len()))
}

fn numbered(number: &str) -> Option<char> {
    let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
    let code = u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    char::from_u32(code)
}
