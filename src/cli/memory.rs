//! Counts the memory in use, and keeps the limit within what the system allows.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering};

use super::stopping;

/// A thread reports to the shared count only in steps of this many bytes, which spares most atomic operations.
const STEP: isize = 16 << 10;
/// What the system's allocator adds to each block, roughly.
const OVERHEAD: isize = 16;

static IN_USE: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static UNREPORTED: Cell<isize> = const { Cell::new(0) };
}

/// The system's allocator, with a count. When it fails, the process ends with a limit error and does not abort.
pub struct CountingAllocator;

pub fn in_use() -> usize {
    IN_USE.load(Ordering::Relaxed).max(0) as usize
}

#[inline]
fn count(change: isize) {
    let mut unreported = UNREPORTED.get() + change;
    if unreported.abs() >= STEP {
        IN_USE.fetch_add(std::mem::take(&mut unreported), Ordering::Relaxed);
    }
    UNREPORTED.set(unreported);
}

#[inline]
fn counted(block: *mut u8, change: isize) -> *mut u8 {
    if block.is_null() {
        stopping::out_of_memory();
    }
    count(change);
    block
}

// SAFETY: every call goes to the system's allocator unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc(layout) }, layout.size() as isize + OVERHEAD)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc_zeroed(layout) }, layout.size() as isize + OVERHEAD)
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(unsafe { System.realloc(block, layout, size) }, size as isize - layout.size() as isize)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize) - OVERHEAD);
        unsafe { System.dealloc(block, layout) }
    }
}

/// The limit, lowered to fit under `ulimit -v` or `ulimit -d`.
#[cfg(unix)]
pub fn within_system_limit(megabytes: usize) -> usize {
    /// The program itself and its stacks.
    const RESERVED_MEGABYTES: usize = 50;
    let allowed = [libc::RLIMIT_AS, libc::RLIMIT_DATA].into_iter().filter_map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the call only writes to `limit`.
        let is_known = unsafe { libc::getrlimit(resource, &mut limit) } == 0;
        let is_set = is_known && limit.rlim_cur != libc::RLIM_INFINITY;
        usize::try_from(limit.rlim_cur).ok().filter(|_| is_set)
    });
    let Some(bytes) = allowed.min() else { return megabytes };
    // glibc would set 64 MB of address space aside for each thread.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call only sets a number in the allocator.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    // A third stays free for fragments and for what is allocated between two looks at the count.
    let usable = (bytes / crate::budget::MEGABYTE).saturating_sub(RESERVED_MEGABYTES) * 2 / 3;
    megabytes.min(usable.max(1))
}

#[cfg(not(unix))]
pub fn within_system_limit(megabytes: usize) -> usize {
    megabytes
}
