package cabinet

import "io"

// flushFrames is how long a live viewer waits for a frame, at most: a quarter of a second.
const flushFrames = 15

// Record writes a trace of the run to w from the next frame on. It closes w when
// the trace ends: at [Cabinet.EndRecording], or when the recipe changes.
func (c *Cabinet) Record(w io.WriteCloser) error {
	c.EndRecording()
	if err := c.session.Record(w, true); err != nil {
		return err
	}
	c.recording = w
	return c.session.Flush()
}

// EndRecording ends the trace, if there is one.
func (c *Cabinet) EndRecording() {
	if w := c.recording; w != nil {
		c.recording = nil
		// The writer is the page's, which hears of its own failures.
		_ = c.session.Record(nil, false)
		_ = w.Close()
	}
}

func (c *Cabinet) flush() {
	if c.recording != nil && c.session.Flush() != nil {
		c.EndRecording()
	}
}
