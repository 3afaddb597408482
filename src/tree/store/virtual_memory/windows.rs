//! Reserved addresses on Windows. Only those that are committed may be touched, and they count against the system's limit even if they are not.

use std::ops::Range;
use std::ptr::{NonNull, null};

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, MEM_RESET, PAGE_READWRITE, VirtualAlloc, VirtualFree,
    VirtualUnlock,
};

use super::PAGE;

/// Both lengths are whole pages.
pub(super) struct Mapping {
    start: NonNull<u8>,
    committed: usize,
    reserved: usize,
}

impl Mapping {
    /// Zeroed bytes, which can be [resized](Self::resize) up to `reach`.
    pub fn new(bytes: usize, reach: usize) -> Option<Self> {
        let reserved = reach.max(bytes).checked_next_multiple_of(PAGE)?;
        // SAFETY: the system picks addresses that are not in use.
        let start = NonNull::new(unsafe { VirtualAlloc(null(), reserved, MEM_RESERVE, PAGE_READWRITE) })?.cast();
        let mut mapping = Self { start, committed: 0, reserved };
        mapping.resize(bytes).then_some(mapping)
    }

    pub fn start(&mut self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// Commits or decommits pages at the end, and tells whether it could.
    pub fn resize(&mut self, bytes: usize) -> bool {
        let Some(wanted) = bytes.checked_next_multiple_of(PAGE).filter(|&wanted| wanted <= self.reserved) else {
            return false;
        };
        let (first, length) = (self.start().wrapping_add(wanted.min(self.committed)), wanted.abs_diff(self.committed));
        // SAFETY: these pages are the mapping's, and nothing borrows them.
        let is_done = unsafe {
            match wanted.cmp(&self.committed) {
                std::cmp::Ordering::Greater => {
                    !VirtualAlloc(first.cast(), length, MEM_COMMIT, PAGE_READWRITE).is_null()
                }
                std::cmp::Ordering::Less => VirtualFree(first.cast(), length, MEM_DECOMMIT) != 0,
                std::cmp::Ordering::Equal => true,
            }
        };
        if is_done {
            self.committed = wanted;
        }
        is_done
    }

    pub fn avoid_huge_pages(&self, _bytes: usize) {}

    pub fn populate(&self, _bytes: Range<usize>) {}

    /// Gives back the pages from an offset on, which must be at the start of one. They stay committed.
    pub fn release_from(&mut self, offset: usize) {
        if let Some(length @ 1..) = self.committed.checked_sub(offset) {
            let first = self.start().wrapping_add(offset).cast();
            // SAFETY: these pages are the mapping's, nothing borrows them, and both their old bytes and zeros are valid.
            unsafe {
                VirtualAlloc(first, length, MEM_RESET, PAGE_READWRITE);
                // Unlocking pages that are not locked takes them out of the working set.
                VirtualUnlock(first, length);
            }
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: it is the start of a reservation, which nothing borrows.
        unsafe { VirtualFree(self.start().cast(), 0, MEM_RELEASE) };
    }
}
