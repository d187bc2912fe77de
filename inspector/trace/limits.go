package trace

// Limits of the file format. A Writer refuses what is past them, and so does a
// reader, so that a hostile file cannot claim unbounded memory.
const (
	// MaxLanes is more threads than any machine runs, and fits a lane in 16 bits.
	MaxLanes = 1 << 14
	// MaxFields is the most fields in one record.
	MaxFields = 1 << 14

	// maxBlock bounds one block on disk, and one section of it unpacked.
	maxBlock = 1 << 28
	// maxWords bounds the decoded state of a chunk, and its decoded work, to 1 GiB each.
	maxWords = 1 << 27
	// rowWords is what a decoded record or row is counted as, without its fields.
	rowWords = 11
)

// A chunk ends at the first of these.
const (
	// chunkFrames is about a second of play: what a crash loses, and what a seek decodes.
	chunkFrames = 64
	// chunkStateWords keeps seeks quick where frames are large.
	chunkStateWords = 1 << 20
	// chunkWorkWords is larger, so that two runs with equal state but unequal
	// work are nearly always cut into chunks at the same frames.
	chunkWorkWords = 1 << 23
)
