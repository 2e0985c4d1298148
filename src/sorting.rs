//! Stable sorting that is small in WebAssembly.
//!
//! The standard sorts are compiled anew for each call, at about 3 KB each. The playground shares one copy.

use std::cmp::Ordering;

pub trait Sort<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Works each key out only once.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if cfg!(target_family = "wasm") { order_through_places(self, compare) } else { self.sort_by(compare) }
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        swap_all(self, swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }
}

fn order_through_places<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    swap_all(items, swaps(items.len(), &|a, b| compare(&items[a], &items[b])));
}

fn swap_all<T>(items: &mut [T], swaps: Vec<usize>) {
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut wanted: Vec<usize> = (0..length).collect();
    let (mut place_of, mut item_at) = (wanted.clone(), wanted.clone());
    wanted.sort_by(|&a, &b| compare(a, b));
    for (place, item) in wanted.iter_mut().enumerate() {
        let (from, displaced) = (place_of[*item], item_at[place]);
        (item_at[from], place_of[displaced]) = (displaced, from);
        *item = from;
    }
    wanted
}

#[test]
fn the_shared_sort_agrees_with_the_standard_one() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..100 {
        let mut items: Vec<(u8, usize)> = (0..length).map(|place| (random.u8(..10), place)).collect();
        let (mut expected, mut by_key) = (items.clone(), items.clone());
        expected.sort_by_key(|item| item.0);
        order_through_places(&mut items, |a, b| a.0.cmp(&b.0));
        assert_eq!(items, expected);
        by_key.order_by_cached_key(|item| item.0);
        assert_eq!(by_key, expected);
    }
}
