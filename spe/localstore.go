package spe

// LocalStoreSize is the capacity of a local store, for code and data together.
const LocalStoreSize = 256 << 10

// LocalStore is an SPE's private memory. Nothing clears it between programs.
type LocalStore struct {
	_ [0]uint64 // aligns Bytes for any Go value that a program lays over it
	// Bytes is the store, indexed by local address.
	Bytes [LocalStoreSize]byte
}

// NewLocalStore returns a zeroed local store.
func NewLocalStore() *LocalStore { return new(LocalStore) }

// Local stores also appear in the effective address space, a megabyte apart,
// which is how one SPE reaches another's by DMA.
const (
	localStoreWindow  Address = 1 << 48
	localStoreSpacing Address = 1 << 20
)

// Address returns the effective address of byte 0 of the SPE's local store,
// for use in another SPE's DMA.
func (s *SPE) Address() Address {
	return localStoreWindow + Address(s.number)*localStoreSpacing
}
