//! The warnings. Each stands for a mistake that gives a believable wrong number.

use crate::diagnostic::codes;

codes! {
    ROLLED_TWICE = Warning "rolled-twice",
        "Every mention of a roll is a fresh roll, so testing one and mentioning it again rolls twice. To look at one result twice, name it with `roll` in a block. If two rolls are meant, write `fresh(x)`.",
        "let x = d6\nif x > 3 then x else 0";
    POWER_OF_NUMBER = Warning "power-of-number",
        "`^` repeats a roll, but multiplies a plain number by itself. Write `3 -> damage` for three lots, or `pow(damage, 3)` for the power.",
        "let damage = 2\ndamage^3";
    DECIMAL_COMMA = Warning "decimal-comma",
        "A comma in brackets makes a tuple of two numbers. Decimals take a point.",
        "(0,42)";
    EVERY_FACE = Warning "every-face",
        "`reroll` looks at each die of a pool, and this selector matches every face. To reroll on the total, use `sum`.",
        "reroll(2d6, ..8)";
    NO_FACE = Warning "no-face",
        "The selector matches nothing that the dice can show, so it has no effect. A range is written `5..6`, and a bonus belongs outside the call.",
        "count(5d6, 5-6)";
    FOREGONE = Warning "foregone",
        "This test can go only one way, which is seldom what was meant.",
        "d% <= 45%";
    ADDS_TO_ITSELF = Warning "adds-to-itself",
        "A die written with `!` adds its extra rolls to itself and stays one die. Where each 6 adds another die to count, use `again: 6`.",
        "count(10d6!, 5+)";
    PRODUCT_OF_ROLLS = Warning "product-of-rolls",
        "`*` multiplies the two results, so a 0 on either side wipes out the other. Scores are combined with `+`.",
        "<0: 40%, 1: 40%, 2: 20%> * <0: 80%, 1: 20%>";
}
