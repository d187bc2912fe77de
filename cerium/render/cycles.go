package render

// What each step is charged on the emulated Cell. These are estimates for code
// that works on four pixels at once, as an SPE's would, and were not measured.
const (
	taskCycles    = 200
	faceCycles    = 300 // transform, clip and set up one face
	rowCycles     = 40  // cut one row of a polygon
	spanCycles    = 50  // start one span
	fetchCycles   = 6   // look up one texel
	writeCycles   = 1   // write one pixel
	clearedPixels = 4   // to a cycle
)
