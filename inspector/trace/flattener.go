package trace

// A Flattener reads Go values as a [Recorder] does, for a caller that writes its
// own frames. The zero value is ready for use by one goroutine.
type Flattener struct {
	// Gap, unless nil, is told what could not be read, as for [Writer.Gap].
	Gap func(summary string)

	flat   flattener
	shapes shapeCache
	fields flatFields
}

// Fill gives r the fields that [Recorder.Set] would record. Records with the
// same names and kinds get one shape.
func (f *Flattener) Fill(r *Record, fields ...any) error {
	if f.flat.members == nil {
		f.flat = newFlattener(func(summary string) {
			if f.Gap != nil {
				f.Gap(summary)
			}
		})
	}
	f.fields.reset()
	if err := f.flat.add(&f.fields, fields); err != nil {
		return err
	}
	f.shapes.fill(r, &f.fields)
	return nil
}
