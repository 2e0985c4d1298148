use crate::odds::{certain, die};
use crate::script::{answer, chances, pick, seeded};

const ROWS: [&str; 7] = ["miss", "dodge", "parry", "glancing", "block", "crit", "crushing"];

#[test]
fn swings_agree_with_brute_force() {
    seeded("wow", 40, |session, rng| {
        // Each row takes so many faces of a d20.
        let rows = ROWS.map(|row| (row, pick(rng, &[0, 0, 1, 1, 2, 3, 5, 8, 20])));
        let arguments = rows.map(|(_, faces)| format!("{}%", 5 * faces)).join(", ");

        let table: Vec<&str> = rows.iter().flat_map(|&(row, faces)| vec![row; faces as usize]).collect();
        let one_roll = die(20).map(|face| table.get(face as usize - 1).copied().unwrap_or("hit"));
        let swing = answer(session, &format!("swing({arguments})"));
        assert_eq!(chances(&swing), one_roll.chances(), "{arguments}");
        assert_eq!(swing.notes.is_empty(), table.len() <= 20, "{arguments}");

        let cascade = rows.iter().fold(certain("hit"), |odds, &(row, faces)| {
            odds.then(|so_far| die(20).map(|face| if so_far == "hit" && face <= faces { row } else { so_far }))
        });
        assert_eq!(chances(&answer(session, &format!("swing_cascade({arguments})"))), cascade.chances(), "{arguments}");
    });
}
