// Package spe emulates the parts of the Cell Broadband Engine that decide what
// a task sees and when: main memory, local stores, DMA, mailboxes, the bus and
// the SPU's single-precision arithmetic.
//
// There is no instruction set. Code that runs "on" an [SPE] is Go code that
// keeps to that SPE's local store and advances its clock by an estimate. The
// rules of size, alignment and capacity are the hardware's; times are a model.
//
// A [Machine] is driven by one goroutine and never reads the wall clock, so
// the same calls give the same bytes and times on every platform. Nothing
// blocks the caller: where the hardware would stall, the SPE's clock moves on,
// or the call reports that it cannot proceed yet.
package spe
