//! Anonymous mappings on Linux, macOS and the like, where a page takes no memory until it is touched.

use std::ops::Range;

#[cfg(target_os = "linux")]
use memmap2::Advice;
use memmap2::{MmapMut, MmapOptions};

use super::HUGE_PAGE;

pub(super) struct Mapping(MmapMut);

impl Mapping {
    /// Zeroed bytes. Addresses for more would count against `ulimit -v`, so none are reserved.
    pub fn new(bytes: usize, _reach: usize) -> Option<Self> {
        let is_huge = bytes >= HUGE_PAGE;
        let bytes = if is_huge { bytes.checked_next_multiple_of(HUGE_PAGE)? } else { bytes };
        let map = MmapOptions::new().len(bytes).no_reserve_swap().map_anon().ok()?;
        #[cfg(target_os = "linux")]
        if is_huge {
            // Only advice: without huge pages the region is slower, and no less correct.
            let _ = map.advise(Advice::HugePage);
        }
        Some(Self(map))
    }

    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr()
    }

    /// Gives back the pages from an offset on, which must be at the start of one.
    #[cfg(not(target_vendor = "apple"))]
    pub fn release_from(&mut self, offset: usize) {
        if let Some(bytes @ 1..) = self.0.len().checked_sub(offset) {
            // SAFETY: nothing borrows the bytes, and zeros are valid.
            let _ = unsafe { self.0.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, offset, bytes) };
        }
    }

    /// On macOS, `MADV_DONTNEED` only makes pages the first to be swapped out. Mapping new ones over them frees them.
    #[cfg(target_vendor = "apple")]
    pub fn release_from(&mut self, offset: usize) {
        if let Some(tail @ [_, ..]) = self.0.get_mut(offset..) {
            let (access, flags) =
                (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON);
            // SAFETY: these whole pages are the mapping's, nothing else borrows them, and zeros are valid.
            unsafe { libc::mmap(tail.as_mut_ptr().cast(), tail.len(), access, flags, -1, 0) };
        }
    }
}

#[cfg(target_os = "linux")]
impl Mapping {
    /// Changes the length with no copy and no second mapping, and tells whether it could. The start may move.
    pub fn resize(&mut self, bytes: usize) -> bool {
        // SAFETY: no file is behind the mapping, and nothing borrows it.
        let is_done = unsafe { self.0.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.is_ok();
        if is_done {
            let _ = self.0.advise(Advice::HugePage);
        }
        is_done
    }

    pub fn avoid_huge_pages(&self, bytes: usize) {
        let _ = self.0.advise_range(Advice::NoHugePage, 0, bytes);
    }

    pub fn populate(&self, bytes: Range<usize>) {
        let _ = self.0.advise_range(Advice::PopulateWrite, bytes.start, bytes.len());
    }
}

#[cfg(not(target_os = "linux"))]
impl Mapping {
    pub fn resize(&mut self, _bytes: usize) -> bool {
        false
    }

    pub fn avoid_huge_pages(&self, _bytes: usize) {}

    pub fn populate(&self, _bytes: Range<usize>) {}
}
