//! Zeroed memory straight from the system, committed only as it is touched.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::base::{Stop, addresses_are_free};
use system::Mapping;

pub(super) const HUGE_PAGE: usize = 2 << 20;
/// A multiple of every page size in use. Apple's are 16 KiB, and some ARM servers' 64.
const PAGE: usize = 64 << 10;

/// A type that may live in a [`Region`].
///
/// # Safety
/// All zero bytes must be a valid value, and the type must need no drop.
pub(super) unsafe trait Zeroable: Send + Sync {}

// SAFETY: a plain integer.
unsafe impl Zeroable for std::sync::atomic::AtomicU32 {}

// SAFETY: a plain integer.
unsafe impl Zeroable for std::sync::atomic::AtomicU64 {}

/// A region of up to this many bytes is on the heap. Mapping it would take longer than all else in reading a small pattern.
const SMALL: usize = 16 << 10;

/// Aligned for any item.
#[derive(Clone, Copy)]
#[repr(align(128))]
struct Lines(#[expect(dead_code)] [u8; 128]);

enum Backing {
    Heap(#[expect(dead_code)] Vec<Lines>),
    Mapped(Mapping),
}

pub(super) struct Region<T> {
    backing: Backing,
    start: NonNull<T>,
    len: usize,
    /// The items that may have been touched.
    capacity: usize,
    items: PhantomData<T>,
}

// SAFETY: the region owns its items, which are `Send`.
unsafe impl<T: Zeroable> Send for Region<T> {}
// SAFETY: items are `Sync`, and the one way to write through `&self` is an unsafe function.
unsafe impl<T: Zeroable> Sync for Region<T> {}

impl<T: Zeroable> Region<T> {
    pub fn new(len: usize) -> Result<Self, Stop> {
        Self::with_reach(len, len)
    }

    /// `reach` is the most items to which it may be [resized](Self::resize).
    fn with_reach(len: usize, reach: usize) -> Result<Self, Stop> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Stop::Memory)?;
        if bytes <= SMALL {
            const { assert!(align_of::<T>() <= align_of::<Lines>()) };
            let mut lines = vec![Lines([0; _]); bytes.div_ceil(size_of::<Lines>())];
            let start = NonNull::new(lines.as_mut_ptr().cast()).ok_or(Stop::Memory)?;
            return Ok(Self { backing: Backing::Heap(lines), start, len, capacity: len, items: PhantomData });
        }
        let mut map = Mapping::new(bytes, reach.saturating_mul(size_of::<T>())).ok_or(Stop::Memory)?;
        let start = NonNull::new(map.start().cast()).ok_or(Stop::Memory)?;
        Ok(Self { backing: Backing::Mapped(map), start, len, capacity: len, items: PhantomData })
    }

    /// Makes room for `capacity` items and keeps the first `used`. `reach` is the most that the
    /// capacity may later become. Items past the capacity give their memory back, and then are
    /// either zero or as they were.
    pub fn fit(&mut self, used: usize, capacity: usize, reach: usize) -> Result<(), Stop> {
        /// A region this large reserves addresses for all that it may need, and is never copied again.
        const LARGE: usize = 1 << 20;
        let is_large = capacity * size_of::<T>() >= LARGE;
        if capacity > self.len && is_large && addresses_are_free() {
            self.move_to(Self::new(reach.max(capacity)).or_else(|_| Self::new(capacity))?, used);
        } else if capacity > self.len && !(is_large && self.resize(capacity)) {
            self.move_to(Self::with_reach(capacity, if is_large { reach } else { capacity })?, used);
        } else if capacity < self.capacity && (addresses_are_free() || !self.resize(capacity)) {
            self.release_from(capacity);
        }
        self.capacity = capacity;
        Ok(())
    }

    fn move_to(&mut self, mut larger: Self, used: usize) {
        larger.as_mut_slice()[..used].swap_with_slice(&mut self.as_mut_slice()[..used]);
        *self = larger;
    }

    /// Changes the length with no copy and no second mapping, if the system can.
    fn resize(&mut self, len: usize) -> bool {
        let Backing::Mapped(map) = &mut self.backing else { return false };
        let is_done = map.resize(len * size_of::<T>());
        if let Some(start) = NonNull::new(map.start().cast()).filter(|_| is_done) {
            (self.start, self.len) = (start, len);
        }
        is_done
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_, T> {
        View { start: self.start, len: self.len, items: PhantomData }
    }

    /// # Safety
    /// [`View::write`] must not be called while the slice lives.
    #[inline(always)]
    pub unsafe fn as_slice(&self) -> &[T] {
        // SAFETY: the backing holds `len` valid items.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: the backing holds `len` valid items, and is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }

    /// Says that the first `items` will be touched here and there, so that huge pages would be a waste.
    pub fn expect_sparse_use(&self, items: usize) {
        if let Backing::Mapped(map) = &self.backing {
            map.avoid_huge_pages(items * size_of::<T>());
        }
    }

    /// Has the system back some items with memory now, so that their first writer need not wait.
    pub fn commit(&self, items: std::ops::Range<usize>) {
        if let Backing::Mapped(map) = &self.backing {
            map.populate(items.start * size_of::<T>()..items.end * size_of::<T>());
        }
    }

    /// Gives back the memory of the items from `first` on, which then are either zero or as they were.
    pub fn release_from(&mut self, first: usize) {
        if let Backing::Mapped(map) = &mut self.backing {
            map.release_from((first * size_of::<T>()).next_multiple_of(PAGE));
        }
    }
}

/// Has glibc give back the heap memory that has been freed. It would otherwise keep that, beside the nodes that take its
/// place under the limit.
pub(super) fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is free, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// A borrowed region. Hot loops copy one, so that its fields stay in registers across atomic operations.
pub(super) struct View<'a, T> {
    start: NonNull<T>,
    len: usize,
    items: PhantomData<&'a [T]>,
}

// SAFETY: it is as good as a reference to the region, which is `Sync`.
unsafe impl<T: Zeroable> Send for View<'_, T> {}

impl<T> Default for View<'_, T> {
    fn default() -> Self {
        Self { start: NonNull::dangling(), len: 0, items: PhantomData }
    }
}

impl<T> Copy for View<'_, T> {}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> View<'a, T> {
    #[inline(always)]
    pub fn get(self, index: usize) -> &'a T {
        assert!(index < self.len);
        // SAFETY: in bounds, and initialised since zero is valid. `write` never races with this.
        unsafe { self.start.add(index).as_ref() }
    }

    /// # Safety
    /// No reference to this item may exist, on any thread.
    #[inline(always)]
    pub unsafe fn write(self, index: usize, item: T) {
        assert!(index < self.len);
        // SAFETY: in bounds, and the caller has the item to itself.
        unsafe { self.start.add(index).write(item) }
    }

    /// Starts to load an item's first and last bytes into the cache. Any index is harmless.
    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        let first = self.start.as_ptr().wrapping_add(index).cast::<i8>();
        prefetch(first);
        if size_of::<T>() > align_of::<T>() {
            prefetch(first.wrapping_add(size_of::<T>() - 1));
        }
    }
}

/// Starts to load a line of the cache. Any address is harmless.
#[inline(always)]
pub(crate) fn prefetch(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address, std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, preserves_flags, readonly));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU32;

    use super::*;

    #[test]
    fn a_region_keeps_its_used_items_and_all_within_its_capacity_can_be_written() {
        let (mut region, mut used) = (Region::<AtomicU32>::new(1).unwrap(), 0);
        for capacity in [100, 70_001, 300_000, 2_000_003, 280_000, 1_000_000, 50, 4_000_000] {
            used = used.min(capacity);
            region.fit(used, capacity, 3_000_000).unwrap();
            region.release_from(used);
            for (place, item) in (1..).zip(&mut region.as_mut_slice()[..capacity]) {
                let before = std::mem::replace(item.get_mut(), place);
                assert!(before == place || (before == 0 && place as usize > used), "{place} of {capacity}");
            }
            used = capacity / 3;
        }
    }
}
