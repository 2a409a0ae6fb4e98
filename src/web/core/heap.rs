//! The allocator. V8 collects garbage each time a wasm memory grows, so growing by the page, as allocators do by
//! default, made a large scene load in quadratic time. This one grows by a quarter.

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::NonNull;
use talc::base::{Talc, binning::Binning};
use talc::{cell::TalcSyncCell, source::Source, wasm::WasmBinning};

const PAGE: usize = 1 << 16;

#[global_allocator]
static HEAP: TalcSyncCell<Growth, WasmBinning> = TalcSyncCell::new_wasm(Growth { end: None });

#[derive(Debug)]
struct Growth {
    end: Option<NonNull<u8>>,
}

// SAFETY: the new pages are the allocator's alone, and nothing else grows the memory, so they follow its heap's end.
unsafe impl Source for Growth {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        let pages = (layout.size() / PAGE + 2).max(memory_size::<0>() / 4);
        let start = memory_grow::<0>(pages).checked_mul(PAGE).ok_or(())? as *mut u8;
        talc.source.end = match talc.source.end {
            Some(end) => Some(unsafe { talc.extend(end, start.wrapping_add(pages * PAGE)) }),
            None => unsafe { talc.claim(start, pages * PAGE) },
        };
        Ok(())
    }
}
